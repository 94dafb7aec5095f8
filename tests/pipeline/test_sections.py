"""Which of a section's pages are records."""

from tests.pipeline.test_shapes import by_title, facts, harvested, page, title
from tests.support.sites import name, prose

EPISODE = {"name": "episode", "fields": {"title": "text", "episode_number": "integer", "published": "date"}}


def episode(number, heading, more=""):
    return page(title(number), more + facts(published=f"March {number % 28 + 1}, 2021") + prose(number, 1)).replace(
        f"<h1>{title(number)}", f"<h1>{heading}"
    )


def index(urls):
    return page("Episodes", "<ul>" + "".join(f"<li><a href={url}>{title(n)}</a>" for n, url in enumerate(urls)))


def test_a_headline_that_links_back_to_its_folder_is_no_teaser(serve, project):
    own = {f"/episodes/e{n}.html": episode(n, f"<a href=.>{title(n)}</a>", facts(episode=n + 1)) for n in range(12)}
    harvested(
        serve({"/": page("Home", "<a href=/episodes/>Episodes</a>"), "/episodes/": index(own)} | own).url(),
        EPISODE,
        project,
    )
    assert {key: r.data["episode_number"] for key, r in by_title(project).items()} == {
        title(n): n + 1 for n in range(12)
    }


def test_a_record_with_a_name_for_its_number_is_kept(serve, project):
    own = {f"/episodes/{n + 1}/": episode(n, title(n), facts(episode=n + 1)) for n in range(20)}
    own |= {f"/episodes/a-special-{word}/": episode(n, title(n)) for n, word in enumerate(("visit", "guest"), 20)}
    harvested(serve({"/": index(own)} | own).url(), EPISODE, project)
    assert sorted(by_title(project)) == sorted(map(title, range(22)))


def test_a_list_whose_file_is_named_for_the_records_stands_apart_from_its_like(serve, project):
    def table(headings, row, numbers):
        head = "".join(f"<th>{heading}" for heading in headings)
        return f"<table><tr>{head}{''.join(f'<tr><td>{title(n)}<td>{name(n)}{row(n)}' for n in numbers)}</table>"

    grants = table(
        ("Title", "Investigator", "Year", "Amount", "Sponsor"),
        lambda n: f"<td>20{n + 10}<td>${n + 1},500<td>{name(n + 50)} Trust",
        range(12),
    )
    papers = table(("Title", "Author", "Year"), lambda n: f"<td>20{n - 10}", range(20, 30))
    site = serve({
        "/": page("Home", "<a href=/grants.html>Grants</a> <a href=/output.html>Output</a>"),
        "/grants.html": page("Grants", grants),
        "/output.html": page("Output", papers),
    })  # fmt: skip
    fields = {"title": "text", "investigator": "text", "year": "year", "amount": "money", "sponsor": "text"}
    harvested(site.url(), {"name": "grant", "fields": fields}, project)
    assert sorted(by_title(project)) == sorted(map(title, range(12)))
