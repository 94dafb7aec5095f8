"""The ways in which pages set a label beside its value. Some records lack a fact, so that counting rows goes wrong."""

from decimal import Decimal

import pytest

from tests.learn.sites import PEOPLE, THINGS, data, learned, page, pages, rows

NOTE = "<p>It is made by hand in a small workshop, from wood that has dried for two years.</p>"
CITIES = ["Leeds", "Bristol", "Oxford", "York", "Dover", "Hull", "Exeter", "Derby"]
LABELS = ["Breeder", "Coat", "Lineage"]
WORDS = [start + end for start in ("Zor", "Kel", "Van", "Pil", "Rum", "Sob") for end in ("ba", "mit", "tro", "ek")]
LACKING = (2, 5)


def read_both_ways(body, fields):
    """Return the values of eight records, from pages of which three are not in the sample, and from a list."""
    fields, own = {"title": "text", **fields}, pages([body(n) + NOTE for n in range(8)])
    cards = (f'<article><h3><a href="/p/{n}">{title}</a></h3>{body(n)}</article>' for n, title in enumerate(THINGS))
    listing = page(f"<h1>All</h1>{''.join(cards)}")
    recipe = learned(own[:5], fields)
    both = [data(recipe, each) for each in own], rows(learned([listing], fields, per_page="many"), listing)
    return [[list(record.values())[1:] for record in records] for records in both]


def values_of(number):
    lacks = (number in LACKING, number == 3, False)
    return [None if is_lacking else WORDS[3 * number + at] for at, is_lacking in enumerate(lacks)]


def each(form, joint=""):
    return lambda facts: joint.join(form.format(label=label, value=value) for label, value in facts)


def within(tag, form, joint=""):
    return lambda facts: f"<{tag}>{each(form, joint)(facts)}</{tag}>"


def apart(around, label, value):
    return lambda facts: around.format(each(label)(facts), each(value)(facts))


LAYOUTS = {
    "a header row": apart("<table><tr>{}<tr>{}</table>", "<th>{label}", "<td>{value}"),
    "a plain header row": apart("<table><tr>{}<tr>{}</table>", "<td>{label}", "<td>{value}"),
    "two lists": apart("<div><ul class=a>{}</ul><ul class=b>{}</ul></div>", "<li>{label}", "<li>{value}"),
    "a colon in a cell of its own": within("table", "<tr><td>{label}<td>:<td>{value}"),
    "rows in turn": within("table", "<tr><th>{label}<tr><td>{value}"),
    "like elements in turn": within("div", "<span>{label}</span><span>{value}</span>"),
    "lines in turn": within("p", "■{label}<br>{value}", "<br><br>"),
    "a dash": within("p", "{label} - {value}", "<br>"),
    "an arrow": within("ul", "<li>{label} → {value}"),
    "only spaces": within("p", "{label}&nbsp;&nbsp;{value}", "<br>"),
    "Japanese brackets": within("p", "【{label}】{value}", "<br>"),
    "Japanese brackets on one line": within("p", "【{label}】{value}"),
    "square brackets": within("p", "[{label}] {value}", "<br>"),
    "one line with commas": within("p", "{label}: {value}", ", "),
    "one line with spaces": within("p", "{label}: {value}", " "),
    "brackets after the value": within("ul", "<li>{value} ({label})"),
    "a tooltip": within("div", '<span title="{label}">{value}</span> '),
    "a picture's text": within("table", '<tr><th><img src=/i.gif alt="{label}"><td>{value}'),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_value_keeps_to_its_label(layout):
    def body(number):
        return LAYOUTS[layout]([pair for pair in zip(LABELS, values_of(number), strict=True) if pair[1]])

    wanted = [values_of(number) for number in range(8)]
    assert read_both_ways(body, {label.lower(): "text" for label in LABELS}) == [wanted, wanted]


def test_a_colon_within_a_value_starts_no_label():
    found = read_both_ways(lambda n: f"<p>Series: Star Riders: {WORDS[n]}</p>", {"series": "text"})
    assert found == [[[f"Star Riders: {WORDS[n]}"] for n in range(8)]] * 2


@pytest.mark.parametrize(
    ("form", "author"),
    [
        ("<p><b>Author:</b> {}<br><b>City:</b> {}</p>", "{}"),
        ("<p>Author: {}<br>City: {}</p>", "{}"),
        ("<h4>Author</h4>{}<h4>City</h4><p>{}</p>", "<p>{}</p>"),
    ],
)
@pytest.mark.parametrize("lacking", [LACKING, (6,)])
def test_a_value_that_is_left_blank_is_not_the_next_fact(form, author, lacking):
    def body(n):
        return form.format(author.format(PEOPLE[n]) * (n not in lacking), CITIES[n])

    wanted = [[None if n in lacking else PEOPLE[n], CITIES[n]] for n in range(8)]
    assert read_both_ways(body, {"author": "text", "city": "text"}) == [wanted, wanted]


@pytest.mark.parametrize(
    ("around", "beds", "baths"),
    [
        ("<p>{}{} · 70 m²</p>", "{} beds · ", "{} bath{s}"),
        ("<ul>{}{}<li>70 m²</ul>", "<li>{} Bed{s}", "<li>{} Bath{s}"),
        ("<ul>{}{}</ul>", "<li><i class=fa-bed></i> {}", "<li><i class=fa-bath></i> {}"),
        ("<p>{}{}</p>", "{} <i class=fa-bed></i> ", "{} <i class=fa-bath></i>"),
        ("<ul>{}{}</ul>", "<li><img src=/img/bed.svg> {}", "<li><img src=/img/bath.svg> {}"),
        ("<p>{}{} 📐 70 m²</p>", "🛏 {} ", "🛁 {}"),
    ],
)
def test_the_bathrooms_are_not_the_bedrooms_of_a_record_that_states_none(around, beds, baths):
    wanted = [[None if n in LACKING else n + 1, n % 3 + 1] for n in range(8)]

    def body(n):
        counts = zip((beds, baths), wanted[n], strict=True)
        return around.format(*(form.format(count, s="s" * (count > 1)) if count else "" for form, count in counts))

    assert read_both_ways(body, {"bedrooms": "integer", "bathrooms": "integer"}) == [wanted, wanted]


def test_a_link_to_a_map_is_no_part_of_the_address():
    wanted = [[f"{n + 1} High Street, {CITIES[n]}"] for n in range(8)]
    form = "<dl><dt>Address<dd>{} <a href=/map>Show on map</a></dl>"
    assert read_both_ways(lambda n: form.format(*wanted[n]), {"address": "address"}) == [wanted, wanted]


def test_a_row_of_stars_is_counted():
    def body(n):
        stars = ["fa-star"] * (n % 4 + 1) + ["fa-star-half"] * (n % 2) + ["fa-star-o"] * 4
        return f"<div class=rating>{''.join(f'<i class={name}></i>' for name in stars[:5])}</div>"

    wanted = [[n % 4 + 1 + Decimal(n % 2) / 2] for n in range(8)]
    assert read_both_ways(body, {"rating": "number"}) == [wanted, wanted]


def test_a_feature_that_a_list_names_is_true_and_a_tick_is_an_answer():
    def body(n):
        return f"<ul><li>Garden{'<li>Balcony' * (n % 2)}<li>Cellar</ul><dl><dt>Lift<dd>{'✓' if n % 3 else '✗'}</dl>"

    wanted = [[n % 2 == 1 or None, n % 3 > 0] for n in range(8)]
    assert read_both_ways(body, {"balcony": "boolean", "lift": "boolean"}) == [wanted, wanted]


@pytest.mark.parametrize(
    "body",
    [
        lambda n: f"<ul><li class=yes>Garden<li class={'yes' if n % 2 else 'no'}>Balcony<li class=yes>Cellar</ul>",
        lambda n: f"<h4>{'Included' if n % 2 else 'Not included'}</h4><ul><li>Garden{'<li>Balcony' * (n != 1)}</ul>",
    ],
)
def test_a_feature_that_some_pages_deny_is_not_true_there(body):
    for records in read_both_ways(body, {"balcony": "boolean"}):
        assert [True] not in records[::2]


@pytest.mark.parametrize(
    "form", ["<table><tr><th>価格<td>{0}<td>万円</table>", "<p><span class=price>{0}</span><span>万円</span></p>"]
)
def test_a_unit_in_a_node_of_its_own_belongs_to_the_number(form):
    for records in read_both_ways(lambda n: form.format(n * 100 + 150), {"price": "money"}):
        assert [(price["amount"], price["currency"]) for (price,) in records] == [
            ((n * 100 + 150) * 10_000, "JPY") for n in range(8)
        ]


def test_a_label_that_spans_rows_has_a_value_in_each():
    def body(n):
        cast = f"<tr><th rowspan=2>Cast<td>{PEOPLE[n]}<tr><td>{PEOPLE[n - 1]}"
        return f"<table>{cast}<tr><th>Director<td>{PEOPLE[n - 3]}</table>"

    for records in read_both_ways(body, {"cast": {"type": "text", "many": True}, "director": "text"}):
        assert records == [[[PEOPLE[n], PEOPLE[n - 1]], PEOPLE[n - 3]] for n in range(8)]


@pytest.mark.parametrize(
    ("form", "names"), [("From: {} To: {}", ("origin", "destination")), ("{} → {}", ("from", "to"))]
)
def test_the_ends_of_a_journey_are_two_values(form, names):
    for records in read_both_ways(
        lambda n: f"<p>{form.format(CITIES[n], CITIES[n - 1])}</p>", dict.fromkeys(names, "text")
    ):
        assert records == [[CITIES[n], CITIES[n - 1]] for n in range(8)]


def test_a_label_goes_to_the_field_that_is_named_with_it():
    def body(n):
        return f"<dl><dt>Schedule<dd>{30 + n} hours<dt>Status<dd>{['Permanent', 'Temporary'][n % 2]}</dl>"

    for records in read_both_ways(body, {"employment_type": "text", "work_schedule": "text"}):
        assert records == [[["Permanent", "Temporary"][n % 2], f"{30 + n} hours"] for n in range(8)]


def test_a_label_may_have_its_explanation_in_a_tooltip():
    tip = "<span class=tip>?<span>Usually five weeks of rent, and never more than $5,000</span></span>"
    both = read_both_ways(lambda n: f"<dl><dt>Deposit {tip}<dd>${900 + n}<dt>Rent<dd>$700</dl>", {"deposit": "money"})
    assert [[deposit["amount"] for (deposit,) in records] for records in both] == [list(range(900, 908))] * 2


def test_a_role_may_follow_a_name_in_wide_brackets():
    authors, translators = ["山田太郎", "佐藤花子", "鈴木一郎"], ["田中実", "高橋愛"]
    own, _ = read_both_ways(
        lambda n: f"<p>{authors[n % 3]}（著）, {translators[n % 2]}（訳）</p>", {"author": "text", "translator": "text"}
    )
    assert own[7] == [authors[1], translators[1]]
