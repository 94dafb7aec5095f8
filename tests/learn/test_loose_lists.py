"""Lists as people write them by hand: no element around a record, or a header that is built like one."""

import pytest

from tests.learn.sites import PEOPLE, THINGS, amount, learned, page, rows

CITIES = ["Leeds", "Bristol", "Oxford"]
GROUPS = [range(3), range(3, 6), range(6, 8)]


def read(html, **fields):
    listing = page(f"<h1>All</h1><p>Here is everything that we have published so far.</p>{html}")
    records = rows(learned([listing], {"title": "text", **fields}, per_page="many"), listing)
    return [[amount(value) if isinstance(value, dict) else value for value in record.values()] for record in records]


def items(form, numbers=range(8)):
    return "".join(
        form.format(n=n, title=THINGS[n], author=PEOPLE[n], date=f"March {n + 2}, 2020", price=f"${n + 10}")
        for n in numbers
    )


@pytest.mark.parametrize(
    ("tag", "form"),
    [
        ("div", "<h3>{title}</h3>by {author}, {date}"),
        ("div", "<b>{title}</b><br>{author}<br>{date}<br><br>"),
        ("div", "{date}: <a href=/x/{n}>{title}</a> by {author}<br>"),
        ("div", "{date}<br><b>{title}</b><br>{author}<br><br>"),
        ("div", "{date}<h3>{title}</h3>{author}<hr>"),
        ("div", "<a href=/x/{n}>{title}</a> - {author} ({date})<br>"),
        ("div", "<p>{date}</p><h3>{title}</h3><p>{author}</p>"),
        ("div", "<p class=a>{date}</p><p class=b>{author}</p><h3>{title}</h3>"),
        ("div", "<p><b>{title}</b></p><p>{author}</p><p>{date}</p><p>&nbsp;</p>"),
        ("div", "<b>Title:</b> {title}<br><b>Author:</b> {author}<br><b>Date:</b> {date}<hr>"),
        ("div", "<p>Title: {title}</p><p>Author: {author}</p><p>Date: {date}</p>"),
        ("dl", "<dt>Title<dd>{title}<dt>Author<dd>{author}<dt>Date<dd>{date}"),
        ("ul", "<li>{author}. <i>{title}</i>. {date}."),
        ("ul", "<li>{date} - {author}: {title}"),
        ("ul", "<li>{author} – {title} ({date})"),
        ("p", "{title}, {author}, {date}<br>"),
        ("p", "{title}<br>{author}<br>{date}<br><br>"),
        ("div", "{title}<br>{author}<br>{date}<hr>"),
    ],
)
def test_each_record_gets_its_own_values_and_not_its_neighbours(tag, form):
    wanted = [[THINGS[n], PEOPLE[n], f"2020-03-0{n + 2}"] for n in range(8)]
    assert read(f"<{tag}>{items(form)}</{tag}>", author="text", date="date") == wanted


def test_a_picture_over_a_heading_is_that_records():
    found = read(items("<img src=/{n}.jpg><h3>{title}</h3><p>{author}</p>"), author="text", image="image")
    assert found == [[THINGS[n], PEOPLE[n], f"https://shop.test/{n}.jpg"] for n in range(8)]


ROW, HEADER = "<tr><td>{title}<td>{author}<td>{price}", "<tr><td>Title<td>Author<td>Price"
CARD = "<div class=card><h3><a href=/p/{n}>{title}</a></h3><p>{author}</p><p>{price}</p></div>"
LINE = "<div class=row><div>{title}</div><div>{author}</div><div>{price}</div></div>"


@pytest.mark.parametrize(
    "html",
    [
        f"<table>{HEADER}{items(ROW, range(4))}{HEADER}{items(ROW, range(4, 8))}</table>",
        f"<table>{HEADER.replace('td', 'th')}{items(ROW)}<tr><td colspan=2>Total<td>$108</table>",
        f"<div>{LINE.format(title='Title', author='Author', price='Price')}{items(LINE)}</div>",
        f"<div>{items(CARD)}{CARD.format(n='', title='{{title}}', author='{{author}}', price='{{price}}')}</div>",
    ],
    ids=["a header again", "a total", "a header of blocks", "a script's template"],
)
def test_a_block_that_is_only_built_like_a_record_is_none(html):
    assert read(html, author="text", price="money") == [[THINGS[n], PEOPLE[n], n + 10] for n in range(8)]


@pytest.mark.parametrize(
    "form", ["<li>{title} {price}", "<li>{title} ........ {price}", "<li>1{n}. {title} <b>{price}</b>"]
)
def test_a_name_has_neither_its_price_nor_its_number(form):
    assert read(f"<ul>{items(form)}</ul>", price="money") == [[THINGS[n], n + 10] for n in range(8)]


def test_a_badge_is_no_part_of_a_title_though_a_title_may_start_with_its_word():
    titles = ["New York Lamp", *THINGS[1:]]
    badged = (f"{'<span class=badge>New</span> ' * (n % 3 == 1)}{title}" for n, title in enumerate(titles))
    cards = (CARD.format(n=n, title=title, author=PEOPLE[n], price=f"${n + 10}") for n, title in enumerate(badged))
    assert read(f"<div>{''.join(cards)}</div>", price="money") == [[title, n + 10] for n, title in enumerate(titles)]


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><th>Title<th>Author<th>Price<th>City"
        + "".join(f"{items(ROW, [n])}<td>{'〃' if n % 3 else CITIES[n // 3]}" for n in range(8))
        + "</table>",
        "<ul>"
        + "".join(
            f"<li>{city}<ul>{items('<li>{title} | {price}', of)}</ul>" for city, of in zip(CITIES, GROUPS, strict=True)
        )
        + "</ul>",
        "".join(
            f"<details><summary>{city} ({len(of)})</summary>{items(CARD, of)}</details>"
            for city, of in zip(CITIES, GROUPS, strict=True)
        ),
    ],
    ids=["a ditto mark", "an outer item", "a heading with a count"],
)
def test_a_value_that_is_stated_once_is_that_of_its_whole_group(html):
    assert read(html, price="money", city="text") == [[THINGS[n], n + 10, CITIES[n // 3]] for n in range(8)]


@pytest.mark.parametrize(
    ("heading", "day"), [("202{}", "Mar 1{n}"), ("March 202{}", "1{n}th"), ("202{}年", "3月1{n}日")]
)
def test_a_day_gets_its_year_from_the_heading(heading, day):
    form = f"<li><span>{day}</span> <a href=/p/{{n}}>{{title}}</a>"
    html = "".join(f"<h2>{heading.format(at)}</h2><ul>{items(form, of)}</ul>" for at, of in enumerate(GROUPS))
    assert read(html, date="date") == [[THINGS[n], f"202{n // 3}-03-1{n}"] for n in range(8)]


def test_wrapped_cards_of_a_rarer_class_are_records_too():
    def row(n):
        card = items(CARD, [n]).replace("=card", f'="card talk-{"short" if n % 4 == 3 else "long"}"')
        return f"<div class=row><div class=side>Talk</div>{card}</div>"

    found = read(f"<section>{''.join(map(row, range(8)))}</section>", author="text", price="money")
    assert found == [[THINGS[n], PEOPLE[n], n + 10] for n in range(8)]


def test_plain_lines_inherit_the_heading_over_them():
    sections = (
        f"<h2>{city}</h2>{items('{title} - {price}<br>', group)}" for city, group in zip(CITIES, GROUPS, strict=True)
    )
    found = read(f"<div>{''.join(sections)}</div>", price="money", city="text")
    assert found == [[THINGS[n], n + 10, CITIES[n // 3]] for n in range(8)]


@pytest.mark.parametrize("head", ["<tr><th>Title" + items("<td>{title}"), "<tr><td>" + items("<th>{title}")])
def test_a_table_may_have_a_record_in_each_column(head):
    table = f"<table>{head}<tr><th>Author{items('<td>{author}')}<tr><th>Price{items('<td>{price}')}</table>"
    assert read(table, author="text", price="money") == [[THINGS[n], PEOPLE[n], n + 10] for n in range(8)]


def test_a_badge_over_some_headings_shifts_nothing():
    card = "<h3><a href=/p/{n}>{title}</a></h3><p>{author}</p><p>{price}</p>"
    cards = "".join(f"<div class=card>{'<p>New</p>' * (n % 3 == 1)}{items(card, [n])}</div>" for n in range(8))
    assert read(f"<div>{cards}</div>", author="text", price="money") == [
        [THINGS[n], PEOPLE[n], n + 10] for n in range(8)
    ]


def test_sections_may_be_headed_by_first_rank_headings_and_named_in_a_menu_too():
    kinds, card = ["Lighting", "Storage", "Seating"], "<div class=item><b>{title}</b> <span>{price}</span></div>"
    menu = "".join(f"<li class=category><a href=#>{kind}</a>" for kind in kinds)
    sections = (
        f"<div><div class=top><h1>{kind}</h1></div><div class=row>{items(card, group)}</div></div>"
        for kind, group in zip(kinds, GROUPS, strict=True)
    )
    found = read(f"<div><nav><ul>{menu}</ul></nav></div>{''.join(sections)}", price="money", category="text")
    assert found == [[THINGS[n], n + 10, kinds[n // 3]] for n in range(8)]


def test_a_sidebar_with_the_lists_own_markup_is_left_out():
    card = "<div class=card><h3>{title}</h3><p>by {author}</p><p>{price}</p></div>"
    side = items(card.replace("<p>by {author}</p>", ""), range(3))
    found = read(f"<div>{items(card)}</div><aside><h2>Top sellers</h2>{side}</aside>", author="text", price="money")
    assert found == [[THINGS[n], PEOPLE[n], n + 10] for n in range(8)]
