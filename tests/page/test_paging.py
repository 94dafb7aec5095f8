import pytest

from gleanery.page import Page
from gleanery.page.paging import CONTROLS, next_control, next_page

S = "https://shop.test"


@pytest.mark.parametrize(
    ("here", "markup", "wanted"),
    [
        ("/list", '<a href="?page=2">›</a>', "/list?page=2"),
        ("/list", '<link rel="next" href="/list/page/2/">', "/list/page/2/"),
        ("/c/page-2.html", '<a href="page-1.html">previous</a><a href="page-3.html">next</a>', "/c/page-3.html"),
        ("/list?o=20", '<a href="?o=0">1</a> <b>2</b> <a href="?o=40">3</a> <a href="?o=60">4</a>', "/list?o=40"),
        ("/list", '<li class="active"><a href="/list/1">1</a></li><li><a href="/list/2">2</a></li>', "/list/2"),
        ("/list?p=2", '<a href="?p=1">‹</a><a href="?p=3">›</a><a href="?p=9">»</a>', "/list?p=3"),
        ("/list", '<a href="?cursor=abc"><span>Go to next page</span><span>Next</span></a>', "/list?cursor=abc"),
        ("/list", '<a href="?page=2" aria-label="Next"><svg></svg></a>', "/list?page=2"),
        ("/list", '<a href="?page=2"><img src="/i/a.gif" alt="次へ"></a>', "/list?page=2"),
        ("/list", '<a href="?start=30">次の30件</a>', "/list?start=30"),
        ("/liste", '<a href="/liste/seite-2">weiter »</a>', "/liste/seite-2"),
        ("/nha-dat", '<a href="/nha-dat/p2">Trang sau</a>', "/nha-dat/p2"),
        (
            "/page/2/",
            '<a class="prev" href="/page/3/">← Older posts</a><a class="next" href="/">Newer posts →</a>',
            "/page/3/",
        ),
        ("/list", '<base href="/new/"><a href="list?page=2#top" rel="next">Next</a>', "/new/list?page=2"),
        ("/list?page=3", '<a href="?page=2">‹</a><a href="?page=1">1</a><a href="?page=2">2</a><b>3</b>', None),
        ("/list?page=3", '<li class="disabled"><a href="?page=4">Next</a></li>', None),
        ("/list?page=3", '<a href="?page=3">Next</a><a href="#">Next</a><a href="javascript:go(4)">Next</a>', None),
        ("/blog/pears", '<link rel="next" href="/blog/plums"><a rel="next" href="/blog/plums">Next</a>', None),
        ("/p/17", '<a href="/p/18">Next product</a>', None),
        ("/p/17", '<div class="carousel"><a href="/sale" class="next">›</a></div>', None),
        ("/list", '<a href="https://other.test/?page=2">Next</a>', None),
        ("/thread/7", '<a href="/thread/8">Other</a> <a href="/thread/8">1</a> <a href="/thread/8/page-2">2</a>', None),
    ],
)
def test_the_next_page(here, markup, wanted):
    assert next_page(Page(markup.encode(), S + here)) == (wanted and S + wanted)


def test_a_page_without_an_address_can_give_only_an_absolute_link():
    assert next_page(Page(b'<a href="?page=2">Next</a>')) is None
    assert next_page(Page(f'<a href="{S}/?page=2">Next</a>'.encode())) == f"{S}/?page=2"


@pytest.mark.parametrize(
    ("markup", "label", "is_sure"),
    [
        ("<button>Previous</button> Page 1 of 6 <button>Next</button>", "Next", True),
        ("<button onclick='go(2)'>Next</button>", "Next", False),
        ("<span>1</span> <a href=\"javascript:__doPostBack('grid','Page$2')\">2</a>", "2", True),
        ("<ul class=pagination><li><a href=#>1</a><li><a href=#>2</a><li><a href=#>3</a></ul>", "2", True),
        ("<button aria-label='Go to next page'><svg></svg></button>", "", True),
        ("<form method=post><input type=hidden name=p value=2><button>次へ</button></form>", "次へ", True),
        ("<div class=pager><span onclick='turn()'>›</span></div>", "›", False),
        ("<a href='javascript:go(1)'>1</a> | <b>2</b> | <a href='javascript:go(3)'>3</a>", "3", False),
        ("<ul class=pager><li><button>1</button><li class=active><button>2</button><li><button>3</button>", "3", True),
        ("<div class=pagination><div class=prev>Previous</div><div class=next>Next</div></div>", "Next", True),
        ("Page <select onchange=go()><option>1<option selected>2<option>3</select>", "3", True),
        ("Quantity <select><option>1<option>2<option>3</select>", None, None),
        ("Per page <select><option>10<option>11</select>", None, None),
        ("<button class=selected>1</button><button>2</button>", None, None),
        ("Page 6 of 6 <button disabled>Next</button>", None, None),
        ("<ul class=pager><li class=disabled><a href=#>Next</a></ul>", None, None),
        ("<div class=pager><a href=/list>1</a> <span>Next</span></div>", None, None),
        ("<button class=slick-next>Next</button>", None, None),
        ("<form method=post><input type=hidden name=step value=2><button>Next</button></form>", "Next", False),
        ("<div class=carousel><button>Next</button></div>", None, None),
        ("<form><input required name=a> Step 1 of 3 <button>Next</button></form>", None, None),
        ("Rate it: <button>1</button><button>2</button><button>3</button>", None, None),
        ("<button>Next</button> <a href='/list?page=2'>Next page</a>", None, None),
    ],
)
def test_the_control_that_turns_a_page_is_told_from_others(markup, label, is_sure):
    page = Page(markup.encode(), "https://shop.test/list")
    found = next_control(page)
    assert (found and (page.document.select(CONTROLS)[found.place].text, found.is_sure)) == (
        None if label is None else (label, is_sure)
    )
