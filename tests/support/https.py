"""An HTTPS server with fixed pages, which remembers what it was asked."""

import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class Running(ThreadingHTTPServer):
    """A server that answers for as long as its `with` block lasts."""

    def __init__(self, address, handler):
        super().__init__(address, handler)
        self.asked = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Quiet(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass


class _Pages(Quiet):
    def do_HEAD(self):
        self.server.asked.append(path := urlsplit(self.path).path)
        kind, body = self.server.pages.get(path, ("text/plain", b""))
        self.send_response(200 if path in self.server.pages else 404)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())


class Site(Running):
    """`pages` has a content type and a body for each path."""

    def __init__(self, authority):
        super().__init__(("127.0.0.1", 0), _Pages)
        self.pages, self.url = {}, f"https://127.0.0.1:{self.server_port}"
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(authority.cert, authority.key)
        self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
