import pytest

from gleanery.api.harvest import harvest
from gleanery.project.settings import Settings
from tests.web.annotator.archive import film_archive


@pytest.fixture
def archive():
    with film_archive() as server:
        yield server


@pytest.fixture
def harvested(archive, project):
    """Harvests the archive into the project, with a schema or with none, and gives the site's name."""

    def run(schema=None, **settings):
        summary = harvest(archive.url("/"), schema, project=project, settings=Settings(delay=0, **settings))
        assert not summary.sites[0].error
        return summary.sites[0].name

    return run
