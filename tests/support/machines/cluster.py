"""A repository's cluster on guests, with real Cluster API as its management cluster."""

import json
import time
import urllib.request

from gitops_gen.review.rig import ApiError
from gitops_gen.state.machines import CONTROL_PLANE
from support.controllers.cluster_api import PROVIDERS, ClusterApi
from support.controllers.server import is_true, name_of
from support.machines import company
from support.machines.guest import Guest
from support.machines.provider import Provider
from support.machines.workload import Workload

_STATE = "state.json"
_ALL_KEYS = {"key": "AA==", "range_end": "AA=="}  # in etcd, the range from a zero byte to a zero byte


class Cluster:
    """`snapshot` is a folder that `save` wrote. Without one, nothing exists until `apply`."""

    def __init__(self, rig, crds, repo, disk, snapshot=None):
        self.rig, self.repo, self.started = rig, repo, time.monotonic()
        config = repo.load("cluster.yaml")
        self.name = config["name"]
        state = json.loads((snapshot / _STATE).read_text()) if snapshot else {"etcd": [], "guests": {}}
        rig.wait_for("etcd", lambda: self._etcd("range", _ALL_KEYS))
        for entry in state["etcd"]:
            self._etcd("put", entry)
        self.api = ClusterApi(rig, crds)
        self.api.infrastructure.stopped.set()  # its machines are make-believe
        self.workload = Workload(self.api.management, self.name, repo.root)
        self.provider = Provider(rig, self.api.management, self.workload, disk)
        self.guests = self.provider.guests
        for name, settings in state["guests"].items():
            self.guests[name] = Guest(rig, name, **settings).restore(snapshot / name)
        for guest in self.guests.values():
            guest.set_clock()
        self.api.start(PROVIDERS[config["provider"]["name"]])

    def _etcd(self, verb, body):
        with urllib.request.urlopen(f"{self.rig.etcd()}/v3/kv/{verb}", json.dumps(body).encode()) as answer:
            return json.load(answer)

    def save(self, folder):
        """Write the management cluster's objects, and each guest's memory and disk."""
        stored = [{key: entry[key] for key in ("key", "value")} for entry in self._etcd("range", _ALL_KEYS)["kvs"]]
        guests = {name: {"number": guest.number, "cpus": guest.cpus} for name, guest in self.guests.items()}
        (folder / _STATE).write_text(json.dumps({"etcd": stored, "guests": guests}))
        for guest in self.guests.values():
            guest.monitor("stop")
        for guest in self.guests.values():
            guest.save(folder / guest.name)
        for guest in self.guests.values():
            guest.monitor("cont")
        for guest in self.guests.values():
            guest.set_clock()

    def apply(self):
        """The first command of the generated README, and the Secret that machines wait for."""
        self.api.management.shell("kubectl apply --server-side -k rendered/bootstrap", self.repo.root)
        company.create_secret(self.api.management, self.name)

    def bring_up(self):
        """Follow the generated README until every node and every pod is ready."""
        self.apply()
        self.eventually("the first node", lambda: [] if self._nodes_of_machines() else ["no Machine has one"])
        self.workload.run("rendered/helm/install.sh")
        self.settle()

    def settle(self, seconds=2400):
        self.eventually("a ready cluster", lambda: self._unready_machines() or self.workload.unready(), seconds)

    def _nodes_of_machines(self):
        return [machine for machine in self.api.management.all("Machine") if "nodeRef" in machine.get("status", {})]

    def _unready_machines(self):
        machines = self.api.management.all("Machine")
        late = [
            f"Machine {name_of(one)}" for one in machines if not is_true(one, "Ready") or not is_true(one, "UpToDate")
        ]
        plane = self.api.control_plane(self.name)
        late += [] if plane["status"].get("replicas") == plane["spec"]["replicas"] else ["the control plane's size"]
        return late or [complaint[:100] for complaint in self.api.unsettled(self.name)]

    def progress(self):
        """What Cluster API says that the control plane is doing."""
        conditions = self.api.control_plane(self.name)["status"]["conditions"]
        return [c["message"] for c in conditions if c["type"].startswith("Scaling") and c["status"] == "True"] or [
            "nothing"
        ]

    def of_group(self, group=CONTROL_PLANE):
        """The guests of the control plane, or of a pool."""
        return [
            self.guests[name] for name in sorted(self.api.machines(self.name).get(group, ())) if name in self.guests
        ]

    def eventually(self, what, complaints, seconds=1200):
        """Wait until `complaints()` is empty. The provider works only meanwhile. `pytest -s` shows the progress."""
        deadline, shown = time.monotonic() + seconds, None
        while True:
            self.rig.wait_for(what, lambda: True)  # fails if a program has stopped
            try:
                self.provider.reconcile()
                found = complaints()
            except (OSError, ApiError) as error:
                found = [str(error)]
            if found != shown:
                print(f"{time.monotonic() - self.started:5.0f} s  {what}: {(shown := found) or 'done'}")
            if not found:
                return
            assert time.monotonic() < deadline, f"gave up waiting for {what}: {found}"
            time.sleep(5)

    def diagnosis(self):
        """The end of each guest's logs, for a test that has failed."""
        script = "tail -n 30 /var/log/cloud-init-output.log; journalctl --unit kubelet --lines 30 --output cat"
        parts = (
            f"== {guest.name}\n{guest.run(script) if guest.succeeds('true') else guest.console}"
            for guest in self.guests.values()
        )
        return "\n".join(parts)
