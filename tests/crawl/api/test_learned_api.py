"""The JSON request behind a rendered page takes the browser's place."""

import pytest

import gleanery
from gleanery.crawl import Fetched
from gleanery.crawl.api.learning import learn_call
from tests.crawl.test_modern_sites import ITEMS, as_json, frame, query
from tests.support.server import Reply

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
    answers = (Fetched("https://shop.test/api/7", answer.encode(), "application/json"),)
    rendered = Fetched("https://shop.test/p/7", frame(f"<h1>Oak lamp</h1><p>{shown}").encode(), answers=answers)
    call = learn_call(Fetched(rendered.url, SHELL.encode()), rendered)
    assert (call and call.formats) == formats
    assert not call or call.url_for("https://shop.test/p/8") == "https://shop.test/api/8"
