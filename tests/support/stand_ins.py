"""Small servers in place of node-exporter, TAS and the adapter, for a test's private network."""

import http.server
import json
import ssl
import threading

from support import network


class StandIn:
    """Answers each request with `answer(path, body)`: text as it is, anything else as JSON."""

    def __init__(self, address, port, answer, tls=None):
        assert network.is_isolated()

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                reply = answer(self.path, json.loads(body) if body else None)
                is_text = isinstance(reply, str)
                content = (reply if is_text else json.dumps(reply)).encode()
                self.send_response(200)
                self.send_header("Content-Type", "text/plain; version=0.0.4" if is_text else "application/json")
                self.send_header("Content-Length", str(len(content)))
                self.end_headers()
                self.wfile.write(content)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._server = http.server.ThreadingHTTPServer((address, port), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True, do_handshake_on_connect=False)
        self._server.handle_error = lambda *_: None  # refused handshakes are part of the tests
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


class Exporter(StandIn):
    """Publishes `text`, which is a string or a function that gives one."""

    def __init__(self, address, text, port=9100, path="/metrics"):
        self.text = text
        super().__init__(address, port, lambda asked, _: self._current() if asked == path else "")

    def _current(self):
        return self.text() if callable(self.text) else self.text


def flags_of(arguments):
    return dict(word.removeprefix("--").split("=", 1) for word in arguments)


def extender(address, flags, choose):
    """With the TLS settings of TAS. It prefers the node `choose`, and turns away any whose name ends in `-bad`."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.minimum_version, tls.verify_mode = ssl.TLSVersion.TLSv1_2, ssl.CERT_REQUIRED
    tls.set_ciphers("ECDHE-RSA-AES256-GCM-SHA384:ECDHE-ECDSA-AES256-GCM-SHA384")
    tls.load_cert_chain(flags["cert"], flags["key"])
    tls.load_verify_locations(flags["cacert"])

    def answer(path, body):
        nodes = body["Nodes"]["items"]
        if path == "/scheduler/filter":
            return {"Nodes": {"items": [node for node in nodes if not node["metadata"]["name"].endswith("-bad")]}}
        assert path == "/scheduler/prioritize"
        names = sorted((node["metadata"]["name"] for node in nodes), key=lambda name: name != choose)
        return [{"Host": name, "Score": 10 - rank} for rank, name in enumerate(names)]

    return StandIn(address, int(flags["port"]), answer, tls)


def adapter(address, flags, values):
    """Offers every metric, with these values by node."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.minimum_version = ssl.TLSVersion.TLSv1_3
    tls.load_cert_chain(flags["tls-cert-file"], flags["tls-private-key-file"])

    def answer(path, _):
        if "/nodes/" not in path:
            return {"kind": "APIResourceList", "groupVersion": path.removeprefix("/apis/"), "resources": []}
        items = [{"describedObject": {"kind": "Node", "name": name}, "value": value} for name, value in values.items()]
        return {"kind": "MetricValueList", "items": items}

    return StandIn(address, int(flags["secure-port"]), answer, tls)
