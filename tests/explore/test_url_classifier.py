import random

import pytest

from gleanery.explore.urls.classifier import UrlClassifier, learn_patterns
from gleanery.explore.urls.patterns import PatternSet, parse_url
from tests.support.sites import slug, words

S = "https://shop.test"


@pytest.mark.parametrize(
    ("pattern", "path", "matches"),
    [
        ("/p/{n}", "/p/17/index.html", True),
        ("/p/{n}", "/p/lamp", False),
        ("/p/*", "/p/lamp/reviews", False),
        ("/p/*", "/p/lamp?print=1", False),
        ("/p/**", "/p/lamp/reviews?page=2", True),
        ("/p/**", "/pots", False),
        ("/item?id={n}&cat=*", "/item?cat=a&id=3", True),
        ("/物件/*", "/%E7%89%A9%E4%BB%B6/1", True),
        (S + "/a.b(c)/", "/a.b(c)", True),
        ("/a.b", "/axb", False),
    ],
)
def test_patterns(pattern, path, matches):
    assert bool(PatternSet([pattern]).match(parse_url(S + path))) is matches


def test_the_pattern_that_spells_out_most_decides():
    assert PatternSet(["/**", "/shop/*", "/shop/sale"]).match(parse_url(S + "/shop/sale")) == "/shop/sale"


def test_patterns_are_readable_where_they_separate_the_roles():
    roles = {f"{S}/c/{slug(n)}_{n}.html": "target" for n in range(40)}
    roles |= {f"{S}/c/page-{n}.html": "lead" for n in range(10)} | {f"{S}/blog/{slug(n)}": "other" for n in range(10)}
    patterns = learn_patterns(roles)
    assert (patterns.targets, patterns.leads, patterns.others) == (
        ("/c/*_{n}.html",),
        ("/c/page-{n}.html",),
        ("/blog/*",),
    )
    assert (patterns.precision, patterns.recall, patterns.ngrams) == (1, 1, {})


def test_a_few_exceptions_are_spelled_out():
    patterns = learn_patterns({f"{S}/shop/{slug(n)}": "target" for n in range(40)} | {f"{S}/shop/sale": "lead"})
    assert (patterns.targets, patterns.leads) == (("/shop/*",), ("/shop/sale",))


def test_ngrams_take_over_where_no_pattern_separates():
    def url(n):
        middle = random.Random(n).choice(["bedroom-flat", "bedroom-house"] if n % 2 else ["how-to", "tips-for"])
        return f"{S}/{words(n, 1)}-{middle}-{words(-n, 1)}"

    patterns = learn_patterns({url(n): "target" if n % 2 else "other" for n in range(120)})
    assert patterns.ngrams
    assert min(patterns.precision, patterns.recall) > 0.9
    assert [UrlClassifier(patterns).is_target(parse_url(url(n))) for n in range(500, 520)] == [False, True] * 10


def test_the_figures_are_for_held_out_addresses():
    patterns = learn_patterns({f"{S}/{slug(n)}": "target" if n % 2 else "other" for n in range(200)})
    assert patterns.precision < 0.7
