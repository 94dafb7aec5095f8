import pytest

from gleanery.learn.examples.example import Example
from gleanery.recipe import Recipe, Rule
from tests.learn.sites import THINGS, amount, data, learned, page, pages, rows, schema_of

ACTORS = ["Ada Stone", "Ben Hale", "Cleo Marsh", "Dan Frost", "Eva Lind", "Finn Roth", "Gia Wren", "Hal Moss"]
ROLES = ["The Pilot", "Mother", "A Stranger", "Captain Reed", "The Clerk", "Young Tom", "Narrator", "The Judge"]
CAST = {
    "title": "text",
    "cast": {"many": True, "key": ["url"], "fields": {"name": "text", "url": "url", "role": {"on_link": True}}},
}
CAST_LAYOUTS = {
    "list": (
        "<ul>{}</ul>",
        '<li><a href="/a/{n}">{name}</a> {role}</li>',
        "<span>{}</span>",
        '<li class="ad">Tickets!</li>',
    ),
    "table": (
        "<table><tr><th>Actor</th><th>Role</th></tr>{}</table>",
        '<tr><td><a href="/a/{n}">{name}</a></td><td>{role}</td></tr>',
        "{}",
        "<tr><td colspan=2>Tickets!</td></tr>",
    ),
    "cards": (
        '<div class="people">{}</div>',
        '<div class="card"><a href="/a/{n}"><img src="/{n}.jpg"></a><h3><a href="/a/{n}">{name}</a></h3>{role}</div>',
        '<p class="character">{}</p>',
        '<div class="promo"><a href="/buy">Tickets!</a></div>',
    ),
    "dl": ("<dl>{}</dl>", '<dt><a href="/a/{n}">{name}</a></dt>{role}', "<dd>{}</dd>", ""),
}


def film(layout, start, *, gaps=False):
    outer, item, role, advertisement = CAST_LAYOUTS[layout]
    items = [
        item.format(n=n, name=ACTORS[n], role="" if gaps and n == start + 1 else role.format(ROLES[n]))
        for n in range(start, start + 3)
    ]
    items.insert(1, advertisement if gaps else "")
    others = "".join(f'<li><a href="/p/{n}">{THINGS[n]}</a></li>' for n in range(start + 1, start + 4))
    return f"<h2>Cast</h2>{outer.format(''.join(items))}<h2>Similar films</h2><ol>{others}</ol>"


@pytest.mark.parametrize("layout", CAST_LAYOUTS)
def test_a_missing_role_and_an_advertisement_shift_nothing(layout):
    site = pages(film(layout, start, gaps=start % 2 == 0) for start in range(5))
    assert data(learned(site[:4], CAST), site[4])["cast"] == [
        {"name": "Eva Lind", "url": "https://shop.test/a/4", "role": "The Clerk"},
        {"name": "Finn Roth", "url": "https://shop.test/a/5", "role": None},
        {"name": "Gia Wren", "url": "https://shop.test/a/6", "role": "Narrator"},
    ]


def test_a_site_without_the_nested_record_gives_none():
    others = "".join(f'<li><a href="/p/{n}">{name}</a></li>' for n, name in enumerate(THINGS[:4]))
    site = pages(f"<p>A film of {1990 + n}.</p><h2>Similar films</h2><ul>{others}</ul>" for n in range(3))
    assert learned(site, CAST).fields["cast"].is_blank


def test_rows_without_a_wrapper():
    listing = page(
        "<table><tr><td>Lamp</td></tr><tr><td>$9</td></tr><tr><td>Desk</td></tr><tr><td>$80</td></tr></table>"
    )
    recipe = learned([listing], {"name": "text", "price": "money"}, per_page="many")
    assert [(row["name"], amount(row["price"])) for row in rows(recipe, listing)] == [("Lamp", 9), ("Desk", 80)]


@pytest.mark.parametrize("header", ["", "<tr><th>Wood</th><th>Size</th></tr>"])
def test_a_cell_that_spans_rows_is_in_each(header):
    listing = page(f"<table>{header}<tr><th rowspan=2>Oak</th><td>S</td></tr><tr><td>L</td></tr></table>")
    recipe = learned([listing], {"wood": "text", "size": "text"}, per_page="many")
    assert rows(recipe, listing) == [{"wood": "Oak", "size": "S"}, {"wood": "Oak", "size": "L"}]


def test_a_table_is_read_by_its_headers():
    lines = [("Leeds", 1893, 812), ("York", 1212, 208), ("Bath", 1590, 101)]
    body = "".join(f"<tr><td>{people}</td><td>{town}</td><td>{year}</td></tr>" for town, year, people in lines)
    listing = page(f"<table><thead><tr><th>Population<th>Town<th>Founded</thead><tbody>{body}</tbody></table>")
    recipe = learned([listing], {"town": "text", "founded": "year", "population": "integer"}, per_page="many")
    assert [tuple(row.values()) for row in rows(recipe, listing)] == lines


def test_records_three_deep_with_a_record_of_one():
    def album(n):
        tracks = "".join(f'<li class="track"><b>Song {n}{k}</b> <i>{k + 2} min 3{n} sec</i></li>' for k in range(2))
        artist = f'<p>by <a class="artist" href="/a/{n}">{ACTORS[n]}</a></p>'
        return f'<div class="album"><h2><a href="/b/{n}">{THINGS[n]}</a></h2>{artist}<ul>{tracks}</ul></div>'

    listings = [page("".join(map(album, range(start, start + 3)))) for start in (0, 3)]
    fields = {
        "title": "text",
        "artist": {"fields": {"name": "text", "url": "url"}},
        "tracks": {"many": True, "fields": {"name": "text", "length": "duration"}},
    }
    assert rows(learned(listings[:1], fields, per_page="many"), listings[1])[1] == {
        "title": THINGS[4],
        "artist": {"name": ACTORS[4], "url": "https://shop.test/a/4"},
        "tracks": [{"name": "Song 40", "length": "PT2M34S"}, {"name": "Song 41", "length": "PT3M34S"}],
    }


def test_a_record_of_one_on_a_page():
    site = pages(f'<dl><dt>Director</dt><dd><a href="/a/{n}">{ACTORS[n]}</a></dd></dl>' for n in range(4))
    director = {"key": ["url"], "fields": {"name": "text", "url": {"type": "url", "follow": True}, "born": "date"}}
    found = data(learned(site[:3], {"title": "text", "director": director}), site[3])
    assert found == {"title": THINGS[3], "director": {"name": ACTORS[3], "url": "https://shop.test/a/3", "born": None}}


def test_an_example_settles_nested_fields_that_nothing_names():
    def body(start):
        items = "".join(
            f"<li><i>{ACTORS[n]}</i><i>{ROLES[n]}</i><i>{THINGS[n]}</i></li>" for n in range(start, start + 3)
        )
        return f"<ul>{items}</ul>"

    site = pages(map(body, range(4)))
    example = Example({"parts": [{"first": [THINGS[0]], "second": [ROLES[0]]}]}, page="0.html")
    recipe = learned(
        site[:3], {"parts": {"many": True, "fields": {"first": "text", "second": "text"}}}, examples=[example]
    )
    assert data(recipe, site[3])["parts"] == [{"first": THINGS[n], "second": ROLES[n]} for n in (3, 4, 5)]


def test_traits_are_pairs_of_name_and_value():
    def body(n):
        traits = [
            ("Background", ["Blue", "Red", "Gold"][n]),
            ("Eyes", ["Sleepy", "Laser", "Wide"][n]),
            ("Hat", f"Cap {n}"),
        ]
        items = "".join(
            f"<div class=trait><small>{name}</small><strong>{value}</strong></div>" for name, value in traits
        )
        return f"<p class=price>0.04{n} ETH</p><h2>Traits</h2><div>{items}</div>"

    site = pages(map(body, range(3)))
    assert data(learned(site, "nft"), site[1])["traits"][1] == {"name": "Eyes", "value": "Laser"}


def test_a_pinned_rule_within_a_block_keeps_its_block():
    site = pages(film("table", start) for start in range(4))
    block = Rule(xpath="//tr[td]", confidence=0.5, fields={"role": Rule(xpath="./td[1]", pinned=True)})
    relearned = learned(site, CAST, previous=Recipe(schema_of(CAST), {"cast": block}))
    assert relearned.fields["cast"].xpath == "//tr[td]"
    assert data(relearned, site[0])["cast"][0] == {"name": ACTORS[0], "url": "https://shop.test/a/0", "role": ACTORS[0]}


def test_terms_and_their_definitions_under_their_own_heading():
    def terms(words):
        meaning = "<p>This sets the <code>{0}</code> of the thing.</p><p>It has no default.</p>"
        return "<dl>" + "".join(f"<dt><b>{word}</b></dt><dd>{meaning.format(word)}</dd>" for word in words) + "</dl>"

    def body(n):
        options = f"<div><h2>Options</h2>{terms(['name', *ROLES[n : n + 2]])}</div>" * (n != 2)
        return f"{options}<div><h2>Errors</h2>{terms(ACTORS[n : n + 3])}</div>"

    site = pages(map(body, range(5)))
    options = {"many": True, "fields": {"name": "text", "description": "text"}}
    recipe = learned(site[:4], {"title": "text", "options": options})
    assert data(recipe, site[4])["options"] == [
        {"name": word, "description": f"This sets the {word} of the thing. It has no default."}
        for word in ("name", *ROLES[4:6])
    ]
    assert data(recipe, site[2])["options"] == []


@pytest.mark.parametrize(
    "form",
    [
        ("<ul>{}</ul>", "<li>{name} as {role}"),
        ("<ul>{}</ul>", "<li><a href=/a>{name}</a> as {role}"),
        ("<ul>{}</ul>", "<li>{name} ({role})"),
        ("<p>{}</p>", "{name} - {role}<br>"),
    ],
)
def test_an_items_line_is_divided_between_its_fields(form):
    casts = [[{"name": ACTORS[at % 8], "role": ROLES[at % 8]} for at in range(n, n + 2 + n % 3)] for n in range(8)]
    films = pages(["<h2>Cast</h2>" + form[0].format("".join(form[1].format(**it) for it in cast)) for cast in casts])
    recipe = learned(films[:6], {"title": "text", "cast": {"many": True, "fields": {"name": "text", "role": "text"}}})
    assert [data(recipe, film)["cast"] for film in films] == casts


def test_opening_hours_have_two_times_in_one_cell():
    days = ["Monday", "Tuesday", "Wednesday", "Thursday"]
    hours = [
        [
            {"day": day, "opens": f"0{7 + (n + at) % 3}:00", "closes": f"{17 + (n + at) % 4}:30"}
            for at, day in enumerate(days)
        ]
        for n in range(6)
    ]
    lines = ("".join("<tr><th>{day}<td>{opens} - {closes}".format(**it) for it in week) for week in hours)
    shops = pages([f"<h2>Opening hours</h2><table>{each}</table>" for each in lines])
    fields = {"day": "text", "opens": "time", "closes": "time"}
    recipe = learned(shops[:5], {"title": "text", "hours": {"many": True, "fields": fields}})
    assert [data(recipe, shop)["hours"] for shop in shops] == hours
