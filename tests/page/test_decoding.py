import pytest

from gleanery.page.decoding import decode, encoding_of

JAPANESE = "東京都の賃貸マンションです。駅から歩いて五分、日当たりの良い部屋をご紹介します。"
GERMAN = "Schöne Wohnung mit großer Küche, für 850 € – „frei ab März“"
RUSSIAN = "Светлая квартира в центре города, рядом с метро и парком"


@pytest.mark.parametrize(
    ("text", "codec", "header", "meta"),
    [
        (JAPANESE + "①㈱～", "cp932", "Shift_JIS", None),
        (JAPANESE, "cp932", None, "x-sjis"),
        (JAPANESE, "cp932", None, None),
        (JAPANESE, "euc-jp", None, None),
        (JAPANESE, "iso2022_jp", None, None),
        (JAPANESE, "euc-jp", "utf-8", "euc-jp"),
        (JAPANESE, "cp932", None, "utf-8"),
        (JAPANESE, "cp932", "euc-jp", None),
        (JAPANESE, "euc-jp", None, "shift_jis"),
        (JAPANESE, "cp932", "iso-8859-1", "shift_jis"),
        (JAPANESE, "utf-16-le", "utf-16", None),
        (JAPANESE, "utf-16", "shift_jis", None),
        (GERMAN, "cp1252", "iso-8859-1", None),
        (GERMAN, "cp1252", "utf-8", "utf-8"),
        (GERMAN, "cp1252", "nonsense", None),
        (GERMAN, "utf-8", "iso-8859-1", None),
        (GERMAN, "utf-8", None, "utf-16"),
        (RUSSIAN, "cp1251", '"windows-1251"', "koi8-r"),
        (RUSSIAN, "cp1251", None, None),
        ("서울의 밝은 아파트", "cp949", "ks_c_5601-1987", None),
    ],
)
def test_text_is_read_whether_declared_rightly_wrongly_or_not_at_all(text, codec, header, meta):
    markup = (f"<meta charset={meta}>" if meta else "") + f"<p>{text}</p>"
    assert decode(markup.encode(codec), f"text/html; charset={header}" if header else None) == markup


@pytest.mark.parametrize("codec", ["utf-8", "euc-jp"])
def test_one_broken_character_does_not_change_the_encoding(codec):
    body = f"<meta charset={codec}><p>{JAPANESE}".encode(codec)[:-1] + b"</p>"
    assert JAPANESE[:-1] in decode(body)


def test_a_declaration_counts_wherever_it_stands():
    assert encoding_of(b"<!--" + b" " * 5000 + b"--><meta charset=iso-8859-15>\xa4") == "ISO-8859-15"
    assert encoding_of(b"<?xml version='1.0' encoding='iso-8859-15'?><p>\xa4") == "ISO-8859-15"
