import gleanery
from gleanery.api.pages.suggest import by_importance
from gleanery.demo import books
from gleanery.learn.suggest import draft_of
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
    draft = draft_of(by_importance(pages_of({"/": SHOP.pages["/"]} | posts | some_books))[0])
    wanted = {"title", "author", "published:date", "pages:integer", "price:money", "image:image"}
    assert wanted <= set(fields_line(draft.recipe.schema).split(", "))
    assert draft.samples["title"] == "Letters: from the Salt Road"
