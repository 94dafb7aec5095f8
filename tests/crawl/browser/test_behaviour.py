"""What pages count on a browser to do, in real Chromium."""

from gleanery.crawl import Reason
from tests.support.server import Reply, fetch_all, redirect

LOGIN = {"login": "/login", "login_fields": {"email": "ann@shop.test", "secret": "${SHOP_PASSWORD}"}}


def script(code):
    return Reply(code, content_type="text/javascript")


def texts(fetched, selector):
    return [node.text for node in fetched.page.document.select(selector)]


def test_cookies_preloads_redirected_modules_and_shadow_roots(serve, chromium):
    page = """<link rel=preload as=fetch crossorigin href=/early><p id=a></p><p id=b></p><p id=c></p><p id=d></p>
        <x-price id=host>€</x-price><script type=module src=/app.js></script><script>
        a.textContent = document.cookie;
        document.cookie = 'seen=1';
        host.attachShadow({mode: 'open'}).innerHTML = '<p>12 <slot></slot></p>';
        setTimeout(async () => b.textContent = await (await fetch('/early')).text(), 50);
        fetch('/moved').then(answer => d.textContent = new URL(answer.url).pathname)</script>"""
    site = serve({
        "/": Reply(page, headers={"Set-Cookie": "XSRF-TOKEN=t7", "set-cookie": "id=1; HttpOnly"}),
        "/early": "Early", "/moved": redirect("/early"), "/later": "<h1>Later</h1>",
        "/app.js": redirect("/v2/app.js"), "/v2/app.js": script("import name from './part.js'; c.textContent = name"),
        "/v2/part.js": script("export default 'Part'"),
    })  # fmt: skip
    shown, _ = fetch_all(site.url(), [site.url(), site.url("/later")], render="always")
    assert texts(shown, "p") == ["XSRF-TOKEN=t7", "Early", "Part", "/early", "12 €"]
    assert sorted(site.requests[-1].headers["Cookie"].split("; ")) == ["XSRF-TOKEN=t7", "id=1", "seen=1"]


def test_rows_that_a_list_takes_away_are_kept(serve, chromium):
    draw = "const draw = from => list.innerHTML = [0, 1, 2, 3].map(n => `<li>Lamp no. ${from + n}.</li>`).join('');"
    swapping = f"""<ul id=list></ul><button id=more>Load more</button><script>{draw}
        let at = 0; draw(0); more.onclick = () => {{ draw(at += 4); more.disabled = at == 8 }}</script>"""
    in_view = f"""<div id=box style='height: 100px; overflow: auto'><div style='height: 400px'><ul id=list></ul></div>
        </div><script>{draw} draw(0); box.onscroll = () => draw(Math.floor(box.scrollTop / 100) * 4)</script>"""
    site = serve({"/a": swapping, "/b": in_view})
    pages = fetch_all(site.url(), [site.url("/a"), site.url("/b")], together=True, render="always")
    assert [sorted(texts(page, "li")) for page in pages] == [
        sorted(f"Lamp no. {n}." for n in range(count)) for count in (12, 16)
    ]


def test_a_later_page_is_reached_from_the_first_and_only_a_pager_may_post(serve, chromium):
    pager = "<h1 id=h>Lamp 1</h1><button onclick='h.textContent = `Lamp ${++n}`; this.disabled = n == 3'>Next</button>"
    site = serve({
        "/list": f"{pager}<script>let n = 1</script>",
        "/away": "<h1>Lamps</h1><button onclick='location = `/away?p=2`'>Next</button>",
        "/order": "<form method=post><input type=hidden name=buy value=1><button>Next</button></form>",
    })  # fmt: skip
    paths = ["/list?gleanery-page=3", "/list?gleanery-page=4", "/away", "/order"]
    third, fourth, away, _ = fetch_all(site.url(), map(site.url, paths), render="always")
    assert (texts(third, "h1"), fourth.reason) == (["Lamp 3"], Reason.NOT_FOUND)
    assert away.page.document.select_one("link[rel=next]").attr("href") == site.url("/away?p=2")
    assert [(asked.method, asked.path) for asked in site.requests[1:]] == [
        ("GET", p) for p in ("/list", "/away", "/order")
    ]


def test_a_login_by_script_is_renewed_when_the_data_is_refused(serve, chromium, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "hunter2")
    tokens = []

    def issue(asked):
        assert asked.body == b"ann@shop.test hunter2"
        tokens.append(f"t{len(site.times('/token'))}")
        return tokens[-1]

    def data(asked):
        return "Lamp" if tokens and asked.headers["X-Token"] == tokens.pop() else Reply(status=401)

    login = """<div id=app></div><script>
        app.innerHTML = '<input id=email><input id=secret type=password><button id=go>';
        go.onclick = async () => {
          const answer = await fetch('/token', {method: 'POST', body: `${email.value} ${secret.value}`});
          localStorage.token = await answer.text();
          location = '/welcome';
        }</script>"""
    page = """<h1 id=h></h1><script>fetch('/data', {headers: {'X-Token': localStorage.token}})
        .then(answer => answer.text()).then(text => h.textContent = text)</script>"""
    site = serve({"/login": login, "/token": issue, "/welcome": "<h1>Hello</h1>", "/data": data, "*": page})
    pages = fetch_all(site.url(), [site.url("/p/1"), site.url("/p/2")], render="always", **LOGIN)
    assert ([texts(page, "h1") for page in pages], len(site.times("/token"))) == ([["Lamp"], ["Lamp"]], 2)


def test_a_search_form_that_a_script_sends(serve, chromium):
    page = (
        """<form onsubmit='h.textContent = `Found ${q.value}`; return false'><input id=q name=q></form><h1 id=h></h1>"""
    )
    site = serve({"/": page})
    [found] = fetch_all(site.url(), [site.url("/?gleanery-form=q=lamps")])
    assert texts(found, "h1") == ["Found lamps"]
