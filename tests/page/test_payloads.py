"""Frameworks' payloads, written here in the forms that their serialisers give."""

import html
import json
from decimal import Decimal

import pytest

from gleanery.learn.learner import learn_recipe
from gleanery.page import Page
from gleanery.recipe.extractor import Extractor
from gleanery.recipe.file import recipe_from_text, recipe_to_text
from gleanery.schema.sources import as_schema


def pushed(stream, size=40):
    chunks = (json.dumps([1, stream[at : at + size]]) for at in range(0, len(stream), size))
    return "".join(f"<script>self.__next_f.push({chunk})</script>" for chunk in chunks)


FLIGHT = pushed(
    '1:I[42,["app.js"],"Buy"]\n:HL["/a.css","style"]\n2:Ta,Glazed\né.3:{"name":"Osk"}\n'
    '0:["$","main",null,{"children":[["$","$L1",null,{"product":{"price":"$$18.50","about":"$2","brand":"$3",'
    '"added":"$D2024-03-05","sale":"$undefined","maker":"$0:props:children:0:props:product:brand"}}]]}]\n'
)
NUXT_3 = (
    '<script type=application/json id=__NUXT_DATA__>[["ShallowReactive",1],{"data":2},["ShopsOwnClass",3],'
    '{"product-7":4},{"title":5,"price":6,"tags":7,"self":4,"none":-1},"Lamp",18.5,[8,5],"oak"]</script>'
)
NUXT_2 = (
    '<script>window.__NUXT__=(function(a,b,c){return {data:[{product:{title:a,price:b,a:"b }",old:c}}]}}'
    '("Lamp",18.5,void 0));</script>'
)

NEXT_CARDS = "<h1>Lamp</h1>" + pushed(
    "".join(
        f'{at}:["$","$L9",null,{{"product":{{"name":"{name}","sku":"{name[0]}1"}}}}]\n'
        for at, name in enumerate(["Vase", "Lamp", "Lamp", "Rug"])
    )
)
NUXT_ANSWERS = (
    '<h1>Lamp</h1><script type=application/json id=__NUXT_DATA__>[{"data":1},{"$f1":2,"$f2":5,"$f3":7},'
    '[3],{"name":4},"Vase",{"name":6},"Lamp",{"stock":8},3]</script>'
)


@pytest.mark.parametrize(
    ("markup", "path", "texts"),
    [
        (FLIGHT, "product/price", ["$18.50"]),
        (FLIGHT, "product/about", ["Glazed\né."]),
        (FLIGHT, "product/brand/name", ["Osk"]),
        (FLIGHT, "product/maker/name", ["Osk"]),
        (FLIGHT, "product/added", ["2024-03-05"]),
        (FLIGHT, "product/sale", []),
        (NUXT_3, "__NUXT_DATA__/data/product/price", ["18.5"]),
        (NUXT_3, "__NUXT_DATA__/data/product/tags", ["oak", "Lamp"]),
        (NEXT_CARDS, "product/sku", ["L1"]),
        (NUXT_ANSWERS, "__NUXT_DATA__/data/fetched/name", ["Lamp"]),
        (NUXT_ANSWERS, "__NUXT_DATA__/data/fetched/stock", ["3"]),
        (NUXT_2, "__NUXT__/data/product/*", ["Lamp", "18.5", "b }"]),
        (r"""<script>state = JSON.parse('{"name":"Ann\'s \x3cb>lamp"}')</script>""", "state/name", ["Ann's\nlamp"]),
        (r"""<script>queue.push("{\"price\":18.5}")</script>""", "queue/price", ["18.5"]),
        ("""<div data-product='{"price": 18.5}'></div>""", "data-product/price", ["18.5"]),
        ("".join(f"""<li data-card='{{"price": {n}}}'>""" for n in range(3)), "data-card/price", []),
    ],
    ids=range(16),
)
def test_a_value_is_read_by_its_path(markup, path, texts):
    assert Page(markup.encode()).embedded.select(f"script/{path}") == texts


def test_a_payload_that_multiplies_itself_ends():
    flat = [[n + 1] * 20 for n in range(40)]
    page = Page(f"<script type=application/json id=__NUXT_DATA__>{json.dumps(flat)}</script>".encode())
    assert page.embedded.select("script/__NUXT_DATA__") == []


def test_variants_come_from_an_attribute_and_not_from_other_products():
    def page(n):
        variants = [
            {"sku": f"L{n}-{size}", "size": size, "price": 1850 + 100 * n + at} for at, size in enumerate("SML")
        ]
        data = {"related": [{"sku": "X1", "size": "XL", "price": 5}] * 5, "variants": variants[: 1 + n % 3]}
        markup = (
            f"<h1>Lamp {'ABCDEF'[n]}</h1><b>${18.5 + n:.2f}</b><form data-product='{html.escape(json.dumps(data))}'>"
        )
        return Page(markup.encode(), f"https://shop.test/p/{n}")

    variants = {"many": True, "fields": {"sku": "text", "size": "text", "price": "money"}}
    recipe = learn_recipe(map(page, range(5)), as_schema({"title": "text", "variants": variants}))
    [record] = Extractor(recipe_from_text(recipe_to_text(recipe))).records(page(5))
    assert recipe.fields["variants"].data == "script/data-product/variants"
    assert [(one["sku"], one["size"], one["price"]["amount"]) for one in record.data["variants"]] == [
        (f"L5-{size}", size, Decimal(f"23.5{at}")) for at, size in enumerate("SML")
    ]
