"""How `new-cluster` gets the keys that it lacks: it asks on a terminal, and otherwise prints a file to fill in."""

from __future__ import annotations

import re
from collections.abc import Sequence

import click

from gitops_gen.blueprint import Blueprint
from gitops_gen.cli.common import printable
from gitops_gen.engines import ENGINES
from gitops_gen.engines.argocd import ArgoCd
from gitops_gen.errors import MissingKey, Problem
from gitops_gen.scaffold import inputs
from gitops_gen.spec.layers import DEFAULT_PROVIDER, merge_all
from gitops_gen.spec.layers.settings import Setting
from gitops_gen.spec.schema.validators import BadValueError, Name

_ANSWER = "your answer"
_ASKABLE = re.compile(r"(provider|nodeDefaults\.machine)(\.\w+)+")
_ENTRY_MACHINE = re.compile(r"^nodes[^.]*(\.[^.]+)?\.machine\.")


def providers() -> list[str]:
    return [name for name in Blueprint.bundled().subfolders("providers") if name != "imported"]


def basics(flags: dict[str, str | None]) -> tuple[str, dict[str, str | None]]:
    name = click.prompt("Cluster name", value_proc=_name, err=True)
    choices = {"provider": (providers(), DEFAULT_PROVIDER), "engine": (list(ENGINES), ArgoCd.name)}
    answers = dict(flags)
    for flag, (options, default) in choices.items():
        answers[flag] = flags[flag] or click.prompt(flag.title(), type=click.Choice(options), default=default, err=True)
    if answers["engine"] != "none" and not flags["repo_url"]:
        answers["repo_url"] = (
            click.prompt("Repository URL (empty for later)", default="", show_default=False, err=True) or None
        )
    return name, answers


def _name(text: str) -> str:
    try:
        return str(Name().parse(text.strip()))
    except BadValueError as error:
        raise click.BadParameter(f"{error.message}. {error.hint}") from None


def missing_settings(problems: Sequence[Problem]) -> list[Setting]:
    """Ask for the provider's settings, and again for a wrong answer, if they are all that is wrong."""
    return [_ask(key, problem) for key, problem in _askable(problems).items()]


def form(request: inputs.Request, problems: Sequence[Problem]) -> str:
    """Return a cluster.yaml with an empty line for each missing setting, or nothing if anything else is wrong."""
    if not (missing := _askable(problems)):
        return ""
    starter, layer = inputs.starting_point(request)
    given = merge_all([layer, *(setting.layer() for setting in request.settings)])
    hints = {key: problem.hint for key, problem in missing.items()}
    if given.text_at("gitops", "engine") != "none" and not given.text_at("gitops", "repoURL"):
        hints["gitops.repoURL"] = "For example, write repoURL: https://git.example.com/platform/demo.git"
    blanks = {f"fill-in-{number}-here": item for number, item in enumerate(hints.items())}
    settings = [Setting.of(key, mark, _ANSWER) for mark, (key, _) in blanks.items()]
    text = inputs.edited(starter, [*request.settings, *settings])
    for mark, (_, hint) in blanks.items():
        text = text.replace(mark, f" # {' '.join(hint.split()) or 'Fill this key in.'}")
    return text


def _askable(problems: Sequence[Problem]) -> dict[str, Problem]:
    by_key = {_ENTRY_MACHINE.sub("nodeDefaults.machine.", problem.key): problem for problem in problems}
    return by_key if all(_can_ask(key, problem) for key, problem in by_key.items()) else {}


def _can_ask(key: str, problem: Problem) -> bool:
    return _ASKABLE.fullmatch(key) is not None and (isinstance(problem, MissingKey) or _is_answer(problem))


def _is_answer(problem: Problem) -> bool:
    return problem.at is not None and problem.at.file == _ANSWER


def _ask(key: str, problem: Problem) -> Setting:
    if _is_answer(problem):
        click.echo(printable(problem.message), err=True)
    example = re.sub(r"^For example, write(?: \w+)?: ", "for example: ", problem.hint)  # The answer is only the value.
    answer = click.prompt(f"{key} ({example})" if example else key, err=True).strip()
    return Setting.parse(f"{key}={answer}") if answer.startswith(("[", "{")) else Setting.of(key, answer, _ANSWER)
