"""The JSON request behind a rendered page takes the browser's place."""

import json

import pytest

import gleanery
from gleanery.crawl import Fetched
from gleanery.crawl.api.learning import learn_call
from gleanery.crawl.api.paging import learn_next
from gleanery.crawl.results import ApiRequest, Exchange
from tests.crawl.test_modern_sites import FIELDS, ITEMS, as_json, frame, query
from tests.support.server import Reply

SHOP = "https://shop.test"
SHELL = frame("<meta charset=utf-8><div id=app></div><script src=/app.js></script>")
APP = """const get = async path => (await fetch('/VERSION' + path)).json();
const list = async page => {
  const {items, pages} = await get('/products?page=' + page);
  app.innerHTML = `<ul>${items.map(one => `<li><a href="/p/${one.id}">${one.title}</a>`).join('')}</ul>
    <b>Page ${page} of ${pages}</b><button id=next ${page == pages ? 'disabled' : ''}>Next</button>`;
  next.onclick = () => list(page + 1);
};
const one = async id => {
  const {title, price} = await get('/products/' + id);
  app.innerHTML = `<h1>${title}</h1><b class=price>€${price.toFixed(2)}</b><p>Free delivery and returns.`;
};
location.pathname == '/' ? list(1) : one(location.pathname.slice(3));"""


def routes(version, surcharge):
    def listed(asked):
        page = int(query(asked)["page"])
        items = [{"id": item["id"], "title": item["title"]} for item in ITEMS[page * 5 - 5 : page * 5]]
        return as_json({"items": items, "page": page, "pages": 3})

    return {
        "/": SHELL,
        "/app.js": Reply(APP.replace("VERSION", version), content_type="text/javascript"),
        f"/{version}/products": listed,
        **{f"/p/{item['id']}": SHELL for item in ITEMS},
        **{f"/{version}/products/{one['id']}": as_json(one | {"price": one["price"] + surcharge}) for one in ITEMS},
    }


def test_the_api_is_called_directly_until_it_changes(serve, chromium, project):
    site, schema = serve(), {"title": "text", "price": "money", "sku": "text"}
    for version, surcharge, needs_browser in [("v1", 0, True), ("v1", 1, False), ("v2", 2, True), ("v2", 3, False)]:
        site.routes, site.requests = routes(version, surcharge), []
        summary = gleanery.harvest(site.url(), schema, project=project, settings={"delay": 0, "concurrency": 1})
        found = {record.url: record.data for record in gleanery.read_records(project)}
        assert found == {
            site.url(f"/p/{one['id']}"): {
                "title": one["title"],
                "price": {"amount": one["price"] + surcharge, "currency": "EUR"},
                "sku": one["sku"],  # which the page never shows
            }
            for one in ITEMS
        }
        assert ("/app.js" in site.paths, summary.needs_attention) == (needs_browser, False)
    [record] = gleanery.extract_records(site.url("/p/3"), next(project.glob("recipes/*.yaml")), delay=0)
    assert record.data == found[record.url]


@pytest.mark.parametrize(
    ("answer", "shown", "formats"),
    [
        (
            '{"name": "Oak lamp", "price": 1234.5, "area": 54}',
            "1.234,50 €<p>54 m²",
            {"/price": "{} €", "/area": "{} m²"},
        ),
        ('{"name": "Oak lamp", "price": 1850}', "$18.50", None),
        ('{"name": "Oak lamp", "price": 1800}', "$18", None),
        ('{"name": "Oak lamp", "price": 20, "sale_price": null}', "$20", None),
        ('{"name": "Oak lamp", "added": "2024-03-05"}', "Added on 5 March 2024, at 10:30", None),
        ('[{"name": "Oak lamp"}, {"name": "Ash lamp"}, {"name": "Elm lamp"}]', "", None),
    ],
    ids=["units", "cents", "whole cents", "two prices", "a date", "a choice"],
)
def test_the_browser_stays_where_scripts_work_a_value_out(answer, shown, formats):
    call = learned(f"<h1>Oak lamp</h1><p>{shown}", (ApiRequest(f"{SHOP}/api/7"), answer))
    assert (call and call.formats) == formats
    assert not call or call.url == "/api/{2}"


def learned(shown, *exchanges, shell=SHELL):
    answers = [Exchange(asked, Fetched(asked.url, answer.encode(), "application/json")) for asked, answer in exchanges]
    rendered = Fetched(f"{SHOP}/p/7", frame(shown).encode(), exchanges=tuple(answers))
    return learn_call("/p/*", Fetched(rendered.url, shell.encode()), rendered)


LAMP = '{"name": "Oak lamp"}'


@pytest.mark.parametrize(
    "asked",
    [
        ApiRequest(f"{SHOP}/api/7?access_token=abcdefgh"),
        ApiRequest(f"{SHOP}/api", '{"id": 7, "sessionId": "abcdefgh"}'),
        ApiRequest(f"{SHOP}/api/7", None, {"authorization": "Bearer a"}),
        ApiRequest(f"{SHOP}/graphql", '{"query": "mutation { view(id: 7) { name } }"}'),
    ],
)
def test_a_request_with_a_secret_or_an_effect_is_not_learned(asked):
    assert learned("<h1>Oak lamp</h1>", (asked, LAMP)) is None


def test_the_browser_stays_where_the_answer_is_only_part_of_the_record():
    own = (ApiRequest(f"{SHOP}/api/7"), LAMP)
    assert learned("<h1>Oak lamp</h1><p>Sold out", own, (ApiRequest(f"{SHOP}/stock"), '{"state": "Sold out"}')) is None
    assert learned("<h1>Nordlys</h1><p>Oak lamp", own, shell=SHELL + "<h1>Nordlys</h1>") is None


def test_a_token_is_kept_by_its_source_alone():
    sent = {"x-csrf": "m1", "x-xsrf": "c=1", "cookie": "XSRF=c%3D1", "x-api-key": "k", "x-id": "a1" * 8, "x-shop": "de"}
    asked = ApiRequest(f"{SHOP}/api", '{"id": 7, "size": 70}', sent)
    call = learned("<h1>Oak lamp</h1>", (asked, LAMP), shell=SHELL + "<meta name=csrf content=m1>")
    assert call.body == '{"id": {2}, "size": 70}'
    assert call.headers == {"x-csrf": "{meta:csrf}", "x-xsrf": "{cookie:XSRF}", "x-shop": "de"}


@pytest.mark.parametrize(
    ("first", "second", "envelope", "rule"),
    [
        ("?page=0", "?page=1", {}, {"url": "/api?page={next-page}", "second": 1}),
        ("", "?o=3&limit=3", {"limit": 3}, {"url": "/api?o={next-page}&limit=3", "second": 3, "step": 3}),
        ("/1", "/2", {}, {"url": "/api/{next-page}"}),
        ("", "?after_id=2", {}, {"url": "/api?after_id={next-page}", "cursor": "/rows[]/id"}),
        ("", "?c=at%3A3", {"more": "at:3"}, {"url": "/api?c={next-page}", "cursor": "/more"}),
        ("?v=%7B%22p%22%3A1%7D", "?v=%7B%22p%22%3A2%7D", {}, {"url": "/api?v=%7B%22p%22%3A{next-page}%7D"}),
        ("?a=0&b=3", "?a=3&b=6", {"next": "/api?a=3&b=6"}, {}),
        ("?limit=3", "?limit=6", {}, None),
    ],
)
def test_paging_is_learned_from_the_page_s_own_requests(first, second, envelope, rule):
    answers = [{"rows": ITEMS[:3]} | envelope, {"rows": ITEMS[3:6]}]
    exchanges = [
        Exchange(ApiRequest(url := f"{SHOP}/api{query}"), Fetched(url, json.dumps(data).encode(), "application/json"))
        for query, data in zip((first, second), answers, strict=True)
    ]
    found = learn_next(exchanges, {}, f"{SHOP}/")
    assert (found and found.model_dump(exclude_defaults=True)) == rule


GRAPHQL_APP = """let after = null;
app.innerHTML = '<ul id=list></ul><button id=more>Load more</button>';
(more.onclick = async () => {
  const body = JSON.stringify({query: 'query($after: String) { ROOT(after: $after) { … } }', variables: {after}});
  const {nodes, pageInfo} = (await (await fetch('/graphql', {method: 'POST', body})).json()).data.ROOT;
  list.innerHTML += nodes.map(one => `<li><h3>${one.title}</h3><b>$${one.price}</b>`).join('');
  after = pageInfo.endCursor;
  if (!pageInfo.hasNextPage) more.remove();
})();"""


def test_a_graphql_list_is_called_from_the_recipe_and_repaired(serve, chromium, project):
    def harvest(root, items, breaks_at=None, **settings):
        def answer(asked):
            sent = json.loads(asked.body)
            at = int((sent["variables"]["after"] or "at0")[2:])
            if root not in sent["query"] or at == breaks_at:
                return as_json({"errors": [{"message": "No such field"}]})
            info = {"endCursor": f"at{at + 5}", "hasNextPage": at + 5 < len(items)}
            return as_json({"data": {root: {"nodes": items[at : at + 5], "pageInfo": info}}})

        script = Reply(GRAPHQL_APP.replace("ROOT", root), content_type="text/javascript; charset=utf-8")
        site.routes, site.requests = {"/": SHELL, "/app.js": script, "/graphql": answer}, []
        [summary] = gleanery.harvest(site.url(), FIELDS, project=project, settings={"delay": 0, **settings}).sites
        found = sorted((row.data["title"], row.data["price"]["amount"]) for row in gleanery.read_records(project))
        assert found == sorted((item["title"], item["price"]) for item in items)
        [call] = gleanery.load_recipe(next(project.glob("recipes/*.yaml"))).api.values()
        assert (root in call.body, call.next.cursor) == (True, f"/data/{root}/pageInfo/endCursor")
        return summary.verdict, "/app.js" in site.paths

    site = serve()
    assert harvest("wares", ITEMS[:8]) == ("complete", True)
    assert harvest("wares", ITEMS[:11], render="never") == ("complete", False)
    assert harvest("wares", ITEMS[:11], breaks_at=5) == ("incomplete", False)
    assert harvest("goods", ITEMS[:11], render="auto") == ("complete", True)
