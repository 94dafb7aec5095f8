"""A real HTTP server on loopback that can misbehave in each way that sites do.

    with Server({"/": "<a href=/p/1>1</a>", "/p/1": [Reply(status=503), "<h1>Lamp</h1>"]}) as site:
        ...  # site.url("/p/1"), site.requests, site.paths

A route is HTML, a `Reply`, a list of those to give in turn (the last for ever), or a function of the `Asked`.
It is found by path and query, then by path alone, then as "*". Anything else is a 404.
"""

import asyncio
import contextlib
import socket
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiohttp.abc import AbstractResolver

from gleanery.crawl import CrawlSettings, Fetcher, run
from gleanery.crawl.http.guard import Network


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    content_type: str | None = "text/html"
    wait: float = 0
    raw: bytes | None = None  # sent in place of an answer, and then the connection is closed
    drip: bytes = b""  # sent after `raw`, again and again, until the client gives up


@dataclass
class Asked:
    method: str
    path: str
    headers: Message
    body: bytes
    at: float


DROPPED = Reply(raw=b"")
CUT_SHORT = Reply(raw=b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 500\r\n\r\n<h1>Half")
BROKEN_CHUNK = Reply(raw=b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\n<h1>\r\nzz\r\n")
NOT_HTTP = Reply(raw=b"220 mail ready\r\n\r\n")
ENDLESS = Reply(raw=b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n", drip=b"<p>and on" * 10_000)
TRICKLE = Reply(raw=b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n", drip=b" ")


def redirect(location, status=302, **headers):
    return Reply(status=status, headers={"Location": location, **headers})


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, routes=None, address="127.0.0.1", tls=None):
        super().__init__((address, 0), _Handler)
        self.routes = dict(routes or {})
        self.requests = []
        self.most_at_once = 0
        self.closing = threading.Event()
        self._at_once = 0
        self._lock = threading.Lock()
        self._scheme = "https" if tls else "http"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def server_bind(self):
        self.socket.bind(self.server_address)  # without the base class's look-up of the address's name
        self.server_address = self.socket.getsockname()

    def url(self, path="/", host=None):
        return f"{self._scheme}://{host or self.server_address[0]}:{self.server_address[1]}{path}"

    @property
    def paths(self):
        return [asked.path for asked in self.requests if asked.path != "/robots.txt"]

    def times(self, path):
        return [asked.at for asked in self.requests if asked.path == path]

    def reply_to(self, asked):
        with self._lock:
            self.requests.append(asked)
            keys = (asked.path, asked.path.partition("?")[0], "*" if asked.path != "/robots.txt" else "")
            route = next((self.routes[key] for key in keys if key in self.routes), Reply("Not found", 404))
            if isinstance(route, list):
                route = route[min(len(self.times(asked.path)), len(route)) - 1]
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        reply = route(asked) if callable(route) else route
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        self.closing.wait(reply.wait)
        with self._lock:
            self._at_once -= 1
        return reply


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(OSError):
            super().handle()

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.reply_to(Asked(self.command, self.path, self.headers, body, time.monotonic()))
        if reply.raw is not None or self.server.closing.is_set():
            self.close_connection = True
            self.wfile.write(reply.raw or b"")
            while reply.drip and not self.server.closing.wait(0.01):
                self.wfile.write(reply.drip)
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.content_type, "Content-Length": len(body), **reply.headers}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_CONNECT = do_GET

    def log_message(self, *_):
        pass


class StandInResolver(AbstractResolver):
    """Knows only the names that it is given, so that no test asks a real name server."""

    def __init__(self, addresses):
        self.addresses = addresses

    async def resolve(self, host, port=0, family=socket.AF_UNSPEC):
        if host not in self.addresses:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        address = self.addresses[host]
        return [{"hostname": host, "host": address, "port": port, "family": socket.AF_INET, "proto": 0, "flags": 0}]

    async def close(self):
        pass


PUBLIC, PRIVATE = "127.0.0.1", "127.0.0.2"


def public_network(*public_names, private_names=()):
    """A network in which one loopback address plays the internet, and another the private network."""
    addresses = dict.fromkeys(public_names, PUBLIC) | dict.fromkeys(private_names, PRIVATE)
    return Network(StandInResolver(addresses), is_private=lambda address: address != PUBLIC)


def with_fetcher(start, work, network=None, **settings):
    """Run `await work(fetcher)`, with no delay and short waits unless the settings say otherwise."""

    async def main():
        async with Fetcher([start], CrawlSettings(**{"delay": 0, "backoff": 0.004, **settings}), network) as fetcher:
            return await work(fetcher)

    return run(main())


def fetch(url, network=None, **settings):
    return with_fetcher(url, lambda fetcher: fetcher.fetch(url), network, **settings)


def fetch_all(start, urls, network=None, together=False, **settings):
    async def work(fetcher):
        if together:
            return await asyncio.gather(*map(fetcher.fetch, urls))
        return [await fetcher.fetch(url) for url in urls]

    return with_fetcher(start, work, network, **settings)
