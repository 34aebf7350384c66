"""What each fleet command does with one generated cluster."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from gitops_gen import pipeline
from gitops_gen.errors import CheckError, InputError, Problem
from gitops_gen.fleet.definition import Member
from gitops_gen.fleet.inheritance import own_config
from gitops_gen.fleet.stamps import Record, Stamp, output_id
from gitops_gen.model.generated import Generated
from gitops_gen.model.layout import RENDERED
from gitops_gen.plan import Level, Plan, compare
from gitops_gen.render import files
from gitops_gen.render.vendored import Fetch
from gitops_gen.review import schemas
from gitops_gen.review.base.commit import Base
from gitops_gen.review.base.moved import Before, find_before
from gitops_gen.review.validate import examine
from gitops_gen.scaffold import first_commit, place, skeleton
from gitops_gen.spec.accepted import PREFIX as WARNING_PREFIX
from gitops_gen.state import Snapshot
from gitops_gen.support import paths
from gitops_gen.support.disk import temporary_folder
from gitops_gen.support.programs import git

Status = Literal["created", "updated", "unchanged", "valid", "planned", "failed"]
_RENDERED = "rendered"


@dataclass(frozen=True)
class Result:
    name: str
    state: Status
    exit_code: int = 0
    problems: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    plan: Plan | None = None
    backup: Path | None = None  # the folder with copies of the hand edits that --force overwrote
    # Each warning id that the fleet accepts, and whether this cluster has that warning.
    shared_ids: dict[str, bool] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Task:
    """The work that a command does for each cluster. This base class only returns the generated files."""

    options: pipeline.Options = pipeline.DEFAULTS
    fetch: Fetch | None = None

    def __call__(self, member: Member, generated: Generated) -> Result:
        return Result(member.name, "unchanged", files=generated.files)

    def recall(self, stamp: Stamp) -> Result | None:
        """Return the result of an earlier run if it still holds, so that the cluster need not be generated."""
        files = Snapshot.on_disk(stamp.member.root).files if stamp.recall(_RENDERED) else {}
        lock = stamp.member.root / paths.LOCK_FILE
        return Result(stamp.member.name, "unchanged", files=files | {lock.name: lock.read_bytes()}) if files else None

    def record(self, stamp: Stamp, generated: Generated, result: Result) -> None:
        """Store what `recall` needs in a later run."""


@dataclass(frozen=True)
class Writing(Task):
    use_git: bool = True
    may_skip: bool = True

    def __call__(self, member: Member, generated: Generated) -> Result:
        result = self._create(member, generated) if member.is_new else self._update(member, generated)
        return replace(result, warnings=generated.warnings)

    def recall(self, stamp: Stamp) -> Result | None:
        record = stamp.recall(_RENDERED) if self.may_skip and not self.options.drop_retired else None
        return _recalled(stamp, record, "unchanged") if record and record.tried_git >= self.use_git else None

    def record(self, stamp: Stamp, generated: Generated, result: Result) -> None:
        stamp.record(_RENDERED, replace(_up_to_date(generated, result), tried_git=self.use_git), generated.files)

    def _commit(self, member: Member, generated: Generated, folder: Path) -> None:
        if self.use_git and member.has_own_repository and not ((folder / ".git").exists() and git.has_commits(folder)):
            first_commit.make(folder, generated)

    def _create(self, member: Member, generated: Generated) -> Result:
        with files.new_folder(member.root) as folder:
            skeleton.write(generated.build, folder, _skeleton_context(member))
            files.write_new(folder, generated.files | {paths.CONFIG_FILE: own_config(member).encode()})
            self._commit(member, generated, folder)
        return Result(member.name, "created")

    def _update(self, member: Member, generated: Generated) -> Result:
        root = member.root
        if not (root / paths.CONFIG_FILE).exists():  # the folder may be a fresh clone
            place.inspect(root)
            files.write(root, files.compare(root, {paths.CONFIG_FILE: own_config(member).encode()}, {}))
        if not generated.previous:
            self._add_skeleton(member, generated)
        try:
            outcome = pipeline.save(root, generated, self.options)
        except CheckError as error:
            raise CheckError(*_with_fleet_hints(error.problems)) from None
        self._commit(member, generated, root)
        state: Status = "created" if not generated.previous else "updated" if outcome.changes else "unchanged"
        return Result(member.name, state, backup=outcome.backup)

    def _add_skeleton(self, member: Member, generated: Generated) -> None:
        """Write the missing files of the skeleton, either all of them or none.

        A file that a full disk cut short would be taken for the user's own from then on.
        """
        root = member.root
        with temporary_folder() as folder:
            skeleton.write(generated.build, draft := Path(folder), _skeleton_context(member))
            names = (name for name in paths.files_under(draft, ".") if not (root / name).exists())
            missing = {name: (draft / name).read_bytes() for name in names}
        if missing:  # even an empty write would clear the journal of a render that was killed
            files.write(root, files.compare(root, missing, {}))


def _skeleton_context(member: Member) -> dict[str, bool]:
    return {"has_fleet_workflow": bool(member.place)}


def _recalled(stamp: Stamp, record: Record, state: Status) -> Result:
    return Result(stamp.member.name, state, 0, [], record.warnings, record.unchecked, shared_ids=record.shared_ids)


def _up_to_date(generated: Generated, result: Result) -> Record:
    review = generated.build.config.keys["review"]
    is_quiet = all(entry.startswith(WARNING_PREFIX) for entry in review["accept"])
    compared = (name for name in generated.files if name.startswith((f"{RENDERED}/", paths.LOCK_FILE)))
    output = output_id({name: git.blob_id(generated.files[name]) for name in compared})
    return Record(generated.warnings, result.shared_ids, [], fail_on=review["failOn"] * is_quiet, output=output)


def _differences(member: Member, generated: Generated) -> list[Problem]:
    if not generated.previous:
        raise CheckError(Problem("this cluster is not rendered yet", hint="Run: gitops-gen fleet render"))
    return _with_fleet_hints(pipeline.changes_of(member.root, generated).differences())


def _with_fleet_hints(problems: Iterable[Problem]) -> list[Problem]:
    """Return the problems with advice to render the fleet. Rendering one cluster would miss the fleet file's edits."""
    return [replace(one, hint=one.hint.replace("gitops-gen render", "gitops-gen fleet render")) for one in problems]


@dataclass(frozen=True)
class Checking(Task):
    """A task that fails if a render would change any file."""

    def __call__(self, member: Member, generated: Generated) -> Result:
        if problems := _differences(member, generated):
            raise CheckError(*problems)
        return Result(member.name, "unchanged", warnings=generated.warnings)

    def recall(self, stamp: Stamp) -> Result | None:
        return _recalled(stamp, record, "unchanged") if (record := stamp.recall(_RENDERED)) else None

    def record(self, stamp: Stamp, generated: Generated, result: Result) -> None:
        stamp.record(_RENDERED, _up_to_date(generated, result))


@dataclass(frozen=True)
class Validating(Task):
    topic: str = field(default_factory=lambda: f"valid with {schemas.fingerprint()}")

    def __call__(self, member: Member, generated: Generated) -> Result:
        report = examine(member.root, generated, _differences(member, generated))
        state: Status = "failed" if report.problems else "valid"
        code = CheckError.exit_code if report.problems else 0
        return Result(member.name, state, code, report.problems, report.warnings, report.unchecked)

    def recall(self, stamp: Stamp) -> Result | None:
        return _recalled(stamp, record, "valid") if (record := stamp.recall(self.topic)) else None

    def record(self, stamp: Stamp, generated: Generated, result: Result) -> None:
        stamp.record(self.topic, Record(result.warnings, result.shared_ids, result.unchecked))


@dataclass(frozen=True)
class Planning(Task):
    base: str = "HEAD"
    # The files to compare with, by cluster, in place of the base.
    outputs: dict[str, dict[str, bytes]] = field(default_factory=dict)
    _bases: dict[Path, Base] = field(default_factory=dict, init=False, compare=False)  # by work tree

    def __call__(self, member: Member, generated: Generated) -> Result:
        before = Before(self.outputs[member.name]) if member.name in self.outputs else self._before(member)
        plan = compare(before, generated, self.base)
        return Result(member.name, "planned", warnings=plan.warnings, plan=replace(plan, diff=[]))

    def recall(self, stamp: Stamp) -> Result | None:
        """Return an empty plan if the output on disk is up to date and equals the output in the base."""
        member, record = stamp.member, stamp.recall(_RENDERED)
        if not (record and record.fail_on and self._base_has(member, record.output)):
            return None
        plan = Plan(member.name, self.base, [], [], [], [], record.warnings, Level[record.fail_on.upper()])
        return replace(_recalled(stamp, record, "planned"), plan=plan)

    def _base_has(self, member: Member, output: str) -> bool:
        if member.has_own_repository and not (member.root / ".git").exists():
            return self.base == "HEAD"
        blobs = git.blobs_if_known(member.root, self.base, [RENDERED, paths.LOCK_FILE])
        return output_id(blobs) == output

    def _before(self, member: Member) -> Before:
        """Return the output to compare with. Without git, as after --no-git, the files on disk serve as the base."""
        root = member.root
        if not member.has_own_repository and (top := git.work_tree(root)):
            shared = self._bases.setdefault(top, Base(top, self.base))
            return find_before(shared, root, member.name, in_fleet=True)
        if not (root / paths.LOCK_FILE).exists():
            return Before({})
        if (root / ".git").exists():
            return find_before(Base.around(root, self.base), root, member.name, in_fleet=True)
        if self.base != "HEAD":
            hint = "Leave out --base to compare with the files on disk."
            message = f"this cluster is not in a git repository, so the base {self.base} does not exist"
            raise InputError(Problem(message, hint=hint))
        return Before(Snapshot.on_disk(root).files | {paths.LOCK_FILE: (root / paths.LOCK_FILE).read_bytes()})
