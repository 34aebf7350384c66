"""A stand-in for the infrastructure provider. It gives each Machine a guest, and takes it away again."""

from gitops_gen.state.machines import CONTROL_PLANE
from gitops_gen.support.kube.objects import dig
from support.controllers.authority import decoded
from support.controllers.cluster_api import group_of
from support.controllers.server import name_of
from support.machines import lan
from support.machines.guest import Guest

BOOTSTRAPPED = "test -e /run/cluster-api/bootstrap-success.complete"
_ENDED = "/run/cloud-init/result.json"


class Provider:
    def __init__(self, rig, management, workload, disk):
        self.rig, self.management, self.workload, self.disk = rig, management, workload, disk
        self.guests = {}
        self.vendor_data = ""  # a second cloud-config for the next guests, with which a test can break their image

    def reconcile(self):
        for cluster in self.management.all("Cluster"):
            if not dig(cluster, "status", "initialization", "infrastructureProvisioned"):
                self._provision_cluster(cluster)
        machines = {name_of(machine): machine for machine in self.management.all("Machine")}
        for name in [name for name in self.guests if not self._infrastructure_of(machines.get(name))]:
            self.guests.pop(name).stop()
        for name, machine in machines.items():
            if name in self.guests:
                self._adopt_node(machine)
            elif dig(machine, "spec", "bootstrap", "dataSecretName") and self._infrastructure_of(machine):
                self._boot(machine)

    def _infrastructure_of(self, owner):
        reference = dig(owner, "spec", "infrastructureRef")
        return reference and self.management.follow(reference, owner["metadata"]["namespace"])

    def _provision_cluster(self, cluster):
        if obj := self._infrastructure_of(cluster):
            endpoint = obj["spec"].get("controlPlaneEndpoint") or {"host": lan.GATEWAY, "port": lan.API_PORT}
            self._provision(obj, controlPlaneEndpoint=endpoint)

    def _provision(self, obj, **spec):
        self.management.merge(obj, spec=spec)
        self.management.merge(obj, "status", status={"ready": True, "initialization": {"provisioned": True}})

    def _boot(self, machine):
        namespace, name = machine["metadata"]["namespace"], name_of(machine)
        secret = self.management.find("Secret", namespace, machine["spec"]["bootstrap"]["dataSecretName"])
        number = next(number for number in lan.NUMBERS if not (self.rig.folder / lan.tap(number)).exists())
        guest = Guest(self.rig, name, number, cpus=2 if group_of(machine) == CONTROL_PLANE else 1)  # kubeadm wants two
        self.guests[name] = guest.boot(self.disk, decoded(secret)["value"], self.vendor_data)

    def _adopt_node(self, machine):
        """Once its bootstrap has succeeded, give the node a provider ID, as the docker and metal3 providers do."""
        name, obj = name_of(machine), self._infrastructure_of(machine)
        guest = self.guests[name]
        if dig(obj, "status", "initialization", "provisioned") or not guest.succeeds(f"{BOOTSTRAPPED} -o -e {_ENDED}"):
            return
        guest.run(f"{BOOTSTRAPPED} || {{ echo its bootstrap failed:; tail /var/log/cloud-init-output.log; exit 1; }}")
        provider_id = f"qemu:///{name}"
        self.workload.kubectl("patch", "node", name, "--patch", f"spec: {{providerID: '{provider_id}'}}")
        self._provision(obj, providerID=provider_id)
