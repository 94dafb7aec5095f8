"""A value starts and ends where a reader would say that it does."""

import pytest

from gleanery.learn.learner import study
from gleanery.recipe.extractor import Extractor
from gleanery.recipe.file import recipe_from_text, recipe_to_text
from tests.learn.sites import NAMES, PEOPLE, THINGS, TOWNS, amount, data, learned, page, pages, read_unseen, schema_of

FIRMS = ["Acme", "Globex", "Initech", "Hooli", "Vandelay", "Umbrella"]
GENRES = ["Drama", "Crime", "Horror", "Comedy", "Western", "Musical", "Fantasy", "War"]


@pytest.mark.parametrize(
    "line",
    [
        "{0}, {1} and {2}",
        "{0}, {1}, and {2}",
        "{0}, {1} &amp; {2}",
        "<a href=/a>{0}</a><a href=/b>{1}</a><a href=/c>{2}</a>",
        "<a href=/a>{0}</a> <a href=/b>{1}</a> <a href=/c>{2}</a>",
        "{0}<sup>1,2</sup>, {1}<sup>*</sup> and {2}<sup>3</sup>",
        "<span>{0}<sup>1</sup></span>, <span>{1}<sup>2</sup></span>, <span>{2}<sup>1</sup></span>",
        "{0}*, {1}†, {2}",
    ],
)
def test_a_list_of_names_has_each_name_alone(line):
    got = read_unseen(lambda n: f"<p class=authors>{line.format(*PEOPLE[n:])}</p>", {"authors": NAMES})
    assert got["authors"] == PEOPLE[5:]


def test_and_within_an_item_divides_nothing():
    got = read_unseen(lambda n: f"<p class=genres>Food and Drink, {GENRES[n]}</p>", {"genres": NAMES})
    assert got["genres"] == ["Food and Drink", "Musical"]


@pytest.mark.parametrize(
    "line",
    [
        "<p class=author>by {}</p>",
        "<p class=author>By <a href=/a>{}</a></p>",
        "<p class=author>({})</p>",
        "<p class=author>{}<sup><a href=#note>[1]</a></sup></p>",
        "<dl class=author><dt>Words</dt><dd>{}</dd></dl>",
        "<p class=author><b>Words:</b> {}</p>",
        "<p data-author-id=1234{1} data-author=/people/{1}>Author: {0}</p>",
    ],
)
def test_a_name_has_nothing_around_it(line):
    assert read_unseen(lambda n: line.format(PEOPLE[n], n), {"author": "text"})["author"] == "Finn Moore"


def test_an_id_or_a_path_is_no_name_but_may_be_an_id():
    def body(n):
        return f"<div data-publisher-id=7736{n} data-publisher=/c/press-{n}/ data-sku=5500{n}>In stock</div>"

    got = read_unseen(body, {"publisher": "text", "sku": "text"})
    assert (got["publisher"], got["sku"]) == (None, "55005")


def test_a_footnote_mark_is_no_digit_but_a_square_stays():
    def body(n):
        return (
            f"<p><b>Score:</b> <span>8.0{n}<sup>1</sup></span></p><p><b>Size:</b> <span>4{n} m<sup>2</sup></span></p>"
        )

    got = read_unseen(body, {"score": "number", "size": "text"})
    assert (str(got["score"]), got["size"]) == ("8.05", "45 m2")


def test_a_first_word_that_looks_like_the_label_stays():
    got = read_unseen(lambda n: f"<p class=source>Journal of {GENRES[n]}</p>", {"journal": "text"})
    assert got["journal"] == "Journal of Musical"


def test_a_link_whose_host_is_the_label_gives_its_path():
    got = read_unseen(lambda n: f"<p>Cite as https://doi.org/10.1000/18{n}</p>", {"doi": "text"})
    assert got["doi"] == "10.1000/185"


@pytest.mark.parametrize("mark", ["·", "|", "•"])
@pytest.mark.parametrize("kind", ["text", "address"])
def test_a_line_of_facts_is_a_field_each(mark, kind):
    def body(n):
        return f"<p class=company-location>{FIRMS[n]} {mark} {TOWNS[n]}</p>"

    got = read_unseen(body, {"company": "text", "location": kind})
    assert (got["company"], got["location"]) == ("Umbrella", "Salem, OR")


@pytest.mark.parametrize("kind", ["text", "address"])
@pytest.mark.parametrize(
    "lines",
    [
        "<p>Address: {0}<br>{1}<br>Phone: 555-201-0100</p>",
        "<p><b>Address:</b> {0}<br>{1}<br><b>Phone:</b> 555-201-0100</p>",
        "<div><div class=address-line>{0}</div><div class=town>{1}</div></div>",
        "<p class=address>{0}<br>{1}</p>",
    ],
)
def test_an_address_is_whole(lines, kind):
    got = read_unseen(lambda n: lines.format(f"1{n} Elm Street", f"{TOWNS[n]} 6060{n}"), {"address": kind})
    assert got["address"] == "15 Elm Street Salem, OR 60605"


@pytest.mark.parametrize("line", ["Doors 18:{0}0 / Start 19:{0}5", "18:{0}0 doors, 19:{0}5 start"])
@pytest.mark.parametrize("kind", ["text", "time"])
def test_each_time_of_a_line_is_a_field(line, kind):
    got = read_unseen(lambda n: f"<p>{line.format(n)}</p>", {"doors": kind, "start": kind})
    assert (got["doors"], got["start"]) == ("18:50", "19:55")


@pytest.mark.parametrize(
    "image",
    [
        "<img src={0}>",
        "<img src=/grey.gif data-src={0}>",
        "<img src='data:image/gif;base64,R0lG' data-srcset='/small.jpg 200w, {0} 900w'>",
        "<img src=/blank.gif srcset='/small.jpg 1x, {0} 2x'>",
        "<img src=/grey.gif><noscript><img src={0}></noscript>",
        "<picture><source srcset={0}><img src=/spacer.gif></picture>",
        "<span style='background-image: url({0})'></span>",
    ],
)
def test_the_main_picture_is_found_behind_any_placeholder(image):
    def body(n):
        others = "".join(f"<li><a href=/p/{m}><img src=/f/{m}-s.jpg>{THINGS[m]}</a></li>" for m in range(8) if m != n)
        return (
            f"<img src=/f/flag-{n % 2}.png width=16 height=16><div>{image.format(f'/f/{n}.jpg')}</div>"
            f"<p>Made by {FIRMS[n]}, and sent within a week.</p><ul>{others}</ul>"
        )

    assert read_unseen(body, {"image": "image"})["image"] == "https://shop.test/f/5.jpg"


@pytest.mark.parametrize(
    ("stars", "kind", "wanted"),
    [
        ("star-rating {word}", "text", "Two"),
        ("star-rating {word}", "integer", 2),
        ("icon rating-{number}", "integer", 2),
    ],
)
def test_a_rating_is_read_from_a_class(stars, kind, wanted):
    def body(n):
        number = (3, 1, 5, 4, 3, 2)[n]
        word = ["One", "Two", "Three", "Four", "Five"][number - 1]
        return f"<p class='{stars.format(word=word, number=number)}'><i class=icon-star></i></p><p>In stock</p>"

    assert read_unseen(body, {"rating": kind})["rating"] == wanted


def test_the_new_keys_of_a_rule_outlast_the_recipe_file():
    sample = pages([f"<img src=/{n}.jpg><p class=authors>{PEOPLE[n]}<sup>1</sup>, A Ng and B Wu</p>" for n in range(4)])
    recipe = learned(sample, {"authors": NAMES, "image": "image"})
    again = recipe_from_text(recipe_to_text(recipe))
    assert again.fields == recipe.fields
    assert data(again, page("<h1>X</h1><p class=authors>C Li<sup>2</sup> and D Ek</p>"))["authors"] == ["C Li", "D Ek"]


def test_a_description_is_all_of_its_block_and_not_the_snippet_for_search_engines():
    def paragraphs(n):
        return [f"The {THINGS[n]} is made by hand at {FIRMS[n]}, and lasts for years.", f"{PEOPLE[n]} designed it."]

    *sample, unseen = [
        page(
            f"<h1>{THINGS[n]}</h1><div id=tab-description><p>{'</p><p>'.join(paragraphs(n))}</p></div>",
            THINGS[n],
            head=f'<meta name=description content="Buy the {THINGS[n]} now, with free delivery.">',
        )
        for n in range(6)
    ]
    assert data(learned(sample, {"title": "text", "description": "text"}), unseen)["description"] == " ".join(
        paragraphs(5)
    )


def _text(thing, number):
    return f"The {thing} is made by hand in our workshop, and this is what paragraph {number} has to say about it."


@pytest.mark.parametrize("name", ["description", "abstract", "bio"])
@pytest.mark.parametrize(
    "form",
    [
        "{}<h3>Further reading</h3><p>There is a short guide to the care of wood, which comes with it.</p>",
        "<div>{}</div>",
    ],
)
def test_a_long_text_with_no_label_is_all_its_paragraphs(name, form):
    texts = [[_text(thing, number) for number in range(2 + at % 2)] for at, thing in enumerate(THINGS[:3])]
    site = pages("<p>In stock</p>" + form.format("".join(f"<p>{text}</p>" for text in own)) for own in texts)
    found = data(learned(site, {"title": "text", name: "text"}), site[1])
    assert found[name].split() == " ".join(texts[1]).split()


def test_lines_that_each_have_a_slash_are_the_items():
    site = pages(f"<dl><dt>Stops</dt><dd>Red line/{n}th Street<br>Blue line/Pier {n}</dd></dl>" for n in (4, 5, 6))
    found = data(learned(site, {"title": "text", "stops": {"type": "text", "many": True}}), site[0])
    assert found["stops"] == ["Red line/4th Street", "Blue line/Pier 4"]


def test_a_date_is_not_cut_from_its_year():
    site = pages(f"<h2>When?</h2>6:30pm<br>{day} March, 2019<h2>Where?</h2>Town Hall" for day in (5, 12, 19))
    assert data(learned(site, {"title": "text", "date": "date"}), site[2])["date"][:10] == "2019-03-19"


@pytest.mark.parametrize("heading", ["About us", "Page not found"])
def test_a_page_that_holds_no_record_gives_no_title(heading):
    site = pages(["<p>You can write to us at any time, and we will answer.</p>"], [heading])
    recipe = learned(site, {"title": "text", "grape": "text", "vintage": "year", "price": "money"})
    assert recipe.fields["title"].is_blank


def test_a_cell_with_the_fields_own_name_wins_over_a_section_under_a_synonym():
    site = pages(
        f"<table><tr><th>Description:<td>A {thing.lower()} of oak, made to last for {10 + at} years"
        f"<tr><th>Status:<td>Current</table><h3>Summary</h3><p>{_text(thing, 0)}</p><p>{_text(thing, 1)}</p>"
        for at, thing in enumerate(THINGS[:5])
    )
    found = data(learned(site, {"title": "text", "description": "text"}), site[1])
    assert found["description"] == f"A {THINGS[1].lower()} of oak, made to last for 11 years"


def test_a_page_without_the_named_text_does_not_give_the_block_around_it():
    def body(n):
        story = f"The {THINGS[n]} is made by hand in our workshop, from wood that has dried for {n + 2} years. " * 4
        panel = (
            f"<div id=description><h2>{THINGS[n]}</h2><p>{story}</p><p>It comes fully built.</p></div>" if n % 2 else ""
        )
        reviews = (
            f"<div><p>Nobody has reviewed the {THINGS[n]} yet. Be the first to tell others what you think.</p></div>"
        )
        return f"<p>${n + 1}0.00</p><div class=tabs><ul><li>Details<li>Reviews (0)</ul>{panel}{reviews}</div>"

    site = pages(map(body, range(8)))
    recipe = learned(site, {"title": "text", "description": "text"})
    assert data(recipe, site[1])["description"].endswith("It comes fully built.")
    assert data(recipe, site[2])["description"] is None


def test_an_amount_is_read_from_its_own_node_and_not_with_the_offer_beside_it():
    def body(n):
        offer = " and free delivery on orders of several lamps" * (n % 2)
        return f"<table><tr><td>Price:</td><td><b>${n + 20}.00</b>{offer}</td></tr></table>"

    *sample, unseen = pages([body(n) for n in range(6)])
    [record] = Extractor(learned(sample, {"title": "text", "price": "money"})).records(unseen)
    assert record.text["price"] == "$25.00"


def test_a_year_in_brackets_leaves_the_text_where_it_has_a_field_and_is_not_another_fields_date():
    def body(n):
        return f"<p>Added: 2025-03-{10 + n}</p><p>Director: {PEOPLE[n]} ({1980 + 3 * n})</p><p>Year: {1980 + 3 * n}</p>"

    found = read_unseen(body, {"director": "text", "year": "year", "added": "date"})
    assert (found["director"], found["year"], found["added"]) == (PEOPLE[5], 1995, "2025-03-15")


def test_a_description_does_not_start_with_its_heading():
    def body(n):
        text = f"The {THINGS[n]} is made by hand in a small workshop, from wood that has dried for two years."
        parts = (f"<div>{text}</div><p>{text[:-1]}, too.</p>", f"<ul><li>{text}</ul>", f"<p>{text}</p>")
        return f'<div id="tab-description"><h2>Description</h2>{parts[n % 3]}</div>'

    site = pages([body(n) for n in range(8)])
    recipe = learned(site[:6], {"title": "text", "description": "text"})
    assert data(recipe, site[6])["description"].startswith("The Brass Clock is made")


@pytest.mark.parametrize(
    ("field", "ending", "is_kept"),
    [("name", " in Bremen", False), ("name", " Memorial Hall", True), ("title", " in Bremen", True)],
)
def test_a_name_loses_the_words_that_the_site_adds_to_each(field, ending, is_kept):
    *sample, unseen = pages(["<p>Open every day.</p>"] * 8, [thing + ending for thing in THINGS])
    assert data(learned(sample, {field: "text"}), unseen)[field] == THINGS[7] + ending * is_kept


def test_a_year_is_read_in_a_date_whose_month_is_no_label():
    months = ["January", "April", "June", "April", "October", "December"]
    got = read_unseen(lambda n: f"<p>By the river</p><p class=post-date>{months[n]} {2010 + n}</p>", {"year": "year"})
    assert got["year"] == 2015


def test_a_former_price_is_learned_from_the_one_page_that_has_it():
    def body(n):
        return f"<p class=price>{f'<s>${90 + n}.00</s> ' * (n in (2, 7))}<span>${40 + n}.00</span></p>"

    site = pages([body(n) for n in range(8)])
    recipe = learned(site[:6], {"title": "text", "price": "money", "old_price": "money"})
    assert [amount(data(recipe, page)["old_price"]) for page in site[6:]] == [None, 97]


def test_a_picture_may_be_on_the_site_or_on_another_and_one_that_says_there_is_none_is_null():
    def body(n):
        address = "/img/no-image.png" if n == 7 else f"{'https://cdn.test' * (n % 2)}/covers/{n}.jpg"
        return f'<img class=cover src="{address}" width=400>'

    site = pages([body(n) for n in range(8)])
    recipe = learned(site[:6], {"title": "text", "cover": "image"})
    assert [data(recipe, page)["cover"] for page in site[6:]] == ["https://shop.test/covers/6.jpg", None]


@pytest.mark.parametrize("form", ["<dl><dt>Location</dt><dd>{}</dd></dl>", "<div class=location>{}</div>"])
def test_a_value_that_stands_twice_for_two_screen_widths_is_read_once(form):
    def body(n):
        return form.format(f"<span class=wide>{TOWNS[n]}</span> <span class=narrow>{TOWNS[n]}</span>")

    assert read_unseen(body, {"location": "text"})["location"] == "Salem, OR"


def test_a_value_that_repeats_itself_stays_whole():
    towns = ["Walla Walla", "Bora Bora", "Pago Pago", "Wagga Wagga", "Puka Puka", "Baden Baden"]
    assert read_unseen(lambda n: f"<p><b>Town:</b> {towns[n]}</p>", {"town": "text"})["town"] == "Baden Baden"


def test_a_list_has_all_its_groups_that_are_built_alike():
    def body(n):
        groups = ("".join(f"<li>{name}</li>" for name in (PEOPLE * 2)[at : at + 2]) for at in (n, n + 2))
        return f"<section><h2>Cast</h2>{''.join(f'<div><ul>{items}</ul></div>' for items in groups)}</section>"

    assert read_unseen(body, {"cast": NAMES})["cast"] == [*PEOPLE[5:], PEOPLE[0]]


def test_tags_lose_their_hash_marks():
    def body(n):
        return f"<ul class=tags>{''.join(f'<li>#{genre}</li>' for genre in GENRES[n : n + 2])}</ul>"

    assert read_unseen(body, {"tags": NAMES})["tags"] == GENRES[5:7]


def test_a_number_after_an_equals_sign_belongs_to_the_word_before_it():
    got = read_unseen(lambda n: f"<p>papers = {n + 2}, experiments = {n + 40}</p>", {"experiments": "integer"})
    assert got["experiments"] == 45


def test_under_a_banner_the_description_has_neither_the_name_nor_the_date():
    def text(n):
        return f"{PEOPLE[n]} made this piece in a small workshop by the river, and it took most of a long winter."

    def body(n):
        head = f"<h4>{THINGS[n]}</h4><div><span>{n + 3} May 2021</span></div>"
        return f"<section><div class=col>{head}<div><p>{text(n)}</p><p>{text(n + 1)}</p></div></div></section>"

    assert read_unseen(body, {"description": "text"})["description"] == f"{text(5)} {text(6)}"


def test_a_website_is_never_the_page_itself():
    def made(n):
        data = f'<script type="application/ld+json">{{"@type": "Place", "url": "https://shop.test/p/{n}"}}</script>'
        return page(f"<h1>{THINGS[n]}</h1><p>Open all year.</p>", number=n, head=data)

    *sample, unseen = map(made, range(6))
    assert data(learned(sample, {"title": "text", "website": "url"}), unseen)["website"] is None


def test_an_emoji_names_a_value_and_is_no_part_of_it():
    def facts(n):
        return f"<div>👤 {PEOPLE[n]}</div><div>📍 {TOWNS[n]}</div><div>🏢 {FIRMS[n]}</div>"

    got = read_unseen(facts, {"location": "text", "author": "text", "company": "text"})
    assert (got["location"], got["author"], got["company"]) == (TOWNS[5], PEOPLE[5], FIRMS[5])


def test_a_pages_only_tag_loses_its_sign_too():
    got = read_unseen(lambda n: f'<ul class=tags><li><a href="/tags/{n}">#{GENRES[n]}</a></ul>', {"tags": NAMES})
    assert got["tags"] == [GENRES[5]]


def test_all_the_authors_that_a_page_shows_though_its_data_has_only_the_first():
    def byline(n):
        data = f'{{"@type": "Article", "author": {{"@type": "Person", "name": "{PEOPLE[n]}"}}}}'
        names = ", ".join(f"<span>{name}</span>" for name in PEOPLE[n : n + 3])
        return f'<script type="application/ld+json">{data}</script><div><div>{names}</div></div>'

    assert read_unseen(byline, {"authors": NAMES})["authors"] == PEOPLE[5:]


def test_a_website_that_is_written_with_no_scheme_is_no_path_on_the_site():
    got = read_unseen(lambda n: f"<dl><dt>Website<dd>{FIRMS[n].lower()}.de</dl>", {"website": "url"})
    assert got["website"] == "http://umbrella.de/"


def test_an_old_price_is_not_the_price_of_a_page_that_has_no_other():
    def offer(n):
        former = f"<del><span class=amount>${90 + n}.00</span></del> " * (n % 4 != 1)
        return f"<p class=price>{former}<span class=amount>${20 + n}.00</span></p>"

    sample = pages(map(offer, range(8)))
    recipe = learned(sample, {"title": "text", "old_price": "money"})
    assert [amount(data(recipe, each)["old_price"]) for each in sample] == [90, None, 92, 93, 94, None, 96, 97]


@pytest.mark.parametrize("form", ["{:03} - {}", "Episode {}: {}", "#{} {}"])
def test_a_records_number_in_its_headline(form):
    *sample, unseen = pages(["<p>Recorded live.</p>"] * 6, [form.format(n + 7, THINGS[n]) for n in range(6)])
    assert data(learned(sample, {"title": "text", "number": "integer"}), unseen)["number"] == 12


def test_a_place_after_a_date_has_the_dates_label():
    def life(n):
        return f"<p>Born: {1900 + n} in {TOWNS[n]}<br>Died: 3 May {1970 + n} (aged 70) in {TOWNS[5 - n]}</p>"

    got = read_unseen(life, {"birth_year": "year", "birthplace": "text", "place_of_death": "text"})
    assert (got["birth_year"], got["birthplace"], got["place_of_death"]) == (1905, TOWNS[5], TOWNS[0])


def test_a_description_keeps_the_line_that_all_end_with_but_not_the_name_above_it():
    def text(n):
        return f"{PEOPLE[n]} made this piece in a small workshop by the river, and it took {n + 2} long winters."

    def body(n):
        return f"<div class=description><h2>{THINGS[n]}</h2><p>{text(n)}</p><p>Ask us for a price.</p></div>"

    assert read_unseen(body, {"description": "text"})["description"] == f"{text(5)} Ask us for a price."


def test_a_word_within_a_longer_label_cuts_no_value_from_it():
    site = pages(f"<div><small>Players advised</small> <b>{n + 2}–9</b> <i>people</i></div>" for n in range(5))
    (finding,) = study(site, schema_of({"title": "text", "players": "text"}, per_page="one"))
    texts = [candidate.column.first.text for candidate in finding.rankings["players"].candidates]
    assert "2–9" in texts and not any(text.startswith("advised") for text in texts)


def test_bold_lines_that_head_groups_of_a_list_are_no_items():
    def body(n):
        dough = f"<p><strong>Dough</strong><br>{200 + n} g flour<br>{n + 2} eggs<br>1 pinch of salt</p>"
        return f"<h2>Ingredients</h2><div>{dough}<p><strong>Sauce</strong><br>{n + 3} tomatoes<br>1 onion</p></div>"

    got = read_unseen(body, {"ingredients": NAMES})["ingredients"]
    assert got == ["205 g flour", "7 eggs", "1 pinch of salt", "8 tomatoes", "1 onion"]


def test_names_with_the_surname_first_are_divided_at_and():
    inverted = [", ".join(name.split()[::-1]) for name in PEOPLE]
    found = read_unseen(lambda n: f"<dl><dt>Authors<dd>{' and '.join(inverted[n : n + 3])}</dl>", {"authors": NAMES})
    assert found["authors"] == inverted[5:8]


def test_a_list_of_people_leaves_out_their_roles():
    def cast(n):
        members = (
            f"<div><span class=cast-name>{name}</span> <span class=cast-role>as {FIRMS[at]}</span></div>"
            for at, name in enumerate(PEOPLE[n : n + 3])
        )
        return f"<h4>Cast</h4><div>{''.join(members)}</div>"

    assert read_unseen(cast, {"cast": NAMES})["cast"] == PEOPLE[5:8]


@pytest.mark.parametrize(
    ("around", "item"),
    [
        ("<ul>{}</ul>", "<li>{at}. {name}"),
        ("<p>{}</p>", "{at}. {name}<br>"),
        ("<p>{}</p>", "・{name}<br>"),
        ("<ul>{}</ul>", "<li><a href=/a>{name}</a> (1{at})"),
    ],
)
def test_an_item_is_read_without_its_number_bullet_or_count(around, item):
    def tracks(n):
        items = (item.format(at=at, name=name) for at, name in enumerate(GENRES[n : n + 3], 1))
        return f"<h2>Tracks</h2>{around.format(''.join(items))}"

    assert read_unseen(tracks, {"tracks": NAMES})["tracks"] == GENRES[5:8]


def test_a_description_does_not_take_in_another_fields_block():
    def intro(n):
        award = f"<div class=awards>Won the prize of the {FIRMS[n]} film festival, and two others!</div>"
        story = (
            f"<div class=description>{PEOPLE[n]} loves the moon, but has other plans for the long night ahead.</div>"
        )
        return f"<div class=intro>{award}{story}</div>"

    assert read_unseen(intro, {"synopsis": "text", "awards": "text"})["synopsis"].startswith(PEOPLE[5])


def test_a_list_does_not_run_across_a_tables_columns():
    def cast(n):
        lines = (f"<tr><td>{PEOPLE[at]}<td>...<td>{GENRES[at]}" for at in range(n, n + 2 + n % 2))
        return f"<h2>Cast</h2><table>{''.join(lines)}</table>"

    assert read_unseen(cast, {"cast": NAMES})["cast"] == PEOPLE[5:8]


def test_a_word_in_italics_does_not_end_a_name():
    names = [f"{thing} with <i>{GENRES[n]}</i> stripes" if n % 3 == 1 else thing for n, thing in enumerate(THINGS)]
    own = [
        page(f"<h1><span class=code>{1310 + n}</span> {name}</h1><p>It is made by hand.</p>", number=n)
        for n, name in enumerate(names)
    ]
    recipe = learned(own[:6], {"name": "text", "code": "text"})
    assert data(recipe, own[7]) == {"name": "Cork Stool with War stripes", "code": "1317"}


def test_a_name_is_not_read_from_a_tag_that_equals_it():
    def product(n, tag):
        return page(
            f"<h1>{THINGS[n]} – Black</h1><p>Tags: <a href=/tag/{n}>{tag}</a></p>", f"{THINGS[n]} - Black", number=n
        )

    recipe = learned([product(n, f"{THINGS[n]} - Black") for n in range(6)], {"name": "text"})
    assert data(recipe, product(7, "Sale"))["name"] == "Cork Stool – Black"


def test_a_records_pictures_are_not_sought_among_those_of_related_records():
    def body(n):
        gallery = "".join(f'<li><img src="/media/{n}-{at}.jpg" alt="{THINGS[n]}">' for at in range(3))
        related = "".join(f'<a href="/p/{at}"><img src="/media/{at}-0.jpg"></a>' for at in range(n + 10, n + 16))
        return f"<ul class=gallery>{gallery}</ul><div>{related}</div>"

    schema = schema_of({"title": "text", "images": {"type": "image", "many": True}}, per_page="one")
    candidates = study(pages([body(n) for n in range(6)]), schema)[0].rankings["images"].candidates
    assert len(candidates[0].found[0]) == 3
    assert all(len(candidate.found.get(0, ())) != 9 for candidate in candidates)
