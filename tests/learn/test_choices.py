"""Values that a page marks, offers in a menu, or shows with no words."""

import pytest

from tests.learn.sites import NAMES, THINGS, amount, data, learned, page, pages, rows

FEATURES = ["Wifi", "Pool", "Garden", "Sauna"]
SIZES = ["Small", "Medium", "Large"]
BRANDS = ["Vitra", "Muji", "Alessi"]


def read_all(body, fields):
    sample = pages(map(body, range(8)))
    recipe = learned(sample, {"title": "text", **fields})
    return [data(recipe, each) for each in sample]


def values_of(field, body, type="text"):
    return [record[field] for record in read_all(body, {field: type})]


def has(number, place):
    return (number + place) % 3 > 0


@pytest.mark.parametrize(
    ("present", "absent"),
    [
        ('<li><i class="fa fa-check"></i> {}', '<li><i class="fa fa-times"></i> {}'),
        ('<li class="feature">{}', '<li class="feature disabled">{}'),
        ('<li class="on">{}', '<li class="off">{}'),
        ("<li><input type=checkbox checked> {}", "<li><input type=checkbox> {}"),
        ("<li>✓ {}", "<li>✗ {}"),
    ],
)
def test_a_list_of_features_leaves_out_those_that_the_record_lacks(present, absent):
    def body(n):
        items = ((present if has(n, at) else absent).format(word) for at, word in enumerate(FEATURES))
        return f"<h2>Features</h2><ul>{''.join(items)}</ul>"

    wanted = [[word for at, word in enumerate(FEATURES) if has(n, at)] for n in range(8)]
    assert values_of("features", body, NAMES) == wanted


def test_a_checkbox_before_every_item_marks_none():
    def body(n):
        items = "".join(f"<li><input type=checkbox> {n + at} g {word}" for at, word in enumerate(("rice", "salt")))
        return f"<h2>Ingredients</h2><ul>{items}</ul>"

    assert values_of("ingredients", body, NAMES)[3] == ["3 g rice", "4 g salt"]


def test_a_step_with_a_time_is_not_crossed_out():
    def body(n):
        timed = f"Boil them for <span class=time>{n}5 minutes</span>."
        return f"<h2>Steps</h2><ol><li>Wash {n} leeks.<li>{timed}<li>Serve.</ol>"

    assert values_of("steps", body, NAMES)[1] == ["Wash 1 leeks.", "Boil them for 15 minutes.", "Serve."]


def test_a_feature_that_is_marked_as_lacking_is_false():
    def body(n):
        items = (f'<li class="{"yes" if has(n, at) else "no"}">{word}' for at, word in enumerate(FEATURES))
        return f"<ul>{''.join(items)}</ul>"

    assert values_of("pool", body, "boolean") == [has(n, 1) for n in range(8)]


@pytest.mark.parametrize("icons", [("fa fa-times", "fa fa-check"), ("icon-close", "icon-check-circle")])
def test_a_tick_or_a_cross_by_a_label_is_an_answer(icons):
    def body(n):
        return f'<table><tr><th>Balcony<td><i class="{icons[n % 2]}"></i><tr><th>Rooms<td>{n + 1}</table>'

    assert values_of("balcony", body, "boolean") == [False, True] * 4


@pytest.mark.parametrize(
    ("around", "option"),
    [
        ("<div>Difficulty: {}</div>", "<span class='level {}'>{}</span> "),
        ("<h3>Difficulty</h3><ul>{}</ul>", "<li class='{}'>{}"),
    ],
)
def test_of_a_scale_the_marked_step_is_the_value(around, option):
    levels = ["Easy", "Medium", "Hard"]

    def body(n):
        return around.format("".join(option.format("active" * (at == n % 3), it) for at, it in enumerate(levels)))

    assert values_of("difficulty", body) == [levels[n % 3] for n in range(8)]


def menu(label, options, selected=None):
    items = "".join(f"<option{' selected' * (option == selected)}>{option}" for option in options)
    return f"<label>{label}</label><select><option value=''>Choose an option{items}</select>"


def test_a_menus_options_are_a_list_and_the_selected_one_a_value():
    colours = ["Red", "Blue", "Green"]
    records = read_all(
        lambda n: menu("Size", SIZES[: 2 + n % 2]) + menu("Colour", colours, colours[n % 3]),
        {"sizes": NAMES, "colour": "text"},
    )
    assert [(each["sizes"], each["colour"]) for each in records[:2]] == [(SIZES[:2], "Red"), (SIZES, "Blue")]


@pytest.mark.parametrize(("action", "wanted"), [("/search", []), ("/cart/add", SIZES)])
def test_a_menu_that_every_page_has_is_the_records_only_in_an_order_form(action, wanted):
    assert values_of("sizes", lambda n: f"<form action={action}>{menu('Size', SIZES)}</form>", NAMES)[0] == wanted


@pytest.mark.parametrize("value", ['<a href="/b"><img src="/b.png" alt="{}"></a>', '<input readonly value="{}">'])
def test_a_picture_or_a_control_by_a_label_has_the_value(value):
    def body(n):
        return f"<dl><dt>Brand<dd>{value.format(BRANDS[n % 3])}<dt>Weight<dd>{n + 1} kg</dl>"

    assert values_of("brand", body) == [BRANDS[n % 3] for n in range(8)]


def test_a_cards_icons_are_a_list():
    allergens = ["Milk", "Egg", "Nuts", "Soy"]

    def card(n):
        icons = "".join(f'<img src="/{name}.png" alt="{name}">' for name in allergens[n % 3 :])
        return f"<li><h3>{THINGS[n]}</h3><div class=allergens>{icons}</div><p>${n + 3}.00</p></li>"

    menu = page(f"<ul>{''.join(map(card, range(8)))}</ul>")
    recipe = learned([menu], {"title": "text", "allergens": NAMES}, per_page="many")
    assert [row["allergens"] for row in rows(recipe, menu)] == [allergens[n % 3 :] for n in range(8)]


def test_the_width_of_a_strip_of_stars_is_a_rating_and_the_number_after_it_none():
    def body(n):
        return (
            f'<div class=rating><span class=stars><span style="width:{60 + n % 3 * 20}%"></span></span> ({n + 9})</div>'
        )

    assert values_of("rating", body, "number") == [3 + n % 3 for n in range(8)]


@pytest.mark.parametrize("hidden", ['class="hide"', 'style="display:none"'])
def test_of_two_states_in_a_template_the_one_that_shows_is_read(hidden):
    def body(n):
        is_out = n % 4 == 1
        return f"<div class=stock><b {hidden * is_out}>In stock</b><i {hidden * (not is_out)}>Out of stock</i></div>"

    assert values_of("availability", body) == ["In stock", "Out of stock", "In stock", "In stock"] * 2


@pytest.mark.parametrize(
    ("field", "markup", "wanted"),
    [
        ("availability", "<div>Sofort lieferbar</div>", "Sofort lieferbar"),
        ("availability", "<h2><span>Availability:</span> <span>In Stock</span></h2>", "In Stock"),
        ("employment_type", "<div><span>Full-time</span><span>Remote</span></div>", "Full-time"),
    ],
)
def test_a_fields_usual_value_is_found_though_every_page_has_it(field, markup, wanted):
    records = read_all(
        lambda n: f"{markup}<div><b>${n + 3}.00</b><s>${n + 9}.00</s></div>", {field: "text", "price": "money"}
    )
    assert (records[2][field], amount(records[2]["price"])) == (wanted, 5)
