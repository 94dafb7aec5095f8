"""Links that only a script or an attribute states."""

import pytest

from gleanery.page import Page
from gleanery.page.links import links_of
from gleanery.page.paging import next_page


def page(html):
    return Page(html.encode(), "https://shop.test/lamps/")


@pytest.mark.parametrize(
    "html",
    [
        """<table><tr onclick="location.href='/p/1.html'"><td>Oak Lamp</table>""",
        """<div onclick='window.location = "../p/1.html";'>Oak Lamp</div>""",
        """<a href="#" onclick="window.open('/p/1.html', 'w'); return false">Oak Lamp</a>""",
        """<a href="javascript:openWindow('/p/1.html')">Oak Lamp</a>""",
        """<button onclick="location.assign('/p/1.html')">Oak Lamp</button>""",
        """<div data-href="/p/1.html">Oak Lamp</div>""",
        """<li data-url="/p/1.html">Oak Lamp</li>""",
        """<select><option value="/p/1.html">Oak Lamp</select>""",
    ],
)
def test_a_click_that_leads_to_a_stated_address_is_a_link(html):
    assert [link[:2] for link in links_of(page(html))] == [("https://shop.test/p/1.html", "Oak Lamp")]


@pytest.mark.parametrize(
    "html",
    [
        """<button onclick="location.href='/cart/add?id=1'">Buy</button>""",
        """<button onclick="location.href='/item.php?do=deleteItem&id=1'">×</button>""",
        """<button onclick="if (confirm('Sure?')) location.href='/p/1/hide'">Hide</button>""",
        """<button data-url="/p/1/star">Star</button>""",
        """<div data-href="/p/1/remove">×</div>""",
        """<select name=currency><option value="/eur/">EUR</select>""",
        """<select><option value="1/2">Half</select>""",
        """<div onclick="location.href='/p/' + id">Oak Lamp</div>""",
        """<div onclick="openTab('specs')">Specs</div>""",
        """<div onclick="location.href='javascript:alert(1)'">Hi</div>""",
    ],
)
def test_a_control_that_acts_or_states_no_whole_address_is_no_link(html):
    assert links_of(page(html)) == []


@pytest.mark.parametrize(
    ("html", "path"),
    [
        ("""<table><tr onclick="location.href='/buy/12'"><td>Oak House<td>$90,000</table>""", "/buy/12"),
        ("""<div data-href="/p/tea-set"><h3>Tea Set</h3><p>$9</div>""", "/p/tea-set"),
        (
            "".join(f"""<button onclick="location='/p/{name}'">More</button>""" for name in ("cup", "pot", "tea-set")),
            "/p/tea-set",
        ),
    ],
)
def test_a_record_may_have_an_actions_word_in_its_address(html, path):
    assert f"https://shop.test{path}" in [link.url for link in links_of(page(html))]


def test_an_action_among_other_addresses_of_its_folder_is_no_link():
    html = "".join(f"""<button onclick="location='/p/1/{name}'">Go</button>""" for name in ("map", "photos", "delete"))
    assert [link.url.rpartition("/")[2] for link in links_of(page(html))] == ["map", "photos"]


def test_a_real_link_keeps_its_address():
    html = """<a href="/p/1" onclick="window.open('/tracked.html')">Oak Lamp</a>"""
    assert [link.url for link in links_of(page(html))] == ["https://shop.test/p/1"]


@pytest.mark.parametrize("way", ["onclick=\"location.href='?page=2'\"", "hx-get=?page=2", "data-url=?page=2"])
def test_a_button_may_state_the_next_page(way):
    assert next_page(page(f"<button {way}>Next</button>")) == "https://shop.test/lamps/?page=2"
