from random import Random

from sqlalchemy import func, select

from gleanery.search.searcher import find
from gleanery.search.storage import inverting, segments, tables

WORDS = [first + second for first in ("ka", "ko", "mu") for second in ("b", "d", "k", "p", "pk")]


def count(shelf, table):
    with shelf.database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def test_after_many_changes_the_index_agrees_with_reading_every_page(shelf, monkeypatch):
    monkeypatch.setattr(segments, "MAX_WORDS", 60)
    monkeypatch.setattr(inverting, "_BLOCK_SIZE", 40)
    random, texts, most_segments = Random(2), {}, 0
    for _ in range(30):
        changed = {str(random.randrange(40)): " ".join(random.choices(WORDS, k=random.randrange(12))) for _ in range(3)}
        shelf.put(changed)
        texts |= changed
        most_segments = max(most_segments, count(shelf, tables.segments))
        a, b = random.choices(WORDS, k=2)
        for query, having, lacking in (
            (f"{a} {b}", [f" {a} ", f" {b} "], "!"),
            (f'"{a} {b}"', [f" {a} {b} "], "!"),
            (f'"{a} {b[:2]}"*', [f" {a} {b[:2]}"], "!"),
            (f"{a[:3]}* -{b}", [f" {a[:3]}"], f" {b} "),
        ):
            right = [
                n for n, text in texts.items() if all(p in f" {text} " for p in having) and lacking not in f" {text} "
            ]
            assert shelf.found(query) == " ".join(sorted(right)), query
    assert most_segments > 3


def test_small_and_outdated_segments_do_not_pile_up(sqlite_shelf):
    for number in range(40):
        sqlite_shelf.put({str(number): "lamp", "changing": f"edition {number}"})
    assert count(sqlite_shelf, tables.segments) == count(sqlite_shelf, tables.blocks) <= 7
    assert (sqlite_shelf.search("lamp").total, sqlite_shelf.search("edition").total) == (40, 1)


def test_a_page_whose_text_is_the_same_is_not_indexed_again(sqlite_shelf):
    sqlite_shelf.put({"a": "lamp", "b": "desk chair table"})
    sqlite_shelf.put({"a": "lamp"})
    assert count(sqlite_shelf, tables.segments) == 1


def test_a_search_sees_one_state_while_the_index_changes(shelf):
    shelf.put({"a": "old lamp"})
    with shelf.database.snapshot() as connection:
        assert find(connection, "lamp").total == 1
        shelf.put({"a": "new desk"})
        assert [hit.snippet for hit in find(connection, "lamp")] == ["old lamp"]
    assert shelf.found("lamp") == ""
