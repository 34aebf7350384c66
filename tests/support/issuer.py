"""An OpenID Connect issuer on loopback, which signs whatever claims a test asks for."""

import base64
import json
import subprocess
import time

from support.https import Site


def _encoded(data):
    return base64.urlsafe_b64encode(data if isinstance(data, bytes) else json.dumps(data).encode()).decode().rstrip("=")


def _openssl(*arguments, data=b""):
    return subprocess.run(["openssl", *arguments], input=data, capture_output=True, check=True).stdout


class Issuer(Site):
    def __init__(self, authority, url=""):
        """`url` is the address under which a proxy offers it."""
        super().__init__(authority)
        self.url = url or self.url
        self.key = authority.folder / f"issuer-{self.server_port}.key"
        _openssl("genrsa", "-out", self.key, "2048")
        modulus = bytes.fromhex(_openssl("rsa", "-in", self.key, "-noout", "-modulus").decode().partition("=")[2])
        key = {"kty": "RSA", "alg": "RS256", "use": "sig", "n": _encoded(modulus), "e": "AQAB"}
        discovery = {"issuer": self.url, "jwks_uri": f"{self.url}/keys"}
        for path, data in (("/.well-known/openid-configuration", discovery), ("/keys", {"keys": [key]})):
            self.pages[path] = ("application/json", json.dumps(data).encode())

    def token(self, **claims):
        claims = {"iss": self.url, "aud": "kubernetes", "sub": "someone", "exp": int(time.time()) + 3600} | claims
        signed = f"{_encoded({'alg': 'RS256'})}.{_encoded(claims)}"
        return f"{signed}.{_encoded(_openssl('dgst', '-sha256', '-sign', self.key, data=signed.encode()))}"
