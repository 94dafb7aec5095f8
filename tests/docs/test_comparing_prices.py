"""The last example of the guide to comparing prices, run as it is written there."""

import re
from pathlib import Path

from gleanery.api.records import read_records
from gleanery.page.urls import host_of
from tests.support.shop import Shop, harvested, lamp, layout, rows_of

MANUAL = (Path(__file__).parents[2] / "docs/guides/marketplaces.md").read_text(encoding="utf-8")
EXAMPLE = dict(re.findall(r"```(yaml|sql)\n(.*?)```", MANUAL, re.DOTALL))
SELLERS = ("Otter Lights", "Badger & Sons", "Heron Home", "Marten Trading", "Stoat Supply")


def gtin(number):
    return f"20000000{7919 * number % 100_000:05}"


def north_page(number):
    """A marketplace, with several sellers to an item."""
    offers = "".join(
        f"<li class=offer><span class=seller>{SELLERS[(number + n) % 5]}</span> "
        f"<b class=price>${30 + number + n}.00</b>"
        for n in range(2 + number % 2)
    )
    return f"<dl><dt>EAN<dd>{gtin(number)}</dl><h2>Offers</h2><ul class=offers>{offers}</ul>"


def south_page(number):
    """A shop, with its one price."""
    return (
        f"<div class=buy><p>Price: <b>${20 + 3 * number}.50</b><p>Sold by <i>{SELLERS[number % 5]}</i></div>"
        f"<table><tr><th>Barcode<td>{gtin(number)}</table>"
    )


def stock(shop, size, details):
    for number in range(size):
        title = lamp(number)["title"]
        about = f"<p>The {title} gives a warm and even light, and comes with a bulb.</p><button>Add to cart</button>"
        shop.pages[f"/lamp/{number}"] = layout(title, f"<article><h1>{title}</h1>{details(number)}{about}</article>")


def test_the_same_item_on_two_sites_is_one_row_with_each_sites_offers(tmp_path, project, database_url):
    (schema := tmp_path / "item.yaml").write_text(EXAMPLE["yaml"])
    with Shop(20) as north, Shop(12) as south:
        stock(north, 20, north_page)
        stock(south, 12, south_page)
        harvested(project, [north.url("/"), south.url("/")], schema, db=database_url)
    north_name, south_name = (host_of(shop.url("/")).replace(":", "_") for shop in (north, south))
    cheapest = [min((30 + n, north_name), (20.5 + 3 * n, south_name)) for n in range(12)]
    expected = sorted((gtin(n), price, "USD", site) for n, (price, site) in enumerate(cheapest))
    assert rows_of(project, EXAMPLE["sql"]) == expected
    items = {record.data["gtin"]: record for record in read_records(project)}
    assert (len(items), len(items[gtin(0)].also_at), len(items[gtin(19)].data["offers"])) == (20, 1, 3)
    assert len(items[gtin(0)].data["offers"]) == 3
