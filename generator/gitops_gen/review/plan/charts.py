"""What a change to an add-on's chart does. Git has no objects to compare for a chart that is not vendored."""

from __future__ import annotations

from gitops_gen.engines import CONTROLLERS
from gitops_gen.model.delivered import Delivered
from gitops_gen.model.layout import DeliverableKey
from gitops_gen.state.comparison import Comparison, State
from gitops_gen.state.diff import field_diffs
from gitops_gen.state.findings import Change, Level
from gitops_gen.support.charts.versions import is_lower

_VENDOR = "To see the chart's objects in the plan, run: gitops-gen vendor"
_CHECK_VALUES = f"Check how the new values change the chart's objects. {_VENDOR}"
_CHECK_VERSION = f"Check the chart's notes on upgrading between these versions. {_VENDOR}"
_CHECK_DOWNGRADE = "Check that the older version can read the data and the CRDs that the newer one has written."
_NEEDED = ", and nodes depend on this add-on"


def installation(now: Delivered, subject: str) -> Change:
    if not now.release:
        return Change(Level.SAFE, subject, "is installed")
    causes = [f"chart {now.release.address} {now.release.version}"]
    level, ending = (Level.DISRUPTIVE, _NEEDED) if now.critical else (Level.SAFE, "")
    return Change(level, subject, f"is installed{ending}", 0, causes, check=f"Check what the chart installs. {_VENDOR}")


def change_of(comparison: Comparison, deliverable: DeliverableKey, subject: str) -> Change | None:
    """Return the change to the chart of an add-on that exists both before and after, if there is a change."""
    was, now = comparison.before.lock.units[deliverable], comparison.after.lock.units[deliverable]
    before, after = _parts(comparison.before, deliverable), _parts(comparison.after, deliverable)
    comparable = {key: value for key, value in after.items() if key in before or key == "values"}
    changed = {diff.path: diff for diff in field_diffs({key: before.get(key) for key in comparable}, comparable)}
    causes = ["values changed" if path == "values" else diff.brief() for path, diff in changed.items()]
    if reinstallation := _reinstallation(comparison, deliverable, was, now):
        return Change(reinstallation[0], subject, reinstallation[1], 0, causes)
    is_same_chart = comparison.before.lock.chart_name(deliverable) == comparison.after.lock.chart_name(deliverable)
    if is_same_chart and "version" in changed and is_lower(after["version"], before["version"]):
        effect = f"is downgraded from {before['version']} to {after['version']}"
        return Change(Level.DISRUPTIVE, subject, effect, 0, causes, check=_CHECK_DOWNGRADE)
    if not (was.release or now.release) or changed.keys() <= {"namespace"}:
        return None
    ending = _NEEDED if now.critical else ""
    if "version" in changed or not is_same_chart:
        effect = f"gets another {'version of its chart' if is_same_chart else 'chart'}{ending}"
        return Change(Level.DISRUPTIVE, subject, effect, 0, causes, check=_CHECK_VERSION)
    level = Level.DISRUPTIVE if now.critical else Level.SAFE
    if "values" in changed:
        return Change(level, subject, f"gets new values{ending}", 0, causes, check=_CHECK_VALUES)
    check = f"Check that the new repository has the same chart. {_VENDOR}"
    return Change(level, subject, f"gets its chart from another repository{ending}", 0, causes, check=check)


def _reinstallation(
    comparison: Comparison, deliverable: DeliverableKey, was: Delivered, now: Delivered
) -> tuple[Level, str] | None:
    fetcher = comparison.after.fetcher(deliverable)
    is_swapped = (
        fetcher != "" and fetcher == comparison.before.fetcher(deliverable) and now.is_another_release_than(was)
    )
    has_moved = was.namespace != now.namespace and (
        was.release or comparison.before.is_installed_by_script(deliverable)
    )
    if is_swapped and (controller := CONTROLLERS.get(fetcher)) and controller.runs_helm:
        effect = f"is uninstalled by {controller.title}, which runs the chart's delete hooks, and installed again"
        return (Level.DESTRUCTIVE, effect + _NEEDED) if was.critical else (Level.DISRUPTIVE, effect)
    effect = "is installed a second time, beside the old installation"
    return (Level.DISRUPTIVE, effect) if is_swapped or has_moved else None


def _parts(state: State, deliverable: DeliverableKey) -> dict[str, str]:
    way, parts = state.lock.units[deliverable], {}
    if release := way.release:
        parts = {"chart": release.address, "version": release.version, "values": release.values_digest}
    elif pin := state.lock.charts.get(deliverable.name):
        parts = {"chart": f"{pin.repo}/{pin.name}", "version": pin.version}
    return parts | {"namespace": way.namespace}
