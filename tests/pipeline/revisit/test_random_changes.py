"""A shop changes at random, 204 times in all. After each harvest nothing is wrong, lost or missed in silence."""

from collections import defaultdict

import pytest

from gleanery.api.changes import changes
from tests.support.changing_shop import ChangingShop
from tests.support.shop import harvested, records_in, rows_of

FIELDS = "name: product\nfields:\n  title: text\n  price: money\n  brand: text\n  sku: text\n"
SHAPES = {
    "pages": (FIELDS, {}),
    "one list of pages": (FIELDS, {"list_only": True}),
    "cards": (FIELDS + "per_page: many\nkey: [title]\n", {}),
}
STEPS = 34

_NOT_UPDATED = """
    SELECT url FROM gleanery_urls WHERE state = 'failed'
    UNION SELECT url FROM gleanery_pages JOIN gleanery_unchecked USING (site_id, key) WHERE doubts IS NOT NULL
"""


def stored_in(project):
    records = records_in(project, "product")
    return {r.data["title"]: (r.data | {"price": (r.data["price"] or {}).get("amount")}, r.url) for r in records}


def faults_in(project, shop, site, before, former):
    """Yield each broken promise. `former` has all that each product has ever truly said."""
    stored, truth = stored_in(project), {product.title: product.truth for product in shop.products.values()}
    marked = {url for (url,) in rows_of(project, _NOT_UPDATED)}
    is_whole = not shop.faults_served
    for title, (values, url) in stored.items():
        if title not in former:
            yield f"{title!r} is no product"
        for name, value in values.items() if title in truth else ():
            if value not in (truth[title][name], None):
                is_whole = False
                # Behind a list's page that failed, pages can't be reached, and the verdict says so.
                is_marked = url in marked or (site.missing and shop.faults_served)
                if value not in former[title][name] or not is_marked:
                    yield f"{title} has the {name} {value}, and not {truth[title][name]}"
    if lost := (before & truth.keys()) - stored.keys():
        yield f"live but not stored any more: {lost}"
    if gone := {change.data["title"] for change in changes(project) if change.kind == "gone"} & truth.keys():
        yield f"live but noted as gone: {gone}"
    is_whole = is_whole and truth.keys() <= stored.keys() and not any("Held back" in line for line in site.attention)
    if (site.verdict == "complete") != is_whole:
        yield f"the verdict is {site.verdict}: {site.missing} {site.attention} {truth.keys() - stored.keys()}"
    if site.verdict == "complete" and (stale := stored.keys() - truth.keys() - shop.left_while_read):
        yield f"removed but still stored: {stale}"


@pytest.mark.large
@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("shape", SHAPES)
def test_no_wrong_value_no_false_gone_and_a_true_verdict(shape, seed, schema, project):
    text, settings = SHAPES[shape]
    schema.write_text(text)
    former, before, done = defaultdict(lambda: defaultdict(set)), set(), ["the first harvest"]
    with ChangingShop(f"{shape} {seed}", has_pages=shape != "cards") as shop:
        for step in range(STEPS + 1):
            for product in shop.products.values():
                for name, value in product.truth.items():
                    former[product.title][name].add(value)
            site = harvested(project, shop.url(), schema, settings={"retries": 0, "render": "never"} | settings)
            assert list(faults_in(project, shop, site, before, former)) == [], (step, done)
            before, done = stored_in(project).keys(), shop.change()
