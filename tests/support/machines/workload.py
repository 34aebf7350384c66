"""The booted cluster as its user reaches it: with kubectl, Helm and the kubeconfig that Cluster API wrote."""

import json
import subprocess
import uuid

from gitops_gen.support.kube.objects import dig, maps_at
from support.controllers.authority import decoded
from support.controllers.server import is_true, name_of
from support.machines.inputs import BUSYBOX
from support.programs import program


class CommandError(OSError):
    """A command failed. While a test waits for something, that means only "not yet"."""


class Workload:
    def __init__(self, management, name, root):
        self.management, self.name, self.root = management, name, root
        self.kubeconfig = root / f"{name}.kubeconfig"
        folders = ":".join(str(program(name).parent) for name in ("kubectl", "helm"))
        self.env = {"PATH": f"{folders}:/usr/bin:/bin", "KUBECONFIG": str(self.kubeconfig), "HOME": str(root.parent)}

    def run(self, *argv, text=""):
        """What a command prints, in the repository's folder."""
        if not self.kubeconfig.exists():
            if not (secret := self.management.find("Secret", self.name, f"{self.name}-kubeconfig")):
                raise CommandError("Cluster API has written no kubeconfig")
            self.kubeconfig.write_text(decoded(secret)["value"])
        done = subprocess.run(argv, cwd=self.root, env=self.env, input=text, capture_output=True, text=True)
        if done.returncode:
            raise CommandError(f"{argv} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def kubectl(self, *words, text=""):
        return self.run("kubectl", "--request-timeout=2m", *words, text=text)

    def raw(self, path):
        return json.loads(self.kubectl("get", "--raw", path))

    def nodes(self):
        return {name_of(node): node for node in self.raw("/api/v1/nodes")["items"]}

    def pods(self):
        return self.raw("/api/v1/pods")["items"]

    def in_a_pod(self, namespace, script, image=BUSYBOX, labels=None):
        """What a busybox script prints in a new pod of the restricted Pod Security level. `$NODE` is its node."""
        container = {
            "name": "script",
            "image": image,
            "command": ["/bin/sh", "-c", f"{script} 2>&1 || true"],
            "env": [{"name": "NODE", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}],
            "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
        }
        user = {"runAsNonRoot": True, "runAsUser": 65534, "seccompProfile": {"type": "RuntimeDefault"}}
        spec = {"restartPolicy": "Never", "securityContext": user, "containers": [container]}
        name = f"script-{uuid.uuid4()}"
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "labels": labels}, "spec": spec}
        where = f"--namespace={namespace}"
        self.kubectl("create", where, "--filename=-", text=json.dumps(pod))
        self.kubectl("wait", where, f"pod/{name}", "--for=jsonpath={.status.phase}=Succeeded", "--timeout=10m")
        printed = self.kubectl("logs", where, name)
        self.kubectl("delete", where, "pod", name)
        return printed

    def unready(self):
        """The nodes and pods that are not ready, each with its reason."""
        nodes = [f"node {name}" for name, node in self.nodes().items() if not is_true(node, "Ready")]
        return nodes + [f"{name_of(pod)}: {_state(pod)}" for pod in self.pods() if not _is_ready(pod)]


def _is_ready(pod):
    ready = any(c["type"] == "Ready" and c["status"] == "True" for c in maps_at(pod, "status", "conditions"))
    return ready and "deletionTimestamp" not in pod["metadata"]


def _state(pod):
    reasons = (dig(status, "state", "waiting", "reason") for status in maps_at(pod, "status", "containerStatuses"))
    return next(filter(None, reasons), pod["status"]["phase"])
