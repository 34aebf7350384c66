"""A cluster that gitops-gen did not make: an API server with none of our flags, and a stand-in for cert-manager."""

import json
import subprocess

from gitops_gen.support import yamlio
from gitops_gen.support.kube.objects import identity
from gitops_gen.support.kube.order import apply_order
from support.controllers.authority import Authority, encoded
from support.programs import program
from support.scheduling import LiveCluster

_USAGES = {"server auth": "serverAuth", "client auth": "clientAuth"}


class ExistingCluster(LiveCluster):
    def __init__(self, rig, repo, aggregation):
        assert aggregation
        self.rig, self.repo, self._routed = rig, repo, []
        proxy, clients = Authority(rig.folder / "front-proxy"), Authority(rig.folder / "clients")
        self.api = rig.api_server(
            f"--proxy-client-cert-file={proxy.cert}",
            f"--proxy-client-key-file={proxy.key}",
            f"--requestheader-client-ca-file={proxy.ca}",
            "--requestheader-username-headers=X-Remote-User",
            "--requestheader-group-headers=X-Remote-Group",
            "--requestheader-extra-headers-prefix=X-Remote-Extra-",
            f"--client-ca-file={clients.ca}",
        )

    def apply(self, *addons):
        for certificate in sorted(
            self.repo.objects("workload", "Certificate"), key=lambda one: "isCA" not in one["spec"]
        ):
            self.issue(certificate)
        objects = [obj for addon in addons for obj in self.repo.objects(f"workload/{addon}")]
        for obj in sorted(
            [*self.repo.objects("workload", "Namespace"), *objects], key=lambda o: apply_order(identity(o))
        ):
            if obj["kind"] == "CustomResourceDefinition":
                self.api.install([obj])
            elif source := obj["metadata"].get("annotations", {}).get("cert-manager.io/inject-ca-from"):
                secret = self.repo.one("Certificate", source.split("/")[1])["spec"]["secretName"]
                bundle = encoded((self._secret(secret) / "ca.crt").read_bytes())
                self.api.apply(obj | {"spec": obj["spec"] | {"caBundle": bundle}})
            elif not obj["apiVersion"].startswith("cert-manager.io/"):
                self.api.apply(obj)

    def issue(self, certificate, issuer=None):
        """What cert-manager would put in the Certificate's Secret."""
        spec = certificate["spec"]
        signer = self.repo.one("Issuer", issuer or spec["issuerRef"]["name"])["spec"].get("ca")
        (folder := self._secret(spec["secretName"])).mkdir(exist_ok=True)
        extensions = [f"basicConstraints=CA:{'TRUE' if spec.get('isCA') else 'FALSE'}"]
        extensions += [f"subjectAltName=DNS:{name}" for name in spec.get("dnsNames", [])]
        extensions += [f"extendedKeyUsage={_USAGES[usage]}" for usage in spec.get("usages", []) if usage in _USAGES]
        authority = self._secret(signer["secretName"]) if signer else folder
        command = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
        command += ["-subj", f"/CN={spec.get('commonName', 'none')}", "-out", "tls.crt", "-keyout", "tls.key"]
        command += ["-CA", authority / "tls.crt", "-CAkey", authority / "tls.key"] if signer else []
        command += [word for extension in extensions for word in ("-addext", extension)]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        (folder / "ca.crt").write_bytes((authority / "tls.crt").read_bytes())

    def _secret(self, name):
        return self.rig.folder / f"secret-{name}"

    def _folder_for(self, volume, namespace):
        return (
            self._secret(volume["secret"]["secretName"])
            if "secret" in volume
            else super()._folder_for(volume, namespace)
        )

    def kubeconfig(self):
        (path := self.rig.folder / "kubeconfig").write_text(json.dumps(self.api.kubeconfig()))
        return path

    def start_scheduler(self):
        """The second one, under its own account. Its configuration names the folder in which it gets its Secret."""
        deployment, settings = (self.repo.one(kind, "tas-scheduler") for kind in ("Deployment", "ConfigMap"))
        mounts = {one["name"]: one["mountPath"] for one in self.container_of(deployment)["volumeMounts"]}
        volumes = {one["name"]: one for one in deployment["spec"]["template"]["spec"]["volumes"]}
        text = settings["data"]["config.yaml"]
        assert yamlio.load(text)["extenders"][0]["tlsConfig"]["caFile"] == f"{mounts['tls']}/ca.crt"
        text = text.replace(mounts["tls"], str(self._folder_for(volumes["tls"], "")))
        self.api.apply(settings | {"data": {"config.yaml": text}})
        return self.start_workload(deployment, program("kube-scheduler"))
