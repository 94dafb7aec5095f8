"""Labels and values that a site's own markup gives away."""

import pytest

from gleanery.learn.precedents import known_labels, known_values
from gleanery.learn.site_hints import with_site_hints
from tests.learn.sites import THINGS, learned, page, pages, read_unseen, rows, schema_of

FINISHES = ["Vorin", "Talmek", "Osira"]
SERIES = ["Bruna", "Keldo", "Marvi", "Tessin"]


@pytest.mark.parametrize(
    "fact",
    [
        '<p><span class="item__pairing-label">Sopii yhteen</span> <em>{}</em></p>',
        '<h2 id="pairing">Sopii yhteen</h2><p>{}</p>',
    ],
)
def test_a_label_in_an_unknown_language_is_known_by_its_name_in_the_code(fact):
    dishes = ["Lohi ja tilli", "Poronkäristys", "Leipäjuusto", "Kantarellikeitto", "Silli", "Karjalanpaisti"]
    assert read_unseen(lambda n: fact.format(dishes[n]), {"pairing": "text"})["pairing"] == dishes[5]


@pytest.mark.parametrize(
    "badge",
    ['<span class="label label-category">News</span> by Ann', '<p><span class="category-label">News</span></p>'],
)
def test_a_badge_is_no_label(badge):
    hinted = with_site_hints(schema_of({"category": "text"}), pages([badge] * 3), "en")
    assert known_labels(hinted.fields["category"]) == ()


def options(values):
    return '<option value="">All</option>' + "".join(f"<option>{value} (2)</option>" for value in values)


def boxes(values):
    return "".join(f'<label><input type="checkbox" name="f[]"> {value}</label>' for value in values)


@pytest.mark.parametrize(
    "filters",
    [
        f'<select name="series">{options(SERIES)}</select><select name="finish">{options(FINISHES)}</select>',
        f"<label>Series</label><select>{options(SERIES)}</select><label>Finish:</label><select>{options(FINISHES)}</select>",
        f"<fieldset><legend>Series</legend>{boxes(SERIES)}</fieldset><fieldset><legend>Finish</legend>{boxes(FINISHES)}</fieldset>",
    ],
)
def test_a_filter_tells_which_of_a_cards_bare_texts_is_which(filters):
    items = (
        f"<li><h3>{thing}</h3><div>{SERIES[n % 4]}</div><div>{FINISHES[n % 3]}</div><div>${n + 20}.00</div></li>"
        for n, thing in enumerate(THINGS)
    )
    listing = page(f"<h1>Shop</h1><form>{filters}</form><ul>{''.join(items)}</ul>")
    fields = {"title": "text", "finish": "text", "series": "text", "price": "money"}
    assert known_values(with_site_hints(schema_of(fields, per_page="many"), [listing], "en").fields["finish"]) == {
        finish.lower() for finish in FINISHES
    }
    second = rows(learned([listing], fields, per_page="many"), listing)[1]
    assert (second["finish"], second["series"]) == (FINISHES[1], SERIES[1])
