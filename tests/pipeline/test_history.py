"""New, changed, moved and gone."""

import json

import pytest

from gleanery.api.changes import changes
from gleanery.errors import InputError
from tests.pipeline.revisit.test_repairs import command
from tests.pipeline.revisit.test_revisit import with_rule
from tests.support.server import Reply, Server, redirect
from tests.support.shop import harvested, lamp, lamp_page, layout, prices_in, records_in, rows_of, true_prices

LIST_SCHEMA = "name: lamp\nper_page: many\nkey: [title]\nfields:\n  title: text\n  price: money\n"
CARD = "<li class=card><h3>{title}</h3><p class=price>${price}.00</p><p>A lamp of {weight} grams</p></li>"


def news(project, known=24):
    return [(change.kind, change.data["title"]) for change in list(changes(project))[known:]]


def listing(numbers, card=CARD):
    routes = {}
    for page, first in enumerate(range(0, len(numbers), 8), 1):
        cards = "".join(card.format(**lamp(number)) for number in numbers[first : first + 8])
        further = f"<a rel=next href=/lamps/page/{page + 1}>Next</a>" if first + 8 < len(numbers) else ""
        routes[f"/lamps/page/{page}"] = layout("All lamps", f"<h2>All lamps</h2><ul>{cards}</ul>{further}")
    return routes


def test_a_change_names_its_field_and_both_values(shop, schema, project, database_url):
    harvested(project, shop.url(), schema, db=database_url)
    shop.pages["/lamp/7"] = lamp_page(lamp(7) | {"price": 999})
    assert harvested(project).changes == {"changed": 1}
    last = json.loads(command("changes", "--project", project, "--since", "7d", "--json").stdout.splitlines()[-1])
    before, after = ({"amount": amount, "currency": "USD"} for amount in (41, 999))
    assert (last["url"], last["fields"]) == (
        shop.url("/lamp/7"),
        [{"field": "price", "before": before, "after": after}],
    )
    assert "price: 41 USD -> 999 USD" in command("changes", "--project", project).stdout
    assert list(changes(project, since="2999-01-01")) == []
    with pytest.raises(InputError, match="neither a span"):
        list(changes(project, since="lately"))


def test_a_record_is_gone_only_when_the_site_says_so_and_may_come_back(shop, schema, project, database_url):
    harvested(project, shop.url(), schema, db=database_url)
    withdrawn = layout("Lumen", "<h1>This listing is no longer available</h1>")
    answers = (Reply(status=404), Reply(status=410), withdrawn, Reply(status=500), Reply(status=403))
    shop.routes |= {f"/lamp/{number}": answer for number, answer in enumerate(answers)}
    assert harvested(project).records == 21
    assert sorted(news(project)) == sorted(("gone", lamp(number)["title"]) for number in range(3))
    del shop.routes["/lamp/0"]
    harvested(project)
    assert news(project, 27) == [("new", lamp(0)["title"])]


def test_when_most_pages_vanish_at_once_the_next_run_must_confirm_it(shop, schema, project):
    harvested(project, shop.url(), schema)
    shop.routes |= {f"/lamp/{number}": Reply(status=404) for number in range(20)}
    site = harvested(project)
    assert (site.records, len(site.attention)) == (24, 1)
    site = harvested(project)
    assert (site.records, site.attention, site.changes) == (4, [], {"gone": 20})


def test_a_redirected_record_has_moved(shop, schema, project):
    harvested(project, shop.url(), schema)
    shop.pages["/lamp/700"], shop.routes["/lamp/7"] = lamp_page(lamp(7)), redirect("/lamp/700", 301)
    assert harvested(project).records == 24
    assert news(project) == [("moved", lamp(7)["title"])]


def test_an_edited_rule_is_no_change_on_the_site(shop, schema, project):
    with_rule(harvested(project, shop.url(), schema).recipe, "colour", "//button")
    shop.pages["/lamp/7"] = lamp_page(lamp(7) | {"price": 999})
    harvested(project)
    assert [[field.field for field in change.fields] for change in changes(project)][24:] == [["price"]]


def test_a_record_has_left_a_list_only_once_that_was_read_to_its_end(schema, project):
    schema.write_text(LIST_SCHEMA)
    with Server(listing(range(20))) as site:
        harvested(project, site.url("/lamps/page/1"), schema)
        pushed_down = listing([30, 31, *range(1, 20)])
        site.routes = pushed_down | {"/lamps/page/2": Reply(status=500)}
        assert harvested(project).records == 22
        assert sorted(news(project, 20)) == sorted(("new", lamp(number)["title"]) for number in (30, 31))
        site.routes = pushed_down
        assert harvested(project).records == 21
    assert news(project, 22) == [("gone", lamp(0)["title"])]


def test_a_record_that_has_left_the_only_list_harvested_is_gone(shop, schema, project):
    harvested(project, shop.url("/lamps/page/1"), schema, settings={"list_only": True})
    shop.routes["/lamps/page/3"] = Reply(status=500)
    assert harvested(project).records == 24
    del shop.routes["/lamps/page/3"]
    shop.pages["/lamps/page/1"] = shop.pages["/lamps/page/1"].replace("href=/lamp/7>", "href=/lamp/8>")
    harvested(project)
    assert news(project) == [("gone", lamp(7)["title"])]


def test_a_list_whose_cards_become_tiles_keeps_all_of_its_records(schema, project):
    schema.write_text(LIST_SCHEMA)
    tile = "<div class=tile><b class=name>{title}</b><div>A lamp of {weight} grams</div><i>${price}.00</i></div>"
    with Server(listing(range(20))) as site:
        harvested(project, site.url("/lamps/page/1"), schema)
        site.routes = listing(range(21), tile)
        assert harvested(project).attention == []
    assert prices_in(project) == true_prices(21)
    assert news(project, 20) == [("new", lamp(20)["title"])]


def test_only_so_many_former_contents_are_kept(shop, schema, project, database_url):
    harvested(project, shop.url(), schema, db=database_url)
    for price in (501, 502, 503):
        shop.pages["/lamp/7"] = lamp_page(lamp(7) | {"price": price})
        harvested(project)
    assert rows_of(project, "SELECT count(*) FROM gleanery_versions") == [(2,)]
    harvested(project, settings={"keep_versions": 0})
    assert rows_of(project, "SELECT count(*) FROM gleanery_versions") == [(0,)]
    assert len(records_in(project)) == 24
