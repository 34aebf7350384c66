"""A repository's first commit."""

from __future__ import annotations

import os
import re
import shutil
import stat
from collections.abc import Sequence
from pathlib import Path

from gitops_gen.support.programs import git

_FALLBACKS = {"user.name": "gitops-gen", "user.email": "gitops-gen@example.invalid"}
# With one of these settings, `git commit` does more than store the files.
_SPECIAL = re.compile(r"commit\.(gpgsign|cleanup)=|core\.(hookspath=|filemode=false)|hook\.|i18n\.")


def first_commit(top: Path, on_branch: str, message: str, always: Sequence[str], unless_ignored: Sequence[str]) -> None:
    """Commit these files, and no others, in `top`, which is not yet a repository or has no commit."""
    is_new = not os.path.lexists(top / ".git")
    branch = _init(top, on_branch, is_new=is_new)
    ignored = git.ignore_rules(top, unless_ignored) if unless_ignored else {}
    names = [*always, *(name for name in unless_ignored if name not in ignored)]
    settings = _settings(top)
    unset = (key for key in _FALLBACKS if not any(re.match(f"{key}=.", line) for line in settings))
    identity = [word for key in unset for word in ("-c", f"{key}={_FALLBACKS[key]}")]
    if is_new and _is_plain(top, settings) and (files := _as_stored(top, names)):
        _import(top, branch, message, files, _settings(top, *identity) if identity else settings)
        # The reset fills the index, and lists each file that a filter or another conversion would store differently.
        if not git.says_anything(top, "reset", "--no-quiet"):
            return
        shutil.rmtree(top / ".git")  # .git holds the files as they were before a filter, which may encrypt them
        _init(top, on_branch, is_new=True)
    git.do(top, "read-tree", "--empty")  # what was staged stays in the folder, and out of this commit
    git.do(top, "update-index", "--add", "-z", "--stdin", stdin=git.listed(names))
    # The folder may be renamed next, so git must leave no maintenance running in it.
    git.do(top, *identity, "-c", "maintenance.auto=false", "commit", "--quiet", "--message", message)


def _init(top: Path, on_branch: str, *, is_new: bool) -> str:
    branch = f"refs/heads/{on_branch}"
    git.do(top, "-c", f"init.defaultBranch={on_branch}", "init", "--quiet")
    if not (is_new and (top / ".git/HEAD").read_bytes() == os.fsencode(f"ref: {branch}\n")):
        git.do(top, "symbolic-ref", "HEAD", branch)
    return branch


def _settings(top: Path, *options: str) -> list[str]:
    """Return the configuration, and the author and the committer that follow from it, each as KEY=VALUE."""
    return os.fsdecode(git.do(top, *options, "var", "-l")).split("\n")


def _is_plain(top: Path, settings: list[str]) -> bool:
    """Return whether a commit would run no hook and get no signature."""
    has_hook = any(path.suffix != ".sample" for path in (top / ".git").glob("hooks/*"))
    return not (has_hook or any(map(_SPECIAL.match, settings)))


def _as_stored(top: Path, names: list[str]) -> list[bytes]:
    """Return a `git fast-import` entry for each file, or no entries if any file is a link or needs more than a copy."""
    entries = []
    for name in names:
        mode = os.lstat(path := f"{top}/{name}").st_mode
        if not (stat.S_ISREG(mode) and name.isprintable() and name[0] != '"'):
            return []
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs as much as the read)
            if b"\r" in (content := file.readall()):
                return []
        kind = 755 if mode & stat.S_IXUSR else 644
        entries.append(b"M %d inline %b\ndata %d\n%b\n" % (kind, os.fsencode(name), len(content), content))
    return entries


def _import(top: Path, branch: str, message: str, files: list[bytes], settings: list[str]) -> None:
    """Write the commit as one pack, which takes less than half the time of writing a file for each object."""
    people = dict(line.partition("=")[::2] for line in settings)
    head = f"commit {branch}\nauthor {people['GIT_AUTHOR_IDENT']}\ncommitter {people['GIT_COMMITTER_IDENT']}\n"
    stream = b"".join([os.fsencode(f"{head}data <<END\n{message}\nEND\n"), *files])
    options = ("-c", "fastimport.unpackLimit=0", "-c", "pack.compression=1", "-c", "core.fsync=none")
    git.do(top, *options, "fast-import", "--quiet", "--depth=0", stdin=stream)
