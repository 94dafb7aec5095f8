"""The link to a list's next page. Wording, markup, the pager's numbers and the address each give evidence."""

import re
import tomllib
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from gleanery.page.page import NEXT_MARK, Page
from gleanery.page.scripted_links import ADDRESS
from gleanery.page.tree import Element, Text
from gleanery.page.urls import route_of, url_key

_PRESSABLE = "a, button, input[type=submit], input[type=button], input[type=image], [onclick], [role=button]"
CONTROLS = f"{_PRESSABLE}, li, span, option, div:is([class*=next i], [data-page], [tabindex])"
_PLAIN = ("li", "span", "div")

_ENOUGH = 4
_OUTRIGHT = 4
_MARKED = (
    "[rel~=next i], a[class*=next i], a[id*=next i], a[data-testid*=next i], "
    "[class*=next i] > a, a[aria-label], a[title]"
)
_COUNT = re.compile(r"\d{1,6}(?=[^\W\d])")
_LONGEST_LABEL = 60
_NUMBER = re.compile(r"[\[(]? ?(?:[^\W\d]{1,8}\.? )?(\d{1,6})(?: ?[-–~] ?(\d{1,6}))? ?[\]).,|]?")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_ARROW = re.compile("[>›→⟩❯＞▶►▸»≫]|>>|->|＞＞")
_BACK_ARROW = re.compile("[<‹←⟨❮＜◀◄«≪]")
_NAME_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+")
_PAGER_NAME = re.compile("pagin|pager|paging|page-?_?(?:n[aru]|link|list|item|bar|control)|pages", re.I)
_OTHER_NAME = re.compile("carousel|slide|swiper|slick|gallery|calendar|lightbox", re.I)
_CURRENT_NAME = re.compile(r"current|(?<!in)active|selected|\b(?:cur|on|now|this)\b", re.I)
_PAGE_KEY = re.compile(r"(?:pag\w*|pg\w*|pn|seite|trang|offset|start\w*|from|skip|(?<![a-z])p)[\W_]*$", re.I)
_PAGE_WORD = re.compile("p[aá]g[ei]|seite|trang|ページ|页|페이지", re.I)
_POSITION = re.compile(r"([^\W\d]*)\W*\b\d{1,6}\s*(?:/|[^\W\d]{1,4})\s*\d{1,6}")  # Page 1 of 6
_ENTRY_FIELDS = "textarea, [required], input:is([type=password], [type=email], [type=tel], [type=radio], [type=file])"
_HANDLERS = ("href", "onclick", "name", "value", "formaction", "hx-get", "hx-post")
_DIGITS = re.compile(r"(\d{1,9})")


class _Words(NamedTuple):
    page: re.Pattern[str]
    next: frozenset[str]
    more: frozenset[str]
    away: re.Pattern[str]


class NextControl(NamedTuple):
    """`place` is its place among the page's `CONTROLS`. `is_sure`: more than the word "next" shows it to be a pager."""

    place: int
    is_sure: bool


def next_page(page: Page) -> str | None:
    """The absolute address of the next page of this list or thread, but not that of the next article or product."""
    if settled := page.document.select_one(f"link#{NEXT_MARK}"):
        return settled.attr("href") or None
    evidence: dict[str, dict[str, int]] = defaultdict(dict)
    marked = set(page.document.select(_MARKED))
    for link in page.document.select(f"a[href], link[rel~=next i][href], [{ADDRESS}]"):
        text = " ".join(" ".join(link.stripped_strings).split())
        if len(text) > _LONGEST_LABEL or not (
            len(text) < 3 or _wording(text) > 0 or link in marked or _NUMBER.fullmatch(text)
        ):
            continue
        if (signs := _signs_of(link, text, page)) and (url := _address(link, page)) and not _is_here(url, page):
            # The number and the arrow beside it lead to the same page, and each is evidence for it.
            for sign, weight in (signs | _signs_around(link)).items():
                evidence[url][sign] = max(weight, evidence[url].get(sign, weight))
    scores = {url: _score(signs, _likeness(url, page.url)) for url, signs in evidence.items()}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= _ENOUGH else None


def next_control(page: Page, number: int = 2) -> NextControl | None:
    """Find an enabled control with no address that leads to the list's page `number`, unless a link leads there."""
    scores: dict[int, int] = {}
    for place, control in enumerate(page.document.select(CONTROLS)):
        if (
            len(text := " ".join((control.attr("value") or "" if control.tag == "input" else control.text).split()))
            < 30
        ):
            scores[place] = _control_score(control, text, number, page)
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] < _ENOUGH - 1:
        return None
    if page.document.select_one(f"link#{NEXT_MARK}") or next_page(page):
        return None
    return NextControl(best, scores[best] >= _ENOUGH)


def _control_score(control: Element, text: str, number: int, page: Page) -> int:
    if control.tag == "option":
        return _ENOUGH if _is_next_in_menu(control, text) and not _is_inert(control, page) else 0
    handler = " ".join(f"{name}={value}" for name, value in control.attrs.items() if _is_handler(name))
    if text.isdecimal() or (text in ("...", "…") and re.search(rf"\D{number}\b", handler)):
        signs = _signs_of_number(control, int(text) if text.isdecimal() else number, number)
    else:
        is_candidate = len(text) < 3 or _wording(text) > 1
        signs = (
            _signs_of(control, text or control.attr("alt") or "", page) if is_candidate and not text.isdigit() else {}
        )
    if not signs or control.select_one(_PRESSABLE) or _is_inert(control, page):
        return 0
    signs |= _signs_around(control)
    if signs.get("surroundings", 0) < 0 or control.matches("[aria-current]:not([aria-current=false]), [role=tab]"):
        return 0
    form = control.closest("form")
    if "page" in handler.lower() or _PAGER_NAME.search(handler) or _states_position(control) or _asks_for_page(form):
        signs["paging"] = 1
    is_surely_a_pager = "paging" in signs or signs.get("surroundings") == 1 or signs.get("wording") == _OUTRIGHT
    is_plain = control.tag in ("li", "span") or not control.matches(_PRESSABLE)
    if not is_surely_a_pager and (is_plain or (form and form.select_one(_ENTRY_FIELDS))):
        return 0  # plain text, or a step of a questionnaire
    score = sum(signs.values()) + ("number" in signs and is_surely_a_pager)
    return score if is_surely_a_pager else min(score, _ENOUGH - 1)


def _is_next_in_menu(option: Element, text: str) -> bool:
    """Whether it follows the chosen number in a menu of pages, and not in one of quantities or of page sizes."""
    if not text.isdecimal() or not (menu := option.closest("select")):
        return False
    options = menu.select("option")
    if [each.text.strip() for each in options] != [str(number) for number in range(1, len(options) + 1)]:
        return False
    chosen = menu.select_one("option[selected]") or options[0]
    label = next((node.data for node in islice(menu.preceding, 6) if type(node) is Text and node.data.strip()), "")
    names = " ".join([label[-20:], *(menu.attr(name) or "" for name in ("name", "id", "aria-label", "onchange"))])
    is_of_pages = _PAGE_WORD.search(names) or _signs_around(menu).get("surroundings") == 1
    return bool(is_of_pages) and int(text) == int(chosen.text) + 1


def _asks_for_page(form: Element | None) -> bool:
    """Whether the form has nothing to fill in, and a hidden number such as `page` or `offset`."""
    if form is None or form.select_one("textarea, input:not([type=hidden], [type=submit], [type=image])"):
        return False
    hidden = form.select("input[type=hidden][name]")
    return any(_PAGE_KEY.search(one.attr("name") or "") and (one.attr("value") or "").isdecimal() for one in hidden)


def _is_handler(attribute: str) -> bool:
    return attribute in _HANDLERS or attribute.startswith("data-")


def _is_inert(control: Element, page: Page) -> bool:
    """Whether it is disabled, hidden, a link with an address of its own, or text that only stands in for a control."""
    if control.closest("[disabled], [hidden], [style*='display:none'], [style*='display: none']"):
        return True
    if (link := control.closest("a[href]")) and (url := _address(link, page)) and not _is_here(url, page):
        return True
    if control.tag in _PLAIN and not control.matches("[onclick], [role=button]"):
        return not control.matches("[tabindex], [data-page], [class*=next i], [class*=number i]") or bool(
            control.closest("a, button")
        )
    return False


def _signs_of_number(control: Element, shown: int, expected: int) -> dict[str, int]:
    """A page with an address of its own doesn't know its number, so the pager's mark on it goes first."""
    texts = (node for node in islice(control.preceding, 20) if type(node) is Text and re.search(r"\w", node.data))
    before = next(texts, None)
    if not before or str(shown - 1) not in _DIGITS.findall(before.data[-_LONGEST_LABEL:]) or _is_current(control):
        return {}
    if type(former := before.parent) is Element and before.data.strip(" |[]").isdecimal():
        if control.tag == "a" and not former.closest(_PRESSABLE):
            return {"number": 3}
        if _is_current(former):
            return {"number": 2}
    return {"number": 2} if shown == expected else {}


def _is_current(number: Element) -> bool:
    """Whether a pager's number, or the link or item around it, is marked as the page that is shown."""
    marks = (node for node in (number, *islice(number.ancestors, 2)) if type(node) is Element)
    return any(
        node.attr("aria-current") in ("page", "true") or _CURRENT_NAME.search(node.attr("class") or "")
        for node in marks
        if node.text.strip() == number.text.strip()
    )


def _states_position(control: Element) -> bool:
    """Whether a text such as "Page 1 of 6" stands beside it, and not one such as "Step 1 of 3"."""
    beside = (*islice(control.previous_siblings, 4), *islice(control.next_siblings, 4))
    texts = (text for node in beside if len(text := node.text.strip()) <= _LONGEST_LABEL)
    return any((found := _POSITION.search(text)) and _wording(found[1]) >= 0 for text in texts)


def _score(signs: dict[str, int], likeness: int) -> int:
    """Articles also have a "next", so an unrelated address needs a page number or the very words "next page"."""
    is_sure = likeness >= 0 or "number" in signs or signs.get("wording") == _OUTRIGHT
    return sum(signs.values()) + likeness if is_sure else 0


@lru_cache(maxsize=4096)
def _wording(label: str) -> int:
    """How strongly the label says "next page". Negative if it says that the link leads elsewhere."""
    words, phrase = _words(), _NOT_LETTERS.sub(" ", _COUNT.sub("", label.lower())).strip()
    if words.page.search(phrase):
        return _OUTRIGHT
    if words.away.search(phrase):
        return -1
    if phrase in words.next or (phrase.partition(" ")[0] in words.next and _DIGITS.search(label)):
        return 3
    return int(phrase in words.more)


@cache
def _words() -> _Words:
    tables = tomllib.loads(files(__package__).joinpath("paging.toml").read_text(encoding="utf-8")).values()
    page, following, more, away = ([word for table in tables for word in table.get(key, ())] for key in _Words._fields)

    def any_of(words: list[str]) -> re.Pattern[str]:
        return re.compile("|".join(rf"\b{word}\b" if word[0] < "\u3000" else word for word in words))

    return _Words(any_of(page), frozenset(following), frozenset(more), any_of(away))


def _address(link: Element, page: Page) -> str | None:
    reference = (link.attr("href") or link.attr(ADDRESS) or "").strip()
    is_anchor = reference.startswith("#") and not (route_of(reference) and page.has_routes)
    return page.link_to(reference) if reference and not is_anchor else None


def _is_here(url: str, page: Page) -> bool:
    return page.url is not None and url_key(url) == url_key(page.url)


def _signs_of(link: Element, text: str, page: Page) -> dict[str, int]:
    """What the link itself says, each with its weight."""
    signs = {"relation": 3 if link.tag == "link" else 2} if "next" in (link.attr("rel") or "").lower().split() else {}
    if number := _NUMBER.fullmatch(text):
        if _follows_current(link, int(number[1]), page):
            return signs | {"number": 3}
        if _wording(text) <= 0:
            return signs
    icon = link.select_one("img, i, svg") or link.select_one("span") if len(text) < 3 else None
    for label in filter(None, (text, link.attr("aria-label"), link.attr("title"), icon.attr("alt") if icon else None)):
        weight = _wording(label[:_LONGEST_LABEL])
        if weight < 0:
            return {}
        if weight:
            signs["wording"] = max(weight, signs.get("wording", 0))
        if weight > 1:
            break
    names = [link.attr("class"), link.attr("id"), link.attr("data-testid")]
    if type(link.parent) is Element and len(link.parent.children) <= 3:
        names.append(link.parent.attr("class"))
    if icon:
        names += [icon.attr("class"), (icon.attr("src") or "")[-30:]]
    named = {word.lower() for name in filter(None, names) for word in _NAME_WORD.findall(name)}
    # Blogs point their older posts backwards, so the words outrank arrows and classes.
    points_back = _BACK_ARROW.match(text) or ("next" not in named and named & {"prev", "previous", "last"})
    if points_back and signs.get("wording", 0) < 3:
        return {}
    if len(text) <= 20 and named & {"next", "nextpage", "nextpostslink"}:
        signs["name"] = 2
    if _ARROW.fullmatch(text) or (not text and "right" in named):
        # Beside a single arrow, a double one leads to the end.
        signs["arrow"] = 1 if len(text) > 1 or text in "»≫" or "double" in named else 2
    return signs


def _follows_current(link: Element, number: int, page: Page) -> bool:
    """Whether the number before this one in the pager is the page that is shown."""
    texts = (node for node in islice(link.preceding, 60) if type(node) is Text and _DIGITS.search(node.data))
    before = next(texts, None)
    numbers = _DIGITS.findall(before.data) if before and len(before.data.strip()) <= _LONGEST_LABEL else []
    if not before or type(before.parent) is not Element or str(number - 1) not in numbers:
        return False
    other = before.parent.closest("a[href]")
    if not other or not (url := _address(other, page)) or _is_here(url, page):
        return True
    marks = (node for node in (before.parent, other, other.parent) if type(node) is Element)
    return any(
        node.attr("aria-current") in ("page", "true") or _CURRENT_NAME.search(node.attr("class") or "")
        for node in marks
    )


def _signs_around(link: Element) -> dict[str, int]:
    around = [link, *(node for node in islice(link.ancestors, 4) if type(node) is Element and node.tag != "body")]
    names = " ".join(node.attr(name) or "" for node in around for name in ("class", "id", "aria-label"))
    if any(
        "disabled" in (node.attr("class") or "").split() or node.attr("aria-disabled") == "true" for node in around[:2]
    ):
        return {"disabled": -_ENOUGH}
    if _OTHER_NAME.search(names):
        return {"surroundings": -2}
    return {"surroundings": 1} if _PAGER_NAME.search(names) else {}


def _likeness(url: str, here: str | None) -> int:
    """How much the address looks like that of this list's next page."""
    url, here = url.replace("#", ""), here and here.replace("#", "")  # a route counts as a path
    there = urlsplit(url)
    numbers = _numbers_in(url)
    paged = {key: number for key, number in numbers.items() if _PAGE_KEY.search(key[-20:])}
    if not here:
        return 1 if paged else 0
    own, own_numbers = urlsplit(here), _numbers_in(here)
    if (there.hostname or "").removeprefix("www.") != (own.hostname or "").removeprefix("www."):
        return -2
    # A page's number may be new to the address, or one more than before.
    steps = [number - own_numbers.get(key, 1) for key, number in paged.items()]
    if steps and min(steps) < 0 <= -max(steps) and paged.keys() & own_numbers.keys():
        return -2
    stem = _DIGITS.sub("", own.path).rpartition(".")[0] or _DIGITS.sub("", own.path)
    same_list = _DIGITS.sub("", there.path).startswith(stem.rstrip("/"))
    if 1 in steps:
        return 3 if same_list else 2
    if any(step > 0 for step in steps):
        return 2 if same_list else 1
    changed = [number for key, number in numbers.items() if number != own_numbers.get(key)]
    if same_list and (there.path == own.path or (changed and max(changed) < 1000)):
        return 1
    return -1


def _numbers_in(url: str) -> dict[str, int]:
    """Each number in the address, by the name or the few characters that stand before it."""
    parts = urlsplit(url)
    pieces = _DIGITS.split(parts.path)
    in_path = {before[-8:]: int(digits) for before, digits in zip(pieces[::2], pieces[1::2], strict=False)}
    return in_path | {name: int(value) for name, value in parse_qsl(parts.query) if _DIGITS.fullmatch(value)}
