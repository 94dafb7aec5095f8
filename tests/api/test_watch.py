"""Schedules and the webhook."""

import json
from datetime import UTC, datetime

import pytest
from sqlalchemy import update

from gleanery.api.watch import watch
from gleanery.errors import InputError
from gleanery.project.project import writing_to
from gleanery.project.schedule import next_time
from gleanery.project.status import status
from gleanery.store.db.tables import runs
from tests.pipeline.revisit.test_repairs import command, show
from tests.support.redesigns import rebuilt
from tests.support.server import Reply, Server
from tests.support.shop import harvested, lamp, lamp_page


@pytest.fixture
def hook():
    with Server({"/hook": "thanks"}) as server:
        yield server


def watched(shop, schema, project, hook, **settings):
    harvested(project, shop.url(), schema, settings={"schedule": "1h", "webhook": hook.url("/hook"), **settings})
    watch(project, once=True)


def much_later(project, **options):
    with writing_to(project) as opened, opened.database.transaction() as connection:
        connection.execute(update(runs).values(active_at=datetime(2020, 1, 1, tzinfo=UTC)))
    watch(project, once=True, **options)


def posted(hook):
    return [json.loads(asked.body) for asked in hook.requests]


@pytest.mark.parametrize(
    ("schedule", "after", "due"),
    [
        ("90m", "2025-03-29T12:00Z", "2025-03-29T13:30Z"),
        ("30 6 * * *", "2025-03-29T12:00Z", "2025-03-30T06:30Z"),
        ("30 6 * * * Europe/Berlin", "2025-03-28T12:00Z", "2025-03-29T05:30Z"),
        ("30 6 * * * Europe/Berlin", "2025-03-29T12:00Z", "2025-03-30T04:30Z"),
        ("30 2 * * * Europe/Berlin", "2025-03-29T12:00Z", "2025-03-30T01:00Z"),
        ("30 2 * * * Europe/Berlin", "2025-10-26T00:31Z", "2025-10-27T01:30Z"),
        ("30 2 * * * Europe/Berlin", "2025-10-26T01:10Z", "2025-10-27T01:30Z"),
        ("*/20 * * * * Europe/Berlin", "2025-10-26T01:10Z", "2025-10-26T01:20Z"),
    ],
)
def test_the_next_time_also_when_the_clocks_change(schedule, after, due):
    assert next_time(schedule, datetime.fromisoformat(after)) == datetime.fromisoformat(due)


@pytest.mark.parametrize("schedule", ["daily", "0h", "61 * * * *", "0 6 * * * Mars/Olympus", "0 0 30 2 *"])
def test_a_wrong_schedule_is_refused_with_its_line(schedule, project):
    project.mkdir()
    (project / "gleanery.yaml").write_text(f'format: 1\nsettings:\n  schedule: "{schedule}"\n')
    with pytest.raises(InputError, match=r"gleanery.yaml:3: .*write an interval"):
        watch(project)


def test_a_site_is_harvested_when_it_is_due_and_its_news_are_posted(shop, schema, project, hook):
    watched(shop, schema, project, hook)
    assert command("watch", "--project", project, "--once").exit_code == 0
    assert (status(project)[0].run, posted(hook)) == (1, [])
    show(shop, rebuilt)
    shop.pages["/lamp/7"] = rebuilt(lamp(7) | {"price": 999})
    much_later(project)
    repair, changed = posted(hook)
    assert (repair["event"], "headline" in repair["difference"]) == ("repair", True)
    assert [change["url"] for change in changed["changes"]] == [shop.url("/lamp/7")]
    shop.routes["*"] = Reply(status=503)
    much_later(project)
    much_later(project)
    assert [(message["event"], "503" in message["error"]) for message in posted(hook)[2:]] == [("failure", True)]


def test_the_webhook_hears_the_verdict_once(shop, schema, project, hook):
    watched(shop, schema, project, hook)
    shop.routes["/lamp/7"] = Reply(status=403)
    much_later(project)
    much_later(project)
    [message] = posted(hook)
    assert (message["event"], message["verdict"]) == ("incomplete", "incomplete")
    assert message["missing"] == status(project)[0].missing != []


def test_a_message_is_kept_until_the_webhook_takes_it(shop, schema, project, hook):
    watched(shop, schema, project, hook)
    shop.pages["/lamp/7"], hook.routes["/hook"], told = lamp_page(lamp(7) | {"price": 999}), Reply(status=500), []
    much_later(project, report=told.append)
    assert len(hook.requests) == 4
    assert "answered 500" in told[0]
    hook.routes["/hook"] = "thanks"
    watch(project, once=True)
    watch(project, once=True)
    assert len(hook.requests) == 5
    assert len({message["id"] for message in posted(hook)}) == 1


def test_a_search_narrows_the_changes_that_are_posted(shop, schema, project, hook):
    watched(shop, schema, project, hook, webhook_search="price<25")
    for number, price in ((7, 999), (8, 10)):
        shop.pages[f"/lamp/{number}"] = lamp_page(lamp(number) | {"price": price})
    shop.routes |= {"/lamp/0": Reply(status=404), "/lamp/9": Reply(status=404)}
    much_later(project)
    [message] = posted(hook)
    sent = [(change["kind"], change["url"]) for change in message["changes"]]
    assert sent == [("changed", shop.url("/lamp/8")), ("gone", shop.url("/lamp/0"))]


def test_watch_waits_while_another_process_writes(shop, schema, project, monkeypatch):
    harvested(project, shop.url(), schema, settings={"schedule": "1s"})
    shop.forget()
    told = []

    def stop(seconds):
        raise KeyboardInterrupt

    monkeypatch.setattr("gleanery.api.watch.sleep", stop)
    with writing_to(project), pytest.raises(KeyboardInterrupt):
        watch(project, report=told.append)
    assert "Another Gleanery process" in told[0]
    assert shop.requests == []
