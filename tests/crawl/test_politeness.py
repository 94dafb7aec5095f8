"""Times are only ever checked to be long enough, which a busy machine can't make fail."""

import asyncio
import threading
import time
from itertools import pairwise

import pytest

from gleanery.crawl import CrawlSettings, Fetched, Fetcher, Reason, SiteStopped, run
from gleanery.crawl.http.host import seconds_to_wait
from gleanery.crawl.http.pace import Pace
from tests.support.server import DROPPED, Reply, fetch, fetch_all, redirect, with_fetcher

PAGE = "<h1>Lamp</h1>"


def pages(site, count, folder="/p"):
    return [site.url(f"{folder}/{number}") for number in range(count)]


def rates_after(site, urls, **settings):
    async def work(fetcher):
        return [fetcher.rate() for url in urls if await fetcher.fetch(url)]

    return with_fetcher(site.url(), work, **settings)


def test_a_request_that_was_held_up_after_its_turn_is_not_followed_at_once(serve):
    site = serve({"/robots.txt": Reply(headers={"Connection": "close"}), "*": PAGE})

    async def work(fetcher):
        await fetcher._client.robots(site.url())
        await asyncio.sleep(0.3)
        both = asyncio.gather(*map(fetcher.fetch, pages(site, 2)))
        await asyncio.sleep(0)  # the first has had its turn, and is connecting
        time.sleep(0.4)
        busy_until = time.monotonic()
        await both
        return busy_until

    busy_until = with_fetcher(site.url(), work, delay=0.3)
    assert site.requests[-1].at >= busy_until + 0.3


def test_robots_txt_is_read_once_and_holds_through_redirects(serve):
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /private", "/in": redirect("/private/1"), "*": PAGE})
    results = fetch_all(site.url(), [site.url("/private/2"), site.url("/in"), *pages(site, 5)], together=True)
    assert [result.reason for result in results[:2]] == [Reason.ROBOTS] * 2
    assert len(site.times("/robots.txt")) == 1
    assert not [path for path in site.paths if "private" in path]


@pytest.mark.parametrize(
    "robots", [*(Reply("User-agent: *\nDisallow: /", s) for s in (401, 403, 404, 410)), redirect("/robots.txt")]
)
def test_an_unavailable_robots_txt_allows_everything(serve, robots):
    assert isinstance(fetch(serve({"/robots.txt": robots, "/": PAGE}).url()), Fetched)


@pytest.mark.parametrize("robots", [Reply(status=500), Reply(status=503), Reply(status=429), DROPPED])
def test_an_unreachable_robots_txt_allows_nothing(serve, robots):
    site = serve({"/robots.txt": robots, "/": PAGE})
    with pytest.raises(SiteStopped, match=r"robots\.txt can't be read|dropped the connection"):
        fetch(site.url())
    assert site.paths == []


def test_another_hosts_unreachable_robots_txt_does_not_stop_the_site(serve):
    site, other = serve({"/": PAGE}), serve({"/robots.txt": Reply(status=500)})
    failure, page = fetch_all(site.url(), [other.url(), site.url()], allow_hosts=[other.url()])
    assert (failure.reason, page.status) == (Reason.ROBOTS_UNREACHABLE, 200)


def test_robots_txt_is_followed_through_five_redirects_and_to_another_host(serve):
    other = serve({f"/{hop}": redirect(f"/{hop + 1}") for hop in range(4)} | {"/4": "User-agent: *\nDisallow: /"})
    site = serve({"/robots.txt": redirect(other.url("/0")), "/": PAGE})
    assert "robots.txt" in fetch(site.url()).message
    assert site.paths == []


def test_the_start_of_a_huge_robots_txt_counts(serve):
    robots = "User-agent: *\n" + "# filler\n" * 55_000 + "Disallow: /\n" + "# filler\n" * 200_000
    assert fetch(serve({"/robots.txt": robots}).url()).reason == Reason.ROBOTS


@pytest.mark.parametrize(
    ("user_agent", "closed"),
    [(None, "/a"), ("LampBot/2 (+https://lamps.test/bot)", "/b"), ("Mozilla/5.0 (compatible; LampBot/2)", "/b")],
)
def test_the_user_agent_is_sent_and_picks_its_rules(serve, user_agent, closed):
    robots = "User-agent: gleanery\nDisallow: /a\nUser-agent: LampBot\nDisallow: /b\nUser-agent: *\nDisallow: /c"
    site = serve({"/robots.txt": robots, "*": PAGE})
    fetch_all(site.url(), map(site.url, ["/a", "/b", "/c"]), **({"user_agent": user_agent} if user_agent else {}))
    assert {"/a", "/b", "/c"} - set(site.paths) == {closed}
    assert all(asked.headers["User-Agent"].startswith(user_agent or "Gleanery/") for asked in site.requests)


@pytest.mark.parametrize(("robots", "delay"), [("User-agent: *\nCrawl-delay: 0.1", 0), ("", 0.1)])
def test_requests_are_spaced_by_the_sites_delay_or_the_users(serve, robots, delay):
    site, began = serve({"/robots.txt": robots, "*": PAGE}), time.monotonic()
    fetch_all(site.url(), pages(site, 5), together=True, delay=delay)
    assert all(asked.at - began >= 0.1 * turn for turn, asked in enumerate(site.requests))


def test_a_crawl_delay_past_the_limit_stops_the_site(serve):
    with pytest.raises(SiteStopped, match="86,400 s between requests"):
        fetch(serve({"/robots.txt": "User-agent: *\nCrawl-delay: 86400"}).url())


@pytest.mark.parametrize(
    ("head", "header", "followed"),
    [
        ("<meta name=ROBOTS content='noindex, NOFOLLOW'>", None, 0),
        ("<meta name=gleanery content=none>", None, 0),
        ("<meta name=robots content='max-image-preview:none'>", None, 1),
        ("<meta name=otherbot content=nofollow>", None, 1),
        ("", "max-snippet: 20, nofollow", 0),
        ("", "gleanery: nofollow", 0),
        ("", "otherbot: nofollow", 1),
    ],
)
def test_a_page_can_ask_that_no_link_be_followed(serve, head, header, followed):
    site = serve({"/": Reply(f"{head}<a href=/p/1>1</a>", headers={"X-Robots-Tag": header})})

    async def work(fetcher):
        return fetcher.links(await fetcher.fetch(site.url()))[0]

    assert len(with_fetcher(site.url(), work)) == followed


def test_concurrency_is_used_and_not_exceeded(serve):
    three = threading.Barrier(3, timeout=20)
    site = serve({"*": lambda _: Reply(f"<p>{three.wait()}", wait=0.02)})
    assert all(result.status == 200 for result in fetch_all(site.url(), pages(site, 9), together=True, concurrency=3))
    assert site.most_at_once == 3


def test_a_slow_host_holds_up_no_other(serve):
    slow, quick = serve({"*": Reply(wait=60)}), serve({"*": PAGE})

    async def main():
        async with Fetcher([slow.url(), quick.url()], CrawlSettings(delay=0, concurrency=1)) as fetcher:
            waiting = [asyncio.create_task(fetcher.fetch(url)) for url in pages(slow, 5)]
            done = [(await fetcher.fetch(url)).status for url in pages(quick, 5)]
            return done, [task.cancel() for task in waiting]

    assert run(main()) == ([200] * 5, [True] * 5)


def test_dead_links_and_a_broken_page_are_no_reason_to_slow_down(serve):
    site = serve({"/": PAGE, "/broken": Reply(status=500)})
    assert set(rates_after(site, [site.url(), *pages(site, 150), site.url("/broken"), site.url()])) == {0}


@pytest.mark.parametrize("status", [429, 503])
def test_strain_slows_the_crawl_and_health_speeds_it_up_again(serve, status):
    site = serve({"/busy": [Reply(status=status), PAGE], "*": PAGE})
    rates = rates_after(site, [site.url("/busy"), *pages(site, 20)], backoff=0.08)
    assert rates[0] > rates[1] > rates[-1] == 0


def test_the_rate_follows_the_hosts_latency():
    pace, intervals = Pace(CrawlSettings(delay=0, backoff=0.4)), []
    for latencies in ([0.1] * 20, [5], [2] * 7, [0.1] * 7):
        for latency in latencies:
            pace.answered(latency)
        intervals.append(pace.interval)
    assert intervals == [0, 0, 2, 0]


def test_retries_back_off(serve):
    site = serve({"/": Reply(status=500)})
    fetch(site.url(), backoff=0.04)
    gaps = [later - earlier for earlier, later in pairwise(site.times("/"))]
    assert all(gap >= least for gap, least in zip(gaps, [0.028, 0.058, 0.118], strict=True))


@pytest.mark.parametrize(
    ("retry_after", "seconds"),
    [("120", 120), ("1.5", 1.5), ("Tue, 05 Mar 2024 10:01:00 GMT", 60), ("soon", 0), ("-5", 0), ("", 0)],
)
def test_retry_after_is_seconds_or_a_date(retry_after, seconds):
    assert seconds_to_wait(retry_after, date="Tue, 05 Mar 2024 10:00:00 GMT") == seconds


def test_a_very_long_retry_after_stops_the_site(serve):
    site = serve({"/": Reply(status=503, headers={"Retry-After": 7200})})
    with pytest.raises(SiteStopped, match="120 minutes"):
        fetch(site.url())
    assert site.paths == ["/"]


@pytest.mark.parametrize(
    ("block", "message"),
    [(Reply(status=403), "is blocking"), (Reply(status=429), "is blocking"), (Reply(status=502), "stopped answering")],
)
def test_a_block_slows_the_crawl_and_then_stops_it(serve, block, message):
    site = serve({"/": [PAGE, block], "*": block})

    async def work(fetcher):
        await fetcher.fetch(site.url())
        results = await asyncio.gather(*map(fetcher.fetch, pages(site, 200)), return_exceptions=True)
        return results, fetcher.rate()

    results, rate = with_fetcher(site.url(), work, backoff=0.001)
    assert isinstance(results[-1], SiteStopped)
    assert message in str(results[-1])
    assert rate > 0
    assert len(site.paths) < 60


@pytest.mark.parametrize("status", [403, 503])
def test_a_cached_start_page_does_not_hide_that_all_else_fails(serve, status):
    site = serve({"/": PAGE, "*": Reply(status=status)})
    with pytest.raises(SiteStopped, match=str(status)):
        fetch_all(site.url(), [site.url(), *pages(site, 200)], backoff=0.001)


def test_notices_that_come_with_200_are_a_block_too(serve):
    site = serve({"*": "<h1>Too many requests</h1>"})

    async def work(fetcher):
        for number, url in enumerate(pages(site, 50)):
            fetcher.note_page((await fetcher.fetch(url)).url, is_block_notice=number != 3)

    with pytest.raises(SiteStopped, match="is blocking"):
        with_fetcher(site.url(), work, backoff=0.0001)
    assert len(site.paths) == 14


def test_a_forbidden_part_of_a_site_is_no_block(serve):
    site = serve({"/": PAGE, "*": Reply(status=403)})
    results = fetch_all(site.url(), pages(site, 60, "/members"), together=True)
    assert {result.status for result in results} == {403}
    assert set(rates_after(site, [site.url(), *pages(site, 40, "/members"), site.url()])) == {0}
