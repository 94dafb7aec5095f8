import gleanery
from gleanery.api.pages.record_kinds import by_importance, schema_for
from gleanery.demo import books
from gleanery.page import Page
from gleanery.schema.sources import fields_line

SHOP = books("https://shop.test")


def pages_of(pages):
    return [Page(html.encode(), f"https://shop.test{path}") for path, html in pages.items()]


def test_a_list_is_drafted_with_its_title_image_and_link():
    records = gleanery.get("https://shop.test/", html=SHOP.pages["/"])
    assert [record.data for record in records] == [
        {name: book[name] for name in ("title", "author", "price")} | {"image": book["cover"], "link": url}
        for url, book in list(SHOP.records.items())[:10]
    ]


def test_a_table_is_drafted_by_its_headings():
    rows = "".join(f"<tr><td>Peak {name}<td>{900 + 7 * n}<td>{n + 1} May 2020" for n, name in enumerate("ABCDEF"))
    records = gleanery.get(html=f"<h1>Climbs</h1><table><tr><th>Summit<th>Height (m)<th>Climbed{rows}</table>")
    assert (len(records), records[1].data) == (6, {"summit": "Peak B", "height_m": 907, "climbed": "2020-05-02"})


def test_the_main_kind_of_record_wins_over_a_blog_with_more_pages_in_the_sample():
    posts = {
        f"/blog/post-{n}": f"""<title>News {n}</title><div class="blog"><h1 class="entry">News {n}</h1><dl class="meta">
        <dt>Author<dd>Writer {n}<dt>Posted<dd>{n} May 2020<dt>Category<dd>Topic {n}</dl><p>We have news.</div>"""
        for n in range(1, 11)
    }
    some_books = {path: html.replace("Letters from", "Letters: from") for path, html in list(SHOP.pages.items())[1:7]}
    schema, samples = schema_for(by_importance(pages_of({"/": SHOP.pages["/"]} | posts | some_books))[0])
    wanted = {"title", "author", "published:date", "pages:integer", "price:money", "image:image"}
    assert wanted <= set(fields_line(schema).split(", "))
    assert samples["title"] == "Letters: from the Salt Road"


NAMES = ["Amber Gate", "Birch Walk", "Cedar Loop", "Dune Path", "Elm Ridge", "Fern Gully"]


def test_a_class_that_only_styles_a_value_does_not_name_it():
    cards = "".join(
        f"""<div class="card"><a href="/w/{n}"><span class="underline">{name}</span></a>
        <div class="bold">{n + 1} May 2020</div><div class="region">Valley {"KLMNOP"[n]}</div></div>"""
        for n, name in enumerate(NAMES)
    )
    record = gleanery.get("https://walks.test/", html=f"<h1>Walks</h1><main>{cards}</main>")[1]
    link = "https://walks.test/w/1"
    assert record.data == {"title": "Birch Walk", "date": "2020-05-02", "region": "Valley L", "link": link}


def test_a_card_adds_its_fields_to_those_of_its_page():
    cards = "".join(
        f'<li class="walk"><h3><a href="/w/{n}">{name}</a></h3><p class="price">£{n + 4}.50</p><p>{n + 1} May 2020</p>'
        for n, name in enumerate(NAMES)
    )
    walks = {
        f"/w/{n}": f"<title>{name}</title><h1>{name}</h1><dl><dt>Guide<dd>Ann {name[:3]}<dt>Stops<dd>{n + 2}</dl>"
        for n, name in enumerate(NAMES)
    }
    [kind] = by_importance(pages_of({"/": f"<h1>Walks</h1><ul>{cards}</ul>"} | walks))
    assert fields_line(schema_for(kind)[0]) == "title, guide, stops:integer, price:money, date:date"
