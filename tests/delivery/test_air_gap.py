"""A cluster with no internet: what it names, what must be copied, and the manual's commands for that."""

import io
import json
import re
import shlex
import subprocess
import tarfile

import pytest

from gitops_gen.errors import HostError
from gitops_gen.review.rig.kubeadm import Machine
from gitops_gen.review.rig.servers import free_port
from gitops_gen.support.programs import installer
from gitops_gen.support.programs.pins import Pin
from support import charts
from support.catalogue import EVERYWHERE
from support.manual import script_in
from support.programs import program
from support.registry import start_registry
from support.repo import EXAMPLES, EXECUTABLE, tree

MIRROR = "harbor.corp.example/mirror/"
# The host of a URL, or of what is written like an image. A label's key or an API group has no scheme and no tag.
IN_A_URL = re.compile(r"\b(?:https?|oci)://([-\w.]+)")
BEFORE_A_TAG = re.compile(r"(?<![-\w./])((?:[-\w]+\.)+[a-z]+)/[-\w./]+:\w")
REGISTRY = re.compile(
    r"(?<![-\w./])(docker\.io|quay\.io|ghcr\.io|nvcr\.io|registry\.k8s\.io|mcr\.microsoft\.com|public\.ecr\.aws)\b(?!\.)"
)


def public_hosts(repo):
    files = {name: content.decode() for name, content in tree(repo.root).items()}
    del files["cluster.schema.json"]  # its examples are at example.com
    # A bundled chart's own defaults are overridden, as the objects show.
    text = "\n".join(content for name, content in files.items() if not name.startswith("charts/"))
    hosts = {host for pattern in (IN_A_URL, BEFORE_A_TAG, REGISTRY) for host in pattern.findall(text)}
    return {host for host in hosts if "." in host and not re.search(r"(\.example|\.svc|\.local|\d)$", host)}


@pytest.mark.parametrize("way", ["gitops.engine=argocd", "gitops.engine=flux", "gitops.delivery=helm"])
def test_the_example_names_no_public_host(new, way):
    repo = new(EXAMPLES / "air-gapped.yaml", f"--set={way}", "--set=review.ci=none")
    assert public_hosts(repo) == set()
    repo.set(*(f"addons.{name}.enabled=true" for name in (*EVERYWHERE, "metallb") if name != "external-dns")).render()
    assert public_hosts(repo) == set()
    assert {"quay.io", "docs.tigera.io", "registry.k8s.io"} <= public_hosts(
        repo.set("images=null", "charts=null").render()
    )


@pytest.mark.parametrize("settings", [[], ["--set=images=null"]], ids=["mirror", "none"])
def test_show_images_has_what_kubeadm_asks_for_and_what_the_pods_name(new, tmp_path, settings):
    repo = new(EXAMPLES / "air-gapped.yaml", *settings)
    listed = repo.json("show", "images")
    machine = Machine(repo.machines, repo.machines.control_plane, tmp_path / "machine")
    machine.static_pods()
    (config,) = tmp_path.glob("machine/**/kubeadm.yaml")
    asked = subprocess.run(
        [program("kubeadm"), "config", "images", "list", f"--config={config}"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert len(asked.stdout.split()) == 7
    in_objects = re.findall(r"\bimage: (\S+/\S+:\S+)", b"".join(tree(repo.root / "rendered").values()).decode())
    assert {*asked.stdout.split(), *in_objects} <= set(listed["images"])
    assert any(image.endswith("quay.io/calico/node:v3.32.1") for image in listed["images"])
    assert (listed["outsideMirror"], listed["notes"]) == ([], [])
    assert sorted(listed["unreadCharts"]) == ["calico", "calico-crds", "cloud-controller"]
    assert [one["target"] for one in listed["copies"]] == listed["images"]
    assert all(one["target"].removeprefix(MIRROR) == one["source"] for one in listed["copies"])


def test_show_images_says_what_the_mirror_does_not_reach_and_what_it_cannot_know(new):
    digest = f"sha256:{'a' * 64}"
    repo = new("kubernetesVersion: v1.33.1\nimages: {mirror: m.example.com}").write(
        "resources/workload/own.yaml",
        f"""
        apiVersion: v1
        kind: Pod
        metadata: {{name: own}}
        spec:
          initContainers: [{{name: a, image: nginx}}]
          containers: [{{name: b, image: "team/app:1@{digest}", args: ["--helper=localhost:5000/helper:2", "--to=a.b:80"]}}]
        ---
        {{apiVersion: example.com/v1, kind: Thing, metadata: {{name: a}}, spec: {{parts: [{{image: "quay.io/a/b:3"}}]}}}}
        """,
    )
    done = repo.run("show", "images")
    assert {
        "docker.io/library/nginx:latest m.example.com/docker.io/library/nginx:latest",
        f"docker.io/team/app@{digest} m.example.com/docker.io/team/app:1",
        "quay.io/a/b:3 m.example.com/quay.io/a/b:3",
    } <= set(done.stdout.splitlines())
    assert done.stderr.count("is pulled from outside the mirror") == 4
    assert "kubeadm v1.33.1 may ask for other tags" in done.stderr


@pytest.mark.charts
def test_the_manuals_commands_fill_a_real_registry(new, rig, tmp_path):
    host = start_registry(rig, tmp_path)
    with charts.serving() as server:
        server.charts = {"1.0.0": charts.web_chart()}
        both = {
            name: {"chart": "web", "repo": repo, "version": "1.0.0"}
            for name, repo in (("a", server.url), ("b", server.oci))
        }
        for name, addon in both.items():
            repo = new(
                json.dumps({"addons": {name: addon}})[1:-1], f"--set=charts.mirror=oci://{host}/{name}", folder=name
            )
            plain = f'helm() {{ {program("helm")} "$@" --plain-http; }}\ngitops-gen() {{ {shlex.join(EXECUTABLE)} "$@"; }}\n'
            subprocess.run(
                ["bash", "-ec", plain + script_in("guides/air-gapped.md", "Copy the charts")], cwd=repo.root, check=True
            )
            server.requests.clear()
            repo.run("vendor")
            assert server.requests == []
            assert repo.one("Widget")["size"] == 1


def test_the_programs_come_from_a_conda_mirror_whose_login_is_never_printed(tmp_path, monkeypatch):
    record = {"name": "tool", "version": "1.0", "build": "0", "build_number": 0, "depends": [], "subdir": "noarch"}
    files = {"info/index.json": json.dumps(record), "info/files": "bin/tool\n", "bin/tool": "#!/bin/sh\n"}
    (folder := tmp_path / "mirror/noarch").mkdir(parents=True)
    with tarfile.open(folder / "tool-1.0-0.tar.bz2", "w:bz2") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(text), 0o755
            archive.addfile(member, io.BytesIO(text.encode()))
    (folder / "repodata.json").write_text(json.dumps({"packages": {"tool-1.0-0.tar.bz2": record}}))
    pin = Pin("tool", "tool", "1.0", (), (1,), (2,))
    monkeypatch.setenv("GITOPS_GEN_CACHE", str(tmp_path / "cache"))

    host = f"127.0.0.1:{free_port()}"
    monkeypatch.setenv("GITOPS_GEN_CONDA_MIRROR", f"http://someone:Marmalade@{host}/t/Quince/conda-forge")
    with pytest.raises(HostError, match=f"from http://{host}/conda-forge") as failure:
        installer.install(pin, lambda _: True)
    assert not re.search("Marmalade|Quince", str(failure.value))

    monkeypatch.setenv("GITOPS_GEN_CONDA_MIRROR", str(folder.parent))
    assert installer.install(pin, lambda _: True).read_text() == files["bin/tool"]
