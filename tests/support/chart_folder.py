"""Upstream's charts, packaged by whoever runs the tests, and a repository on loopback that serves them."""

import functools
import os
import subprocess
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from gitops_gen.support import yamlio
from gitops_gen.support.charts.chart import read_archive
from gitops_gen.support.kube.merge import merge_values
from support.https import Quiet, Running
from support.programs import program


class _Files(Quiet, SimpleHTTPRequestHandler):
    pass


def packaged_charts():
    if not (folder := os.environ.get("GITOPS_GEN_CHARTS")):
        pytest.skip("set GITOPS_GEN_CHARTS to a folder of packaged charts")
    return Path(folder)


def serving(archives, folder):
    """A server for a `with` block, whose `url` is a chart repository."""
    for archive in archives:
        (folder / archive.name).symlink_to(archive)
    subprocess.run([program("helm"), "repo", "index", folder], check=True)
    server = Running(("127.0.0.1", 0), functools.partial(_Files, directory=folder))
    server.url = f"http://127.0.0.1:{server.server_port}"
    return server


def unknown_keys(folder, values):
    """The paths in `values` that the chart in `folder` neither declares nor reads."""
    templates = "".join(path.read_text() for path in folder.rglob("templates/**/*") if path.is_file())
    return [path for path in _undeclared(_defaults(folder), values, "") if f".Values{path}" not in templates]


def _defaults(folder):
    def of(files):
        return yamlio.load(files.get("values.yaml", b"")) or {}

    inner = {}
    for path in folder.glob("charts/*"):
        files = read_archive(path) if path.is_file() else {one.name: one.read_bytes() for one in path.glob("*.yaml")}
        inner[yamlio.load(files["Chart.yaml"])["name"]] = of(files)
    return merge_values(inner, of({"values.yaml": (folder / "values.yaml").read_bytes()}))


def _undeclared(defaults, values, path):
    """Below an empty map or a null, a chart takes any key."""
    for key, value in values.items() if isinstance(values, dict) and isinstance(defaults, dict) and defaults else ():
        if key in defaults:
            yield from _undeclared(defaults[key], value, f"{path}.{key}")
        elif not path.endswith("nodeSelector"):
            yield f"{path}.{key}"
