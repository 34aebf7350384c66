"""A cluster with no engine whose control plane can roll, because its etcd is external and Cluster API never dials it."""

from gitops_gen.support.kube.objects import dig

CLUSTER = """
kubernetesVersion: v1.34.3
gitops: {engine: none}
nodeDefaults: {machine: {image: "example.com/node:v1.34.3"}}
nodes:
  - {role: control-plane, replicas: 1}
  - {role: external-etcd, endpoints: ["https://etcd.example.com:2379"]}
  - {role: worker, name: general, replicas: 1}
"""


def start(api, repo):
    api.start("Dev").collect_garbage()
    api.trust("demo")
    api.bring_etcd("demo")
    api.infrastructure.needs_cni = False
    apply(api, repo)
    api.eventually("the cluster", lambda: api.unsettled("demo"))
    return repo


def apply(api, repo, check=True):
    return api.management.shell("kubectl apply --server-side -k rendered/bootstrap", repo.root, check)


def wait_for_sync(api, repo):
    def complaints():
        status = repo.json("status", "--kubeconfig", api.management.kubeconfig, code=None)
        return [] if status["state"] == "in-sync" else [status]

    api.eventually("the state in-sync", complaints)


def image_of(management, machine):
    server = management.follow(machine["spec"]["infrastructureRef"], "demo")
    return dig(server, "spec", "backend", "docker", "customImage")
