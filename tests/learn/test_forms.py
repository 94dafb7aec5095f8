"""Fields that are parts of a text, and are known by its form."""

import pytest

from tests.learn.sites import PEOPLE, THINGS, data, learned, page, pages, read_unseen, rows

TEXT = "<p>It is made by hand in a small workshop, from wood that has dried for two years.</p>"
TOWNS = ["Springfield", "Austin", "Salem", "Denver", "Tacoma", "New Bedford"]
STATES = ["IL", "TX", "OR", "CO", "WA", "MA"]
WARDS = ["東京都渋谷区", "大阪府堺市", "北海道札幌市", "千葉県船橋市", "京都府宇治市", "三重県四日市市"]

CASES = [
    (
        lambda n: f"<p>{n + 12} Oak Street, {TOWNS[n]}, {STATES[n]} 0{n}740</p>",
        {"street": "17 Oak Street", "city": "New Bedford", "state": "MA", "zip": "05740"},
    ),
    (
        lambda n: f"<p>Gartenweg {n + 1}<br>0{n}109 {TOWNS[n]}</p>",
        {"street": "Gartenweg 6", "postcode": "05109", "city": "New Bedford"},
    ),
    (
        lambda n: f"<p>{n + 1} High Street, {TOWNS[n]} LS{n} 4AP</p>",
        {"town": "New Bedford", "postcode": "LS5 4AP"},
    ),
    (lambda n: f"<p>〒15{n}-0002 {WARDS[n]}本町{n + 1}-21</p>", {"prefecture": "三重県", "city": "四日市市"}),
    (
        lambda n: f"<p>{n + 1} Lê Lợi, Quận {n + 1}, {['Hà Nội', 'Hồ Chí Minh'][n % 2]}</p>",
        {"district": "Quận 6", "city": "Hồ Chí Minh"},
    ),
    (
        lambda n: f'<a href="https://maps.test/?q=48.{n}137,-11.{n}575">Map</a>',
        {"latitude": "48.5137", "longitude": "-11.5575"},
    ),
    (
        lambda n: f'<iframe src="https://maps.test/embed?pb=!1m3!2d139.{n}701!3d35.{n}658"></iframe>',
        {"lat": "35.5658", "lng": "139.5701"},
    ),
    (lambda n: f"<p>{n + 12}:00 – {n + 14}:30</p>", {"start_time": "17:00", "end_time": "19:30"}),
    (lambda n: f"<p>{n + 12},50 €</p>", {"price": "17,50 €", "currency": "€"}),
    (lambda n: f"<p>{n + 20}.611 km · {n * 11 + 100} PS</p>", {"mileage": "25.611 km", "power": "155 PS"}),
    (
        lambda n: f"<p>{TOWNS[n]}, {['France', 'Spain', 'Canada'][n % 3]}</p>",
        {"city": "New Bedford", "country": "Canada"},
    ),
    (
        lambda n: f"<p>JR中央線 {'東西南北上下'[n]}川駅 徒歩{n + 3}分</p>",
        {"line": "JR中央線", "station": "下川駅", "walk_minutes": "8"},
    ),
    (lambda n: f"<p>{n + 1}階/{n + 6}階建</p>", {"total_floors": "11"}),
    (lambda n: f"<p>W{100 + n} × D{60 + n} × H{40 + n} cm</p>", {"width": "105", "depth": "65", "height": "45"}),
    (lambda n: f"<p>S0{n + 1}E1{n}</p>", {"season": "06", "episode": "15"}),
    (lambda n: f"<p>{n + 410}({n + 2}), {n + 100}–{n + 120}</p>", {"volume": "415", "issue": "7", "pages": "105–125"}),
    (lambda n: f"<p>by {PEOPLE[n]} on March {n + 2}, 2020</p>", {"author": PEOPLE[5]}),
]


@pytest.mark.parametrize(("body", "expected"), CASES)
def test_on_a_page(body, expected):
    got = read_unseen(lambda n: body(n) + TEXT, dict.fromkeys(expected, "text"))
    assert got == {"title": THINGS[5], **expected}


@pytest.mark.parametrize(("body", "expected"), CASES)
def test_on_a_card(body, expected):
    cards = (f'<li><h3><a href="/p/{n}">{THINGS[n]}</a></h3>{body(n)}</li>' for n in range(6))
    listing = page(f"<h1>All</h1><ul>{''.join(cards)}</ul>")
    recipe = learned([listing], dict.fromkeys(["title", *expected], "text"), per_page="many")
    assert rows(recipe, listing)[5] == {"title": THINGS[5], **expected}


def test_a_year_in_the_headline_yields_to_one_with_a_label():
    titles = [f"{thing} {2040 + n}" for n, thing in enumerate(THINGS)]
    for body, year in ((lambda n: TEXT, 2045), (lambda n: f"<dl><dt>Year</dt><dd>{1990 + n}</dd></dl>", 1995)):
        *sample, unseen = pages([body(n) for n in range(6)], titles)
        assert data(learned(sample, {"title": "text", "year": "year"}), unseen)["year"] == year


def test_the_sites_own_address_gives_no_city():
    assert read_unseen(lambda n: f"{TEXT}<p>12 Oak Street, Austin, TX 73301</p>", {"city": "text"})["city"] is None


@pytest.mark.parametrize(
    ("label", "text", "wanted"),
    [
        ("Etage", "{} von 12", {"floor": 6, "total_floors": 12}),
        ("Coordinates", "51.50{0}, -0.12{0}", {"latitude": "51.506", "longitude": "-0.126"}),
        ("Size (H x W x D)", "7{0} x 4{0} x 2{0} cm", {"width": 46, "depth": 26, "height": 76}),
        ("賃料（管理費）", "{0}万円（{0}00円）", {"rent": "6万円", "management_fee": "600円"}),
        ("敷金 / 礼金", "{0}万円 / 1{0}万円", {"deposit": "6万円", "key_money": "16万円"}),
    ],
)
def test_a_label_says_what_the_parts_of_its_value_are(label, text, wanted):
    fields = {name: "text" if isinstance(value, str) else "integer" for name, value in wanted.items()}
    found = read_unseen(lambda n: f"<dl><dt>{label}<dd>{text.format(n + 1)}</dl>{TEXT}", fields)
    assert found == {"title": THINGS[5], **wanted}
