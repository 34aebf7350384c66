"""The git commands that gitops-gen runs in a local repository."""

from __future__ import annotations

import hashlib
import io
import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from gitops_gen.errors import HostError, InputError, Problem
from gitops_gen.support.disk import temporary_folder
from gitops_gen.support.programs.process import answered, last_line, run

# A hook of another repository exports these variables, and they would point git at that repository.
ENVIRONMENT = dict.fromkeys(("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"), None) | {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "LC_ALL": "C",
}


def _try(folder: Path, *arguments: str, stdin: bytes | None = None) -> subprocess.CompletedProcess[bytes]:
    return run(["git", *arguments], cwd=folder, stdin=stdin, env=ENVIRONMENT)


def _ask(folder: Path, *arguments: str) -> str:
    """Return git's output, or an empty string if git fails."""
    done = _try(folder, *arguments)
    return "" if done.returncode else done.stdout.decode(errors="replace").strip()


def do(folder: Path, *arguments: str, stdin: bytes | None = None) -> bytes:
    done = _try(folder, *arguments, stdin=stdin)
    if done.returncode:
        raise _failure(folder, done)
    return done.stdout


def says_anything(folder: Path, *arguments: str) -> bool:
    done = _try(folder, *arguments)
    return bool(done.returncode or done.stdout or done.stderr)


def _failure(folder: Path, done: subprocess.CompletedProcess[bytes]) -> HostError:
    """Return the error for a failed git command.

    git follows a lock-file error with advice, so its last line alone would not give the cause.
    """
    if locked := re.search(rb"^.*\.lock'?: File exists", done.stderr, re.MULTILINE):
        hint = "A git process that was killed leaves this lock file. If no git is running there, remove the file."
        return HostError(Problem(f"git failed in {folder}: {last_line(locked[0])}", hint=hint))
    return HostError(Problem(f"git failed in {folder}: {last_line(done.stderr) or 'it printed no reason'}"))


def work_tree(folder: Path) -> Path | None:
    """Return the top of the work tree that `folder` is in, or would be in once it is created."""
    folder = folder.resolve()
    existing = next(above for above in (folder, *folder.parents) if above.is_dir())
    # In CI a checkout often belongs to another user. This command runs nothing from the checkout, so it is safe.
    done = _try(existing, "-c", "safe.directory=*", "rev-parse", "--is-inside-work-tree", "--show-cdup")
    if answered(done).returncode and b"not a git repository (or any" not in done.stderr:
        raise _failure(existing, done)
    is_inside, _, way_up = os.fsdecode(done.stdout).partition("\n")
    return (existing / way_up.strip()).resolve() if is_inside == "true" else None


def work_tree_if_known(folder: Path) -> Path | None:
    """Return the same as `work_tree`, or None if git is missing or cannot read the repository."""
    try:
        return work_tree(folder)
    except HostError:
        return None


def tracking_tree(folder: Path) -> Path | None:
    """Return the work tree that would track `folder`, or None if there is none or it ignores the folder."""
    if not (top := work_tree(folder)) or top == folder.resolve():
        return top
    is_ignored = _ask(top, "check-ignore", "--", f"./{folder.resolve().relative_to(top)}/")
    return None if is_ignored else top


def origin(top: Path) -> str:
    return _ask(top, "config", "--get", "remote.origin.url")


def trunk(top: Path) -> str:
    """Return the branch that pull requests merge into: origin's default, else main or master, else the current one."""
    if default := _ask(top, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"):
        return default.removeprefix("refs/remotes/origin/")
    for name in ("main", "master"):
        if _ask(top, "show-ref", f"refs/heads/{name}", f"refs/remotes/origin/{name}"):
            return name
    return _ask(top, "symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/")


def has_commits(folder: Path) -> bool:
    return bool(_ask(folder, "rev-parse", "--quiet", "--verify", "HEAD"))


def ignore_rules(folder: Path, names: Sequence[str]) -> dict[str, str]:
    """Return the ignore rule for each of the files that git ignores.

    The files need not exist. A tracked file is never ignored.
    """
    try:
        listing = _try(folder, "check-ignore", "--verbose", "-z", "--stdin", stdin=listed(f"./{n}" for n in names))
    except HostError:
        return {}
    fields = iter(map(os.fsdecode, listing.stdout.split(b"\0")))
    return {
        name.removeprefix("./"): f"{pattern} at {file}:{line}"
        for file, line, pattern, name in zip(fields, fields, fields, fields, strict=False)
        if not pattern.startswith("!")
    }


def listed(names: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(name) + b"\0" for name in names)


def commit_named(top: Path, ref: str) -> str:
    """Return the id of the commit `ref`, or an empty string for HEAD before the first commit."""
    if commit := _ask(top, "rev-parse", "--quiet", "--verify", "--end-of-options", f"{ref}^{{commit}}"):
        return commit
    do(top, "rev-parse", "--git-dir")  # git may refuse the whole repository
    if ref == "HEAD":
        return ""
    shallow = _ask(top, "rev-parse", "--is-shallow-repository") == "true"
    hint = "This clone is shallow. Run: git fetch --unshallow" if shallow else "Check the name, or run: git fetch"
    raise InputError(Problem(f"git knows no commit {ref}", hint=hint))


def blobs_at(top: Path, commit: str, names: Sequence[str] = ()) -> dict[str, bytes]:
    """Return the id of each regular file of the commit, or of those at or below `names`, by its path."""
    listing = do(top, "--literal-pathspecs", "ls-tree", "-r", "-z", "--end-of-options", commit, *names).split(b"\0")
    entries = (entry.split(b"\t", 1) for entry in listing if entry.startswith(b"100"))
    return {os.fsdecode(name): about.split()[2] for about, name in entries}


def blobs_if_known(folder: Path, ref: str, names: Sequence[str]) -> dict[str, bytes]:
    """Return the same as `blobs_at`, with paths relative to `folder`, or an empty map if git fails."""
    try:
        return blobs_at(folder, ref, names)
    except HostError:
        return {}


def files_named(top: Path, name: str) -> list[str]:
    """Return the paths of the work tree's files with this name: tracked, new, or hidden by a sparse checkout."""
    listing = do(top, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard", "--", f"*{name}")
    entries = ((entry[0], entry[2:]) for entry in map(os.fsdecode, listing.split(b"\0")) if entry)
    return sorted({path for tag, path in entries if Path(path).name == name and (tag == "S" or (top / path).is_file())})


def contents(top: Path, blobs: dict[str, bytes], ref: str) -> dict[str, bytes]:
    """Return the content of each of `blobs`, under the same key. The blobs are files of the commit `ref`."""
    if not blobs:
        return {}
    done = _try(top, "cat-file", "--batch", stdin=b"".join(blob + b"\n" for blob in blobs.values()))
    if done.returncode and b"promisor remote" not in done.stderr:
        raise _failure(top, done)
    stream, files, offset = done.stdout, {}, 0
    for name in blobs:
        start = stream.find(b"\n", offset) + 1
        size = stream[offset:start].strip().rpartition(b" ")[2]
        if not size.isdigit():
            hint = "Clone the repository again without --filter."
            raise HostError(Problem(f"this clone lacks files of {ref}", hint=hint))
        files[name] = stream[start : start + int(size)]
        offset = start + int(size) + 1
    return files


def files_if_known(folder: Path, wanted: Sequence[tuple[str, str]]) -> list[bytes | None]:
    """Return the content of each wanted file, which is given as a commit and a path from `folder`.

    The content is None if git or the file is missing.
    """
    questions = b"".join(os.fsencode(f"{ref}:./{name}").replace(b"\n", b"?") + b"\n" for ref, name in wanted)
    try:
        answers = io.BytesIO(do(folder, "cat-file", "--batch=%(objecttype) %(objectsize)", stdin=questions))
    except HostError:
        return [None for _ in wanted]
    found: list[bytes | None] = []
    for _file in wanted:
        kind, _, size = answers.readline().strip().rpartition(b" ")
        content = answers.read(int(size) + 1)[:-1] if size.isdigit() else None
        found.append(content if kind == b"blob" else None)
    return found


def blob_id(content: bytes) -> bytes:
    """Return the id that `blobs_at` gives for `content`, in a repository that uses SHA-1."""
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest().encode()


def file_in_first_commit(folder: Path, name: str, message: str) -> bytes:
    """Return the file as it was in the commit that has no parent and this message, or else empty bytes."""
    first = _ask(folder, "log", "--max-parents=0", "--format=%H", "--fixed-strings", f"--grep={message}").split()[:1]
    return b"".join(content or b"" for content in files_if_known(folder, [(commit, name) for commit in first]))


def merged(own: str, base: str, other: str) -> tuple[str, bool]:
    """Return `own` with the changes from `base` to `other`, and whether it has conflict markers."""
    with temporary_folder() as folder:
        for name, text in (("yours", own), ("base", base), ("gitops-gen", other)):
            Path(folder, name).write_text(text, "utf-8")
        done = _try(
            Path(folder), "-c", "merge.conflictStyle=merge", "merge-file", "--stdout", "yours", "base", "gitops-gen"
        )
    if done.returncode > 127:  # an exit code up to 127 is the number of conflicts
        raise _failure(Path(folder), done)
    return done.stdout.decode(), bool(done.returncode)
