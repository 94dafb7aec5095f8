"""In real Chromium."""

import contextlib
import json
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from gleanery.crawl import BrowserMissing, Reason, RenderChoice
from gleanery.crawl.render_choice import looks_scripted
from gleanery.page import Page
from tests.support.server import PRIVATE, Reply, fetch, fetch_all, public_network, redirect, with_fetcher

PROSE = "<p>" + "A lamp of oak and linen, made by hand. " * 10
LOADER = """<ul id=results></ul><script>
let next = 0, busy = false;
async function load() {
  if (busy) return;
  busy = true;
  const names = await (await fetch('/api?page=' + next++)).json();
  for (const name of names) results.insertAdjacentHTML('beforeend', `<li style="height:600px">${name}</li>`);
  busy = false;
}
load();
</script>"""
LOAD_MORE = (
    f"<button>Weitere Angebote laden</button>{LOADER}<script>document.querySelector('button').onclick = load</script>"
)
SCROLLING = f"{LOADER}<script>addEventListener('scroll', load)</script>"
SHELL = "<div id=app></div><script src=/app.js></script>"
APP = Reply(f"app.innerHTML = '<h1>' + location.pathname + '</h1>{PROSE}'", content_type="text/javascript")


def api(pages):
    def answer(asked):
        page = int(asked.path.rpartition("=")[2])
        return Reply(json.dumps([f"Lamp {page}.{n}" for n in range(2) if page < pages]), content_type="text/json")

    return answer


def texts(fetched, selector):
    return [node.text for node in fetched.page.document.select(selector)]


def test_load_more_and_infinite_scroll_go_to_the_end_or_the_limit(serve, chromium):
    endless = SCROLLING.replace("/api", "/endless")
    site = serve({"/a": LOAD_MORE, "/b": SCROLLING, "/c": endless, "/api": api(3), "/endless": api(10**6)})
    urls = map(site.url, ["/a", "/b", "/c"])
    pages = fetch_all(site.url(), urls, together=True, render="always", limits={"load_more": 4})
    assert [(len(texts(page, "li")), page.has_more) for page in pages] == [(6, False), (6, False), (10, True)]


def test_a_script_can_redirect_and_a_legacy_page_keeps_its_text(serve, chromium):
    page = "<meta charset=shift_jis><h1>賃貸①</h1><script>document.write('<h1>東京</h1>'); alert(1)</script>"
    site = serve({"/": "<script>location.replace('/home')</script>", "/home": page.encode("cp932")})
    fetched = fetch(site.url(), render="always")
    assert (fetched.url, texts(fetched, "h1"), fetched.rendered) == (site.url("/home"), ["賃貸①", "東京"], True)


def test_rendered_requests_meet_the_guard_robots_and_the_rule_for_credentials(serve, chromium, monkeypatch):
    monkeypatch.setenv("LOGIN", "ann:hunter2")
    inside = serve({"*": "secret"}, address=PRIVATE)
    cdn = serve({"/lib.js": Reply("document.write('<h1>From the CDN</h1>')", content_type="text/javascript")})
    targets = [inside.url(), inside.url(host="intranet.test"), "/bounce", "/closed", "/api"]
    page = f"""<script src={cdn.url("/lib.js", "cdn.test")}></script>
        <img src={inside.url()}><iframe src={inside.url()}></iframe><link rel=preconnect href={inside.url()}>
        <script src={inside.url()}></script><script>
        for (const url of {targets}) fetch(url, {{method: 'POST', body: 'q'}}).catch(() => 0);
        new WebSocket('{inside.url().replace("http", "ws")}');
        navigator.sendBeacon('{inside.url()}');
        new Worker(URL.createObjectURL(new Blob(["fetch('{inside.url()}')"])));
        open('{inside.url()}');
        </script>"""
    site = serve({"/": page, "/bounce": redirect(inside.url()), "/robots.txt": "User-agent: *\nDisallow: /closed"})
    network = public_network("shop.test", "cdn.test", private_names=["intranet.test"])
    fetched = fetch(site.url(host="shop.test"), network, render="always", basic_auth="${LOGIN}")
    assert texts(fetched, "h1") == ["From the CDN"]
    assert inside.requests == []
    assert sorted(site.paths) == ["/", "/api", "/bounce"]
    assert {asked.body for asked in site.requests if asked.path == "/api"} == {b"q"}
    assert all(asked.headers["Authorization"] for asked in site.requests)
    assert [asked.headers["Authorization"] for asked in cdn.requests] == [None]


def test_webrtc_reaches_nothing(serve, chromium):
    with socket.socket(type=socket.SOCK_DGRAM) as udp, socket.create_server(("127.0.0.1", 0)) as tcp:
        udp.bind(("127.0.0.1", 0))
        urls = [f"stun:127.0.0.1:{udp.getsockname()[1]}", f"turn:127.0.0.1:{tcp.getsockname()[1]}?transport=tcp"]
        page = f"""<script>
            const peer = new RTCPeerConnection({{iceServers: [{{urls: {urls}, username: 'a', credential: 'b'}}]}});
            peer.createDataChannel('');
            peer.setLocalDescription().then(() => document.title = 'Tried');
            fetch('/slow')</script>"""
        assert fetch(serve({"/": page, "/slow": Reply(wait=1)}).url(), render="always").page.title == "Tried"
        assert select.select([udp, tcp], [], [], 0)[0] == []


def test_a_private_sites_pages_ask_no_other_host_and_a_stuck_script_costs_one_page(serve, chromium):
    other = serve({"*": APP})
    page = f"{SHELL}<script src={other.url('/lib.js')}></script>"
    site = serve({"/stuck": "<script>for (;;);</script>", "/": page, "/app.js": APP})
    stuck, following = fetch_all(
        site.url(), [site.url("/stuck"), site.url()], render="always", limits={"render_seconds": 2.5}
    )
    assert (stuck.reason, texts(following, "h1"), other.requests) == (Reason.TIMEOUT, ["/"], [])


def choose(site, paths, choice, count=None, **settings):
    async def work(fetcher):
        return [await choice.best(fetcher, await fetcher.fetch(site.url(path)), count) for path in paths]

    return with_fetcher(site.url(), work, **settings)


def test_auto_keeps_the_browser_only_where_it_adds_something(serve, chromium):
    idle = f"{PROSE}<div id=root></div><script>fetch('/seen')</script>"
    blog = [f"/blog/{number}" for number in range(4)]
    site = serve({"/p/1": SHELL, "/p/2": SHELL, "/app.js": APP, "/about": PROSE} | dict.fromkeys(blog, idle))
    choice = RenderChoice()
    pages = choose(site, ["/p/1", "/p/2", "/about", *blog], choice)
    assert [page.rendered for page in pages] == [True, True] + [False] * 5
    assert (len(site.times("/app.js")), len(site.times("/seen"))) == (1, 2)
    assert RenderChoice(json.loads(json.dumps(choice.memory()))).memory() == {"rendered": ["/p/*"]}


def test_auto_needs_no_browser_where_the_recipe_already_finds_the_records(serve, chromium, monkeypatch):
    monkeypatch.setattr("gleanery.crawl.render_choice._RECHECKS", 2)
    site, choice = serve({"*": SHELL, "/app.js": APP}), RenderChoice({"rendered": ["/p/*"]})
    pages = choose(site, ["/q/1", "/p/1", "/p/2", "/p/3"], choice, count=lambda page: 1)
    assert ([page.rendered for page in pages], choice.memory()) == ([False, True, True, False], {"rendered": []})


def test_a_missing_browser_is_advice_for_auto_and_an_error_for_always(serve, tmp_path, monkeypatch):
    pytest.importorskip("playwright")
    site, choice = serve({"/": SHELL}), RenderChoice()
    assert not choose(site, ["/"], choice, browser=tmp_path / "absent")[0].rendered
    assert "Install Chromium" in choice.advice
    monkeypatch.setitem(sys.modules, "playwright.async_api", None)
    with pytest.raises(BrowserMissing, match="pip install"):
        fetch(site.url(), render="always")


@pytest.mark.parametrize(
    ("markup", "scripted"),
    [
        (SHELL, True),
        (f"<nav>{PROSE}</nav><div id=x>Loading…</div><script src=/a.js></script>", True),
        (f"{PROSE}<button>もっと見る</button><script src=/a.js></script>", True),
        (f"{PROSE}<a href=#>Xem thêm</a><script src=/a.js></script>", True),
        (PROSE + SCROLLING.replace("<ul id=results>", "<ul id=results><a href=/p/1>Lamp</a>"), True),
        (f"{PROSE}<a href=/list?page=2>Show more</a><div id=banner></div><script src=/a.js></script>", False),
        ("<h1>Lamp</h1><script type=application/ld+json>{}</script>", False),
    ],
)
def test_pages_that_look_scripted(markup, scripted):
    assert looks_scripted(Page(markup.encode(), "https://shop.test/")) is scripted


def processes_marked(mark):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if any(mark.encode() in (process / name).read_bytes() for name in ("environ", "cmdline")):
                found.append(process.name)
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGKILL])
def test_no_browser_is_left_behind(serve, chromium, tmp_path_factory, monkeypatch, ending):
    rendering, finish = threading.Event(), threading.Event()
    site = serve({"/": "<script>fetch('/api')</script>", "/api": lambda _: f"{rendering.set()} {finish.wait(60)}"})
    # Chromium's processes name their profile folder, which is made in TMPDIR.
    monkeypatch.setenv("TMPDIR", mark := str(tmp_path_factory.mktemp("browser")))
    code = f"from tests.support.server import fetch; fetch('{site.url()}', render='always')"
    with subprocess.Popen([sys.executable, "-c", code], cwd=Path(__file__).parents[3]) as crawler:
        while not rendering.wait(0.1):
            assert crawler.poll() is None
        assert len(processes_marked(mark)) > 3
        if ending:
            crawler.send_signal(ending)
        finish.set()
    deadline = time.monotonic() + 30
    while processes_marked(mark) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert processes_marked(mark) == []
