"""Flats to let in an invented Japanese city: Shift_JIS, tables with two values to a row, and deposits in months."""

from decimal import Decimal
from random import Random
from typing import Any, NamedTuple

from gleanery.demo.markup import document, items, menu, paged
from gleanery.demo.site import DemoSite

_NAME = "みのり野賃貸ナビ"
_DISTRICTS = {"inaho": "稲穂町", "tsukimi": "月見台", "kasumi": "霞ヶ森", "hotaru": "蛍川"}
_BUILDINGS = ("メゾン", "グランコート", "ハイツ", "パークサイド", "コーポ", "レジデンス", "ヴィラ", "サンライズ")
_AREA_BY_LAYOUT = {"1K": 22, "1DK": 29, "1LDK": 39, "2DK": 44, "2LDK": 55, "3LDK": 70}
_FEATURES = (
    "エアコン", "オートロック", "バス・トイレ別", "宅配ボックス", "室内洗濯機置場", "フローリング", "追い焚き機能",
    "独立洗面台", "システムキッチン", "浴室乾燥機", "駐輪場", "インターネット無料",
)  # fmt: skip
_REMARKS = (
    "南向きで日当たりが良く、冬でも暖かいお部屋です。",
    "スーパーとコンビニが近く、毎日のお買い物に便利です。",
    "静かな住宅街にあり、落ち着いて暮らせます。",
    "収納が多く、お部屋をすっきりお使いいただけます。",
    "昨年、水回りを新しくしました。",
    "大きな公園がすぐそばにあり、朝の散歩が楽しめます。",
    "角部屋のため風通しが良く、窓から川が見えます。",
)
_GUIDES = {
    "/guide/moving/": ("引越しの手引き", "引越しが決まったら、電気、ガス、水道の手続きを早めに済ませましょう。"),
    "/guide/costs/": ("初期費用とは", "契約の際には、敷金や礼金、仲介手数料などが必要になることがあります。"),
    "/guide/viewing/": ("内見のコツ", "内見では、日当たりや周りの音、携帯電話の電波を確かめましょう。"),
    "/company/": ("会社案内", "当社は、みのり野市でのお部屋探しをお手伝いする架空の不動産会社です。"),
}


class Flat(NamedTuple):
    path: str
    district: str
    data: dict[str, Any]
    months: tuple[int, int]


def rentals(origin: str, *, later: bool = False) -> DemoSite:
    shown = ("title", "price", "fee", "deposit", "layout", "area", "built")
    site = DemoSite("Japanese rentals", f"{origin}/", "realestate", shown, "shift_jis")
    random, flats = Random(4), flats_to_let(origin, later=later)
    for flat in flats:
        site.pages[flat.path] = _flat_page(flat, random.sample([other for other in flats if other != flat], 3))
        site.records[origin + flat.path] = flat.data
    for slug, district in _DISTRICTS.items():
        cards = [_card(flat) for flat in flats if flat.district == slug]
        for path, content in paged(cards, f"/area/{slug}/", "?page={}", "次へ"):
            site.pages[path] = _page(f"{district}の賃貸物件一覧", f"<p>該当物件 {len(cards)}件</p>{content}")
    for path, (title, text) in _GUIDES.items():
        site.pages[path] = _page(title, f"<p>{text}</p><p>ご不明な点は、お気軽に店頭でご相談ください。</p>")
    site.pages["/"] = _page("みのり野市のお部屋探し", f"<h2>新着物件</h2>{''.join(map(_card, flats[-4:]))}")
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /inquiry/\n"
    return site


def flats_to_let(origin: str, *, later: bool) -> list[Flat]:
    """A week `later`, two rents have come down, one flat is let and another has come on the market."""
    random = Random(1)
    flats = [_flat(random, number, origin, 3000 * (later and number in (4, 9))) for number in range(48 + later)]
    return flats[:7] + flats[8:] if later else flats


def _flat(random: Random, number: int, origin: str, reduction: int) -> Flat:
    slug = list(_DISTRICTS)[number % len(_DISTRICTS)]
    district, layout, floor = _DISTRICTS[slug], random.choice(list(_AREA_BY_LAYOUT)), random.randint(1, 9)
    area = _AREA_BY_LAYOUT[layout] + Decimal(random.randint(-250, 450)) / 100
    rent = (int(area * random.randint(19, 27)) // 10 + 15) * 1000 - reduction
    months = random.choice((0, 1, 1, 2)), random.choice((0, 0, 1, 2))
    stations = [district, *random.sample(["みのり野", "みのり野中央", "北みのり野"], random.randint(0, 2))]
    data = {
        "title": f"{random.choice(_BUILDINGS)}{district} {floor}0{number // 6 + 1}号室",
        "deal": "rent",
        "price": _yen(rent),
        "fee": _yen(random.randint(4, 20) * 500) if random.random() < 0.8 else None,
        "deposit": _yen(rent * months[0]),
        "key_money": _yen(rent * months[1]),
        "area": {"amount": area, "unit": "m2"},
        "layout": layout,
        "floor": floor,
        "built": random.randint(1985, 2023),
        "address": f"東京都みのり野市{district}{random.randint(1, 5)}丁目{random.randint(1, 30)}-{number % 9 + 1}",
        "transport": [f"みのり野線 {station}駅 徒歩{random.randint(2, 18)}分" for station in stations],
        "features": random.sample(_FEATURES, random.randint(3, 7)),
        "description": "".join(random.sample(_REMARKS, 3)) if random.random() < 0.9 else None,
        "images": [f"{origin}/photos/{number}-{photo}.jpg" for photo in range(random.randint(2, 4))],
    }
    return Flat(f"/rent/{20417 + 37 * number}/", slug, data, months)


def _yen(amount: int) -> dict[str, Any]:
    return {"amount": amount, "currency": "JPY"}


def rent_of(flat: Flat) -> str:
    return f"{flat.data['price']['amount'] / 10_000:g}万円"


def _card(flat: Flat) -> str:
    data = flat.data
    return (
        f'<div class="cassette"><h3><a href="{flat.path}">{data["title"]}</a></h3><p class="rent">{rent_of(flat)}</p>'
        f"<p>{data['layout']} / {data['area']['amount']}m&sup2;</p><p>{data['transport'][0]}</p></div>"
    )


def _flat_page(flat: Flat, similar: list[Flat]) -> str:
    data = flat.data
    fee = f"{data['fee']['amount']:,}円" if data["fee"] else "-"
    deposits = " / ".join(f"{count}ヶ月" if count else "なし" for count in flat.months)
    photos = items(f'<img src="{url}" alt="物件写真">' for url in data["images"])
    remarks = f'<h2>担当者のコメント</h2><p class="remarks">{data["description"]}</p>' if data["description"] else ""
    content = f"""<ul class="photos">{photos}</ul>
<table class="outline">
<tr><th>賃料</th><td><strong>{rent_of(flat)}</strong></td><th>管理費</th><td>{fee}</td></tr>
<tr><th>敷金/礼金</th><td>{deposits}</td><th>間取り</th><td>{data["layout"]}</td></tr>
<tr><th>専有面積</th><td>{data["area"]["amount"]}m<sup>2</sup></td><th>所在階</th><td>{data["floor"]}階</td></tr>
<tr><th>築年月</th><td>{data["built"]}年{data["floor"] + 2}月</td><th>契約期間</th><td>2年</td></tr>
<tr><th>所在地</th><td colspan="3">{data["address"]}</td></tr>
<tr><th>交通</th><td colspan="3">{"<br>".join(data["transport"])}</td></tr>
<tr><th>設備</th><td colspan="3">{"、".join(data["features"])}</td></tr>
</table>
{remarks}<p><a class="button" href="/inquiry{flat.path}">この物件に問い合わせる</a></p>
<section class="similar"><h2>この物件に似た物件</h2>{"".join(map(_card, similar))}</section>"""
    return _page(data["title"], content, f"{data['address']}の賃貸マンション。{data['layout']}、賃料{rent_of(flat)}。")


def _page(title: str, content: str, description: str = "") -> str:
    areas = menu({f"/area/{slug}/": f"{district}の賃貸" for slug, district in _DISTRICTS.items()})
    guides = menu({path: guide[0] for path, guide in _GUIDES.items()})
    body = f"""<header><a href="/">{_NAME}</a><nav><ul>{areas}</ul></nav></header>
<div id="contents"><h1>{title}</h1>
{content}</div>
<footer><ul>{guides}</ul><p>このサイトの物件、地名、駅はすべて架空のものです。</p></footer>"""
    return document("ja", "Shift_JIS", f"{title}｜{_NAME}", description or title, body)
