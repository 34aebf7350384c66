"""`validation` in provider.yaml, beside the templates that own blueprints replace and include."""

import tarfile

import pytest

from gitops_gen import pipeline
from gitops_gen.errors import InputError
from gitops_gen.support import yamlio
from support import released
from support.repo import HEAD, URL, Repo
from support.settings import on

WRONG = "nodes: [{role: worker, zones: [No zone]}]"
SPOT = "nodeDefaults: {machine: {spot: true}}"
ZONE = "No zone is not a zone of eu-west-1"
ACME = "provider: {name: acme, site: a.b}\n"


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path)


def messages(repo, text):
    written = yamlio.read_mapping(f"{HEAD}{text}\ngitops: {{repoURL: '{URL}'}}", "cluster.yaml")
    try:
        return [warning.message for warning in pipeline.configure(repo.root, written).warnings]
    except InputError as error:
        return [problem.message for problem in error.problems]


def copy_released(repo, suffix=""):
    with tarfile.open(released.FOLDER / "blueprints.tar.xz") as archive:
        for member in archive:
            if member.isfile() and member.name.endswith(suffix):
                repo.write(
                    member.name.replace("blueprints/", "blueprint/"), archive.extractfile(member).read().decode()
                )


def acme(repo, validation=""):
    facts = "apiVersion: infrastructure.cluster.x-k8s.io/v1beta1\nkindPrefix: Acme\n"
    repo.write("blueprint/providers/acme/provider.yaml", facts + (validation and f"validation: {validation}"))
    repo.write("blueprint/providers/acme/schema.yaml", "provider: {site: str()}\nmachine: {spot: bool(required=False)}")
    return repo.write("blueprint/providers/acme/defaults.yaml", "network: {cni: calico}")


@pytest.mark.parametrize("copied", ["", "provider.yaml", "checks.yaml.j2"])
@pytest.mark.parametrize("provider", ["aws", "azure", "gcp", "metal3", "vsphere"])
def test_released_files_in_an_own_blueprint_give_each_message_once(repo, provider, copied):
    bundled = messages(repo, on(provider, WRONG))
    copy_released(repo, copied)
    assert len(bundled) == 1
    assert messages(repo, on(provider, WRONG)) == bundled


def test_replacing_a_template_replaces_its_findings(repo):
    assert len(messages(repo, on("aws", SPOT))) == 1
    assert messages(repo.write("blueprint/providers/_spot-checks.yaml.j2", ""), on("aws", SPOT)) == []
    assert messages(repo, on("aws", WRONG)) == [ZONE]
    assert messages(repo.write("blueprint/providers/aws/checks.yaml.j2", ""), on("aws", WRONG)) == []


def test_an_own_provider_has_validation_and_includes_bundled_checks(repo):
    acme(repo, "{zone: [{pattern: '$site-[0-9]{1,2}$', message: $value is not in $site}], rules: [virtualIP]}")
    repo.write("blueprint/providers/acme/checks.yaml.j2", "{% include 'providers/_kube-vip-checks.yaml.j2' %}")
    assert messages(repo, ACME + "nodes: [{role: worker, zones: [a.b-1, axb-1]}]") == [
        "this is required",
        "axb-1 is not in a.b",
    ]


@pytest.mark.parametrize(
    ("validation", "message"),
    [
        ("{name: [{longest: 7, suffix: -$site, message: $room are left}]}", "3 are left"),
        ("{name: [{reserved: demo, message: first}, {longest: 1, message: second}]}", "first"),
        ("{rules: [spots]}", "there is no rule called spots"),
        (
            "{name: [{pattern: '(', message: a}]}",
            "this pattern is not a valid regular expression: missing ), unterminated subpattern",
        ),
    ],
)
def test_an_own_provider_needs_no_template(repo, validation, message):
    assert messages(acme(repo, validation), ACME) == [message]


def test_findings_are_reported_beside_an_entry_that_the_schema_refuses(repo):
    assert ZONE in messages(repo, on("aws", "nodes: [a, {role: worker, zones: [No zone], files: [b]}]"))


@pytest.mark.parametrize(("name", "is_taken"), [("capz-system", True), ("capz-a", False), ("acme-system", True)])
def test_a_name_cannot_be_the_namespace_of_any_provider(repo, name, is_taken):
    facts = acme(repo).read("blueprint/providers/acme/provider.yaml")
    repo.write("blueprint/providers/acme/provider.yaml", facts + "namespacePrefix: acme-")
    repo.write("cluster.yaml", HEAD.replace("demo", name))
    said = repo.run("show", "config", code=2 if is_taken else 0).stderr
    assert (f"the namespace {name} is reserved on the management cluster" in said) == is_taken
