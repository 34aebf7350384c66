"""Checks of the control plane's configuration: kubeadm's verdict, each component's flags, the scheduler's file."""

from __future__ import annotations

import re
from dataclasses import replace

from gitops_gen.errors import InputError, Problem
from gitops_gen.review.report import Report
from gitops_gen.review.rig.kubeadm import KubeadmError, Machine
from gitops_gen.review.verify import flags as flag_parsers
from gitops_gen.state import Snapshot
from gitops_gen.support import programs, yamlio
from gitops_gen.support.kube.cluster_api import by_name
from gitops_gen.support.kube.objects import Obj, dig, map_at, maps_at
from gitops_gen.support.programs.process import ISOLATED, answered, last_line


def check(node: Machine, snapshot: Snapshot, report: Report, is_skewed: bool) -> dict[str, Obj]:
    """Report what is refused, and return the static pods."""
    origins = {
        manifest.identity.name: manifest
        for manifest in snapshot.subject.management
        if manifest.body["kind"].startswith("Kubeadm")
    }
    pods: dict[str, Obj] = {}
    for number, group in enumerate({group.pool: group for group in node.cluster.groups.values()}.values()):
        if not (template := origins.get(dig(group.bootstrap, "metadata", "name"))):
            report.problems.append(Problem(f"the kubeadm template of {group.pool} is not rendered"))
            continue
        flag_parsers.check(group.kubeadm, template, report, is_skewed)
        try:
            if group is node.group:
                node.validate()
                pods = node.static_pods()
                node.kubelet_configuration()
                if failure := _scheduler_failure(node):
                    report.problems.append(template.problem(f"kube-scheduler refuses its configuration: {failure}"))
            else:
                replace(node, group=group, disk=node.disk.with_name(f"worker-{number}")).validate()
        except KubeadmError as error:
            report.problems.append(template.problem(f"kubeadm refuses this template: {error}"))
    return pods


def _scheduler_failure(node: Machine) -> str:
    if not (path := by_name(node.group.kubeadm, "clusterConfiguration", "scheduler", "extraArgs").get("config")):
        return ""
    try:
        config = yamlio.load(node.on_disk(path).read_bytes())
    except (OSError, InputError):
        return f"{path} is not written to the machine as YAML"
    if isinstance(config, dict):  # the scheduler's credentials exist only on a real machine
        config["clientConnection"] = map_at(config, "clientConnection") | {"kubeconfig": ""}
        for extender in maps_at(config, "extenders"):
            extender["tlsConfig"] = {k: v for k, v in map_at(extender, "tlsConfig").items() if not k.endswith("File")}
    (node.disk / "scheduler.yaml").write_text(yamlio.dump(config), encoding="utf-8")
    flags = [
        "--config=scheduler.yaml",
        "--secure-port=0",
        "--master=https://127.0.0.1:1",
        "--write-config-to=loaded.yaml",
    ]
    done = programs.run([programs.find("kube-scheduler"), *flags], cwd=node.disk, env=ISOLATED)
    complaint = last_line(answered(done).stderr) if done.returncode else ""
    return re.sub(r'^E.*? err="|"$', "", complaint).replace('\\"', '"')
