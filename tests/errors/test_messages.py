"""Exact messages for bad input. Each *.txt file here holds cases of this form:

    === a title
    --- PATH          a file to write. cluster.yaml gets its first three lines, and a kustomization its first two
    --- says          all that `gitops-gen render` prints. It must exit 2 and change nothing

`pytest tests/errors --update-golden` rewrites what they say.
"""

import re
import shutil
from pathlib import Path

import pytest

from support.repo import HEAD, Repo

CASES = {
    f"{file.stem}: {case.splitlines()[0]}": (file, case)
    for file in sorted(Path(__file__).parent.glob("*.txt"))
    for case in re.split(r"^=== ", file.read_text(), flags=re.MULTILINE)[1:]
}


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return Repo.create(tmp_path_factory.mktemp("base"), "")


@pytest.mark.parametrize("title", CASES)
def test_message(title, base, tmp_path, request):
    file, case = CASES[title]
    _, *parts = re.split(r"^--- (.*)\n", case, flags=re.MULTILINE)
    files = dict(zip(parts[::2], parts[1::2], strict=True))
    expected = files.pop("says", "")
    repo = Repo(shutil.copytree(base.root, tmp_path / "demo"))
    for name, text in files.items():
        if name == "patches/kustomization.yaml" and not text.startswith("apiVersion"):
            repo.patch(text)
        else:
            repo.write(name, HEAD * (name == "cluster.yaml" and not text.startswith("apiVersion")) + text)
    said = repo.error()
    if request.config.getoption("--update-golden"):
        inputs = case.partition("--- says\n")[0].rstrip("\n")
        file.write_text(file.read_text().replace(f"=== {case}", f"=== {inputs}\n--- says\n{said}\n\n"))
    else:
        assert said == expected.rstrip("\n")
