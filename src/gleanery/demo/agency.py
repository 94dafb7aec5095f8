"""A letting agent in the same invented city, who offers half of the portal's flats in words and markup of their own."""

from gleanery.demo.markup import document, items, paged, rows
from gleanery.demo.rentals import Flat, flats_to_let
from gleanery.demo.site import DemoSite

_NAME = "こがね不動産"
_STATED = ("title", "price", "fee", "area", "layout", "floor", "built", "address", "features")


def agency(origin: str, *, later: bool = False) -> DemoSite:
    site = DemoSite("A Japanese letting agent", f"{origin}/", "realestate", _STATED)
    flats = [flat for flat in flats_to_let(origin, later=later) if flat.district in ("inaho", "kasumi")]
    by_path = {f"/bukken/k{number}.html": flat for number, flat in enumerate(flats, 501)}
    for path, flat in by_path.items():
        site.pages[path] = _flat_page(flat)
        site.records[origin + path] = {name: flat.data[name] for name in _STATED}
    cards = [f'<p><a href="{path}">{flat.data["title"]}</a></p>' for path, flat in by_path.items()]
    for path, content in paged(cards, "/", "?p={}", "次のページ"):
        site.pages[path] = _page("取扱物件の一覧", content)
    return site


def _flat_page(flat: Flat) -> str:
    data = flat.data
    facts = {
        "住所": data["address"],
        "家賃": f"{data['price']['amount']:,}円",
        "共益費": f"{data['fee']['amount']:,}円" if data["fee"] else None,
        "間取": data["layout"],
        "面積": f"{data['area']['amount']}㎡",
        "階数": f"{data['floor']}階",
        "築年": f"{data['built']}年",
    }
    content = f"<dl>{rows('<dt>{}</dt><dd>{}</dd>', facts)}</dl><h2>設備</h2><ul>{items(data['features'])}</ul>"
    return _page(data["title"], content)


def _page(title: str, content: str) -> str:
    body = f"""<header><a href="/">{_NAME}</a></header><main><h1>{title}</h1>
{content}</main><footer>この会社と物件はすべて架空のものです。</footer>"""
    return document("ja", "utf-8", f"{title} - {_NAME}", title, body)
