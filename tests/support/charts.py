"""A small chart, and a chart repository and a registry on loopback that serve it."""

import base64
import contextlib
import gzip
import hashlib
import io
import json
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CRD = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}
"""
JOB = """
apiVersion: batch/v1
kind: Job
metadata: {name: NAME, annotations: {ANNOTATIONS}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: job, image: "example.com/job:{{ .Values.size }}"}]
"""


def web_chart(version="1.0.0", hooks=True, **more):
    """With a CRD and an object of it, a claim, a Job, and objects that give no namespace."""
    jobs = {"setup": "", "test": "helm.sh/hook: test", "cleanup": "helm.sh/hook: post-delete"}
    jobs |= {"migrate": "helm.sh/hook: 'pre-install,pre-upgrade'"} if hooks else {}
    return {
        "Chart.yaml": f"{{apiVersion: v2, name: web, version: {version}}}\n",
        "values.yaml": "size: 1\n",
        "crds/widget.yaml": CRD,
        "templates/widget.yaml": "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: web}\nsize: {{ .Values.size }}\n",
        "templates/claim.yaml": "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: web}\nspec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n",
        **{
            f"templates/{name}.yaml": JOB.replace("NAME", name).replace("ANNOTATIONS", note)
            for name, note in jobs.items()
        },
    } | more


def add_local(repo, files, folder="web"):
    for name, text in files.items():
        repo.write(f"{folder}/{name}", text)
    return repo.set(f"addons.web.chart=./{folder}")


def archive(files):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(f"web/{name}")
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return gzip.compress(stream.getvalue(), mtime=0)


class ChartServer(ThreadingHTTPServer):
    """`charts` maps a version of the chart `name` to its files. It answers at `url`, and as the registry `oci`.

    With a `login`, as USER:PASSWORD, it refuses whoever does not give that.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.charts, self.requests, self.name, self.login = {}, [], "web", ""
        self.url, self.oci = f"http://127.0.0.1:{self.server_port}", f"oci://127.0.0.1:{self.server_port}/charts"

    def resources(self):
        entries = [
            {"apiVersion": "v2", "name": self.name, "version": version, "urls": [f"web-{version}.tgz"]}
            for version in self.charts
        ]
        found = {
            "/index.yaml": json.dumps({"apiVersion": "v1", "entries": {self.name: entries}}).encode(),
            "/v2/": b"{}",
        }
        for version, files in self.charts.items():
            content, config = (
                archive(files),
                json.dumps({"apiVersion": "v2", "name": "web", "version": version}).encode(),
            )
            layer, described = (
                {"mediaType": f"application/vnd.cncf.helm.{kind}", "digest": _digest(blob), "size": len(blob)}
                for kind, blob in (("chart.content.v1.tar+gzip", content), ("config.v1+json", config))
            )
            manifest = json.dumps(
                {"schemaVersion": 2, "mediaType": _MANIFEST, "config": described, "layers": [layer]}
            ).encode()
            found |= {f"/v2/charts/web/manifests/{name}": manifest for name in (version, _digest(manifest))}
            found |= {f"/v2/charts/web/blobs/{_digest(blob)}": blob for blob in (content, config)} | {
                f"/web-{version}.tgz": content
            }
        return found


_MANIFEST = "application/vnd.oci.image.manifest.v1+json"


def _digest(content):
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        wanted = f"Basic {base64.b64encode(self.server.login.encode()).decode()}"
        if self.server.login and self.headers["Authorization"] != wanted:
            self.send_error(401)
            return
        content = self.server.resources().get(self.path)
        self.send_response(404 if content is None else 200)
        self.send_header("Content-Type", _MANIFEST if "/manifests/" in self.path else "application/octet-stream")
        self.send_header("Content-Length", str(len(content or b"")))
        self.send_header("Docker-Content-Digest", _digest(content or b""))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content or b"")

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving():
    with ChartServer() as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
