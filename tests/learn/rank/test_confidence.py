"""A rule's confidence counts the other answers that the pages offer."""

from tests.learn.sites import PEOPLE, learned, pages


def confidence(second):
    def body(n):
        return f"<dl><dt>Author<dd>{PEOPLE[n]}</dl><p>Second edition</p><dl><dt>Author<dd>{second(n)}</dl>"

    return learned(pages(map(body, range(6))), {"title": "text", "author": "text"}).fields["author"].confidence


def test_two_likely_places_that_disagree_make_a_rule_doubtful_and_two_that_agree_do_not():
    assert confidence(lambda n: PEOPLE[n + 2]) < 0.9 <= confidence(PEOPLE.__getitem__)
