"""A check that each control-plane component can see the files that its flags name. It exits if it cannot."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.state.subject import Subject
from gitops_gen.support.kube.cluster_api import by_name, kubeadm_spec
from gitops_gen.support.kube.control_plane import COMPONENTS, ETCD
from gitops_gen.support.kube.mounts import is_mounted

_NAMES_AN_INPUT = re.compile(r"(?!log-file$).*(file|config|certificate|certificate-authority|-key)")


def flags_name_mounted_files(subject: Subject) -> Iterator[Problem]:
    for template in subject.cluster_api("KubeadmControlPlaneTemplate"):
        spec = kubeadm_spec(template.body)
        for component in COMPONENTS:
            key = "patches" if component == ETCD else f"{component.key}.extraVolumes"
            for flag, path in by_name(spec, *component.path, "extraArgs").items():
                if path.startswith("/") and _NAMES_AN_INPUT.fullmatch(flag) and not is_mounted(spec, component, path):
                    written = subject.settings and subject.settings.get(
                        "controlPlane", component.key, "extraArgs", flag
                    )
                    yield (written or template).problem(
                        f"{component.pod} would not start: {path} is not mounted into its pod",
                        f"Mount the file's folder with controlPlane.{key}.",
                    )


RULES = (flags_name_mounted_files,)
