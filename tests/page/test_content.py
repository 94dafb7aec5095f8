import random
import subprocess
from pathlib import Path

import numpy as np
import pytest

from gleanery.errors import InputError
from gleanery.ml.boosted_trees import train_forest
from gleanery.page import Page
from gleanery.page.content import distil_content, main_content, text_at
from gleanery.page.content.labels import shares_in
from gleanery.page.content.outline import outline_of
from gleanery.page.content.rendering import MainContent, Part
from gleanery.page.content.training import LabelledPage, train_content_model
from gleanery.page.markdown import markdown_of
from gleanery.page.tree import parse_html

WORDS = ["oak", "lamp", "is", "made", "with", "a", "warm", "light", "for", "the", "small", "room", "and", "stands"]
PROMISE = (
    "Every order is packed by hand in our own workshop, and you may send it back within thirty days for any reason."
)


def prose(seed, words=45):
    return " ".join(random.Random(seed).choices(WORDS, k=words)).capitalize() + "."


def framed(content, title="Oak lamp"):
    menu = "".join(f'<li><a href="/c/{number}">Department {number}</a></li>' for number in range(12))
    markup = f"""<title>{title} | Shop</title><header><nav><ul>{menu}</ul></nav></header>
        <div id="page"><h1>{title}</h1>{content}</div>
        <aside class="sidebar"><h3>Popular</h3><ul>{menu}</ul></aside>
        <div class="cookie-banner"><p>We use cookies to count visits and to remember what is in your basket.</p></div>
        <div id="legal"><p>© Shop. All rights reserved.</p></div>"""
    return Page(markup.encode(), "https://shop.test/p/1")


def product(number):
    return framed(
        f"""<div class="details item-{number}"><p>{prose(number)}</p>
        <table><tr><th>Height</th><td>{40 + number} cm</td></tr><tr><th>Bulb</th><td>E27</td></tr></table>
        <ul><li>Solid oak</li><li>Linen shade</li></ul><p>{prose(-number - 1, 60)}</p></div>
        <div class="promise"><p>{PROMISE}</p></div>""",
        f"Oak lamp {number}",
    )


def assert_no_furniture(text):
    assert [word for word in ("Department", "cookies", "rights reserved", "Popular") if word in text] == []


def test_a_product_keeps_its_table_and_its_list():
    content = main_content(product(1))
    assert content.text.startswith(f"Oak lamp 1\n{prose(1)}\nHeight | 41 cm\nBulb | E27\n- Solid oak\n- Linen shade\n")
    assert "<tr><th>Height</th><td>41 cm</td></tr>" in content.html
    assert "<ul><li>Solid oak</li><li>Linen shade</li></ul>" in content.html
    assert_no_furniture(content.text + content.html)


def test_a_listing_keeps_its_items_though_they_are_links():
    cards = "".join(
        f'<div class="product-card"><h3><a href="/p/{n}">Oak lamp number {n}</a></h3>'
        f'<p class="price">${n}9.00</p></div>'
        for n in range(1, 25)
    )
    text = main_content(framed(f'<main><div class="grid">{cards}</div></main>', "Lamps")).text
    assert text.count("Oak lamp number") == 24
    assert_no_furniture(text)


def test_a_thread_keeps_every_post():
    posts = "".join(f'<div class="post"><b>user{n}</b><div class="message">{prose(n)}</div></div>' for n in range(6))
    text = main_content(framed(posts)).text
    assert [n for n in range(6) if prose(n) not in text] == []
    assert_no_furniture(text)


def test_a_page_that_scripts_draw_is_read_from_its_noscript():
    paragraphs = [prose(n) for n in range(4)]
    page = Page(f'<div id="app"></div><noscript><p>{"</p><p>".join(paragraphs)}</p></noscript>'.encode())
    assert main_content(page).text.splitlines() == paragraphs
    assert distil_content([page]) is None


@pytest.mark.parametrize("markup", ["", "<p> </p><script>x</script>", "<frameset><frame src=a></frameset>"])
def test_a_page_without_text_has_no_content(markup):
    content = main_content(Page(markup.encode()))
    assert (content.text, content.html) == ("", "")


@pytest.mark.parametrize("opening", ["", "<div>" * 3000, "<font>" * 3000])
def test_any_depth_is_read(opening):
    content = main_content(Page(f"{opening}End".encode()))
    assert content.text == "End"
    assert "End" in content.html


def all_of(page, selector):
    outline = outline_of(page.document.select_one(selector))
    return MainContent(page, [Part(outline, frozenset(outline.owners))])


def test_the_html_holds_nothing_that_runs():
    page = framed(
        """<div id="body" onclick="a()"><p style="color:red">1 &lt;b&gt; <a href="javascript:a()">x</a>
        <a href='/q?a="b'>y</a><script>a()</script><img src="/i.png" alt='"><b>' onerror="a()"></p>
        <table><tr><td colspan='2" onclick="a()'>z</td><td rowspan=2></td></tr></table>
        <iframe src="/f"></iframe></div>"""
    )
    written = parse_html(all_of(page, "#body").html)
    assert [(element.tag, dict(element.attrs)) for element in written.select("body *")] == [
        ("p", {}),
        ("a", {"href": "https://shop.test/q?a=%22b"}),
        ("img", {"src": "https://shop.test/i.png", "alt": '"><b>'}),
        ("table", {}),
        ("tbody", {}),
        ("tr", {}),
        ("td", {}),
        ("td", {"rowspan": "2"}),
    ]
    assert written.select_one("p").text.startswith("1 <b> x")


def test_the_text_at_an_xpath_has_a_line_for_each_block():
    page = Page(b"<div>La<b>mps</b><nav>Home</nav>Desks<script>x</script>\n &amp;<br>more<ul><li>Oak<li>S</ul></div>")
    assert text_at(page, "//div") == "Lamps\nDesks &\nmore\nOak\nS"
    assert page.document.select_one("nav") and text_at(page, "//table") == ""


def test_navigation_is_left_out_unless_it_was_never_closed():
    closed = all_of(Page(b"<div>Lamps<nav>Home</nav>Desks<footer>Legal</footer></div>"), "div")
    assert (closed.text, closed.html) == ("Lamps\nDesks", "<div>Lamps Desks </div>")
    assert main_content(Page(f"<nav><h1>Oak</h1><p>{prose(1)}".encode())).text == f"Oak\n{prose(1)}"


def test_code_keeps_its_lines():
    assert all_of(Page(b"<pre>if a:\n    b()\n</pre>"), "pre").text == "if a:\n    b()"


def test_a_templates_xpath_fits_pages_that_it_did_not_see():
    xpath = distil_content(product(number) for number in range(5))
    text = text_at(product(77), xpath)
    assert text.startswith(f"Oak lamp 77\n{prose(77)}\nHeight\n117 cm")
    assert PROMISE not in text
    assert_no_furniture(text)
    assert text_at(Page(b"<p>Another template</p>"), xpath) == ""


def test_nested_matches_are_read_once():
    assert text_at(Page(b"<div>a<div>b</div></div>"), "//div") == "a\nb"


def test_a_bad_xpath_is_quoted():
    with pytest.raises(InputError, match=r"//div\["):
        text_at(product(1), "//div[")


def test_a_heading_is_labelled_where_it_heads_the_text():
    blocks = ["Oak lamp", "Home", "About", "Help", "Oak lamp", "It gives a warm light.", "Legal"]
    assert shares_in("Oak lamp\nIt gives a warm light.", blocks).tolist() == [0, 0, 0, 0, 1, 1, 0]


@pytest.mark.parametrize(
    "label",
    [
        {"keep": "h1, #legal, aside", "drop": "aside"},
        {"keep": "//h1 | //*[@id='legal']"},
        {"text": "Oak lamp\n© Shop. All rights reserved."},
    ],
)
def test_a_model_learns_what_its_labels_say(tmp_path, label):
    labelled = [LabelledPage(f"site{number % 3}", framed(f"<p>{prose(number)}</p>"), **label) for number in range(9)]
    report = train_content_model(labelled, tmp_path / "model")
    assert (report.pages, report.sites, report.f1) == (9, 3, 1)
    text = main_content(framed(f"<p>{prose(50)}</p>"), tmp_path / "model").text
    assert text == "Oak lamp\n© Shop. All rights reserved."


def test_a_site_is_judged_by_a_model_that_did_not_see_it(tmp_path):
    labelled = [LabelledPage(keep, product(number), keep=keep) for number in range(4) for keep in ("#legal", "aside")]
    assert train_content_model(labelled, tmp_path).f1 < 0.1
    assert train_content_model(labelled[::2], tmp_path).f1 is None


@pytest.mark.parametrize(
    ("keep", "cause"), [("div[", "shop: 'div"), (".absent", "No page has"), (None, "shop: a page")]
)
def test_a_bad_label_is_reported_and_saves_nothing(tmp_path, keep, cause):
    with pytest.raises(InputError, match=cause):
        train_content_model([LabelledPage("shop", product(1), keep=keep)], tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_model_of_other_features_is_refused(tmp_path):
    train_forest(np.arange(50.0)[:, None], np.arange(50) / 50, ["size"], trees=1).save(tmp_path / "content.npz")
    with pytest.raises(InputError, match="another version"):
        main_content(product(1), tmp_path)


def test_a_long_manual_keeps_every_heading_and_code_block(shared):
    command = [shared / "score", "--where", "catalogues"]
    folder = subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    page = Page(Path(folder, "debref-ja/www/ch06.ja.html").read_bytes())
    kept, structure = parse_html(main_content(page).html), "h1, h2, h3, h4, pre"
    assert [each.tag for each in kept.select(structure)] == [each.tag for each in page.document.select(structure)]


def test_the_html_keeps_what_markdown_can_say():
    markup = (
        '<main><ol start="3"><li>See <a href="next.html#a">this</a> or <a href="javascript:go()">that</a>'
        '<img src="blank.gif" data-srcset="a.png 1x, b.png 2x"></li></ol>'
        '<pre><code class="hl language-c++">f();</code></pre></main>'
    )
    assert all_of(Page(markup.encode()), "main").html == (
        '<ol start="3"><li>See <a href="next.html#a">this</a> or that<img src="a.png" alt=""></li></ol>'
        '<pre><code class="language-c++">f();</code></pre>'
    )


def test_a_long_menu_does_not_outweigh_a_page_with_little_text():
    links = "".join(f'<li><a href="/p/{n}">{prose(n, 12)}</a></li>' for n in range(50))
    markup = (
        f"<title>Oak lamp</title><aside><ul>{links}</ul></aside><main><h1>Oak lamp</h1><div>Made in 2011</div></main>"
    )
    assert main_content(Page(markup.encode())).text == "Oak lamp\nMade in 2011"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<p><b>Size: </b>2\xa0m<sup>2</sup>, <b>Age:</b>old</p>", "**Size:** 2 m<sup>2</sup>, Age:old"),
        ("<p>語<em>ネ</em>語 a<i> </i>b</p>", "語*ネ*語 a b"),
        (
            "<table><tr><th>Day<th>Talk<tr><td rowspan=2>Monday<td>Oak<tr><td>Ash<tr><td colspan=2>Lunch</table>",
            "| Day | Talk |\n| --- | --- |\n| Monday | Oak |\n| Monday | Ash |\n| Lunch |  |",
        ),
        (
            "<b><h2>Oak</h2><p>Ash</p></b><table><tr><td><b>a|b</b><td>c</table>",
            "## Oak\n\nAsh\n\n| a\\|b | c |\n| --- | --- |",
        ),
        ("<table><tr><td><h2>Oak</h2><td><pre>f()</pre></table>", "## Oak\n\n```\nf()\n```"),
    ],
)
def test_markdown_falls_back_on_no_html_for_emphasis_or_tables(html, markdown):
    assert markdown_of(html) == f"{markdown}\n"
