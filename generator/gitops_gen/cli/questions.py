"""What `new-cluster` asks on a terminal."""

from __future__ import annotations

import re
from collections.abc import Sequence

import click

from gitops_gen.blueprint import Blueprint
from gitops_gen.config.schema.validators import BadValueError, Name
from gitops_gen.errors import Problem
from gitops_gen.layers import DEFAULT_PROVIDER
from gitops_gen.layers.editing import Setting


def basics(flags: dict[str, str | None]) -> tuple[str, dict[str, str | None]]:
    name = click.prompt("Cluster name", value_proc=_name, err=True)
    choices = {
        "provider": (Blueprint.bundled().subfolders("providers"), DEFAULT_PROVIDER),
        "engine": (["argocd", "flux", "none"], "argocd"),
    }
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
        raise click.BadParameter(f"{error.message}; {error.hint}") from None


def missing_settings(problems: Sequence[Problem]) -> list[Setting]:
    """Ask for the provider's settings, if they are all that is wrong."""
    keys = {
        re.sub(r"^nodes[^.]*(\.[^.]+)?\.machine\.", "nodeDefaults.machine.", problem.key): problem
        for problem in problems
    }
    askable = ("provider.", "nodeDefaults.machine.")
    if not all(key.startswith(askable) and problem.message == "this is required" for key, problem in keys.items()):
        return []
    answers = []
    for key, problem in keys.items():
        answer = click.prompt(f"{key} ({problem.hint})" if problem.hint else key, err=True).strip()
        answers.append(
            Setting.parse(f"{key}={answer}")
            if answer.startswith(("[", "{"))
            else Setting.of(key, answer, "your answer")
        )
    return answers
