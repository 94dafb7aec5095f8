"""Homes to let and for sale in an invented Vietnamese city: no tables, and rows that come and go."""

import unicodedata
from random import Random
from typing import Any, NamedTuple

from gleanery.demo.markup import document, items, menu, paged, rows
from gleanery.demo.site import DemoSite

_NAME = "Nhà Đất Lúa Vàng"
_SECTIONS = {"rent": ("/cho-thue", "Cho thuê"), "sale": ("/mua-ban", "Bán")}
_KINDS = ("căn hộ", "nhà riêng", "nhà phố", "căn hộ chung cư")
_QUALITIES = ("thoáng mát", "gần chợ", "mới xây", "view sông", "yên tĩnh", "gần trường học")
_STREETS = ("Hoa Gạo", "Bông Lúa", "Cánh Diều", "Bến Trăng", "Đồng Sen", "Mây Hồng")
_WARDS = ("Gió Nam", "Sông Mơ", "Nắng Mai", "Đồi Cỏ")
_FEATURES = ("Máy lạnh", "Ban công", "Thang máy", "Chỗ để xe", "Máy giặt", "Tủ lạnh", "Bảo vệ 24/7", "Sân thượng")
_REMARKS = (
    "Nhà hướng đông nam, nhiều ánh sáng tự nhiên.",
    "Khu dân cư an ninh, hàng xóm thân thiện.",
    "Đi bộ vài phút là tới chợ, siêu thị và công viên.",
    "Đường rộng, ô tô vào tận cửa.",
    "Mới sơn sửa toàn bộ, có thể dọn vào ở ngay.",
    "Giấy tờ rõ ràng, làm việc trực tiếp với chủ nhà.",
    "Bếp rộng rãi, phù hợp cho gia đình có trẻ nhỏ.",
)
_ARTICLES = {
    "/tin-tuc/kinh-nghiem-xem-nha": ("Kinh nghiệm xem nhà", "Hãy đến xem vào nhiều thời điểm khác nhau trong ngày."),
    "/tin-tuc/luu-y-khi-ky-hop-dong": ("Lưu ý khi ký hợp đồng", "Đọc kỹ từng điều khoản trước khi đặt bút ký."),
    "/tin-tuc/meo-chuyen-nha": ("Mẹo chuyển nhà", "Đóng gói theo từng phòng và ghi nhãn cho mỗi thùng đồ."),
    "/gioi-thieu": ("Giới thiệu", "Chúng tôi là một trang rao vặt hư cấu của thành phố Lúa Vàng."),
}


class _Home(NamedTuple):
    path: str
    price: str
    data: dict[str, Any]


def listings(origin: str) -> DemoSite:
    shown = ("title", "deal", "price", "area", "bedrooms", "bathrooms")
    site = DemoSite("Vietnamese listings", f"{origin}/", "realestate", shown)
    random = Random(2)
    homes = [_home(random, number, origin) for number in range(42)]
    for home in homes:
        site.pages[home.path] = _home_page(home, random.sample([other for other in homes if other != home], 4))
        site.records[origin + home.path] = home.data
    for deal, (base, verb) in _SECTIONS.items():
        cards = [_card(home) for home in homes if home.data["deal"] == deal]
        for path, content in paged(cards, base, "/trang-{}", "Trang sau"):
            site.pages[path] = _page(f"{verb} nhà đất tại Lúa Vàng", f"<p>Có {len(cards)} tin đăng.</p>{content}")
    for path, (title, text) in _ARTICLES.items():
        site.pages[path] = _page(title, f"<article><p>{text}</p><p>Cảm ơn bạn đã theo dõi bài viết.</p></article>")
    site.pages["/"] = _page("Tìm nhà nhanh chóng", f"<h2>Tin mới đăng</h2>{''.join(map(_card, homes[:6]))}")
    return site


def _home(random: Random, number: int, origin: str) -> _Home:
    deal, bedrooms = "sale" if number % 3 == 0 else "rent", random.randint(1, 4)
    street, area = random.choice(_STREETS), 18 * bedrooms + random.randint(12, 35)
    title = f"{_SECTIONS[deal][1]} {random.choice(_KINDS)} {random.choice(_QUALITIES)} đường {street}"
    tenths = area * random.randint(35, 55) // (100 if deal == "sale" else 40)
    shown = f"{tenths / 10:g}".replace(".", ",")
    price: dict[str, Any] | None
    if number % 11 == 5:
        shown, price = "Thỏa thuận", None
    elif deal == "sale":
        shown, price = f"{shown} tỷ", {"amount": tenths * 10**8, "currency": "VND"}
    else:
        shown, price = f"{shown} triệu/tháng", {"amount": tenths * 10**5, "currency": "VND", "per": "month"}
    data = {
        "title": title,
        "deal": deal,
        "price": price,
        "deposit": {"amount": tenths // 5 * 10**6, "currency": "VND"} if deal == "rent" and number % 4 else None,
        "area": {"amount": area, "unit": "m2"},
        "bedrooms": bedrooms,
        "bathrooms": random.randint(1, bedrooms) if random.random() < 0.8 else None,
        "address": f"{random.randint(2, 240)} Đường {street}, Phường {random.choice(_WARDS)}, Thành phố Lúa Vàng",
        "features": random.sample(_FEATURES, random.randint(2, 5)),
        "description": " ".join(random.sample(_REMARKS, 4)),
        "images": [f"{origin}/anh/{number}/{photo}.jpg" for photo in range(random.randint(1, 4))],
    }
    slug = unicodedata.normalize("NFD", title.lower().replace("đ", "d")).encode("ascii", "ignore").decode()
    return _Home(f"/{slug.replace(' ', '-')}-pr{7310 + 13 * number}.html", shown, data)


def _card(home: _Home) -> str:
    return (
        f'<div class="card"><a href="{home.path}"><img src="{home.data["images"][0]}" alt="">{home.data["title"]}</a>'
        f'<span class="price">{home.price}</span> <span class="size">{home.data["area"]["amount"]} m²</span></div>'
    )


def _home_page(home: _Home, similar: list[_Home]) -> str:
    data = home.data
    facts = {
        "Loại tin": _SECTIONS[data["deal"]][1],
        "Mức giá": home.price,
        "Tiền cọc": f"{data['deposit']['amount']:,} đ".replace(",", ".") if data["deposit"] else None,
        "Diện tích": f"{data['area']['amount']} m²",
        "Số toilet": data["bathrooms"],
        "Phòng ngủ": f"{data['bedrooms']} phòng",
    }
    fact = '<div class="fact"><span class="name">{}</span><span class="value">{}</span></div>'
    photos = "".join(f'<img src="{url}" alt="{data["title"]}">' for url in data["images"])
    content = f"""<p class="place">Địa chỉ: {data["address"]}</p><div class="slides">{photos}</div>
<div class="facts">{rows(fact, facts)}</div>
<section><h2>Thông tin mô tả</h2><div class="text">{data["description"]}</div></section>
<section><h2>Tiện ích</h2><ul class="tags">{items(data["features"])}</ul></section>
<aside><h2>Tin đăng tương tự</h2>{"".join(map(_card, similar))}</aside>"""
    return _page(data["title"], content, f"{data['title']}, diện tích {data['area']['amount']} m², giá {home.price}.")


def _page(title: str, content: str, description: str = "") -> str:
    sections = menu({path: f"Nhà đất {verb.lower()}" for path, verb in _SECTIONS.values()})
    articles = menu({path: article[0] for path, article in _ARTICLES.items()})
    body = f"""<div class="top"><a href="/">{_NAME}</a><ul class="menu">{sections}</ul></div>
<main><h1>{title}</h1>
{content}</main>
<div class="bottom"><ul>{articles}</ul><p>Mọi tin đăng và địa danh trên trang này đều là hư cấu.</p></div>"""
    return document("vi", "utf-8", f"{title} - {_NAME}", description or title, body)
