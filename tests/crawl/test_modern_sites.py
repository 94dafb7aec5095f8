"""Whole harvests of sites that need more than links: JSON, scripted pagers, routes, logins and forms."""

import json
import logging
import random
from secrets import token_hex
from urllib.parse import parse_qs, parse_qsl

import pytest

import gleanery
from tests.support.server import Reply, redirect

WORDS = [
    "amber",
    "cobalt",
    "ivory",
    "olive",
    "rust",
    "slate",
    "teal",
    "plum",
    "kettle",
    "teapot",
    "pitcher",
    "ladle",
    "platter",
    "tureen",
    "whisk",
    "grater",
]
ITEMS = [
    {"id": n, "title": " ".join(random.Random(n).sample(WORDS, 3)).title(), "price": 11.25 + 7 * n, "sku": f"KW-{n}41"}
    for n in range(14)
]
ALL = {(item["title"], item["price"]) for item in ITEMS}
FIELDS = {"title": "text", "price": "money"}


def frame(inside):
    return f"<!doctype html><html lang=en><title>Kitchen shop</title><nav><a href=/>Home</a></nav><main>{inside}</main>"


def details(item):
    return (
        f"<h1>{item['title']}</h1><div class=price>${item['price']}</div><dl><dt>SKU</dt><dd>{item['sku']}</dd></dl>"
        f"<p>This one is glazed by hand and holds {item['id'] + 2} cups.</p><button>Add to cart</button>"
    )


def links(items, folder="/p/"):
    return "<ul>" + "".join(f"<li><a href='{folder}{item['id']}'>{item['title']}</a>" for item in items) + "</ul>"


def rows(items):
    row = "<li class=item><h3>{title}</h3><span class=price>${price}</span><span class=sku>{sku}</span></li>"
    return "<ul id=list>" + "".join(row.format(**item) for item in items) + "</ul>"


def as_json(data, **headers):
    return Reply(json.dumps(data), headers=headers, content_type="application/json")


def query(asked):
    return dict(parse_qsl(asked.path.partition("?")[2]))


DETAILS = {f"/p/{item['id']}": frame(details(item)) for item in ITEMS}


@pytest.fixture
def harvest(project):
    def run(url, fields=FIELDS, **settings):
        return gleanery.harvest(url, fields, project=project, settings={"delay": 0, **settings})

    return run


@pytest.fixture
def stored(project):
    def read():
        found = [(row.data["title"], float(row.data["price"]["amount"])) for row in gleanery.read_records(project)]
        assert len(found) == len(set(found))
        return set(found)

    return read


def by_link_header(asked):
    at = int(query(asked).get("from_id", 0))
    return as_json(ITEMS[at : at + 5], **({"Link": f'<?from_id={at + 5}>; rel="next"'} if at < 10 else {}))


def by_cursor(asked):
    at = "aXY".index(query(asked).get("cursor", "a")) * 5
    return as_json({"data": ITEMS[at : at + 5], "meta": {"next_cursor": {0: "X", 5: "Y"}.get(at)}})


def by_page(asked):
    at = (int(query(asked).get("page", 1)) - 1) * 5
    return as_json({"products": ITEMS[at : at + 5]})


@pytest.mark.parametrize(("start", "answer"), [("", by_link_header), ("", by_cursor), ("?page=1", by_page)])
def test_a_json_api_gives_the_records_of_all_its_pages(serve, harvest, stored, start, answer):
    site = serve({"/api/products": answer})
    for _ in range(2):
        summary = harvest(site.url(f"/api/products{start}"))
        assert (stored(), summary.needs_attention) == (ALL, False)


@pytest.mark.parametrize(
    ("envelope", "said"), [({"next_cursor": "b"}, "the same records again"), ({"total": 14}, "only 5 were found")]
)
def test_an_api_that_ignores_the_guess_at_its_next_page_is_not_called_complete(serve, harvest, envelope, said):
    [site] = harvest(serve({"/api": as_json({"items": ITEMS[:5]} | envelope)}).url("/api")).sites
    assert site.verdict == "incomplete"
    assert said in site.missing[0]


def test_a_postback_pager_is_turned(serve, chromium, harvest, stored):
    def answer(asked):
        number = int(parse_qs(asked.body.decode()).get("state", [0])[0]) + 1
        pager = "<a href=\"javascript:__doPostBack('grid','Page$Next')\">Next</a>" * (number < 3)
        form = f"<form method=post id=f><input type=hidden name=state value={number}>{pager}</form>"
        return frame(
            f"{links(ITEMS[number * 5 - 5 : number * 5])}{form}<script>__doPostBack = () => f.submit()</script>"
        )

    site = serve({"/": answer, **DETAILS})
    summary = harvest(site.url())
    assert (stored(), summary.needs_attention) == (ALL, False)
    assert not any("gleanery" in path for path in site.paths)


def test_a_list_whose_button_replaces_its_rows_is_read_again_and_again(serve, chromium, harvest, stored):
    script = """let page = 1;
        next.onclick = async () => {
          page = Math.min(page + 1, 3);
          list.outerHTML = await (await fetch('/rows?page=' + page)).text();
          where.textContent = `Page ${page} of 3`;
        }"""
    home = frame(f"{rows(ITEMS[:5])}<b id=where>Page 1 of 3</b><button id=next>Next</button><script>{script}</script>")
    site = serve({"/": home, "/rows": lambda asked: rows(ITEMS[int(query(asked)["page"]) * 5 - 5 :][:5])})
    for _ in range(2):
        summary = harvest(site.url())
        assert (stored(), summary.needs_attention) == (ALL, False)


def test_routes_after_a_hash_are_pages(serve, chromium, harvest, stored, project):
    views = {f"#/p/{item['id']}": details(item) for item in ITEMS[:6]} | {"": links(ITEMS[:6], "#/p/")}
    script = f"const views = {json.dumps(views)}; (onhashchange = () => app.innerHTML = views[location.hash])()"
    site = serve({"/": frame(f"<div id=app></div><script>{script}</script>")})
    harvest(site.url())
    assert stored() == {(item["title"], item["price"]) for item in ITEMS[:6]}
    assert {row.url for row in gleanery.read_records(project)} == {site.url(f"/#/p/{n}") for n in range(6)}


class Members:
    """Its pages need a session, which ends after a few of them."""

    FORM = (
        "<h1>Sign in</h1><form method=post><input type=hidden name=csrf value=c7><input name=user>"
        "<input type=password name=pass><button name=go value=1>Sign in</button></form>"
    )

    def __init__(self, pages):
        self.pages, self.sessions, self.attempts = pages, {}, 0

    def login(self, asked):
        if asked.method == "GET":
            return frame(self.FORM)
        self.attempts += 1
        if dict(parse_qsl(asked.body.decode())) != {"csrf": "c7", "user": "ann", "pass": "hunter 2&", "go": "1"}:
            return frame(f"<p class=error>Wrong password</p>{self.FORM}")
        self.sessions[session := f"id={token_hex()}"] = 6
        return redirect("/", **{"Set-Cookie": session})

    def page(self, asked):
        if not self.sessions.get(session := asked.headers["Cookie"]):
            return redirect(f"/login?next={asked.path}")
        self.sessions[session] -= 1
        return self.pages.get(asked.path, Reply(status=404))


LOGIN = {"login": "/login", "login_fields": {"user": "ann", "pass": "${SHOP_PASSWORD}"}}


def test_a_session_is_renewed_when_it_ends(serve, harvest, stored, project, monkeypatch, caplog):
    monkeypatch.setenv("SHOP_PASSWORD", "hunter 2&")
    caplog.set_level(logging.DEBUG, "gleanery")
    members = Members({"/": frame(links(ITEMS) + "<a href=/logout?token=t9>Log out</a>"), **DETAILS})
    site = serve({"/login": members.login, "*": members.page})
    summary = harvest(site.url(), **LOGIN)
    assert (stored(), summary.needs_attention) == (ALL, False)
    assert 3 <= members.attempts <= 4
    assert f"GET {site.url('/p/3')}: 200" in caplog.text
    assert "/logout?token=***" in caplog.text
    assert not any(b"hunter" in file.read_bytes() for file in project.rglob("*") if file.is_file())
    assert "hunter" not in caplog.text


def test_a_session_is_renewed_when_the_site_turns_to_a_guest_s_prices(serve, harvest, stored, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "hunter 2&")
    pages = {"/": frame(links(ITEMS) + "<a href=/about>About</a>"), **DETAILS}
    members = Members({path: f"{page}<a href=/logout>Log out</a>" for path, page in pages.items()})
    members.pages["/about"] = frame("<h1>About us</h1><p>This page is the same for all.<a href=/login>Sign in</a>")

    def answer(asked):
        if members.sessions.get(asked.headers["Cookie"]) or asked.path not in pages:
            return members.page(asked) if asked.path != "/about" else members.pages["/about"]
        return pages[asked.path].replace("$", "$1") + "<a href=/login>Sign in</a>"

    [site] = harvest(serve({"/login": members.login, "*": answer}).url(), **LOGIN, concurrency=1).sites
    assert (stored(), site.verdict) == (ALL, "complete")
    assert members.attempts <= 5


def test_a_login_that_shows_no_effect_leaves_a_doubt(serve, harvest, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "wrong")
    routes = {
        "/login": lambda asked: frame(Members.FORM) if asked.method == "GET" else redirect("/"),
        "/": frame(rows(ITEMS)) + "<a href=/login>Sign in</a>",
    }
    [site] = harvest(serve(routes).url(), **LOGIN).sites
    assert (site.verdict, "a guest's records" in site.attention[0]) == ("in_doubt", True)


def test_a_refused_login_is_tried_once(serve, harvest, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "wrong")
    members = Members({})
    summary = harvest(serve({"/login": members.login, "*": members.page}).url(), **LOGIN)
    assert 'the site says "Wrong password"' in summary.sites[0].error
    assert members.attempts == 1


@pytest.mark.parametrize("method", ["get", "post"])
def test_several_searches_fill_one_table(serve, harvest, stored, method):
    found = {"pots": ITEMS[:5], "pans": ITEMS[5:11]}

    def results(asked):
        values = query(asked) | dict(parse_qsl(asked.body.decode()))
        assert (asked.method.lower(), values["lang"], values["in"]) == (method, "en", "k")
        return frame(f"<h1>Results</h1>{links(found[values['q']])}")

    form = (
        f"<form action=/find method={method}><input type=hidden name=lang value=en><input name=q>"
        "<select name=in><option value=g>Garden<option value=k>Kitchen</select><button>Search</button></form>"
    )
    site = serve(
        {
            "/": frame(f"{form}<form action=/news method=post><input name=mail></form>{links(ITEMS)}"),
            "/find": results,
            **DETAILS,
        }
    )
    for _ in range(2):
        harvest(site.url(), form={"q": ["pots", "pans"], "in": "Kitchen"})
        assert stored() == {(item["title"], item["price"]) for item in ITEMS[:11]}
    assert "/news" not in site.paths


def test_searches_that_the_site_keeps_in_its_session_take_turns(serve, harvest, stored):
    found, latest = {"pots": ITEMS[:7], "pans": ITEMS[7:]}, {}

    def results(asked):
        latest.update(parse_qsl(asked.body.decode()))
        page = int(query(asked).get("page", 1))
        pager = "<div class=pager><a href=/find?page=2>Next</a></div>" * (page == 1)
        return frame(rows(found[latest["q"]][page * 4 - 4 : page * 4]) + pager)

    site = serve({"/": frame("<form action=/find method=post><input name=q></form>"), "/find": results})
    [summary] = harvest(site.url(), form={"q": ["pots", "pans"]}).sites
    assert (stored(), summary.verdict) == (ALL, "complete")
    assert not any("gleanery" in path for path in site.paths)
