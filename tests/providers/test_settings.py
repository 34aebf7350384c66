"""Each provider's settings: those that are missing, and those that are wrong."""

import os
import pty
import re
import select
import subprocess

import pytest

from support.repo import EXECUTABLE, URL, Repo, run
from support.settings import PROVIDERS, REQUIRED, findings, on

ENDPOINT = "nodes: [{role: external-load-balancer, endpoint: api.example.com}]"
OTHER_RANGE = "to a range that the machines do not use."


def worker(keys):
    return f"nodes: [{{role: worker, {keys}}}]"


@pytest.mark.parametrize("provider", PROVIDERS[1:])
def test_every_missing_setting_is_named_once_and_its_example_works(provider, tmp_path):
    command = ["new-cluster", "x", "--provider", provider, "--output", tmp_path / "x", "--no-git"]
    said = run(*command, code=2).stderr
    asked = re.findall(r"^\S+ (\S+): this is required\n  For example, write \w+: (.*)\n", said, re.MULTILINE)
    settings, machine = REQUIRED[provider]
    assert [key for key, _ in asked] == [
        *(f"provider.{key}" for key in settings),
        *(f"nodeDefaults.machine.{key}" for key in machine),
    ]
    assert len(said.splitlines()) == 2 * len(asked) + 2
    assert "with these keys left empty is on standard output" in said
    assert not (tmp_path / "x").exists()
    run(*command, *(f"--set={key}={example}" for key, example in asked))


def test_a_setting_that_some_entries_have_is_asked_of_the_others():
    text = """
        provider: {name: aws, region: eu-west-1}
        nodes:
          - {role: control-plane, machine: {instanceType: m6i.large}}
          - {role: worker, machine: {diskGiB: 100}}
          - {role: external-load-balancer}
    """
    assert findings(text.rstrip()) == [
        "nodes[1].machine.instanceType: this is required | For example, write instanceType: m6i.large"
    ]


def test_a_terminal_is_asked_and_asked_again_after_a_wrong_answer(tmp_path):
    dialogue = [
        ("Cluster name: ", "lab"),
        ("[docker]: ", "aws"),
        ("[argocd]: ", ""),
        ("Repository URL (empty for later): ", URL),
        ("provider.region (for example: eu-west-1): ", "Ireland"),
        ("nodeDefaults.machine.instanceType (for example: m6i.large): ", "t3.large"),
        ("Ireland does not have the expected form\r\nprovider.region (for example: eu-west-1): ", "eu-west-2"),
        ("Next steps:", ""),
    ]
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [*EXECUTABLE, "new-cluster", "--no-git"], stdin=theirs, stdout=theirs, stderr=theirs, cwd=tmp_path
    ) as process:
        try:
            for question, answer in dialogue:
                seen = b""
                while question.encode() not in seen:
                    assert select.select([ours], [], [], 60)[0], f"waiting for {question!r} after {seen!r}"
                    seen += os.read(ours, 4096)
                os.write(ours, f"{answer}\n".encode())
            assert process.wait(60) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    written = Repo(tmp_path / "lab").load("cluster.yaml")
    assert written["provider"] == {"name": "aws", "region": "eu-west-2"}
    assert written["nodeDefaults"] == {"machine": {"instanceType": "t3.large"}}


CASES = [
    (
        on("aws", worker("zones: [us-east-1a]")),
        "nodes[0].zones[0]: us-east-1a is not a zone of eu-west-1 | The zones of this region have names like eu-west-1a.",
    ),
    (
        on("aws", worker("zones: [us-east-1d]"), region="us-east-1"),
        "warning: nodes[0].zones[0]: the VPC gets subnets in the region's first 3 zones, and us-east-1d may not be one"
        " | Raise provider.zoneCount before the cluster is created, or list subnets in provider.spec.network.",
    ),
    (on("aws", worker("zones: [us-east-1d]"), region="us-east-1", zoneCount=4), None),
    (on("aws", worker("zones: [ap-northeast-1d]"), region="ap-northeast-1"), None),
    (
        on("aws", "nodes: [{role: control-plane, zones: [eu-west-1a]}]"),
        "warning: nodes[0].zones: the aws provider spreads the control plane over all of its zones | Remove the key, which has no effect.",
    ),
    (
        on("aws", worker("zones: [eu-west-1f]"), spec={"network": {"vpc": {"id": "vpc-1"}}}, nodeCIDR="10.1.0.0/16"),
        None,
    ),
    (on("aws", spec={"network": None}), None),
    (on("azure", spec={"networkSpec": None}), None),
    (on("aws", "nodeDefaults: {zones: [eu-west-1a]}"), None),
    (
        on("aws", "nodeDefaults: {machine: {spot: true}}"),
        "warning: nodeDefaults.machine.spot: the cloud can take back every spot machine of the control plane at once"
        " | Set machine.spot to false in the control plane's entry.",
    ),
    (
        on("aws", "network: {pods: 10.0.0.0/14}"),
        f"network.pods: 10.0.0.0/14 overlaps provider.nodeCIDR, 10.0.0.0/16 | Set network.pods {OTHER_RANGE}",
    ),
    (
        on("aws", "network: {cni: kindnet}"),
        "network.cni: kindnet routes pods without a tunnel, and aws drops such packets | Use calico or cilium.",
    ),
    (
        on("gcp", worker("zones: [europe-west1-b]")),
        "nodes[0].zones[0]: europe-west1-b is not a zone of europe-west4 | The zones of this region have names like europe-west4-b.",
    ),
    (
        on("gcp", "network: {pods: 10.244.0.0/16}"),
        f"network.pods: 10.244.0.0/16 overlaps the network that the provider makes, 10.128.0.0/9 | Set network.pods {OTHER_RANGE}",
    ),
    (on("gcp", "network: {pods: 10.244.0.0/16}", network="shared"), None),
    (
        on("gcp", subnet="nodes"),
        "provider.subnet: the network that the provider creates has no such subnet | Set provider.network to the network that holds the subnet.",
    ),
    (on("gcp", ENDPOINT), "nodes[0].endpoint: the gcp provider always creates its own load balancer | Remove the key."),
    (
        on("azure", ENDPOINT),
        "nodes[0].endpoint: the azure provider always creates its own load balancer | Remove the key.",
    ),
    (
        on("azure", worker("zones: [westeurope-1]")),
        "nodes[0].zones[0]: westeurope-1 is not a zone of Azure | The zones of a region are 1, 2 and 3.",
    ),
    (
        on("azure", worker("files: [{path: /etc/kubernetes/azure.json, content: x}]")),
        "nodes[0].files[0].path: the azure provider writes /etc/kubernetes/azure.json itself | Give your file another path.",
    ),
    (
        on("vsphere", ENDPOINT),
        "provider.virtualIP: the external-load-balancer entry gives the API server's address already | Remove either provider.virtualIP or that entry's endpoint.",
    ),
    (on("vsphere", ENDPOINT, virtualIP=None), None),
    (
        on("vsphere", virtualIP="10.0.0.256"),
        "provider.virtualIP: 10.0.0.256 does not have the expected form | For example, write: 10.20.0.10",
    ),
    (
        on("vsphere", worker("zones: [Rack A]")),
        "nodes[0].zones[0]: Rack A cannot be the name of a VSphereDeploymentZone | Use at most 63 lower-case letters, digits, hyphens and dots.",
    ),
    (
        on("metal3", virtualIP="192.168.1.10"),
        f"network.pods: 192.168.0.0/16 overlaps provider.virtualIP, 192.168.1.10 | Set network.pods {OTHER_RANGE}",
    ),
    (on("metal3", "network: {cni: kindnet}"), None),
    (
        on("metal3", worker("zones: [Rack A]")),
        "nodes[0].zones[0]: Rack A cannot be the value of a host's failure-domain label | Use at most 63 letters, digits, hyphens, underscores and dots.",
    ),
    (
        on("metal3", worker("machine: {hostSelector: {size: very large}}")),
        "nodes[0].machine.hostSelector.size: no host can have this label | Use at most 63 characters, each a letter, a digit, '-', '_' or '.'.",
    ),
    (
        on("metal3", worker("labels: {metal3.io/uuid: x}")),
        "nodes[0].labels.metal3.io/uuid: the metal3 provider reserves this label for finding a host's Node | Remove the label.",
    ),
    (
        on("metal3", worker(f"machine: {{checksum: {'a' * 128}}}")),
        "nodes[0].machine.checksum: a sha256 checksum has 64 digits, but this checksum has 128 | Correct the checksum, or set checksumType to match it.",
    ),
]


@pytest.mark.parametrize(("text", "expected"), CASES, ids=range(len(CASES)))
def test_wrong_settings(text, expected):
    assert findings(text) == list(filter(None, [expected]))


@pytest.mark.parametrize(
    ("provider", "name", "expected"),
    [
        ("gcp", "a" * 38, []),
        (
            "gcp",
            "a" * 39,
            [
                "name: in this region, Compute Engine allows at most 38 characters for the cluster's name | Choose a shorter name."
            ],
        ),
        ("gcp", "1st", ["name: on gcp, a cluster's name must start with a letter | Choose another name."]),
        ("azure", "a" * 44, []),
        (
            "azure",
            "a" * 45,
            ["name: on azure, a cluster's name can have at most 44 characters | Choose a shorter name."],
        ),
    ],
)
def test_names_that_a_cloud_refuses(provider, name, expected):
    assert findings(on(provider), name) == expected
