"""`${gitops-gen:PATH}` stands for another key's value."""

import time

import pytest

from support.settings import configure, findings, on


def command(text, more=""):
    spec = configure(f"{more}\nnodes: [{{role: worker, name: a, replicas: 4, preKubeadmCommands: ['{text}']}}]")
    return spec.config.keys["nodes"][0]["preKubeadmCommands"][0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("echo ${gitops-gen:name} ${gitops-gen:namespace}", "echo demo demo"),
        ("echo ${gitops-gen:network.pods}", "echo 192.168.0.0/16"),
        ("echo ${gitops-gen:nodes.a.replicas}", "echo 4"),
        ("echo $${gitops-gen:name} ${HOME} $$ ${name}", "echo ${gitops-gen:name} ${HOME} $$ ${name}"),
    ],
)
def test_a_reference_gives_the_value(text, expected):
    assert command(text) == expected


def test_a_reference_can_name_another():
    assert command("echo ${gitops-gen:namespace}", "namespace: team-${gitops-gen:name}") == "echo team-demo"


def test_a_number_stays_one_in_a_charts_values():
    text = """
    nodes: [{role: worker, name: a, replicas: 4}]
    addons:
      tas:
        values:
          bare: ${gitops-gen:nodes.a.replicas}
          quoted: "${gitops-gen:nodes.a.replicas}"
    """
    assert configure(text).addons["tas"].values == {"bare": 4, "quoted": "4"}


def test_a_reference_works_in_a_list_that_is_added_to():
    text = """
    nodeDefaults: {ntp: ["ntp.${gitops-gen:provider.region}.example.com"]}
    nodes: [{role: worker, ntp+: ["${gitops-gen:name}.example.com"]}]
    """
    servers = configure(on("aws", text)).config.keys["nodes"][0]["ntp"]
    assert servers == ["ntp.eu-west-1.example.com", "demo.example.com"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("namespace: ${gitops-gen:nmae}", "namespace: there is no key nmae | Did you mean name?"),
        ("namespace: ${gitops-gen:namespace}", "refer to one another: namespace -> namespace"),
        ("namespace: ${gitops-gen:images.mirror}", "images.mirror has no value"),
        ("namespace: ${gitops-gen:controlPlane}", "controlPlane is a map or a list"),
        ("namespace: ${gitops-gen:name", "has no closing brace"),
    ],
)
def test_a_bad_reference_is_one_error(text, said):
    (found,) = findings(text)
    assert said in found


def test_references_that_multiply_are_refused_quickly():
    def ten(number):
        return f"${{gitops-gen:addons.tas.values.v{number}}}" * 10

    values = ", ".join(["v0: x", *(f"v{number + 1}: '{ten(number)}'" for number in range(15))])
    started = time.process_time()
    assert "references add more than" in findings(f"addons: {{tas: {{values: {{{values}}}}}}}")[0]
    assert time.process_time() - started < 2
