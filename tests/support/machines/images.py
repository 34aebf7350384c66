"""Ready programs wrapped as images, with the paths, users and entry points of upstream's images."""

import hashlib
import io
import json
import struct
import tarfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from support.controllers.binaries import controller
from support.machines.debian import firewall_root
from support.programs import program

_USERS = {"root": 0, "tas": 10001, "nonroot": 65532, "nobody": 65534}
# Under emulation, Go's threads and its garbage collector cost more than they save.
_ENV = ("PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "GOMAXPROCS=1")
_WITHOUT_A_MEMORY_LIMIT = ("GOGC=400",)
# What `setcap cap_net_bind_service=+ep` writes.
_LOW_PORTS = {"SCHILY.xattr.security.capability": struct.pack("<5I", 0x02000001, 1 << 10, 0, 0, 0).decode()}
_FIREWALL_LINKS = {
    "bin/sh": "/usr/bin/busybox",
    "lib64": "usr/lib64",
    "sbin": "usr/sbin",
    **{
        f"usr/sbin/{name}{verb}": "xtables-nft-multi"
        for name in ("iptables", "ip6tables")
        for verb in ("", "-save", "-restore")
    },
}


@dataclass(frozen=True)
class Wrapped:
    find: Callable[[str], Path] = field(repr=False)
    name: str
    path: str
    user: str = ""
    start: str = "Entrypoint"  # or Cmd, which a pod's `args` replace
    arguments: tuple = ()
    env: tuple = ()
    needs_debian: bool = False  # for its loader or its iptables
    binds_low_ports: bool = False
    beside: tuple = ()  # the names of more programs in the same folder

    @property
    def source(self):
        return self.find(self.name)


def _of_kubernetes(name):
    return program("kubelet" if name == "kube-proxy" else name).with_name(name)


def _of_debian(name):
    return firewall_root() / "usr/bin" / name


# By the last part of the image's name.
_RECIPES = {
    **{
        name: Wrapped(
            _of_kubernetes, name, f"/usr/local/bin/{name}", start="Cmd", env=_WITHOUT_A_MEMORY_LIMIT, needs_debian=True
        )
        for name in ("kube-apiserver", "kube-controller-manager", "kube-scheduler", "kube-proxy")
    },
    "etcd": Wrapped(
        controller,
        "etcd",
        "/usr/local/bin/etcd",
        start="Cmd",
        env=_WITHOUT_A_MEMORY_LIMIT,
        beside=("etcdctl", "etcdutl"),
    ),
    "rclone": Wrapped(program, "rclone", "/usr/local/bin/rclone", needs_debian=True),
    "coredns": Wrapped(controller, "coredns", "/coredns", "nonroot:nonroot", binds_low_ports=True),
    "pause": Wrapped(_of_debian, "catatonit", "/pause", "65535:65535", arguments=("-P",)),
    "busybox": Wrapped(_of_debian, "busybox", "/bin/sh", start="Cmd"),
    "kindnetd": Wrapped(controller, "kindnetd", "/bin/kindnetd", start="Cmd", needs_debian=True),
    "node-exporter": Wrapped(controller, "node_exporter", "/bin/node_exporter", "nobody"),
    "prometheus": Wrapped(controller, "prometheus", "/bin/prometheus", "nobody"),
    "prometheus-adapter": Wrapped(controller, "prometheus-adapter", "/adapter", "65534"),
    "telemetry-aware-scheduling": Wrapped(controller, "tas", "/extender", "tas"),
    "kube-vip": Wrapped(controller, "kube-vip", "/kube-vip"),
    "node-feature-discovery": Wrapped(
        controller,
        "nfd-master",
        "/usr/bin/nfd-master",
        "65534:65534",
        needs_debian=True,
        beside=("nfd-worker", "nfd-gc"),
    ),
}


def recipe_of(reference):
    return _RECIPES[reference.rpartition("/")[2].partition(":")[0]]


def write_archive(references, target):
    """One file in the format of `docker save`."""
    by_recipe = {}
    for reference in references:
        by_recipe.setdefault(recipe_of(reference), []).append(reference)
    with tarfile.open(target, "w") as archive:

        def store(content):
            digest = hashlib.sha256(content).hexdigest()
            if digest not in archive.getnames():
                _add(archive, digest, content)
            return digest

        firewall, manifest = store(_layer(_add_firewall)), []
        for recipe, names in by_recipe.items():
            own = store(_layer(lambda layer, recipe=recipe: _add_program(layer, recipe)))
            layers = [firewall, own] if recipe.needs_debian else [own]
            config = {
                "architecture": "amd64",
                "os": "linux",
                "config": {
                    "User": recipe.user,
                    "Env": [*_ENV, *recipe.env],
                    recipe.start: [recipe.path, *recipe.arguments],
                },
                "rootfs": {"type": "layers", "diff_ids": [f"sha256:{digest}" for digest in layers]},
            }
            manifest.append({"Config": store(json.dumps(config).encode()), "RepoTags": names, "Layers": layers})
        _add(archive, "manifest.json", json.dumps(manifest).encode())


def registry_pages(repository, tag):
    """What a registry answers for an image of busybox that no node has, by path."""

    def fill(layer):
        _add_program(layer, _RECIPES["busybox"])
        _add(layer, "origin", repository.encode())

    pages = {}

    def blob(kind, content, folder="blobs"):
        kind, digest = f"application/vnd.oci.image.{kind}", f"sha256:{hashlib.sha256(content).hexdigest()}"
        pages[f"/v2/{repository}/{folder}/{digest}"] = (kind, content)
        return {"mediaType": kind, "digest": digest, "size": len(content)}

    layer = blob("layer.v1.tar", _layer(fill))
    config = {"architecture": "amd64", "os": "linux", "rootfs": {"type": "layers", "diff_ids": [layer["digest"]]}}
    manifest = {"schemaVersion": 2, "config": blob("config.v1+json", json.dumps(config).encode()), "layers": [layer]}
    digest = blob("manifest.v1+json", json.dumps(manifest).encode(), "manifests")["digest"]
    return pages | {f"/v2/{repository}/manifests/{tag}": pages[f"/v2/{repository}/manifests/{digest}"]}


def _layer(fill):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as layer:
        fill(layer)
    return stream.getvalue()


def _add_program(layer, recipe):
    attributes = _LOW_PORTS if recipe.binds_low_ports else {}
    _add(layer, recipe.path.lstrip("/"), recipe.source.read_bytes(), 0o755, attributes)
    for name in recipe.beside:
        _add(layer, str(Path(recipe.path).with_name(name)).lstrip("/"), recipe.find(name).read_bytes(), 0o755)
    _add(layer, "etc/passwd", "".join(f"{name}:x:{n}:{n}::/:\n" for name, n in _USERS.items()).encode())
    _add(layer, "etc/group", "".join(f"{name}:x:{n}:\n" for name, n in _USERS.items()).encode())


def _add_firewall(layer):
    for name in ("usr", "etc"):
        layer.add(firewall_root() / name, name)
    for name, target in _FIREWALL_LINKS.items():
        link = tarfile.TarInfo(name)
        link.type, link.linkname = tarfile.SYMTYPE, target
        layer.addfile(link)


def _add(archive, name, content, mode=0o644, attributes=()):
    entry = tarfile.TarInfo(name)
    entry.size, entry.mode, entry.pax_headers = len(content), mode, dict(attributes)
    archive.addfile(entry, io.BytesIO(content))
