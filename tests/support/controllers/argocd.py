"""Argo CD's repository server and application controller, with their Redis, under the accounts of its install."""

import os
import shutil

from gitops_gen.review.rig.servers import free_port
from gitops_gen.support import programs, yamlio
from gitops_gen.support.kube.objects import dig, with_metadata
from gitops_gen.support.programs.finder import provide
from support.controllers.accounts import install_accounts, kubeconfig_of
from support.controllers.authority import encoded
from support.controllers.binaries import REDIS, controller
from support.controllers.cluster_api import listens
from support.controllers.pods import run_pod
from support.controllers.server import name_of

REFRESH = "argocd.argoproj.io/refresh"


class ArgoCd:
    name, namespace, root_kind = "argocd", "argocd", "Application"

    def __init__(self, api):
        self.server, self.rig = api.management, api.rig
        self.server.install(crd for (group, _), crd in api.crds.items() if group == "argoproj.io")
        self.server.put("Namespace", "", self.namespace)
        ours = {"app.kubernetes.io/part-of": "argocd"}
        manifests = yamlio.load_all(controller("argocd-core-install.yaml").read_text())
        install_accounts(self.server, self.namespace, manifests)
        (settings,) = (obj for obj in manifests if (obj["kind"], name_of(obj)) == ("ConfigMap", "argocd-cm"))
        self.server.client.apply(with_metadata(settings, namespace=self.namespace))
        self.server.put("Secret", self.namespace, "argocd-secret", ours, data={"server.secretkey": encoded("unused")})
        redis, repositories = free_port(), free_port()
        self.rig.start([provide(REDIS), "--bind", "127.0.0.1", "--port", redis, "--save", ""])
        self.rig.wait_for("Redis", lambda: listens(redis))
        self._start(
            "argocd-repo-server", redis, "--address=127.0.0.1", "--metrics-address=127.0.0.1", f"--port={repositories}"
        )
        self.rig.wait_for("Argo CD's repository server", lambda: listens(repositories))
        kubeconfig = kubeconfig_of(self.server, self.namespace, "argocd-application-controller")
        self._start(
            "argocd-application-controller",
            redis,
            f"--kubeconfig={kubeconfig}",
            f"--namespace={self.namespace}",
            f"--repo-server=127.0.0.1:{repositories}",
            kubeconfig=kubeconfig,
        )

    def _start(self, name, redis, *flags, kubeconfig=os.devnull):
        home = self.rig.folder / name
        home.mkdir()
        folders = ["HOME", "TMPDIR", "ARGOCD_PLUGINSOCKFILEPATH", "ARGOCD_SSH_DATA_PATH", "ARGOCD_TLS_DATA_PATH"]
        tools = [str(programs.find(tool).parent) for tool in ("kustomize", "helm")]
        tools.append(str(controller("git-verify-wrapper.sh").parent))  # Argo CD runs it on every commit
        env = dict.fromkeys(folders, str(home)) | {
            "ARGOCD_ASK_PASS_SOCK": str(self.rig.folder / "ask-pass.sock"),
            "ARGOCD_BINARY_NAME": name,
            "ARGOCD_FAKE_IN_CLUSTER": "true",  # kubernetes.default.svc is then the kubeconfig's server
            "ARGOCD_GPG_ENABLED": "false",
            "KUBECONFIG": kubeconfig,
            "PATH": os.pathsep.join([*tools, os.environ["PATH"]]),
        }
        self.rig.start(
            [controller("argocd"), f"--redis=127.0.0.1:{redis}", f"--metrics-port={free_port()}", *flags], env
        )

    def trust(self, host):
        """Put the git host's keys where the repository server's pod has the ConfigMap argocd-ssh-known-hosts-cm."""
        if known_hosts := host.login.get("GIT_KNOWN_HOSTS"):
            shutil.copy(known_hosts, self.rig.folder / "argocd-repo-server/ssh_known_hosts")

    def notify(self, applications=None):
        """What a git host's webhook does."""
        for application in self.deliverers() if applications is None else applications:
            self.server.merge(application, metadata={"annotations": {REFRESH: "normal"}})

    def deliverers(self):
        return self.server.all("Application")

    def unrefreshed(self):
        return [name_of(obj) for obj in self.deliverers() if dig(obj, "metadata", "annotations", REFRESH)]

    def behind(self, commit, only=None):
        if not only:
            self._let_time_pass()
        applications = (obj for obj in self.deliverers() if only in (None, name_of(obj)))
        return [f"{name_of(obj)}: {_state(obj)}" for obj in applications if not _is_synced(obj, commit)]

    def _let_time_pass(self):
        """Within three minutes the CronJob runs, and Argo CD looks again at what had no destination."""
        if waiting := [obj for obj in self.deliverers() if dig(obj, "status", "sync", "status") == "Unknown"]:
            for cron_job in self.server.all("CronJob"):
                if not self.server.find("Secret", self.namespace, f"cluster-{cron_job['metadata']['namespace']}"):
                    done = run_pod(self.server, cron_job)
                    assert done.returncode == 0, done.stderr
            self.notify(waiting)


def _is_synced(application, commit):
    status = application.get("status", {})
    sync = status.get("sync", {})
    revisions = sync.get("revisions") or [sync.get("revision")]
    is_current = commit in revisions or dig(application, "spec", "source", "chart")
    is_idle = "operation" not in application and dig(status, "operationState", "phase") in (None, "Succeeded")
    return sync.get("status") == "Synced" and is_current and is_idle and not status.get("conditions")


def _state(application):
    status = application.get("status", {})
    differing = [f"{r['kind']}/{r['name']}" for r in status.get("resources", []) if r.get("status") != "Synced"]
    message = dig(status, "operationState", "message")
    return [dig(status, "sync", "status"), status.get("conditions"), message, differing]
