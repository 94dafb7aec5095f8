"""What the start page says about the records that are wanted, and which lists are no lists of them."""

import pytest

from gleanery.explore.options import CrawlOptions
from gleanery.explore.pages.naming import declared_types
from gleanery.explore.survey.report import describe_sources
from gleanery.page import Page
from tests.support.driver import Run
from tests.support.sites import Kind, Portal, day, link, name, products, prose, schema_of, words

PRODUCT = schema_of("product", None, title="text", price="money", brand="text")
EVENT = schema_of("event", None, title="text", date="date", location="text")
EVENT_FACTS = {"Date": day, "Location": lambda n: f"{name(n).split()[-1]} Hall"}


def test_an_index_is_read_in_all_its_sections_but_not_in_its_recommendations():
    kind = products(24, address="/{slug}.html")

    def section(numbers):
        return f"<ul>{''.join(f'<li>{link(kind.path(n), kind.title(n))}</li>' for n in numbers)}</ul>"

    index = f"<h1>Index</h1>{section(range(12))}<div><h2>More</h2>{section(range(12, 20))}</div>"
    index += f"<section><h2>Related</h2>{section(range(20, 24))}</section>"
    run = Run(Portal([kind], extra={"/list.html": index}), PRODUCT, "/list.html").harvest()
    assert sorted(run.targets) == sorted(kind.paths[:20])


@pytest.mark.parametrize("per_page", [10, 3])
def test_a_section_with_flat_urls_is_known_by_its_own_list(per_page):
    events, groups = (Kind(name, 14, EVENT_FACTS, "/{slug}.html", per_page=per_page) for name in ("events", "groups"))
    run = Run(Portal([groups, events]), EVENT, "/events/").harvest()
    assert sorted(run.targets) == sorted(events.paths)


def test_flat_pages_that_another_section_lists_are_doubted_when_they_are_taken_too():
    def doubts(*sections):
        kinds = [Kind(section, 14, EVENT_FACTS, address="/{slug}.html") for section in sections]
        return Run(Portal(kinds), EVENT).survey().verdict.memory["doubts"]

    (doubt,) = doubts("events", "news")
    assert doubt.startswith("14 of the pages") and doubt.endswith("start at https://site.test/events/.")
    assert not doubts("events")


def test_a_start_page_that_is_a_table_is_read_as_one_though_its_first_row_has_every_field():
    rows = "".join(
        f"<tr><td>{words(n, 1)}<td>{('integer', 'text', 'date')[n % 3]}<td>{n}<td>{'0' * (n % 5 == 0)}"
        for n in range(40)
    )
    table = f"<table><tr><th>Name<th>Type<th>Default<th>Minimum{rows}</table>"
    site = Portal([products(6)], extra={"/options.html": f"<h1>Options</h1>{prose('options', 40)}{table}"})
    schema = schema_of("option", None, name="text", type="text", default="text", minimum="text")
    run = Run(site, schema, "/options.html").harvest()
    assert (run.verdict.recipe.is_list, run.targets) == (True, ["/options.html"])


def test_recommendations_on_the_records_own_pages_are_no_list_of_them():
    class Shop(Kind):
        def card(self, number):
            return super().card(number).replace("h3>", "b>")

        def detail(self, number):
            return f"<h1>{self.title(number)}</h1><div>{self.facts['Price'](number)}</div>"

    kind = Shop("catalog", 40, products().facts)
    site = Portal([kind], related=10, extra=dict.fromkeys(("/", "/catalog/"), link(kind.path(0), "Browse")))
    run = Run(site, schema_of("product", None, title="text", price="money")).harvest()
    assert (run.verdict.recipe.is_list, sorted(run.targets)) == (False, sorted(kind.paths))


def test_people_are_told_from_news_by_their_names():
    people = ["Ann Lee", "Bob Okoro", "Carla Diaz", "David Patel", "Eva Novak", "Frank Moore", "Hana Berg"]
    cards = "".join(f"<div class=tile><h3>{each}</h3><p>{each} {words(each, 25)}.</p></div>" for each in people)

    class News(Kind):
        def title(self, number):
            return f"Two papers accepted at the workshop of {2000 + number}"

    site = Portal([News("news", 20)], extra={"/": f"<h1>Our group</h1><div>{cards}</div>"})
    run = Run(site, schema_of("person", None, name="text", bio="text")).harvest()
    assert run.targets == ["/"]


def test_an_articles_author_does_not_make_it_a_persons_page():
    def types(*names):
        scripts = "".join(f'<script type="application/ld+json">{{"@type": "{each}"}}</script>' for each in names)
        return declared_types(Page(scripts.encode(), "https://site.test/"))

    assert types("Person", "BlogPosting") == ["BlogPosting"]
    assert types("Person", "WebSite") == ["Person", "WebSite"]


def test_in_a_section_that_is_named_for_people_a_page_with_only_a_name_is_a_record():
    names = [
        f"{first} {last}" for first in ("Ann", "David", "Eva", "Frank", "Carla") for last in ("Lee", "Moore", "Diaz")
    ]

    class Staff(Kind):
        def title(self, number):
            return names[number]

        def detail(self, number):
            if number % 4:
                return super().detail(number)
            return (
                f"<div class=sheet><h1>{names[number]}</h1></div><section class=past><ol><li>{words(number, 40)}</ol>"
            )

    kind = Staff("people", 15, {"Email": lambda n: f"p{n}@vomira.test", "Phone": lambda n: f"+1 415 555 01{n:02}"})
    run = Run(Portal([kind]), schema_of("person", None, name="text", email="email", phone="phone")).harvest()
    assert sorted(run.targets) == sorted(kind.paths)


@pytest.mark.parametrize("start", ["/regions/north/", "/lamps/"])
def test_a_category_gives_only_its_own_items_also_the_one_that_is_alone_in_its_section(start):
    kind = products(30)
    cards = ["".join(map(kind.card, numbers)) for numbers in (range(9), [9])]
    sections = [f"<div><h2>{2020 + n}</h2><ul>{each}</ul></div>" for n, each in enumerate(cards)]
    run = Run(
        Portal([kind], extra={start: f"<h1>North</h1>{''.join(sections)}{link('mail', 'Write')}"}), PRODUCT, start
    ).harvest()
    assert sorted(run.targets) == sorted(kind.paths[:10])


def test_a_page_that_is_named_for_the_whole_catalogue_gives_more_than_the_items_that_it_shows():
    kind = products(30)
    site = Portal([kind], extra={"/browse/": f"<h1>New in</h1><ul>{''.join(map(kind.card, range(8)))}</ul>"})
    assert sorted(Run(site, PRODUCT, "/browse/").harvest().targets) == sorted(kind.paths)


def test_a_start_page_that_picks_some_records_is_doubted_when_all_are_taken():
    kind = products(30)
    picks = f"<h1>North</h1><ul>{''.join(map(kind.card, range(5)))}</ul>"
    site = Portal([kind], extra={"/regions/north/": picks})
    doubts = [Run(site, PRODUCT, start).harvest().verdict.memory["doubts"] for start in ("/regions/north/", "/")]
    assert [["--list-only" in line for line in lines] for lines in doubts] == [[True], []]


def test_a_lists_items_are_all_records_though_some_have_another_url_pattern_and_only_a_name():
    class Drafts(Kind):
        def detail(self, number):
            return f"<section class=draft><aside><p>Draft</p></aside><h1>{self.title(number)}</h1>{prose(number)}"

    whole, drafts = products(60, address="/id/B{number}"), Drafts("drafts", 20, address="/id/draft-{slug}")
    cards = "".join([*map(whole.card, range(60)), *map(drafts.card, range(20))])
    run = Run(Portal([whole, drafts], extra={"/busts/": f"<h1>Busts</h1><ul>{cards}</ul>"}), PRODUCT, "/busts/")
    assert sorted(run.harvest().targets) == sorted([*whole.paths, *drafts.paths])


def test_a_front_page_that_shows_one_record_is_not_a_further_record():
    kind = products(12)
    run = Run(Portal([kind], extra={"/": kind.detail(3)}), PRODUCT).harvest()
    assert sorted(run.targets) == sorted(kind.paths)


def in_two_folders(language, marked="/de{}", **options):
    kind = products(8)
    again = {marked.format(path): kind.detail(number) for number, path in enumerate(kind.paths)}
    portal = Portal([kind], extra={"/": "".join(link(path, "Item") for path in (*kind.paths, *again)), **again})

    def site(path):
        return portal(path).replace('lang="en"', f'lang="{language}"') if path in again else portal(path)

    return Run(site, PRODUCT, options=CrawlOptions(**options)).harvest(), kind.paths, list(again)


def test_translations_are_left_out_unless_the_whole_site_is_asked_for():
    run, paths, translations = in_two_folders("de")
    assert (sorted(run.targets), run.verdict.memory["doubts"]) == (sorted(paths), [])
    assert "under /de/ were left out" in describe_sources(run.verdict.memory, run.verdict.recipe)[1]
    run, *_ = in_two_folders("de", list_only=False)
    assert sorted(run.targets) == sorted(paths + translations)


@pytest.mark.parametrize(("marked", "shown"), [("{}-de", "*-de"), ("{}_ger", "*_ger"), ("{}?lang=de", "?lang=de")])
def test_a_translation_may_be_marked_at_the_end_of_its_url(marked, shown):
    run, paths, _ = in_two_folders("de", marked)
    assert sorted(run.targets) == sorted(paths)
    assert f"under {shown} were left out" in describe_sources(run.verdict.memory, run.verdict.recipe)[1]


def test_the_pages_under_the_start_url_win_over_a_section_that_is_named_for_the_kind():
    talks, events = (Kind(section, 14, EVENT_FACTS) for section in ("evenings", "events"))
    assert sorted(Run(Portal([talks, events]), EVENT, "/evenings/").harvest().targets) == sorted(talks.paths)


def test_a_tags_page_that_lists_one_record_is_no_record():
    facts = {"Speaker": name, **EVENT_FACTS}
    kind = Kind("blog", 14, facts, address="/blog/2024/{slug}")
    tags = {
        f"/blog/tag/{words(n, 1)}": f"<h1>{words(n, 1)}</h1><table><th>{day(n)}<td>{link(path, kind.title(n))}</table>"
        for n, path in enumerate(kind.paths)
    }
    tagged = {path: kind.detail(n) + link(tag, "#") for n, (path, tag) in enumerate(zip(kind.paths, tags, strict=True))}
    schema = schema_of("talk", None, title="text", speaker="text", date="date")
    assert sorted(Run(Portal([kind], extra=tags | tagged), schema).harvest().targets) == sorted(kind.paths)


def test_records_that_stand_twice_in_one_language_are_taken_and_doubted():
    run, paths, again = in_two_folders("en")
    [doubt] = run.verdict.memory["doubts"]
    assert (sorted(run.targets), doubt.endswith("--exclude /de/")) == (sorted(paths + again), True)


def test_a_section_with_further_pages_is_known_by_its_list_where_other_things_share_its_items_folder():
    events, groups = (Kind(section, 14, EVENT_FACTS, address="/node/{slug}") for section in ("events", "groups"))
    run = Run(Portal([groups, events]), EVENT, "/events/").harvest()
    assert sorted(run.targets) == sorted(events.paths)


def test_an_index_with_its_records_template_is_not_learned_from_though_it_stands_under_two_addresses():
    kind = Kind("discs", 20, {"Released": day}, address="/discs/{slug}/index.html")
    index = f"<h1>Discs</h1>{kind.detail(0)}{''.join(link(path, 'More') for path in kind.paths)}"
    site = Portal(
        [kind], extra=dict.fromkeys(("/discs/", "/discs/index.html"), index + link("/discs/index.html", "Top"))
    )
    run = Run(site, schema_of("album", None, title="text", released="date"), "/discs/").harvest()
    assert set(kind.paths) <= set(run.targets)


def test_the_start_pages_items_are_taken_though_fewer_pages_elsewhere_are_richer():
    facts = {**products().facts, "Colour": lambda n: words(n, 1), "Weight": lambda n: f"{n + 2} kg"}
    listed, reviews = Kind("goods", 24, dict([*facts.items()][:3])), Kind("tests", 8, facts)
    cards = [*map(listed.card, range(24)), *map(reviews.card, range(8))]
    site = Portal([listed, reviews], extra={"/goods/": f"<h1>Goods</h1><ul>{''.join(cards)}</ul>"})
    schema = schema_of("product", "one", title="text", price="money", brand="text", colour="text", weight="text")
    assert sorted(Run(site, schema, "/goods/").harvest().targets) == sorted([*listed.paths, *reviews.paths])


def test_the_start_page_may_list_the_same_records_under_two_sections():
    facts = {"Speaker": name, "Date": day, "Track": lambda n: name(n + 5), "Level": lambda n: f"Grade {n % 3}"}
    talks, workshops = Kind("talks", 20, facts | {"Room": lambda n: f"Hall {n % 4}"}), Kind("workshops", 8, facts)
    lists = (
        f"<ul>{''.join(f'<li>{link(of.path(n), of.title(n))}' for n in range(of.count))}</ul>"
        for of in (talks, workshops)
    )
    site = Portal([talks, workshops], extra={"/sessions/": f"<h1>Sessions</h1>{''.join(lists)}"})
    schema = schema_of("talk", None, title="text", speaker="text", date="date", room="text", track="text", level="text")
    assert sorted(Run(site, schema, "/sessions/").harvest().targets) == sorted(talks.paths + workshops.paths)


def test_long_pages_that_read_like_articles_hold_records_if_they_label_several_fields():
    class Guides(Kind):
        def card(self, number):
            return f"<li>{link(self.path(number), self.title(number))}</li>"

        def detail(self, number):
            tips = "".join(f"<h2>{words(at, 2)}</h2>{prose((number, at), 4)}" for at in range(14))
            head = '<script type="application/ld+json">{"@type": "Article"}</script>'
            return f"<article>{head}{super().detail(number)}{tips}</article>"

    kind = Guides("stays", 20, {"Check-in": lambda n: f"{13 + n % 4}:00", "Check-out": lambda n: f"{9 + n % 3}:00"})
    fields = dict.fromkeys(("name", "check_in", "check_out", "parking", "breakfast", "pets"), "text")
    run = Run(Portal([kind]), schema_of("hotel", None, **fields), "/stays/").harvest()
    assert sorted(run.targets) == sorted(kind.paths)


def test_an_index_gives_its_plain_items_beside_those_that_look_like_cards():
    kind = products(30)

    def section(numbers, more):
        items = (f"<li><em>{words(n, 2)}</em>, {link(kind.path(n), kind.title(n))}{more}</li>" for n in numbers)
        return f"<h3>{words(more, 1)}</h3><ul>{''.join(items)}</ul>"

    index = f"<h1>Sale</h1>{section(range(16), '')}{section(range(16, 24), '<div>In pots</div>')}"
    run = Run(Portal([kind], extra={"/sale/spring.html": index}), PRODUCT, "/sale/spring.html").harvest()
    assert sorted(run.targets) == sorted(kind.paths[:24])


def test_a_start_in_one_language_is_kept_to_though_another_reads_better():
    english = Kind("events", 12, EVENT_FACTS)
    own = Kind("events", 12, {"Zuvo": day}, address="/ka/{section}/{slug}", layouts=("terms",))
    index = f"<h1>Kuri</h1>{''.join(link(path, words(path, 2)) for path in own.paths)}{link('/events/', 'English')}"
    run = Run(Portal([english, own], extra={"/ka/events/": index}), EVENT, "/ka/events/").harvest()
    assert sorted(run.targets) == sorted(own.paths)


def test_the_start_pages_items_are_kept_to_though_another_section_is_named_for_them():
    named, own = Kind("events", 12, EVENT_FACTS), Kind("kuri", 12, EVENT_FACTS, per_page=12)
    run = Run(Portal([named, own]), EVENT, "/kuri/").harvest()
    assert sorted(run.targets) == sorted(own.paths)


def test_a_series_in_the_records_folder_is_taken_though_it_has_another_layout_and_fewer_fields():
    full = Kind("archive", 20, EVENT_FACTS)
    bare = Kind("older", 8, address="/archive/{slug}", layouts=("terms",))
    run = Run(Portal([full, bare]), EVENT, "/archive/", sitemap=bare.paths).harvest()
    assert sorted(run.targets) == sorted([*full.paths, *bare.paths])


def test_pages_that_an_index_of_the_kind_lists_are_records_though_they_have_only_a_name():
    kind = Kind("courses", 14, address="/{slug}/", per_page=14)
    schema = schema_of("course", None, name="text", teacher="text", description="text")
    site = Portal([kind], dead=frozenset({"/about", "/contact"}))
    assert sorted(Run(site, schema).harvest().targets) == sorted(kind.paths)


def test_a_long_section_with_no_pager_gives_only_its_own_items():
    events, groups = (Kind(it, 26, EVENT_FACTS, address="/node/{slug}", per_page=26) for it in ("events", "groups"))
    run = Run(Portal([groups, events]), EVENT, "/events/").harvest()
    assert sorted(run.targets) == sorted(events.paths)


def test_teasers_on_the_front_page_do_not_beat_pages_that_are_named_for_the_kind():
    def teaser(n):
        texts = f"<h3>{words(('field', n), 1).title()}</h3><b>{words(('use', n), 2)}</b><p>{words(('why', n), 14)}.</p>"
        return f'<div class=box><img src="/field{n}.jpg">{texts}</div>'

    class Bare(Kind):
        def card(self, number):
            return f"<li>{link(self.path(number), self.title(number))}</li>"

    kind = Bare("products", 16, paragraphs=0, per_page=16)
    site = Portal([kind], extra={"/": f"<h1>Vomira</h1><div>{''.join(map(teaser, range(6)))}</div>"})
    schema = schema_of("product", None, name="text", category="text", description="text", image="image")
    assert sorted(Run(site, schema).harvest().targets) == sorted(kind.paths)


def test_a_section_of_any_name_is_taken_if_it_has_the_named_sections_template_and_fields():
    facts = {"Price": lambda n: f"${200 + n},000", "Bedrooms": lambda n: n % 4 + 1, "Area": lambda n: f"{60 + n} m²"}
    flats, houses = Kind("apartments", 10, facts), Kind("griya", 30, facts)
    schema = schema_of("property", None, title="text", price="money", bedrooms="integer", area="area")
    assert sorted(Run(Portal([flats, houses]), schema).harvest().targets) == sorted(flats.paths + houses.paths)
