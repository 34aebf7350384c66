"""What Flux needs in order to read the repository: a source that it may use, and Secrets that git does not hold."""

from gitops_gen.support.kube.objects import dig

PRIVATE = "gitops: {engine: flux, secretRef: key}\nnetwork: {cni: calico}"


def sources(repo):
    """The namespace of each Kustomization, with that of its source."""
    found = repo.objects(kind="Kustomization")
    return {(obj["metadata"]["namespace"], obj["spec"]["sourceRef"]["namespace"]) for obj in found}


def test_without_cross_namespace_refs_the_clusters_namespace_gets_a_source(new, crds):
    repo = new(PRIVATE, commit=True)
    assert sources(repo) == {("flux-system", "flux-system"), ("demo", "flux-system")}
    first = repo.one("GitRepository")

    plan = repo.set("gitops.crossNamespaceRefs=false").json("plan")

    assert (plan["level"], plan["leftBehind"]) == ("safe", [])
    assert plan["notes"] == [
        "Before the merge, create the Secret demo/key on the management cluster: "
        "Flux uses the Secret to clone this repository."
    ]
    assert sources(repo.render()) == {("flux-system", "flux-system"), ("demo", "demo")}
    second = repo.one("GitRepository", folder="gitops/addons")
    assert (repo.one("GitRepository", folder="bootstrap"), second["spec"]) == (first, first["spec"])
    assert dig(second, "metadata", "namespace") == "demo"
    repo.run("validate")


def test_only_flux_has_a_use_for_the_key(new):
    said = new("gitops: {engine: argocd}").set("gitops.crossNamespaceRefs=false").run("render").stderr
    assert "gitops.crossNamespaceRefs: only Flux uses this, so it has no effect" in said


def test_the_readme_creates_the_secret_beside_each_source(new):
    repo = new(PRIVATE, "--set", "gitops.crossNamespaceRefs=false")
    for source in repo.objects(kind="GitRepository"):
        assert f"create secret generic key --namespace {source['metadata']['namespace']} " in repo.read("README.md")
