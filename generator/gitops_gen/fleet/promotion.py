"""`fleet promote`, which edits the fleet file to give a wave the values of the wave before it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gitops_gen import pipeline
from gitops_gen.errors import Advice, CheckError, GitopsGenError, HostError, InputError, Problem
from gitops_gen.fleet import waves
from gitops_gen.fleet.definition import Fleet, Member, read_fleet, settings_of
from gitops_gen.fleet.inheritance import spec_of
from gitops_gen.fleet.runner import run
from gitops_gen.fleet.tasks import Checking, Planning, Result, Task
from gitops_gen.fleet.waves import Step
from gitops_gen.plan import Level, Plan
from gitops_gen.render import files
from gitops_gen.review.live.status import status_of
from gitops_gen.scaffold.vendor import Puller
from gitops_gen.spec.layers.editing import edit
from gitops_gen.state.live import Source
from gitops_gen.support import paths, yamlio
from gitops_gen.support.disk import replace_text, temporary_folder

_UNCHANGED = "the fleet file was not changed"


@dataclass(frozen=True)
class Promotion:
    source: str
    steps: list[Step]
    warnings: list[Problem]
    plans: list[Plan] = field(default_factory=list)  # one for each cluster whose settings change


def promote(file: Path, output: Path | None, wave: str, keys: Sequence[str], health: Source | None) -> Promotion:
    """Give `wave` the values of the wave before it, and write the fleet file.

    With no `output`, the clusters' own settings are not read, and the plans compare with the fleet file as it is now.
    """
    with files.exclusive(file.resolve().parent if file.exists() else Path()), temporary_folder() as empty:
        data = yamlio.read_bytes(file, str(file))
        fleet = read_fleet(file, output or Path(empty), is_placed=output is not None)
        source = waves.wave_before(fleet, wave)
        steps, warnings = _applicable(
            waves.steps(fleet, source, wave, keys), _members(fleet, wave), is_named=bool(keys)
        )
        if not steps:
            return Promotion(source, [], warnings)
        text = edit(yamlio.decode(data, str(file)), [step.setting for step in steps], below=("groups", wave))
        promoted = read_fleet(file, fleet.output, text, is_placed=output is not None)
        warnings += _overrides(steps, [*_members(promoted, source), *_members(promoted, wave)])
        pairs = zip(_members(fleet, wave), _members(promoted, wave), strict=True)
        reached = [new for old, new in pairs if not waves.is_same(settings_of(old), settings_of(new))]
        plans = _plans(fleet, reached, has_output=output is not None)
        if health:
            _require_health(_members(fleet, source), source, health)
        replace_text(file, text, like=data)
    return Promotion(source, steps, warnings, plans)


def _members(fleet: Fleet, wave: str) -> list[Member]:
    return [member for member in fleet.members if wave in member.groups]


def _applicable(steps: list[Step], members: list[Member], *, is_named: bool) -> tuple[list[Step], list[Problem]]:
    """Return the steps that suit every member, and a warning for each other step.

    In a cluster that lacks the add-on or the pool, a version would turn the add-on on, and an image would add the pool.
    If the user named the keys, all steps are kept.
    """
    risky = [step for step in steps if step.path[0] in ("addons", "nodes") and not is_named]
    lacking: dict[waves.Path, str] = {}
    for member in members if risky else ():
        spec = spec_of(member)
        present = {"addons": set(spec.addons), "nodes": {entry["name"] for entry in spec.config.keys["nodes"]}}
        lacking |= {step.path: member.name for step in risky if step.path[1] not in present[step.path[0]]}
    hint = "To promote this key all the same, pass it to fleet promote as a KEY argument."
    warnings: list[Problem] = [
        Advice(f"this is not promoted, because the cluster {name} has no {path[1]}", key=".".join(path), hint=hint)
        for path, name in lacking.items()
    ]
    return [step for step in steps if step.path not in lacking], warnings


def _overrides(steps: list[Step], members: list[Member]) -> Iterator[Problem]:
    for member in members:
        values = waves.values_in(settings_of(member))
        for own in (one for step in steps if (one := values.get(step.path)) and not waves.is_same(one, step.after)):
            message = f"the cluster {member.name} has this value in place of its wave's"
            yield Advice(**vars(own.problem(message, "To make the cluster follow its wave, remove this value.")))


def _plans(fleet: Fleet, reached: list[Member], *, has_output: bool) -> list[Plan]:
    puller = Puller()
    task = Task(options=pipeline.Options(pull=puller.when_needed), fetch=puller.fetch)
    # A cluster with no output may be running all the same, so compare it with what the fleet file gave it until now.
    unrendered = {member.name for member in reached if not (has_output and (member.root / paths.LOCK_FILE).exists())}
    outputs = {one.name: one.files for one in _sound(run(task, [m for m in fleet.members if m.name in unrendered]))}
    planning = Planning(outputs=outputs, options=task.options, fetch=task.fetch)
    plans = sorted((one.plan for one in _sound(run(planning, reached)) if one.plan), key=lambda plan: plan.cluster)
    if problems := [
        Problem("\n".join([f"{change.subject} {change.effect}", *change.causes]), key=plan.cluster)
        for plan in plans
        for change in plan.changes
        if change.level == Level.BLOCKED and not change.accepted
    ]:
        raise CheckError(*problems, Problem(f"the plan blocks this promotion, so {_UNCHANGED}"))
    return plans


def _sound(results: Iterable[Result], consequence: str = _UNCHANGED) -> list[Result]:
    found = sorted(results, key=lambda result: result.name)
    if failed := [result for result in found if result.exit_code]:
        kinds: dict[int, type[GitopsGenError]] = {one.exit_code: one for one in (CheckError, InputError, HostError)}
        problems = (Problem(str(problem), key=result.name) for result in failed for problem in result.problems)
        raise kinds[max(result.exit_code for result in failed)](*problems, Problem(consequence))
    return found


def _require_health(members: list[Member], wave: str, source: Source) -> None:
    """Raise an error unless every member's output is up to date and its cluster is in sync.

    A cluster that is in sync with older output does not show that the promoted values work.
    """
    consequence = f"the wave {wave} is not in sync, so {_UNCHANGED}"
    _sound(run(Checking(), members), consequence)
    statuses = (status_of(member.root, source) for member in members)
    if problems := [
        Problem(f"this cluster is {one.stage}: {one.findings[0].subject}: {one.findings[0].message}", key=one.cluster)
        for one in statuses
        if one.stage
    ]:
        raise CheckError(*problems, Problem(consequence))
