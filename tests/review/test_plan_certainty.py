"""How text and Markdown show a change that is not certain, for one cluster and for a fleet."""

import re

import click
import pytest

from gitops_gen.cli import plan_formats
from gitops_gen.cli.fleet import plan_formats as fleet_plan
from gitops_gen.fleet.summary import Summary
from gitops_gen.plan import Change, Level, Plan
from gitops_gen.state.findings import Leftover

CHECK = "Read the chart's release notes."
FORMATS = {
    "text": plan_formats.text,
    "markdown": plan_formats.markdown,
    "fleet text": lambda plan: fleet_plan.text(Summary([plan], [], [])),
    "fleet markdown": lambda plan: fleet_plan.markdown(Summary([plan], [], [])),
}


def plan_of(*changes, notes=(), leftovers=()):
    return Plan("demo", "HEAD", list(changes), list(notes), list(leftovers), [], [])


def change(level, check="", causes=("values changed",), **more):
    return Change(level, "add-on web", "gets new values", 0, list(causes), check=check, **more)


@pytest.mark.parametrize("style", FORMATS)
def test_the_word_safe_is_only_for_what_is_certain(style):
    assert "safe" in FORMATS[style](plan_of(change(Level.SAFE)))
    shown = FORMATS[style](plan_of(change(Level.SAFE, CHECK)))
    assert "safe" not in shown and "not certain" in shown and CHECK in shown


@pytest.mark.parametrize("style", FORMATS)
def test_what_to_check_outlasts_any_number_of_causes(style):
    shown = FORMATS[style](plan_of(change(Level.DISRUPTIVE, CHECK, [f"cause {n}" for n in range(9000)])))
    assert "disruptive, not certain" in shown and CHECK in shown


def test_the_layout_of_text():
    plan = plan_of(change(Level.BLOCKED, CHECK, id="a:b"), change(Level.SAFE, CHECK), change(Level.SAFE))
    assert click.unstyle(plan_formats.text(plan)).splitlines()[2:] == [
        "blocked, not certain  add-on web: gets new values",
        "               values changed",
        f"               {CHECK}",
        "               to make this change anyway, add a:b to review.accept",
        "not certain  add-on web: gets new values",
        "               values changed",
        f"               {CHECK}",
        "safe         add-on web: gets new values",
        "               values changed",
    ]


@pytest.mark.parametrize("style", ["markdown", "fleet markdown"])
@pytest.mark.parametrize(
    ("changes", "heading"),
    [
        ([], "none"),
        ([change(Level.SAFE)], "safe"),
        ([change(Level.SAFE), change(Level.SAFE, CHECK)], "not certain"),
        ([change(Level.DISRUPTIVE, CHECK), change(Level.SAFE)], "disruptive, not certain"),
        ([change(Level.DESTRUCTIVE), change(Level.SAFE, CHECK)], "destructive"),
    ],
)
def test_the_heading(style, changes, heading):
    assert FORMATS[style](plan_of(*changes)).splitlines()[0].partition(": ")[2] == heading


@pytest.mark.parametrize("style", FORMATS)
def test_users_text_stays_text(style):
    text = "a|b <img src=x> @all\nINJECTED \x1b[2J"
    plan = plan_of(
        Change(Level.SAFE, text, text, 0, [text], check=text), notes=[text], leftovers=[Leftover(text, "ls")]
    )
    shown = FORMATS[style](plan)
    assert "\x1b[2J" not in shown and "\nINJECTED" not in shown
    if "markdown" in style:
        header, _, row = (line for line in shown.splitlines() if line.startswith("|"))
        assert len(re.findall(r"(?<!\\)\|", row)) == header.count("|")
        assert "<br>a\\|b \\<img src=x\\> `@all`" in row  # the check, which follows the causes
