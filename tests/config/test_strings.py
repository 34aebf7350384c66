"""Any string of the user's reaches Kubernetes as that string, by the word of kubectl, Kustomize and Helm."""

import base64
import json
import subprocess

import pytest
import yaml

from gitops_gen.support import yamlio
from gitops_gen.support.kube.cluster_api import by_name, file_contents
from support.programs import program

AWKWARD = [
    *(
        "no",
        "y",
        "N",
        "on",
        "null",
        "~",
        "1e3",
        "0644",
        "0x1F",
        "0o17",
        "1_000",
        ".5e3",
        "1:30",
        "2024-01-02",
        "=",
        "<<",
        "",
    ),
    *(
        "{{ $labels.instance }}",
        "${HOME}",
        "$(id)",
        "a: b",
        "- a",
        "# a",
        "a #b",
        "'",
        '"',
        "\\n",
        "*a",
        "&a",
        "!a",
        "%a",
        "@a",
        "`a`",
    ),
    *(
        "one\ntwo",
        "one\n",
        "one\n\n",
        "\none",
        " lead",
        "trail ",
        "a \nb",
        "\ttab",
        "a\r\nb",
        "---\na",
        "é 日本 🙂",
        "\u2028",
        "\x1b[0m",
        "\ue0000\ue001",
    ),
]
BY_KEY = {f"k{number}": text for number, text in enumerate(AWKWARD)}
# The booleans, nulls, numbers, dates and special keys of YAML 1.1.
WORDS = "y yes on true n no off false null ~ .inf -.inf +.inf .nan = <<"
NUMBERS = "0 -1 +1 0644 0o17 0x1F 0b11 1_000 1. 1.30 .5 -.5 1e3 1.5E+3 1:30 1:30.5 2024-01-02 2024-01-02T03:04:05Z"
LOOK_ALIKES = sorted({*WORDS.split(), *WORDS.title().split(), *WORDS.upper().split(), ".NaN", *NUMBERS.split()})


def as_kubectl_reads(text):
    done = subprocess.run(
        [program("kubectl"), "label", "--local", "-f", "-", "-o", "json", "seen=yes"],
        input=text,
        capture_output=True,
        text=True,
        check=True,
    )
    return json.loads(done.stdout)


@pytest.mark.parametrize("patched", [False, True], ids=["plain", "through Kustomize"])
def test_in_resources_and_in_chart_values(new, patched):
    repo = new("gitops: {delivery: crs}")
    repo.write(
        "resources/workload/a.json",
        json.dumps({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": BY_KEY}),
    )
    repo.write("web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
    repo.write(
        "web/templates/b.yaml",
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: b}\ndata:\n{{- range $k, $v := .Values }}\n  {{ $k }}: {{ $v | b64enc | quote }}\n{{- end }}",
    )
    repo.write(
        "cluster.yaml",
        repo.read("cluster.yaml") + yamlio.dump({"addons": {"web": {"chart": "./web", "values": BY_KEY}}}),
    )
    if patched:
        repo.patch("commonAnnotations: {a: b}")
    repo.render()
    assert as_kubectl_reads(repo.read("rendered/workload/resources/configmap-a.yaml"))["data"] == BY_KEY
    assert as_kubectl_reads(repo.one("ConfigMap", "addon-resources")["data"]["objects.yaml"])["data"] == BY_KEY
    built = subprocess.run(
        [program("kustomize"), "build", repo.root / "rendered/workload/resources"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert as_kubectl_reads(built.stdout)["data"] == BY_KEY
    assert {key: base64.b64decode(text).decode() for key, text in repo.one("ConfigMap", "b")["data"].items()} == BY_KEY


def test_text_that_looks_like_another_type_stays_text_as_a_key_and_as_a_value(new):
    spec = {"values": LOOK_ALIKES, "keys": [{text: "a"} for text in LOOK_ALIKES]}
    body = {"apiVersion": "example.com/v1", "kind": "Words", "metadata": {"name": "a"}, "spec": spec}
    repo = new("").write("resources/workload/a.json", json.dumps(body)).render()
    written = repo.read("rendered/workload/resources/words-a.yaml")
    assert as_kubectl_reads(written)["spec"] == spec
    assert yaml.safe_load(written)["spec"] == spec  # It also knows dates and base 60, which kubectl does not.


def test_in_flags_files_and_commands(new):
    literal = {key: text for key, text in BY_KEY.items() if text and "{{" not in text}
    files = [{"path": f"/etc/{key}", "content": text} for key, text in BY_KEY.items() if text]
    settings = {
        "controlPlane": {"scheduler": {"extraArgs": literal}},
        "nodeDefaults": {"files": files, "postKubeadmCommands": list(literal.values())},
    }
    repo = new(yamlio.dump(settings))
    template = as_kubectl_reads(
        repo.read("rendered/management/templates/kubeadmcontrolplanetemplate-control-plane.yaml")
    )
    spec = template["spec"]["template"]["spec"]["kubeadmConfigSpec"]
    assert by_name(spec, "clusterConfiguration", "scheduler", "extraArgs").items() >= literal.items()
    assert file_contents(spec).items() >= {file["path"]: file["content"] for file in files}.items()
    assert not any("{{" in file["content"] for file in spec["files"])
    assert spec["postKubeadmCommands"] == list(literal.values())


def test_unquoted_text_stays_as_it_was_typed(new):
    typed = {"a": "no", "b": "y", "c": "1e3", "d": "0644", "e": "1.30", "f": "2024-01-02"}
    repo = new(
        "controlPlane: {scheduler: {extraArgs: {" + ", ".join(f"{key}: {text}" for key, text in typed.items()) + "}}}"
    )
    assert (
        by_name(repo.machines.control_plane.kubeadm, "clusterConfiguration", "scheduler", "extraArgs").items()
        >= typed.items()
    )


def test_a_file_that_is_too_long_for_a_template(new):
    repo = new("").set("nodeDefaults.files=[{path: /etc/a, content: " + "x" * 8000 + "}]")
    assert (
        "nodeDefaults.files[0].content: this content takes 10668 characters in the template, and Cluster API allows 10240"
        in repo.error()
    )
