"""Other people's cluster definitions, with their variables filled in as clusterctl would."""

import os
import re
from pathlib import Path

SETTING = "GITOPS_GEN_DEFINITIONS"
_VALUES = {
    "CLUSTER_NAME": "prod",
    "NAMESPACE": "fleet",
    "KUBERNETES_VERSION": "v1.34.3",
    "CONTROL_PLANE_MACHINE_COUNT": "3",
    "WORKER_MACHINE_COUNT": "2",
    "NODE_IP_RANGES": "[10.0.0.10-10.0.0.50]",
    "DNS_SERVERS": "[10.0.0.2]",
    "IP_PREFIX": "24",
    "TEMPLATE_VMID": "100",
    "OPENSTACK_CLOUD_YAML_B64": "c2VjcmV0LW9mLXRoZS10ZXN0",
    "VSPHERE_PASSWORD": "secret-of-the-test",
}


def folders():
    top = os.environ.get(SETTING)
    return sorted(path for path in Path(top).iterdir() if path.is_dir()) if top else []


def filled(folder, target, **values):
    def value(match):
        name, default = match["name"], match["default"]
        if match["escape"]:
            return match[0][1:]
        stand_in = "10.0.0.5" if name.endswith(("_IP", "GATEWAY")) else "example"
        return (_VALUES | values).get(name, stand_in if default is None else variable.sub(value, default))

    variable = re.compile(r"(?P<escape>\$)?\$\{(?P<name>\w+)(?::?[-=](?P<default>(?:[^{}]|\{[^{}]*\})*))?\}")
    for file in folder.glob("*.yaml"):
        (target / file.name).write_text(variable.sub(value, file.read_text()))
    return [target / file.name for file in sorted(folder.glob("*.yaml"))]
