"""Which pages a survey and the crawl after it take for targets."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from gleanery.explore.options import CrawlOptions
from gleanery.explore.pages.main_text import main_text_of
from gleanery.explore.survey.report import describe_site
from gleanery.explore.survey.survey import Survey
from gleanery.page import Page
from gleanery.schema import load_schema
from tests.support.driver import ORIGIN, Run
from tests.support.sites import Kind, Portal, day, link, name, posts, products, projects, schema_of

PRODUCTS, POSTS, PROJECTS = products(30), posts(30), projects(15)
MIXED = Portal([PRODUCTS, POSTS, PROJECTS], related=4)
OFFERS = schema_of("offer", "many", title="text", price="money")


def found(site, schema, **options):
    return sorted(Run(site, load_schema(schema) if isinstance(schema, str) else schema, **options).harvest().targets)


@pytest.mark.parametrize(
    ("schema", "kind"),
    [
        ("product", PRODUCTS),
        ("article", POSTS),
        (schema_of("project", title="text", client="text", year="year"), PROJECTS),
        (schema_of("lamp", name="text", cost="money", maker="text"), PRODUCTS),
    ],
)
def test_the_schema_chooses_among_several_kinds_of_detail_page(schema, kind):
    assert found(MIXED, schema) == sorted(kind.paths)


@pytest.mark.parametrize(
    "schema",
    [
        "job",
        "recipe",
        "realestate",
        "movie",
        schema_of("wine", name="text", grape="text", region="text", price="money"),
    ],
)
def test_a_site_with_no_such_records_is_recognised(schema):
    verdict = Run(MIXED, load_schema(schema) if isinstance(schema, str) else schema).survey().verdict
    assert verdict.targets == []
    assert verdict.reason.startswith("site.test: no records.")
    assert "--like" in verdict.reason


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        ('<div id="app">Loading</div><script src="/app.js"></script>', "without JavaScript"),
        ("<h1>Just a moment...</h1>", "rate limit"),
        (None, "gave a page"),
    ],
)
def test_the_reason_for_no_records_names_the_cause(html, cause):
    assert cause in Run(lambda path: html, load_schema("product")).survey().verdict.reason


@pytest.mark.parametrize(("schema", "count"), [("product", 4), ("job", 0), ("realestate", 0)])
def test_real_pages_have_a_little_of_every_schema(shared, schema, count):
    """The classifier did not train on these sites."""
    where = subprocess.run([shared / "score", "--where", "sites"], capture_output=True, text=True, check=True)
    case = next(file.parent for file in Path(where.stdout.strip()).glob("*/case.json") if "product" in file.read_text())
    survey = Survey(load_schema(schema), [ORIGIN + "/"])
    for line in (case / "truth.jsonl").read_text(encoding="utf-8").splitlines()[:4]:
        path = json.loads(line)["path"]
        survey.add(ORIGIN + path, Page((case / "www" / path.lstrip("/")).read_bytes(), ORIGIN + path))
    assert len(survey.verdict().targets) == count


def test_all_layouts_are_targets():
    kind = products(45, layouts=("table", "terms", "lines"))
    assert found(Portal([kind, POSTS]), "product") == sorted(kind.paths)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("/{slug}", "/{slug}"),
        ("/view.php?id={number}", "/read.php?id={number}"),
        ("/index.php?do=item&id={number}", "/index.php?do=text&id={number}"),
    ],
)
def test_targets_are_found_whatever_their_addresses_and_in_a_shared_template(ours, theirs):
    kind = products(230, address=ours, layouts=("lines",))
    assert found(Portal([kind, posts(60, address=theirs)]), "product") == sorted(kind.paths)


@pytest.mark.parametrize(
    ("language", "facts"),
    [
        ("ja", {"賃料": lambda n: f"{n % 9 + 5}.5万円", "専有面積": lambda n: f"{n + 20}m²"}),
        ("hu", {"Ár": lambda n: f"{n + 90} 000 Ft", "Alapterület": lambda n: f"{n + 20} m²"}),
    ],
)
def test_names_and_types_are_enough_in_any_language(language, facts):
    flats, news = Kind("o", 20, facts), Kind("n", 30, {"x": day}, layouts=("lines",), paragraphs=6)
    schema = schema_of("flat", title="text", rent="money", size="area")
    assert found(Portal([flats, news], language), schema) == sorted(flats.paths)


def test_a_schema_in_the_sites_own_language_needs_no_word_table():
    birds = Kind("k", 20, {"Laji": name, "Pesintä": name})
    assert found(Portal([birds, POSTS], "fi"), schema_of("lintu", nimi="text", laji="text", pesintä="text")) == sorted(
        birds.paths
    )


def test_mostly_dead_links():
    kind = products(240)
    alive = kind.paths[::12]
    assert found(Portal([kind, POSTS], dead=frozenset(kind.paths) - set(alive)), "product") == sorted(alive)


def test_records_that_only_a_script_holds_are_found_through_the_sitemap():
    def site(path):
        number = int(path.removeprefix("/").removeprefix("i/") or 0)
        item = {"name": PRODUCTS.title(number), "price": 12 + number, "brand": name(number), "sku": f"A{number}1"}
        state = json.dumps(item) if path != "/" else "0"
        return f'<div id="app"></div><script>window.item={state}</script>'

    paths = [f"/i/{number}" for number in range(12)]
    assert found(site, "product", sitemap=tuple(paths)) == sorted(paths)


@pytest.mark.parametrize("has_details", [False, True])
def test_with_many_records_on_a_page_the_lists_are_the_targets(has_details):
    targets = found(Portal([products(41, has_details=has_details), POSTS], related=4), OFFERS)
    assert [path for path in targets if path != "/"] == ["/catalog/", *(f"/catalog/?page={n}" for n in range(2, 6))]


def test_like_overrules_the_guess():
    options = CrawlOptions(like=(ORIGIN + PROJECTS.path(2), ORIGIN + "/gone"))
    run = Run(MIXED, load_schema("product"), options=options).harvest()
    assert sorted(run.targets) == sorted(PROJECTS.paths)
    assert [warning.split()[0] for warning in run.verdict.warnings] == [f"{ORIGIN}/gone:"]


def test_empty_pages_are_neither_learned_from_nor_targets():
    notices = {
        PRODUCTS.path(3): "<h1>Before you continue</h1>",
        PRODUCTS.path(4): f"<h1>This listing has been removed</h1>{link('/', 'Home')}",
    }
    run = Run(Portal([PRODUCTS], extra=notices), load_schema("product")).harvest()
    assert run.empty == {PRODUCTS.path(3): "consent", PRODUCTS.path(4): "withdrawn"}
    assert sorted(run.verdict.targets) == sorted(ORIGIN + path for path in PRODUCTS.paths if path not in notices)


def test_the_survey_stops_when_it_has_enough():
    run = Run(Portal([products(1000), posts(1000)]), load_schema("product")).survey()
    assert 150 <= len(run.verdict.targets) <= 200
    assert len(run.requested) < 300


def test_a_survey_that_is_taken_up_again_asks_for_the_same_pages():
    run = Run(MIXED, load_schema("product")).survey()
    again = Survey(load_schema("product"), [ORIGIN + "/"])
    stored = list(run.requested)
    while urls := again.next_urls(8):
        for url in urls:
            again.add(url, *run.fetch(url))
    assert run.requested == stored
    assert again.verdict() == run.verdict


def test_the_verdict_describes_the_site_and_distils_its_main_content():
    verdict = Run(MIXED, load_schema("product")).survey().verdict
    lines = describe_site(json.loads(json.dumps(verdict.memory)), verdict.patterns).lines()
    assert lines[1].split()[:2] + lines[1].split()[3:] == ["30", "target", "/catalog/*"]
    assert "precision 1.00, recall 1.00" in lines[-1]
    assert verdict.patterns.main_content
    text = main_text_of(Page(MIXED(PRODUCTS.path(5)).encode()), verdict.patterns.main_content)
    assert "AB-1005" in text
    assert "© 2030" not in text


def test_a_lone_page_with_something_like_every_field_does_not_beat_a_series():
    facts = {"Bedrooms": "6", "Bathrooms": "3", "Price": "$900,000", "Address": "12 Mill Road, Leeds"}
    rows = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in facts.items())
    search = f'<div class="finder"><h1>Find a home</h1><table>{rows}</table></div>'
    homes = Kind("property", 14, {"Address": lambda n: f"{n + 3} {name(n).split()[-1]} Street, Leeds"})
    schema = schema_of("property", None, title="text", price="money", bedrooms="integer", address="text")
    assert found(Portal([homes], extra={"/about": search}), schema) == sorted(homes.paths)


def test_a_section_named_for_the_kind_wins_over_other_kinds_in_its_template():
    facts = {"Date": day, "Location": lambda n: f"{name(n).split()[-1]} Hall"}
    events, news = Kind("events", 12, facts), Kind("news", 30, facts)
    schema = schema_of("event", None, title="text", date="date", location="text")
    assert found(Portal([news, events]), schema) == sorted(events.paths)


def test_pages_that_show_records_in_full_under_links_are_not_the_records_own():
    books = Kind("posts", 18, {"Author": name, "Published": day})

    def shelf(numbers):
        texts = (books.detail(n).replace(books.title(n), link(books.path(n), books.title(n))) for n in numbers)
        return "".join(texts)

    shelves = {f"/books/shelf-{at}": shelf(range(at, at + 1 + at % 2)) for at in range(0, 18, 3)}
    home = "<h1>Vomira</h1>" + "".join(link(path, "Shelf") for path in shelves)
    schema = schema_of("book", None, title="text", author="text", published="date")
    assert found(Portal([books], extra=shelves | {"/": home}), schema) == sorted(books.paths)


def test_records_with_only_a_name_count_in_a_section_that_is_named_for_them():
    events = Kind("events", 24, {"Venue": name, "Organizer": lambda n: name(n + 5), "Date": day}, paragraphs=6)
    bare = {events.path(n): re.sub("<table.*</table>", "", events.detail(n)) for n in range(0, 24, 3)}
    schema = schema_of("event", title="text", venue="text", organizer="text", date="date")
    assert found(Portal([events], extra=bare), schema) == sorted(events.paths)


def test_a_section_is_named_by_the_last_of_its_two_words():
    facts = {"Author": name, "Date": day}
    theses, others = Kind("master-thesis", 12, facts), Kind("publication", 40, facts)
    schema = schema_of("thesis", title="text", author="text", date="date")
    assert found(Portal([others, theses]), schema) == sorted(theses.paths)
