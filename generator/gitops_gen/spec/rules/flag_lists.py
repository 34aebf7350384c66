"""The check for lists in flags that take one value. A list is joined with commas, and not every flag splits it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.spec.config import Config
from gitops_gen.spec.defaults import MACHINE_ROLES
from gitops_gen.spec.pools import entries
from gitops_gen.support.kube.control_plane import COMPONENTS

# These flags take one value each time they are given, and Cluster API allows a flag only once.
# Each pattern matches the start of a second value, in a text that the user joined with commas.
REPEATED = {
    "oidc-required-claim": r",[^,=]+=",
    "service-account-issuer": r",\s*https?://",
    "service-account-key-file": r",\s*/",
    "tls-sni-cert-key": r",[^,]*,\s*/",
}
SINGLE = re.compile(
    r"(?!requestheader-extra-headers-prefix$|runtime-config$)"
    r"(.*-)?(address|cafile|certfile|claim|client-id|config|dir|file|keyfile|path|policy|prefix|uri|url)"
    r"|external-hostname|tls-min-version"
)


def lists_are_split_again(config: Config) -> Iterator[Problem]:
    for component in COMPONENTS:
        path = ("controlPlane", component.key, "extraArgs")
        for flag, value in config.flags_of(component.key).items():
            if flag in REPEATED and (_is_list(config, *path, flag) or re.search(REPEATED[flag], value)):
                operation = f"{{op: add, path: /spec/containers/0/command/-, value: --{flag}=VALUE}}"
                hint = (
                    "Keep the first value here, and add each further value with a JSON patch in controlPlane.patches:\n"
                    f"- {operation}"
                )
                yield config.problem(
                    (*path, flag), f"{component.pod} would read this list as one value of {flag}", hint
                )
            elif SINGLE.fullmatch(flag) and _is_list(config, *path, flag):
                yield config.problem(
                    (*path, flag), f"{component.pod} would read this list as one value", "Give the flag only one value."
                )
    for place, entry in entries(config, *MACHINE_ROLES):
        for flag in entry["kubeletArgs"]:
            if (SINGLE.fullmatch(flag) or flag == "reserved-memory") and _is_list(config, *place, "kubeletArgs", flag):
                hint = (
                    "Write one text, with ; between the NUMA nodes."
                    if flag == "reserved-memory"
                    else "Give the flag only one value."
                )
                yield config.problem(
                    (*place, "kubeletArgs", flag), "the kubelet would read this list as one value", hint
                )


def _is_list(config: Config, *path: str | int) -> bool:
    written = config.source.get(*path)
    return written is not None and len(written.items) > 1


RULES = (lists_are_split_again,)
