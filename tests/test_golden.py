"""Whole repositories, pinned. `--update-golden` rewrites tests/golden; read the diff before you commit it."""

import pytest

from gitops_gen import paths
from support.repo import EXAMPLES, PROJECT, tree

GOLDEN = {
    "docker-argocd": [EXAMPLES / "docker.yaml"],
    "aws-flux": [EXAMPLES / "aws.yaml"],
    "minimal-by-hand": [
        EXAMPLES / "minimal.yaml",
        "--engine",
        "none",
        "--set",
        "addons={tas: {enabled: false}, prometheus: {delivery: helm}}",
    ],
}


@pytest.mark.parametrize("name", GOLDEN)
def test_the_repository_is_as_pinned(new, request, name):
    files, golden = tree(new(*GOLDEN[name]).root), PROJECT / "tests" / "golden" / f"{name}.txt"
    for path in [path for path in files if path.startswith("charts/")]:
        assert files.pop(path) == (paths.CHARTS.parent / path).read_bytes()
    del files["cluster.schema.json"], files["gitops-gen.lock"]  # both only repeat what is pinned elsewhere
    text = "".join(f"==> {path}\n{content.decode()}" for path, content in files.items())
    if request.config.getoption("--update-golden"):
        golden.write_text(text)
    assert text == golden.read_text()
