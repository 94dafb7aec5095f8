"""Who is answered, and the shape of every refusal."""

import re
import signal
import subprocess
import sys
from importlib.resources import files

import pytest

from gleanery.errors import GleaneryError, InputError
from gleanery.web.server import WebServer
from tests.web.served import Client, serving

TOKEN = "a-long-token-for-the-tests"
PROJECT = "/api/v1/project"


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("guarded")) as client:
        yield client


@pytest.mark.parametrize("host", ["localhost:1", "127.0.0.1", "[::1]:80", "LOCALHOST"])
def test_this_machines_names_are_answered(app, host):
    assert app.send("GET", PROJECT, headers={"Host": host}).status == 200


@pytest.mark.parametrize("host", ["other.test", "localhost.other.test", "127.0.0.1.other.test", "a@localhost", ""])
@pytest.mark.parametrize("path", ["/", PROJECT])
def test_another_host_is_refused(app, host, path):
    assert app.send("GET", path, headers={"Host": host}).error[:2] == (403, "forbidden")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_sites_page_can_neither_read_nor_write(app, headers):
    assert app.send("GET", PROJECT, headers=headers).status == 403
    assert app.send("POST", "/api/v1/sites", {"url": "https://a.test/"}, headers).status == 403
    assert app.get("/sites")["total"] == 0


def test_the_apps_own_page_may_ask_and_any_page_may_link_to_it(app):
    assert app.send("GET", PROJECT, headers={"Origin": app.url, "Sec-Fetch-Site": "same-origin"}).status == 200
    assert app.send("GET", "/", headers={"Sec-Fetch-Site": "cross-site"}).status == 200


@pytest.mark.parametrize("path", ["/", "/static/main.js", PROJECT, "/nothing"])
def test_every_answer_forbids_what_is_not_the_apps_own(app, path):
    headers = app.send("GET", path).headers
    sources = {word for rule in headers["Content-Security-Policy"].split(";") for word in rule.split()[1:]}
    assert sources == {"'none'", "'self'", "'script'"}
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert "Access-Control-Allow-Origin" not in headers


def test_the_front_end_names_no_other_server_and_writes_no_markup():
    static = files("gleanery.web") / "static"
    texts = {path.name: path.read_text() for path in static.rglob("*.*")}
    assert "main.js" in texts
    for name, text in texts.items():
        assert not re.search(r"innerHTML|insertAdjacentHTML|(from|src=|href=|url\(|@import) ?\"?(https?:)?//", text), (
            name
        )


def test_a_token_is_needed_for_all_but_the_front_ends_files(project):
    with serving(project, token=TOKEN) as app:
        assert [app.send("GET", path).status for path in ("/", "/static/main.js")] == [200, 200]
        for path in (PROJECT, "/openapi.json", "/nothing"):
            assert app.send("GET", path).error[:2] == (401, "unauthorized")
        for wrong in (f"Bearer {TOKEN}x", "Bearer", f"Basic {TOKEN}", "Bearer é"):
            assert app.send("GET", PROJECT, headers={"Authorization": wrong}).status == 401
        known = {"Authorization": f"Bearer {TOKEN}", "Host": "gleanery.test"}
        assert app.send("GET", PROJECT, headers=known).json["has_token"]
        assert app.send("GET", PROJECT, headers=known | {"Origin": "https://other.test"}).status == 403
        cookie = app.send("POST", "/api/v1/session", headers=known).headers["Set-Cookie"]
        assert "HttpOnly" in cookie and "SameSite=strict" in cookie and TOKEN not in cookie
        signed_in = {"Cookie": cookie.partition(";")[0]}
        assert app.send("GET", PROJECT, headers=signed_in).status == 200
        assert app.send("GET", PROJECT, headers={"Cookie": signed_in["Cookie"] + "0"}).status == 401
        assert "Max-Age=0" in app.send("DELETE", "/api/v1/session", headers=signed_in).headers["Set-Cookie"]
        assert app.send("GET", "/api/v1/sites", headers=signed_in).status == 401


def test_a_server_that_must_not_start_makes_no_project(app, project):
    with pytest.raises(InputError, match="needs a token"):
        WebServer(project, host="0.0.0.0")
    with pytest.raises(InputError, match="16 or more"):
        WebServer(project, token="short")
    with pytest.raises(GleaneryError, match="Choose another --port"):
        WebServer(project, port=int(app.url.rpartition(":")[2]))
    assert not project.exists()
    project.write_text("")
    with pytest.raises(InputError, match="it is a file"):
        WebServer(project)


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "words"),
    [
        ("GET", "/docs", None, 404, "Not Found"),
        ("GET", "/static/../app.py", None, 404, "Not Found"),
        ("PUT", "/api/v1/sites", None, 405, "Method Not Allowed"),
        ("POST", "/api/v1/sites", b"{", 400, "not JSON"),
        ("POST", "/api/v1/sites", b"\xff\xfe\xfd", 400, "body"),
        ("POST", "/api/v1/sites", [], 400, "body"),
        ("POST", "/api/v1/sites", {}, 400, "url: Field required"),
        ("POST", "/api/v1/sites", {"url": "a.test", "shema_id": "job"}, 400, "shema_id"),
        ("POST", "/api/v1/sites", {"url": "a.test/\ud800"}, 400, "half of a character"),
        ("GET", "/api/v1/sites?limit=0", None, 400, "limit"),
        ("GET", "/api/v1/sites/%00", None, 404, "no site"),
        ("GET", "/api/v1/jobs/x", None, 400, "job_id"),
        ("GET", "/api/v1/jobs/7", None, 404, "no job 7"),
        ("POST", "/api/v1/jobs/7/stop", None, 404, "no job 7"),
        ("POST", "/api/v1/harvests", {}, 400, "no site yet"),
        ("POST", "/api/v1/harvests", {"sites": ["x"]}, 404, 'no site "x"'),
        ("POST", "/api/v1/harvests", {"max_pages": 0}, 400, "max_pages"),
        ("POST", "/api/v1/reextractions", {}, 400, "nothing to extract"),
        ("POST", "/api/v1/drafts", {"url": "file:///notes.html"}, 400, "not a web address"),
        ("POST", "/api/v1/cluster/stop", {}, 400, "PostgreSQL"),
        ("GET", "/api/v1/tables/x/records", None, 404, 'no table "x"'),
        ("GET", "/api/v1/search?q=-", None, 400, "nothing to search for"),
    ],
)
def test_a_refusal_has_one_shape_and_names_its_cause(app, method, path, body, status, words):
    found, code, message = app.send(method, path, body).error
    assert (found, code) == (status, "not_found" if status == 404 else "invalid")
    assert words in message


def test_every_route_is_described_with_its_answer_and_its_error(app):
    described = app.send("GET", "/openapi.json").json
    operations = [operation for path in described["paths"].values() for operation in path.values()]
    assert all(path.startswith("/api/v1/") for path in described["paths"])
    assert len({operation["operationId"] for operation in operations}) == len(operations) > 30
    assert not [name for name in described["components"]["schemas"] if "__" in name or "Validation" in name]
    for operation in operations:
        answers = operation["responses"]
        assert answers["default"]["content"]["application/json"]["schema"]["$ref"].endswith("/ErrorAnswer")
        for answer in answers.values():
            assert answer.get("content", {}).get("application/json", {}).get("schema") != {}, operation["operationId"]


def test_the_command_starts_in_a_missing_folder_and_ends_on_ctrl_c(project):
    command = [sys.executable, "-m", "gleanery", "serve", "--project", project / "新しい", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            assert "Started a new project" in server.stderr.readline()
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            assert Client(url).get("/project")["name"] == "新しい"
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.wait(), server.stderr.read()) == (0, "")
