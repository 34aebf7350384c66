"""Argo CD cannot compare on the server an object that it must force."""

JOB = """
apiVersion: batch/v1
kind: Job
metadata: {name: once, annotations: {argocd.argoproj.io/sync-options: "Replace=true, Force=true"}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: "example.com/job:1"}]}}}
"""


def test_only_the_application_of_a_forced_object_compares_in_argo_cd_itself(new):
    repo = new().write("resources/workload/job.yaml", JOB).render()
    options = {
        name: repo.one("Application", f"demo-{name}")["metadata"]["annotations"]["argocd.argoproj.io/compare-options"]
        for name in ("resources", "tas")
    }
    assert options == {"resources": "ServerSideDiff=false", "tas": "ServerSideDiff=true"}
