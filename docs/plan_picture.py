"""Draw docs/plan.svg from what `gitops-gen plan` really prints. Run: .venv/bin/python docs/plan_picture.py"""

import contextlib
import html
import io
import tempfile
from pathlib import Path

from click.testing import CliRunner
from rich.console import Console
from rich.text import Text

from gitops_gen.cli import cli

PICTURE = Path(__file__).with_name("plan.svg")
COMMANDS = ("set kubernetesVersion=v1.34.9 nodes.general.replicas=5", "plan")
_COLOURS = {1: "#ff7b72", 2: "#7ee787", 3: "#e3b341", 5: "#d2a8ff", 6: "#79c0ff"}  # by ANSI's number
_COLUMNS, _CELL_WIDTH, _LINE_HEIGHT, _MARGIN = 110, 8.5, 20, 16


def _run(command: str) -> str:
    result = CliRunner().invoke(cli, command.split(), color=True, catch_exceptions=False)
    if result.exit_code:
        raise SystemExit(result.output)
    return result.output


def _session() -> Text:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        _run("new-cluster demo --output . --engine none --kubernetes-version v1.34.3")
        return Text.from_ansi("".join(f"\x1b[1m$ gitops-gen {one}\x1b[0m\n{_run(one)}" for one in COMMANDS).rstrip())


def picture() -> str:
    """Return the SVG. It is plain text elements, since a git host loads no font or style sheet for a picture."""
    console, rows = Console(file=io.StringIO()), []
    for number, line in enumerate(_session().wrap(console, _COLUMNS)):
        spans = ""
        for text, style, _ in line.render(console, end=""):
            colour = _COLOURS.get(style.color.number if style and style.color else None, "#e6edf3")
            weight = ' font-weight="bold"' if style and style.bold else ""
            spans += f'<tspan fill="{colour}"{weight}>{html.escape(text)}</tspan>'
        rows.append(
            f'<text x="{_MARGIN}" y="{_MARGIN + (number + 0.75) * _LINE_HEIGHT:g}" xml:space="preserve">{spans}</text>'
        )
    size = f'width="{_COLUMNS * _CELL_WIDTH + 2 * _MARGIN:g}" height="{len(rows) * _LINE_HEIGHT + 2 * _MARGIN}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="monospace" font-size="14">'
    return "\n".join([head, f'<rect {size} rx="8" fill="#0d1117"/>', *rows, "</svg>\n"])


if __name__ == "__main__":
    PICTURE.write_text(picture(), "utf-8")
