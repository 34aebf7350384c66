"""The registration job's script, with real kubectl, against a real API server and under its own RBAC."""

import json

import pytest

from gitops_gen.review.rig import ApiError, Client, Rig
from gitops_gen.support import yamlio
from support.controllers.authority import decoded, encoded
from support.controllers.pods import run_pod, token_of
from support.controllers.server import Server
from support.repo import Repo

pytestmark = pytest.mark.xdist_group("registration")

ADDRESS = "https://api.example.com:6443"


class Registration:
    def __init__(self, server, repo):
        self.server, self.cron_job = server, repo.one("CronJob")
        for namespace in ("demo", "argocd"):
            server.put("Namespace", "", namespace)
        rights = [*repo.objects("gitops", "Role"), *repo.objects("gitops", "RoleBinding")]
        self.role, *_ = [server.client.apply(obj) for obj in [*rights, *repo.objects("management/argocd-registration")]]
        token = token_of(server.client, "demo", "argocd-registration")
        self.account = Server(Client(server.client.port, server.client.ca_file, token), server.folder)

    def write_kubeconfig(self, user):
        """Shaped like Cluster API's."""
        cluster = {"server": ADDRESS, "certificate-authority-data": encoded("authority" * 150)}
        kubeconfig = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "demo", "cluster": cluster}],
            "users": [{"name": "demo-admin", "user": user}],
            "contexts": [{"name": "demo-admin@demo", "context": {"cluster": "demo", "user": "demo-admin"}}],
            "current-context": "demo-admin@demo",
        }
        self.server.put("Secret", "demo", "demo-kubeconfig", data={"value": encoded(yamlio.dump(kubeconfig))})

    def run(self, **overrides):
        return run_pod(self.server, self.cron_job, **overrides)

    def secret(self, name="cluster-demo"):
        return self.server.find("Secret", "argocd", name)


def user(generation):
    return {f"client-{part}-data": encoded(f"{part} {generation}\n" * 100) for part in ("certificate", "key")}


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("registration"))
    with Rig() as rig:
        registration = Registration(Server(rig.api_server(), rig.folder), repo)
        role = registration.server.client.path_of(registration.role)
        rig.wait_for("the job's rights", lambda: registration.account.client.request("GET", role))
        yield registration


@pytest.fixture
def job(started):
    for secret in started.server.all("Secret"):
        started.server.delete(secret)
    return started


def test_it_succeeds_while_there_is_no_kubeconfig(job):
    done = job.run()
    assert (done.returncode, done.stdout) == (0, "The kubeconfig of demo does not exist yet.\n")
    assert job.secret() is None


def test_it_writes_what_argocd_expects_and_follows_a_rotation(job):
    for generation in (1, 2):
        job.write_kubeconfig(user(generation))
        done = job.run()
        assert (done.returncode, done.stdout, done.stderr) == (0, "secret/cluster-demo serverside-applied\n", "")
        secret = job.secret()
        assert (secret["type"], secret["metadata"]["labels"]) == (
            "Opaque",
            {"argocd.argoproj.io/secret-type": "cluster"},
        )
        assert "annotations" not in secret["metadata"], "a client-side apply would copy the key into one"
        data = decoded(secret)
        assert json.loads(data.pop("config")) == {
            "tlsClientConfig": {
                "caData": encoded("authority" * 150),
                "certData": user(generation)["client-certificate-data"],
                "keyData": user(generation)["client-key-data"],
            }
        }
        assert data == {"name": "demo", "server": ADDRESS, "project": "demo-addons"}


def test_the_credential_goes_when_the_role_does(job):
    job.write_kubeconfig(user(1))
    job.run()
    (owner,) = job.secret()["metadata"]["ownerReferences"]
    assert owner == {key: job.role[key] for key in ("apiVersion", "kind")} | {
        key: job.role["metadata"][key] for key in ("name", "uid")
    }


def test_a_token_stands_in_for_a_certificate(job):
    job.write_kubeconfig({"token": "not-to-be-printed"})
    assert "not-to-be-printed" not in job.run().stdout
    assert json.loads(decoded(job.secret())["config"])["bearerToken"] == "not-to-be-printed"


def test_a_kubeconfig_without_a_login_leaves_the_secret_alone(job):
    job.write_kubeconfig(user(1))
    job.run()
    before = job.secret()
    job.write_kubeconfig({"username": "a", "password": "not-to-be-printed"})
    done = job.run()
    message = "The kubeconfig of demo lacks a server, a CA, or a client certificate or token.\n"
    assert (done.returncode, done.stdout, done.stderr) == (1, "", message)
    assert job.secret() == before


@pytest.mark.parametrize("exists", [False, True])
def test_it_cannot_write_another_secret_and_prints_no_credential_in_failing(job, exists):
    job.write_kubeconfig(user(1))
    before = job.server.put("Secret", "argocd", "cluster-other", data={"name": encoded("other")}) if exists else None
    done = job.run(TARGET="cluster-other")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == (
        'Error from server (Forbidden): secrets "cluster-other" is forbidden: User "system:serviceaccount:demo:argocd-registration"'
        ' cannot patch resource "secrets" in API group "" in the namespace "argocd"\n'
    )
    assert job.secret("cluster-other") == before


@pytest.mark.parametrize(("namespace", "name"), [("argocd", "argocd-secret"), ("argocd", ""), ("demo", "demo-ca")])
def test_it_cannot_read_other_secrets(job, namespace, name):
    with pytest.raises(ApiError) as refusal:
        job.account.client.get("v1", "Secret", namespace, name)
    assert refusal.value.status == 403
