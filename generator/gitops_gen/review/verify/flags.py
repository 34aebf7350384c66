"""A check of flags by each program's own parser. kubeadm passes on any flag, and a bad flag stops the program."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from gitops_gen.errors import nearest_hint
from gitops_gen.model.build import Manifest
from gitops_gen.review.report import Report
from gitops_gen.support import programs
from gitops_gen.support.kube.cluster_api import by_name
from gitops_gen.support.kube.control_plane import ETCD, FLAG_LISTS
from gitops_gen.support.kube.objects import Obj
from gitops_gen.support.programs.process import ISOLATED, answered


class _Flag(NamedTuple):
    program: str
    name: str
    value: str

    def __str__(self) -> str:
        return f"--{self.name}={self.value}"


def check(spec: Obj, template: Manifest, report: Report, is_skewed: bool) -> None:
    """Report the flags in `spec`, which kubeadm gets from `template`, that their programs refuse.

    With version skew, an unknown flag is only a warning, because it may be newer than the programs that `verify` runs.
    """
    for flag, complaint in refused(spec):
        if not re.search("unknown flag|flag provided but not defined", complaint):
            report.problems.append(template.problem(f"{flag.program} cannot read the value of {flag}"))
        elif flag.program == ETCD.pod:
            report.unchecked.append(
                f"etcd's flag --{flag.name}: the etcd that verify runs is older than kubeadm's, and lacks this flag"
            )
        else:
            hint = nearest_hint(flag.name, flags_of(flag.program))
            problem = template.problem(f"{flag.program} has no flag --{flag.name}", hint)
            (report.warnings if is_skewed else report.problems).append(problem)


def refused(spec: Obj) -> Iterator[tuple[_Flag, str]]:
    given: dict[str, set[_Flag]] = {}
    for program, path in FLAG_LISTS:
        for name, value in by_name(spec, *path).items():
            if "{{" not in value:  # only cloud-init knows that value
                given.setdefault(program, set()).add(_Flag(program, name, value))
    for program, flags in given.items():
        if _complaint(program, *sorted(flags)):  # a parser stops at its first fault
            yield from ((flag, complaint) for flag in sorted(flags) if (complaint := _complaint(program, flag)))


def _complaint(program: str, *flags: _Flag) -> str:
    """Return the program's error for `flags`, if any. A final flag makes it exit once it has parsed them."""
    argv = [programs.find(program), *map(str, flags), "--version" if program == ETCD.pod else "--help"]
    done = programs.run(argv, env=ISOLATED, timeout=60)
    return answered(done).stderr.decode(errors="replace") if done.returncode else ""


def flags_of(program: str) -> list[str]:
    usage = programs.run([programs.find(program), "--help"], env=ISOLATED).stdout.decode()
    return re.findall(r"^ +(?:-\w, )?--([-\w]+)", usage, re.MULTILINE)
