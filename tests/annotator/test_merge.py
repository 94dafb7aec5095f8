"""Unsaved marks, when the schema was changed elsewhere."""

from gleanery.annotator.marks.merge import merged
from tests.annotator.films import ACTORS, FILMS
from tests.annotator.hand import Hand


def _laid_over(recipe, mine, theirs):
    """`theirs` is saved first."""
    base, now = Hand(FILMS, recipe, ACTORS), Hand(FILMS, theirs.recipe, ACTORS)
    marks, notices = merged(base.draft.marks, mine.draft.marks, now.draft.marks, theirs.recipe.schema)
    now.draft = now.draft.redrawn(type(marks).model_validate(marks.model_dump()))
    return now, notices


def test_both_sides_changes_stand(films):
    recipe = films.recipe
    mine, theirs = Hand(FILMS, recipe, ACTORS), Hand(FILMS, recipe, ACTORS)
    mine.delete("actor.role")
    mine.mark("born", "p", on="/Ann", link="actor.url").change("actor.name", name="called")
    theirs.delete("title")
    theirs.change("actor", name="cast").mark("genre", "main p", many=True)
    hand, notices = _laid_over(recipe, mine, theirs)
    fields = hand.recipe.schema.fields
    assert (list(fields), list(fields["cast"].fields), notices) == (["cast", "genre"], ["called", "url", "born"], [])
    assert hand.recipe.linked["cast.url"]["born"].label == "Born"
    assert (hand.values("genre")[0], hand.values("cast")[0][0]["called"]) == (["Drama", "Noir"], "Ann")


def test_in_a_conflict_mine_stands_and_that_is_said(films):
    recipe = films.recipe
    mine, theirs = Hand(FILMS, recipe, ACTORS), Hand(FILMS, recipe, ACTORS)
    mine.click("title", "nav a").mark("genre", "main p", many=True).change("actor.name", name="part")
    theirs.delete("title")
    theirs.mark("genre", "h1").mark("part", "main li i", type="text")
    hand, notices = _laid_over(recipe, mine, theirs)
    assert (hand.values("title")[0], hand.values("genre")[0]) == ("Home", ["Drama", "Noir"])
    assert [notice.partition(".")[0] for notice in notices] == [
        "“title” was deleted elsewhere",
        "“genre” was also added elsewhere",
        "“part” was taken elsewhere",
    ]
