"""Finding out whether a chart's output depends on the current time.

Two renders in a row do not show such a dependence, because they have the same date, and Helm's clock cannot be set.
So a chart that calls a clock function is rendered again with those calls rewritten. Only a difference in the objects
counts: a date in NOTES.txt, in a branch that is off, or in a default that a value replaces does no harm.
"""

from __future__ import annotations

import io
import re
import tarfile
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from gitops_gen.support.charts.chart import NOT_AN_ARCHIVE, Release

if TYPE_CHECKING:
    from gitops_gen.support.charts.renderer import Rendering

Rewrite = Callable[[re.Match[str]], str]

# The first form is a string in a template that is itself in double quotes, as in values.yaml.
_STRING = r'\\"[^"\n]*\\"|"(?:[^"\\\n]|\\.)*+"|`[^`]*+`'
_ACTION = re.compile(rf"\{{\{{(?:(?:- )?/\*(?s:.*?)\*/)?(?:{_STRING}|[^{{}}\"`])*+\}}\}}")
_CALL = re.compile(
    rf"{_STRING}|/\*(?s:.*?)\*/|(?<![\w.$])(?:(?P<clock>now|ago)\b|(?P<html>htmlDate(?:InZone)?)\b"
    rf"|(?P<date>date(?:InZone|_in_zone)?)\s+(?P<layout>{_STRING}|[$.][\w.]*))"
)
_WORDS = re.compile(rb"now|ago|date|Date")
# About forty and a half years back and forward, so that every part of the date and of the time differs.
_SHIFTS = ("-355092h31m17s", "355092h31m17s")
_MARK = "gitops-gen-clock"


def templates_that_read_it(release: Release, usual: Rendering, render: Callable[[Release], Rendering]) -> list[str]:
    """Return the templates whose output depends on the clock.

    `usual` is what `render` gives for the unchanged release.
    """
    # Given anything but a time, such as a missing value, `date` formats the current time.
    if (probe := _rewritten(release, _with_nanoseconds)) and (varying := render(probe).varying):
        return list(varying)
    for shift in _SHIFTS:
        if not (probe := _rewritten(release, _shifted(shift))):
            break
        if (moved := render(probe)) != usual:
            # The rewritten text may only have been copied to the output, as a template for another program is.
            trap = _rewritten(release, _failing)
            if not (trap and _MARK in render(trap).failure):
                break
            differing = [one for one in usual.documents if one not in moved.documents]
            differing += [one for one in moved.documents if one not in usual.documents]
            return sorted({document.source for document in differing})
    return []


def _with_nanoseconds(call: re.Match[str]) -> str:
    if call["html"]:
        return call["html"].replace("htmlD", "d") + " `.000000000`"
    return f"{call['date']} (print `.000000000 ` {call['layout']})" if call["date"] else call[0]


def _shifted(shift: str) -> Rewrite:
    calls = {"now": f"(now | dateModify `{shift}`)", "ago": "typeOf"}
    return lambda call: calls.get(call["clock"], call[0])


def _failing(call: re.Match[str]) -> str:
    return f"(fail `{_MARK}`)" if call["clock"] else call[0]


def _rewritten(release: Release, rewrite: Rewrite) -> Release | None:
    """Return the release with its clock calls rewritten, or None if nothing changes.

    Values and plain files are rewritten too, because `tpl` runs them as templates.
    """
    files = {name: _in_file(name, content, rewrite) for name, content in release.chart.files.items()}
    values = _in_values(release.values, rewrite)
    if files == release.chart.files and values == release.values:
        return None
    return replace(release, chart=replace(release.chart, files=files), values=values)


def _in_text(text: str, rewrite: Rewrite) -> str:
    return _ACTION.sub(lambda action: _CALL.sub(rewrite, action[0]), text)


def _in_values(values: Any, rewrite: Rewrite) -> Any:
    if isinstance(values, dict):
        return {key: _in_values(value, rewrite) for key, value in values.items()}
    if isinstance(values, list):
        return [_in_values(value, rewrite) for value in values]
    return _in_text(values, rewrite) if isinstance(values, str) else values


def _in_file(name: str, content: bytes, rewrite: Rewrite) -> bytes:
    if name.endswith(".tgz") and name.split("/")[-2:-1] == ["charts"]:
        return _in_subchart(content, rewrite)
    if name.endswith("/NOTES.txt") or b"{{" not in content or not _WORDS.search(content):
        return content
    return _in_text(content.decode("latin-1"), rewrite).encode("latin-1")


def _in_subchart(archive: bytes, rewrite: Rewrite) -> bytes:
    packed, has_changed = io.BytesIO(), False
    try:
        with (
            tarfile.open(fileobj=io.BytesIO(archive)) as old,
            tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as new,
        ):
            for member in old:
                if member.isfile() and (stream := old.extractfile(member)):
                    content = stream.read()
                    changed = _in_file(member.name, content, rewrite)
                    member.size, has_changed = len(changed), has_changed or changed != content
                    new.addfile(member, io.BytesIO(changed))
    except NOT_AN_ARCHIVE:  # Helm has rendered the chart, so it ignores this file
        return archive
    return packed.getvalue() if has_changed else archive
