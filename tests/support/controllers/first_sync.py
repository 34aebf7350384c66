"""Taking a repository's cluster from nothing to its first machines."""

from gitops_gen.support.kube.objects import dig, maps_at
from support.controllers import cloud_init, model
from support.controllers.cluster_api import group_of
from support.controllers.server import is_true, name_of


def bring_up(api, repo):
    name = repo.machines.name
    api.infrastructure.needs_cni = False
    api.trust(name)
    assert not (refused := api.apply(repo)), refused
    api.eventually("the topology", lambda: not is_true(api.cluster(name), "TopologyReconciled"))
    bring_secrets(api, name, repo)
    api.eventually("the machines", lambda: api.unsettled(name) or model.differences(api, name, repo.machines))
    machines = api.management.all("Machine", name)
    return {group_of(machine): cloud_init.read(api.management, machine) for machine in machines}


def bring_secrets(api, name, repo):
    """Those that the user makes, and one beside each Azure machine template, as that provider does."""
    for group in repo.machines.groups.values():
        for secret in filter(None, (dig(file, "contentFrom", "secret") for file in maps_at(group.kubeadm, "files"))):
            api.put_secret(name, secret["name"], {secret["key"]: "secret\n"})
    if repo.machines.infrastructure["kind"].startswith("Azure"):
        for template in api.management.all("AzureMachineTemplate", name):
            data = dict.fromkeys(["control-plane-azure.json", "worker-node-azure.json"], "{}\n")
            api.put_secret(name, f"{name_of(template)}-azure-json", data)
