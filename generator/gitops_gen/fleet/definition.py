"""The fleet file: defaults, then groups, then each cluster's own entry."""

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
from gitops_gen.errors import REQUIRED, GitopsGenError, InputError, Problem, did_you_mean, raise_if_any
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
    """One cluster. With `problems` it cannot be rendered, which stops no other."""

    name: str
    root: Path
    layer: Node
    source: Path  # the folder of the fleet file
    has_own_repository: bool = True
    problems: tuple[Problem, ...] = ()
    place: str = ""  # its folder in the git repository, if the fleet has worked that out
    groups: tuple[str, ...] = ()
    is_new: bool = False  # it had no folder when its turn came, so the run holds no lock on one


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
        """Each pattern must match a member, or else one of the `dropped` names."""
        names = [*(member.name for member in self.members), *dropped]
        for pattern in patterns:
            if not fnmatch.filter(names, pattern):
                hint = did_you_mean(pattern, names)
                raise InputError(Problem(f"no cluster matches {pattern}", key="--only", hint=hint[:200]))
        return [member for member in self.members if is_selected(member.name, patterns, shard)]

    def in_group(self, group: str | None, members: list[Member]) -> list[Member]:
        """Those of `members` that are in the group, if one is named."""
        if group is not None and group not in (known := {name for one in self.members for name in one.groups}):
            raise InputError(
                Problem(f"no cluster is in a group called {group}", key="--group", hint=did_you_mean(group, known))
            )
        return [member for member in members if group is None or group in member.groups]

    def dropped(self) -> list[str]:
        """The clusters in the output folder that a fleet wrote, and that the file no longer has."""
        found = {path.parent.name for path in self.output.glob(f"[!.]*/{paths.INHERITED_FILE}")}
        return sorted(found - {member.name for member in self.members})


def is_selected(name: str, patterns: Sequence[str], shard: tuple[int, int]) -> bool:
    """A cluster's shard depends on its name alone, so that adding another moves none."""
    is_in_shard = zlib.crc32(name.encode(errors="replace")) % shard[1] == shard[0] - 1
    return is_in_shard and any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns or ["*"])


def read_fleet(file: Path, output: Path, text: str | None = None, *, is_placed: bool = True) -> Fleet:
    """`text` stands in for what the file has. Unless `is_placed`, `output` only stands in for the real folder."""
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
            yield node.problem(f"the wave {node.text} is listed twice", "keep one of the two")
            return
        waves.append(node.text)
    for member, entry in zip(members, _items(top, "clusters"), strict=True) if waves else ():
        own = [wave for wave in waves if wave in member.groups]
        if len(own) != 1 and not member.problems:
            where = f"the waves {' and '.join(own)}" if own else "no wave"
            hint = f"give it exactly one of these groups: {', '.join(waves)}"
            yield entry.problem(f"the cluster {member.name} is in {where}", hint, ("groups",))


def _shape_problems(top: Node) -> Iterator[Problem]:
    for key, wanted in (("apiVersion", spec.API_VERSION), ("kind", "Fleet")):
        if top.text_at(key).lower() != wanted.lower():
            yield top.problem(f"expected {wanted}", f"write {key}: {wanted}", (key,))
    for key, node in top.fields.items():
        if key not in _SECTIONS:
            yield node.problem("unknown key", did_you_mean(key, _SECTIONS))
        elif _SECTIONS[key] is not str and not (node.is_null or isinstance(node.value, _SECTIONS[key])):
            yield node.problem(f"expected {'a list' if _SECTIONS[key] is list else 'a map'}")
    if not (clusters := top.get("clusters")):
        yield top.problem(REQUIRED, "list the clusters, each with a name", ("clusters",))
    elif len(clusters.items) > MAX_CLUSTERS:
        yield clusters.problem(
            f"{len(clusters.items):,} clusters is over the limit of {MAX_CLUSTERS:,}", "split the fleet"
        )
    for shared in (top.get("defaults"), *top.fields.get("groups", Node({}, top.at)).fields.values()):
        if shared and shared.key != "defaults" and not (shared.is_null or isinstance(shared.value, dict)):
            yield shared.problem("expected a map")
        for key in ("name", "groups"):
            if shared and (misplaced := shared.get(key)):
                yield misplaced.problem("only an entry of clusters can set this")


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
    """Inside a git work tree, the clusters that have no address of their own are folders of it."""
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
                f"there is already a cluster called {member.name}, on line {first.at.line}", "", ("name",)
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
            hint = "give each its own, as in namespace: team-${gitops-gen:name}"
            yield entry.problem(f"{member.name} and {other} have the same namespace, {namespace}", hint)
        url = _address(written, member.name)
        path = posixpath.normpath(written.text_at("gitops", "path").replace(_NAME, member.name) or ".")
        if url and "${" not in url + path and (other := places.setdefault((url, path), member.name)) != member.name:
            hint = "give each its own gitops.repoURL or gitops.path, or keep the output folder in one git repository"
            yield entry.problem(f"{member.name} and {other} have the same repository URL and path", hint)


def settings_of(member: Member) -> Node:
    """What the fleet gives the cluster, beneath its own cluster.yaml."""
    written = member.layer
    try:
        if not member.problems and (file := member.root / paths.CONFIG_FILE).exists():
            written = layers.merge(written, yamlio.read_mapping_file(file, file.name))
    except GitopsGenError:
        pass  # that cluster's own render reports it
    return written
