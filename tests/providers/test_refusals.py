"""What a provider's webhook refuses in a template, as a user meets it."""

import pytest

from support.repo import EXAMPLES

CASES = [
    ("vsphere", "{providerID: one}", "providerID"),
    ("vsphere", "{pciDevices: [{vGPUProfile: one}, {deviceId: 1}]}", "pciDevices"),
    ("vsphere", "{pciDevices: [{vGPUProfile: one, deviceId: 1, vendorId: 2}]}", "pciDevices"),
    ("vsphere", "{pciDevices: [{vGPUProfile: one}, {deviceId: 1, vendorId: 2}]}", None),
    ("vsphere", "{guestSoftPowerOffTimeoutSeconds: 60, powerOffMode: hard}", "guestSoftPowerOffTimeoutSeconds"),
    ("vsphere", "{guestSoftPowerOffTimeoutSeconds: 60}", None),
    ("aws", "{rootVolume: {type: io2}}", "rootVolume.type"),
    ("aws", "{cloudInit: {secretCount: 0}}", None),
    ("metal3", "{userData: {name: one, namespace: other}}", "userData.namespace"),
    ("metal3", "{userData: {name: one, namespace: NAME}}", None),
]


@pytest.mark.parametrize(("provider", "spec", "path"), CASES)
def test_render_warns_and_plan_blocks(new, provider, spec, path):
    repo = new(EXAMPLES / f"{provider}.yaml", commit=True)
    repo.set(f"nodeDefaults.machine.spec={spec.replace('NAME', repo.machines.name)}")
    said = repo.run("render").stderr
    plan = repo.json("plan", code=1 if path else 0)

    assert f"provider refuses {path} in" in said if path else "provider refuses" not in said, said
    blocked = {change["id"].split(":")[1] for change in plan["changes"] if change["level"] == "blocked"}
    assert blocked == ({path} if path else set())


def test_an_accepted_refusal_accepts_no_other_value(new):
    repo = new(EXAMPLES / "aws.yaml", commit=True)
    repo.set("nodeDefaults.machine.spec={rootVolume: {throughput: 3000}}")
    repo.set("review.accept=['refused:rootVolume.throughput:3000']").json("plan")
    repo.set("nodeDefaults.machine.spec={rootVolume: {throughput: 4000}}").json("plan", code=1)


def test_a_cluster_is_blocked_only_by_a_refusal_that_is_new(new):
    repo = new(EXAMPLES / "aws.yaml", commit=True)
    repo.set("provider.spec.bastion={disableIngressRules: true, allowedCIDRBlocks: [10.9.0.0/24]}")
    assert "refuses bastion.allowedCIDRBlocks in this cluster template" in repo.run("render").stderr
    assert "refused:bastion.allowedCIDRBlocks:10.9.0.0/24" in {
        c.get("id") for c in repo.json("plan", code=1)["changes"]
    }
    repo.commit().set("provider.spec.additionalTags={team: one}")
    assert repo.json("plan")["level"] == "safe"


def test_plan_blocks_a_map_that_loses_its_last_field(new):
    repo = new(EXAMPLES / "vsphere.yaml", "--set", "nodeDefaults.machine.spec={naming: {template: one}}", commit=True)
    repo.set("nodeDefaults.machine.spec=null").patch(
        "patches:\n  - target: {kind: VSphereMachineTemplate}\n"
        "    patch: '[{op: add, path: /spec/template/spec/naming, value: {}}]'\n"
    )
    assert {change.get("id") for change in repo.json("plan", code=1)["changes"]} == {"emptied:naming", None}
