"""Kustomize gets few objects and few patches. The result must be what it gives for all of them, one by one."""

import pytest

from gitops_gen.render.patches import runs, steps, together, tracking
from gitops_gen.render.patches.component import Source, read_components
from support.patching import deployment, object_of, pod_spec, tracked


def config_map(name, **labels):
    found = object_of("ConfigMap", name, "v1", data={"a": "b"})
    found["metadata"] |= {"labels": labels} if labels else {}
    return found


def reader(name, source):
    found = deployment(name, "other:1")
    pod_spec(found)["volumes"] = [{"name": "a", "configMap": {"name": source}}]
    return found


def aimed(patch, **target):
    return {"target": target, "patch": patch}


def to_web(*patches):
    return [aimed(patch, kind="Deployment", name="web") for patch in patches]


def variable(item):
    return f"spec: {{template: {{spec: {{containers: [{{name: main, env: [{item}]}}]}}}}}}"


OBJECTS = [
    *(config_map(f"c{number}") for number in range(6)),
    config_map("a.b", tier="front"),
    deployment("web"),
    deployment("registry", "example.com:5000/web:2@sha256:abc"),
    reader("reads-c1", "c1"),
    reader("reads-made", "made"),
    reader("reads-added", "added"),
]
TWIN = config_map("c0", side="other")  # in the other cluster
ADDED = config_map("added")
COMPONENTS = {
    "one patch": {"patches": [aimed("data: {a: x}", kind="ConfigMap", name="c0")]},
    "nothing matches": {"patches": [aimed("data: {a: x}", name="nobody")]},
    "patterns": {
        "patches": [
            aimed("data: {a: x}", name="c[1-3]|a.b"),
            aimed("data: {b: x}", name=r"\pL5"),
            aimed("z: 1", group="apps"),
        ]
    },
    "selectors": {
        "patches": [
            aimed("metadata: {labels: {tier: front}}", name="c2"),
            aimed("data: {a: x}", labelSelector="tier=front"),
            aimed("metadata: {labels: {tier: back}}", labelSelector="tier=front"),
            aimed("data: {b: x}", labelSelector="tier=front"),
            aimed("data: {c: x}", kind="ConfigMap", labelSelector="tier!=back,side notin (a,b)"),
        ]
    },
    "deleted": {"patches": [aimed("$patch: delete", name="c3"), aimed("data: {a: x}", name="c3")]},
    "labels": {"labels": [{"pairs": {"team": "a"}, "includeTemplates": True}], "commonAnnotations": {"a": "b"}},
    "images": {"images": [{"name": "web", "newTag": "3"}, {"name": "example.com:5000/web", "newName": "moved"}]},
    "an image from a patch": {
        "images": [{"name": "new", "newTag": "3"}],
        "patches": to_web("spec: {template: {spec: {containers: [{name: main, image: new}]}}}"),
    },
    "replicas": {"replicas": [{"name": "web", "count": 2}], "patches": [aimed("data: {a: x}", kind="ConfigMap")]},
    "generated": {
        "configMapGenerator": [
            {"name": "made", "literals": ["a=b"]},
            {"name": "c1", "behavior": "merge", "literals": ["c=d"]},
        ],
        "patches": [
            aimed("data: {a: x}", kind="ConfigMap"),
            *to_web("spec: {template: {spec: {volumes: [{name: a, configMap: {name: made}}]}}}"),
        ],
    },
    "added and renamed": {
        "resources": ["added.yaml"],
        "patches": [aimed("[{op: replace, path: /metadata/name, value: other}]", name="added")],
    },
    "renamed": {
        "patches": [
            aimed("metadata: {name: renamed}", name="c1") | {"options": {"allowNameChange": True}},
            aimed("data: {a: x}", name="renamed"),
        ]
    },
    "replacements": {
        "replacements": [{"source": {"name": "web"}, "targets": [{"select": {"name": "c4"}, "fieldPaths": ["data.a"]}]}]
    },
    "joined maps": {
        "patches": [
            *to_web("metadata: {annotations: {a: b, c: d}}", "metadata: {annotations: {a: null, e: f}}"),
            aimed("data: {a: x}", kind="ConfigMap", name="c1"),
            *to_web("spec: {strategy: {type: Recreate}}", "spec: {strategy: null}", "spec: {strategy: {a: b}}"),
            aimed("spec: {strategy: {a: c}}", kind="Deployment"),
            *to_web(
                "spec: {strategy: {a: d}}", "spec: {strategy: {$patch: replace, e: '1'}}", "spec: {strategy: {e: 2}}"
            ),
        ]
    },
    "joined lists": {
        "patches": to_web(
            *map(variable, ["{name: A, value: a}", "{name: B}, {name: C}", "{name: A, value: b}", "{name: D}"]),
            variable("{name: B, $patch: delete}"),
            variable("{name: B, value: c}"),
            "spec: {template: {spec: {tolerations: [{key: a}]}}}",
            "spec: {template: {spec: {tolerations: [{key: b}]}}}",
        )
    },
    "joined operations": {
        "patches": to_web(
            "[{op: add, path: /spec/list, value: [a]}]",
            "[{op: add, path: /spec/list/-, value: b}]",
            "spec: {list: [c]}",
            "[{op: add, path: /metadata/annotations, value: {a: b}}]",
            "[{op: add, path: /spec/list/0, value: d}]",
        )
    },
}


@pytest.mark.parametrize("name", COMPONENTS)
def test_the_result_is_that_of_the_plain_run(tmp_path, monkeypatch, name):
    objects = OBJECTS if name in ("generated", "replacements") else [*OBJECTS, TWIN]
    arguments = (tmp_path, objects, COMPONENTS[name], {"added.yaml": ADDED})
    quick = tracked(*arguments)
    monkeypatch.setattr(runs, "_MOST_OBJECTS", 3)
    in_parts = tracked(*arguments)
    monkeypatch.setattr(runs, "divided", runs.plain)
    monkeypatch.setattr(steps, "joined", lambda patches, _: steps.one_by_one(patches))
    assert quick == in_parts == tracked(*arguments)
    assert ([result.body for result in quick[0]] == objects) == (name == "nothing matches")


def test_the_runs_of_many_clusters_give_together_what_each_gives_alone(tmp_path):
    """Every cluster has objects of the same names, and other patches."""
    trips, alone, jobs = {}, {}, {}
    for name, fields in COMPONENTS.items():
        (folder := tmp_path / name).mkdir()
        objects = OBJECTS if name in ("generated", "replacements") else [*OBJECTS, TWIN]
        tracked(folder, objects, fields, {"added.yaml": ADDED})
        components = read_components([Source(folder, "patches")])
        alone[name] = tracking.track(objects, components, 34)[:2]
        trips[name] = [tracking.Trip(objects, components, 34) for _ in range(2)]
        jobs[name] = [job for trip in trips[name] for job in trip.jobs_to_share()]
    together.answer(job for own in jobs.values() for job in own)
    assert {name for name, own in jobs.items() if any(job.result for job in own)} >= {"images", "an image from a patch"}
    assert {name: [trip.tracked()[:2] for trip in own] for name, own in trips.items()} == {
        name: [result] * 2 for name, result in alone.items()
    }


@pytest.fixture
def work(monkeypatch):
    """For each run of Kustomize, how many objects and how many entries of `patches` it gets."""
    sizes, real = [], tracking.kustomize

    def counted(objects, components, contents, openapi):
        sizes.append((len(objects), sum(len(content["patches"]) for content in contents.values())))
        return real(objects, components, contents, openapi)

    monkeypatch.setattr(tracking, "kustomize", counted)
    return sizes


@pytest.mark.parametrize(
    ("name", "objects"), [("an image from a patch", 1), ("images", 2), ("added and renamed", 1), ("renamed", 2)]
)
def test_objects_that_nothing_reaches_are_left_out(tmp_path, work, name, objects):
    idle = [config_map(f"idle-{number}") for number in range(300)]
    tracked(tmp_path, [*OBJECTS, *idle], COMPONENTS[name], {"added.yaml": ADDED})
    assert [count for count, _ in work] == [objects]


def test_many_patches_of_one_object_become_one(tmp_path, work):
    patches = to_web(*(variable(f"{{name: V{number}}}") for number in range(200)))
    (result,), hits = tracked(tmp_path, [deployment("web")], {"patches": patches})
    assert (work, len(hits), len(pod_spec(result.body)["containers"][0]["env"])) == ([(1, 2)], 200, 200)


def test_patches_of_many_objects_are_divided(tmp_path, work):
    objects = [config_map(f"c{number}") for number in range(90)]
    _, hits = tracked(tmp_path, objects, {"patches": [aimed("data: {a: x}", name=f"c{n}") for n in range(90)]})
    assert (work, len(hits)) == ([(30, 60)] * 3, 90)
