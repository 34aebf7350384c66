"""docs/reference/commands.md is derived from the command line, from its marker on. `--update-golden` rewrites it."""

import inspect
import re

import click

from gitops_gen.cli import cli
from support.manual import check_derived
from support.repo import PROJECT

PAGE = PROJECT / "docs/reference/commands.md"
MARKER = "<!-- The rest is derived from the command line by tests/test_command_reference.py. -->\n"


def contexts(parent):
    for name in parent.command.list_commands(parent):
        yield (context := click.Context(parent.command.get_command(parent, name), parent, name))
        if isinstance(context.command, click.Group):
            yield from contexts(context)


def prose(text):
    """Options become code, and any other word that Markdown would read as markup stays text."""
    text = re.sub(r"([<*_|\[])", r"\\\1", " ".join(text.split()))
    return re.sub(r"(?<![\w-])--[a-z-]+", r"`\g<0>`", text)


def section(context):
    command = context.command
    yield f"{'#' * len(context.command_path.split())} {context.command_path.removeprefix('gitops-gen ')}"
    yield f"```text\n{context.command_path} {' '.join(command.collect_usage_pieces(context))}\n```"
    for paragraph in inspect.cleandoc(command.help).split("\n\n"):
        yield f"```text{paragraph[1:]}\n```" if paragraph.startswith("\b") else prose(paragraph)
    options = [one for one in command.params if isinstance(one, click.Option) and not one.hidden]
    assert all(option.help for option in options), f"an option of {context.command_path} has no help"
    rows = [(name.replace("|", "\\|"), prose(text)) for name, text in (one.get_help_record(context) for one in options)]
    if rows:
        yield "\n".join(["| option | meaning |", "|---|---|", *(f"| `{name}` | {text} |" for name, text in rows)])


def test_the_page_matches_the_command_line(request):
    found = contexts(click.Context(cli, info_name="gitops-gen"))
    reference = "".join(f"\n{part}\n" for context in found for part in section(context))
    check_derived(request, PAGE, MARKER, reference)
