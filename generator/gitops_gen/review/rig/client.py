"""As much of a Kubernetes client as the rig needs. It can reach only loopback, and reads no kubeconfig."""

from __future__ import annotations

import base64
import http.client
import json
import ssl
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from gitops_gen.support.kube.objects import Obj, dig, identity, maps_at, texts_at, with_metadata

_CRD_CLEANUP = "customresourcecleanup.apiextensions.k8s.io"  # the API server removes this finalizer itself


class ApiError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class UnknownKindError(ApiError):
    """The server has no such apiVersion and kind."""


class Client:
    def __init__(self, port: int, ca_file: Path, token: str, headers: dict[str, str] | None = None) -> None:
        self.port, self.ca_file, self.token = port, ca_file, token
        self._headers = {"Authorization": f"Bearer {token}", "Accept": "application/json"} | (headers or {})
        self._connection: http.client.HTTPSConnection | None = None
        self._resources: dict[tuple[str, str], Obj] = {}

    def request(self, method: str, path: str, body: Any = None, content_type: str = "application/json") -> Any:
        payload = None if body is None else json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode()
        try:
            response = self._send(method, path, payload, content_type)
        except (ConnectionError, ssl.SSLEOFError):  # the server closes connections that idle
            response = self._send(method, path, payload, content_type)
        content = response.read()
        is_json = "json" in response.headers.get("Content-Type", "")
        answer = json.loads(content) if is_json else content.decode(errors="replace")
        if response.status >= 400:
            raise ApiError(response.status, str(dig(answer, "message") or answer).strip())
        return answer

    def _send(self, method: str, path: str, payload: bytes | None, content_type: str) -> http.client.HTTPResponse:
        connection, self._connection = self._connection, None
        if connection is None:
            context = ssl.create_default_context(cafile=self.ca_file)
            context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # the server's own certificate has no key identifier
            connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=context, timeout=90)
        connection.request(method, path, payload, self._headers | {"Content-Type": content_type})
        response = connection.getresponse()
        self._connection = connection
        return response

    def is_ready(self) -> bool:
        return bool(self.request("GET", "/readyz") and self.request("GET", "/api/v1/namespaces/kube-public"))

    def path(self, api_version: str, kind: str, namespace: str = "", name: str = "") -> str:
        base = f"/apis/{quote(api_version)}" if "/" in api_version else f"/api/{quote(api_version)}"
        if (api_version, kind) not in self._resources:
            try:
                listed = maps_at(self.request("GET", base), "resources")
            except ApiError as error:
                if error.status != http.HTTPStatus.NOT_FOUND:
                    raise
                listed = []
            self._resources |= {(api_version, entry["kind"]): entry for entry in listed if "/" not in entry["name"]}
        if not (resource := self._resources.get((api_version, kind))):
            raise UnknownKindError(http.HTTPStatus.NOT_FOUND, f"the API server does not serve {kind} in {api_version}")
        scope = f"/namespaces/{quote(namespace, safe='')}" if resource["namespaced"] and namespace else ""
        return f"{base}{scope}/{resource['name']}" + (f"/{quote(name, safe='')}" if name else "")

    def path_of(self, obj: Obj) -> str:
        return self.path(obj["apiVersion"], *identity(obj)[1:])

    def get(self, api_version: str, kind: str, namespace: str = "", name: str = "") -> Any:
        """Return one object or, without a name, the list of all objects of the kind."""
        answer = self.request("GET", self.path(api_version, kind, namespace, name))
        return answer if name else [{"apiVersion": api_version, "kind": kind} | item for item in answer["items"]]

    def apply(self, obj: Obj, *, dry_run: bool = False) -> Any:
        """Apply the object server-side and with strict validation, as the engines do."""
        query = "?fieldManager=gitops-gen&force=true&fieldValidation=Strict" + ("&dryRun=All" if dry_run else "")
        return self.request("PATCH", self.path_of(obj) + query, obj, "application/apply-patch+yaml")

    def create(self, obj: Obj, *, dry_run: bool = False) -> Any:
        collection = self.path(obj["apiVersion"], obj["kind"], obj["metadata"].get("namespace", ""))
        return self.request("POST", f"{collection}?fieldValidation=Strict" + ("&dryRun=All" if dry_run else ""), obj)

    def replace(self, obj: Obj, *, dry_run: bool = False) -> Any:
        """Write the whole object, which clears the fields that it lacks."""
        path = self.path_of(obj)
        whole = with_metadata(obj, resourceVersion=self.request("GET", path)["metadata"]["resourceVersion"])
        query = "?fieldManager=gitops-gen&fieldValidation=Strict" + ("&dryRun=All" if dry_run else "")
        return self.request("PUT", path + query, whole)

    def merge(self, obj: Obj, patch: Obj, subresource: str = "") -> Any:
        return self.request("PATCH", self.path_of(obj) + subresource, patch, "application/merge-patch+json")

    def delete(self, obj: Obj, seconds: float = 60) -> None:
        """Delete an object, and wait until it is gone. No controller runs that would remove its finalizers."""
        path, deadline = self.path_of(obj), time.monotonic() + seconds
        try:
            self.request("DELETE", f"{path}?propagationPolicy=Background&gracePeriodSeconds=0")
            while time.monotonic() < deadline:
                finalizers = texts_at(self.request("GET", path), "metadata", "finalizers")
                if (kept := [name for name in finalizers if name == _CRD_CLEANUP]) != finalizers:
                    self.merge(obj, {"metadata": {"finalizers": kept}})
                time.sleep(0.02)
        except ApiError as error:
            if error.status != http.HTTPStatus.NOT_FOUND:
                raise

    def install(self, crds: Iterable[Obj], seconds: float = 60) -> None:
        """Apply CRDs, and wait until their kinds are served."""
        specs = [self.apply(crd)["spec"] for crd in crds]
        deadline = time.monotonic() + seconds
        self._resources.clear()  # a changed CRD may serve other versions, or in another scope
        for spec in specs:
            for version in (version["name"] for version in spec["versions"] if version["served"]):
                while (
                    not self.serves(f"{spec['group']}/{version}", spec["names"]["kind"]) and time.monotonic() < deadline
                ):
                    time.sleep(0.05)

    def serves(self, api_version: str, kind: str) -> bool:
        try:
            return bool(self.path(api_version, kind))
        except UnknownKindError:
            return False

    def kubeconfig(self, token: str = "") -> Obj:
        """Return a kubeconfig for another program, with the administrator's token or with `token`."""
        cluster = {
            "server": f"https://127.0.0.1:{self.port}",
            "certificate-authority-data": base64.b64encode(self.ca_file.read_bytes()).decode(),
        }
        return {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "rig", "cluster": cluster}],
            "users": [{"name": "rig", "user": {"token": token or self.token}}],
            "contexts": [{"name": "rig", "context": {"cluster": "rig", "user": "rig"}}],
            "current-context": "rig",
        }
