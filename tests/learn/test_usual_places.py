"""Fields that pages leave without a label, and that readers know by their place."""

import pytest

from gleanery.learn.align.layouts import by_layout
from gleanery.learn.learner import learn_recipe
from gleanery.page import Page
from tests.learn.sites import (
    NAMES,
    PEOPLE,
    THINGS,
    TOWNS,
    amount,
    data,
    learned,
    page,
    pages,
    read_unseen,
    rows,
    schema_of,
)

ROOMS = ["Lighting", "Office", "Floors", "Storage", "Decor", "Seating"]
JOBS = ["Head of Research", "Data Analyst", "Office Manager", "Software Engineer", "Sales Director", "Accountant"]
TEXT = "<p>The {0} is made by hand in a small workshop, from wood that has dried for two years. No {0} is alike.</p>"


def read_whole(body, fields, titles=THINGS, **keys):
    *sample, unseen = [page(body(n), f"{titles[n]} | Example", number=n) for n in range(6)]
    return data(learn_recipe(sample, schema_of(fields, per_page="one", **keys)), unseen)


@pytest.mark.parametrize(
    "trail",
    [
        "<div><a href=/>Home</a> › <a href=/all>Shop</a> › {middle}<a href=/c>{room}</a> › {title}</div>",
        "<ol class=crumbs><li><a href=/>Home</a><li>{middle}<li><a href=/c>{room}</a><li><a href=#>{title}</a></ol>",
    ],
)
def test_a_category_is_the_last_crumb_however_long_the_trail(trail):
    def body(n):
        middle = "<a href=/m>Indoors</a> › " * (n % 2)
        return f"{trail.format(middle=middle, room=ROOMS[n], title=THINGS[n])}<h1>{THINGS[n]}</h1>"

    assert read_whole(body, {"title": "text", "category": "text"}) == {"title": THINGS[5], "category": ROOMS[5]}


def test_a_crumb_that_every_record_has_is_no_category():
    trail = "<div class=breadcrumb><a href=/>Home</a> › <a href=/all>Books</a> › {0}</div><h1>{0}</h1>"
    assert read_whole(lambda n: trail.format(THINGS[n]), {"title": "text", "category": "text"})["category"] is None


def test_the_line_under_a_persons_name_is_their_role():
    def body(n):
        return f"<h1>{PEOPLE[n]}</h1><h3>{JOBS[n]}</h3><div>{TEXT.format(THINGS[n])}</div>"

    got = read_whole(body, {"name": "text", "role": "text", "bio": "text"}, PEOPLE, name="person")
    assert (got["name"], got["role"], got["bio"][:8]) == (PEOPLE[5], JOBS[5], "The Line")


def test_a_summary_is_the_line_under_the_headline_and_a_description_the_long_text():
    def body(n):
        return f"<p class=x>A plain {THINGS[n].lower()} for small rooms</p><div>{TEXT.format(THINGS[n]) * 3}</div>"

    got = read_unseen(body, {"summary": "text", "description": "text"})
    assert got["summary"] == "A plain linen chair for small rooms"
    assert got["description"].count("workshop") == 3


def test_a_headings_number_is_a_field_of_its_own():
    titles = [f"No. 2019-{n + 1}. On the sale of the {THINGS[n].lower()}" for n in range(6)]
    fields = {"number": "text", "title": "text", "effective_date": "date"}
    got = read_whole(lambda n: f"<h1>{titles[n]}</h1><p>Effective: March {n + 3}, 2020</p>", fields, titles)
    assert (got["number"], got["effective_date"]) == ("2019-6", "2020-03-08")


def test_a_struck_price_is_the_former_one():
    fields = {"price": "money", "original_price": "money"}
    got = read_unseen(lambda n: f"<p class=price><del>${90 + n}.00</del> <ins>${40 + n}.00</ins></p>", fields)
    assert (amount(got["price"]), amount(got["original_price"])) == (45, 95)


def test_ingredients_and_steps_need_no_heading():
    def body(n):
        parts = "".join(f"<li>{n + at + 1}00 g {food}" for at, food in enumerate(("flour", "sugar", "butter", "nuts")))
        steps = "".join(f"<li>{verb} it all for {n + 2} minutes, then let it rest." for verb in ("Mix", "Bake", "Cool"))
        return f"<ul>{parts}</ul><ol>{steps}</ol>"

    got = read_unseen(body, {"ingredients": NAMES, "steps": NAMES})
    assert (got["ingredients"][0], len(got["ingredients"])) == ("600 g flour", 4)
    assert [step.split()[0] for step in got["steps"]] == ["Mix", "Bake", "Cool"]


def test_a_labelled_value_goes_on_past_a_link():
    got = read_unseen(
        lambda n: f"<h3>Origin</h3><p>{ROOMS[n]} County → <a href=/t>{TOWNS[n]}</a></p>", {"origin": "text"}
    )
    assert got["origin"] == f"Seating County → {TOWNS[5]}"


def test_a_list_of_authors_has_those_that_stand_out_and_the_others():
    def body(n):
        others = ", ".join(f"<span><a href=/a>{name}</a></span>" for name in PEOPLE[n + 1 : n + 3])
        return f"<div><span class=author-own><a href=/a>{PEOPLE[0]}</a></span>, {others}</div>"

    assert read_unseen(body, {"authors": NAMES})["authors"] == [PEOPLE[0], *PEOPLE[6:]]


def test_a_label_typed_without_its_accents_is_known():
    facts = "<ul><li><b>Dormitorios</b> <span>{}</span><li><b>Banos</b> <span>{}</span></ul>"
    *sample, unseen = pages([facts.format(n + 2, n % 3 + 1) for n in range(6)], lang="es")
    got = data(learned(sample, {"title": "text", "bedrooms": "integer", "bathrooms": "integer"}), unseen)
    assert (got["bedrooms"], got["bathrooms"]) == (7, 3)


def test_a_cards_price_is_not_also_a_text_field_that_the_card_lacks():
    cards = "".join(
        f"<li><h2><a href=/p/{n}>{thing}</a></h2><h3>${40 + n}<span>/Per Day</span></h3></li>"
        for n, thing in enumerate(THINGS)
    )
    listed = page(f"<ul>{cards}</ul>")
    got = rows(learned([listed], {"name": "text", "price": "money", "fuel": "text"}, per_page="many"), listed)
    assert [(amount(row["price"]), row["fuel"]) for row in got] == [(40 + n, None) for n in range(8)]


def test_a_long_page_of_the_same_template_is_no_layout_of_its_own():
    parts = "".join(f"<div id=part{letter}{other}>Text</div>" for letter in "abcdefgh" for other in "stuvwxyz")
    frame = "".join(f"<div class=box{letter}>Text</div>" for letter in "abcdefghijklmnop")
    assert by_layout(pages([frame, frame, frame + parts])) == [[0, 1, 2]]
    other = frame.replace("box", "tile") + frame.replace("box", "card")
    assert by_layout(pages([frame, frame, other])) == [[0, 1], [2]]


def test_labels_in_one_block_name_the_values_in_the_block_beside_it():
    def body(n):
        labels = "".join(f"<div>{label}</div>" for label in ("Designer", "Origin", "Department", "Remarks"))
        values = "".join(f"<div>{value}</div>" for value in (PEOPLE[n], TOWNS[n], ROOMS[n], "None so far"))
        return f"<div>{labels}</div><div><div>{values}</div></div>"

    got = read_unseen(body, {"designer": "text", "origin": "text", "department": "text"})
    assert [got["designer"], got["origin"], got["department"]] == [PEOPLE[5], TOWNS[5], ROOMS[5]]


def test_a_tab_that_some_pages_lack_is_found_by_its_own_name():
    def body(n):
        own = f"<div class=panel id=tab-description>{TEXT.format(THINGS[n])}</div>" * (n % 3 > 0)
        return f"{own}<div class=panel id=tab-reviews><p>There are no reviews yet.</p></div>"

    sample = pages([body(n) for n in range(6)])
    recipe = learned(sample, {"title": "text", "description": "text"})
    assert [bool(data(recipe, each)["description"]) for each in sample] == [False, True, True] * 2


def test_the_footer_of_the_records_own_article_is_no_boilerplate():
    def body(n):
        tags = "".join(f"<li><a href=/t>{tag}</a>" for tag in (ROOMS[n], TOWNS[n][:5]))
        return f"<article><h1>{THINGS[n]}</h1><footer><ul class=tags>{tags}</ul></footer></article>"

    assert read_whole(body, {"title": "text", "tags": NAMES})["tags"] == [ROOMS[5], "Salem"]


def test_a_misspelled_label_a_value_that_never_changes_and_an_email_as_text():
    def body(n):
        rows = {"Manufactuer": PEOPLE[n], "Skill level": "All levels", "Write to": f"desk{n}@shop.test"}
        return "<dl>" + "".join(f"<dt>{label}<dd>{value}" for label, value in rows.items()) + "</dl>"

    found = read_unseen(body, {"manufacturer": "text", "level": "text", "email": "text"})
    assert [found[name] for name in ("manufacturer", "level", "email")] == [PEOPLE[5], "All levels", "desk5@shop.test"]


def test_a_range_of_days_gives_a_start_and_an_end():
    def body(n):
        return f"<p>Dates: {3 + n}–{9 + n} May 2024</p>{TEXT.format(THINGS[n])}"

    read = read_unseen(body, {"start_date": "date", "end_date": "date"})
    assert (read["start_date"], read["end_date"]) == ("2024-05-08", "2024-05-14")


def test_single_days_give_no_end():
    read = read_unseen(lambda n: f"<p>Date: {3 + n} May 2024</p>", {"start_date": "date", "end_date": "date"})
    assert (read["start_date"], read["end_date"]) == ("2024-05-08", None)


@pytest.mark.parametrize("heading", ["#{} {}", "{1} No. {0}", "第{}回 {}"])
def test_a_sign_in_the_headline_marks_the_records_number_and_no_count(heading):
    def body(n):
        return f"<h1>{heading.format(40 + n, THINGS[n])}</h1>{TEXT.format(THINGS[n])}"

    read = read_whole(body, {"title": "text", "number": "integer", "number_of_rooms": "integer"})
    assert (read["number"], read["number_of_rooms"]) == (45, None)
    assert read_whole(body, {"title": "text", "number_of_rooms": "integer"})["number_of_rooms"] is None


def test_a_website_is_no_page_of_the_site_itself():
    def body(n):
        return f'<div class=website><p>{TOWNS[n]}</p><p><a href="/jobs/{n}">{JOBS[n]}</a></p></div>'

    assert read_unseen(body, {"website": "url"})["website"] is None


def test_a_website_is_not_the_pages_canonical_url():
    def shop(n):
        own = f"https://www.directory.test/firm/{n}"
        firm = f'{{"@type": "LocalBusiness", "name": "{THINGS[n]}", "url": "{own}"}}'
        head = f'<link rel=canonical href="{own}"><script type="application/ld+json">{firm}</script>'
        visit = f'<a href="https://firm{n}.test/">Visit website</a>' * (n != 2)
        return page(f"<h1>{THINGS[n]}</h1><div>{visit}</div>", THINGS[n], number=n, head=head)

    recipe = learned([shop(n) for n in range(6)], {"name": "text", "website": "url"})
    assert [data(recipe, shop(n))["website"] for n in (2, 7)] == [None, "https://firm7.test/"]


def test_a_menu_of_all_categories_tells_which_text_is_the_records_own():
    groups = ["Lumo", "Tavira", "Senda", "Korvu"]
    menu = "".join(f'<li><a href="/g/{at}">{group}</a> (3)</li>' for at, group in enumerate(groups))

    def body(n):
        own = f"<div><span>{PEOPLE[n].split()[1]}ia</span> <span>{groups[n % 4]}</span></div>"
        return f"{TEXT.format(THINGS[n])}{own}<div><h3>Categories</h3><ul>{menu}</ul></div>"

    assert read_unseen(body, {"category": "text"})["category"] == "Tavira"


def test_a_jobs_type_is_not_its_category():
    def body(n):
        trade, hours = ("Sales", "Design", "Finance")[n % 3], ("Full Time", "Part Time")[n % 2]
        return f"<dl><dt>Category<dd>{trade}<dt>Contract type<dd>{hours}</dl>"

    *sample, unseen = pages(map(body, range(6)), JOBS)
    schema = schema_of({"title": "text", "job_type": "text"}, name="job", per_page="one")
    assert data(learn_recipe(sample, schema), unseen)["job_type"] == "Part Time"


def test_a_name_is_the_end_of_a_headline_where_that_is_the_pages_own_file():
    names = ["mod_alpha", "mod_beta", "mod_gamma", "mod_delta", "mod_kappa", "mod_sigma"]
    own = pages(["<p>It serves files.</p>"] * 6, [f"Example Module {name}" for name in names])
    *sample, unseen = (Page(it.body, f"https://shop.test/{name}.html") for it, name in zip(own, names, strict=True))
    assert data(learned(sample, {"name": "text"}), unseen)["name"] == "mod_sigma"


def test_a_related_records_equal_value_is_not_taken_for_its_shorter_text():
    def body(n):
        card = "<li><a href=/p/9{0}><img src=/{0}.jpg></a><h3>{1}</h3><p class=stock>In stock</p>"
        related = "".join(card.format(at, THINGS[at]) for at in range(n + 1, n + 4))
        own = "<table><tr><th>Availability<td>In stock (19 available in our shop)</table>"
        return f"<p class=price>${n + 20}.00</p>{own}<ul class=row>{related}</ul>"

    rule = learned(pages(map(body, range(3))), "product").fields["availability"]
    assert "ul" not in rule.xpath
