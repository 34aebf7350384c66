"""Updates that the API server refuses: the table against a real one, and `plan` and `verify --base` on top."""

import shutil

import pytest

from gitops_gen.engines import manner_of
from gitops_gen.engines.crs import APPLIED_ONCE
from gitops_gen.engines.manner import Manner
from gitops_gen.model import lock
from gitops_gen.model.delivered import Delivered
from gitops_gen.model.layout import DeliverableKey
from gitops_gen.review.report import Report
from gitops_gen.review.rig import Rig
from gitops_gen.review.verify import update
from gitops_gen.review.verify.base import AppliedBase
from gitops_gen.review.verify.sync import Sync
from gitops_gen.support import yamlio
from gitops_gen.support.kube import updates
from gitops_gen.support.kube.objects import with_metadata
from support import charts
from support.repo import Repo
from support.update_trials import CLASSES, PORTS, complaint, named, predicted, start_server, store
from support.updates import DEPENDS, ROWS


@pytest.fixture(scope="module")
def server():
    with Rig() as rig:
        yield start_server(rig)


@pytest.mark.parametrize("is_reversed", [False, True], ids=["forwards", "backwards"])
@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.name)
def test_the_table_agrees_with_the_api_server(server, row, is_reversed):
    old, new = named(row.new, row.old) if is_reversed else named(row.old, row.new)
    expected = row.refused_back if is_reversed else row.refused
    store(server, old)  # each body is the old one in one direction, which shows that it is valid by itself
    said = complaint(server.apply, new)
    assert expected in (DEPENDS, bool(said)), said
    assert predicted(old, new) == expected
    if old["kind"] not in APPLIED_ONCE or old["kind"] == "Job":
        said = complaint(server.replace, new)
        assert predicted(old, new, is_replaced=True) in (DEPENDS, bool(said)), said


@pytest.mark.parametrize(
    ("row", "steps"),
    [
        ("Deployment: Recreate after the default", {"strategy": {"rollingUpdate": {"maxSurge": "25%"}}}),
        ("StatefulSet: OnDelete after the default", {"updateStrategy": {"rollingUpdate": {"partition": 0}}}),
    ],
)
def test_the_remedy_for_a_defaulted_strategy_works(server, row, steps):
    old, new = case(row, "two-steps")
    server.apply(old)
    server.apply(old | {"spec": old["spec"] | steps})
    assert complaint(server.apply, new) == ""


def test_every_restricted_kind_has_a_refused_row():
    assert {row.new["kind"] for row in ROWS if row.refused is True} == {kind for _, kind in updates.RESTRICTIONS}


@pytest.mark.parametrize("junk", [None, "text", 7, [None, "a"], {"a": [1]}])
def test_a_malformed_body_is_left_to_validate(junk):
    def spoilt(data):
        """Each copy of `data` in which one value is junk."""
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            for other in [junk, *(spoilt(value) if isinstance(value, dict | list) else ())]:
                yield data | {key: other} if isinstance(data, dict) else [*data[:key], other, *data[key + 1 :]]

    for row in ROWS[::5]:
        head = {key: row.new[key] for key in ("apiVersion", "kind")} | {"metadata": {"name": "a"}}
        for body in spoilt({key: value for key, value in row.new.items() if key not in head}):
            for old, new in ((row.old, body), (body, row.old)):
                assert all(refusal.remedy for refusal in updates.refusals(old | head, new | head, CLASSES))


def test_encrypted_values_of_an_immutable_secret_may_be_the_same():
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "immutable": True, "sops": {"mac": "a"}}
    assert predicted(secret | {"data": {"a": "ENC[1]"}}, secret | {"data": {"a": "ENC[2]"}}) == DEPENDS


ARGO, FLUX = "argocd.argoproj.io", "kustomize.toolkit.fluxcd.io"


@pytest.mark.parametrize(
    ("engine", "delivery", "kind", "notes", "manner"),
    [
        ("argocd", "sync", "Job", {f"{ARGO}/sync-options": "Force=true, Replace=true"}, Manner.FORCE),
        ("argocd", "sync", "Job", {f"{ARGO}/sync-options": "Replace=true"}, Manner.REPLACE),
        ("argocd", "sync", "Job", {f"{ARGO}/sync-options": "Force=true"}, Manner.APPLY),
        ("argocd", "sync", "Job", {f"{ARGO}/hook": "PostSync"}, Manner.HOOK),
        ("argocd", "sync", "Job", {"helm.sh/hook": "post-upgrade"}, Manner.HOOK),
        ("argocd", "sync", "Job", {f"{FLUX}/force": "enabled"}, Manner.APPLY),
        ("flux", "sync", "Job", {f"{FLUX}/force": "Enabled"}, Manner.FORCE),
        ("flux", "sync", "Job", {f"{FLUX}/ssa": "IfNotPresent"}, Manner.ONCE),
        ("flux", "sync", "Job", {"helm.sh/hook": "post-upgrade"}, Manner.APPLY),
        ("flux", "helm", "Job", {"helm.sh/hook": "post-upgrade"}, Manner.HOOK),
        ("flux", "helm", "Job", {f"{FLUX}/force": "enabled"}, Manner.APPLY),
        ("flux", "crs", "Job", {f"{FLUX}/force": "enabled"}, Manner.ONCE),
        ("none", "crs", "Deployment", {}, Manner.REPLACE),
        ("none", "sync", "Job", {f"{FLUX}/force": "enabled"}, Manner.APPLY),
    ],
)
def test_only_the_program_that_delivers_an_object_reads_its_annotations(engine, delivery, kind, notes, manner):
    record = lock.Lock(engine=engine, units={DeliverableKey("workload", "web"): Delivered(delivery)})
    body = {"kind": kind, "metadata": {"annotations": notes}}
    assert manner_of(body, "rendered/workload/web", record, ["rendered/helm/values/web.yaml"]) is manner


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    text = """
        kubernetesVersion: v1.34.3
        gitops: {engine: flux}
        nodes: [{role: control-plane}, {name: w, role: worker}]
        addons: {tas: {enabled: false}, prometheus: {enabled: false}, node-exporter: {enabled: false}}
        """
    return Repo.create(tmp_path_factory.mktemp("bare"), text, commit=True)


@pytest.fixture
def repo(bare, tmp_path):
    return Repo(shutil.copytree(bare.root, tmp_path / "demo"))


def case(row_name, name, **annotations):
    """Both sides of a row, as an object called `name`."""
    (row,) = (row for row in ROWS if row.name == row_name)
    sides = named(row.old, row.new)
    is_named = "name" in row.old["metadata"]
    return [with_metadata(b, name=b["metadata"]["name"] if is_named else name, annotations=annotations) for b in sides]


def change(repo, *pairs):
    """Commit the first of each pair to resources/workload, and render the second. Either may be None."""
    for side in (0, 1):
        repo.write("resources/workload/all.yaml", "---\n".join(yamlio.dump(p[side]) for p in pairs if p[side])).render()
        if not side:
            repo.commit()
    return repo


def about(plan, name):
    (found,) = (one for one in plan["changes"] if name in one["effect"])
    return found


def test_plan_says_what_is_refused_and_what_to_do(repo):
    forced = {f"{FLUX}/force": "enabled"}
    change(
        repo,
        case("StatefulSet: larger claims", "db"),
        case("Deployment: Recreate after the default", "web"),
        case("PersistentVolumeClaim: growth in an unknown class", "data"),
        case("Service: an address", "pinned"),
        case("Job: image", "again", **forced),
        case("DaemonSet: selector", "agent", **forced),
        case("PersistentVolumeClaim: access", "lost", **forced),
    )
    plan = repo.json("plan", code=1)
    db = about(plan, "StatefulSet default/db")
    assert (db["level"], db["subject"], db["id"], db["certain"]) == (
        "blocked",
        "resources/workload",
        "recreate:StatefulSet/db",
        True,
    )
    assert db["effect"] == (
        "cannot update StatefulSet default/db, because the API server refuses the change; "
        "give the object a new name, or delete it by hand so that the next sync creates it again"
    )
    assert about(plan, "default/web")["causes"] == ["spec.strategy.type RollingUpdate -> Recreate"]
    assert "allowVolumeExpansion" in about(plan, "default/data")["check"]
    verdicts = {name: about(plan, f"default/{name}") for name in ("data", "pinned", "again", "agent", "lost")}
    assert {name: (one["level"], one["certain"]) for name, one in verdicts.items()} == {
        "data": ("safe", False),
        "pinned": ("disruptive", False),
        "again": ("safe", True),
        "agent": ("disruptive", True),
        "lost": ("destructive", True),
    }
    repo.set("review.accept=['recreate:StatefulSet/db', 'recreate:Deployment/web']").run("plan")


@pytest.mark.parametrize(
    ("side", "before", "after", "verdict"),
    [
        ("workload", 32, 32, [("blocked", True)]),
        ("workload", 32, 33, [("blocked", True)]),  # the add-on can sync before the control plane is replaced
        ("workload", 33, 33, []),
        ("management", 33, 33, [("disruptive", False)]),
    ],
)
def test_a_stateful_sets_history_limit_can_change_only_from_kubernetes_1_33(new, side, before, after, verdict):
    old, changed = case("StatefulSet: history", "db")
    repo = new(f"kubernetesVersion: v1.{before}.1", commit=True)
    repo.write(f"resources/{side}/db.yaml", yamlio.dump(old)).render().commit()
    repo.write(f"resources/{side}/db.yaml", yamlio.dump(changed)).set(f"kubernetesVersion=v1.{after}.1").render()
    found = [one for one in repo.json("plan", code=None)["changes"] if "revisionHistoryLimit" in one["effect"]]
    assert [(one["level"], one["certain"]) for one in found] == verdict


def test_on_an_existing_cluster_the_configured_version_decides_about_the_history_limit(new):
    repo = new("kubernetesVersion: v1.32.1\nprovider: {name: existing}", commit=True)
    assert about(change(repo, case("StatefulSet: history", "db")).json("plan", code=1), "default/db")[
        "effect"
    ].endswith("keep the old revisionHistoryLimit until the cluster runs Kubernetes 1.33")


def test_a_refusal_holds_no_value_of_a_secret():
    old, new = case("Secret: immutable data", "a")
    assert [one[:3] for one in updates.refusals(old, new, {})] == [("data.a", "(old value)", "(new value)")]


def test_plan_warns_that_a_set_clears_a_ca_bundle(repo):
    def webhook(name, notes="", more=""):
        client = f"clientConfig: {{service: {{name: a, namespace: web}}, {more}}}"
        return (
            "apiVersion: admissionregistration.k8s.io/v1\nkind: ValidatingWebhookConfiguration\n"
            f"metadata: {{name: {name}, annotations: {{{notes}}} }}\n"
            f"webhooks: [{{name: a.b.example, admissionReviewVersions: [v1], sideEffects: None, {client} }}]\n"
        )

    hooks = [
        webhook("bare"),
        webhook("own", more="caBundle: YQ=="),
        webhook("kept", "cert-manager.io/inject-ca-from: a/b"),
    ]
    chart = charts.web_chart(hooks=False) | {"templates/hooks.yaml": "---\n".join(hooks)}

    def warned():
        return [note.partition(" is ")[0] for note in repo.json("plan")["notes"] if "caBundle" in note]

    charts.add_local(repo, chart).set("addons.web.delivery=crs")
    assert warned() == []
    repo.render().commit().set("addons.web.values.size=2")
    assert warned() == ["ValidatingWebhookConfiguration bare"]


def test_our_own_api_service_has_no_ca_bundle_to_lose(new):
    repo = new(None, "--delivery", "crs", commit=True).set(
        "addons.prometheus-adapter.values.apiService.annotations.a=b"
    )
    plan = repo.json("plan")
    assert "APIService" in {one["kind"] for one in plan["diff"]}
    assert not [note for note in plan["notes"] if "caBundle" in note]


@pytest.mark.server
@pytest.mark.usefixtures("crds")
def test_verify_has_the_api_server_judge_the_update(repo):
    repo.set("review.accept=['recreate:Job/known']")
    change(
        repo, case("ConfigMap: immutable data", "tariff"), case("Job: image", "known"), case("Deployment: image", "web")
    )
    report = repo.json("verify", "--base", "HEAD", code=1)
    ((problem,), (warning,)) = report["problems"], report["warnings"]
    assert (problem["key"], problem["file"]) == (
        "ConfigMap default/tariff",
        "rendered/workload/resources/configmap-tariff.yaml",
    )
    assert problem["message"].startswith(
        'the API server refuses the update from HEAD: ConfigMap "tariff" is invalid: data'
    )
    assert problem["hint"].endswith("To make this change anyway, add recreate:ConfigMap/tariff to review.accept.")
    assert (warning["key"], warning["message"][-18:]) == ("Job default/known", "field is immutable")
    assert (report["unchecked"], report["checked"]) == ([], len(repo.objects()))


def judged(server, repo, monkeypatch):
    """The workload side of `verify --base HEAD`, on the module's server."""
    monkeypatch.setattr(update, "POLICY_DELAY", 0.3)
    report = Report()
    update.UpdateTrial(Sync(server, {}, report), AppliedBase.at(repo.root, "HEAD"), lock.read(repo.root), []).apply(
        repo.snapshot, "workload", []
    )
    return report


def test_verify_does_what_a_sync_would(server, repo, monkeypatch):
    port = {"spec": {"type": "NodePort", "ports": [{"port": 80, "nodePort": next(PORTS)}]}}
    goes, comes = (case("Service: node ports", name)[0] | port for name in ("goes", "comes"))
    mended, broken = (case("Service: node ports", name)[0] for name in ("mended", "broken"))
    bad_port = {"spec": {"ports": [{"port": 99999}]}}
    old_crd, new_crd = case("CustomResourceDefinition: stored version dropped", "")
    kilns = [
        {"apiVersion": f"{old_crd['spec']['group']}/{v}", "kind": "Kiln", "metadata": {"name": "a"}}
        for v in ("v1", "v2")
    ]
    empty = case("StorageClass: empty parameters", "empty")[1]
    change(
        repo,
        *((goes, None), (None, comes), (mended | bad_port, mended), (broken, broken | bad_port)),
        *((old_crd, new_crd), kilns, (empty, empty)),
        case("Job: image", "forced", **{f"{FLUX}/force": "enabled"}),
        case("PersistentVolumeClaim: growth in a class that allows it", "grows"),
        case("Service: an address", "pinned"),
    )
    report = judged(server, repo, monkeypatch)
    assert [(one.key, one.message.partition(":")[0]) for one in report.problems] == [
        (f"CustomResourceDefinition {old_crd['metadata']['name']}", "the API server refuses the update from HEAD"),
        ("Service default/broken", "the API server refuses this object"),
    ]
    assert [one.key for one in report.warnings] == ["StorageClass empty"]
    assert [note.split(": ")[0] for note in report.unchecked] == [
        f"the update of Service default/{name}" for name in ("mended", "pinned")
    ]


def test_verify_replaces_or_skips_as_a_set_would(server, repo, monkeypatch):
    change(
        repo.set("gitops.delivery=crs"),
        case("Deployment: Recreate after the default", "replaced"),
        case("PersistentVolumeClaim: access", "once"),
        case("Deployment: selector", "refused"),
    )
    report = judged(server, repo, monkeypatch)
    assert [one.key for one in report.problems] == ["Deployment default/refused"]
    assert [(one.key, one.message) for one in report.warnings] == [
        ("PersistentVolumeClaim default/once", "it is applied once, so its change will not arrive")
    ]
    assert [one["id"] for one in repo.json("plan", code=1)["changes"] if "id" in one] == ["recreate:Deployment/refused"]


@pytest.mark.parametrize("ref", ["nowhere", ""])
def test_verify_needs_a_base_that_git_knows(repo, ref):
    assert f"git knows no commit {ref}" in repo.error("verify", "--base", ref)


def test_a_base_without_this_cluster_has_nothing_to_update(repo):
    assert AppliedBase.at(repo.root, "HEAD").why_not_updated("demo") == ""
    assert AppliedBase.at(repo.root, "HEAD").why_not_updated("other") == "HEAD holds another cluster, demo"
    shutil.rmtree(repo.root / "rendered")
    assert AppliedBase.at(repo.commit().root, "HEAD").why_not_updated("demo") == "nothing is rendered in HEAD"
