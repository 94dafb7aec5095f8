import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from gleanery.learn.align.outline import Outline, align
from gleanery.learn.columns.nodes import locators_of
from gleanery.learn.features.matrix import FEATURES
from gleanery.learn.rank.network import SHIPPED
from gleanery.learn.training.label_model import report_on, weigh
from gleanery.page import Page
from gleanery.recipe import Rule
from gleanery.recipe.selecting import texts_at


def test_the_shipped_ranker_is_small_current_and_holds_no_text_but_feature_names():
    assert SHIPPED.stat().st_size < 2_000_000
    with np.load(SHIPPED, allow_pickle=False) as arrays:
        texts = [text for name in arrays if arrays[name].dtype.kind in "US" for text in arrays[name].tolist()]
    assert texts == list(FEATURES)


def test_the_label_model_tells_good_functions_from_poor_ones_without_any_truth():
    random = np.random.default_rng(3)
    truth = np.where(random.random(4000) < 0.3, 1, -1)
    accuracies = [0.95, 0.9, 0.85, 0.55]
    votes = np.array(
        [np.where(random.random(4000) < a, truth, -truth) * (random.random(4000) < 0.7) for a in accuracies]
    ).T
    right = weigh(votes, np.full(4000, np.nan))
    estimates = [report.accuracy for report in report_on(list("abcd"), votes, right)]
    assert np.allclose(estimates, accuracies, atol=0.05)
    assert np.mean((right > 0.5) == (truth > 0)) > np.mean((votes.sum(axis=1) > 0) == (truth > 0))


TAGS = st.sampled_from(["div", "p", "span", "b", "ul", "li", "table", "td", "h1", "del", "br", "x-y", "o:p", "svg"])
NAMES = st.sampled_from(["", "a", "a b", "b\tc", "item-17", "Price_x7Kq2", "it's", "md:w-1/2", "価格"])
MARKUP = st.recursive(
    st.sampled_from(["x", "y z", " ", "\xa0", "1 &amp; 2", "<!-- -->"]),
    lambda inner: st.builds(
        lambda tag, key, name, parts: f'<{tag} {key}="{name}">{"".join(parts)}</{tag}>',
        TAGS,
        st.sampled_from(["class", "id", "title"]),
        NAMES,
        st.lists(inner, max_size=4),
    ),
    max_leaves=25,
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.lists(MARKUP, min_size=1, max_size=4).map("".join), min_size=1, max_size=3))
def test_a_written_xpath_finds_its_node_again(markups):
    outlines = [Outline(Page(markup.encode())) for markup in markups]
    align(outlines)
    for outline in outlines:
        for box in outline.boxes:
            if box.text:
                assert list(texts_at(Rule(xpath=box.path), outline.page, outline.node)) == [box.text]
                for locator in locators_of(box):
                    assert box.text in texts_at(locator.as_rule(), outline.page, outline.node)
