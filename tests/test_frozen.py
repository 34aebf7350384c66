"""A repository of each lock format, as a release wrote it. Every later release must open it and replace no machine."""

import shutil

import pytest

from support.repo import PROJECT, Repo, git


@pytest.mark.parametrize("sample", sorted((PROJECT / "tests" / "frozen").iterdir()), ids=lambda path: path.name)
def test_it_opens_with_an_empty_machine_plan(sample, tmp_path, crds):
    repo = Repo(shutil.copytree(sample, tmp_path / "sample"))
    git(repo.root, "init", "--quiet")
    before = repo.commit().load("gitops-gen.lock")

    plan = repo.json("plan", "--fail-on", "disruptive")

    assert [change for change in plan["changes"] if change["machines"]] == []
    after = repo.render().load("gitops-gen.lock")
    assert (after["machines"], after["retired"], after["charts"]["web"]) == (
        before["machines"],
        before["retired"],
        before["charts"]["web"],
    )
    repo.run("validate")
