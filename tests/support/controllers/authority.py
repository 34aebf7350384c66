"""A throw-away certificate authority, with one serving certificate for loopback."""

import base64
import subprocess


def encoded(data):
    return base64.b64encode(data if isinstance(data, bytes) else data.encode()).decode()


def decoded(secret):
    return {key: base64.b64decode(value).decode() for key, value in secret["data"].items()}


class Authority:
    def __init__(self, folder, *more_names):
        """A folder that exists has the files of an earlier one."""
        self.folder = folder
        self.ca, self.ca_key, self.cert, self.key = (folder / n for n in ("ca.crt", "ca.key", "tls.crt", "tls.key"))
        if folder.exists():
            return
        folder.mkdir(parents=True)
        self._issue(self.ca, self.ca_key, "/CN=authority")
        names = ",".join(["subjectAltName=DNS:localhost,IP:127.0.0.1", *more_names])
        signed = ["-CA", self.ca, "-CAkey", self.ca_key, "-addext", "basicConstraints=CA:FALSE", "-addext", names]
        self._issue(self.cert, self.key, "/CN=localhost", *signed)

    def _issue(self, cert, key, subject, *more):
        command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "3650", "-subj", subject]
        subprocess.run([*command, "-out", cert, "-keyout", key, *more], check=True, capture_output=True)
