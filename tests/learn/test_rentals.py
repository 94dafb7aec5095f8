"""The flagship schema on rentals, with the fields that the labelled data does not score."""

from decimal import Decimal

import pytest

from tests.learn.sites import amount, data, learned, pages

HOUSES = ["メゾン青葉", "コーポ若竹", "グリーンハイツ東", "サンライズ本町", "パレス桜台", "リバーサイド緑"]
FLATS = [
    ("7.5万円", "5,000円", "1ヶ月/なし", "1K", "25.5m²", "2階/5階建", "平成17年3月", "エアコン、オートロック"),
    (
        "12万円",
        "-",
        "2ヶ月/1ヶ月",
        "2LDK",
        "54.2m²",
        "7階/11階建",
        "2015年10月",
        "バス・トイレ別、宅配ボックス、エアコン",
    ),
    ("6.2万円", "3,000円", "なし/なし", "ワンルーム", "18m²", "1階/2階建", "昭和63年1月", "フローリング、駐輪場"),
    ("9.8万円", "8,000円", "10万円/1ヶ月", "1LDK", "40.1m²", "3階/4階建", "2008年6月", "エアコン、追い焚き、床暖房"),
    ("8.4万円", "4,000円", "1ヶ月/1.5ヶ月", "１ＤＫ", "31.04m²", "4階/8階建", "令和2年2月", "浴室乾燥機、エアコン"),
]


def japanese(n, flat):
    rent, fee, deposits, layout, area, floor, built, features = flat
    return f"""<ol class="breadcrumb"><li><a href="/">トップ</a></li><li><a href="/rent">賃貸</a></li></ol><table>
    <tr><th>賃料</th><td>{rent}</td><th>管理費・共益費</th><td>{fee}</td></tr>
    <tr><th>敷金/礼金</th><td>{deposits}</td><th>間取り</th><td>{layout}</td></tr>
    <tr><th>専有面積</th><td>{area}</td><th>所在階</th><td>{floor}</td></tr>
    <tr><th>築年月</th><td>{built}</td><th>所在地</th><td>東京都中野区本町{n + 1}丁目</td></tr>
    <tr><th>交通</th><td colspan=3>JR中央線 中野駅 徒歩{n + 3}分<br>丸ノ内線 新中野駅 徒歩{n + 8}分</td></tr>
    <tr><th>設備</th><td colspan=3>{features}</td></tr></table>"""


@pytest.fixture(scope="module")
def site():
    return pages((japanese(n, flat) for n, flat in enumerate(FLATS)), HOUSES, lang="ja")


@pytest.mark.parametrize("size", [1, 4])
def test_a_japanese_rental(site, size):
    found = data(learned(site[:size], "realestate"), site[4])
    for name in ("price", "fee", "deposit", "key_money", "area"):
        found[name] = amount(found[name])
    assert {name: value for name, value in found.items() if value} == {
        "title": "パレス桜台",
        "deal": "rent",
        "price": 84000,
        "fee": 4000,
        "deposit": 84000,
        "key_money": 126000,
        "area": Decimal("31.04"),
        "layout": "1DK",
        "floor": 4,
        "built": 2020,
        "address": "東京都中野区本町5丁目",
        "transport": ["JR中央線 中野駅 徒歩7分", "丸ノ内線 新中野駅 徒歩12分"],
        "features": ["浴室乾燥機", "エアコン"],
    }


def test_a_shared_cell_is_learned_as_a_delimiter_and_a_position(site):
    recipe = learned(site, "realestate")
    rule = recipe.fields["key_money"]
    assert (rule.label, rule.delimiter, rule.position) == ("敷金/礼金", "/", 2)
    assert recipe.fields["features"].delimiter == "、"
    first, second = data(recipe, site[0]), data(recipe, site[1])
    assert first["deposit"] == {"amount": 75000, "currency": "JPY"}
    assert first["key_money"] == {"amount": 0, "currency": "JPY"}
    assert second["fee"] is None


def test_a_vietnamese_rental_has_its_period():
    shown = [("3,5 triệu/tháng", 25, 1), ("4tr2/tháng", 32, 2), ("Thỏa thuận", 60, 3), ("12 triệu/tháng", 75, 2)]
    site = pages(
        (
            f"<ul><li><span>Mức giá</span><span>{price}</span></li>"
            f"<li><span>Diện tích</span><span>{area} m²</span></li>"
            f"<li><span>Phòng ngủ</span><span>{beds}</span></li></ul>"
            for price, area, beds in shown
        ),
        [f"Cho thuê căn hộ đường số {n + 1}" for n in range(4)],
        lang="vi",
    )
    recipe = learned(site, "realestate")
    found = data(recipe, site[1])
    assert found["price"] == {"amount": 4_200_000, "currency": "VND", "per": "month"}
    assert (found["deal"], amount(found["area"]), found["bedrooms"], found["land_area"]) == ("rent", 32, 2, None)
    assert data(recipe, site[2])["price"] is None


def test_a_german_sale():
    site = pages(
        (
            f"<dl><dt>Kaufpreis</dt><dd>{n + 2}49.000 €</dd><dt>Hausgeld</dt><dd>2{n}0,50 €</dd>"
            f"<dt>Zimmer</dt><dd>{n + 1},5</dd><dt>Etage</dt><dd>{n + 1}. OG</dd></dl><h2>Ausstattung</h2>"
            f"<ul><li>{first}</li><li>Keller</li><li>Aufzug</li></ul>"
            for n, first in enumerate(["Balkon", "Garten", "Einbauküche"])
        ),
        ["Helle Wohnung zu kaufen", "Altbau am Park kaufen", "Eigentumswohnung mit Blick"],
        lang="de",
    )
    found = data(learned(site, "realestate"), site[1])
    assert (found["deal"], amount(found["price"]), amount(found["fee"])) == ("sale", 349000, Decimal("210.50"))
    assert (found["rooms"], found["floor"], found["features"]) == (Decimal("2.5"), 2, ["Garten", "Keller", "Aufzug"])
