import pytest

from gleanery.page import Page
from gleanery.recipe.xpaths import compile_xpath

PAGE = Page(
    """<div id="a"><div class="row big"><div> Net <b>weight</b>\n</div><div>2 kg</div></div>
    <div class="rows"><div><div></div><i>N</i>et weight</div><p>3 kg</p><p>4 kg</p></div></div>
    <div class="Row"><div>\xa0Net weight</div><p>5 kg</p></div>
    <div class="row_x1"><div>Net weight</div><p>6 kg</p></div>
    <svg><linearGradient id="A"/></svg>""".encode()
)


@pytest.mark.parametrize(
    ("xpath", "count"),
    [
        ("//div[normalize-space()=$label]/following-sibling::*[1]", 3),
        ("//div[@id='a']//div[normalize-space()=$label]", 2),
        ("//div[has-class('big')]//div[normalize-space()=$label]/b | //p", 5),
        ("//div//div[normalize-space()=$label]", 3),
        ("//div[normalize-space()=$label][1]", 3),
        ("//div[has-class('row')]/div", 2),
        ("//div[has-class('row*')]", 3),
        ("//p[1]", 3),
        ("//p/text()", 4),
        ("//div[@id='A']", 0),
        ("//lineargradient", 0),
    ],
)
def test_starting_from_the_index_of_tags_finds_what_a_walk_finds(xpath, count):
    found = compile_xpath(xpath)(PAGE.document, label="Net weight")
    assert found == compile_xpath(f"({xpath})")(PAGE.document, label="Net weight")
    assert len(found) == count
