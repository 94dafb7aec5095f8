"""Small sites whose records all stand on one page, which looks like any other of the site."""

import pytest

from tests.support.driver import Run
from tests.support.sites import Kind, Portal, link, name, products, prose, schema_of, words

DISH = schema_of("dish", None, name="text", price="money", description="text")
DISHES = "".join(
    f"<div class=row><span class=name>{words(n, 2).title()}</span> <span class=price>{8 + n},50 €</span></div>"
    f"<p class=text>{words((n, 1), 7).capitalize()}</p>"
    for n in range(12)
)


def small_site(path, content):
    pages = {each: f"<h1>{words(each, 2).title()}</h1>{prose(each)}" for each in ("/", "/team", "/imprint")}
    pages[path] = content
    menu = " ".join(link(each, words(each, 1)) for each in pages)
    return lambda asked: pages.get(asked) and f"<html lang=de><nav>{menu}</nav><main>{pages[asked]}</main>"


@pytest.mark.parametrize("path", ["/speisekarte", "/kuri"])
@pytest.mark.parametrize("block", ["menu-list", "list"])
def test_the_one_page_with_a_list_is_found_whatever_it_and_its_block_are_called(path, block):
    site = small_site(path, f"<h1>Kuri</h1>{prose(1, 1)}<div class={block}>{DISHES}</div>")
    run = Run(site, DISH).harvest()
    assert (run.verdict.recipe.is_list, run.targets) == (True, [path])


def test_a_site_of_prose_has_no_list():
    assert not Run(small_site("/kuri", f"<h1>Kuri</h1>{prose(1, 9)}"), DISH).survey().verdict.targets


def test_a_start_page_that_is_a_list_takes_in_no_like_list_from_the_sites_menu():
    def people(numbers):
        return "".join(
            f"<div><h3>{name(n)}</h3><p>Topic: {words(n, 3)}</p><p>Advisor: {name(-n)}</p></div>" for n in numbers
        )

    site = Portal([products(4)], extra={"/alumni": people(range(1, 9)), "/contact": people(range(9, 15))})
    schema = schema_of("alumnus", None, name="text", topic="text", advisor="text")
    assert Run(site, schema, "/alumni").harvest().targets == ["/alumni"]


def test_a_list_that_is_called_by_the_records_name_serves_though_their_own_pages_are_bare():
    class Releases(Kind):
        def card(self, number):
            title = link(self.path(number), self.title(number))
            return f"<li><h3>{title}</h3><div class=artist>{name(number)}</div></li>"

        def detail(self, number):
            return f"<h1>{self.title(number)}</h1><img src=/{number}.jpg>"

    site = Portal([Releases("releases", 10, address="/{slug}")])
    schema = schema_of("release", None, title="text", artist="text", format="text", catalogue_number="text")
    assert "/releases/" in Run(site, schema, "/releases/").harvest().targets


def test_own_pages_that_the_lists_leave_out_are_named():
    class Staff(Kind):
        def card(self, number):
            title = link(self.path(number), name(number))
            return f"<li><h3>{title}</h3><p>Phone: +1 415 555 01{number:02}</p></li>" * (number < 18)

        def detail(self, number):
            return f"<h1>{name(number)}</h1><p>Email: p{number}@vomira.test</p>{prose(number)}"

    kind, schema = (
        Staff("people", 20, per_page=20),
        schema_of("person", None, name="text", phone="phone", email="email"),
    )
    whole, listed = (Run(Portal([kind]), schema, sitemap=paths).survey() for paths in (kind.paths, ()))
    assert ["2 of the records' own pages" in line for line in whole.verdict.memory["doubts"]] == [True]
    assert not listed.verdict.memory["doubts"]


def test_a_start_page_that_forbids_its_links_is_named_as_the_cause():
    page = f"<meta name=robots content=nofollow><h1>Hello</h1>{prose(1)}{link('/kuri', 'Kuri')}"
    assert "nofollow" in Run({"/": page}.get, DISH).survey().verdict.reason


def test_a_list_that_is_found_by_itself_has_its_further_pages():
    def part(numbers):
        return "".join(f"<div class=dish><h3>{words(n, 2).title()}</h3><p>{8 + n},50 €</p></div>" for n in numbers)

    first = small_site("/speisekarte", f"<h1>Kuri</h1>{part(range(9))}{link('/speisekarte/page/2', '2')}")
    second = small_site("/speisekarte", f"<h1>Kuri</h1>{part(range(9, 11))}")
    run = Run(lambda path: second("/speisekarte") if path.endswith("/2") else first(path), DISH).harvest()
    assert sorted(run.targets) == ["/speisekarte", "/speisekarte/page/2"]


def test_prices_outside_the_list_are_a_doubt():
    drinks = "".join(f"<dt>{link('/team', words(-n, 1).title())}</dt><dd>{n},20 €</dd>" for n in range(1, 10))
    with_drinks, without = (
        Run(small_site("/speisekarte", f"<h1>Kuri</h1><div>{DISHES}</div>{more}"), DISH).survey().verdict
        for more in (f"<h2>Getränke</h2><dl>{drinks}</dl>", "<p>Lieferung</p><p>3,00 €</p>")
    )
    assert ["9 more prices" in line for line in with_drinks.memory["doubts"]] == [True]
    assert not without.memory["doubts"]


def test_dates_outside_the_list_are_a_doubt_but_not_those_that_its_records_inherit():
    def events(numbers):
        return "".join(
            f"<div class=event><h3>{words(n, 3).title()}</h3><p class=date>{n}. Mai 2024</p></div>" for n in numbers
        )

    def doubts(content):
        schema = schema_of("event", None, title="text", date="date")
        return (
            Run(small_site("/termine", f"<h1>Kuri</h1>{content}"), schema, "/termine").survey().verdict.memory["doubts"]
        )

    earlier = "".join(f"<tr><td>{n}. Juni 2023</td></tr>" for n in range(1, 10))
    assert [
        "9 more dates" in line for line in doubts(f"<div>{events(range(1, 21))}</div><table>{earlier}</table>")
    ] == [True]
    day = "<h2>{}. Mai 2024</h2><ul><li><b>{}</b> Saal<li><b>{}</b> Hof</ul>"
    by_day = "".join(day.format(n, words(n, 3).title(), words(-n, 3).title()) for n in range(1, 11))
    assert not any("more dates" in line for line in doubts(by_day))


def test_a_start_list_that_is_named_for_the_records_wins_over_a_neater_one_of_another_kind():
    def paper(n):
        return (
            f"<div class=item><h3>{words(n, 5).title()}</h3><p class=speaker>{name(n)}</p>"
            f"<p class=year>{2000 + n}</p><p class=event>{words(-n, 2).title()}</p></div>"
        )

    talks = "".join(f"<li>„{words((n, 2), 5).title()}“, {words(n, 3)}, {2000 + n}</li>" for n in range(14))
    extra = {
        "/vortraege/": f"<h1>Kuri</h1><ul>{talks}</ul>{link('/publications/', 'Mehr')}",
        "/publications/": f"<h1>Kuri</h1>{''.join(map(paper, range(1, 12)))}",
    }
    schema = schema_of("talk", None, title="text", speaker="text", event="text", year="year")
    assert Run(Portal([products(2)], extra=extra), schema, "/vortraege/").harvest().targets == ["/vortraege/"]
