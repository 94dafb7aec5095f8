"""Lists whose records don't all stand side by side in one markup."""

import pytest

from gleanery.recipe.file import recipe_from_text, recipe_to_text
from tests.learn.sites import PEOPLE, THINGS, TOWNS, amount, learned, page, rows

DISH = {"name": "text", "price": "money"}
DISHES = ["Onion Soup", "Green Salad", "Roast Chicken", "Fish Pie", "Bean Stew", "Lemon Tart", "Rice Pudding"]
DRINKS = ["Apple Juice", "Still Water", "House Wine", "Pale Ale", "Iced Tea"]


def read(body, fields):
    """Through a recipe's file, as a harvest reads."""
    listing = page(body)
    text = recipe_to_text(learned([listing], fields, per_page="many"))
    return rows(recipe_from_text(text, "recipe.yaml"), listing)


def priced(found):
    return [(row["name"], amount(row["price"])) for row in found]


def dishes(tag="div", names="dish"):
    return "".join(
        f"<{tag} class={names}><h3>{dish}</h3><p>With fresh {DISHES[-n].lower()}</p><b>${10 + n}.00</b></{tag}>"
        for n, dish in enumerate(DISHES)
    )


def drinks(name="{}", texts=DRINKS):
    lines = (f"<li><span>{name.format(text)}</span> <span>${2 + n}.00</span>" for n, text in enumerate(texts))
    return f"<ul>{''.join(lines)}</ul>"


def test_a_price_list_is_read_in_all_its_markups():
    found = read(f"<h1>Menu</h1><h2>Food</h2><div>{dishes()}</div><h2>Drinks</h2>{drinks()}", DISH)
    assert sorted(priced(found)) == sorted(
        [*zip(DISHES, range(10, 17), strict=True), *zip(DRINKS, range(2, 7), strict=True)]
    )


@pytest.mark.parametrize("beside", [drinks('<a href="/shop/{0}">{0}</a>'), drinks(texts=DISHES[:4])])
def test_teasers_and_the_same_dishes_again_are_no_further_list(beside):
    found = read(f"<h1>Menu</h1><div>{dishes()}</div><h2>Try these</h2>{beside}", DISH)
    assert [row["name"] for row in found] == DISHES


def test_a_table_with_other_headings_is_no_further_list():
    def table(headings, names):
        lines = "".join(f"<tr><td>{name}<td>A-{100 + n}<td>${10 + n}.00" for n, name in enumerate(names))
        return f"<table><tr><th>{'<th>'.join(headings)}{lines}</table>"

    body = table(("Name", "Article number", "Price"), THINGS) + table(("Drink", "Tap", "Per glass"), DRINKS)
    assert [row["name"] for row in read(f"<h1>Parts</h1>{body}", DISH | {"article_number": "text"})] == THINGS


@pytest.mark.parametrize(("tag", "names"), [("aside", "dish"), ("div", "menu-item")])
def test_records_may_have_the_tag_or_the_class_of_a_pages_frame(tag, names):
    listing = page(f"<h1>Lunch</h1><div class={names}s>{dishes(tag, names)}</div>")
    recipe = learned([listing], DISH, per_page="many")
    assert [row["name"] for row in rows(recipe, listing)] == DISHES
    assert recipe.records.confidence > 0.7


def test_a_list_with_no_links_is_as_sure_whether_or_not_the_schema_says_its_shape():
    listing = page(f"<h1>Lunch</h1>{drinks()}")
    told, found = (learned([listing], DISH, per_page=shape, is_list=True) for shape in ("many", None))
    assert found.records.confidence == told.records.confidence


def test_a_list_goes_on_through_numbered_and_plain_sections():
    def section(tag, numbers):
        books = "".join(f"<li><b>{THINGS[n % 8]} {n}</b> <i class=author>{PEOPLE[n % 7]}</i>" for n in numbers)
        return f"<div><h2>Read in {2000 + numbers[0]}</h2><{tag}>{books}</{tag}></div>"

    body = section("ol", range(8)) + section("ol", range(8, 16)) + section("ul", range(16, 22))
    assert len(read(f"<h1>Books</h1>{body}", {"title": "text", "author": "text"})) == 22


def test_records_that_stand_in_a_grid_and_again_in_a_list_are_read_once():
    def view(card):
        return "".join(f"<div class=cell>{card.format(n=n, name=name)}</div>" for n, name in enumerate(THINGS))

    grid = view('<h3><a href="/p/1{n}">{name}</a></h3><span class=price>$2{n}.00</span>')
    lines = view('<div class=side><h4><a href="/p/1{n}">{name}</a></h4><p>Made by hand</p></div><b>$2{n}.00</b>')
    found = read(f"<h1>Shop</h1><div class=view>{grid}</div><div class=view>{lines}</div>", DISH)
    assert priced(found) == list(zip(THINGS, range(20, 28), strict=True))


def test_a_record_with_no_page_has_its_name_where_the_others_have_a_link():
    def workshop(n):
        title = f'<a href="/w/{n}">{THINGS[n]}</a>' if n < 5 else THINGS[n]
        return f"<li>{title}<div>March {n + 1}, 2024 ({20 + n} participants)</div>"

    fields = {"title": "text", "date": "date", "participants": "integer", "url": "url"}
    found = read(f"<h1>Workshops</h1><ul>{''.join(map(workshop, range(8)))}</ul>", fields)
    assert [row["title"] for row in found] == THINGS


def test_a_link_around_only_a_picture_has_no_unlinked_twin():
    cards = "".join(
        f"<li>{f'<a href=/p/1{n}><img src=/{n}.jpg></a>' if n < 5 else f'/p/1{n}'}<h3>{name}</h3><b>${20 + n}.00</b>"
        for n, name in enumerate(THINGS)
    )
    assert priced(read(f"<h1>Shop</h1><ul>{cards}</ul>", DISH | {"link": "url"}))[0] == (THINGS[0], 20)


def test_a_button_is_no_value_of_a_field_that_the_cards_lack():
    cards = "".join(
        f'<li><a href="/p/1{n}"><img src=/{n}.jpg></a><h3>{name}</h3><b>${20 + n}.00</b>'
        f'<a class=button href="?add={n}">{"Notify me" if n == 3 else "Buy from stock"}</a>'
        for n, name in enumerate(THINGS)
    )
    found = read(f"<h1>Shop</h1><ul>{cards}</ul>", DISH | {"availability": "text", "link": "url"})
    assert [(row["name"], row["availability"]) for row in found] == [(name, None) for name in THINGS]


def test_a_cards_name_is_the_start_of_its_heading_of_any_rank():
    cards = "".join(
        f"<div class=tour><h1>{name} <span>A day out with {PEOPLE[n]} and lunch</span></h1><b>${20 + n}</b></div>"
        for n, name in enumerate(THINGS)
    )
    assert [row["name"] for row in read(f"<div>{cards}</div>", DISH)] == THINGS


def test_each_cell_of_a_layout_table_is_a_record():
    cells = [
        f"<td><table><tr><td><img src=/{n}.jpg><td><b>{name}</b><br><span class=city>{TOWNS[n % 6]}</span></table>"
        for n, name in enumerate(PEOPLE)
    ]
    table = "".join(f"<tr>{''.join(cells[at : at + 2])}" for at in range(0, 8, 2))
    found = read(f"<h1>Members</h1><table>{table}</table>", {"name": "text", "city": "text"})
    assert [row["name"] for row in found] == PEOPLE


def test_a_grid_with_no_rows_is_divided_by_the_number_of_its_headings():
    cells = "".join(f"<div>{dish}</div><div>{PEOPLE[n]}</div><div>${10 + n}.00</div>" for n, dish in enumerate(DISHES))
    found = read(f"<div><div>Name</div><div>Chef</div><div>Price</div>{cells}</div>", DISH | {"chef": "text"})
    assert (priced(found), [row["chef"] for row in found]) == ([*zip(DISHES, range(10, 17), strict=True)], PEOPLE[:7])


@pytest.mark.parametrize("tab", ["<a href='#{}'>{}</a>", "<button aria-controls='{}'>{}</button>"])
def test_the_tab_that_opens_a_records_panel_is_its_category(tab):
    tabs = f"<ul><li>{tab.format('one', 'Soft')}<li>{tab.format('two', 'Strong')}</ul>"
    panels = f"<div id=one>{drinks()}</div><div id=two>{drinks('Old {}')}</div>"
    assert [row["category"] for row in read(tabs + panels, DISH | {"category": "text"})] == ["Soft"] * 5 + [
        "Strong"
    ] * 5


@pytest.mark.parametrize(
    ("heading", "scale"), [("Price (€ thousands)", 1000), ("Price (£m)", 1_000_000), ("Price (m)", 1)]
)
def test_a_columns_heading_may_state_the_scale_of_its_amounts(heading, scale):
    body = "".join(f"<tr><td>{name}<td>{n + 3}" for n, name in enumerate(THINGS))
    assert priced(read(f"<table><tr><th>Name<th>{heading}{body}</table>", DISH))[0] == (THINGS[0], 3 * scale)


def test_a_calendars_leaf_with_no_spaces_is_a_date():
    leaf = "<li><h3>{}</h3><div class=date><span>Mar</span><span>{}</span><span>2025</span></div>"
    body = "".join(leaf.format(name, n + 8) for n, name in enumerate(THINGS))
    found = read(f"<ul>{body}</ul>", {"name": "text", "date": "date"})
    assert [row["date"] for row in found[1:3]] == ["2025-03-09", "2025-03-10"]


def test_a_table_whose_headings_come_twice_has_two_records_in_a_row():
    cells = [f"<td>{dish}<td>${10 + n}.00" for n, dish in enumerate(DISHES)]
    body = "".join(f"<tr>{''.join(cells[at : at + 2])}" for at in range(0, 7, 2))
    found = read(f"<table><tr><th>Name<th>Price<th>Name<th>Price{body}</table>", DISH)
    assert priced(found) == [*zip(DISHES, range(10, 17), strict=True)]


@pytest.mark.parametrize("rate", ["From $19{}/mo", "$3,00{} / m²"])
def test_a_rate_is_not_the_price_where_the_whole_price_stands_too(rate):
    body = "".join(f"<li><h3>{name}</h3><p>{rate.format(n)}</p><p>$25{n},000</p>" for n, name in enumerate(THINGS))
    assert priced(read(f"<ul>{body}</ul>", DISH))[1] == (THINGS[1], 251_000)


def test_a_columns_heading_may_state_the_currency():
    body = "".join(f"<tr><td>{name}<td>{n + 3}.50" for n, name in enumerate(THINGS))
    assert read(f"<table><tr><th>Name<th>Price (€) ▲{body}</table>", DISH)[0]["price"]["currency"] == "EUR"
