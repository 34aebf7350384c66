"""One cluster under an engine: its bootstrap, merges that must converge, and its teardown."""

import os
import re
import shlex
import subprocess

from gitops_gen.state.machines import CONTROL_PLANE
from gitops_gen.support.kube.objects import identity
from support.controllers.authority import decoded
from support.controllers.infrastructure import CNI
from support.controllers.server import name_of
from support.programs import program
from support.repo import git

CONFIG = """
gitops: {{engine: {engine}, repoURL: "{url}/demo"{more}}}
nodes:
  - {{role: control-plane, replicas: 1}}
  - {{role: worker, name: general, replicas: 1}}
telemetry:
  metrics:
    health: {{query: node_health_metric}}
  policies:
    healthy: {{namespace: ml, dontschedule: [health > 0], scheduleonmetric: lowest health}}
"""
BORROWED = {("namespace", "ml")}  # it stays, and plan does not suggest deleting the workloads in it


def _short(obj):
    return obj["kind"].lower(), name_of(obj)


def _stays(server, obj):
    """It is live, and neither being deleted nor waiting for the garbage collector."""
    if not (live := server.live(obj)) or "deletionTimestamp" in live["metadata"]:
        return False
    owners = live["metadata"].get("ownerReferences", [])
    return not owners or any(server.follow(owner, live["metadata"]["namespace"]) for owner in owners)


def readme(repo, heading):
    """The first block of commands below a heading of the generated README."""
    return re.search(rf"## {heading}\n.*?```sh\n(.*?)```", repo.read("README.md"), re.DOTALL)[1]


def log_in(engine, host, repo):
    """Give the engine its credentials as the README says, for a host that refuses to do without."""
    ssh = f"ssh -F none -o BatchMode=yes -o IdentityFile=none -o UserKnownHostsFile={host.login.get('GIT_KNOWN_HOSTS')}"
    env = {"PATH": os.environ["PATH"], "GIT_TERMINAL_PROMPT": "0", "GIT_SSH_COMMAND": ssh}
    look = subprocess.run(["git", "ls-remote", f"{host.url}/{repo.root.name}"], env=env, capture_output=True, text=True)
    assert re.search("could not read Username|Permission denied", look.stderr), look
    variables = "".join(f"{name}={shlex.quote(value)}\n" for name, value in host.login.items())
    engine.server.shell(variables + readme(repo, "Credentials"), repo.root)
    engine.trust(host)


class Life:
    def __init__(self, api, engine_type, new, host, *settings):
        self.api, self.engine = api.start("Dev"), engine_type(api)
        api.collect_garbage()
        more = ", secretRef: demo-git" if self.engine.name == "flux" else ""
        flags = [word for setting in settings for word in ("--set", setting)]
        self.repo = new(CONFIG.format(engine=self.engine.name, url=host.url, more=more), *flags, commit=True)
        log_in(self.engine, host, self.repo)
        self.vital, self.mispredicted = None, {}

    def shell(self, commands):
        """As the manual says to run a clean-up: with Helm, and with the workload cluster's kubeconfig in a file."""
        # The workload cluster has no controller that would finish the deletion of a namespace.
        commands = commands.replace("kubeconfig delete namespace/", "kubeconfig delete --wait=false namespace/")
        secret = self.api.management.find("Secret", "demo", "demo-kubeconfig")
        self.repo.write("demo.kubeconfig", decoded(secret)["value"])
        self.api.management.shell(f"PATH={shlex.quote(str(program('helm').parent))}:$PATH\n{commands}", self.repo.root)

    def bootstrap(self):
        self.api.trust("demo")
        self.api.management.shell(readme(self.repo, "Bootstrap").splitlines()[0], self.repo.root)
        self.converge("the bootstrap")
        self.vital = self.vital or self.vital_uids()

    def merge(self, what, *settings, flags=()):
        before = self.rendered()
        self.repo.set(*settings).render(*flags)
        commands = " ".join(leftover["command"] for leftover in self.repo.json("plan", code=None)["leftBehind"])
        self.repo.commit(what)
        self.engine.notify()
        self.converge(what)
        assert self.vital_uids() == self.vital

        after = self.rendered()
        left = {_short(obj) for key, (server, obj) in before.items() if key not in after and _stays(server, obj)}
        predicted = set(re.findall(r"\b([a-z]+)[-.a-z0-9]*/(\S+)", commands))
        if left - BORROWED != predicted:
            self.mispredicted[what] = {"left, and not in the plan": left - predicted, "not left": predicted - left}
            print(self.mispredicted[what], flush=True)

    def rendered(self):
        """Each object, with the server that it is for."""
        sides = dict.fromkeys(("bootstrap", "gitops", "management"), self.api.management)
        return {
            (folder, identity(obj)): (server, obj)
            for folder, server in (sides | {"workload": self.api.workload}).items()
            for obj in self.repo.objects(folder)
        }

    def converge(self, what):
        print(f"waiting for {what}", flush=True)
        commit = git(self.repo.root, "rev-parse", "HEAD")
        self.api.eventually(
            what, lambda: self.engine.behind(commit) or self.differences() or self.api.unsettled("demo")
        )

    def differences(self):
        """What is rendered and not live, and what is still delivering although it is no longer rendered."""
        objects = self.rendered().values()
        missing = [f"no {obj['kind']} {name_of(obj)}" for server, obj in objects if not server.live(obj)]
        kinds = (self.engine.root_kind, "ClusterResourceSet", "CronJob")
        rendered = {(obj["kind"], name_of(obj)) for _, obj in objects}
        live = {(kind, name_of(obj)) for kind in kinds for obj in self.api.management.all(kind)}
        return missing + [f"{kind} {name} is left behind" for kind, name in sorted(live - rendered)]

    def vital_uids(self):
        management, workload = self.api.management, self.api.workload
        found = [
            self.api.cluster("demo"),
            management.find("ClusterClass", "demo", "demo"),
            management.find("Namespace", "", "demo"),
            workload.find(*CNI),
            workload.find("Namespace", "", "monitoring"),
        ]
        assert not any("deletionTimestamp" in obj["metadata"] for obj in found)
        return [obj["metadata"]["uid"] for obj in found], self.api.machines("demo")[CONTROL_PLANE]

    def classes(self):
        cluster_class = self.api.management.find("ClusterClass", "demo", "demo")
        return [entry["class"] for entry in cluster_class["spec"]["workers"]["machineDeployments"]]


def delete_the_root(life):
    kind, namespace = life.engine.root_kind.lower(), life.engine.namespace
    life.api.management.shell(f"kubectl delete --namespace {namespace} {kind} demo-root", life.repo.root)
    assert life.differences() == [f"no {life.engine.root_kind} demo-root"]
    life.bootstrap()
    assert life.vital_uids() == life.vital


def tear_down(life):
    management = life.api.management
    print("tearing down", flush=True)
    management.shell(readme(life.repo, "Teardown"), life.repo.root)
    assert not management.find("Namespace", "", "demo")
    assert (management.all("Machine"), life.engine.deliverers()) == ([], [])
    assert [name_of(secret) for secret in management.all("Secret") if "demo" in name_of(secret)] == ["demo-git"]
