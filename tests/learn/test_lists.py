import pytest

from gleanery.learn.examples.example import Example
from tests.learn.sites import THINGS, amount, data, learned, page, pages, rows

PEOPLE = ["Ada Stone", "Ben Hale", "Cleo Marsh", "Dan Frost", "Eva Lind", "Finn Roth", "Gia Wren", "Hal Moss"]
SHOP = {"title": "text", "price": "money", "link": "url"}


def read(body, fields, **options):
    listing = page(body)
    return rows(learned([listing], fields, per_page="many", **options), listing)


def card(number, title=None):
    return (
        f'<div class=item><a href="/brand/{number % 3}">Maker {number % 3}</a>'
        f'<h3><a href="/p/{10 + number}" title="{THINGS[number]}">{title or THINGS[number]}</a></h3>'
        f'<p>${20 + number}.00</p><a href="/cart?add={number}">Buy</a></div>'
    )


def table(headings, lines):
    body = "".join(f"<tr><td>{'<td>'.join(map(str, line))}" for line in lines)
    return f"<table><tr><th>{'<th>'.join(headings)}{body}</table>"


def test_the_list_among_others_without_its_adverts_and_with_each_records_own_link():
    filters = "".join(f'<li><a href="/f/{n}">Up to ${n}0</a> ({n + 3})' for n in range(1, 13))
    cards = [card(number) for number in range(6)]
    cards.insert(2, '<div class=item><p><a href="https://ads.test/">Fly south this winter</a></p></div>')
    found = read(f"<ul>{filters}</ul><h1>Furniture</h1><div>{''.join(cards)}</div>", SHOP)
    assert [(row["title"], amount(row["price"]), row["link"]) for row in found] == [
        (THINGS[n], 20 + n, f"https://shop.test/p/{10 + n}") for n in range(6)
    ]


def test_rows_with_and_without_a_class_are_one_list():
    def row(n):
        kind, indent = (f" class=part-{n // 5}", "&nbsp;&nbsp;") if n % 5 > 2 else ("", "")
        name = f"{THINGS[n % 8]} {n}"
        text = f"Sold by {PEOPLE[n % 8]} since {1990 + n}."
        return f"<tr{kind}><td><td>{indent}<a href=/m/{n}><code>{name}</code></a><td><em>{text}</em>"

    found = read(f"<table>{''.join(map(row, range(30)))}</table>", {"name": "text", "description": "text"})
    assert [row["name"] for row in found] == [f"{THINGS[n % 8]} {n}" for n in range(30)]


def test_a_menu_is_unlikely_to_hold_the_records():
    menu = "".join(f'<li><a href="/c/{n}">{thing}</a>' for n, thing in enumerate(THINGS))
    about = learned([page(f"<ul>{menu}</ul><h1>About us</h1><p>We make things.</p>")], SHOP, per_page="many")
    listing = learned([page(f"<div>{''.join(map(card, range(6)))}</div>")], SHOP, per_page="many")
    assert (about.records.confidence or 0) < 0.3 < 0.7 < listing.records.confidence


def test_a_title_that_is_cut_short_is_read_whole():
    cards = "".join(card(n, f"{THINGS[n][:7]}..." if len(THINGS[n]) > 9 else None) for n in range(8))
    assert [row["title"] for row in read(f"<div>{cards}</div>", SHOP)] == THINGS


def test_all_tables_with_the_same_headings_in_any_order_of_columns():
    lines = [(thing, PEOPLE[n], 100 + 37 * n) for n, thing in enumerate(THINGS)]
    keys = table(["Key", "Action", "Mode"], [(f"F{n}", f"Open pane {n}", "any") for n in range(1, 10)])
    first = page(table(["Name", "Author", "Pages"], lines[:4]) + keys + table(["Name", "Author", "Pages"], lines[4:]))
    recipe = learned([first], {"name": "text", "author": "text", "pages": "integer"}, per_page="many")
    turned = page(keys + table(["Pages ▲", "Author", "Name"], [line[::-1] for line in lines]))
    for listing in (first, turned):
        assert [tuple(row.values()) for row in rows(recipe, listing)] == lines


def test_a_header_of_two_rows():
    header = "<tr><th rowspan=2>Name<th colspan=2>Home<th colspan=2>Away<tr><th>Wins<th>Losses<th>Wins<th>Losses"
    body = "".join(f"<tr><td>{who}<td>{n + 9}<td>{n % 3}<td>{17 - n}<td>{n % 5}" for n, who in enumerate(PEOPLE))
    found = read(f"<table>{header}{body}</table>", {"name": "text", "away_wins": "integer", "home_losses": "integer"})
    assert [tuple(row.values()) for row in found] == [(who, 17 - n, n % 3) for n, who in enumerate(PEOPLE)]


@pytest.mark.parametrize(
    ("whole", "section", "item"),
    [
        ("{}", "<h2>{}</h2><ul>{}</ul>", "<li><b>{}</b> <span class=speaker>{}</span></li>"),
        ("{}", "<h2>{}</h2>{}", "<h3>{}</h3><p class=speaker>{}</p>"),
        ("<table><tr><th>Title<th>Speaker{}</table>", "<tr><td colspan=2>{}{}", "<tr><td>{}<td>{}"),
    ],
)
def test_records_inherit_the_heading_of_their_section(whole, section, item):
    days = {"2031-05-04": range(3), "2031-05-05": range(3, 5), "2031-05-06": range(5, 8)}
    body = "".join(section.format(day, "".join(item.format(THINGS[n], PEOPLE[n]) for n in days[day])) for day in days)
    found = read(whole.format(body), {"title": "text", "speaker": "text", "date": "date"})
    assert [tuple(row.values()) for row in found] == [(THINGS[n], PEOPLE[n], day) for day in days for n in days[day]]


def test_a_schedules_cells_inherit_their_room_and_time():
    rooms, times = ["Main Hall", "Garden Room"], ["10:00", "11:00", "14:00", "15:30"]
    talks = [f"<td><h3>{THINGS[n]}</h3><p class=speaker>{PEOPLE[n]}</p>" for n in range(8)]
    body = "".join(f"<tr><th>{time}{talks[2 * n]}{talks[2 * n + 1]}" for n, time in enumerate(times))
    fields = {"title": "text", "speaker": "text", "room": "text", "time": "text"}
    found = read(f"<table><tr><th><th>{'<th>'.join(rooms)}{body}</table>", fields)
    assert [tuple(row.values()) for row in found] == [
        (THINGS[n], PEOPLE[n], rooms[n % 2], times[n // 2]) for n in range(8)
    ]


def test_rooms_inherit_from_their_building():
    buildings = {"Maple Court": [700, 820], "Harbour View": [950], "The Old Mill": [610, 640, 990]}
    body = "".join(
        f"<section><div><h2>{name}</h2><p>Near the station</p></div>"
        f"{table(['Rent', 'Area'], [(f'${rent}', f'{rent // 20} m²') for rent in rents])}</section>"
        for name, rents in buildings.items()
    )
    found = read(body, {"building": "text", "rent": "money", "area": "area"})
    assert [(row["building"], amount(row["rent"])) for row in found] == [
        (name, rent) for name, rents in buildings.items() for rent in rents
    ]


def test_an_example_chooses_between_two_lists():
    staff = "".join(f"<li><b>{who}</b> <i>Desk {n}</i>" for n, who in enumerate(PEOPLE[:3]))
    body = f"<div>{''.join(map(card, range(8)))}</div><ul>{staff}</ul>"
    found = read(body, {"name": "text"}, examples=[Example({"name": [PEOPLE[1]]}, page="0.html")])
    assert [row["name"] for row in found] == PEOPLE[:3]


def test_a_nested_list_may_have_one_item():
    site = pages(f"<p class=price>${30 + n}.50</p><p>Made by hand.</p>" for n in range(4))
    recipe = learned(site[:3], {"title": "text", "offers": {"many": True, "fields": {"price": "money"}}})
    assert [amount(offer["price"]) for offer in data(recipe, site[3])["offers"]] == [33.5]


def test_a_pages_own_author_and_date_are_not_its_one_review():
    site = pages(f"<dl><dt>Author<dd>{PEOPLE[n]}<dt>Date<dd>2031-05-0{n + 1}</dl>" for n in range(4))
    recipe = learned(site, {"title": "text", "reviews": {"many": True, "fields": {"author": "text", "date": "date"}}})
    assert data(recipe, site[0])["reviews"] == []


def test_an_old_price_is_blank_where_a_card_has_only_its_price():
    def offer(n):
        former = f"<del><span class=amount>${90 + n}.00</span></del> " * (n % 4 > 0)
        return f'<li><h3><a href="/p/{n}">{THINGS[n]}</a></h3><p>{former}<span class=amount>${20 + n}.00</span></p>'

    found = read(f"<ul>{''.join(map(offer, range(8)))}</ul>", {"title": "text", "price": "money", "old_price": "money"})
    assert [(amount(row["price"]), amount(row["old_price"])) for row in found] == [
        (20 + n, 90 + n if n % 4 else None) for n in range(8)
    ]


def test_a_filter_above_a_list_gives_its_records_no_value():
    bar = "<nav class=filter>Filter by year: <a href=/y/2025>2025</a> <a href=/y/2024>2024</a></nav>"
    films = "".join(f'<li><a href="/f/{n}">{THINGS[n]}</a> <span>({1980 + 3 * n})</span>' for n in range(8))
    found = read(f"{bar}<ul>{films}</ul>", {"title": "text", "year": "year"})
    assert [row["year"] for row in found] == [1980 + 3 * n for n in range(8)]


def test_a_cards_link_to_its_own_page_is_not_its_video_but_is_a_link_of_any_other_name():
    cards = f"<div>{''.join(map(card, range(8)))}</div>"
    first, *_ = read(cards, {"title": "text", "price": "money", "video": "url"})
    assert first["video"] != "https://shop.test/p/10"
    first, *_ = read(cards, {"title": "text", "price": "money", "product_url": "url"})
    assert first["product_url"] == "https://shop.test/p/10"


def dishes(numbers):
    return "".join(f"<div class=card><h4>{THINGS[n % 8]} {n}</h4><span>${n + 5}.50</span></div>" for n in numbers)


def test_a_list_is_read_in_all_its_sections_with_their_headings_of_any_rank():
    sections = (("h2", "Starters", range(4)), ("h3", "Soups", range(4, 9)), ("h3", "Desserts", range(9, 12)))
    body = "".join(f"<div><{tag}>{text}</{tag}><div class=grid>{dishes(of)}</div></div>" for tag, text, of in sections)
    found = read(f"<h1>Our food</h1>{body}", {"name": "text", "price": "money", "category": "text"})
    assert [row["category"] for row in found] == [text for _, text, numbers in sections for _ in numbers]


def test_cards_that_are_links_and_cards_that_are_not_are_one_list():
    cards = [
        f"<{tag} class=tile{href}><h3>{THINGS[n]}</h3><p>${20 + n}.00</p></{tag}>"
        for n in range(8)
        for tag, href in [("a", f" href=/p/{10 + n}") if n < 5 else ("div", "")]
    ]
    found = read(f"<div class=grid>{''.join(cards)}</div>", {"title": "text", "price": "money"})
    assert [row["title"] for row in found] == THINGS


def test_a_number_in_a_fields_name_picks_its_column():
    lines = [(thing, 30 + n, 55 + n, 80 + n) for n, thing in enumerate(THINGS)]
    fields = {"name": "text", "price_90_min": "money", "price_30_min": "money"}
    first, *_ = read(table(["Name", "30 min", "60 min", "90 min"], lines), fields)
    assert (amount(first["price_90_min"]), amount(first["price_30_min"])) == (80, 30)


def test_a_cards_own_link_is_no_link_for_registration():
    found = read(f"<div>{''.join(map(card, range(6)))}</div>", {"title": "text", "registration_url": "url"})
    assert not any("/p/" in (row["registration_url"] or "") for row in found)


PAPERS = [f"On the making of a {thing.lower()}{': a study' * (n % 2)}" for n, thing in enumerate(THINGS)]


@pytest.mark.parametrize(
    "citation",
    [
        "{person}, “{title},” {thing} Review, {year}. <a href=/{year}.pdf>PDF</a>",
        "{person} and J. Ek. {title}. {thing} Review, {year}. <a href=/{year}.pdf>PDF</a>",
        "M. Hu, <b>{person}</b> ({year}), {title}. <em>{thing} Review</em> 33, pp. 203-213.",
    ],
)
def test_a_citations_parts_are_known_by_its_form(citation):
    items = [citation.format(person=PEOPLE[n], title=it, thing=THINGS[n], year=2010 + n) for n, it in enumerate(PAPERS)]
    found = read(
        f"<ul><li>{'<li>'.join(items)}</ul>", {"title": "text", "authors": "text", "journal": "text", "year": "year"}
    )
    assert [row["title"] for row in found] == PAPERS
    assert [row["journal"] for row in found] == [f"{thing} Review" for thing in THINGS[: len(PAPERS)]]
    assert all(name in row["authors"] and len(row["authors"]) < 25 for name, row in zip(PEOPLE, found, strict=False))


def test_years_in_one_cell_are_the_items_of_a_list():
    seasons = [[str(year) for year in range(2026 - n % 3, 2027)] for n in range(8)]
    lines = [(name, ", ".join(years)) for name, years in zip(PEOPLE, seasons, strict=True)]
    found = read(table(["Name", "Seasons"], lines), {"name": "text", "seasons": {"type": "text", "many": True}})
    assert [row["seasons"] for row in found] == seasons


def test_a_column_that_few_rows_fill_is_found():
    lines = [
        (f"{THINGS[n % 8]} {n}", *((f"${n + 5}", "") if n not in (2, 3, 31, 44) else ("", "$9"))) for n in range(60)
    ]
    found = read(table(["Name", "Price", "Deposit"], lines), {"name": "text", "price": "money", "deposit": "money"})
    assert [n for n, row in enumerate(found) if row["deposit"]] == [2, 3, 31, 44]


def test_a_button_that_each_card_has_is_not_the_value_of_the_text_before_it():
    cards = (
        f'<li><h3><a href="/p/{n}">{thing}</a></h3><div><p>£{20 + n}.50</p><p class="availability">In stock</p>'
        "<form><button>Add to basket</button></form></div></li>"
        for n, thing in enumerate(THINGS)
    )
    listing = page(f"<h1>All</h1><ol>{''.join(cards)}</ol>")
    recipe = learned([listing], {"title": "text", "price": "money", "stock": "text"}, per_page="many")
    assert {row["stock"] for row in rows(recipe, listing)} == {"In stock"}


def test_a_header_of_plain_cells_may_have_numbered_headings():
    lines = [(name, 500 - 7 * n, 2950 + 31 * n % 90, 101 - n, 90 + n) for n, name in enumerate(PEOPLE)]
    body = table(["Name", "Total", "Club ID", "Round 1", "Round 2"], lines).replace("<th>", "<td>")
    found = read(body, {"name": "text", "total": "integer", "round_2": "integer"})
    assert [tuple(row.values()) for row in found] == [(line[0], line[1], line[4]) for line in lines]


def test_a_papers_venue_is_known_by_its_words():
    venues = [
        f"Proceedings of the {thing} Conference" if n % 2 else f"{thing} Journal, vol. {n}"
        for n, thing in enumerate(THINGS)
    ]
    items = (
        f"<li><h3>{title}</h3><div>{PEOPLE[n]}, J. Ek</div><div><span>{venues[n]}</span> · {2010 + n}</div>"
        for n, title in enumerate(PAPERS)
    )
    found = read(f"<ul>{''.join(items)}</ul>", {"title": "text", "authors": "text", "venue": "text"})
    assert [row["venue"] for row in found] == venues[: len(PAPERS)]
