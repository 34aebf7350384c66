import itertools
import re

from gitops_gen.review.report import Report
from gitops_gen.review.rig.kubeadm import Machine
from gitops_gen.review.verify import api_server, control_plane
from gitops_gen.review.verify.sync import Sync
from gitops_gen.support import paths, yamlio
from gitops_gen.support.kube.objects import containers, pod_template

BUNDLED = sorted(folder.name for folder in paths.OVERLAYS.iterdir())


def test_every_combination_is_admitted_under_the_strictest_settings(new, rig, crds):
    combinations = [
        list(chosen) for count in range(len(BUNDLED), 0, -1) for chosen in itertools.combinations(BUNDLED, count)
    ]
    repos = [new(None, "--set", f"overlays={chosen}", folder="-".join(chosen)) for chosen in combinations]
    machines, report = repos[0].machines, Report()
    node = Machine(machines, machines.control_plane, rig.folder / "node")
    pods = control_plane.check(node, repos[0].snapshot, report, is_skewed=False)
    management, workload = api_server.api_servers(rig, node, pods, report)
    for snapshot in (repo.snapshot for repo in repos):
        Sync(management, crds, report).apply(snapshot, "management", ["argocd"])
        Sync(workload, crds, report).apply(snapshot, "workload", [])
        Sync(workload, crds, report).admit_pods(snapshot.subject.workload, list(pods.values()))
    assert (len(repos), report.problems, report.unchecked) == (7, [], [])
    assert "--profiling=false" in pods["kube-scheduler"]["spec"]["containers"][0]["command"]
    assert "/var/log/kubernetes/audit" in [
        mount["mountPath"] for mount in pods["kube-apiserver"]["spec"]["containers"][0]["volumeMounts"]
    ]
    assert [len(repos[0].objects("workload", kind)) for kind in ("PodDisruptionBudget", "NetworkPolicy")] == [2, 3]


def test_overlays_apply_in_order_and_under_the_users_own(new):
    repo = new()
    for name, seconds in (("one", 1), ("two", 2)):
        repo.write(
            f"{name}/settings.yaml",
            f"addons: {{prometheus: {{values: {{retention: {seconds}d}}}}}}\npodSecurity: {{warn: restricted}}",
        )
        patch = f"{{kind: Deployment, metadata: {{name: tas}}, spec: {{minReadySeconds: {seconds}, revisionHistoryLimit: {seconds}}}}}"
        repo.write(
            f"{name}/kustomization.yaml",
            f"apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches: [patch: '{patch}']",
        )
    repo.patch("patches: [patch: '{kind: Deployment, metadata: {name: tas}, spec: {minReadySeconds: 3}}']")
    config = repo.set("overlays=[./two, dev, ./one]", "podSecurity.warn=baseline").render().json("show", "config")
    assert (config["addons"]["prometheus"]["values"]["retention"], config["podSecurity"]["warn"]) == ("1d", "baseline")
    assert [repo.one("Deployment", "tas")["spec"][key] for key in ("revisionHistoryLimit", "minReadySeconds")] == [1, 3]


def test_bundled_overlays_work_with_helm_and_without_tas(new):
    repo = new(f"overlays: {BUNDLED}\ngitops: {{delivery: helm}}\naddons: {{tas: {{enabled: false}}}}")
    assert repo.load("rendered/helm/values/prometheus.yaml")["replicas"] == 2


def test_the_mirror_prefixes_every_image_that_we_control(new):
    repo = new("""
        images: {mirror: mirror.example.com/k8s/}
        nodes: [{name: a, role: worker, autoscale: {min: 1, max: 2}}]
        cells: {fast: {pools: [a], features: {cpu: [AVX2]}}}
        """)
    pods = [*filter(None, map(pod_template, repo.objects())), *repo.json("show", "static-pods").values()]
    images = [container["image"] for pod in pods for container in containers(pod["spec"])]
    images += re.findall(r"repository: (\S+)", yamlio.dump_all(repo.objects("gitops")))
    assert len(images) >= 13
    assert [image for image in images if not re.match(r"mirror\.example\.com/k8s/\w", image)] == []
