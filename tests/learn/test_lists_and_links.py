"""A record's own lists of values, its links, and the facts that stand beside its main text."""

import pytest

from gleanery.learn.learner import learn_recipe
from tests.learn.sites import NAMES, PEOPLE, THINGS, TOWNS, data, learned, page, pages, read_unseen, schema_of

EXTRAS = ["Airport pickup", "Daily breakfast", "Entry tickets", "Local guide", "Boat ride", "Lunch", "Tips", "Visa"]
TOPICS = ["Lighting", "Office", "Floors", "Storage", "Decor", "Seating", "Garden"]
TEXT = "<p>The {0} is made by hand in a small workshop, from wood that has dried for two years.</p>"


def items(texts):
    return f"<ul>{''.join(f'<li>{text}</li>' for text in texts)}</ul>"


def links(texts):
    return ", ".join(f'<a href="/find">{text}</a>' for text in texts)


@pytest.mark.parametrize("around", ["{}", '<div role="tabpanel" hidden>{}</div>'])
def test_what_is_included_is_told_from_what_is_not_also_in_a_closed_tab(around):
    def body(n):
        lists = f"<h3>Not included</h3>{items(EXTRAS[5 + n % 2 :])}<h3>Price includes</h3>{items(EXTRAS[n % 3 : 5])}"
        return TEXT.format(THINGS[n]) + around.format(f"<div>{lists}</div>")

    got = read_unseen(body, {"included": NAMES, "excluded": NAMES})
    assert (got["included"], got["excluded"]) == (EXTRAS[2:5], EXTRAS[6:])


def test_categories_are_the_links_that_a_class_names_and_not_the_article_that_has_their_classes():
    def body(n):
        return (
            f'<article class="post category-{TOPICS[n].lower()}"><h1>{THINGS[n]}</h1>{TEXT.format(THINGS[n]) * 5}'
            f'<footer><span class="entry-categories">{links(TOPICS[n : n + 2])}</span> '
            f'<span class="entry-tags">{links(EXTRAS[n : n + 3])}</span></footer></article>'
        )

    *sample, unseen = [page(body(n), THINGS[n], number=n) for n in range(6)]
    assert data(learned(sample, {"title": "text", "categories": NAMES}), unseen)["categories"] == TOPICS[5:7]


def test_a_link_is_known_by_its_own_words_wherever_it_stands():
    def body(n):
        buttons = [f"<a href=https://store.test/{n}>Buy now</a>", f"<a href=https://films.test/{n}>Trailer</a>"]
        return f"<div>{' '.join(buttons[:: 1 if n % 2 else -1])}</div>"

    got = read_unseen(body, {"purchase_link": "url", "video_url": "url"})
    assert (got["purchase_link"], got["video_url"]) == ("https://store.test/5", "https://films.test/5")


def test_a_pages_own_address_is_not_the_records_website():
    head = '<meta property="og:url" content="https://shop.test/p/{0}"><link rel=canonical href=/p/{0}>'
    *sample, unseen = [page(f"<h1>{THINGS[n]}</h1>", THINGS[n], number=n, head=head.format(n)) for n in range(6)]
    assert data(learned(sample, {"title": "text", "website": "url"}), unseen)["website"] is None


def test_an_icon_says_what_the_value_beside_it_is():
    def body(n):
        return f'<p><i class="fa fa-leaf"></i><a>{TOPICS[n]}</a> <i class="fa fa-clock"></i><a>{n + 2} hours</a></p>'

    assert read_unseen(body, {"duration": "text"})["duration"] == "7 hours"


def test_a_fact_in_the_sidebar_is_the_records_own_and_the_footers_menu_is_not():
    def body(n):
        facts = (
            f"<div><b>Neighborhood</b> <span>{TOWNS[n]}</span></div><div><b>Owner</b> <span>{PEOPLE[n]}</span></div>"
        )
        return f"{TEXT.format(THINGS[n])}<aside>{facts}</aside><div><h3>Neighborhoods</h3>{links(TOWNS[:4])}</div>"

    assert read_unseen(body, {"neighborhood": "text"})["neighborhood"] == TOWNS[5]


def test_a_text_keeps_both_ends_of_a_range_and_every_line_of_its_cell():
    def body(n):
        access = f"{TOWNS[n]} station, {n + 5} minutes{'<br>Bus 12 to the gate' * (n % 2)}"
        return f"<table><tr><th>Salary<td>${50 + n}K – ${90 + n}K<tr><th>Access<td>{access}</table>"

    got = read_unseen(body, {"salary": "text", "access": "text"})
    assert (got["salary"], got["access"].split()[-1]) == ("$55K – $95K", "gate")


def test_a_section_that_few_pages_have_is_found():
    def body(n):
        return TEXT.format(n) + f"<h2>Notes</h2>{items(EXTRAS[n // 13 : 4])}" * (n % 13 == 4)

    site = pages(map(body, range(40)), [f"{THINGS[n % 8]} by {PEOPLE[n // 8]}" for n in range(40)])
    assert data(learned(site, {"title": "text", "notes": NAMES}), site[30])["notes"] == EXTRAS[2:4]


def test_a_title_is_found_though_the_logo_repeats_it_and_every_page_lists_it():
    def of(n):
        logo = f'<a href="/"><img src="/logo.png" alt="{THINGS[n]} | Example"></a><h2>Catalogue</h2>'
        return page(
            f"{logo}<p class=t>{THINGS[n]}</p><aside>{items(THINGS)}</aside>", f"{THINGS[n]} | Example", number=n
        )

    recipe = learn_recipe([of(n) for n in range(3)], schema_of({"title": "text"}, per_page="one"))
    assert data(recipe, of(5))["title"] == THINGS[5]


def test_a_price_is_not_the_total_that_equals_it_on_most_pages():
    def body(n):
        return f"<dl><dt>Total price<dd>${20 + n + 6 * (n in (2, 5))}.00<dt>Price<dd>${20 + n}.00</dl>"

    assert read_unseen(body, {"price": "money"})["price"]["amount"] == 25


def test_an_example_of_one_line_asks_for_the_first_line_of_a_block():
    def body(n):
        return f"<div><div>Engine</div><div>{items([f'1.{n}L I4', f'{n + 2} speed manual', EXTRAS[n]])}</div></div>"

    assert read_unseen(body, {"engine": {"type": "text", "examples": ["3.5L V6"]}})["engine"] == "1.5L I4"


def test_tags_are_a_list_though_some_pages_have_only_one():
    def body(n):
        tags = "".join(f'<li><a href="/find">{topic}</a>' for topic in TOPICS[n : n + 1 + 2 * (n % 2)])
        return f'{TEXT.format(THINGS[n])}<div><ul class="post-tags">{tags}</ul></div>'

    assert read_unseen(body, {"tags": NAMES})["tags"] == TOPICS[5:]


def test_the_first_picture_is_found_in_whichever_paragraph_and_a_sound_in_its_player():
    def body(n):
        player = f'<audio controls><source src="https://cdn.test/{n}.mp3"></audio>'
        return f'{TEXT.format(THINGS[n]) * (1 + n)}<p><img src="/{n}.jpg"><img src="/{n}b.jpg"></p>{player}'

    got = read_unseen(body, {"image": "image", "audio": "url"})
    assert (got["image"], got["audio"]) == ("https://shop.test/5.jpg", "https://cdn.test/5.mp3")


def test_a_video_is_found_in_its_frame():
    def body(n):
        frame = f'<div><iframe src="https://player.test/embed/{n}"></iframe></div>'
        return f'{frame}{TEXT.format(THINGS[n])}<a href="https://friends.test/{n}">{PEOPLE[n]}</a>'

    assert read_unseen(body, {"video": "url"})["video"] == "https://player.test/embed/5"


def test_what_the_site_declares_of_itself_on_every_page_is_no_records_value():
    site = '{"@type": "Event", "name": "Fair", "url": "https://fair.test/", "image": "https://fair.test/logo.png"}'
    head = f'<meta name=keywords content="fair, crafts, wood"><script type="application/ld+json">{site}</script>'
    *sample, unseen = pages([TEXT.format(thing) for thing in THINGS], head=head)
    got = data(learned(sample, {"title": "text", "website": "url", "photo": "image", "topics": NAMES}), unseen)
    assert got == {"title": THINGS[-1], "website": None, "photo": None, "topics": []}


def test_people_are_their_names_without_the_texts_about_them():
    def body(n):
        about = "has built furniture for twenty years, and teaches at the college of arts in the evenings."
        cards = (f"<div class=speaker><h3>{name}</h3><p>{name} {about}</p></div>" for name in PEOPLE[n : n + 1 + n % 2])
        return f"{TEXT.format(THINGS[n])}<div>{''.join(cards)}</div>"

    assert read_unseen(body, {"speakers": NAMES})["speakers"] == PEOPLE[5:7]


def test_the_rest_of_a_label_is_no_part_of_the_value():
    def body(n):
        return f"<div><span>Light level profile</span> <span>{['Low', 'Medium', 'Bright'][n % 3]}</span></div>"

    assert read_unseen(body, {"light": "text"})["light"] == "Bright"


def test_a_length_of_time_needs_no_label():
    def body(n):
        return f"<p>By <b>{PEOPLE[n]}</b></p><p><b>{3 + n % 3}:{10 + 7 * n}</b></p>"

    assert read_unseen(body, {"duration": "text"})["duration"] == "5:45"


def test_a_label_that_goes_on_leaves_nothing_of_itself_in_the_value():
    def body(n):
        return f"<p>Director{' and writer' * (n == 5)}: {PEOPLE[n]}<br>Town: {TOWNS[n]}</p>"

    assert read_unseen(body, {"director": "text"})["director"] == PEOPLE[5]


def test_a_list_ends_at_the_next_label():
    def body(n):
        tags = f"<span>Tags: {links(EXTRAS[n : n + 2])}</span>" * (n in (2, 5))
        return f"<div class=meta><span>Categories: {links(TOPICS[n : n + 2])}</span> {tags}</div>"

    assert read_unseen(body, {"categories": NAMES})["categories"] == TOPICS[5:7]


def test_a_link_is_not_taken_by_its_position_where_other_words_stand_there():
    def body(n):
        site = f"<p><a href=https://w{n}.test/>Official website</a></p>" * (n % 3 != 2)
        return f"<div>{site}<p><a href=https://maps.test/{n}>How to get there</a></p></div>"

    assert read_unseen(body, {"website": "url"})["website"] is None


@pytest.mark.parametrize(("first", "mark"), [("＜Materials＞", ""), ("■Oak", "■")])
def test_a_first_line_heads_a_list_only_if_it_alone_is_marked(first, mark):
    woods = [f"{mark}{wood}" for wood in ("Pine", "Birch", "Ash", "Elm", "Teak", "Beech", "Maple", "Cedar")]
    read = read_unseen(
        lambda n: f"<p class=materials>{'<br>'.join([first, *woods[n : n + 3]])}</p>", {"materials": NAMES}
    )
    assert read["materials"] == ["Oak"] * bool(mark) + ["Beech", "Maple", "Cedar"]
