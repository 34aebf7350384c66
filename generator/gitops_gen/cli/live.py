"""The options of the commands that read a running cluster."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from gitops_gen.state.live import Source

saved_objects = click.Path(dir_okay=False, path_type=Path)


def kubectl_options(function: Callable[..., None]) -> Callable[..., None]:
    function = click.option(
        "--context",
        metavar="NAME",
        help="The kubeconfig context of the cluster to read. The default is the current context.",
    )(function)
    kubeconfig = click.option(
        "--kubeconfig",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="The kubeconfig file of the cluster to read. The default is the file that kubectl uses.",
    )
    return kubeconfig(function)


def source_of(file: Path | None, kubeconfig: Path | None, context: str | None) -> Source:
    from gitops_gen.state.live import FileSource, LiveSource
    from gitops_gen.support.programs.kubectl import Kubectl

    if file and (kubeconfig or context):
        raise click.UsageError("--kubeconfig and --context cannot be used with a file of saved objects")
    return FileSource(file) if file else LiveSource(Kubectl(kubeconfig, context))
