"""The providers' own webhooks admit each example, and judge a change to each field of its templates."""

import itertools
import re

import pytest

from gitops_gen.review.rig import ApiError
from support import variants, verdicts
from support.controllers.cluster_api import PROVIDERS
from support.controllers.field_trial import Bench
from support.controllers.field_values import Proposals
from support.controllers.first_sync import bring_up
from support.repo import EXAMPLES

pytestmark = [pytest.mark.controllers, pytest.mark.isolated]

KINDS = ("ClusterTemplate", "Cluster", "MachineTemplate", "Machine")
ANSWER = r'apiserver_admission_webhook_admission_duration_seconds_count\{name="(.*?)",operation="\w+",rejected="(\w+)"'


def follow_the_readme(api, repo):
    """Run what it says to do to the provider's webhook."""
    for script in re.findall(
        r"```sh\n(kubectl patch validatingwebhookconfiguration.*?)```", repo.read("README.md"), re.S
    ):
        api.management.shell(script, repo.root)


def start_bench(api, repo, provider):
    api.install(PROVIDERS[provider])
    api.start_webhooks(provider)
    bench = Bench(api.management, repo)
    api.start_managers("cluster-api")
    return bench


def webhooks_for_new(server, kinds):
    """The names of those that are registered for the creation of these kinds."""
    resources = {
        (server.versions[kind].partition("/")[2], server.client.path(server.versions[kind], kind).rpartition("/")[2])
        for kind in kinds
    }
    return {
        webhook["name"]
        for verb in ("Mutating", "Validating")
        for one in server.client.get("admissionregistration.k8s.io/v1", f"{verb}WebhookConfiguration")
        for webhook in one["webhooks"]
        for rule in webhook["rules"]
        if "CREATE" in rule["operations"] and resources & set(itertools.product(rule["apiVersions"], rule["resources"]))
    }


@pytest.mark.parametrize("variant", [*PROVIDERS, *variants.VARIANTS])
def test_example_is_admitted_with_all_that_is_cloned_from_it(api, new, variant):
    provider = variant.split()[0]
    repo, prefix = variants.create(new, variant), PROVIDERS[provider]
    api.start(prefix).start_webhooks(provider)
    follow_the_readme(api, repo)
    bring_up(api, repo)
    assert api.apply(repo) == []  # the next sync, which meets what the webhooks have filled in

    server, name = api.management, repo.machines.name
    assert len(server.all(f"{prefix}Cluster", name)) == 1
    assert len(server.all(f"{prefix}Machine", name)) == len(server.all("Machine", name)) > 1
    expected = webhooks_for_new(server, [prefix + kind for kind in KINDS])
    answers = re.findall(ANSWER, server.client.request("GET", "/metrics"))
    assert expected
    assert {(webhook, "false") for webhook in expected} == {one for one in answers if one[0] in expected}


def test_gcp_changes_no_machine_until_its_webhook_is_patched_as_the_readme_says(api, new):
    repo = new(EXAMPLES / "gcp.yaml")
    bench = start_bench(api, repo, "gcp")
    fields = [verdicts.Field("machine", "instanceType", ["n2-standard-4", "n2-standard-8"], {})]
    assert bench.judge(fields)[0].verdicts == ["stalls stalls"]
    follow_the_readme(api, repo)
    assert bench.judge(fields)[0].verdicts == ["rolls rolls"]
    with pytest.raises(ApiError, match="denied the request"):  # the webhook still guards against a real edit
        api.management.merge(bench.templates["machine"], spec={"template": {"spec": {"instanceType": "n2-standard-2"}}})


@pytest.mark.parametrize("provider", PROVIDERS)
def test_each_field_gets_the_recorded_verdicts(api, new, crds, provider, request):
    repo = new(EXAMPLES / f"{provider}.yaml")
    bench = start_bench(api, repo, provider)
    follow_the_readme(api, repo)

    proposals = (Proposals(crds, provider, of, template) for of, template in bench.templates.items())
    seen = bench.judge(bench.admissible([field for one in proposals for field in one.fields()]))

    for (of, path), reason in bench.reasons.items():
        print(of, path, reason)
    if request.config.getoption("--update-golden"):
        verdicts.record(provider, seen)
    assert [field.line() for field in seen] == [field.line() for field in verdicts.recorded(provider)]
