"""How a render finds out what earlier renders made.

The lock says what to carry over. A cluster runs only what was committed, so whatever the committed lock lacks is
dropped, and the committed lock replaces a lock that is lost. In a clean checkout the two locks are the same, so git
never changes the result there.

The content of a file comes from the commit, or else from the disk if it has the digest that the lock recorded.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from gitops_gen.blueprint.quoting import STOP_MESSAGE
from gitops_gen.errors import InputError
from gitops_gen.model.build import TEMPLATES
from gitops_gen.model.history import Copy, History
from gitops_gen.model.layout import folder_of
from gitops_gen.model.lock import NEWEST_EDITION, Lock, parse
from gitops_gen.render.files.compare import known_digests
from gitops_gen.spec import Config
from gitops_gen.support import paths, yamlio
from gitops_gen.support.digests import as_text, digest
from gitops_gen.support.programs import git

_PARENTS = ("HEAD", "MERGE_HEAD")  # the parents of the commit that this render will be part of


def recall(root: Path, config: Config, previous: Lock | None) -> History:
    """Return the cluster's history. `previous` is the lock on disk. A lock with another cluster's name is ignored."""
    committed = {ref: lock for ref, lock in _committed_locks(root) if lock.cluster == config.name}
    on_disk = [previous] if previous and previous.cluster == config.name else []
    if not (candidates := [*on_disk, *committed.values()]):
        return History()
    # A change of provider or engine that is reverted before it is committed must lose no history.
    provider, engine = config.keys["provider"]["name"], config.keys["gitops"]["engine"]
    lock = max(candidates, key=lambda one: (one.provider == provider, one.engine == engine))
    commits = {ref: one for ref, one in committed.items() if one.provider == lock.provider}
    copies = partial(_copies, root, commits, lock)
    return History(_only_committed(lock, list(committed.values())) if committed else lock, copies)


def edition_of(root: Path, history: History, previous: Lock | None) -> int:
    """Return the edition that the cluster already has, or the newest edition for a new cluster."""
    if history.lock.cluster:
        return history.lock.edition
    return NEWEST_EDITION if previous and previous.cluster else _edition_of_output(root)


def likely_edition(root: Path, previous: Lock | None) -> int:
    """Return a guess at `edition_of`, for use before the cluster's name, and so its history, is known."""
    return edition_of(root, History(previous) if previous else History(), previous)


def _edition_of_output(root: Path) -> int:
    """Return the edition that the rendered templates show, for a repository with no readable lock."""
    templates = [path for path in (root / folder_of("management", TEMPLATES)).glob("*.yaml") if path.is_file()]
    if not templates:
        return NEWEST_EDITION
    return 2 if any(STOP_MESSAGE.encode() in path.read_bytes() for path in templates) else 1


def _committed_locks(root: Path) -> Iterator[tuple[str, Lock]]:
    if not (root / paths.CONFIG_FILE).is_file():
        return
    contents = git.files_if_known(root, [(ref, paths.LOCK_FILE) for ref in _PARENTS])
    for ref, content in zip(_PARENTS, contents, strict=True):
        if content is not None:
            with contextlib.suppress(InputError):  # a committed lock that is damaged is ignored
                yield ref, parse(content)


def _only_committed(lock: Lock, committed: list[Lock]) -> Lock:
    pools = {pool for one in committed if one.provider == lock.provider for pool in (*one.pools, *one.retired)}
    return replace(
        lock,
        edition=max(one.edition for one in committed),
        follows=min(one.follows for one in committed),
        pools=[pool for pool in lock.pools if pool in pools],
        retired={pool: kept for pool, kept in lock.retired.items() if pool in pools},
        permitted=lock.permitted & {permission for one in committed for permission in one.permitted},
        units={key: way for one in reversed(committed) for key, way in one.units.items() if key in lock.units},
    )


def _copies(root: Path, commits: dict[str, Lock], lock: Lock, folders: tuple[str, ...]) -> Iterator[Copy]:
    for ref, one in commits.items():
        names = [name for name in one.files if name.startswith(folders)]
        yield dict(zip(names, git.files_if_known(root, [(ref, name) for name in names]), strict=True))
    known = known_digests(root, lock.files)
    yield {name: _unchanged(root, name, known[name]) for name in lock.files if name.startswith(folders)}


def _unchanged(root: Path, name: str, digests: set[str]) -> bytes | None:
    if not (paths.is_inside(root, name) and (root / name).is_file()):
        return None
    with contextlib.suppress(InputError):
        if digest(content := as_text(yamlio.read_bytes(root / name, name))) in digests:
            return content
    return None
