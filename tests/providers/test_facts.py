"""The lists in each provider.yaml that `plan` reads, held against the provider's CRDs."""

import pytest

from gitops_gen.blueprint.blueprint import MADE_ELSEWHERE
from gitops_gen.state.fields import as_list
from gitops_gen.support import yamlio
from support.repo import PROJECT

FACTS = {
    path.parent.name: yamlio.load(path.read_bytes())
    for path in sorted(PROJECT.glob("blueprints/providers/*/provider.yaml"))
    if path.parent.name not in MADE_ELSEWHERE
}
LISTS = (
    "immutable",
    "account",
    "setOnce",
    "neverRemoved",
    "balancedZones",
    "inPlace",
    "laterMachines",
    "zones",
    "access",
)
# A webhook fills these in, so the CRD does not show them.
FROM_A_WEBHOOK = ("identityRef", "azureEnvironment", "networkSpec.apiServerLB", "network.firewall")
FROM_A_MACHINE_WEBHOOK = {"backend", "/template", "/template.metadata"}
# A patch of the class sets these on the AzureCluster, and its template lacks them.
ONLY_IN_THE_CLUSTER = {"networkSpec.apiServerLB.frontendIPs", "networkSpec.vnet.name", "networkSpec.vnet.resourceGroup"}


def fields_of(crds, facts, kind):
    """The schema of each field below `spec.template.spec`, by its dotted path. The rest of `spec` has a slash."""

    def walk(schema, path):
        for key, below in schema.get("items", schema).get("properties", {}).items():
            yield path + key, below
            yield from walk(below, f"{path}{key}.")

    group, version = facts["apiVersion"].split("/")
    (served,) = (one for one in crds[group, facts["kindPrefix"] + kind]["spec"]["versions"] if one["name"] == version)
    spec = served["schema"]["openAPIV3Schema"]["properties"]["spec"]
    return {path.removeprefix("/template.spec."): schema for path, schema in walk(spec, "/")}


@pytest.mark.parametrize("provider", FACTS)
def test_each_path_is_a_field(crds, provider):
    facts = FACTS[provider]
    listed = {path for name in LISTS for path in facts.get(name, [])}
    assert listed - fields_of(crds, facts, "ClusterTemplate").keys() <= ONLY_IN_THE_CLUSTER
    for kind in ("Cluster", "Machine"):
        rules = facts.get(f"{kind.lower()}Refusals", [])
        assert (
            {field for rule in rules for field in fields_named_by(rule)}
            - fields_of(crds, facts, f"{kind}Template").keys()
        ) == set()


def fields_named_by(rule):
    for path in as_list(rule["path"]):
        around = path if rule.get("eachItem") else path.rpartition(".")[0]
        yield path
        for key in (key for way in rule.get("unless", []) for key in way):
            yield key[1:] if key.startswith("/") else f"{around}.{key}".lstrip(".")


@pytest.mark.parametrize("provider", FACTS)
def test_each_default_is_the_crds(crds, provider):
    facts = FACTS[provider]
    for name, kind in (("clusterDefaults", "ClusterTemplate"), ("machineDefaults", "MachineTemplate")):
        fields = fields_of(crds, facts, kind)
        for path, value in facts.get(name, {}).items():
            is_unseen = path.startswith(FROM_A_WEBHOOK) if name == "clusterDefaults" else path in FROM_A_MACHINE_WEBHOOK
            assert fields[path].get("default", value if is_unseen else None) == value, path
    machine = fields_of(crds, facts, "MachineTemplate")
    listed = facts.get("machineDefaults", {}).keys() - FROM_A_MACHINE_WEBHOOK
    defaulted = {path for path, schema in machine.items() if "default" in schema}
    assert listed == (set() if provider == "azure" else defaulted)  # there, every new template replaces machines


def test_openstack_lists_every_field_because_its_webhook_refuses_all_but_a_few(crds):
    facts = FACTS["openstack"]
    listed = tuple(f"{path}." for name in LISTS if name != "neverRemoved" for path in facts.get(name, []))
    fields = fields_of(crds, facts, "ClusterTemplate")
    leaves = (path for path, one in fields.items() if "properties" not in one.get("items", one) and path[0] != "/")
    # The webhook admits another Secret, which may or may not hold the same project.
    assert [path for path in leaves if not f"{path}.".startswith(listed)] == ["identityRef.name", "identityRef.type"]
