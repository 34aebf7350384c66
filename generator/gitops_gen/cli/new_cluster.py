"""`gitops-gen new-cluster`."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import click

from gitops_gen import scaffold
from gitops_gen.cli import questions
from gitops_gen.cli.common import warn
from gitops_gen.engines import ENGINES
from gitops_gen.errors import InputError, Problem
from gitops_gen.model.layout import BOOTSTRAP, INSTALL_SCRIPT, RENDERED
from gitops_gen.spec.layers.settings import Setting

_KEYS = {
    "provider": "provider.name",
    "engine": "gitops.engine",
    "delivery": "gitops.delivery",
    "repo_url": "gitops.repoURL",
    "kubernetes_version": "kubernetesVersion",
}
_CI_FILES = {"github": ".github/workflows/gitops-gen.yaml", "gitlab": ".gitlab-ci.yml"}
_NOT_CREATED = "the repository was not created, and a cluster.yaml with these keys left empty is on standard output"
_FILL_IN = "Save that file, fill the keys in, and run: gitops-gen new-cluster --config FILE"
_path = click.Path(path_type=Path)


def _completing(names: Callable[[], Iterable[str]]) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    """Return a shell completer. These options are no `click.Choice`, because an own blueprint can add a provider."""
    return lambda _context, _option, start: [name for name in names() if name.startswith(start)]


@click.command("new-cluster")
@click.argument("name", required=False)
@click.option("--config", type=_path, metavar="FILE", help="Start from this cluster.yaml instead of the starter.")
@click.option("--output", type=_path, metavar="DIR", help="Create the repository in this folder.  [default: ./NAME]")
@click.option(
    "--provider",
    metavar="P",
    shell_complete=_completing(questions.providers),
    help="Use this provider: docker (default), aws, gcp, azure, vsphere, openstack, metal3 or existing.",
)
@click.option(
    "--engine",
    metavar="E",
    shell_complete=_completing(ENGINES.keys),
    help="Apply the repository with argocd (default), flux or none.",
)
@click.option("--delivery", metavar="D", help="Deliver the add-ons by sync (default with an engine), crs or helm.")
@click.option("--repo-url", metavar="URL", help="The engine clones the repository from this address.")
@click.option("--kubernetes-version", metavar="V", help="Run this version of Kubernetes, such as v1.34.3.")
@click.option(
    "--set", "assignments", metavar="KEY=VALUE", multiple=True, help="Set any key of cluster.yaml to a YAML value."
)
@click.option("--from-kind", type=_path, metavar="FILE", help="Start from this configuration file of kind.")
@click.option("--blueprint", type=_path, metavar="DIR", help="Copy this folder in, to add or replace templates.")
@click.option("--no-git", is_flag=True, help="Make no git repository and no commit.")
def command(
    name: str | None,
    config: Path | None,
    output: Path | None,
    assignments: tuple[str, ...],
    from_kind: Path | None,
    blueprint: Path | None,
    no_git: bool,
    **flags: str | None,
) -> None:
    """Create the repository of the cluster NAME, render it, and make its first commit.

    NAME and the flags override --config, so one file can serve many clusters. If the provider needs
    more keys, the command asks for them on a terminal, and otherwise prints a cluster.yaml to fill in.

    \b
    Examples:
      gitops-gen new-cluster demo
      gitops-gen new-cluster lab --engine flux --repo-url https://git.example.com/lab.git
      gitops-gen new-cluster prod --config examples/aws.yaml --set nodes.general.replicas=6
    """
    if config and from_kind:
        raise click.UsageError("--config and --from-kind cannot be combined. Give one of them.")
    can_ask = sys.stdin.isatty() and sys.stderr.isatty()
    if name is None and not (config or from_kind):
        if not can_ask:
            raise InputError(
                Problem("the cluster needs a name", hint="Give the name as in: gitops-gen new-cluster demo")
            )
        name, flags = questions.basics(flags)
    settings = [Setting.of("name", name, "NAME")] if name is not None else []
    settings += [
        Setting.of(_KEYS[flag], value, f"--{flag.replace('_', '-')}")
        for flag, value in flags.items()
        if value is not None
    ]
    request = scaffold.Request([*settings, *map(Setting.parse, assignments)], config, "", output, blueprint, not no_git)
    if from_kind:
        from gitops_gen.scaffold.from_kind import POD_SECURITY, convert

        text, notes = convert(from_kind)
        request = replace(request, config_text=text, notes=notes)
    _report(created := _create(request, can_ask))
    security = created.generated.build.config.keys["podSecurity"]
    if from_kind and security["enabled"] and security["enforce"] == "baseline":
        click.echo(f"\n{POD_SECURITY}")


def _create(request: scaffold.Request, can_ask: bool) -> scaffold.Created:
    while True:
        try:
            return scaffold.create(request)
        except InputError as error:
            if not can_ask and not request.config_file and (form := questions.form(request, error.problems)):
                click.echo(form, nl=False)
                raise InputError(*error.problems, Problem(_NOT_CREATED, hint=_FILL_IN)) from None
            if not (can_ask and (answers := questions.missing_settings(error.problems))):
                raise
            request = replace(request, settings=[*request.settings, *answers])


def _report(created: scaffold.Created) -> None:
    from rich.console import Console
    from rich.text import Text
    from rich.tree import Tree

    where = os.path.relpath(created.root)
    where = str(created.root) if where.startswith("..") else where
    tree = Tree(Text(f"{where}/", style="bold"))
    for entry in sorted(created.root.iterdir(), key=lambda entry: (entry.is_dir(), entry.name)):
        if not entry.name.startswith("."):
            branch = tree.add(Text(entry.name + ("/" if entry.is_dir() else "")))
            for part in sorted(entry.iterdir()) if entry.name == RENDERED else ():
                twig = branch.add(Text(part.name + ("/" if part.is_dir() else "")))
                for folder in filter(Path.is_dir, sorted(part.glob("*"))):
                    twig.add(Text(f"{folder.name}/", style="dim"))
    Console().print(tree)
    if created.work_tree:
        click.echo(f"\nThe folder is part of the git repository {created.work_tree}, so nothing was committed.")
    warn(created.warnings)
    click.echo("\nNext steps:")
    for number, step in enumerate(_next_steps(created, where), 1):
        click.echo(f"  {number}. {step}")


def _next_steps(created: scaffold.Created, where: str) -> list[str]:
    config = created.generated.build.config
    gitops, steps = (
        config.keys["gitops"],
        [f"Run cd {shlex.quote(where)}, and read in README.md what must exist first"],
    )
    if gitops["engine"] != "none" and not gitops["repoURL"]:
        steps.append("Set gitops.repoURL in cluster.yaml, run gitops-gen render, and commit")
    if created.work_tree and Path(gitops["path"]).parts and (ci := _CI_FILES.get(config.keys["review"]["ci"])):
        is_github = config.keys["review"]["ci"] == "github"
        target = created.work_tree / ci.replace("gitops-gen", config.name)
        steps.append(
            f"Move the CI workflow {ci} to {target}" if is_github else f"Include {gitops['path']}/{ci} from {target}"
        )
    if gitops["engine"] != "none":
        steps.append(
            f"{'Push' if created.committed else 'Commit and push'} the repository to {gitops['repoURL'] or 'that URL'}"
        )
    if any(one.path == BOOTSTRAP for one in created.generated.output.folders):
        place = "On the management cluster" if config.names.kubeconfig_secret else "On the cluster"
        steps.append(f"{place}, run: kubectl apply --server-side -k {BOOTSTRAP}")
    if INSTALL_SCRIPT in created.generated.files:
        steps.append(f"With the workload cluster's kubeconfig, run: {INSTALL_SCRIPT}")
    return steps
