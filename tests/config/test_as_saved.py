"""Files as people really save them give the same output."""

import codecs
import json
import time

import pytest

from gitops_gen import pipeline
from gitops_gen.errors import InputError
from gitops_gen.support import yamlio
from support.repo import HEAD, run

PLAIN = f"""{HEAD}kubernetesVersion: v1.34.3
podSecurity:
  enabled: true
controlPlane:
  apiServer:
    extraArgs:
      audit-log-maxage: 30
nodes:
  - role: control-plane
    replicas: 3
  - name: a
    role: worker
    replicas: 3
  - name: b
    role: worker
    replicas: 3
"""
VARIANTS = {
    "BOM": codecs.BOM_UTF8 + PLAIN.encode(),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "UTF-16": PLAIN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big end first": codecs.BOM_UTF16_BE + PLAIN.encode("utf-16-be"),
    "CR": PLAIN.replace("\n", "\r"),
    "leading ---": f"# Mine.\n---\n{PLAIN}",
    "trailing empty document": f"{PLAIN}---\n",
    "no last line break": PLAIN.rstrip(),
    "anchors and merge keys": PLAIN.replace("- name: a", "- &pool\n    name: a").replace(
        "name: b\n    role: worker\n    replicas: 3", "<<: *pool\n    name: b"
    ),
    "no v": PLAIN.replace("v1.34.3", "1.34.3"),
    "quoted number": PLAIN.replace("replicas: 3", 'replicas: "3"'),
    "yes": PLAIN.replace("true", "yes"),
    "capitals": PLAIN.replace("worker", "Worker"),
    "empty sections": f"{PLAIN}addons:\ncells: {{}}\ntelemetry:\n  metrics:\noverlays: []\n",
    "dashes": PLAIN.replace("audit-log", "--audit-log"),
    "quoted flag": PLAIN.replace(": 30", ': "30"'),
    "JSON": json.dumps(yamlio.load(PLAIN)),
}


def generate(folder, content):
    (folder / "cluster.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return pipeline.generate(folder).files


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_output_is_the_same(tmp_path, variant):
    assert generate(tmp_path, VARIANTS[variant]) == generate(tmp_path, PLAIN)


@pytest.mark.parametrize("variant", VARIANTS)
def test_new_cluster_can_edit_it(tmp_path, new, variant):
    content = VARIANTS[variant]
    (tmp_path / "saved.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    run("new-cluster", "--config", "saved.yaml", "--no-git", "--set", "nodes.a.replicas=4")
    assert pipeline.generate(tmp_path / "demo").files == generate(
        tmp_path, PLAIN.replace("replicas: 3\n  - name: b", "replicas: 4\n  - name: b")
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "resources/workload/a.yaml",
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: |\n    é\n    b\n",
        ),
        (
            "patches/kustomization.yaml",
            "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\ncommonAnnotations:\n  a: é\n",
        ),
        (
            "blueprint/management/50-a.yaml.j2",
            "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ name }}\ndata: {a: é}\n",
        ),
    ],
    ids=["manifest", "component", "template"],
)
def test_other_files_give_the_same_output(tmp_path, name, text, encoding):
    path = tmp_path / name
    path.parent.mkdir(parents=True)
    path.write_bytes(text.encode())
    clean = generate(tmp_path, PLAIN)
    assert any("é".encode() in content for file, content in clean.items() if file.startswith("rendered/"))
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert generate(tmp_path, PLAIN) == clean


@pytest.mark.parametrize(
    ("content", "message"),
    [
        *(
            (PLAIN.encode(code), "cluster.yaml: this file is not UTF-8 text")
            for code in ("utf-16-le", "utf-16-be", "utf-32")
        ),
        ((HEAD + "#\n" * 9000 + "# caf\xe9\n").encode("latin-1"), "cluster.yaml:9004: this file is not UTF-8 text"),
        (HEAD + "# \x1b\n", "cluster.yaml:4: this line holds a control character"),
        ((HEAD + "network:\r\n\tcni: none\r\n").encode("utf-16"), "cluster.yaml:5:1: YAML does not allow a tab here"),
        (HEAD + "settings: " + json.dumps({"a": "🙂"}), "cluster.yaml:4:20: .* escaped as two halves"),
    ],
    ids=["UTF-16LE", "UTF-16BE", "UTF-32", "Latin-1", "escape", "tab in UTF-16", "two halves in YAML"],
)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        generate(tmp_path, content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_nodes_and_plain_data_agree(encoding):
    text = "a: &a {x: 1, y: '2'}\nb: &b {x: 3, z: !!str 4}\nc: {<<: [*a, *b], y: no}\nd: [*a]\n'<<': &k k\n*k : 0644\n"
    a = {"x": 1, "y": "2"}
    expected = {"a": a, "b": {"x": 3, "z": "4"}, "c": {"x": 1, "y": False, "z": "4"}, "d": [a], "<<": "k", "k": 420}
    assert yamlio.load(text.encode(encoding)) == expected
    assert yamlio.read_mapping(text.encode(encoding), "a.yaml").plain() == expected


def test_two_escaped_halves_are_one_character_in_json_only():
    halves = json.dumps("🙂")
    assert yamlio.read_mapping(json.dumps({"a": "🙂", "b": halves}), "a.json").plain() == {"a": "🙂", "b": halves}
    assert yamlio.read_mapping(f"a: '{halves}'", "a.yaml").plain() == {"a": halves}


def test_in_a_charts_output_the_last_of_two_keys_wins_beside_an_alias_too():
    assert yamlio.load("a: &a 1\nb: *a\nb: 2\n") == {"a": 1, "b": 2}


@pytest.mark.parametrize("delivery", ["sync", "helm"])
def test_values_mean_what_they_mean_to_helm(new, delivery):
    repo = new(f"gitops: {{delivery: {delivery}}}")
    repo.write("web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}").write("web/values.yaml", "gone: here")
    repo.write(
        "web/templates/a.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {all: {{ toJson .Values | quote }}}}",
    )
    repo.set(
        "addons.web={chart: ./web, values: {mode: 0644, text: '0644', flag: yes, day: 2024-01-02, time: 1:30, gone: null}}"
    ).render()
    assert yamlio.load(repo.one("ConfigMap", "web")["data"]["all"]) == {
        "mode": 420,
        "text": "0644",
        "flag": True,
        "day": "2024-01-02",
        "time": "1:30",
    }


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEAD + "#" * (17 << 20), "this file is over the limit of 16 MiB"),
        (HEAD + "a: " + "[" * 100_000, "the nesting is over the limit of 100 levels"),
        (HEAD + BOMB, "aliases expand past the limit of 1,000,000 values"),
        (
            HEAD + "nodes:\n" + "".join(f"- {{name: p{n}, role: worker}}\n" for n in range(5000)),
            "the number of entries must be at most 200",
        ),
        ((HEAD + "# caf\xe9\n").encode("latin-1"), "cluster.yaml:4: this file is not UTF-8 text"),
    ],
    ids=["size", "nesting", "aliases", "pools", "Latin-1"],
)
def test_past_a_limit_it_refuses_at_once(tmp_path, content, message):
    start = time.process_time()
    with pytest.raises(InputError, match=message):
        generate(tmp_path, content)
    assert time.process_time() - start < 5
