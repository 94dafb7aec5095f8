"""A run says what it has missed, raises no alarm for what is no loss, and takes nothing for gone without evidence."""

import json
import random

import pytest

from gleanery.project.status import status
from tests.pipeline.revisit.test_repairs import command
from tests.pipeline.test_history import LIST_SCHEMA, listing, news
from tests.support.server import Reply, Server, redirect
from tests.support.shop import Shop, harvested, lamp, lamp_page, layout, prices_in, true_prices
from tests.support.sites import prose, schema_of, words

SIGN_IN = layout("Lumen", "<h1>Sign in</h1><form><input name=user><input type=password name=word></form>")
FOREIGN_NOTICE = layout("Hetki", "<h1>Palaamme pian</h1>" + "<p>Kauppamme on suljettu huoltotöiden vuoksi.</p>" * 4)
LIST_FAULTS = {
    "500": Reply(status=500),
    "message": layout("All lamps", "<h2>All lamps</h2><p>Jokin meni pieleen, yritä myöhemmin uudelleen.</p>"),
    "sign-in": redirect("/session/new"),
    "notice": redirect("/hetki"),
}
QUICK = {"retries": 0, "render": "never"}


@pytest.fixture
def walled(shop):
    shop.pages |= {"/session/new": SIGN_IN, "/hetki": FOREIGN_NOTICE}
    return shop


def test_dead_links_and_pages_that_hold_no_records_raise_no_alarm(shop, schema, project):
    shop.pages["/lamp/1"] = shop.pages["/lamp/1"].replace("<button>", "<a href=mailto:a@lumen.test>Ask</a><button>")
    shop.link("/lamp/90", "/lamp/91", "/lamp/92", "/staff", "/press", "/lamp/login")
    shop.pages["/lamp/login"] = SIGN_IN
    shop.routes |= {"/lamp/91": Reply(status=410), "/lamp/92": redirect("/", 301)}
    shop.routes |= {"/staff": Reply(status=403), "/press": Reply(status=500)}
    shop.pages["/lamps/page/1"] = shop.pages["/lamps/page/1"].replace("<ul>", "<p>24 results</p><ul>")
    site = harvested(project, shop.url(), schema, settings=QUICK)
    assert (site.verdict, site.records, sum(site.failed.values()) >= 5) == ("complete", 24, True)


@pytest.mark.parametrize(
    "wall", [redirect("/session/new"), redirect("/hetki"), redirect("/"), SIGN_IN, FOREIGN_NOTICE, Reply(status=401)],
    ids=["to sign-in", "to a notice", "to the start", "sign-in", "notice", "401"],
)  # fmt: skip
def test_records_behind_a_wall_are_missing_at_first_and_never_gone_later(walled, schema, project, wall):
    behind = {f"/lamp/{number}": wall for number in range(16, 24)}
    walled.routes |= behind
    site = harvested(project, walled.url(), schema, settings=QUICK)
    assert (site.verdict, site.records) == ("incomplete", 16)
    assert f"8 pages, such as {walled.url('/lamp/16')}" in site.missing[0]
    walled.routes = {"*": walled.routes["*"]}
    assert (harvested(project, retry_failed=True).verdict, prices_in(project)) == ("complete", true_prices())
    walled.routes |= behind
    assert (harvested(project).verdict, prices_in(project), news(project)) == ("incomplete", true_prices(), [])


@pytest.mark.parametrize("list_only", [False, True])
def test_a_site_that_sends_every_request_to_a_notice_loses_nothing(walled, schema, project, list_only):
    harvested(project, walled.url("/lamps/page/1"), schema, settings={"list_only": list_only})
    walled.routes = {"*": redirect("/hetki"), "/hetki": FOREIGN_NOTICE}
    for _ in range(2):
        assert (harvested(project).verdict, news(project)) == ("incomplete", [])


def test_a_page_that_vanished_with_most_others_is_asked_for_again(shop, schema, project):
    harvested(project, shop.url(), schema)
    shop.pages["/lamps/page/1"] = shop.pages["/lamps/page/1"].replace("href=/lamp/7>", "href=/lamp/8>")
    shop.routes |= {f"/lamp/{number}": Reply(status=404) for number in range(20)}
    harvested(project)
    shop.routes = {"*": shop.routes["*"]}
    assert (harvested(project).verdict, news(project)) == ("complete", [])


def test_a_redirect_to_a_shared_page_counts_once_no_list_has_the_record(shop, schema, project):
    harvested(project, shop.url(), schema)
    shop.routes["/lamp/7"] = redirect("/", 301)
    shop.pages["/lamps/page/1"] = shop.pages["/lamps/page/1"].replace("href=/lamp/7>", "href=/lamp/8>")
    assert (harvested(project).verdict, news(project)) == ("complete", [("gone", lamp(7)["title"])])


@pytest.mark.parametrize("fault", LIST_FAULTS)
def test_a_list_that_breaks_off_is_reported_and_loses_nothing(walled, schema, project, fault):
    walled.routes["/lamps/page/2"] = LIST_FAULTS[fault]
    site = harvested(project, walled.url("/lamps/page/1"), schema, settings=QUICK | {"list_only": True})
    assert (site.verdict, site.records) == ("incomplete", 10)
    del walled.routes["/lamps/page/2"]
    assert harvested(project).verdict == "complete"
    walled.routes["/lamps/page/2"] = LIST_FAULTS[fault]
    for _ in range(2):
        assert (harvested(project).verdict, news(project)) == ("incomplete", [])


@pytest.mark.parametrize(
    ("pager", "said"),
    [
        ("<p>Page 1 of 3</p>", "Page 1 of 3"),
        ("<p>24 Ergebnisse</p>", '"24 Ergebnisse", but only 10'),
        (
            """<div class=pager>1 <a href="javascript:turn(2)">2</a> <a href="javascript:turn(2)">Next</a></div>""",
            "pager",
        ),
    ],
)
def test_a_list_says_that_it_goes_on(shop, schema, project, pager, said):
    shop.pages["/lamps/page/1"] = shop.pages["/lamps/page/1"].replace("<a rel=next href=/lamps/page/2>Next</a>", pager)
    site = harvested(project, shop.url(), schema, settings=QUICK)
    assert (site.verdict, site.records) == ("incomplete", 10)
    assert said in site.missing[0]


def test_an_empty_section_is_no_loss_but_one_that_fails_is(schema, project):
    schema.write_text(LIST_SCHEMA)
    sections = {"desk": range(8), "wall": range(8, 16), "floor": range(16, 24)}
    routes = {f"/lamps/{name}": listing(numbers)["/lamps/page/1"] for name, numbers in sections.items()}
    routes["/lamps/oil"] = layout("All lamps", "<h2>All lamps</h2><p>There are no lamps here yet.</p>")
    routes["/"] = layout("Welcome", "".join(f"<a href={path}>{path}</a> " for path in [*routes, "/lamps/gas"]))
    with Server(routes) as site:
        assert harvested(project, site.url(), schema).verdict == "complete"
        site.routes["/lamps/gas"] = layout("All lamps", "<h2>All lamps</h2><p>Something went wrong.</p>")
        [line] = harvested(project).missing
        assert site.url("/lamps/gas") in line


def test_a_list_in_no_fixed_order_loses_no_record(schema, project):
    schema.write_text(LIST_SCHEMA)
    with Server(listing(range(40))) as site:
        harvested(project, site.url("/lamps/page/1"), schema)
        order = random.Random(1)
        site.routes = {"*": lambda asked: listing(order.sample(range(40), 40)).get(asked.path, Reply(status=404))}
        summary = harvested(project)
    assert (summary.verdict, summary.records, news(project, 40)) == ("in_doubt", 40, [])


def test_a_list_that_says_it_is_empty_is_believed_the_second_time(schema, project):
    schema.write_text(LIST_SCHEMA)
    with Server(listing(range(20))) as site:
        harvested(project, site.url("/lamps/page/1"), schema)
        site.routes["/lamps/page/3"] = layout("All lamps", "<h2>All lamps</h2><p>No results.</p>")
        assert [(each.verdict, each.records) for each in (harvested(project), harvested(project))] == [
            ("incomplete", 20),
            ("complete", 16),
        ]


@pytest.mark.parametrize("heading", ["div class=name", "h1"])
def test_a_rare_layout_is_learned_and_a_page_without_values_is_named(schema, project, heading):
    def rare(values):
        facts = f"<dl><dt>Our price<dd>${values['price']}.00<dt>Colour<dd>{values['colour']}</dl>"
        about = (
            f"<p class=story>The {values['title']} is blown by hand, and each one is a little unlike the others.</p>"
        )
        name = f"<{heading}>{values['title']}</{heading.split()[0]}>"
        return layout(values["title"], f"<div class=pdp>{name}{facts}{about * 2}</div>")

    with Shop(size=260) as shop:
        harvested(project, shop.url(), schema, learn_only=True)
        unseen = [number for number in range(260) if f"/lamp/{number}" not in shop.paths]
        shop.pages |= {f"/lamp/{number}": rare(lamp(number)) for number in unseen[:3]}
        shop.pages[f"/lamp/{unseen[3]}"] = layout("Lumen", "<div class=film>" + "<p>Watch how we make our lamps. " * 9)
        site = harvested(project)
    assert prices_in(project) == {t: price for t, price in true_prices(260).items() if t != lamp(unseen[3])["title"]}
    assert f"no record from {shop.url(f'/lamp/{unseen[3]}')}" in site.missing[0]


def test_items_whose_urls_look_like_page_numbers_are_all_revisited(schema, project):
    def pages(size, rise):
        routes = {f"/p/{n}": lamp_page(lamp(n) | {"price": lamp(n)["price"] + rise}) for n in range(size)}
        for page, first in enumerate(range(0, size, 10), 1):
            cards = "".join(
                f"<li class=card><a href=/p/{n}>{lamp(n)['title']}</a></li>" for n in range(first, first + 10)
            )
            further = f"<a rel=next href=/?page={page + 1}>Next</a>" if first + 10 < size else ""
            routes["/" if page == 1 else f"/?page={page}"] = layout("All lamps", f"<ul>{cards}</ul>{further}")
        return routes

    with Server(pages(30, 0)) as site:
        harvested(project, site.url(), schema)
        site.routes = pages(40, 1)
        assert harvested(project).verdict == "complete"
    assert prices_in(project) == {title: price + 1 for title, price in true_prices(40).items()}


def test_the_exit_code_and_status_give_the_same_verdict(shop, schema, project):
    harvested(project, shop.url(), schema, settings=QUICK)
    shop.routes["/lamp/3"] = Reply(status=500)
    done = command("harvest", "--project", project)
    [line] = status(project)[0].missing
    assert (done.exit_code, shop.url("/lamp/3") in line) == (3, True)
    for said in (done.stderr, command("status", "--project", project).stdout):
        assert f"Missing: {line}\n  Verdict: incomplete" in said
    assert json.loads(command("status", "--project", project, "--json").stdout)["verdict"] == "incomplete"
    shop.routes |= {f"/lamp/{number}": Reply(status=404) for number in range(20)}
    assert (command("harvest", "--project", project).exit_code, status(project)[0].verdict) == (0, "in_doubt")


def test_a_start_page_that_forbids_following_its_links_is_not_called_complete(serve, project):
    cards = "".join(f"<li><h3><a href=/lamp/{n}>Desk lamp {n}</a></h3><p>${20 + n}.00</p>" for n in range(8))
    start = layout("Lamps", f'<meta name=robots content="nofollow"><ul>{cards}</ul>')
    site = harvested(
        project, serve({"/": start}).url(), schema_of("lamp", None, title="text", price="money"), settings=QUICK
    )
    assert (site.verdict, site.records) == ("in_doubt", 8)


def test_pages_with_none_of_the_fields_that_tell_such_records_are_doubted(serve, project):
    def page(n):
        return layout(
            f"Evening {words(n, 2)}", f"<h1>Evening {words(n, 2)}</h1><p>Date: 2024-03-{n + 10}</p>{prose(n)}"
        )

    start = "".join(f"<li><a href=/screenings/{words(n, 1)}>Evening {words(n, 2)}</a>" for n in range(8))
    pages = {"/": layout("Club", f"<ul>{start}</ul>")} | {f"/screenings/{words(n, 1)}": page(n) for n in range(8)}
    schema = schema_of("screening", None, title="text", date="date", cinema="text", guests="text")
    site = harvested(project, serve(pages).url(), schema, settings=QUICK)
    assert (site.verdict, site.records, "no cinema or guests" in site.attention[0]) == ("in_doubt", 8, True)
