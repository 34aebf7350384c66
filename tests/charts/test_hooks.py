"""The table of hooks in docs/reference/charts.md."""

import re

import pytest

from gitops_gen.support import yamlio
from support.objects import (
    MODES,
    QUIET,
    config_map,
    deployment,
    hook,
    job,
    names,
    obj,
    pod_spec,
    warnings_of,
    with_chart,
)

ALWAYS = hook("pre-install,pre-upgrade")
RELEASED_NAME = "make-cert-bf5c0cca"  # what gitops-gen 0.1.0 called RELEASED
RELEASED = {"image": "registry.example.com/tool:1"}


@pytest.fixture
def repo(new):
    return new(QUIET, commit=True)


def json_patch(target, path, value):
    return f"patches: [{{target: {target}, patch: '[{{op: add, path: {path}, value: {value}}}]'}}]"


@pytest.mark.parametrize("mode", ["argocd", "flux", "crs"])
def test_a_hook_for_upgrades_runs_again_when_anything_in_its_add_on_changes(new, mode):
    repo = new(QUIET, *MODES[mode])
    migrate = job("migrate", hook(" Post-Install, post-upgrade"), {"ttlSecondsAfterFinished": 0})
    assert warnings_of(with_chart(repo, migrate, config_map("settings", size="1"))) == ""
    first = repo.one("Job", folder="workload/app")
    assert re.fullmatch("migrate-[0-9a-f]{8}", first["metadata"]["name"])
    assert "annotations" not in first["metadata"]
    assert "ttlSecondsAfterFinished" not in first["spec"]
    with_chart(repo, config_map("unrelated"), name="other").render()
    assert names(repo, "Job") == [first["metadata"]["name"]]
    with_chart(repo, migrate, config_map("settings", size="2")).render()
    assert names(repo, "Job") != [first["metadata"]["name"]]


def test_a_patch_finds_a_hook_by_the_charts_name_and_gives_a_new_job(repo):
    pod = obj("v1", "Pod", "probe", ALWAYS, spec=pod_spec())
    with_chart(repo, job("migrate", ALWAYS), pod).render().commit()
    before = names(repo, "Job"), names(repo, "Pod")
    images = "images: [{name: example.com/tool, newTag: '2'}]\n"
    repo.patch(images + json_patch("{kind: Job, name: migrate}", "/spec/backoffLimit", 9))
    assert repo.json("plan")["level"] == "safe"
    assert repo.render().one("Job", folder="workload/app")["spec"]["backoffLimit"] == 9
    assert names(repo, "Job") != before[0]
    assert names(repo, "Pod") != before[1]


@pytest.mark.parametrize(
    "target",
    [
        f"{{kind: Job, name: {RELEASED_NAME}}}",
        f"{{name: {RELEASED_NAME}}}",
        "{kind: Job, name: make-cert-.*}",
        "{name: make-cert-.+}",
        "{kind: Job, name: make-cert.*}",
        "{kind: Job, name: make-cert-0123abcd}",
    ],
)
def test_a_patch_of_a_name_with_a_hash_is_still_applied_once(repo, target):
    account = obj("v1", "ServiceAccount", "make-cert", ALWAYS)
    with_chart(repo, job("make-cert", ALWAYS, args=["a"]), account)
    repo.patch(json_patch(target, "/spec/template/spec/containers/0/args/-", "b")).render()
    assert repo.one("Job", folder="workload/app")["spec"]["template"]["spec"]["containers"][0]["args"] == ["a", "b"]


@pytest.mark.parametrize("mode", ["flux", "crs"])
def test_a_hook_for_the_install_never_runs_again(new, mode):
    repo = new(QUIET, *MODES[mode], commit=True)
    others = [job("app-seed", hook("post-install,post-upgrade"))]
    with_chart(repo, job("seed", hook("post-install")), *others).render().commit().run("render", "--check")
    plan = with_chart(repo, job("seed", hook("post-install"), image="example.com/tool:2"), *others).json("plan")
    assert (plan["level"], warnings_of(repo)) == ("safe", "")
    assert plan["notes"] == ["Job app/seed gets the image example.com/tool:2 in place of example.com/tool:1."]
    notes = repo.one("Job", "seed")["metadata"]["annotations"]
    assert notes.get("kustomize.toolkit.fluxcd.io/ssa") == ("IfNotPresent" if mode == "flux" else None)


def test_a_hook_for_the_install_keeps_the_name_that_the_lock_has(repo):
    with_chart(repo, job("make-cert", hook("post-install"), **RELEASED)).render()
    assert names(repo, "Job") == [RELEASED_NAME]
    with_chart(repo, job("make-cert", hook("post-install"))).set("gitops.engine=flux").render()
    assert names(repo, "Job") == [RELEASED_NAME]


def test_under_argocd_a_changed_hook_for_the_install_does_not_run_in_silence(repo):
    seed = job("seed", hook("post-install"))
    assert with_chart(repo, seed, config_map("a")).json("plan")["level"] == "safe"
    before = names(repo.render().commit(), "Job")
    assert warnings_of(with_chart(repo, seed, config_map("b"))) == ""
    assert names(repo, "Job") == before
    with_chart(repo, job("seed", hook("post-install"), image="example.com/tool:2"))
    assert "Job app/seed has changed and will run again" in warnings_of(repo)
    change = repo.json("plan")["changes"][0]
    assert (change["level"], change["effect"]) == ("disruptive", "runs Job seed, which Helm runs only for an install")


def test_a_hook_for_upgrades_alone_is_left_out_until_a_patch_asks_for_it(repo):
    upgrade = hook("pre-upgrade,pre-rollback")
    with_chart(repo, job("check", upgrade), obj("v1", "ServiceAccount", "check", upgrade), deployment())
    assert "addons.app: Job app/check is left out" in warnings_of(repo)
    assert names(repo, None) == ["app", "web"]
    repo.patch("""
        patches:
          - patch: |
              {apiVersion: batch/v1, kind: Job, metadata: {name: check, annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}}}
    """)
    assert warnings_of(repo) == ""
    assert (len(names(repo, "Job")), names(repo, "ServiceAccount")) == (1, ["check"])


@pytest.mark.parametrize(("annotations", "is_hook"), [('{helm.sh/hook: ""}', False), ("{a: b}", True)])
def test_only_empty_events_make_a_hook_an_ordinary_job(repo, annotations, is_hook):
    with_chart(repo, job("migrate", ALWAYS)).patch(json_patch("{kind: Job}", "/metadata/annotations", annotations))
    assert (names(repo.render(), "Job") != ["migrate"]) == is_hook


@pytest.mark.parametrize("mode", ["argocd", "helm"])
def test_hooks_that_only_helm_can_name_or_tell_apart(new, mode):
    def generated(events):
        return job("", hook(events)) | {"metadata": {"generateName": "step-", "annotations": hook(events)}}

    copies = [config_map("both", ALWAYS, of="hook"), config_map("both", of="chart")]
    repo = with_chart(new(QUIET, *MODES[mode]), generated("pre-install"), generated("post-delete"), *copies).render()
    assert [name[:4] for name in names(repo, "Job")] == ["step"]
    assert repo.one("ConfigMap", "both")["data"] == {"of": "chart"}


def test_under_helm_a_hook_stays_as_the_chart_wrote_it(new):
    written = job("check", hook("pre-upgrade", 3), {"ttlSecondsAfterFinished": 5})
    repo = with_chart(new(QUIET, *MODES["helm"]), written)
    assert warnings_of(repo) == ""
    assert repo.one("Job", "check") == written | {"metadata": written["metadata"] | {"namespace": "app"}}


def test_an_order_among_jobs_is_not_lost_in_silence(repo):
    account = obj("v1", "ServiceAccount", "a", hook("pre-install,pre-upgrade", -9))
    assert (
        warnings_of(with_chart(repo, account, job("a", ALWAYS), job("z", hook("post-install,post-upgrade", 1)))) == ""
    )
    said = warnings_of(with_chart(repo, job("a", ALWAYS), job("z", hook("pre-install,pre-upgrade", -1))))
    assert said.count("Helm runs Job app/z, then Job app/a, and here they start together") == 1


WAITERS = [
    {"args": ["job-wr", "NAME"]},
    {"command": ["kubectl", "wait", "--for=condition=complete", "job.batch/NAME"]},
    {"command": ["sh", "-c", "until kubectl get jobs -n app 'NAME' -o name; do sleep 1; done"]},
    {"args": ["pod", "-l", "batch.kubernetes.io/job-name=NAME"]},
    {"args": ["--job-name=NAME"]},
    {"env": [{"name": "DEPENDENCY_JOBS", "value": "migrate-all,NAME"}]},
]


def test_whatever_names_a_hook_job_follows_it(repo):
    def waiters(name):
        text = repr([{"name": f"w{n}", "image": "example.com/job/migrate"} | one for n, one in enumerate(WAITERS)])
        return yamlio.load(text.replace("NAME", name))

    rule = {"apiGroups": ["batch"], "resources": ["jobs"], "verbs": ["get"], "resourceNames": ["migrate"]}
    web = deployment(pod={"initContainers": waiters("migrate")}, command=["manage.py", "migrate"])
    with_chart(repo, job("migrate", ALWAYS), web, obj("rbac.authorization.k8s.io/v1", "Role", "look", rules=[rule]))
    assert warnings_of(repo) == ""
    (name,), pod = names(repo, "Job"), repo.one("Deployment", "web")["spec"]["template"]["spec"]
    assert name != "migrate"
    assert pod["initContainers"] == waiters(name)
    assert pod["containers"][0]["command"] == ["manage.py", "migrate"]
    assert name in repo.one("Role", "look")["rules"][0]["resourceNames"]


def test_a_new_name_is_passed_along_a_chain_of_waiting_hooks(repo):
    def chain(image):
        once = hook("post-install")
        jobs = job("a", once, args=["job/b"]), job("b", once, args=["job/c"]), job("c", once, image=image)
        return names(with_chart(repo, *jobs).render(), "Job")

    before, (a, b, c) = chain("example.com/tool:1"), chain("example.com/tool:2")
    assert not {a, b, c} & set(before)
    assert [repo.one("Job", one)["spec"]["template"]["spec"]["containers"][0]["args"] for one in (a, b)] == [
        [f"job/{b}"],
        [f"job/{c}"],
    ]


def test_an_ordinary_job_that_waits_for_a_hook_does_not_block_the_next_change(repo):
    jobs = job("migrate", ALWAYS), job("load", args=["job", "migrate"])
    with_chart(repo, *jobs, config_map("a")).render().commit()
    assert with_chart(repo, *jobs, config_map("b")).json("plan")["level"] == "disruptive"


def test_a_mention_that_may_be_a_wait_is_left_alone_with_a_warning(repo):
    waiter = {"name": "await", "image": "example.com/await", "args": ["--for", "migrate"]}
    said = warnings_of(with_chart(repo, job("migrate", ALWAYS), deployment(pod={"initContainers": [waiter]})))
    assert "Deployment app/web: it mentions migrate, and that Job gets a hash in its name" in said
    assert repo.one("Deployment", "web")["spec"]["template"]["spec"]["initContainers"] == [waiter]
