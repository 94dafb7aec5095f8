import json

import pytest

from gleanery.demo import SITES, films
from gleanery.demo.trial import Trial, trials
from gleanery.recipe.record import Record


@pytest.mark.parametrize("build", SITES)
def test_the_harvest_finds_what_the_site_was_built_from(build):
    [trial] = trials((build,), None, lambda progress: None)
    assert sorted(record.url for record in trial.records) == sorted(trial.site.records)
    assert {field for _, field, is_right in trial.verdicts() if not is_right} == set()


def test_a_wrong_a_missing_and_an_invented_value_are_all_mistakes():
    site = films("https://films.test")
    records = [Record(url, dict(data)) for url, data in site.records.items()]
    records[0].data |= {"year": 1900, "cast": [], "studio": "Fabelwald"}
    mistakes = [field for _, field, is_right in Trial(site, None, records).verdicts() if not is_right]
    assert mistakes == ["year", "cast", "studio"]


@pytest.mark.large
def test_the_command_shows_records_and_can_keep_its_project(gleanery, tmp_path):
    done = gleanery("demo", "--project", tmp_path)
    assert done.returncode == 0, done.stderr
    assert all(text in done.stdout for text in ("号室", "JPY", "đường", "VND", "32 records"))
    exported = gleanery("export", "--project", tmp_path, "--format", "jsonl").stdout.splitlines()
    assert len({json.loads(line)["url"] for line in exported}) == 24 + 48 + 42 + 32


def test_the_demo_stays_out_of_a_folder_that_is_in_use(gleanery, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    done = gleanery("demo", "--project", tmp_path)
    assert (done.returncode, [file.name for file in tmp_path.iterdir()]) == (2, ["notes.txt"])
