"""Steps of a cluster's life in which the engine does more than apply: it decrypts, skips, forces or replaces."""

import subprocess

from gitops_gen.support.kube.objects import dig, pod_template
from support.controllers.authority import decoded, encoded
from support.controllers.binaries import controller
from support.controllers.server import name_of

SECRET = "resources/workload/login.yaml"
JOB = """
apiVersion: batch/v1
kind: Job
metadata: {name: NAME, annotations: {NOTES}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: "example.com/job:TAG"}]}}}
"""
JOBS = {
    "seed": "helm.sh/hook: post-install",
    "migrate": "helm.sh/hook: 'pre-install,pre-upgrade'",
    "forced": "kustomize.toolkit.fluxcd.io/force: enabled, argocd.argoproj.io/sync-options: 'Force=true,Replace=true'",
}
SCALED = """
apiVersion: apps/v1
kind: Deployment
metadata: {name: NAME}
spec:
  replicas: COUNT
  selector: {matchLabels: {app: NAME}}
  template:
    metadata: {labels: {app: NAME}}
    spec: {containers: [{name: app, image: "example.com/app:TAG"}]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: NAME}
spec: {minReplicas: COUNT, maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: NAME}}
"""
REPLACED = """
apiVersion: v1
kind: ConfigMap
metadata: {name: replaced, annotations: {argocd.argoproj.io/sync-options: Replace=true}}
data: {tag: "TAG"}
"""


def _output(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def deliver_an_encrypted_secret(life):
    key = _output(controller("age-keygen"))
    recipient = _output(controller("age-keygen"), "-y", input=key).strip()
    plain = "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: default}, stringData: {word: sesame}}"
    life.repo.write(SECRET, plain)
    flags = [f"--age={recipient}", "--encrypted-regex=^(data|stringData)$", "--in-place"]
    _output(controller("sops"), "encrypt", *flags, SECRET, cwd=life.repo.root, env={"SOPS_DISABLE_VERSION_CHECK": "1"})
    assert "sesame" not in life.repo.read(SECRET)
    life.api.management.put("Secret", "demo", "sops", data={"identity.agekey": encoded(key)})
    life.merge("an encrypted Secret", "secrets.sops.secretRef=sops")
    assert decoded(life.api.workload.find("Secret", "default", "login")) == {"word": "sesame"}
    (life.repo.root / SECRET).unlink()  # the next merge must prune it


def _write_chart(repo, tag):
    templates = {name: JOB.replace("NOTES", notes) for name, notes in JOBS.items()}
    templates |= {name: SCALED.replace("COUNT", count) for name, count in {"single": "1", "pair": "2"}.items()}
    repo.write("my-charts/shop/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}")
    for name, text in (templates | {"replaced": REPLACED}).items():
        repo.write(f"my-charts/shop/templates/{name}.yaml", text.replace("NAME", name).replace("TAG", tag))


def update_what_is_not_simply_applied(life):
    """Each value is the one that docs/reference/charts.md or docs/reference/review.md gives for the engine."""
    workload, is_flux = life.api.workload, life.engine.name == "flux"

    def state():
        """By the chart's name for each workload: its uid, the tag of its image and its replicas."""
        found = [*workload.all("Job", "shop"), *workload.all("Deployment", "shop")]
        return {
            name_of(obj).partition("-")[0]: (
                obj["metadata"]["uid"],
                pod_template(obj)["spec"]["containers"][0]["image"].rpartition(":")[2],
                dig(obj, "spec", "replicas"),
            )
            for obj in found
            if "deletionTimestamp" not in obj["metadata"]
        }

    _write_chart(life.repo, "1")
    life.merge("a chart with hooks", "addons.shop={chart: ./my-charts/shop, namespace: shop}")
    before, settings = state(), workload.find("ConfigMap", "shop", "replaced")
    for deployment in workload.all("Deployment", "shop"):
        workload.merge(deployment, "scale", spec={"replicas": 5})  # as the autoscaler does
    workload.merge(settings, data={"added": "by hand"})

    _write_chart(life.repo, "2")
    life.merge("a new version of that chart")
    assert {name: (uid == before[name][0], *rest) for name, (uid, *rest) in state().items()} == {
        "seed": (True, "1", None) if is_flux else (False, "2", None),
        "migrate": (False, "2", None),
        "forced": (False, "2", None),
        "single": (True, "2", 5),
        "pair": (True, "2", 2 if is_flux else 5),
    }
    now = workload.live(settings)
    assert now["metadata"]["uid"] == settings["metadata"]["uid"]
    assert now["data"] == {"tag": "2"} | ({"added": "by hand"} if is_flux else {})

    life.merge("removing that chart", "addons.shop.enabled=false")
