"""Which column takes the place of one that has the right place and the wrong edges."""

from dataclasses import replace

import pytest

from gleanery.learn.learner import study
from gleanery.learn.rank.boundaries import refined
from tests.learn.sites import TOWNS, pages, read_unseen, schema_of


def refined_from(bodies, field, start):
    """The columns that take the place of the one with `start` on the first page. All columns are equally likely."""
    [finding] = study(pages(bodies), schema_of({"address": field}, per_page="one"))
    ranking = finding.rankings["address"]
    candidates = [replace(candidate, confidence=0.8) for candidate in ranking.candidates]
    chosen = max((it for it in candidates if it.found.get(0) == start), key=lambda it: len(it.found))
    return [candidate.found for candidate in refined(ranking.field, chosen, candidates)]


def test_a_street_gives_way_to_the_whole_address_and_serves_the_page_that_lacks_that():
    streets = [f"{n + 12} Mill Road" for n in range(6)]
    wholes = [f"<address>{street}, {town} 60601</address>" for street, town in zip(streets[:5], TOWNS, strict=False)]
    bodies = [f"<p class=street>{street}</p>{whole}" for street, whole in zip(streets, [*wholes, ""], strict=True)]
    whole, street = refined_from(bodies, "address", ["12 Mill Road"])
    assert (whole[0], 5 in whole, street[5]) == (["12 Mill Road, Chicago, IL 60601"], False, ["17 Mill Road"])


@pytest.mark.parametrize(
    "markup",
    [
        "<p class=description><span>{start}… <a href=#>More</a></span><span hidden>{text} <a>Less</a></span></p>",
        "<h2>Description</h2><div><h3>A NOTE ON {start}</h3><p>{text}</p></div>",
    ],
)
def test_a_description_is_neither_its_preview_nor_its_heading(markup):
    def text(n):
        return (
            f"Number {n} is made by hand in a small workshop, from wood that has dried for years. " * 2 + "It is oiled."
        )

    found = read_unseen(lambda n: markup.format(start=text(n)[:40], text=text(n)), {"description": "text"})
    assert found["description"].endswith(text(5))
    assert "…" not in found["description"]
