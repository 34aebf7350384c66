"""Debian's docker-registry, on loopback."""

import json
import shutil
import socket

import pytest

from gitops_gen.review.rig.servers import free_port

USER, PASSWORD = "reader", "Marmalade-42"
_HASH = "$2b$04$abcdefghijklmnopqrstuuTm28OQQUqUalPGeV/5m57eIS0LqGsVW"  # the password under bcrypt, as htpasswd -B writes it


def start_registry(rig, folder, wants_login=False, authority=None):
    """Its host and port. With an authority it serves HTTPS on port 443, which needs a private network."""
    if not shutil.which("docker-registry"):
        pytest.skip("install docker-registry")
    port = 443 if authority else free_port()
    (folder / "htpasswd").write_text(f"{USER}:{_HASH}\n")
    settings = {"version": "0.1", "storage": {"inmemory": {}}, "http": {"addr": f"127.0.0.1:{port}"}}
    if authority:
        settings["http"]["tls"] = {"certificate": str(authority.cert), "key": str(authority.key)}
    login = {"auth": {"htpasswd": {"realm": "test", "path": str(folder / "htpasswd")}}} if wants_login else {}
    (folder / "registry.json").write_text(json.dumps(settings | login))
    rig.start(["docker-registry", "serve", folder / "registry.json"])

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    rig.wait_for("the registry", listens)
    return f"127.0.0.1:{port}"
