"""Time gitops-gen, `helmfile template` and a loop of `helm template` on the same charts and values.

    .venv/bin/python benchmarks/run.py [--clusters 200] [--large 2000] [--loop]

Run it by hand, on a machine that does nothing else. docs/performance.md has the method and the figures.
"""

import argparse
import functools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from gitops_gen import pipeline
from gitops_gen.render.objects import releases
from gitops_gen.support import paths, programs, yamlio
from gitops_gen.support.programs.finder import provide
from gitops_gen.support.programs.pins import Pin

OURS = str(Path(sys.executable).with_name("gitops-gen"))
HELMFILE = Pin("helmfile", "helmfile", "1.5.2", ("--version",), (1, 5), (2,))
CHARTS = ("kindnet", "node-exporter", "prometheus", "prometheus-adapter", "tas")


PATCH = """apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment, name: tas}
    patch: "[{op: add, path: /spec/revisionHistoryLimit, value: 3}]"
"""


def fleet_file(folder, count, *, is_usual=False):
    """Every cluster has other values for every chart, so no render can stand in for another."""
    clusters = [
        {
            "name": f"edge-{n}",
            "gitops": {"repoURL": f"https://git.example.com/edge-{n}.git"},
            "addons": {chart: {"values": {"resources": {"limits": {"memory": f"{512 + n}Mi"}}}} for chart in CHARTS},
        }
        for n in range(count)
    ]
    defaults = {
        "kubernetesVersion": "v1.34.3",
        "nodes": [{"role": "control-plane", "replicas": 3}, {"name": "general", "role": "worker", "replicas": 3}],
        "telemetry": {
            "metrics": {"health": {"query": "node_health_metric"}},
            "policies": {"healthy": {"dontschedule": ["health > 0"]}},
        },
    }
    if is_usual:
        defaults["overlays"] = ["hardened", "./team"]
        (folder / "team").mkdir(exist_ok=True)
        (folder / "team/kustomization.yaml").write_text(PATCH)
    path = folder / f"fleet-{count}{'-usual' * is_usual}.yaml"
    path.write_text(
        json.dumps(
            {"apiVersion": "gitops-gen/v1", "kind": "Fleet", "defaults": defaults, "clusters": clusters}, indent=1
        )
    )
    return path


def timed(*commands, cache=None):
    """Wall seconds for the commands in turn, and the most memory that their processes held together, in MB."""
    env = os.environ | {"HELMFILE_UPGRADE_NOTICE_DISABLED": "1", "GITOPS_GEN_HELM": str(programs.find("helm"))}
    env |= {"GITOPS_GEN_KUSTOMIZE": str(programs.find("kustomize"))}
    env |= {"GITOPS_GEN_CACHE": str(cache)} if cache else {}
    samples, finished = [0], threading.Event()
    watcher = threading.Thread(target=watch_memory, args=(samples, finished))
    watcher.start()
    start = time.perf_counter()
    try:
        for command in commands:
            done = subprocess.run(list(map(str, command)), env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
            if done.returncode:
                sys.exit(f"{command[0]} failed:\n{done.stderr.decode()[-2000:]}")
        return time.perf_counter() - start, max(samples)
    finally:
        finished.set()
        watcher.join()


def watch_memory(samples, finished):
    while not finished.wait(0.5):
        listing = subprocess.run(
            ["ps", "-A", "-o", "pid=,ppid=,rss="], capture_output=True, text=True, check=True
        ).stdout
        rows = [tuple(map(int, line.split())) for line in listing.splitlines()]
        family = {os.getpid()}
        while children := {pid for pid, parent, _ in rows if parent in family} - family:
            family |= children
        samples.append(sum(size for pid, _, size in rows if pid in family - {os.getpid()}) / 1024)


def peers(folder, roots):
    """The commands of the loop, and of helmfile, for the releases that we rendered in `roots`."""
    folder.mkdir()
    helm, loop, listed = programs.find("helm"), [], []
    for root in roots:
        for release in releases(pipeline.begin(root, pipeline.DEFAULTS).build):
            chart, values = paths.CHARTS / release.chart.name, folder / f"{root.name}-{release.name}.json"
            values.write_text(json.dumps(release.values))
            flags = ["--namespace", release.namespace, "--kube-version", release.kube_version, "--values", values]
            loop.append([helm, "template", release.name, chart, *flags])
            name = f"{root.name}-{release.name}"
            listed.append({"name": name, "namespace": release.namespace, "chart": str(chart), "values": [str(values)]})
    (folder / "helmfile.yaml").write_text(yamlio.dump({"kubeVersion": "1.34.3", "releases": listed}))
    options = ["--skip-deps", "--concurrency", os.cpu_count()]
    return loop, [provide(HELMFILE), "--helm-binary", helm, "--file", folder / "helmfile.yaml", "template", *options]


def median(measure, runs):
    return statistics.median(measure(run)[0] for run in range(runs))


def fleet(folder, verb, count, tag, *, is_usual=False):
    command = [OURS, "fleet", verb, fleet_file(folder, count, is_usual=is_usual), "--output", folder / tag]
    return timed([*command, *([] if is_usual else ["--no-git"])], cache=folder / f"cache-{tag}")


def edit(root, run):
    """Of a chart's values, so that Helm must run."""
    original = (root / "cluster.yaml").read_text().partition("addons:")[0]
    (root / "cluster.yaml").write_text(original + f"addons: {{prometheus: {{values: {{retention: {run + 3}d}}}}}}\n")


def after_an_edit(folder, count, verb, run):
    edit(folder / "usual-0/edge-0", run)
    if verb == "validate":  # it fails on an output that is not up to date
        fleet(folder, "render", count, "usual-0", is_usual=True)
    return fleet(folder, verb, count, "usual-0", is_usual=True)


def fleets(folder, count, with_loop):
    cold = median(lambda run: fleet(folder, "render", count, str(run)), 3)
    warm = median(lambda _: fleet(folder, "render", count, "0"), 5)
    usual = median(lambda run: fleet(folder, "render", count, f"usual-{run}", is_usual=True), 3)
    loop, helmfile = peers(folder / "all", sorted(path.parent for path in (folder / "0").glob("*/cluster.yaml")))
    theirs = timed(helmfile)[0]
    print(f"{count} clusters: helmfile {theirs:.1f} s" + (f", helm loop {timed(*loop)[0]:.1f} s" if with_loop else ""))
    for case, ours, target in (("cold", cold, 15), ("nothing changed", warm, 40), ("git, hardened, a patch", usual, 6)):
        print(f"  {case:24} {ours:6.2f} s  {theirs / ours:5.1f} times faster (target {target})")
    fleet(folder, "validate", count, "usual-0", is_usual=True)
    for verb in ("plan", "validate"):
        ours = median(functools.partial(after_an_edit, folder, count, verb), 3)
        print(f"  {verb + ' after an edit':24} {ours:6.2f} s  {ours / usual:5.2f} of that cold render (target 0.25)")
    return cold


def one_cluster(folder):
    def rendered(run):
        edit(root, run)
        return timed([OURS, "render", root], cache=folder / "cache-0")

    root = folder / "0/edge-0"
    helmfile = peers(folder / "one", [root])[1]
    ours, theirs = median(rendered, 11), median(lambda _: timed(helmfile), 11)
    print(f"one cluster after an edit: {ours:.2f} s, helmfile {theirs:.2f} s (target: no slower)")
    ours = median(lambda _: timed([OURS, "--help"]), 21)
    theirs = median(lambda _: timed([sys.executable, "-c", "import click"]), 21)
    print(f"--help: {ours:.3f} s, bare Click {theirs:.3f} s, {ours / theirs:.1f} times (target 3)")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--clusters", type=int, default=200)
    parser.add_argument("--large", type=int, default=2000, help="0 leaves this case out")
    parser.add_argument("--loop", action="store_true", help="also time a loop of helm template")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        cold = fleets(folder := Path(name), options.clusters, options.loop)
        one_cluster(folder)
        if options.large:
            seconds, memory = fleet(folder, "render", options.large, "large")
            print(f"{options.large} clusters: {seconds:.1f} s, {seconds / cold:.1f} times (target 11)")
            print(f"  memory {memory:.0f} MB (target 1000)")


if __name__ == "__main__":
    main()
