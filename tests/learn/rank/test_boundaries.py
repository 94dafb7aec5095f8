"""Which column takes the place of one that has the right place and the wrong edges."""

from dataclasses import replace

from gleanery.learn.learner import study
from gleanery.learn.rank.boundaries import refined
from tests.learn.sites import NAMES, PEOPLE, TOWNS, pages, schema_of


def refined_from(bodies, field, start, at=0):
    """One page's values after refining the column that has `start` there. All columns are equally likely."""
    [finding] = study(pages(bodies), schema_of({"wanted": field}, per_page="one"))
    ranking = finding.rankings["wanted"]
    candidates = [replace(candidate, confidence=0.8) for candidate in ranking.candidates]
    chosen = next(candidate for candidate in candidates if candidate.found.get(at) == start)
    return refined(ranking.field, chosen, candidates).found[at]


def test_a_value_that_stands_twice_for_two_screen_widths_is_read_once():
    bodies = [f"<p><span class=wide>{town}</span> <span class=narrow>{town}</span> <a>Map</a></p>" for town in TOWNS]
    assert refined_from(bodies, "text", ["Chicago, IL Chicago, IL Map"]) == ["Chicago, IL"]


def test_a_value_that_begins_with_a_repeat_stays_whole():
    bodies = [f"<p>{n}{n}0 Mill Road</p><p>{n}</p>" for n in range(1, 5)]
    assert refined_from(bodies, "text", ["110 Mill Road"]) == ["110 Mill Road"]


def test_one_group_of_a_list_becomes_all_the_groups_that_are_built_alike():
    def group(names):
        return f"<div><ul>{''.join(f'<li>{name}</li>' for name in names)}</ul></div>"

    bodies = [f"<section>{group(PEOPLE[n : n + 2])}{group(PEOPLE[n + 2 : n + 4])}</section>" for n in range(4)]
    assert refined_from(bodies, NAMES, PEOPLE[2:4]) == PEOPLE[:4]


def test_a_list_does_not_take_in_items_of_another_build_that_only_later_pages_have():
    def body(n):
        others = f"<ol class=see><li>{TOWNS[n]}</li></ol>" * bool(n)
        return f"<section><ul><li>{PEOPLE[n]}</li><li>{PEOPLE[n + 1]}</li></ul>{others}</section>"

    assert refined_from(map(body, range(4)), NAMES, PEOPLE[1:3], at=1) == PEOPLE[1:3]
