"""The command line, which parses arguments and prints results. No other package prints."""

from __future__ import annotations

import gc
import importlib
import sys
from typing import Any

import click

from gitops_gen import __version__

# A command's module is imported only when it runs, which keeps --help fast.
_COMMANDS = {
    "new-cluster": "Create a cluster's repository, render it and commit it.",
    "import": "Create a repository for a Cluster API cluster that already runs.",
    "set": "Change keys of cluster.yaml.",
    "render": "Bring the generated files up to date.",
    "plan": "Predict what the working tree would do to the machines.",
    "validate": "Check offline that the output is up to date and valid.",
    "verify": "Test the output by applying it to throw-away API servers.",
    "status": "Say whether the output has arrived in the running cluster.",
    "explain": "Say why a pod is Pending or on its node, or try a policy on made-up values.",
    "show": "Print the configuration, or the nodes, add-ons, images or Secrets that follow from it.",
    "vendor": "Copy remote charts, and overlays and blueprints from git, into the repository.",
    "outdated": "Compare remote charts, and overlays and blueprints from git, with their newest versions.",
    "workflow": "Update the repository's CI workflow, and keep your edits.",
    "schemas": "Manage the CRD schemas that validate and verify use.",
    "fleet": "Render, check, upgrade or watch many clusters from one file.",
    "doctor": "Check the programs that gitops-gen needs, or the management cluster.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            from gitops_gen.errors import did_you_mean

            if ctx.resilient_parsing:
                return None
            ctx.fail(f"there is no command {cmd_name}\n  {did_you_mean(cmd_name, _COMMANDS)}")
        module = "import_cluster" if cmd_name == "import" else cmd_name.replace("-", "_")
        command: click.Command = importlib.import_module(f"{__name__}.{module}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        from gitops_gen.cli.common import reporting

        with reporting():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="gitops-gen %(version)s")
def cli() -> None:
    """Render a whole GitOps repository per Kubernetes cluster from one short cluster.yaml.

    \b
    Examples:
      gitops-gen new-cluster demo
      cd demo && $EDITOR cluster.yaml
      gitops-gen plan
      gitops-gen render

    \b
    Exit codes:
      0  The command succeeded.
      1  A check found something, such as stale output or a plan over its limit.
      2  The input or the usage is wrong.
      3  The environment failed, as when a program or the network is missing.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    gc.set_threshold(100_000)  # Collect rarely: importing and rendering make many objects, but few cycles.
    try:
        cli(prog_name="gitops-gen")
    finally:
        gc.freeze()  # Skip the collection at exit, which would only cost time.
