"""Rendering releases into objects. `render_all` holds both speed-ups: the cache and the batches."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gitops_gen import __version__
from gitops_gen.errors import HostError, InputError
from gitops_gen.support.cache import read_entry, write_entry
from gitops_gen.support.charts.batch import can_batch, render_together
from gitops_gen.support.charts.chart import Release, oversized
from gitops_gen.support.charts.clock import templates_that_read_it
from gitops_gen.support.charts.output import Document, NotTextError, documents
from gitops_gen.support.disk import temporary_folder
from gitops_gen.support.paths import cache_dir
from gitops_gen.support.programs.finder import find, fingerprint
from gitops_gen.support.programs.process import broken
from gitops_gen.support.programs.stopping import map_in_threads


class Rendering(NamedTuple):
    """The documents that a release rendered, or the reason why it rendered none."""

    documents: list[Document]
    failure: str = ""
    hint: str = ""
    varying: tuple[str, ...] = ()  # the templates that differed between two renders


def render_all(releases: Sequence[Release], *, threads: int | None = None) -> list[Rendering]:
    """Return one rendering per release, the same as Helm would give for each release alone."""
    helm = fingerprint("helm") if releases else ""
    keys = [_key(release, helm) for release in releases]
    done: dict[str, Rendering] = {}
    groups: dict[object, dict[str, Release]] = defaultdict(dict)
    for key, release in dict(zip(keys, releases, strict=True)).items():
        if (cached := _from_cache(key)) is not None:
            done[key] = Rendering(cached)
        elif can_batch(release):
            groups[release.chart, release.name, release.namespace, release.kube_version][key] = release
        else:
            groups[key][key] = release
    if groups:
        import gitops_gen.support.programs.helm  # noqa: F401  (once, before the threads need it)

        for renderings in map_in_threads(_render_group, groups.values(), threads or os.cpu_count()):
            done |= renderings
    return [done[key] for key in keys]


def render_alone(release: Release) -> Rendering:
    from gitops_gen.support.programs import helm

    if problem := oversized(release.chart):
        return Rendering([], str(problem))
    with temporary_folder() as folder:
        chart = release.chart.write(Path(folder, "chart"))
        try:
            first, *second = (
                documents(
                    helm.template(
                        chart,
                        release.name,
                        release.namespace,
                        release.kube_version,
                        release.values,
                        release.api_versions,
                    )
                )
                for _ in range(1 if release.chart.bundled else 2)
            )
        except helm.HelmError as error:
            return Rendering([], f"Helm cannot render the chart {release.chart.name}: {error}".replace(folder, ""))
        except NotTextError as error:
            failure = f"{release.chart.folder}/{error} renders something that is not UTF-8 text"
            return Rendering([], failure, "Save that file, and every file that it includes, as UTF-8.")
        except InputError as error:
            reason = error.problems[0].message
            return Rendering([], f"the chart {release.chart.name} renders YAML that cannot be read: {reason}")
    if release.chart.bundled and not first:  # a bundled chart renders some object whatever its values are
        raise broken(find("helm"), f"rendered no objects for the bundled chart {release.chart.name}")
    if second and first != second[0]:
        sources = sorted({document.source for document in first if document not in second[0]})
        failure = f"the chart {release.chart.name} renders differently each time, in {', '.join(sources)}"
        hint = "Set the values that the chart generates, such as passwords, or name an existing Secret."
        return Rendering([], failure, hint, tuple(sources))
    return Rendering(first)


def _render_for_any_day(release: Release) -> Rendering:
    rendering = render_alone(release)
    if rendering.failure or release.chart.bundled:
        return rendering
    if sources := ", ".join(templates_that_read_it(release, rendering, render_alone)):
        failure = f"the chart {release.chart.name} renders differently each time, in {sources}, as it reads the clock"
        hint = "Set the value that the chart takes from the clock, or turn that part of the chart off."
        return Rendering([], failure, hint)
    return rendering


def _render_group(group: dict[str, Release]) -> dict[str, Rendering]:
    releases = list(group.values())
    together = render_together(releases) if len(releases) > 1 else None
    renderings = map(_render_for_any_day, releases) if together is None else map(Rendering, together)
    done = dict(zip(group, renderings, strict=True))
    for key, rendering in done.items():
        if not rendering.failure:
            _to_cache(key, rendering.documents)
    return done


def _key(release: Release, helm: str) -> str:
    inputs = [__version__, helm, release.chart.digest, release.name, release.namespace, release.kube_version]
    return hashlib.sha256(
        json.dumps([inputs, release.values, release.api_versions], sort_keys=True).encode()
    ).hexdigest()


def _entry(key: str) -> Path:
    return cache_dir() / "charts" / key[:2] / key


def _from_cache(key: str) -> list[Document] | None:
    content = read_entry(_entry(key))
    return None if content is None else [Document(*pair) for pair in json.loads(content)]


def _to_cache(key: str, rendered: list[Document]) -> None:
    content = json.dumps(rendered).encode()
    if b'"kind": "Secret"' in content:  # the render may yet be refused for this Secret, so keep no copy on disk
        return
    with contextlib.suppress(HostError):  # an unwritable cache only costs time
        write_entry(_entry(key), content)
