"""Which columns are on offer for a field, whatever the ranker makes of them."""

from gleanery.learn.learner import study
from tests.learn.sites import PEOPLE, THINGS, page, pages, schema_of


def candidates(sample, **fields):
    [finding] = study(sample, schema_of(fields, per_page="one"))
    return finding.rankings[list(fields)[-1]].candidates


def test_an_amount_under_a_label_that_is_unlike_the_field_is_not_offered():
    sample = pages(f"<p>Total rent: {n}70 €</p><dl><dt>Cold</dt><dd>{n}10 €</dd></dl>" for n in range(4, 8))
    offered = candidates(sample, rent={"type": "money", "unlike": ["total rent"]})
    assert {candidate.found[0][0]["amount"] for candidate in offered} == {410}


def test_a_header_is_a_sure_label_over_one_row_but_not_over_many():
    def strength(rows):
        cells = ("".join(f"<tr><td>{2001 + at}<td>{PEOPLE[n + at]}" for at in range(rows)) for n in range(3))
        offered = candidates(pages(f"<table><tr><th>Year<th>Coach{each}</table>" for each in cells), coach="text")
        return max(candidate["label_strength"] for candidate in offered if candidate["label"])

    assert strength(1) >= 0.9 > 0.7 > strength(5)


def test_a_page_with_no_heading_tag_has_the_block_called_a_title_for_its_headline():
    sample = [
        page(f"<div class=by>{PEOPLE[n]}</div><div class=item-title>{THINGS[n]}</div>", "Example", number=n)
        for n in range(4)
    ]
    [finding] = study(sample, schema_of({"title": "text"}, per_page="one"))
    assert [around.headline.text for around in finding.sample.surroundings] == THINGS[:4]
