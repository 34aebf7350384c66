"""Reading the tags of another git repository, with the user's own logins."""

from __future__ import annotations

from pathlib import Path

from gitops_gen.errors import HostError, InputError, Problem, did_you_mean
from gitops_gen.support import urls
from gitops_gen.support.disk import temporary_folder
from gitops_gen.support.programs import git
from gitops_gen.support.programs.process import run

_SECONDS = 120
MOST_FILES, MOST_BYTES = 2_000, 20_000_000


def tags(url: str) -> list[str]:
    with temporary_folder() as folder:
        return (
            _ask(Path(folder), url, "ls-remote", "--tags", "--refs", "--", url).replace("refs/tags/", "").split()[1::2]
        )


def folder_at(url: str, tag: str, path: str) -> tuple[str, dict[str, bytes]]:
    """Return the tag's commit, and the files below `path` by their paths relative to it."""
    if tag not in (known := tags(url)):
        raise InputError(Problem(f"{url} has no tag {tag}", hint=did_you_mean(tag, known) or "Push the tag first."))
    with temporary_folder() as name:
        _ask(folder := Path(name), url, "init", "--quiet", "--template=")
        _ask(
            folder, url, "-c", "maintenance.auto=false", "fetch", "--quiet", "--depth=1", "--", url, f"refs/tags/{tag}"
        )
        commit = git.commit_named(folder, "FETCH_HEAD")
        listing = _ask(folder, url, "--literal-pathspecs", "ls-tree", "-r", "-l", "-z", commit, "--", f"{path}/")
        _check(
            [entry.split(maxsplit=4) for entry in listing.split("\0") if entry], f"the folder {path} of {url} at {tag}"
        )
        files = git.contents(folder, git.blobs_at(folder, commit, [f"{path}/"]), tag)
    return commit, {name.removeprefix(f"{path}/"): content for name, content in files.items()}


def _check(entries: list[list[str]], what: str) -> None:
    """Raise InputError unless the entries are plain files within the limits.

    Each entry has a mode, a type, an id, a size and a path.
    """
    if not entries:
        raise InputError(Problem(f"{what} does not exist", hint="Correct the key path."))
    for name in (entry[4] for entry in entries if not entry[0].startswith("100")):
        hint = "Replace the link or submodule with plain files."
        raise InputError(Problem(f"{what} has a link or a submodule, {name}", hint=hint))
    if len(entries) > MOST_FILES or sum(int(entry[3]) for entry in entries) > MOST_BYTES:
        message = f"{what} is over the limit of {MOST_FILES:,} files or {MOST_BYTES:,} bytes"
        raise InputError(Problem(message, hint="Set the key path to a smaller folder."))


def _ask(folder: Path, url: str, *arguments: str) -> str:
    hint = f"Check the address and your login with: git ls-remote {url}"
    try:
        done = run(["git", *arguments], cwd=folder, env=git.ENVIRONMENT, timeout=_SECONDS)
    except HostError as error:
        raise HostError(Problem(f"gitops-gen cannot read {url}: {error.problems[0].message}", hint=hint)) from None
    if done.returncode:
        said = urls.without_credentials(done.stderr.decode(errors="replace")).strip().partition("\n")[0]
        raise HostError(Problem(f"gitops-gen cannot read {url}: {said.removeprefix('fatal: ')}", hint=hint))
    return done.stdout.decode(errors="replace")
