"""Where an add-on's chart comes from: gitops-gen's bundle, a folder, a vendored copy, or only a reference."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from gitops_gen.errors import InputError, Location, Problem, did_you_mean
from gitops_gen.model.layout import RENDERED
from gitops_gen.model.lock import ChartPin
from gitops_gen.render.objects.chart_secrets import login_of, secret_values
from gitops_gen.spec import Config
from gitops_gen.spec.addons import Addon
from gitops_gen.spec.remote_charts import fetched_from, is_remote, remote_chart
from gitops_gen.support import paths
from gitops_gen.support.charts import Chart
from gitops_gen.support.charts.chart import bundled, bundled_names, read_folder
from gitops_gen.support.conflicts import conflict_line, refuse_conflict


class Wanted(NamedTuple):
    """A remote chart that an add-on asks for."""

    addon: str
    chart: Chart
    repo: str  # where to fetch the chart. The pin keeps the original URL, so a new mirror changes no vendored chart
    must_be_vendored: bool
    pin: ChartPin | None  # the pin of the copy in charts/, which may be of another version
    root: Path  # the repository that has that copy

    @property
    def is_pinned(self) -> bool:
        return self.pin is not None and self.pin == replace(
            self.pin, name=self.chart.name, version=self.chart.version, repo=self.chart.repo
        )


Pull = Callable[[Wanted], Chart | None]  # it returns the downloaded chart, or None if it downloads nothing


@dataclass(frozen=True)
class ChartSources:
    pins: dict[str, ChartPin]
    pull: Pull | None = None

    def chart_of(self, config: Config, addon: Addon) -> Chart | None:
        name = addon.name
        path = ("addons", name)
        if not addon.chart:
            return None
        if addon.is_bundled:
            for key, value in (("repo", addon.repo), ("version", addon.version)):
                if value:
                    hint = "To use another chart, set chart too. To use another image, set values.image.tag."
                    message = f"this add-on's chart comes with gitops-gen, so its {key} cannot be set"
                    raise InputError(config.problem((*path, key), message, hint))
            if addon.chart not in (known := bundled_names()):
                message = f"the blueprint asks for a bundled chart called {addon.chart}, which does not exist"
                raise InputError(config.problem(path, message, did_you_mean(addon.chart, known)))
            return bundled(addon.chart)
        if not is_remote(addon):
            return _local(config, path, addon.chart)
        chart = remote_chart(config, addon)
        repo = fetched_from(config, chart)
        if secret_values(config, name):  # only the engine can read these values, so the chart is never vendored
            return replace(chart, repo=repo)
        reason = _why_not_referenced(config, addon)
        pin = self.pins.get(name)
        wanted = Wanted(name, chart, repo, bool(reason), pin if pin and pin.repo else None, config.root)
        if self.pull and (pulled := self.pull(wanted)):
            return pulled
        if wanted.pin:
            return _vendored(config, wanted, wanted.pin)
        if reason:
            message = f"{reason} needs the objects of the chart {chart.name}, which is not vendored"
            raise InputError(config.problem(path, message, "Run: gitops-gen vendor"))
        return replace(chart, repo=repo)


def _why_not_referenced(config: Config, addon: Addon) -> str:
    if addon.side == "management":
        return "the engine none" if config.keys["gitops"]["engine"] == "none" else ""
    if addon.delivery == "helm" and login_of(config, addon.name):
        return "install.sh, which cannot sign in with a Secret,"
    return "the delivery crs" if addon.delivery == "crs" else ""


def _local(config: Config, path: tuple[str, str], written: str) -> Chart:
    folder = PurePosixPath(written).as_posix()
    if not paths.is_inside(config.root, folder):
        raise InputError(
            config.problem(
                (*path, "chart"), f"{written} is outside the repository", "Copy the chart into the repository."
            )
        )
    if folder.partition("/")[0] in (".", RENDERED) or not (config.root / folder / "Chart.yaml").is_file():
        hint = "Name a folder of this repository that has a Chart.yaml. For a remote chart, set repo and version."
        raise InputError(config.problem((*path, "chart"), f"there is no chart at {written}", hint))
    chart = Chart(PurePosixPath(folder).name, folder=folder, files=read_folder(config.root, folder))
    for name, content in chart.files.items():
        # A Markdown page may quote a conflict, and git mergetool keeps one in a .orig file.
        if not name.endswith((".md", ".orig")):
            refuse_conflict(content, f"{folder}/{name}")
    return chart


def _vendored(config: Config, wanted: Wanted, pin: ChartPin) -> Chart:
    chart, path = wanted.chart, ("addons", wanted.addon)
    if not wanted.is_pinned:
        message = (
            f"{chart.folder} holds {pin.name} {pin.version} from {pin.repo}, "
            "but this add-on asks for another chart, version or repo"
        )
        raise InputError(config.problem((*path, "version"), message, "Run: gitops-gen vendor"))
    chart = replace(chart, files=read_folder(config.root, chart.folder))
    if chart.digest != pin.digest:
        hint = (
            "Restore the chart with: gitops-gen vendor --force\n"
            "To change what the chart renders, use the add-on's values or patches/."
        )
        for name, content in chart.files.items():
            if line := conflict_line(content):
                at = Location(f"{chart.folder}/{name}", line)
                raise InputError(Problem("this file has a merge conflict", at, hint=hint))
        raise InputError(Problem("this chart does not match its digest in the lock", Location(chart.folder), hint=hint))
    return chart
