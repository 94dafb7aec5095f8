"""Strangers' pages in the annotator's frame."""

from urllib.parse import urlencode

import pytest

from gleanery.annotator.marks.node_paths import MarkablePage
from gleanery.api.harvest import harvest
from gleanery.page.archives.saved import read_pages
from gleanery.page.tree import Element
from gleanery.project.settings import Settings
from tests.support.server import Reply, Server, redirect
from tests.web.annotator.saved_site import store_site, suite_folder
from tests.web.annotator.user import User

HOSTILE = r"""<!doctype html><html><head><title>Trap</title>
<meta http-equiv=refresh content="3000;url=@/refresh"><base href=@/base/ target=_top>
<link rel=stylesheet href=@/sheet><link rel=icon href=@/icon><link rel=prefetch href=@/prefetch>
<link rel=preload as=image href=@/preload><link rel=preconnect href=@><link rel=manifest href=@/manifest>
<link rel=stylesheet href=HOME/own.css><script src=@/script></script><script>RUN</script>
<style>@import "data:text/css,@import '@/data';";
@import "@/import"; @import url(@/import-url); @font-face { font-family: f; src: url(@/font) }
h1 { font-family: f; background: \75rl(@/escaped) }
p { background: image-set("@/set" 1x); cursor: url( '@/cursor' ), auto }
td { --picture: "@/variable"; background: image-set(var(--picture) 1x) }
button { background: url("data:image/png,\d );background:url(@/broken-string)") }
b::after { content: "</style><img src=@/closed>" }</style></head>
<body onload="RUN" background=@/background><h1 onmouseover="RUN" onclick="RUN">Lamp</h1>
<p style="background: url(@/inline)" gleanery-path="/html[1]/body[1]/h1[1]">Text <b>bold</b></p>
<img src=@/img srcset="@/srcset 2x" onerror="RUN"><picture><source srcset=@/source><img src=relative></picture>
<img name=querySelectorAll><img src=HOME/drawing.svg><img src=HOME/moved><img src=HOME/page.png>
<a id=link href="javascript:RUN" ping=@/ping>Script</a> <a id=away href=@/away>Away</a>
<form action=@/form><input type=image src=@/input autofocus onfocus="RUN">
<button formaction=@/action>Send</button></form>
<iframe src=@/frame></iframe><iframe srcdoc="<script>RUN</script>"></iframe><object data=@/object></object>
<embed src=@/embed><video poster=@/poster src=@/video autoplay></video><audio src=@/audio autoplay></audio>
<svg onload="RUN"><script>RUN</script><image href=@/svg-image /><use href=@/use#a /><rect fill="url(@/paint#a)" />
<style>&lt;img src=@/in-drawing&gt;</style><foreignObject><img src=@/foreign></foreignObject>
<a href=@/svg-link><set attributeName=href to=@/set-link /></a></svg>
<math><mtext><table><mglyph><style><!--</style><img title="--><img src=@/mutated onerror=RUN>"></table></mtext></math>
<noscript><p title="</noscript><img src=@/noscript>"></noscript><table background=@/table><td>Cell</table>"""
RUN = "top.document.title='ran';fetch('@/ran')"


@pytest.fixture
def trap(project):
    """A harvested hostile site, and the outside that it reaches for."""
    with Server({"*": "outside"}) as outside, Server() as site:

        def aimed(text):
            text = text.replace("RUN", RUN).replace("@/", outside.url("/")).replace("=@>", f"={outside.url('/')}>")
            return text.replace("HOME/", site.url("/"))

        drawing = '<svg xmlns="http://www.w3.org/2000/svg"><script>RUN</script><image href="@/from-drawing"/></svg>'
        site.routes |= {
            "/": aimed(HOSTILE),
            "/own.css": Reply(
                aimed("h1 { color: rgb(1, 2, 3); background: url(@/from-sheet) }"), content_type="text/css"
            ),
            "/drawing.svg": Reply(aimed(drawing), content_type="image/svg+xml"),
            "/moved": redirect(outside.url("/redirected")),
            "/page.png": Reply(aimed("<script>RUN</script>"), content_type="application/xml"),
        }
        [summary] = harvest(site.url("/"), project=project, settings=Settings(delay=0, render="never")).sites
        yield summary.name, site, outside


def test_a_hostile_page_runs_nothing_and_loads_nothing(page, app, trap):
    name, site, outside = trap
    user = User(page).open(app, name, page=site.url("/"))
    for selector in ("h1", "#link", "#away", "button"):
        user.click(selector)
    assert user.shown.locator("h1").evaluate("h1 => getComputedStyle(h1).color") == "rgb(1, 2, 3)"
    user.name("text")
    user.click("b", "ArrowUp")
    assert user.column("text") == ["Text bold"]
    assert (page.title(), len(page.context.pages), outside.requests) == (f"Annotate {name} · Gleanery", 1, [])
    for file in ("/drawing.svg", "/page.png"):
        answer = app.call("GET", f"/sites/{name}/asset", url=site.url(file))
        assert answer.headers["Content-Security-Policy"].startswith("sandbox; default-src 'none'")
    assert answer.headers["Content-Type"] == "application/octet-stream"
    page.goto(f"{app.url}/api/v1/sites/{name}/asset?{urlencode({'url': site.url('/drawing.svg')})}")
    assert (page.title(), outside.requests) == ("", [])


def test_each_wall_holds_without_the_others(browser, app, trap):
    (name, site, outside), page = trap, browser.new_page()
    view = app.call("GET", f"/sites/{name}/view", page=site.url("/"))
    policy = {"Content-Security-Policy": view.headers["Content-Security-Policy"]}
    with Server({"/rewritten": Reply(view.body), "/policy": Reply(site.routes["/"], headers=policy)}) as bare:
        for path in ("/rewritten", "/policy"):
            page.goto(bare.url(path), wait_until="networkidle")
            # No policy governs a hint to prefetch, which is why those are left out as well.
            assert (page.title() == "ran", set(outside.paths) - {"/prefetch"}) == (False, set()), path
            assert path == "/policy" or not outside.requests
    page.goto(site.url("/"), wait_until="domcontentloaded")
    assert page.title() == "ran"
    assert {"/script", "/sheet"} <= set(outside.paths)
    page.close()


# What the frame holds at each of many points: the annotator's path for it, and the element itself.
PROBE = """async (address) => {
  const { elementAt, pathOf } = await import("/static/annotator/page/nodes.js");
  const frame = Object.assign(document.createElement("iframe"), { src: address, width: 1200, height: 4000 });
  frame.sandbox = "allow-same-origin";
  await new Promise((resolve) => document.body.append(Object.assign(frame, { onload: resolve })));
  const found = new Set();
  for (let y = 5; y < 4000; y += 60) for (const x of [60, 200, 500]) found.add(elementAt(frame.contentDocument, x, y));
  const seen = [...found].filter(Boolean).map((element) => {
    const copy = element.cloneNode(true);
    copy.querySelectorAll("style, svg, math").forEach((part) => part.remove());
    return [pathOf(element), element.localName, copy.textContent];
  });
  frame.remove();
  return seen;
}"""
UNSHOWN = {
    "script",
    "style",
    "noscript",
    "noframes",
    "svg",
    "math",
    "title",
    "iframe",
    "object",
    "video",
    "audio",
    "canvas",
}
RENAMED = {"canvas", "pre", "div", "span"}


def _shown_text(node):
    if not isinstance(node, Element):
        return node.text if type(node).__name__ == "Text" else ""
    return "" if node.tag in UNSHOWN else "".join(map(_shown_text, node.children))


def compare_paths(page, app, project, pages):
    """How many nodes were compared, and those that differ."""
    urls, requests = store_site(project, "saved.test", pages), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(app.url)
    count, wrong = 0, []
    for url, saved in zip(urls, map(MarkablePage.of, pages), strict=True):
        for path, tag, text in page.evaluate(PROBE, f"/api/v1/sites/saved.test/view?{urlencode({'page': url})}"):
            node, count = saved.node_at(path), count + 1
            own_tag = node.tag.lower() if isinstance(node, Element) else "gleanery-text"
            is_same = node is not None and (tag == own_tag or tag in RENAMED)
            if not is_same or (tag != "svg" and "".join(text.split()) != "".join(_shown_text(node).split())):
                wrong.append((saved.source, path, tag))
    assert [url for url in requests if not url.startswith((app.url, "data:"))] == []
    return count, wrong


def test_a_path_from_the_browser_finds_the_same_node_on_real_pages(page, app, project, shared):
    sites = [site for suite in ("swde", "estate") for site in sorted(suite_folder(shared, suite).glob("*/pages"))]
    count, wrong = compare_paths(page, app, project, [next(read_pages([site])) for site in sites[::3]])
    assert wrong == []
    assert count > 400
