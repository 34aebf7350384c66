"""The fleet's one CI workflow, and taking a newer workflow."""

import os
import shlex
import subprocess

import pytest

from support.programs import program
from support.repo import EXECUTABLE, URL, Repo, git, run

FLEET = f"""
apiVersion: gitops-gen/v1
kind: Fleet
defaults:
  kubernetesVersion: v1.34.3
  gitops: {{repoURL: "{URL}"}}
  review: {{ci: HOST}}
clusters:
  - name: a
  - name: b
"""
GITHUB, SINGLE = ".github/workflows/gitops-gen-it-s-fleet.yaml", ".github/workflows/gitops-gen.yaml"


@pytest.fixture
def top(tmp_path):
    git(tmp_path, "init", "--quiet", "top")
    return Repo(tmp_path / "top")


def fleet(top, command, host=None, code=0):
    if host:
        top.write("it's/fleet.yaml", FLEET.replace("HOST", host))
    return run("fleet", command, top.root / "it's/fleet.yaml", "--output", top.root / "my clusters", code=code)


def failed_steps(top, host, tmp_path):
    """Run the commands of the job as its host would. The tool is installed already, and so are the CRDs."""
    tools = Repo(tmp_path / "bin").write(
        "gitops-gen", f'#!/bin/sh\n[ "$1" = schemas ] || exec {shlex.join(EXECUTABLE)} "$@"\n'
    )
    for tool in tools.write("sh", '#!/bin/sh\ntest -f "$1"\n').root.iterdir():
        tool.chmod(0o755)
    env = {
        "PATH": f"{tools.root}:{os.environ['PATH']}",
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_STEP_SUMMARY": os.devnull,
    }
    if host == "github":
        job = top.load(GITHUB)["jobs"]["review"]
        env, scripts = env | job["env"], [step["run"] for step in job["steps"] if "run" in step]
    else:
        env["CI_MERGE_REQUEST_DIFF_BASE_SHA"] = git(top.root, "rev-parse", "HEAD^")
        scripts = ["\n".join(top.load(".gitlab-ci.yml")["gitops-gen-it-s-fleet"]["script"])]
    return [
        one for one in scripts if subprocess.run(["bash", "-ec", one], cwd=top.root, env=os.environ | env).returncode
    ]


@pytest.mark.parametrize("host", ["github", "gitlab"])
def test_the_workflow_plans_the_fleet_and_fails_an_edit_that_was_not_rendered(top, tmp_path, crds, host):
    fleet(top, "render", host)
    assert not [*top.root.glob("*/*/.github"), *top.root.glob("*/*/.gitlab-ci.yml")]
    if host == "github":
        subprocess.run(
            [program("actionlint"), "-shellcheck", program("shellcheck"), "-pyflakes=", top.root / GITHUB], check=True
        )
    top.commit().write("it's/fleet.yaml", top.read("it's/fleet.yaml").replace("v1.34.3", "v1.34.4")).commit()
    assert "--check" in failed_steps(top, host, tmp_path)[0]
    fleet(top, "render")
    git(top.root, "commit", "--quiet", "--all", "--amend", "--no-edit")
    assert failed_steps(top, host, tmp_path) == []
    assert (
        "replaces 1 control-plane machine"
        in (tmp_path / "plan.md" if host == "github" else top.root / "plan-it-s-fleet.md").read_text()
    )


def test_a_dropped_cluster_must_be_rendered_too(top):
    fleet(top, "render", "none")
    top.write("it's/fleet.yaml", top.read("it's/fleet.yaml").replace("  - name: a\n", ""))
    done = run("fleet", "render", top.root / "it's/fleet.yaml", "--output", top.root / "my clusters", "--check", code=1)
    assert "kustomization.yaml: this file's list of clusters is not up to date" in done.stderr
    assert not (top.root / ".github").exists()


def test_a_deleted_workflow_stays_deleted_and_another_pipeline_is_left_alone(top):
    assert (
        "include: [gitops-gen-it-s-fleet.gitlab-ci.yml]"
        in fleet(top.write(".gitlab-ci.yml", "mine: {}\n"), "render", "gitlab").stderr
    )
    assert top.read(".gitlab-ci.yml") == "mine: {}\n"
    (file := top.root / "gitops-gen-it-s-fleet.gitlab-ci.yml").unlink()
    fleet(top, "render")
    assert not file.exists()
    fleet(top, "workflow")
    assert file.exists()


def as_an_older_release(repo):
    newest = repo.read(SINGLE)
    repo.write(SINGLE, newest.replace(" --base HEAD^1 --format github", ""))
    git(repo.root, "commit", "--quiet", "--all", "--amend", "--no-edit")
    return newest


def test_a_newer_workflow_keeps_the_users_edits(new):
    repo = new(commit=True)
    newest, own = as_an_older_release(repo), ("runs-on: ubuntu-latest", "runs-on: our-runner")
    repo.write(SINGLE, repo.read(SINGLE).replace(*own)).commit().run("workflow")
    assert repo.read(SINGLE) == newest.replace(*own)
    assert "is up to date" in repo.run("workflow").stdout
    repo.set("gitops.path=clusters/demo").run("workflow")
    assert all(words in repo.read(SINGLE) for words in (own[1], 'working-directory: "clusters/demo"'))


@pytest.mark.parametrize("has_history", [True, False])
def test_lines_that_both_changed_are_both_kept(new, has_history):
    repo = new(commit=has_history)
    if has_history:
        as_an_older_release(repo)
    repo.write(SINGLE, repo.read(SINGLE).replace("gitops-gen verify", "nice gitops-gen verify")).run("workflow", code=1)
    assert repo.read(SINGLE).count("<<<<<<<") == 1
    assert all(words in repo.read(SINGLE) for words in ("nice gitops-gen verify", "run: gitops-gen verify --base"))
    assert "conflict" in repo.error("workflow")
