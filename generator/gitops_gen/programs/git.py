"""The little that we ask of git."""

from __future__ import annotations

import subprocess
from pathlib import Path

from gitops_gen.errors import HostError, InputError, Problem
from gitops_gen.programs.process import last_line, run

# A hook of another repository exports these, and they would send us there.
_ENVIRONMENT = dict.fromkeys(("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"), None) | {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "LC_ALL": "C",
}


def _try(folder: Path, *arguments: str, stdin: bytes | None = None) -> subprocess.CompletedProcess[bytes]:
    return run(["git", *arguments], cwd=folder, stdin=stdin, env=_ENVIRONMENT)


def _ask(folder: Path, *arguments: str) -> str:
    """git's answer, or nothing if it has none."""
    done = _try(folder, *arguments)
    return "" if done.returncode else done.stdout.decode(errors="replace").strip()


def _do(folder: Path, *arguments: str, stdin: bytes | None = None) -> bytes:
    done = _try(folder, *arguments, stdin=stdin)
    if done.returncode:
        raise HostError(Problem(f"git failed in {folder}: {last_line(done.stderr)}"))
    return done.stdout


def work_tree(folder: Path) -> Path | None:
    """The top of the work tree that `folder` is in, or would be in once it is made."""
    folder = folder.resolve()
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)


def tracking_tree(folder: Path) -> Path | None:
    """The work tree that `folder` would be part of: none if the one around it ignores the folder."""
    if not (top := work_tree(folder)) or top == folder.resolve():
        return top
    is_ignored = _ask(top, "check-ignore", "--", f"./{folder.resolve().relative_to(top)}/")
    return None if is_ignored else top


def origin(top: Path) -> str:
    return _ask(top, "config", "--get", "remote.origin.url")


def trunk(top: Path) -> str:
    """The branch that pull requests merge into: origin's default, else a usual name, else the current one."""
    if default := _ask(top, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"):
        return default.removeprefix("refs/remotes/origin/")
    for name in ("main", "master"):
        if _ask(top, "show-ref", f"refs/heads/{name}", f"refs/remotes/origin/{name}"):
            return name
    return _ask(top, "symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/")


def has_commits(folder: Path) -> bool:
    return bool(_ask(folder, "rev-parse", "--quiet", "--verify", "HEAD"))


def first_commit(top: Path, on_branch: str, message: str) -> None:
    """Commit everything in `top`, which is no repository yet or one with no commit."""
    _do(top, "init", "--quiet")
    _do(top, "symbolic-ref", "HEAD", f"refs/heads/{on_branch}")
    _do(top, "add", "--all", "--force")  # a global ignore file must not drop the lock or a chart
    identity = []
    for key, fallback in (("user.name", "gitops-gen"), ("user.email", "gitops-gen@example.invalid")):
        if not _ask(top, "config", "--get", key):
            identity += ["-c", f"{key}={fallback}"]
    _do(top, *identity, "commit", "--quiet", "--message", message)


def files_at(folder: Path, ref: str, names: list[str]) -> dict[str, bytes]:
    """The files at or below `names` in the commit `ref`, by their paths from `folder`."""
    if not work_tree(folder):
        hint = "run git init and commit the rendered files; a plan compares with a commit"
        raise InputError(Problem(f"{folder} is not in a git repository", hint=hint))
    if ref == "HEAD" and not has_commits(folder):
        return {}
    commit = _ask(folder, "rev-parse", "--quiet", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    if not commit:
        _do(folder, "rev-parse", "--git-dir")  # git may refuse the whole repository
        shallow = _ask(folder, "rev-parse", "--is-shallow-repository") == "true"
        hint = "this clone is shallow; run git fetch --unshallow" if shallow else "check the name, or run git fetch"
        raise InputError(Problem(f"git knows no commit {ref}", hint=hint))
    listing = _do(folder, "ls-tree", "-r", "-z", commit, "--", *names).split(b"\0")[:-1]
    entries = [(entry.split(b"\t", 1)[1], entry.split()[2]) for entry in listing if entry.startswith(b"100")]
    stream = _do(folder, "cat-file", "--batch", stdin=b"".join(blob + b"\n" for _, blob in entries))
    files, offset = {}, 0
    for name, _ in entries:
        start = stream.index(b"\n", offset) + 1
        size = stream[offset:start].split()[-1]
        if not size.isdigit():
            raise HostError(Problem(f"this clone lacks files of {ref}", hint="clone without --filter"))
        files[name.decode(errors="replace")] = stream[start : start + int(size)]
        offset = start + int(size) + 1
    return files
