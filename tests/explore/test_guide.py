"""Where a guided crawl goes, and where it does not."""

import json
import re
from dataclasses import replace

import pytest

from gleanery.explore.guide.guide import Guide
from gleanery.explore.options import CrawlOptions
from gleanery.recipe import Recipe
from gleanery.recipe.pages import PagePatterns
from gleanery.schema import load_schema
from tests.support.driver import ORIGIN, Run
from tests.support.sites import Kind, Portal, link, posts, products, projects

PRODUCT = load_schema("product")
PRODUCTS, POSTS, PROJECTS = products(60), posts(30), projects(15)
MIXED = Portal([PRODUCTS, POSTS, PROJECTS], related=3)


@pytest.fixture(scope="module")
def verdict():
    return Run(MIXED, PRODUCT).survey().verdict


def revisit(site, verdict, **edits):
    """A later run, which has only what was stored."""
    recipe = replace(verdict.recipe, pages=verdict.patterns.model_copy(update=edits))
    return Run(site, PRODUCT).crawl(recipe, json.loads(json.dumps(verdict.memory)))


def test_targets_come_before_other_detail_pages(verdict):
    order = revisit(MIXED, verdict).requested
    last_target = max(map(order.index, PRODUCTS.paths))
    assert sum(path in POSTS.paths + PROJECTS.paths for path in order[:last_target]) <= 3


@pytest.mark.parametrize("schema", [PRODUCT, None])
def test_traps_are_dropped_for_a_named_reason_and_no_target_is_lost(schema):
    run = Run(Portal([PRODUCTS], traps=True), schema, limit=1000)
    run.harvest() if schema else run.crawl()
    assert set(PRODUCTS.paths) <= set(run.requested)
    assert len(run.requested) < 350
    assert {"action", "calendar", "filter_combination", "list_repeats", "sort_order"} <= set(run.dropped)


def test_a_list_is_read_to_its_end_though_related_items_gave_most_of_it_away():
    kind = products(700, per_page=3)
    assert sorted(Run(Portal([kind], related=4), PRODUCT).harvest().targets) == sorted(kind.paths)


def test_pages_that_differ_only_by_a_number_are_all_fetched():
    def site(path):
        number = int(path.removeprefix("/page/")) if path != "/" else 0
        return f"<h1>Page {number}</h1>" + "".join(
            link(f"/page/{n}", "on") for n in (2 * number + 1, 2 * number + 2) if n < 400
        )

    assert len(Run(site, None).crawl().requested) == 400


def test_an_address_that_grows_for_ever_ends():
    def site(path):
        return link(path + ("&s=" if "?" in path else "?s="), "on") + link(path.partition("?")[0] + "x/", "in")

    run = Run(site, None, limit=100).crawl()
    assert len(run.requested) < 10
    assert run.dropped["endless_address"]


@pytest.mark.parametrize("query", ["ward=1", "sort=up&ward=1"])
def test_a_filtered_list_is_harvested_alone(query):
    kind = products(95)
    run = Run(Portal([kind, POSTS], traps=True, related=3), PRODUCT, f"/catalog/?{query}").harvest()
    assert run.verdict.list_only
    assert sorted(run.targets) == sorted(kind.paths[1::3])
    assert all(path in run.targets or "ward=1" in path for path in run.requested)


@pytest.mark.parametrize(
    ("start", "list_only"), [("/journal/?ward=1", None), ("/?ref=mail", None), ("/catalog/?ward=1", False)]
)
def test_other_start_pages_open_the_whole_site(start, list_only):
    run = Run(MIXED, PRODUCT, start, CrawlOptions(list_only=list_only)).harvest()
    assert not run.verdict.list_only
    assert sorted(run.targets) == sorted(PRODUCTS.paths)


def test_list_only_can_be_asked_for():
    run = Run(MIXED, PRODUCT, "/catalog/", CrawlOptions(list_only=True)).harvest()
    assert sorted(run.targets) == sorted(PRODUCTS.paths)
    assert all(path.startswith("/catalog/") for path in run.requested)


@pytest.mark.parametrize(
    ("options", "allowed", "reason"),
    [
        (
            CrawlOptions(exclude=("/journal/*", "page=")),
            lambda path: "/journal" not in path and "page=" not in path,
            "excluded",
        ),
        (CrawlOptions(include=("/catalog",)), lambda path: path == "/" or path.startswith("/catalog"), "not_included"),
        (CrawlOptions(depth=1), lambda path: path in ("/", *re.findall('href="([^"]*)', MIXED("/"))), "too_deep"),
    ],
)
def test_the_options_bind_the_survey_and_the_crawl(options, allowed, reason):
    run = Run(MIXED, PRODUCT, options=options).harvest()
    assert run.targets
    assert all(map(allowed, run.requested))
    assert run.dropped[reason]


def test_a_section_that_the_survey_never_saw_is_learned_during_the_crawl(verdict):
    outlet = Kind("outlet", 30, PRODUCTS.facts, address="/{section}/x/{number}", layouts=("terms",))
    run = revisit(Portal([PRODUCTS, POSTS, PROJECTS, outlet], related=3), verdict)
    assert sorted(run.targets) == sorted(PRODUCTS.paths + outlet.paths)
    assert "/outlet/x/{n}" in run.guide.patterns.targets
    assert run.guide.patterns.main_content == verdict.patterns.main_content


def test_an_unchanged_site_leaves_the_patterns_alone(verdict):
    first = revisit(MIXED, verdict).guide
    assert (
        Run(MIXED, PRODUCT).crawl(replace(verdict.recipe, pages=first.patterns), first.memory()).guide.patterns
        == first.patterns
    )


def test_after_a_redesign_a_page_at_a_target_address_is_still_a_target(verdict):
    def redesigned(path):
        html = re.sub(r'class="(\w+)"', r'class="x\1z"', MIXED(path) or "")
        return re.sub(r"<(/?)(?:h1|table|tr|th|td|ul|li)\b", r"<\1section", html) or None

    assert sorted(revisit(redesigned, verdict).targets) == sorted(PRODUCTS.paths)


def test_a_notice_in_a_language_with_no_table_is_no_target(verdict):
    run = revisit(Portal(MIXED.kinds, related=3, extra={PRODUCTS.path(7): "<h2>Tuotetta ei löytynyt</h2>"}), verdict)
    assert run.empty == {PRODUCTS.path(7): "blank"}
    assert len(run.targets) == 59


def test_edited_patterns_overrule_the_templates(verdict):
    run = revisit(MIXED, verdict, targets=("/work/*",), skip=("/journal/**",))
    assert sorted(run.targets) == sorted(PROJECTS.paths)
    assert not any(path.startswith("/journal") for path in run.requested)
    assert run.guide.patterns.targets == ("/work/*",)


def test_a_target_may_have_the_name_of_a_trap():
    guide = Guide(Recipe(PRODUCT, {}, pages=PagePatterns(targets=("/*",))), [ORIGIN + "/"])
    assert guide.place(ORIGIN + "/basket", 1).dropped is None
    assert guide.place(ORIGIN + "/basket/view/all", 1).dropped == "action"
