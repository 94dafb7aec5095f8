import math

import numpy as np
import pytest

from gleanery.search.ranking import Weights
from gleanery.search.storage.graph import Edges, page_rank
from tests.search.shelf import page

FILLER = " other" * 20


def test_each_part_of_the_score_decides_between_pages_that_are_otherwise_alike(shelf):
    shelf.put({
        "plain": page("oak" + FILLER, "chair"), "titled": page("oak" + FILLER, "oak"),
        "once": "ash one" + FILLER, "twice": "ash ash" + FILLER,
        "long": "elm" + FILLER * 9, "short": "elm" + FILLER,
        "far": f"red{FILLER} fir", "reversed": f"fir red{FILLER}", "near": f"red fir{FILLER}",
        "unnamed": "yew", "named": "yew", "naming": page(links={"unnamed": "here", "named": "yew"}),
        "lonely": "box", "popular": "box", "fan": page(links={"popular": ""}),
    })  # fmt: skip
    for query, order, share in (
        ("oak", ["titled", "plain"], "title"),
        ("ash", ["twice", "once"], "text"),
        ("elm", ["short", "long"], "text"),
        ("red fir", ["near", "reversed", "far"], "nearness"),
        ("yew", ["named", "unnamed"], "link_text"),
        ("box", ["popular", "lonely"], "page_rank"),
    ):
        first, second, *_ = shelf.search(query)
        assert shelf.ranked(query) == order
        assert [name for name in first.shares if first.shares[name] != second.shares[name]] == [share]
        assert first.score == pytest.approx(sum(first.shares.values()))


def test_the_share_of_the_text_is_bm25(sqlite_shelf):
    sqlite_shelf.put({"a": "oak oak elm", "b": "elm", "c": "elm ash fir yew box"})
    k1, b = Weights().saturation, Weights().text_length
    # A length counts the gap after the text.
    expected = math.log(1 + 2.5 / 1.5) * 2 * (k1 + 1) / (2 + k1 * (1 - b + b * 4 / 4))
    assert sqlite_shelf.search("oak").hits[0].shares["text"] == pytest.approx(expected)


def test_page_rank_solves_its_equation():
    sources, targets = np.array([0, 0, 1, 2, 3]), np.array([1, 2, 2, 0, 4])
    moves = np.zeros((5, 5))
    moves[targets, sources] = 1 / np.bincount(sources)[sources]
    moves[:, 4] = 1 / 5
    expected = pytest.approx(np.linalg.solve(np.eye(5) - 0.85 * moves, [0.15] * 5), 1e-3)
    assert page_rank(np.zeros(5, int), [Edges(sources, targets)], Edges(sources[:0], targets[:0])) == expected
    # The first two pages link to the third through a menu.
    own = Edges(np.array([0, 2, 3]), np.array([1, 0, 4]))
    assert page_rank(np.array([1, 1, 0, 0, 0]), [own], Edges(np.array([1]), np.array([2]))) == expected


def test_a_snippet_is_the_place_with_the_most_of_the_query(sqlite_shelf):
    filler = "Füße ｶﾞｽ ﬁve ½ words here.\n" * 400
    sqlite_shelf.put({"a": page(f"Oak. {filler}An <b>OAK</b>   table & more. {filler} table", "The <Oak>")})
    (hit,) = sqlite_shelf.search("oak table")
    assert hit.snippet.startswith("…An <b>OAK</b> table & more. Füße ｶﾞｽ")
    assert hit.snippet.endswith("…") and len(hit.snippet) < 230
    assert hit.snippet_html.startswith("…An &lt;b&gt;<mark>OAK</mark>&lt;/b&gt; <mark>table</mark> &amp; more.")
    assert hit.title_marks == ((5, 8),)


def test_a_page_found_by_its_title_shows_the_start_of_its_text(sqlite_shelf):
    sqlite_shelf.put({"a": page("First words. " + "Later ones. " * 200, "Oak")})
    (hit,) = sqlite_shelf.search("oak")
    assert (hit.snippet[:18], hit.snippet_marks) == ("First words. Later", ())
