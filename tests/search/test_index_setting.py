import pytest

from gleanery import InputError, Settings, harvest, search_pages
from gleanery.cli.output.hits import note_unindexed
from gleanery.pipeline.process.index import rebuild_index
from gleanery.store.db.engine import open_database
from tests.search.test_harvested import article
from tests.support.server import Server


def site_about(word):
    home = article(word, f'A {word} needs oil. <a href="/care">Care of a {word}</a>')
    return Server({"/": home, "/care": article("Care", f"Oil the {word} each spring.")})


def test_a_site_leaves_the_index_and_comes_back(database_url, tmp_path, capsys):
    on = {"project": tmp_path / "project", "db": database_url}

    def hits():
        return sorted((hit.url, round(hit.score, 6)) for hit in search_pages("oil", **on))

    def rows(table):
        with open_database(database_url) as database, database.reading() as connection:
            return connection.exec_driver_sql(f"SELECT count(*) FROM gleanery_{table}").scalar()

    with site_about("loom") as looms, site_about("lathe") as lathes:
        harvest(looms.url(), settings={"delay": 0, "index": False}, **on)
        assert [rows(table) for table in ("pages", "documents", "links", "blocks")] == [2, 0, 0, 0]
        with pytest.raises(InputError, match=r"index: false.*search --rebuild"):
            hits()

        harvest(lathes.url(), settings={"delay": 0}, **on)
        note_unindexed(results := search_pages("oil", **on))
        [name] = results.unindexed_sites
        assert name in capsys.readouterr().err and len(of_lathes := hits()) == 2

        harvest(looms.url(), settings={"index": True}, **on)
        assert len(of_both := hits()) == 4 and not search_pages("oil", **on).unindexed_sites
        harvest(looms.url(), settings={"index": False}, **on)
        assert hits() == of_lathes and rows("documents") == 2

    file = on["project"] / "gleanery.yaml"
    file.write_text(file.read_text().replace("index: false", "index: true"))
    assert rebuild_index(**on) == 4 and hits() == of_both


def test_a_webhook_cannot_search_without_an_index():
    with pytest.raises(InputError, match=r"webhook_search.*index: false"):
        Settings(index=False).over(Settings(webhook_search="price<5"))
