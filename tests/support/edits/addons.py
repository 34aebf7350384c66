"""Edits of add-ons and of the workloads in `resources/`."""

from support.edits.model import Edit, Step, add, patch

WEB = Step(("addons.web={chart: web, repo: 'https://charts.example.com', version: 4.15.1, namespace: default}",))
CILIUM = Step(("network.cni=cilium",))
STORAGE = Step(("addons.prometheus.values.storage={enabled: true, size: 5Gi}",))
POLICY = "telemetry.policies.cool.deschedule"
HOT = Step((f"{POLICY}=[heat > 90]",))


def app(first="backup", second="migrate", args="[a, b]"):
    text = f"""
apiVersion: apps/v1
kind: Deployment
metadata: {{name: app, namespace: default}}
spec:
  replicas: 2
  selector: {{matchLabels: {{a: b}}}}
  template:
    metadata: {{labels: {{a: b}}}}
    spec:
      initContainers: [{{name: {first}, image: "{first}:1"}}, {{name: {second}, image: "{second}:1"}}]
      containers: [{{name: app, image: "app:1", args: {args}}}]
"""
    return {"resources/workload/app.yaml": text}


def budget(limit):
    head = "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: app, namespace: default}\n"
    return app() | {"resources/workload/budget.yaml": f"{head}spec: {{{limit}, selector: {{matchLabels: {{a: b}}}}}}\n"}


def configured(text):
    ((name, deployment),) = app().items()
    head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app, namespace: default}\n"
    volumes = "      volumes: [{name: settings, configMap: {name: app}}]\n"
    return {name: f"{deployment}{volumes}---\n{head}data: {{a: {text}}}\n"}


def drain(name, limit, says):
    return Edit(name, "disruptive", 1, ("nodes.batch.replicas=1",), says=says, given=Step(files=budget(limit)))


EDITS = [
    Edit(
        "chart downgraded",
        "disruptive",
        0,
        ("addons.web.version=1.0.0",),
        certain=False,
        says="is downgraded from 4.15.1 to 1.0.0",
        given=WEB,
    ),
    Edit(
        "chart upgraded",
        "disruptive",
        0,
        ("addons.web.version=4.100.0",),
        certain=False,
        says="gets another version",
        given=WEB,
    ),
    Edit(
        "values of a referenced chart",
        "safe",
        0,
        ("addons.web.values.crds.enabled=false",),
        certain=False,
        says="gets new values",
        given=WEB,
    ),
    Edit(
        "values of a chart that nodes depend on",
        "disruptive",
        0,
        ("addons.cilium.values.mtu=1400",),
        certain=False,
        says="nodes depend on this add-on",
        given=CILIUM,
    ),
    Edit(
        "order of init containers",
        "safe",
        0,
        files=app("migrate", "backup"),
        says="initContainers (order)",
        given=Step(files=app()),
    ),
    Edit("order of arguments", "safe", 0, files=app(args="[b, c, a]"), says="args (order)", given=Step(files=app())),
    Edit(
        "policy that evicts sooner",
        "safe",
        0,
        (f"{POLICY}=[heat > 9]",),
        certain=False,
        says="heat > 90 -> heat > 9",
        given=HOT,
    ),
    Edit("policy that evicts later", "safe", 0, (f"{POLICY}=[heat > 95]",), given=HOT),
    Edit(
        "policy that needs one more condition", "safe", 0, (f"{POLICY}={{allOf: [heat > 90, heat < 200]}}",), given=HOT
    ),
    Edit(
        "storage of a StatefulSet turned off",
        "destructive",
        0,
        ("addons.prometheus.values.storage.enabled=false",),
        says="volume",
        given=STORAGE,
    ),
    Edit(
        "storage of a StatefulSet enlarged",
        "blocked",
        0,
        ("addons.prometheus.values.storage.size=9Gi",),
        says="volumeClaimTemplates",
        given=STORAGE,
    ),
    Edit(
        "patched configuration of a pod that has a checksum",
        "safe",
        0,
        files=patch("ConfigMap", "prometheus", add("/data/more", "text")),
        says="restarts 1 Deployment",
    ),
    Edit(
        "configuration that nothing reloads",
        "safe",
        0,
        files=configured("two"),
        says="is not restarted",
        given=Step(files=configured("one")),
    ),
    drain("drain against a budget of none", "maxUnavailable: 0", "allows no eviction"),
    drain("drain against a budget of every replica", "minAvailable: 60%", "allows no eviction"),
]
