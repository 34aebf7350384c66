"""`gitops-gen import`."""

from __future__ import annotations

import os
import shlex
from collections import defaultdict
from pathlib import Path
from typing import Any

import click

from gitops_gen import scaffold
from gitops_gen.cli.common import printable, warn
from gitops_gen.cli.live import kubectl_options
from gitops_gen.review.needed_secrets import needed_secrets
from gitops_gen.scaffold import importing
from gitops_gen.scaffold.importing import reading
from gitops_gen.scaffold.importing.selection import Selection, select
from gitops_gen.spec.layers.settings import Setting
from gitops_gen.support.programs.kubectl import Kubectl
from gitops_gen.support.words import counted


@click.command("import")
@click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--live", is_flag=True, help="Read the objects from the management cluster, instead of from files.")
@click.option(
    "--cluster",
    default="",
    metavar="NAME",
    help="The name of the Cluster to import. It is required with --live, or if the files hold several Clusters.",
)
@click.option("--namespace", default="", metavar="NS", help="The namespace of the Cluster. It is required with --live.")
@kubectl_options
@click.option(
    "--output",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder in which to create the repository.  [default: ./NAME]",
)
@click.option(
    "--engine", metavar="E", help="The engine that applies the repository: argocd (the default), flux or none."
)
@click.option("--repo-url", metavar="URL", help="The git URL to which you will push the repository.")
@click.option(
    "--set",
    "assignments",
    metavar="KEY=VALUE",
    multiple=True,
    help="Set a key of cluster.yaml to a YAML value. You can repeat this option.",
)
@click.option("--no-git", is_flag=True, help="Do not initialise git or make a first commit.")
def command(files: tuple[Path, ...], live: bool, cluster: str, namespace: str, **flags: Any) -> None:
    """Create a repository for a Cluster API cluster that already runs.

    Each FILE is a file or a folder of the cluster's manifests. The command changes nothing in the cluster, and writes
    no Secret. The repository's first sync replaces no machine.

    \b
    Examples:
      gitops-gen import cluster.yaml class.yaml --output prod
      gitops-gen import --live --cluster prod --namespace fleet --context management --engine flux
    """
    if live == bool(files):
        raise click.UsageError("give either files or --live")
    if live and not (cluster and namespace):
        raise click.UsageError("--live needs --cluster and --namespace")
    if not live and (flags["kubeconfig"] or flags["context"]):
        raise click.UsageError("--kubeconfig and --context can be used only with --live")
    kubectl = Kubectl(flags["kubeconfig"], flags["context"])
    given, sees_all = reading.from_cluster(kubectl, namespace, cluster) if live else (reading.from_files(files), True)
    selection = select(given, cluster, namespace, is_live=live, sees_all=sees_all)
    named = (("gitops.engine", "--engine", flags["engine"]), ("gitops.repoURL", "--repo-url", flags["repo_url"]))
    settings = [Setting.of(key, value, flag) for key, flag, value in named if value is not None]
    settings += map(Setting.parse, flags["assignments"])
    request = scaffold.Request(settings, output=flags["output"], use_git=not flags["no_git"])
    _report(selection, importing.create(selection, given, request), is_live=live)


def _report(selection: Selection, imported: importing.Imported, *, is_live: bool) -> None:
    created, by_kind, by_reason = imported.created, defaultdict(list), defaultdict(list)
    where = os.path.relpath(created.root)
    where = str(created.root) if where.startswith("..") else where
    for manifest in selection.kept:
        by_kind[manifest.identity.kind].append(manifest.identity.name)
    for name, reason in selection.left_out.items():
        by_reason[reason].append(f"{name.kind} {name.name}")
    made = ["Controllers keep managing the objects that they made, such as Machines and MachineSets."] * is_live
    secrets = (one for one in needed_secrets(created.generated.build) if one.cluster == "management")
    sections = {
        f"Kept in {where}/imported": [f"{kind}: {', '.join(names)}" for kind, names in by_kind.items()],
        "Left out": [*(f"{', '.join(names)}: {reason}" for reason, names in by_reason.items()), *made],
        "Secrets that must stay on the management cluster": [f"{one.namespace}/{one.name}" for one in secrets],
    }
    click.echo(printable(f"Imported the {selection.cluster.identity}, with {counted(len(selection.kept), 'object')}."))
    for title, lines in ((title, lines) for title, lines in sections.items() if lines):
        click.echo(f"\n{click.style(printable(f'{title}:'), bold=True)}")
        click.echo(printable("\n".join(f"  {line}" for line in lines)))
    warn(created.warnings)
    click.echo(f"\n{click.style('Before the first sync:', bold=True)}")
    click.echo(printable(imported.hand_over.replace("```sh\n", "").replace("```\n", "").strip()))
    click.echo(f"\nNext: cd {shlex.quote(where)}, run gitops-gen plan --live, and follow README.md.")
