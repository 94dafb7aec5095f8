import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gleanery.search.analysis import spans_of, words_of
from gleanery.search.storage.inverting import passages_of
from tests.search.shelf import page

# The page's language and text, a query, and what is marked. None: the page must not be found.
CASES = [
    ("en", "She was running home", "runs", ["running"]),
    ("de", "Zwei Häuser am See", "Haus", ["Häuser"]),
    ("fr", "Les chevaux du cœur", "cheval coeur", ["chevaux", "cœur"]),
    ("es", "Más informaciones", "información", ["informaciones"]),
    ("ru", "Продажа квартиры", "КВАРТИРА", ["квартиры"]),
    ("vi", "running", "runs", None),
    ("de", "Sie baten darum", "bat", ["baten"]),
    ("en", "baten", "bat", None),
    ("de", "In der Hauptstraße", "HAUPTSTRASSE", ["Hauptstraße"]),
    ("de", "In der Hauptstrasse", "Hauptstraße", ["Hauptstrasse"]),
    ("de", "Grüße aus München", "gruesse muenchen", ["Grüße", "München"]),
    ("de", "Gruesse aus Muenchen", "Grüße München", ["Gruesse", "Muenchen"]),
    ("de", "Aus München", "munchen", ["München"]),
    ("en", "Ask Mr Müller", "mueller", ["Müller"]),
    ("en", "Ask Mr Mueller", "müller", ["Mueller"]),
    ("en", "A blu ray", "blue", None),
    ("vi", "Bán nhà ở Đà Nẵng", "da nang", ["Đà", "Nẵng"]),
    ("vi", "Ban nha o Da Nang", '"Đà Nẵng"', ["Da Nang"]),
    ("vi", unicodedata.normalize("NFD", "ở Nẵng"), "nẵng", [unicodedata.normalize("NFD", "Nẵng")]),
    ("ja", "所在地は東京都渋谷区です", "東京", ["東京"]),
    ("ja", "東と京", "東京", None),
    ("ja", "渋谷駅から五分", "駅", ["駅"]),
    ("ja", "最寄り駅", "駅", ["駅"]),
    ("ja", "設備はエアコンと棚", "ｴｱｺﾝ", ["エアコン"]),
    ("ja", "都市ｶﾞｽとﾊﾞｽ", "ガス", ["ｶﾞｽ"]),
    ("ja", "都市ガス", "カス", None),
    ("ja", "間取り１ＬＤＫです", "1ldk", ["１ＬＤＫ"]),
    ("ja", "マンションが東京にある", "東京のマンション", ["マンション", "東京"]),
    ("ja", "マンションが東京にある", '"東京のマンション"', None),
    ("ja", "霞ヶ関のらーめん", "霞ヶ関　らーめん", ["霞ヶ関", "らーめん"]),
    ("ko", "서울에서 만나요", "서울", ["서울"]),
    ("th", "คอนโดในกรุงเทพมหานคร", "กรุงเทพ", ["กรุงเทพ"]),
    ("hi", "दिल्ली में घर", "दिल्ली", ["दिल्ली"]),
    ("tr", "İSTANBUL Kadıköy", "istanbul kadikoy", ["İSTANBUL", "Kadıköy"]),
    ("de", "Donau\u00addampfer", "donaudampfer", ["Donau\u00addampfer"]),
    ("en", "The ﬁnal ½ mile", "final mile", ["ﬁnal", "mile"]),
    ("en", "C, C# and C++.", "c++", ["C++"]),
    ("en", "C and C#", "C++", None),
    ("en", "Ask O’Brien", "O'Brien", ["O’Brien"]),
    ("en", "Call os.path.join(a)", "os.path.join()", ["os.path.join"]),
    ("en", "See max_size", "size", ["size"]),
    ("en", "To be, or not to be", '"to be or not to be"', ["To be, or not to be"]),
    ("en", "To be or to be not", '"to be or not to be"', None),
    ("en", "The configuration", "configurat*", ["configuration"]),
    ("en", "They configure it", "configurat*", None),
    ("en", "Happy days", "happy*", ["Happy"]),
    ("de", "Herr Mueller", "muel*", ["Mueller"]),
    ("de", "Herr Müller", "muel*", ["Müller"]),
    ("en", "A desk lamp", '"desk la"*', ["desk lamp"]),
    ("en", "x" * 5000, "x" * 5000, ["x" * 220]),
]


def test_a_word_is_found_in_its_other_forms_and_marked_as_the_page_writes_it(shelf):
    for number, (language, text, _, _) in enumerate(CASES):
        shelf.put({"": page(text, language=language)}, host=f"case{number}.test")
    outcomes = []
    for number, (language, text, query, _) in enumerate(CASES):
        hits = shelf.search(f"{query} site:case{number}.test").hits
        marks = [hits[0].snippet[start:end] for start, end in hits[0].snippet_marks] if hits else None
        outcomes.append((language, text, query, marks))
    assert outcomes == CASES


@pytest.mark.parametrize(
    ("query", "first"), [("bán", "sell"), ("bàn", "table"), ("__init__", "dunder"), ("init", "bare")]
)
def test_the_form_that_was_typed_comes_first(sqlite_shelf, query, first):
    vietnamese = {"sell": page("bán", language="vi"), "table": page("bàn", language="vi")}
    sqlite_shelf.put(vietnamese | {"dunder": "__init__", "bare": "init"})
    best, other = sqlite_shelf.search(query)
    assert best.url.endswith(first)
    assert best.score > other.score


def test_a_stop_word_is_needless_only_on_pages_of_its_language(sqlite_shelf):
    sqlite_shelf.put({"de": page("Hard", language="de"), "en": "hard", "both": "die hard", "band": "the who"})
    assert sqlite_shelf.found("die hard") == "both de"
    assert sqlite_shelf.found("the hard") == "both en"
    assert sqlite_shelf.found('"the" hard') == ""
    assert sqlite_shelf.found("the who") == "band"


@settings(deadline=None, max_examples=300, derandomize=True)
@given(st.text() | st.text("aß_+#İ東京ｶﾞ\u0301\u00ad\u1100\u1161。 ½\n"))
@example("0\u0300\xad\u3099")
@example("ㄱㅏ ㅏ")
def test_every_word_has_a_place_in_the_text(text):
    assert len(spans_of(text)) == len(words_of(text))


def test_passages_end_between_words():
    text = "東京都の家。" * 200 + "some longer words " * 200
    passages = passages_of(text)
    assert (len(passages) > 5, "".join(passages)) == (True, text)
    assert [word for passage in passages for word in words_of(passage)] == words_of(text)
