"""gitops-gen.lock: what the last render wrote, and what the next one must know about it."""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass, field
from itertools import filterfalse
from pathlib import Path
from typing import Any

from gitops_gen import __version__
from gitops_gen.errors import InputError, Location, Problem
from gitops_gen.model.delivered import Delivered, Permission, deliverable_key_text, parse_deliverable_key
from gitops_gen.model.layout import DeliverableKey
from gitops_gen.support import paths, yamlio
from gitops_gen.support.digests import with_lf
from gitops_gen.support.kube.objects import Obj, malformed
from gitops_gen.support.kube.version import Version

FORMAT = 1
NEWEST_EDITION = 2
_HEADER = "# Written by gitops-gen. Commit it, and do not edit it.\n"
_CONFLICT = re.compile(r"^<{7}.*?\n(.*?)(?:^\|{7}.*?)?^={7}\n(.*?)^>{7}[^\n]*\n?", re.DOTALL | re.MULTILINE)
_WAY_OUT = "Restore the lock from git, or rebuild it with: gitops-gen render --force"

Retired = dict[str, list[Obj]]  # by pool: its entry in the class, then its templates


class DamagedLockError(InputError):
    """The lock cannot be parsed. `read` with `salvage` recovers the parts that are still readable."""


@dataclass(frozen=True)
class ChartPin:
    """A chart in charts/. A bundled one has no `repo`."""

    name: str
    version: str
    repo: str
    digest: str


@dataclass(frozen=True)
class SourcePin:
    """A folder in vendored/, and where it was copied from."""

    git: str
    ref: str
    path: str
    commit: str


@dataclass(frozen=True)
class Lock:
    tool: str = __version__
    cluster: str = ""
    provider: str = ""
    engine: str = ""
    edition: int = 1  # the edition of the defaults for machines
    follows: int = 0  # the minor version of Kubernetes that the cloud controller and the autoscaler are made for
    machines: str = ""  # a digest of everything in the class whose change would replace machines
    pools: list[str] = field(default_factory=list)
    retired: Retired = field(default_factory=dict)
    permitted: frozenset[Permission] = frozenset()  # what the engine's projects have allowed
    charts: dict[str, ChartPin] = field(default_factory=dict)  # by add-on
    sources: dict[str, SourcePin] = field(default_factory=dict)  # by folder
    units: dict[DeliverableKey, Delivered] = field(default_factory=dict)
    inherited: dict[str, str] = field(default_factory=dict)  # the files that a fleet wrote
    files: dict[str, str] = field(default_factory=dict)

    def chart_name(self, deliverable: DeliverableKey) -> str:
        """Return the name of the deliverable's chart, whether the chart is referenced or in charts/."""
        pin = self.charts.get(deliverable.name)
        return pin.name if pin else self.units[deliverable].chart

    def text(self) -> str:
        data = vars(self) | {
            "edition": self.edition > 1 and self.edition,
            "charts": {name: _without_blanks(asdict(pin)) for name, pin in self.charts.items()},
            "sources": {folder: asdict(pin) for folder, pin in self.sources.items()},
            "units": {
                deliverable_key_text(deliverable): _without_blanks(way.data())
                for deliverable, way in self.units.items()
            },
            "permitted": sorted(permission.text() for permission in self.permitted),
        }
        sections = (yamlio.dump({key: value}) for key, value in data.items() if value)
        return f"{_HEADER}format: {FORMAT}\n{''.join(sections)}"


def read(root: Path, *, salvage: bool = False) -> Lock | None:
    """Return the lock of the repository at `root`, or None if it has no lock."""
    path = root / paths.LOCK_FILE
    if path.is_symlink():
        raise InputError(Problem("the lock is a symbolic link", Location(paths.LOCK_FILE), hint="Remove the link."))
    if not path.exists():
        return None
    content = path.read_bytes()
    try:
        return parse(content)
    except DamagedLockError:
        if not salvage:
            raise
        return _salvage(with_lf(content).decode(errors="replace"))


def parse(content: bytes) -> Lock:
    try:
        text = yamlio.decode(content, paths.LOCK_FILE)
        if conflict := _CONFLICT.search(text):
            at = Location(paths.LOCK_FILE, text.count("\n", 0, conflict.start()) + 1)
            hint = "Resolve the conflicts in your own files, then run: gitops-gen render --force"
            raise DamagedLockError(Problem("the lock has a merge conflict", at, hint=hint))
        data = yamlio.load(text, paths.LOCK_FILE)
    except DamagedLockError:
        raise
    except InputError as error:
        raise _damaged(error.problems[0].message) from None
    if not isinstance(data, dict) or type(data.get("format")) is not int:
        raise _damaged("it has no format number")
    if (found := data.pop("format")) > FORMAT:
        message = f"the lock has format {found}, but this version of gitops-gen reads only format {FORMAT}"
        raise InputError(Problem(message, Location(paths.LOCK_FILE), hint="Upgrade gitops-gen."))
    return _from_data(data)


def _from_data(data: dict[str, Any]) -> Lock:
    blank = vars(Lock())
    # A newer gitops-gen may add keys to this format. Its version then stops the render, with a better message.
    fields = {key: data.get(key, default) for key, default in blank.items()}
    try:
        Version.parse(data["tool"])
        fields["charts"] = {name: _pin(pin) for name, pin in fields["charts"].items()}
        fields["sources"] = {folder: SourcePin(**pin) for folder, pin in fields["sources"].items()}
        fields["units"] = {
            parse_deliverable_key(deliverable): Delivered.parse(way) for deliverable, way in fields["units"].items()
        }
        if isinstance(fields["permitted"], list):
            fields["permitted"] = frozenset(map(Permission.parse, fields["permitted"]))
        lock = Lock(**fields)
        is_sound = (
            all(isinstance(fields[key], type(default)) for key, default in blank.items())
            and all(isinstance(text, str) for text in (*lock.pools, *lock.inherited.values(), *lock.files.values()))
            and all(
                kept[0]["class"] == pool and not any(map(malformed, kept[1:])) for pool, kept in lock.retired.items()
            )
        )
    except (AttributeError, LookupError, TypeError, ValueError):
        is_sound = False
    if not is_sound:
        raise _damaged("an entry has the wrong form")
    for name in [*filterfalse(paths.is_generated, lock.files), *filterfalse(paths.is_inherited, lock.inherited)]:
        raise _damaged(f"it lists {name!r}, which gitops-gen never writes")
    return lock


def _pin(data: dict[str, Any]) -> ChartPin:
    return ChartPin(**{key: str(data.get(key, "")) for key in ChartPin.__dataclass_fields__})


def _salvage(text: str) -> Lock:
    """Return the union of both halves of a merge conflict. After other damage, keep only the readable file entries."""
    try:
        ours, theirs = (parse(_CONFLICT.sub(side, text).encode()) for side in (r"\1", r"\2"))
    except DamagedLockError:
        entries = re.findall(r'^  (\S+): "?([0-9a-f]{64})"?$', text, re.MULTILINE)
        return Lock(files={name: known for name, known in entries if paths.is_generated(name)})
    return Lock(
        tool=min(ours.tool, theirs.tool, key=Version.parse),
        cluster=ours.cluster,
        provider=ours.provider,
        engine=ours.engine,
        edition=max(ours.edition, theirs.edition),
        follows=min(ours.follows, theirs.follows),
        machines=ours.machines,
        pools=sorted({*ours.pools, *theirs.pools}),
        permitted=ours.permitted | theirs.permitted,
        retired=theirs.retired | ours.retired,
        charts=theirs.charts | ours.charts,
        sources=theirs.sources | ours.sources,
        units=theirs.units | ours.units,
        inherited=theirs.inherited | ours.inherited,
        files=theirs.files | ours.files,
    )


def _damaged(reason: str) -> DamagedLockError:
    return DamagedLockError(Problem(f"the lock is damaged: {reason}", Location(paths.LOCK_FILE), hint=_WAY_OUT))


def _without_blanks(record: dict[str, str]) -> dict[str, str]:
    return {key: value for key, value in record.items() if value}
