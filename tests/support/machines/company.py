"""A company's network: a private CA, and a proxy through which alone its servers can be reached."""

import functools
import select
import socket
import subprocess

from gitops_gen.support.disk import temporary_folder
from support.controllers.authority import Authority
from support.https import Quiet, Running
from support.machines import kept, lan
from support.manual import script_in


@functools.cache
def authority():
    """It is kept, because the machines of a snapshot trust it."""
    return Authority(kept.place("authority"), "DNS:*.corp.example")


def create_secret(management, namespace):
    """The one that the repository's machines read, with a key that is made as the manual says."""
    if management.find("Secret", namespace, "company"):
        return
    with temporary_folder() as folder:
        script = script_in("reference/control-plane.md", "Encryption at rest") + "cat config.yaml"
        encryption = subprocess.run(["sh", "-c", script], cwd=folder, check=True, capture_output=True, text=True).stdout
    management.put(
        "Secret", namespace, "company", stringData={"config.yaml": encryption, "ca.crt": authority().ca.read_text()}
    )


class _Tunnel(Quiet):
    def do_CONNECT(self):
        self.server.asked.append(self.path)
        if not (port := self.server.ports.get(self.path.removesuffix(":443"))):
            self.send_error(403)
            return
        with socket.create_connection(("127.0.0.1", port)) as server:
            self.send_response(200)
            self.end_headers()
            other = {self.connection: server, server: self.connection}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(1 << 16):
                other[ready].sendall(data)


class Proxy(Running):
    """`ports` has the port on loopback for each host name. It refuses any other."""

    def __init__(self, ports):
        super().__init__((lan.GATEWAY, 3128), _Tunnel)
        self.ports = ports
