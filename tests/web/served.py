"""The app on a loopback port, and a plain client for it."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from urllib.parse import urlencode

from gleanery.web.server import WebServer
from tests.cluster.fleet import until


@dataclass
class Answer:
    status: int
    headers: HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def error(self):
        """The status, the code and the message."""
        return self.status, self.json["error"]["code"], self.json["error"]["message"]


class Client:
    def __init__(self, url):
        self.url = url

    def send(self, method, path, body=None, headers=None):
        """`path` is from the server's root. A body that is not bytes goes as JSON."""
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        connection = HTTPConnection(self.url.removeprefix("http://"), timeout=120)
        try:
            connection.request(
                method, path, body, ({"Content-Type": "application/json"} if body else {}) | (headers or {})
            )
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())
        finally:
            connection.close()

    def call(self, method, path, body=None, **query):
        """`path` is under /api/v1."""
        return self.send(method, f"/api/v1{path}?{urlencode(query, doseq=True)}".rstrip("?"), body)

    def ok(self, method, path, body=None, **query):
        """The JSON of an answer that must be a success."""
        answer = self.call(method, path, body, **query)
        assert answer.status < 300, answer.body.decode()
        return answer.json if answer.body else None

    def get(self, path, **query):
        return self.ok("GET", path, **query)

    def ended(self, job):
        return until(lambda: (now := self.get(f"/jobs/{job['id']}"))["ended_at"] and now)

    def run(self, path, **body):
        """Start a job, and give it once it has ended."""
        return self.ended(self.ok("POST", path, body))

    def add_site(self, url, schema_id=None):
        """Gives the site's path in the API."""
        site = self.ok("POST", "/sites", {"url": url, "schema_id": schema_id, "settings": {"delay": 0}})
        return f"/sites/{site['name']}"


class Gate:
    """Holds a shop's answers for these paths until it is opened, so that a harvest stays under way."""

    def __init__(self, shop, *paths):
        self.reached, self._opened, self._shop = threading.Event(), threading.Event(), shop
        shop.routes |= dict.fromkeys(paths, self._answer)

    def open(self):
        self._opened.set()

    def _answer(self, asked):
        self.reached.set()
        while not self._opened.wait(0.05) and not self._shop.closing.is_set():
            pass
        return self._shop.pages[asked.path]


@contextmanager
def serving(project, db=None, **options):
    server = WebServer(project, db, **options)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield Client(server.url)
    finally:
        server.stop()
        thread.join()
