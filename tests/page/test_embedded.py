import pytest

from gleanery.page import Page


def ld(text):
    return f'<script type="application/ld+json">{text}</script>'


@pytest.mark.parametrize(
    ("html", "path", "expected"),
    [
        (ld('{"@type":"Product","name":"Oak\nLamp"};'), "json-ld/Product/name", ["Oak\nLamp"]),
        (ld('//<![CDATA[\n{"@type":"Product","name":"Lamp",}\n//]]>'), "json-ld/Product/name", ["Lamp"]),
        (
            ld('{"@graph":[{"@type":["Book"],"offers":[{"price":1.10},{"price":2}]}]}'),
            "json-ld/Book/offers/price",
            ["1.10", "2"],
        ),
        (ld('{"@type":"A","b":"x &amp; <b>y</b>"}'), "json-ld/A/b", ["x &\ny"]),
        (ld(r'{"@type":"A","b":"half \ud83d"}'), "json-ld/A/b", ["half ?"]),
        (ld('{"@type":"A","p":[{"name":"W","value":1},{"name":"H","value":2}]}'), "json-ld/A/p/[name=H]/value", ["2"]),
        (ld("{broken"), "json-ld/A/b", []),
        (ld("[" * 5000), "json-ld/A/b", []),
        ("<script>window.item={year:1998,name:'Lamp',f:function(){}}</script>", "script/item/year", ["1998"]),
        ("<script>layer.push({'sku': 'A1'});</script>", "script/push/sku", ["A1"]),
        ("<script>var price = '12.50';</script>", "script/price", ["12.50"]),
        (r'<script>window["S"] = JSON.parse("{\"a\":{\"901\":{\"b\":true}}}")</script>', "script/S/a/*/b", ["true"]),
        ('<script id="DATA" type="application/json">{"a":{"b":"c"}}</script>', "script/DATA/a/b", ["c"]),
    ],
)
def test_a_path_selects(html, path, expected):
    assert Page(html.encode()).embedded.select(path) == expected
