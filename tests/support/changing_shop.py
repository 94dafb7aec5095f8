"""A small shop that changes at random, and always knows the truth about itself."""

from dataclasses import dataclass
from decimal import Decimal
from random import Random

from tests.support.server import Reply, Server, redirect

PER_PAGE = 5

_WORDS = {
    "en-US": {"brand": "Brand", "sku": "SKU", "was": "Was", "now": "Now", "out": "Out of stock", "next": "Next"},
    "de-DE": {"brand": "Brand", "sku": "SKU", "was": "Statt", "now": "Jetzt", "out": "Ausverkauft", "next": "Weiter"},
}
_MATERIALS = ("Oak", "Pine", "Steel", "Linen", "Copper", "Wool", "Glass")
_THINGS = ("Lamp", "Chair", "Kettle", "Shelf", "Mirror")
_BRANDS = ("Acme", "Borealis", "Corvid", "Dunmore", "Elkhorn", "Fenwick")
_SALES = (
    "<del><p class=price>{old}</p></del><p class='price sale'>{new}</p>",
    "<p class=price><span class=was>{was} {old}</span> <span class=now>{now} {new}</span></p>",
    "<p class=price><span style='text-decoration:line-through'>{old}</span> {new}</p>",
    "<p class=price><s>{old}</s> <b>{new}</b></p>",
)
_NOTICES = {
    "/account/signin": "<h1>Sign in</h1><form><input name=user><input type=password name=word></form>",
    "/pause": "<h1>Back shortly</h1><p>We are polishing the shelves, and will open our doors again in an hour.</p>",
}
_FAULTS = {
    "500": Reply("Oops", 500),
    "403": Reply("No", 403),
    "to sign-in": redirect("/account/signin"),
    "to a notice": redirect("/pause"),
    "sign-in": _NOTICES["/account/signin"],
    "notice": _NOTICES["/pause"],
    "error": "<h1>Catalogue</h1><p>Something went wrong. Please try again.</p>",
}


@dataclass
class Product:
    title: str
    brand: str
    sku: str
    price: Decimal
    former_price: Decimal | None = None
    sale: str = _SALES[0]
    stock_note: str | None = None
    """It stands in place of the price."""
    has_further_row: bool = False

    @property
    def truth(self):
        return {
            "title": self.title,
            "price": None if self.stock_note else self.price,
            "brand": self.brand,
            "sku": self.sku,
        }


class ChangingShop(Server):
    """With `has_pages` each product has a page of its own; otherwise the list's cards say all."""

    def __init__(self, seed, *, has_pages, size=13):
        super().__init__({"*": self._answer})
        self.random, self.has_pages, self.locale = Random(seed), has_pages, "en-US"
        self.products, self.removed, self._last_number = {}, {}, 0
        self.faults, self.faults_served, self._leaves_while_read = {}, [], None
        self.left_while_read = set()
        for _ in range(size):
            self._add()

    def change(self):
        """Lift the last faults, and make one to three changes; return their names."""
        self.faults, self.faults_served, self._leaves_while_read = {}, [], None
        self.left_while_read = set()
        kinds = [self._reprice, self._sale, self._stock, self._locale, self._row, self._add, self._remove]
        kinds += [self._break_list, self._shift] + [self._break_products] * self.has_pages
        return [f"{kind.__name__} {kind()}" for kind in self.random.sample(kinds, self.random.randint(1, 3))]

    def _some(self):
        numbers = self.random.sample(list(self.products), self.random.choice((1, 2, 4)))
        return numbers, [self.products[number] for number in numbers]

    def _new_price(self):
        return Decimal(self.random.randint(2_000, 190_000)) / 100

    def _add(self):
        number = self._last_number = self._last_number + 1
        title = f"{_MATERIALS[number % 7]} {_THINGS[number % 5]} {chr(65 + number % 26)}{number}"
        product = Product(title, self.random.choice(_BRANDS), f"SK-{7000 + 7 * number}", self._new_price())
        is_first = self.random.random() < 0.5
        self.products = {number: product} | self.products if is_first else self.products | {number: product}
        return number

    def _remove(self):
        if len(self.products) <= 2 * PER_PAGE:
            return self._add()
        number = self.random.choice(list(self.products))
        withdrawn = self._frame("Sorry", "<h1>This product is no longer available</h1>")
        self.removed[number] = self.random.choice((Reply("No", 404), Reply("No", 410), withdrawn, redirect("/", 301)))
        del self.products[number]
        return number

    def _reprice(self):
        numbers, products = self._some()
        for product in products:
            product.price, product.former_price, product.stock_note = self._new_price(), None, None
        return numbers

    def _sale(self):
        (numbers, products), sale = self._some(), self.random.choice(_SALES)
        for product in products:
            product.former_price, product.sale = product.price, sale
            product.price = (product.price * Decimal("0.8")).quantize(Decimal("0.01"))
        return numbers, sale

    def _stock(self):
        numbers, products = self._some()
        note = self.random.choice(("<p class=stock>{out}</p>", "<p class=price>Back in stock 12 March</p>", None))
        for product in products:
            product.stock_note = note
        return numbers, note

    def _locale(self):
        self.locale = "de-DE" if self.locale == "en-US" else "en-US"
        return self.locale

    def _row(self):
        numbers, products = self._some()
        for product in products:
            product.has_further_row = not product.has_further_row
        return numbers

    def _break_products(self):
        (numbers, _), fault = self._some(), self.random.choice(list(_FAULTS))
        self.faults |= {f"/p/{number}": fault for number in numbers}
        return numbers, fault

    def _break_list(self):
        path, fault = f"/list?page={self.random.randint(2, 3)}", self.random.choice(list(_FAULTS))
        self.faults[path] = fault
        return path, fault

    def _shift(self):
        """A product of the first page is removed when the second is asked for."""
        if len(self.products) > 2 * PER_PAGE:
            self._leaves_while_read = self.random.randrange(PER_PAGE)

    def _answer(self, asked):
        path = asked.path
        if fault := self.faults.get(path):
            self.faults_served.append(path)
            return self._frame("Notice", _FAULTS[fault]) if isinstance(_FAULTS[fault], str) else _FAULTS[fault]
        if path == "/list?page=2" and self._leaves_while_read is not None:
            number, self._leaves_while_read = list(self.products)[self._leaves_while_read], None
            self.removed[number] = Reply("No", 404)
            self.left_while_read.add(self.products.pop(number).title)
        if path in _NOTICES:
            return self._frame("Notice", _NOTICES[path])
        if path == "/" or path.startswith("/list?page="):
            return self._list(int(path.partition("=")[2] or 1))
        number = int(path[3:]) if path.startswith("/p/") else None
        if product := self.products.get(number):
            about = f"<p class=about>The {product.title} is made by hand, and is sent within three days.</p>"
            return self._frame(product.title, f"<h1>{product.title}</h1>{self._facts(product)}{about}")
        return self.removed.get(number, Reply("Not found", 404))

    def _list(self, page):
        shown = list(self.products.items())[(page - 1) * PER_PAGE : page * PER_PAGE]
        if not shown:
            return Reply("Not found", 404)
        cards = "".join(
            f"<li class=card><a href=/p/{number}>{product.title}</a></li>"
            if self.has_pages
            else f"<li class=card><h3>{product.title}</h3>{self._facts(product)}</li>"
            for number, product in shown
        )
        has_more = page * PER_PAGE < len(self.products)
        pager = f"<a rel=next href=/list?page={page + 1}>{_WORDS[self.locale]['next']}</a>" if has_more else ""
        return self._frame("Catalogue", f"<h1>Catalogue</h1><p>{len(self.products)} results</p><ul>{cards}</ul>{pager}")

    def _facts(self, product):
        words = _WORDS[self.locale]
        price = product.stock_note or (product.sale if product.former_price else "<p class=price>{new}</p>")
        price = price.format(old=self._money(product.former_price or 0), new=self._money(product.price), **words)
        rows = [("Rank", "Bestseller")] * product.has_further_row
        rows += [(words["brand"], product.brand), (words["sku"], product.sku)]
        return f"{price}<table class=specs>{''.join(f'<tr><th>{label}<td>{value}' for label, value in rows)}</table>"

    def _money(self, amount):
        text = f"{amount:,.2f}"
        return f"${text}" if self.locale == "en-US" else f"{text.translate(str.maketrans(',.', '.,'))} $"

    def _frame(self, title, content):
        return (
            f"<!doctype html><html lang={self.locale}><meta charset=utf-8><title>{title} | Homeware</title>"
            f"<header><nav><a href=/>Home</a></nav></header><main>{content}</main><footer>Homeware Ltd</footer>"
        )
