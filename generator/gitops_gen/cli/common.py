"""What the commands share: the repository argument, and how results and failures are printed."""

from __future__ import annotations

import contextlib
import errno
import json
import logging
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gitops_gen.errors import GitopsGenError, HostError, Problem, host_problem
from gitops_gen.support.paths import find_repository
from gitops_gen.support.words import counted

if TYPE_CHECKING:
    from gitops_gen.pipeline import Outcome
    from gitops_gen.spec.cluster import ClusterSpec

repository = click.argument(
    "root",
    metavar="[DIR]",
    required=False,
    type=click.Path(path_type=Path),
    callback=lambda context, _, folder: None if context.resilient_parsing else find_repository(folder),
)


def format_option(*choices: str) -> Callable[[Any], Any]:
    return click.option(
        "--format",
        "style",
        type=click.Choice(choices),
        default=choices[0],
        show_default=True,
        help="The format in which to print the result.",
    )


def render_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add `--force`, `--upgrade` and `--drop-retired` to a command that renders one repository or a fleet."""
    for flag, meaning in (
        (
            "--drop-retired",
            "Remove what was kept so that an earlier removal could sync, such as a retired pool's class and "
            "templates. Commit the result by itself.",
        ),
        ("--upgrade", "Let a newer gitops-gen change machine templates, which can replace machines."),
        ("--force", "Overwrite generated files that were edited by hand, keeping copies, and rebuild a damaged lock."),
    ):
        function = click.option(flag, is_flag=True, help=meaning)(function)
    return function


class _Progress(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(record.getMessage(), err=True)


@contextlib.contextmanager
def reporting() -> Iterator[None]:
    """Print progress, clean up on SIGTERM or SIGHUP, and turn a failure into its printed problems and exit code."""
    logger, handler = logging.getLogger("gitops_gen"), _Progress()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    is_main = threading.current_thread() is threading.main_thread()
    previous = {number: signal.signal(number, _stop) for number in (signal.SIGTERM, signal.SIGHUP) if is_main}
    try:
        yield
    except GitopsGenError as error:
        warn(error.causes)
        click.echo(printable(str(error)), err=True)
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        click.echo("interrupted", err=True)
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        raise
    except OSError as error:
        is_output = error.filename is None and error.errno == errno.ENOSPC  # every other write names its folder
        problem = Problem(f"gitops-gen cannot write the output: {error.strerror}") if is_output else host_problem(error)
        click.echo(printable(str(problem)), err=True)
        sys.exit(HostError.exit_code)
    finally:
        logger.removeHandler(handler)
        for number, earlier in previous.items():
            signal.signal(number, earlier)


def _stop(number: int, _frame: object) -> None:
    sys.exit(128 + number)


def printable(text: str) -> str:
    """Return `text` with its control characters escaped, so that a user's text cannot control the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def warn(problems: Iterable[Problem]) -> None:
    for problem in dict.fromkeys(problems):
        click.echo(f"{click.style('warning:', fg='yellow')} {printable(str(problem))}", err=True)


def specified(root: Path) -> ClusterSpec:
    """Return the specification of the cluster at `root`, after printing the warnings about its settings."""
    from gitops_gen import pipeline
    from gitops_gen.spec.accepted import sift

    spec = pipeline.specify(pipeline.configure(root))
    warn(sift(spec.config.warnings, spec.config.source).unread)
    return spec


def print_table(heads: Sequence[str], rows: Iterable[Sequence[str | None]]) -> None:
    """Print the rows in aligned columns. An empty cell gets a dash, unless it is in the last column."""
    lines = [heads, *([*(printable(cell or "-") for cell in row[:-1]), printable(row[-1] or "")] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo("  ".join(map(str.ljust, line, widths)).rstrip())


def print_json(data: Any) -> None:
    click.echo(json.dumps(data, indent=2))


def print_backup(folder: Path | None) -> None:
    if folder:
        click.echo(printable(f"Copies of the hand-edited files are in {folder}"), err=True)


def print_outcome(outcome: Outcome) -> None:
    changes = outcome.changes
    warn(outcome.generated.warnings)
    print_backup(outcome.backup)
    marks = {name: "A" if name in changes.added else "M" for name in changes.write} | dict.fromkeys(changes.delete, "D")
    for name in sorted(marks) if len(marks) <= 40 else ():
        click.echo(f"{marks[name]} {name}")
    summary = f"Wrote {counted(len(changes.write), 'file')}" + (
        f", removed {len(changes.delete)}" if changes.delete else ""
    )
    click.echo(f"{summary}." if changes else "Up to date.")
    if pools := outcome.generated.lock.retired:
        kept = ", ".join(pools)
        click.echo(
            f"The class and templates of each retired pool stay in git: {kept}. Once the removal has synced, run: "
            "gitops-gen render --drop-retired"
        )
