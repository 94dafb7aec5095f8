import json

import pytest

from gleanery.page import Page
from gleanery.page.json.extent import json_type
from gleanery.page.links import links_of
from gleanery.page.paging import next_page
from gleanery.page.text import lines_of

TWO = [{"name": "Oak"}, {"name": "Ash"}]
API = "https://shop.test/api"


def page_of(data, query="", headers=()):
    return Page(json.dumps(data).encode(), API + query, content_type=json_type("application/json", headers))


@pytest.mark.parametrize(
    ("query", "data", "following"),
    [
        ("", {"results": TWO, "next": f"{API}?page=2", "count": 9}, "?page=2"),
        ("?page=5", {"results": TWO, "next": None, "count": 90}, None),
        ("", {"data": TWO, "_links": {"next": {"href": "/api?c=x"}}}, "?c=x"),
        ("", {"items": TWO, "links": [{"rel": "next", "href": "?offset=2"}]}, "?offset=2"),
        ("", {"value": TWO, "@odata.nextLink": f"{API}?$skip=2"}, "?$skip=2"),
        ("?q=a", {"items": TWO, "nextPageToken": "a/b"}, "?q=a&pageToken=a%2Fb"),
        ("?start_cursor=a", {"items": TWO, "next_cursor": "b"}, "?start_cursor=b"),
        ("", {"edges": TWO, "pageInfo": {"endCursor": "b", "hasNextPage": True}}, "?after=b"),
        ("?after=a", {"edges": TWO, "pageInfo": {"endCursor": "b", "hasNextPage": False}}, None),
        ("", {"items": TWO, "next_cursor": 17}, "?cursor=17"),
        ("", {"items": TWO, "meta": {"current_page": 1, "last_page": 2}}, "?page=2"),
        ("?page=2", {"items": TWO, "meta": {"current_page": 2, "last_page": 2}}, None),
        ("?page=1", {"content": TWO, "number": 1, "totalPages": 3}, "?page=2"),
        ("?page=2", {"content": TWO, "number": 2, "totalPages": 3}, "?page=3"),
        ("?page=0", TWO, "?page=1"),
        ("?page=7", [], None),
        ("", {"products": TWO, "total": 5, "skip": 0, "limit": 2}, "?skip=2"),
        ("?limit=50&offset=2", {"products": TWO, "total": 5}, "?limit=50&offset=4"),
        ("?offset=3", {"products": TWO, "total": 5}, None),
        ("?limit=2", TWO, None),
        ("", {"products": TWO, "count": 2}, None),
        ("", {"content": TWO, "pageable": {"pageNumber": 0, "offset": 0}, "number": 0, "totalPages": 3}, "?page=1"),
        ("", {"object": "list", "data": [{"id": "a"}, {"id": "b"}], "has_more": True}, "?starting_after=b"),
        ("?since_id=0", {"items": [{"id": 4}, {"id": 9}]}, "?since_id=9"),
        ("?from=0", {"hits": {"total": {"value": 5}, "hits": TWO}}, "?from=2"),
        ("", {"rows": TWO, "nextOffset": 2}, "?offset=2"),
        ("", {"rows": TWO, "paging": {"next": {"start": 2}}}, "?start=2"),
        ("", {"Items": TWO, "IsTruncated": True, "NextMarker": "m"}, "?Marker=m"),
        ("/page/1", {"list": TWO, "pages": 2}, "/page/2"),
        ("", {"facets": TWO * 3, "results": TWO, "total": 9, "offset": 0}, "?offset=2"),
        ("", {"items": {"101": TWO[0], "102": TWO[1]}, "page": 1, "total_pages": 2}, "?page=2"),
        ("?pageToken=a", {"items": [], "nextPageToken": "b"}, "?pageToken=b"),
        ("", {"id": 3, "name": "Oak", "next": "/api/4"}, None),
    ],
)
def test_the_next_page_is_found(query, data, following):
    assert next_page(page_of(data, query)) == (following and API + following)


def test_headers_lead_to_the_next_page():
    header = f'<{API}?p=9>; rel="last", <{API}?ids=1,2>; rel="next"'
    assert next_page(page_of(TWO, headers=[("Link", header)])) == f"{API}?ids=1,2"
    assert next_page(page_of(TWO, headers=[("X-Total-Count", "3")])) == f"{API}?page=2"
    assert next_page(page_of(TWO, headers=[("X-Next-Cursor", "a b")])) == f"{API}?cursor=a%20b"


def test_values_stay_exact_text_under_their_keys():
    body = b"""{"name": "Lamp &lt;b&gt;", "brand": {"name": "Osk"}, "price": 0.10000000000000000001, "currency": "EUR",
        "shippingCents": 450, "url": "/p/1?a=\\"><script>", "gone": null,
        "specs": [{"name": "Colour", "value": "red"}]}"""
    page = Page(body, API, content_type="application/json")
    assert dict(zip(*[iter(lines_of(page.document))] * 2, strict=True)) == {
        "name": "Lamp",
        "brand name": "Osk",
        "price": "0.10000000000000000001 EUR",
        "currency": "EUR",
        "shipping cents": "4.50 EUR",
        "url": '/p/1?a="><script>',
        "specs colour": "red",
    }
    assert [link.url for link in links_of(page)] == ["https://shop.test/p/1?a=%22%3E%3Cscript%3E"]


@pytest.mark.parametrize("body", [b"[" * 100_000, b'{"a": 1', b"[sale] <h1>Lamp</h1>"], ids=range(3))
def test_what_only_starts_like_json_is_none(body):
    assert not Page(body, API, content_type="text/html").is_json
