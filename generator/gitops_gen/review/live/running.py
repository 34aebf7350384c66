"""The base of `plan --live`, made from the objects that run.

The management cluster's objects are read from that cluster. The workload cluster's objects are taken from the commit
that the engine has applied.
"""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.engines import CONTROLLERS
from gitops_gen.errors import InputError, Problem
from gitops_gen.model.build import TEMPLATES
from gitops_gen.model.layout import BOOTSTRAP, GITOPS, MANAGEMENT, RENDERED, WORKLOAD, folder_of
from gitops_gen.review.base.moved import Before
from gitops_gen.review.live.commits import Commits, Files
from gitops_gen.state.comparison import Placed, State
from gitops_gen.state.live import Seen, Source, wanted_for
from gitops_gen.state.projection import as_written
from gitops_gen.state.snapshot import KUSTOMIZATION
from gitops_gen.support import paths, yamlio
from gitops_gen.support.kube.objects import Identity, Obj, identity, strings
from gitops_gen.support.kube.templates import is_template

_SHOWN = tuple(f"{top}/" for top in (BOOTSTRAP, GITOPS, MANAGEMENT))
_NOT_SHOWN = (f"{WORKLOAD}/", f"{RENDERED}/helm/", paths.LOCK_FILE)
_TEMPLATES = folder_of("management", TEMPLATES)


def management_objects(state: State) -> dict[Identity, Placed]:
    return {name: placed for (side, name), placed in state.objects.items() if side == "management"}


def anchor_of(state: State) -> Identity:
    """Return the object without which nothing of the repository runs: the Cluster, or else the engine's root."""
    if state.machines and state.machines.has_cluster:
        return identity(state.machines.cluster)
    if not (state.lock.engine in CONTROLLERS and (bootstrap := state.snapshot.folder(BOOTSTRAP))):
        message = "this repository has neither a Cluster nor an engine, so no object reports its status"
        raise InputError(Problem(message, hint="To see what is installed, run: helm list --all-namespaces"))
    return bootstrap.manifests[-1].identity


def before_of(source: Source, commits: Commits, files: Files) -> Before:
    """Return the base with which to compare `files`, the fresh render."""
    new = State.of(files)
    last = commits.at("HEAD") or commits.on_disk
    bodies = [*new.bodies("management"), *State.of(last).bodies("management")]
    seen = source.read(wanted_for(bodies))
    if (anchor := anchor_of(new)) not in seen.objects:
        return Before({}, check=f"Check that {source.title} is the right place to look, because it has no {anchor}.")
    applied = _applied_commit(seen, new)
    synced = commits.at(applied) if applied else None
    old = State.of(synced or last)
    kept = {name: content for name, content in old.snapshot.files.items() if name.startswith(_NOT_SHOWN)}
    same = {name: content for name, content in files.items() if not name.startswith((*_SHOWN, *_NOT_SHOWN))}
    objects, doubts = _running(seen, old, new)
    notes = [f"the engine is at the commit {applied[:8]}, which this clone lacks"] if applied and not synced else []
    if unread := sorted(seen.unread & {body["kind"] for body in bodies} - {"Secret"}):
        notes.append(f"{source.title} has no {', '.join(unread)}")
    note = f"Because {' and '.join(notes)}, this plan takes the missing objects from the last commit." if notes else ""
    return Before(kept | same | dict(_folders(objects, old, new)), note, doubts)


def _applied_commit(seen: Seen, state: State) -> str:
    """Return the commit that the engine has applied, or an empty string while its objects are at different commits."""
    controller = CONTROLLERS.get(state.lock.engine)
    live = [seen.objects[name] for name in management_objects(state) if name in seen.objects]
    found = {progress.commit for obj in live if controller and (progress := controller.progress_of(obj))} - {""}
    return found.pop() if len(found) == 1 else ""


def _running(seen: Seen, old: State, new: State) -> tuple[dict[Identity, Placed], str]:
    """Return the live objects, and what a reviewer must check because git has never had some of them."""
    was, wanted = management_objects(old), management_objects(new)
    found: dict[Identity, Placed] = {}
    for name, placed in (was | wanted).items():
        if name.kind in seen.unread:
            found |= {name: was[name]} if name in was else {}
        elif live := seen.objects.get(name):
            written = [side[name].body for side in (wanted, was) if name in side]
            found[name] = Placed(as_written(live, written), placed.folder)
    strangers: list[str] = []
    while named := _named_templates(seen, found):
        found |= {identity(obj): Placed(as_written(obj, []), _TEMPLATES) for obj in named}
        strangers += (identity(obj).name for obj in named)
    check = (
        f"Check the fields of {', '.join(sorted(strangers))}: git lacks these templates, so defaults count as changes."
    )
    return found, check if strangers else ""


def _named_templates(seen: Seen, found: dict[Identity, Placed]) -> list[Obj]:
    """Return the live templates that the objects in `found` name, and that are not in `found` yet."""
    names = {(name.namespace, text) for name, one in found.items() for text in strings(one.body.get("spec"))}
    return [
        obj
        for name, obj in seen.objects.items()
        if is_template(obj) and name not in found and (name.namespace, name.name) in names
    ]


def _folders(objects: dict[Identity, Placed], old: State, new: State) -> Iterator[tuple[str, bytes]]:
    """Yield the files that hold the live objects.

    A folder that runs as it is rendered gets the same bytes, so that a plan finds no changed file.
    """
    for path, folder in {one.path: one for state in (old, new) for one in state.snapshot.folders}.items():
        if not f"{path}/".startswith(_SHOWN):
            continue
        running = {name: one.body for name, one in objects.items() if one.folder == path}
        listing = f"{path}/{KUSTOMIZATION}"
        if new.snapshot.folder(path) and running == {one.identity: one.body for one in folder.manifests}:
            names = {listing, *(manifest.origin.file for manifest in folder.manifests)}
            yield from ((name, new.snapshot.files[name]) for name in names)
        elif running or old.snapshot.folder(path):
            yield listing, yamlio.dump({"resources": ["live.yaml"]}).encode()
            yield f"{path}/live.yaml", yamlio.dump_all(running.values()).encode()
