import re
import string
from urllib.parse import quote

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from gleanery.page import Page
from gleanery.page.links import Link, links_of
from gleanery.page.urls import plainly_joined, url_key, web_url

words = st.text(string.ascii_letters + string.digits + "-_~ /#?&=%+東é", min_size=1, max_size=6)
addresses = st.tuples(st.lists(words, max_size=3), st.dictionaries(words.map("k{}".format), words, max_size=3))
pieces = [
    "/",
    ".",
    "..",
    "a",
    "B",
    "0",
    "0x1",
    ":",
    "80",
    "443",
    "%",
    "%2e",
    "%2F",
    "%41",
    "?",
    "&",
    "=",
    "#",
    "@",
    " ",
]
pieces += ["xn--", "東", ";", ";jsessionid=1", "utm_a", "\\", "|", "'", "+"]
rough_urls = st.builds(
    lambda start, rest: start + "".join(rest),
    st.sampled_from(["http://", "https://shop.test", "http://shop.test/", "http://127.0.0.1:8000/"]),
    st.lists(st.sampled_from(pieces), max_size=8),
)
thorough = settings(max_examples=300, deadline=None, database=None)


def spelled(segments, parameters, host="https://shop.test"):
    query = "&".join(f"{quote(name, safe='')}={quote(value, safe='')}" for name, value in parameters.items())
    return f"{host}/{'/'.join(quote(segment, safe='') for segment in segments)}?{query}"


@seed(1)
@thorough
@given(rough_urls)
def test_a_key_is_its_own_key_and_that_of_the_parsed_address(url):
    key = url_key(url)
    assert url_key(key) == key
    assert url_key(f"{web_url(url)}#end") == key if web_url(url) else key == url


@seed(2)
@thorough
@given(addresses, st.randoms())
def test_all_spellings_of_an_address_have_one_key(address, random):
    segments, parameters = address
    shuffled = dict(random.sample([*parameters.items(), ("utm_source", "x")], len(parameters) + 1))
    other = spelled([".", *segments], shuffled, "HTTPS://Shop.Test:443").replace("~", "%7E")
    other = re.sub(r"%..", lambda escape: escape[0].lower(), other)
    assert url_key(f"{other}&#top") == url_key(spelled(*address))


@seed(3)
@thorough
@given(st.lists(addresses, min_size=2, max_size=8, unique_by=lambda a: (tuple(a[0]), frozenset(a[1].items()))))
def test_different_addresses_have_different_keys(distinct):
    assert len({url_key(spelled(*address)) for address in distinct}) == len(distinct)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("/list?s=&s=&s=", "/list?s=", True),
        ("/p;jsessionid=A1?PHPSESSID=b&gclid=c", "/p", True),
        ("/東京?q=a b", "/%E6%9D%B1%E4%BA%AC?q=a+b", True),
        ("/p/9/", "/p/9", False),
        ("/P", "/p", False),
        ("/a%2Fb", "/a/b", False),
        ("/p?sid=1", "/p?sid=2", False),
        ("/p?by=a&by=b", "/p?by=b&by=a", False),
    ],
)
def test_what_counts_as_the_same_page(one, other, same):
    assert (url_key(f"https://shop.test{one}") == url_key(f"https://shop.test{other}")) is same


def test_a_page_gives_each_web_link_once():
    markup = """<link rel=next href="?page=2"><link rel=stylesheet href=/a.css>
        <a href="1#top" rel=nofollow><img></a> <a href=" 1\n">Oak <b>lamp</b></a> <a href=/ad rel="ugc NoFollow">Ad</a>
        <a href="#top"></a> <a href="mailto:a@shop.test"></a> <a href="javascript:go()"></a> <a href="http://["></a>
        <area href="//ann:hunter2@other.test" alt=North> <iframe src=/frame></iframe>"""
    assert links_of(Page(markup.encode(), "https://shop.test/p/list")) == [
        Link("https://shop.test/p/list?page=2"),
        Link("https://shop.test/p/1", "Oak lamp"),
        Link("https://shop.test/ad", "Ad", nofollow=True),
        Link("https://other.test/", "North"),
        Link("https://shop.test/frame"),
    ]


def test_a_page_with_no_address_gives_only_absolute_links():
    assert links_of(Page(b"<a href=/p/1></a><a href=https://shop.test/p/2></a>")) == [Link("https://shop.test/p/2")]


def test_a_query_is_spelled_in_the_pages_encoding_as_browsers_do():
    page = Page(
        "<meta charset=shift_jis><a href='/東?q=東京&amp;r=&#x1F600;#東'>".encode("cp932"), "https://shop.test/"
    )
    assert links_of(page) == [Link("https://shop.test/%E6%9D%B1?q=%93%8C%8B%9E&r=%26%23128512%3B")]


@seed(4)
@given(
    st.sampled_from(
        ["https://shop.test/a/b?c", "http://a.b:80/", "https://ann:pw@shop.test/", "file:///a", "http://ab"]
    ),
    st.text("/.a-_~%\\ ?#é", max_size=8),
)
def test_the_short_cut_for_plain_links_agrees_with_the_url_parser(base, reference):
    assert plainly_joined(base, f"/{reference}") in (None, web_url(f"/{reference}", base))
    assert plainly_joined("https://shop.test/a", "/b/c.html") == "https://shop.test/b/c.html"
