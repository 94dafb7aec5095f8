import pytest

from gleanery.page.urls import address_on_site, typed_url


@pytest.mark.parametrize("typed", ["例え.jp/Ａ", " https://例え.JP/Ａ\u3000", "ｈｔｔｐｓ：／／例え。ｊｐ／Ａ"])
def test_a_japanese_host_however_it_is_typed(typed):
    assert typed_url(typed) == "https://xn--r8jz45g.jp/%EF%BC%A1"


@pytest.mark.parametrize("typed", ["http://shop.test/p/1.html", "Shop.test/p/1.html", "/p/1.html", "1.html "])
def test_a_page_of_a_known_site(typed):
    assert address_on_site(typed, "http://shop.test/p/") == "http://shop.test/p/1.html"
