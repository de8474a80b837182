"""A loopback proxy in front of a real server, to see requests and to cause faults.

    def overloaded(request):
        if request.path == "/_bulk":
            return Reply(429, {"error": {"type": "rejected", "reason": "queue full"}})

    with Proxy(server.url, overloaded) as proxy:
        ...  # use proxy.url, then read proxy.requests

A hook returns None to forward the request (which it may have changed), a `Reply` to answer it, or
`DROP` to hang up. It may call `request.forward()` first, to change or to lose the real answer.
"""

import json
import socket
import ssl
import threading
from base64 import b64encode
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

DROP = object()


@contextmanager
def closed_port():
    """The URL of a loopback port that is reserved and refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


@dataclass
class Reply:
    status: int
    body: bytes | dict | list = b""
    headers: dict = field(default_factory=lambda: {"content-type": "application/json"})

    def json(self):
        return json.loads(self.body)


@dataclass
class Request:
    method: str
    target: str
    headers: dict  # Names in lower case.
    body: bytes
    upstream: str

    @property
    def path(self):
        return self.target.partition("?")[0]

    @property
    def params(self):
        return dict(parse_qsl(self.target.partition("?")[2], keep_blank_values=True))

    def json(self):
        return json.loads(self.body)

    def forward(self):
        headers = {"content-type": self.headers.get("content-type", "application/json")}
        credentials, _, address = urlsplit(self.upstream).netloc.rpartition("@")
        if credentials:
            headers["authorization"] = f"Basic {b64encode(credentials.encode()).decode()}"
        with closing(HTTPConnection(address, timeout=60)) as connection:
            connection.request(self.method, self.target, self.body or None, headers)
            answer = connection.getresponse()
            content_type = answer.getheader("content-type", "application/json")
            return Reply(answer.status, answer.read(), {"content-type": content_type})


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        proxy = self.server
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, headers, body, proxy.upstream)
        proxy.requests.append(request)
        reply = (proxy.hook and proxy.hook(request)) or request.forward()
        if reply is DROP:
            self.close_connection = True
            return
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {**reply.headers, "content-length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = relay  # noqa: N815

    def handle(self):
        # A peer that hangs up, or an upstream that is down, ends the connection quietly.
        with suppress(OSError, HTTPException):
            super().handle()

    def log_message(self, *_):
        pass


class Proxy(ThreadingHTTPServer):
    """`hook` may be replaced at any time. `certificate` is a trustme one, and turns TLS on."""

    request_queue_size = 128

    def __init__(self, upstream, hook=None, *, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream = upstream
        self.hook = hook
        self.requests = []
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            certificate.configure_cert(context)
            self.socket = context.wrap_socket(
                self.socket, server_side=True, do_handshake_on_connect=False
            )

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
