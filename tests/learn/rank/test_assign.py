"""Which column each field gets. The columns are real; their confidences are stated, so that no model decides."""

from dataclasses import replace

import pytest

from gleanery.learn.learner import study
from gleanery.learn.rank.assign import assign
from tests.learn.sites import THINGS, pages, schema_of

MAKERS = ["Holt", "Brandt", "Okano", "Silva"]
TOWNS = ["Ghent", "Porto", "Turku", "Basel"]
COLUMNS = (MAKERS, TOWNS[:3], TOWNS[3:])


@pytest.fixture(scope="module")
def rankings():
    """Two fields whose names say nothing. The last page gives its town in another place."""
    bodies = [f"<p class=a>{maker}</p><p class=b>{town}</p>" for maker, town in zip(MAKERS, TOWNS, strict=True)]
    bodies[-1] = bodies[-1].replace("<p class=b>Basel</p>", "<div class=c><i>Basel</i></div>")
    [finding] = study(pages(bodies), schema_of({"first": "text", "second": "text"}, per_page="one"))
    return finding.rankings


def ranked(ranking, *, shown=None, **confidences):
    """The ranking with only the columns that begin with these values, at these confidences."""
    plain = {values_of(each)[0]: each for each in ranking.candidates if values_of(each) in COLUMNS}
    candidates = [
        replace(plain[text], confidence=sure, grade=float(text == shown)) for text, sure in confidences.items()
    ]
    return replace(ranking, candidates=candidates)


def values_of(candidate):
    return [value for _, values in sorted(candidate.found.items()) for value in values]


def assigned(*rankings):
    return {name: [values_of(each)[0] for each in chosen] for name, chosen in assign(rankings).items()}


def test_a_column_goes_to_the_surer_of_two_fields_and_the_other_takes_its_next(rankings):
    first, second = ranked(rankings["first"], Holt=0.7, Ghent=0.6), ranked(rankings["second"], Holt=0.95, Ghent=0.1)
    assert assigned(first) == {"first": ["Holt"]}
    assert assigned(first, second) == assigned(second, first) == {"first": ["Ghent"], "second": ["Holt"]}


def test_a_field_stays_blank_without_a_likely_column_of_its_own(rankings):
    assert assigned(ranked(rankings["first"], Holt=0.1, Ghent=0.05)) == {"first": []}
    first, second = ranked(rankings["first"], Holt=0.95), ranked(rankings["second"], Holt=0.7, Ghent=0.05)
    assert assigned(first, second) == {"first": ["Holt"], "second": []}


def test_an_example_outweighs_the_ranker_and_another_fields_claim(rankings):
    first = ranked(rankings["first"], Holt=0.95)
    second = ranked(rankings["second"], Ghent=0.6, Holt=0.05, shown="Holt")
    assert assigned(first, second) == {"first": ["Holt"], "second": ["Holt"]}


def test_a_second_column_fills_the_pages_that_the_first_leaves_empty_only_if_it_is_likely(rankings):
    assert assigned(ranked(rankings["first"], Ghent=0.95, Basel=0.9)) == {"first": ["Ghent", "Basel"]}
    assert assigned(ranked(rankings["first"], Ghent=0.95, Basel=0.1)) == {"first": ["Ghent"]}
    assert assigned(ranked(rankings["first"], Ghent=0.95, Holt=0.6)) == {"first": ["Ghent"]}


def test_a_name_is_read_from_an_unlikely_column_that_agrees_wherever_the_likely_one_is():
    bodies = [
        f"<p class=line>{name}</p>" * (n < 4) + f"<p>Made in {TOWNS[n % 4]}.</p>" for n, name in enumerate(THINGS)
    ]
    (finding,) = study(pages(bodies), schema_of({"name": "text"}, per_page="one"))
    by_pages = {len(c.found): c for c in finding.rankings["name"].candidates if values_of(c) in (THINGS[:4], THINGS)}
    candidates = [replace(by_pages[4], confidence=0.9), replace(by_pages[8], confidence=0.1)]
    (chosen,) = assign([replace(finding.rankings["name"], candidates=candidates)]).values()
    assert [len(column.found) for column in chosen] == [4, 8]


def test_a_column_is_free_where_another_field_has_it_only_as_a_fallback_that_is_not_used():
    own, other = [*MAKERS, "Reyes", "Novak"], [*MAKERS, *TOWNS]
    bodies = [f"<p class=a>{[*own, '', ''][n]}</p><p class=b>{other[n]}</p>" for n in range(8)]
    [finding] = study(pages(bodies), schema_of({"first": "text", "second": "text"}, per_page="one"))
    first, second = finding.rankings.values()
    main, fallback = (next(c for c in first.candidates if values_of(c) == values) for values in (own, other))
    unused = replace(fallback, found={at: fallback.found[at] for at in (4, 5)}, confidence=0.8)
    first = replace(first, candidates=[replace(main, confidence=0.99), replace(fallback, confidence=0.4)])
    chosen = assign([first, replace(second, candidates=[unused])])
    assert [len(layouts) for layouts in chosen.values()] == [2, 1]


def test_a_price_wins_over_a_total_price_that_is_only_a_little_likelier():
    bodies = [f"<dl><dt>Total price</dt><dd>${n + 5}0</dd><dt>Price</dt><dd>${n + 3}0</dd></dl>" for n in range(4)]
    [finding] = study(pages(bodies), schema_of({"price": "money"}, per_page="one"))
    ranking = finding.rankings["price"]
    total, plain = (
        next(each for each in ranking.candidates if each.column.first.label.text == label)
        for label in ("Total price", "Price")
    )

    def chosen(of_plain):
        candidates = [replace(total, confidence=0.9), replace(plain, confidence=of_plain)]
        return assign([replace(ranking, candidates=candidates)])["price"][0].column.first.label.text

    assert (chosen(0.8), chosen(0.3)) == ("Price", "Total price")
