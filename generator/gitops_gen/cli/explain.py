"""`gitops-gen explain`."""

from __future__ import annotations

from pathlib import Path

import click

from gitops_gen import pipeline
from gitops_gen.cli.common import format_option, print_json, print_table, printable, warn
from gitops_gen.cli.live import kubectl_options
from gitops_gen.features.telemetry.verdicts import text_of
from gitops_gen.review.explain import Explanation
from gitops_gen.review.explain.pod import explain_pod
from gitops_gen.review.explain.trial import try_policy
from gitops_gen.support import paths
from gitops_gen.support.programs.kubectl import Kubectl


@click.command("explain")
@click.argument("pod", metavar="[NAMESPACE/POD]", required=False)
@click.option(
    "--policy", metavar="NAME", help="Try this policy on the values in --metrics, instead of explaining a pod."
)
@click.option(
    "--metrics",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="A YAML file of values for --policy. It maps each node's name to a map from metric to value.",
)
@click.option(
    "--dir",
    "folder",
    type=click.Path(path_type=Path),
    help="The repository's folder. The default is the repository that contains the current folder.",
)
@kubectl_options
@format_option("text", "json")
def command(
    pod: str | None,
    policy: str | None,
    metrics: Path | None,
    folder: Path | None,
    kubeconfig: Path | None,
    context: str | None,
    style: str,
) -> None:
    """Say why a pod is Pending or on its node, or what a policy does with made-up values.

    To explain a pod, the command reads from the workload cluster. If you give neither --kubeconfig nor --context, it
    uses the repository's NAME.kubeconfig if that file exists, where NAME is the cluster's name.

    \b
    Examples:
      gitops-gen explain shop/web-5d4f7c-x2x8p
      gitops-gen explain --policy cool --metrics values.yaml
    """
    if policy and metrics and not (pod or kubeconfig or context):
        generated = pipeline.generate(paths.find_repository(folder))
        warn(generated.warnings)
        explanation = try_policy(generated.build, policy, metrics)
    elif pod and not (policy or metrics):
        explanation = _of_pod(pod, folder, kubeconfig, context)
    else:
        raise click.UsageError("give either NAMESPACE/POD, or --policy and --metrics")
    if style == "json":
        print_json(explanation.as_json())
    else:
        _print(explanation)


def _of_pod(pod: str, folder: Path | None, kubeconfig: Path | None, context: str | None) -> Explanation:
    """Explain one pod. The repository is optional, because the people who run pods may not have it."""
    namespace, _, name = pod.partition("/")
    if not (namespace and name) or "/" in name:
        raise click.UsageError(f"write the pod as NAMESPACE/POD, as in default/{pod.strip('/')}")
    waits, here = True, Path.cwd()
    if folder or any((above / paths.CONFIG_FILE).is_file() for above in (here, *here.parents)):
        config = pipeline.configure(paths.find_repository(folder))
        waits, own = config.keys["telemetry"]["whenUnavailable"] == "wait", config.root / f"{config.name}.kubeconfig"
        kubeconfig = kubeconfig or (own if own.is_file() and not context else None)
    return explain_pod(Kubectl(kubeconfig, context), namespace, name, waits_for_tas=waits)


def _print(explanation: Explanation) -> None:
    lines = [explanation.summary]
    click.echo(printable("\n".join([*lines, *explanation.problems, ""])))
    metrics = list(dict.fromkeys(metric for node in explanation.nodes for metric in node.values))
    rows = (
        (
            node.name,
            "yes" if node.eligible else "no",
            *(text_of(node.values[metric]) if metric in node.values else "" for metric in metrics),
            " ".join(node.reasons),
        )
        for node in explanation.nodes
    )
    print_table(("NODE", "ELIGIBLE", *metrics, "WHY"), rows)
