"""The fleet file, in which a cluster's settings are the defaults, then its groups, then its own entry."""

from __future__ import annotations

import fnmatch
import posixpath
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gitops_gen import spec
from gitops_gen.blueprint.blueprint import MADE_ELSEWHERE
from gitops_gen.errors import REQUIRED, GitopsGenError, InputError, Problem, did_you_mean, nearest_hint, raise_if_any
from gitops_gen.spec import layers
from gitops_gen.spec.git_names import normal_address
from gitops_gen.spec.schema.validators import BadValueError, Name
from gitops_gen.support import paths, yamlio
from gitops_gen.support.programs import git
from gitops_gen.support.yamlio import Node

MAX_CLUSTERS = 10_000
_NAME = "${gitops-gen:name}"
_SECTIONS = {"apiVersion": str, "kind": str, "defaults": dict, "groups": dict, "waves": list, "clusters": list}


@dataclass(frozen=True)
class Member:
    """One cluster of a fleet. If it has `problems` it cannot be rendered, but the other clusters still are."""

    name: str
    root: Path
    layer: Node
    source: Path  # the folder of the fleet file
    has_own_repository: bool = True
    problems: tuple[Problem, ...] = ()
    place: str = ""  # its folder in the git repository, if the fleet derived gitops.path for it
    groups: tuple[str, ...] = ()
    is_new: bool = False  # it had no folder when its batch began, so this run holds no file lock for it


@dataclass(frozen=True)
class Fleet:
    output: Path
    members: list[Member]
    file: Path
    top: Node

    @property
    def defaults(self) -> Node | None:
        return self.top.get("defaults")

    @property
    def waves(self) -> list[str]:
        return [node.text for node in _items(self.top, "waves")]

    def select(
        self, patterns: Sequence[str] = (), shard: tuple[int, int] = (1, 1), dropped: Iterable[str] = ()
    ) -> list[Member]:
        """Return the members of `shard` that match a pattern, or all of them if there is no pattern.

        Raise InputError if a pattern matches neither a member nor one of the `dropped` names.
        """
        names = [*(member.name for member in self.members), *dropped]
        for pattern in patterns:
            if not fnmatch.filter(names, pattern):
                hint = nearest_hint(pattern, names) or "To list the clusters, run: gitops-gen fleet show"
                raise InputError(Problem(f"no cluster matches {pattern}", key="--only", hint=hint))
        return [member for member in self.members if is_selected(member.name, patterns, shard)]

    def in_group(self, group: str | None, members: list[Member]) -> list[Member]:
        """Return the `members` that are in `group`, or all of them if `group` is None."""
        if group is not None and group not in (known := {name for one in self.members for name in one.groups}):
            raise InputError(
                Problem(f"no cluster is in a group called {group}", key="--group", hint=did_you_mean(group, known))
            )
        return [member for member in members if group is None or group in member.groups]

    def dropped(self) -> list[str]:
        """Return the clusters in the output folder that a fleet wrote, but that the fleet file no longer lists."""
        found = {path.parent.name for path in self.output.glob(f"[!.]*/{paths.INHERITED_FILE}")}
        return sorted(found - {member.name for member in self.members})


def is_selected(name: str, patterns: Sequence[str], shard: tuple[int, int]) -> bool:
    """Return whether the cluster is in `shard` and matches one of `patterns`, if there are any.

    A cluster's shard depends on its name alone, so adding a cluster moves no other cluster to a new shard.
    """
    is_in_shard = zlib.crc32(name.encode(errors="replace")) % shard[1] == shard[0] - 1
    return is_in_shard and any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns or ["*"])


def read_fleet(file: Path, output: Path, text: str | None = None, *, is_placed: bool = True) -> Fleet:
    """Read and check a fleet file.

    `text`, if given, replaces the file's content. If `is_placed` is false, `output` is not the real output folder, so
    clashes between the clusters are not checked.
    """
    top = yamlio.read_mapping_file(file, str(file)) if text is None else yamlio.read_mapping(text, str(file))
    spec.check_format(top, "Fleet")
    raise_if_any(_shape_problems(top))
    entries = top.fields["clusters"].items
    members = [_member(entry, top, output.absolute(), file.parent.absolute()) for entry in entries]
    members = _placed(members, entries, output)
    raise_if_any([*(_clashes(members, entries) if is_placed else ()), *_wave_problems(top, members)])
    return Fleet(output.absolute(), members, file, top)


def _items(top: Node, key: str) -> list[Node]:
    return node.items if (node := top.get(key)) else []


def _wave_problems(top: Node, members: list[Member]) -> Iterator[Problem]:
    groups, waves = top.fields.get("groups", Node({}, top.at)).fields, list[str]()
    for node in _items(top, "waves"):
        if node.text not in groups:
            yield node.problem(f"there is no group called {node.text}", did_you_mean(node.text, groups))
            return
        if node.text in waves:
            yield node.problem(f"the wave {node.text} is listed twice", "Remove one of the two entries.")
            return
        waves.append(node.text)
    for member, entry in zip(members, _items(top, "clusters"), strict=True) if waves else ():
        own = [wave for wave in waves if wave in member.groups]
        if len(own) != 1 and not member.problems:
            where = f"the waves {' and '.join(own)}" if own else "no wave"
            hint = f"Put the cluster in exactly one of these groups: {', '.join(waves)}"
            yield entry.problem(f"the cluster {member.name} is in {where}", hint, ("groups",))


def _shape_problems(top: Node) -> Iterator[Problem]:
    for key, wanted in (("apiVersion", spec.API_VERSION), ("kind", "Fleet")):
        if top.text_at(key).lower() != wanted.lower():
            yield top.problem(f"this key must be {wanted}", f"Write {key}: {wanted}", (key,))
    for key, node in top.fields.items():
        if key not in _SECTIONS:
            yield node.problem("this key is unknown", did_you_mean(key, _SECTIONS))
        elif _SECTIONS[key] is not str and not (node.is_null or isinstance(node.value, _SECTIONS[key])):
            yield node.problem(f"this value must be {'a list' if _SECTIONS[key] is list else 'a map'}")
    if not (clusters := top.get("clusters")):
        yield top.problem(REQUIRED, "List the clusters, each with a name.", ("clusters",))
    elif len(clusters.items) > MAX_CLUSTERS:
        yield clusters.problem(
            f"the fleet has {len(clusters.items):,} clusters, which is over the limit of {MAX_CLUSTERS:,}",
            "Split the fleet into several files.",
        )
    for shared in (top.get("defaults"), *top.fields.get("groups", Node({}, top.at)).fields.values()):
        if shared and shared.key != "defaults" and not (shared.is_null or isinstance(shared.value, dict)):
            yield shared.problem("this value must be a map")
        for key in ("name", "groups"):
            if shared and (misplaced := shared.get(key)):
                yield misplaced.problem("only an entry of clusters can set this key", "Move the key to such an entry.")


def _member(entry: Node, top: Node, output: Path, source: Path) -> Member:
    name, groups = entry.text_at("name"), top.fields.get("groups", Node({}, top.at)).fields
    problems = []
    try:
        Name().parse(name)
    except BadValueError as error:
        problems.append(entry.problem(error.message if name else REQUIRED, (error.hint if name else ""), ("name",)))
    listed = entry.get("groups")
    chosen = [] if listed is None or listed.is_null else listed.items if isinstance(listed.value, list) else [listed]
    problems += [
        n.problem(f"there is no group called {n.text}", did_you_mean(n.text, groups))
        for n in chosen
        if n.text not in groups
    ]
    own = replace(entry, value={key: node for key, node in entry.fields.items() if key not in ("name", "groups")})
    stack = [top.get("defaults"), *(groups.get(node.text) for node in chosen), own]
    try:
        layer = layers.merge_all([node for node in stack if node and isinstance(node.value, dict)])
    except InputError as error:
        layer, problems = own, [*problems, *error.problems]
    return Member(
        name or entry.key,
        output / name,
        layer,
        source,
        problems=tuple(problems),
        groups=tuple(node.text for node in chosen),
    )


def _address(layer: Node, name: str) -> str:
    return normal_address(layer.text_at("gitops", "repoURL").replace(_NAME, name))


def _placed(members: list[Member], entries: list[Node], output: Path) -> list[Member]:
    """Return the members, noting which of them have no git repository of their own.

    Inside a git work tree, a cluster with no repository URL of its own becomes a folder of that work tree.
    """
    top = git.tracking_tree(output)
    origin = normal_address(git.origin(top)) if top else ""
    urls = Counter(_address(member.layer, member.name) for member in members)
    placed = []
    for member, entry in zip(members, entries, strict=True):
        is_named = _NAME in member.layer.text_at("gitops", "repoURL")
        url, path = _address(member.layer if is_named else entry, member.name), member.layer.text_at("gitops", "path")
        if path:
            placed.append(replace(member, has_own_repository=posixpath.normpath(path) == "."))
        elif top and (not url or url == origin or urls[url] > 1) and not (member.root / ".git").exists():
            path = (output.resolve() / member.name).relative_to(top).as_posix() if not member.problems else member.name
            paths.check_utf8(path)
            layer = layers.merge(member.layer, Node.of({"gitops": {"path": path}}, entry.at, entry.key))
            placed.append(replace(member, layer=layer, has_own_repository=False, place=path))
        else:
            placed.append(member)
    return placed


def _clashes(members: list[Member], entries: list[Node]) -> Iterator[Problem]:
    names: dict[str, Node] = {}
    places: dict[tuple[str, str], str] = {}
    namespaces: dict[str, str] = {}
    for member, entry in zip(members, entries, strict=True):
        if (first := names.setdefault(member.name, entry)) is not entry:
            yield entry.problem(
                f"there is already a cluster called {member.name}, on line {first.at.line}",
                "Rename or remove one of the two.",
                ("name",),
            )
            continue
        written = settings_of(member)
        namespace = written.text_at("namespace").replace(_NAME, member.name) or member.name
        may_share = written.text_at("provider", "name") in MADE_ELSEWHERE
        if (
            "${" not in namespace
            and not may_share
            and (other := namespaces.setdefault(namespace, member.name)) != member.name
        ):
            hint = "Give each cluster its own namespace, as in namespace: team-${gitops-gen:name}"
            yield entry.problem(f"the clusters {member.name} and {other} have the same namespace, {namespace}", hint)
        url = _address(written, member.name)
        path = posixpath.normpath(written.text_at("gitops", "path").replace(_NAME, member.name) or ".")
        if url and "${" not in url + path and (other := places.setdefault((url, path), member.name)) != member.name:
            hint = (
                "Give each cluster its own gitops.repoURL or gitops.path, "
                "or keep the output folder in one git repository."
            )
            yield entry.problem(f"the clusters {member.name} and {other} have the same repository URL and path", hint)


def settings_of(member: Member) -> Node:
    """Return the settings that the fleet gives the cluster, with the cluster's own cluster.yaml merged over them."""
    written = member.layer
    try:
        if not member.problems and (file := member.root / paths.CONFIG_FILE).exists():
            written = layers.merge(written, yamlio.read_mapping_file(file, file.name))
    except GitopsGenError:
        pass  # the render of that cluster reports the error
    return written
