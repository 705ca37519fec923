"""A real HTTP server on loopback, whose pages a test sets and whose requests it reads back."""

import shutil
import socket
import ssl
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest


@dataclass
class Answer:
    body: object = b""
    """Text, bytes, or an iterable of bytes that is sent without a length."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    type: str = "text/html; charset=utf-8"


@dataclass
class Request:
    target: str
    headers: object
    time: float
    method: str = "GET"
    body: bytes = b""
    status: int = 0

    @property
    def parameters(self):
        return dict(parse_qsl(urlsplit(self.target).query))


def page(text, *links, head=""):
    anchors = "".join(f'<a href="{link}"></a>' for link in links)
    return f"<html><head><title>A page</title>{head}</head><body><p>{text}</p>{anchors}</body></html>"


def redirect(target, status=301):
    return Answer(status=status, headers={"Location": target})


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def self_signed(folder, name):
    """A server's TLS context, and the file of its certificate."""
    if not shutil.which("openssl"):
        pytest.skip("needs openssl to make a certificate")
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -days 2"
    files = ["-keyout", key, "-out", certificate]
    subprocess.run(
        ["openssl", *options.split(), "-addext", f"subjectAltName={name}", *files], capture_output=True, check=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context, certificate


class Server(ThreadingHTTPServer):
    """`pages` maps a target, a path or "*" to text, an Answer, or a function of the request that gives either."""

    def __init__(self, pages=None, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.pages = pages or {}
        self.requests = []
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that hangs up is what many tests are about."""

    @property
    def visited(self):
        return [request.target for request in self.requests if request.target not in ("/robots.txt", "/sitemap.xml")]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.path, self.headers, time.monotonic(), self.command, sent)
        self.server.requests.append(request)
        pages = self.server.pages
        answer = pages.get(self.path, pages.get(urlsplit(self.path).path, pages.get("*", Answer(status=404))))
        answer = answer(request) if callable(answer) else answer
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        request.status = answer.status
        for version, condition in (("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")):
            if self.headers.get(condition, 0) == answer.headers.get(version):
                request.status, body = 304, b""
        self.send_response(request.status)
        length = {"Content-Length": len(body)} if isinstance(body, bytes) else {"Connection": "close"}
        for name, value in {"Content-Type": answer.type, **length, **answer.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            for piece in [body] if isinstance(body, bytes) else body:
                self.wfile.write(piece)

    do_POST = do_PUT = do_DELETE = do_GET

    def log_message(self, *_):
        pass
