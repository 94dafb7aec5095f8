import pytest

from tests.annotator.films import ACTORS, FILMS
from tests.annotator.hand import Hand


@pytest.fixture
def films():
    hand = Hand(FILMS, others=ACTORS).mark("title", "h1")
    hand.mark("actor", "main li", kind="node", many=True).mark("name", "main li a").mark("role", "main li i")
    return hand.change("actor.role", on_link=True)
