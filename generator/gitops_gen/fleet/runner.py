"""Running a task over many clusters: on all cores, and with one start of Helm or Kustomize for many of them."""

from __future__ import annotations

import contextlib
import functools
import math
import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from gitops_gen import pipeline
from gitops_gen.errors import GitopsGenError, HostError, InputError, Problem, host_problem
from gitops_gen.fleet.definition import Member
from gitops_gen.fleet.inheritance import inheritance, inputs_of
from gitops_gen.fleet.stamps import Stamp
from gitops_gen.fleet.tasks import Result, Task
from gitops_gen.fleet.workers import map_in_processes
from gitops_gen.model.generated import Generated
from gitops_gen.render import files, objects, patches
from gitops_gen.render.ignored import ignored_files
from gitops_gen.spec.git_place import misplaced
from gitops_gen.support import charts, programs
from gitops_gen.support.programs import git

_LARGEST_BATCH = 50


def run(task: Task, members: list[Member], jobs: int | None = None) -> Iterator[Result]:
    """Yield each member's result as soon as it is ready. A member that fails does not stop the others."""
    programs.find("helm")  # if Helm must be installed, install it once, before the workers start
    jobs = jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
    ordered = sorted(members, key=lambda member: member.name)  # two runs take their locks in the same order
    count = jobs * math.ceil(len(ordered) / jobs / _LARGEST_BATCH)
    batches = [batch for start in range(count) if (batch := ordered[start::count])]
    if jobs == 1 or len(ordered) < 8:
        for batch in batches:
            yield from _run_batch(task, batch)
        return
    with contextlib.closing(map_in_processes(functools.partial(_run_batch, task), batches, jobs)) as done:
        for results in done:
            yield from results


def _run_batch(task: Task, members: list[Member]) -> list[Result]:
    """Return the members' results.

    A new cluster has no folder to lock. If another run creates the folder meanwhile, the cluster is tried again.
    """
    members = [replace(member, is_new=not os.path.lexists(member.root)) for member in members]
    results = {result.name: result for result in _take_turn(task, members)}
    if overtaken := [one for one in members if one.is_new and results[one.name].exit_code and one.root.is_dir()]:
        again = _take_turn(task, [replace(member, is_new=False) for member in overtaken])
        results |= {result.name: result for result in again}
    return list(results.values())


def _take_turn(task: Task, members: list[Member]) -> list[Result]:
    results: list[Result] = []
    drafts = []
    with contextlib.ExitStack() as stack:
        for member in members:
            with _failing_alone(member, results):
                if member.problems:
                    raise InputError(*member.problems)
                if member.root.is_dir() and not member.root.is_symlink():
                    stack.enter_context(files.exclusive(member.root))
                inherited = inheritance(member)
                stamp = Stamp.take(member, inherited.files)
                if recalled := task.recall(stamp):
                    results.append(recalled)
                    continue
                root, vendored = stack.enter_context(inputs_of(member, inherited, task.fetch))
                options = replace(task.options, inherited=inherited.files, vendored=vendored, home=member.root)
                draft = pipeline.begin(root, options, inherited.written)
                drafts.append((member, stamp, draft, objects.releases(draft.build)))
        renderings = iter(charts.render_all([release for *_, releases in drafts for release in releases], threads=1))
        waiting = []
        while drafts:  # popping frees each draft's memory once it is no longer needed
            member, stamp, draft, releases = drafts.pop(0)
            own = list(islice(renderings, len(releases)))
            with _failing_alone(member, results):
                waiting.append((member, stamp, draft, pipeline.with_charts(draft, own)))
        patches.run_together(unpatched for *_, unpatched in waiting)
        while waiting:
            member, stamp, draft, unpatched = waiting.pop(0)
            with _failing_alone(member, results):
                generated = pipeline.finish(draft, unpatched)
                if generated.build.config.keys["gitops"]["path"] != member.place:  # this test saves a run of git
                    generated = generated.with_warnings(misplaced(member.root, generated.build.config, in_fleet=True))
                ignored = _ignored(member, generated)
                generated = generated.with_warnings(ignored)
                results.append(result := replace(task(member, generated), shared_ids=generated.sifted.shared))
                if not (ignored or result.exit_code):  # fixing an ignore rule may not change the stamp
                    task.record(stamp, generated, result)
    return results


def _ignored(member: Member, generated: Generated) -> list[Problem]:
    """Return the warnings about files that git ignores.

    The work tree around a cluster's own repository does not affect that repository, and its first commit takes all
    output, so such a cluster is checked only once it has a commit.
    """
    if not member.has_own_repository:
        return ignored_files(member.root, generated)
    found = ignored_files(member.root, generated) if (member.root / ".git").exists() else []
    return found if found and git.has_commits(member.root) else []


@contextlib.contextmanager
def _failing_alone(member: Member, results: list[Result]) -> Iterator[None]:
    try:
        yield
    except GitopsGenError as error:
        results.append(Result(member.name, "failed", error.exit_code, list(error.problems)))
    except OSError as error:
        results.append(Result(member.name, "failed", HostError.exit_code, [host_problem(error)]))
