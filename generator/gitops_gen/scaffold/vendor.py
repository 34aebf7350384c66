"""`vendor`, which pulls remote charts into charts/ and folders from git into vendored/, to be checked and reviewed."""

from __future__ import annotations

import functools
import logging
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from gitops_gen import pipeline
from gitops_gen.errors import CheckError, HostError, InputError, Location, Problem, did_you_mean
from gitops_gen.model import lock
from gitops_gen.render import files
from gitops_gen.render.objects.chart_secrets import secret_values
from gitops_gen.render.objects.chart_sources import Wanted
from gitops_gen.render.vendored import copies
from gitops_gen.spec import layers
from gitops_gen.spec.layers.git_sources import GitSource
from gitops_gen.spec.remote_charts import is_remote
from gitops_gen.support.charts import Chart
from gitops_gen.support.charts.chart import read_folder
from gitops_gen.support.programs import git_remote


@dataclass
class Puller:
    """Downloads a chart or a folder once, however many add-ons and clusters want it."""

    pulled: dict[tuple[str, str, str], dict[str, bytes]] = field(default_factory=dict)
    fetched: dict[tuple[str, str, str], tuple[str, dict[str, bytes]]] = field(default_factory=dict)

    def pull(self, wanted: Wanted) -> Chart:
        chart = wanted.chart
        key = (wanted.repo, chart.name, chart.version)
        if key not in self.pulled:
            logging.getLogger("gitops_gen").info("vendoring %s %s from %s", chart.name, chart.version, wanted.repo)
            self.pulled[key] = _download(wanted)
        return replace(chart, files=self.pulled[key])

    def when_needed(self, wanted: Wanted) -> Chart | None:
        """Pull the chart only if the cluster could not be rendered without doing so."""
        return self.pull(wanted) if (wanted.must_be_vendored or wanted.pin) and not wanted.is_pinned else None

    def unless_intact(self, wanted: Wanted, only: Collection[str] = (), *, update: bool = False) -> Chart | None:
        """Pull the chart unless the repository has an intact copy.

        `only` names the add-ons to pull. With `update`, a referenced chart stays referenced unless it must be vendored.
        """
        chart, pin = wanted.chart, wanted.pin
        if (only and wanted.addon not in only) or (update and not (pin or wanted.must_be_vendored)):
            return None
        if not (pin and wanted.is_pinned):
            return self.pull(wanted)
        found = read_folder(wanted.root, chart.folder)
        if replace(chart, files=found).digest == pin.digest:
            return None
        if (pulled := self.pull(wanted)).digest != pin.digest:
            message = (
                f"the chart {chart.name} {chart.version} at {wanted.repo} no longer matches the digest in the lock"
            )
            hint = (
                f"Find out why the chart changed. To accept the new files, remove charts.{wanted.addon} from the lock "
                "and run: gitops-gen vendor"
            )
            raise CheckError(Problem(message, key=f"addons.{wanted.addon}", hint=hint))
        if strangers := sorted(found.keys() - pulled.files.keys()):
            places = (Location(f"{chart.folder}/{name}") for name in strangers)
            hint = f"Move the file out of {chart.folder}."
            raise InputError(*(Problem("this file is not part of the chart", at, hint=hint) for at in places))
        return pulled

    def fetch(self, source: GitSource) -> tuple[str, dict[str, bytes]]:
        if (key := (source.git, source.ref, source.path)) not in self.fetched:
            logging.getLogger("gitops_gen").info("vendoring %s from %s", source.ref, source.git)
            try:
                self.fetched[key] = git_remote.folder_at(*key)
            except (HostError, InputError) as error:
                raise type(error)(*(source.node.problem(one.message, one.hint) for one in error.problems)) from None
        return self.fetched[key]


def vendor(root: Path, *, force: bool = False, only: Collection[str] = (), update: bool = False) -> pipeline.Outcome:
    """Pull every remote chart and folder of which the repository has no intact copy, and render."""
    puller = Puller()
    with files.exclusive(root):
        vendored = copies(root, layers.read_written(root), lock.read(root, salvage=force), puller.fetch)
        pull = functools.partial(puller.unless_intact, only=only, update=update)
        options = pipeline.Options(force=force, pull=pull, vendored=vendored, home=root)
        with files.staged(root, list(vendored.pins), vendored.files) as folder:
            if only:
                _check_names(folder, only)
            return pipeline.save(root, pipeline.generate_in_place(folder, options), options)


def _check_names(root: Path, names: Collection[str]) -> None:
    spec = pipeline.specify(pipeline.configure(root))
    remote = [name for name, addon in spec.addons.items() if is_remote(addon)]
    for name in names:
        if name not in remote:
            message = f"--only: no add-on called {name} is on and has a remote chart"
            raise InputError(Problem(message, hint=did_you_mean(name, remote)))
        if secret_values(spec.config, name):
            message = "Flux reads these values when it installs the chart, so the chart cannot be vendored"
            raise InputError(
                spec.config.problem(("addons", name, "valuesFrom"), message, f"Leave {name} out of --only.")
            )


def _download(wanted: Wanted) -> dict[str, bytes]:
    from gitops_gen.support.charts import repositories

    try:
        return repositories.download(wanted.repo, wanted.chart.name, wanted.chart.version)
    except (HostError, InputError) as error:
        raise type(error)(*(replace(problem, key=f"addons.{wanted.addon}") for problem in error.problems)) from None
