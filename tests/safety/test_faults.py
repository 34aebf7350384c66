"""A kill or an error at each write. Python's audit hook sees every one of them, whichever function makes it."""

import errno
import itertools
import os
import shutil
import subprocess
import sys

import pytest

from gitops_gen import pipeline, scaffold
from gitops_gen.errors import HostError
from gitops_gen.spec.layers.settings import Setting
from support.repo import EXECUTABLE, Repo, run, tree

WRITES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "os.utime")
KILLED, FINISHED, REFUSED, TOLERATED = 9, 0, 3, 4
CHANGE = ("nodes.general=null", "nodes.web={role: worker}", "network.cni=none", "addons.tas.delivery=crs")


def with_fault(action, number, root, fault):
    """Run `action` in a child process whose write number `number` below `root` meets `fault`."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    seen = []

    def hook(event, arguments):
        is_write = event in WRITES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if is_write and (
            str(arguments[0]).startswith(str(root)) or (event in WRITES and arguments[-1] not in (-1, None))
        ):
            seen.append(event)
            if len(seen) == number + 1 and fault == "kill":
                os._exit(KILLED)
            if len(seen) == number + 1 or (len(seen) > number and fault == "read-only"):
                raise OSError(errno.ENOSPC if fault == "full disk" else errno.EROFS, fault)

    code = 1
    try:
        sys.addaudithook(hook)
        action()
        code = FINISHED if len(seen) <= number else TOLERATED
    except (HostError, OSError):
        code = REFUSED
    finally:
        os._exit(code)


def visible(root):
    return {name: content for name, content in tree(root).items() if not name.startswith(".gitops-gen/")}


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("fault", ["kill", "full disk", "read-only"])
def test_a_fault_at_each_write_of_a_render(new, tmp_path, fault):
    start = new().set(*CHANGE)
    generated, before = pipeline.generate(start.root), tree(start.root)
    after = tree(Repo(shutil.copytree(start.root, tmp_path / "after")).render().root)
    for number in itertools.count():
        root = shutil.copytree(start.root, tmp_path / "faulty")
        outcome = with_fault(lambda root=root: pipeline.save(root, generated, pipeline.DEFAULTS), number, root, fault)
        if outcome == FINISHED:
            break
        assert outcome in ((KILLED,) if fault == "kill" else (REFUSED, TOLERATED))
        if fault == "full disk":
            assert visible(root) == (before if outcome == REFUSED else after)
        assert all(content in (before.get(name), after.get(name)) for name, content in visible(root).items())
        pipeline.render(root)
        assert tree(root) == after, f"write {number}"
        shutil.rmtree(root)
    assert number > 60


def test_after_a_kill_the_next_render_may_be_of_something_else(new, tmp_path):
    repo = new()
    original, expected = repo.read("cluster.yaml"), visible(repo.root)
    repo.set("nodes.general.replicas=9", "addons.prometheus.values.retention=9d")
    generated = pipeline.generate(repo.root)
    for number in itertools.count():
        root = shutil.copytree(repo.root, tmp_path / f"faulty-{number}")
        if (
            with_fault(lambda root=root: pipeline.save(root, generated, pipeline.DEFAULTS), number, root, "kill")
            == FINISHED
        ):
            break
        assert tree(Repo(root).write("cluster.yaml", original).render().root) == expected
    assert number > 10


@pytest.mark.parametrize("fault", ["kill", "full disk"])
def test_a_new_repository_appears_whole_or_not_at_all(new, tmp_path, fault):
    expected, parent = tree(new(folder="whole").root), tmp_path / "parent"
    settings = [Setting.of("name", "demo", ""), Setting.of("gitops.repoURL", "https://git.example.com/demo.git", "")]
    request = scaffold.Request(settings, output=parent / "demo", use_git=False)
    for number in (1, 40, 120):
        assert with_fault(lambda: scaffold.create(request), number, parent, fault) in (KILLED, REFUSED)
        assert not (parent / "demo").exists()
    scaffold.create(request)
    assert (tree(parent / "demo"), [path.name for path in parent.iterdir()]) == (expected, ["demo"])


@pytest.mark.isolated
def test_a_disk_that_is_really_full_or_read_only(new, tmp_path):
    small = tmp_path / "small"
    small.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "none", small], check=True)
    repo = new(folder="small/demo").set(*CHANGE)
    with pytest.raises(OSError, match="No space"):
        (small / "ballast").write_bytes(bytes(2 << 20))
    assert "No space left on device\n  Nothing was changed" in repo.error(code=3)
    (small / "ballast").unlink()
    subprocess.run(["mount", "-o", "remount,ro", small], check=True)
    assert "Read-only file system" in repo.error(code=3)
    subprocess.run(["mount", "-o", "remount,rw", small], check=True)
    repo.render().run("render", "--check")


def test_renders_at_once_take_turns(new):
    repo = new().set(*CHANGE)
    processes = [
        subprocess.Popen([*EXECUTABLE, "render", repo.root], stdout=subprocess.PIPE, text=True) for _ in range(4)
    ]
    outputs = [process.communicate()[0] for process in processes]
    assert [process.returncode for process in processes] == [0] * 4
    assert sorted(output.startswith("Up to date.") for output in outputs) == [False, True, True, True]
    run("render", "--check", repo.root)


def test_each_forced_render_keeps_a_copy_of_its_own(new):
    repo, edits = new(), ["first", "second", "third"]
    for edit in edits:
        repo.write("rendered/nodes.md", edit).render("--force")
    assert [repo.read(f".gitops-gen/overwritten-{number}/rendered/nodes.md") for number in (1, 2, 3)] == edits
