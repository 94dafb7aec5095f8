"""An invented site, and serving it on this machine."""

import contextlib
import threading
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from gleanery.errors import GleaneryError


@dataclass
class DemoSite:
    """`schema` is a built-in name, or a line of fields. `shown` are the fields that the demo prints.

    `pages` is by path. `records` is by address, and holds what a perfect harvest would find.
    """

    title: str
    url: str
    schema: str
    shown: tuple[str, ...]
    encoding: str = "utf-8"
    pages: dict[str, str] = field(default_factory=dict)
    records: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def has_builtin_schema(self) -> bool:
        return self.schema.isidentifier()

    @property
    def schema_option(self) -> str:
        """The schema as a command is given it."""
        return f"--schema {self.schema}" if self.has_builtin_schema else f'--fields "{self.schema}"'


@contextlib.contextmanager
def served(build: Callable[[str], DemoSite], port: int = 0) -> Iterator[DemoSite]:
    """Run the site on a loopback port, by default a free one. A change to its `pages` shows at once."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            text = site.pages.get(self.path)
            body = (text or "<title>404 Not Found</title>").encode(site.encoding)
            etag = f'"{zlib.crc32(body):x}"'
            status = 404 if text is None else 304 if self.headers["If-None-Match"] == etag else 200
            kind = {"txt": "text/plain", "xml": "application/xml"}.get(self.path.rpartition(".")[2], "text/html")
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", etag)
            self.end_headers()
            if status != 304:
                self.wfile.write(body)

        def handle(self) -> None:
            with contextlib.suppress(ConnectionError):
                super().handle()

        def log_message(self, format: str, *args: Any) -> None:
            pass

    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    except OSError as error:
        raise GleaneryError(f"Port {port} cannot be used: {error.strerror}. Choose another with --port.") from None
    with server:
        site = build(f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()
