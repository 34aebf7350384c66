"""Programs that are killed, hang or say nothing, and runs that are stopped while they wait for one."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from gitops_gen.errors import HostError
from gitops_gen.fleet import workers
from gitops_gen.support import programs
from support.repo import EXECUTABLE, URL, git, run, tree

PATCH = "patches: [{target: {kind: Cluster}, patch: '{metadata: {name: a, labels: {a: b}}}'}]"
PATIENCE = 120  # far less than the programs here would hang for
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it looks for processes in /proc")


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


def hanging(folder):
    """A script's text that waits for a program of its own, and notes that and its own parent in `folder`."""
    folder.mkdir()
    return f"sleep 600 & touch {folder}/$PPID {folder}/$!; wait"


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def names_in(folder):
    return [path.name for path in folder.iterdir()]


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


def fleet_of(folder, count):
    entries = "".join(f"- {{name: c{n}, gitops: {{repoURL: '{URL}/{n}'}}}}\n" for n in range(count))
    (folder / "fleet.yaml").write_text(f"apiVersion: gitops-gen/v1\nkind: Fleet\nclusters:\n{entries}")
    return ["fleet", "render", folder / "fleet.yaml", "--output", folder / "out"]


def git_that_first(monkeypatch, folder, text):
    """Put a git on PATH that runs `text` before a commit."""
    script(
        folder / "bin/git",
        f'case " $* " in *" commit "* | *" fast-import "*) {text};; esac\nexec {shutil.which("git")} "$@"',
    )
    monkeypatch.setenv("PATH", f"{folder / 'bin'}:{os.environ['PATH']}")


@pytest.mark.parametrize("program", ["helm", "kustomize"])
@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("kill -9 $$", "was killed by SIGKILL"),
        ("/bin/sh -c 'kill -9 $$'; exit $?", "was killed by SIGKILL"),
        ("exit 0", "exited with 0 and printed nothing"),
        ("exit 1", "exited with 1 and printed nothing"),
    ],
)
def test_a_broken_program_is_a_fault_of_the_environment(new, tmp_path, monkeypatch, program, text, said):
    repo = new().patch(PATCH)
    with monkeypatch.context() as broken:
        broken.setenv(f"GITOPS_GEN_{program.upper()}", script(tmp_path / program, text))
        assert repo.error(code=3).startswith(f"{program} {said}\n")
    repo.render()


def test_a_bundled_chart_never_renders_to_nothing(new, tmp_path, monkeypatch):
    repo = new()
    monkeypatch.setenv("GITOPS_GEN_HELM", script(tmp_path / "helm", "echo"))
    assert "helm rendered no objects for the bundled chart" in repo.error(code=3)


def test_a_chart_of_the_users_may(new):
    repo = new().write("own/Chart.yaml", "{apiVersion: v2, name: own, version: 1.0.0}")
    assert repo.set("addons.own.chart=./own").render().objects("workload/own", "Namespace")


def test_a_pull_that_brings_no_archive(new, tmp_path, monkeypatch):
    repo = new().set("addons.a={chart: a, repo: 'http://127.0.0.1:1', version: 1.0.0}")
    monkeypatch.setenv("GITOPS_GEN_HELM", script(tmp_path / "helm", "exit 0"))
    assert "did not download the chart a" in repo.error("vendor", code=3)


@on_linux
def test_a_time_out_stops_what_the_program_started(tmp_path):
    with pytest.raises(HostError, match="slow did not finish in 3 s"):
        programs.run([script(tmp_path / "slow", hanging(tmp_path / "pids"))], timeout=3)
    wait_until(lambda: all(is_gone(pid) for pid in set(names_in(tmp_path / "pids")) - {str(os.getpid())}))


@on_linux
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.parametrize("clusters", [0, 2, 8], ids=["render", "fleet", "fleet with workers"])
def test_a_signal_ends_the_run_and_a_hung_helm(new, tmp_path, monkeypatch, number, clusters):
    arguments = [*fleet_of(tmp_path, clusters), "--jobs", "2"] if clusters else ["render", new().root]
    pids, scratch = tmp_path / "pids", tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("GITOPS_GEN_HELM", script(tmp_path / "helm", hanging(pids)))
    monkeypatch.setenv("TMPDIR", str(scratch))
    process = subprocess.Popen(
        [*EXECUTABLE, *arguments],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    )
    wait_until(lambda: len(names_in(pids)) > 1)
    process.send_signal(number)
    assert process.communicate(timeout=PATIENCE)[1] in (b"", b"interrupted\n")
    assert (process.returncode, names_in(scratch)) == (128 + number, [])
    wait_until(lambda: all(map(is_gone, names_in(pids))))


def parent_of(_):
    return os.getppid()


@on_linux
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_workers_are_children_of_the_run_whatever_pythons_default():
    usual = multiprocessing.get_start_method(allow_none=True)
    multiprocessing.set_start_method("forkserver", force=True)
    try:
        assert set(workers.map_in_processes(parent_of, range(2), 2)) == {os.getpid()}
    finally:
        multiprocessing.set_start_method(usual, force=True)


@pytest.mark.parametrize("command", ["fleet", "new-cluster"])
@pytest.mark.parametrize("ending", ["kill -9 $$", "kill -TERM $PPID; exec sleep 600", "kill -9 $PPID $$"])
def test_the_run_after_one_that_stopped_during_git_completes(tmp_path, monkeypatch, command, ending):
    root = tmp_path / "out/c0"
    arguments = fleet_of(tmp_path, 1) if command == "fleet" else ["new-cluster", "c0", "--output", root]
    with monkeypatch.context() as stopped:
        git_that_first(stopped, tmp_path, f"touch .git/index.lock; {ending}")
        done = subprocess.run([*EXECUTABLE, *arguments], capture_output=True, timeout=PATIENCE, check=False)
    assert done.returncode in (3, 128 + signal.SIGTERM, -signal.SIGKILL)
    run(*arguments)
    assert (git(root, "rev-list", "--count", "HEAD"), git(root, "status", "--porcelain")) == ("1", "")


@pytest.mark.parametrize("is_clone", [False, True])
def test_an_empty_folder_is_empty_again_if_the_commit_fails(tmp_path, monkeypatch, is_clone):
    (root := tmp_path / "demo").mkdir()
    if is_clone:
        git(root, "init", "--quiet")
    with monkeypatch.context() as stopped:
        git_that_first(stopped, tmp_path, "kill -9 $$")
        assert "git was killed by SIGKILL" in run("new-cluster", "demo", "--output", root, code=3).stderr
    assert names_in(root) == [".git"] * is_clone
    run("new-cluster", "demo", "--output", root)


def test_a_lock_that_git_left_in_a_clone_is_named(tmp_path):
    (root := tmp_path / "out/c0").mkdir(parents=True)
    git(root, "init", "--quiet")
    (root / ".git/index.lock").touch()
    assert ".git/index.lock" in run(*fleet_of(tmp_path, 1), code=3).stderr


def test_a_fleet_run_that_is_overtaken_takes_a_second_turn(tmp_path):
    arguments, helm = fleet_of(tmp_path, 2), programs.find("helm")
    started, go = tmp_path / "started", tmp_path / "go"
    slow = script(tmp_path / "helm", f'touch {started}; until [ -e {go} ]; do sleep 0.1; done; exec {helm} "$@"')
    environment = os.environ | {"GITOPS_GEN_HELM": slow}
    first = subprocess.Popen([*EXECUTABLE, *arguments], env=environment, stdout=subprocess.PIPE, text=True)
    try:
        wait_until(started.exists)
        run(*arguments)
        expected = tree(tmp_path / "out")
    finally:
        go.touch()
    assert (first.communicate()[0], first.returncode) == ("2 clusters: 2 unchanged.\n", 0)
    assert tree(tmp_path / "out") == expected


def test_fleet_runs_at_once_create_each_cluster_once(tmp_path):
    arguments = [*EXECUTABLE, *fleet_of(tmp_path, 8), "--format", "json"]
    processes = [subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    outputs = "".join(process.communicate()[0] for process in processes)
    assert ([process.returncode for process in processes], outputs.count('"created"')) == ([0] * 3, 8)
