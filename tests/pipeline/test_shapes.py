"""A site's shape is found: a page for each record, a list, or cards with their own pages."""

import pytest

from gleanery import changes, harvest, load_recipe, read_records, search_pages
from gleanery.project.settings import Settings
from tests.support.server import Reply
from tests.support.sites import name, prose, words

LAMP = {"name": "lamp", "fields": {"title": "text", "price": "money", "weight": "text"}}
TALK = {"name": "talk", "fields": {"title": "text", "speaker": "text", "room": "text", "abstract": "text"}}


def page(title, body):
    return f"<html lang=en><title>{title} | Vomira</title><nav><a href=/>Home</a></nav><main><h1>{title}</h1>{body}"


def title(number):
    return words(("title", number), 3).title()


def facts(**values):
    return "<dl>" + "".join(f"<dt>{label.title()}<dd>{value}" for label, value in values.items()) + "</dl>"


def lamp_card(number, price=None):
    return (
        f"<li class=card><h3><a href=/lamp/{number}>{title(number)}</a></h3>"
        f"<p class=price>${price or 20 + number}.50</p><p>Weight: {300 + number} g</p></li>"
    )


def lamp_lists(numbers):
    first, second = ("".join(map(lamp_card, part)) for part in (numbers[:7], numbers[5:]))
    return {
        "/": page("Lamps", f"<ul>{first}</ul><a rel=next href=/?page=2>Next</a>"),
        "/?page=2": page("Lamps", f"<ul>{second}</ul>"),
    }


def lamp_pages(numbers, folder=""):
    links = "".join(f"<li><a href={folder}/lamp/{number}>{title(number)}</a>" for number in numbers)
    details = {
        f"{folder}/lamp/{n}": page(title(n), facts(price=f"${20 + n}.50", weight=f"{300 + n} g") + prose(n, 1))
        for n in numbers
    }
    return {f"{folder}/": page("Lamps", f"<ul>{links}</ul><a href=/2023/>2023</a> <a href=/2024/>2024</a>")} | details


def conference(room=lambda number: f"Hall {'ABC'[number % 3]}"):
    def card(n):
        heading = f"<a href=/talks/{n}>{title(n)}</a>" if n < 10 else title(n)
        return f"<li class=slot><h3>{heading}</h3><p class=speaker>{name(n)}</p><p class=room>Room: {room(n)}</p></li>"

    talks = {
        f"/talks/{n}": page(
            title(n), f"{facts(speaker=name(n))}<h2>Abstract</h2><div class=abstract>{prose(n, 1)}</div>"
        )
        for n in range(10)
    }
    return {"/": page("Schedule", f"<ul>{''.join(map(card, range(12)))}</ul>")} | talks


def harvested(urls, schema, project, **options):
    settings = Settings(delay=0, render="never", **options.pop("settings", {}))
    return harvest(urls, schema, project=project, settings=settings, **options)


def by_title(project):
    records = list(read_records(project))
    assert len({record.data["title"] for record in records}) == len(records)
    return {record.data["title"]: record for record in records}


def test_a_shop_with_only_lists_gives_each_record_once_and_knows_it_by_its_link(serve, project):
    site = serve(lamp_lists(range(12)))
    summary = harvested(site.url(), LAMP, project).sites[0]
    records = by_title(project)
    assert {key: float(r.data["price"]["amount"]) for key, r in records.items()} == {
        title(number): 20.5 + number for number in range(12)
    }
    assert (records[title(6)].url, records[title(6)].also_at) == (site.url("/lamp/6"), [])
    assert summary.verdict == "complete"
    assert summary.sources[0].startswith("The records come from the lists at")

    site.routes["/"] = site.routes["/"].replace(lamp_card(2), lamp_card(2, price=99))
    harvested([], None, project)
    assert [(change.kind, change.data["title"]) for change in list(changes(project))[12:]] == [("changed", title(2))]


def test_sites_of_different_shapes_fill_one_table(serve, project, database_url):
    lists, pages = serve(lamp_lists(range(12))), serve(lamp_pages(range(20, 30)))
    harvested([lists.url(), pages.url()], LAMP, project, db=database_url)
    assert {key: record.data["weight"] for key, record in by_title(project).items()} == {
        title(number): f"{300 + number} g" for number in (*range(12), *range(20, 30))
    }


def test_a_card_and_its_page_make_one_record(serve, project, database_url):
    site = serve(conference())
    summary = harvested(site.url(), TALK, project, db=database_url).sites[0]
    records = by_title(project)
    assert {key: (r.data["speaker"], r.data["room"], bool(r.data["abstract"])) for key, r in records.items()} == {
        title(number): (name(number), f"Hall {'ABC'[number % 3]}", number < 10) for number in range(12)
    }
    assert [records[title(number)].url for number in (3, 11)] == [site.url("/talks/3"), site.url("/")]
    assert all(field.has_rule for field in summary.fields)

    site.routes |= conference(room=lambda number: "Hall D" if number == 3 else f"Hall {'ABC'[number % 3]}")
    site.routes["/talks/4"] = site.routes["/talks/4"].replace(prose(4, 1), prose("rewritten", 1))
    harvested([], None, project)
    news = {(change.data["title"], each.field) for change in list(changes(project))[12:] for each in change.fields}
    assert news == {(title(3), "room"), (title(4), "abstract")}


def test_a_card_whose_page_is_dead_is_still_a_record(serve, project):
    site = serve(conference() | {"/talks/2": Reply("Not found", 404)})
    harvested(site.url(), TALK, project)
    assert by_title(project)[title(2)].data == {
        "title": title(2),
        "speaker": name(2),
        "room": "Hall C",
        "abstract": None,
    }


@pytest.mark.parametrize(("per_page", "count"), [("one", 10), ("many", 12)])
def test_a_shape_that_is_given_holds(serve, project, per_page, count):
    harvested(serve(conference()).url(), TALK | {"per_page": per_page}, project)
    records = by_title(project).values()
    assert len(records) == count
    assert not any(record.data["room" if per_page == "one" else "abstract"] for record in records)


def test_a_shape_that_is_given_later_replaces_the_one_that_was_found(serve, project):
    url = serve(conference()).url()
    harvested(url, TALK, project)
    assert len(by_title(project)) == 12
    harvested(url, TALK | {"per_page": "one"}, project)
    records = by_title(project).values()
    assert len(records) == 10
    assert all(record.data["abstract"] and not record.data["room"] for record in records)


def test_the_start_url_says_which_records_are_wanted(serve, project):
    site = serve(lamp_pages(range(8), "/2024") | lamp_pages(range(10, 30), "/2023"))
    summary = harvested(site.url("/2024/"), LAMP, project).sites[0]
    assert by_title(project).keys() == set(map(title, range(8)))
    assert summary.verdict == "complete"
    assert "under /2024/" in summary.sources[0]
    assert "/2023/lamp/" in summary.sources[1]
    assert summary.sources[1].endswith("--whole-site")


def test_no_records_shows_the_likeliest_pages_and_their_labels(serve, project):
    wine = {"name": "wine", "fields": dict.fromkeys(("name", "grape", "region", "winery"), "text")}
    error = harvested(serve(lamp_pages(range(8))).url(), wine, project).sites[0].error
    assert "/lamp/" in error
    assert "with the labels Price, Weight" in error


def test_a_survey_that_is_cut_short_replaces_no_whole_one(serve, project, tmp_path):
    site = serve(lamp_pages(range(12)))
    harvested(site.url(), LAMP, project)
    before = {key: record.data for key, record in by_title(project).items()}
    (examples := tmp_path / "examples.jsonl").write_text(f'{{"url": "/lamp/3", "fields": {{"title": ["{title(3)}"]}}}}')
    harvested(site.url(), LAMP, project, settings={"examples": examples}, max_pages=2)
    assert {key: record.data for key, record in by_title(project).items()} == before


def test_records_that_are_long_sections_of_one_page_are_a_list(serve, project):
    def job(n):
        terms = {
            "Location": f"{name(n).split()[-1]}ton",
            "Salary": f"${40 + n},000",
            "Working hours": f"{30 + n} a week",
        }
        labelled = "".join(f"<h4>{label}</h4><p>{value}</p>" for label, value in terms.items())
        return f"<div class=opening><h3>{title(n)}</h3>{prose(n, 8)}{labelled}</div>"

    schema = {"name": "job", "fields": {"title": "text", "location": "text", "salary": "text", "working_hours": "text"}}
    harvested(serve({"/": page("Join us", "".join(map(job, range(5))))}).url(), schema, project)
    assert {key: record.data["salary"] for key, record in by_title(project).items()} == {
        title(n): f"${40 + n},000" for n in range(5)
    }


def test_one_record_among_many_pages_is_in_doubt_on_the_first_harvest_only(serve, project):
    notes = {f"/notes/{n}": page(title(n), prose(n, 2)) for n in range(16)}
    lone = page("Our lamp", facts(price="$20.50", weight="300 g", colour="Red") + prose("lamp", 1))
    links = "".join(f"<li><a href={path}>{words(path, 2)}</a>" for path in (*notes, "/ours"))
    site = serve(notes | {"/ours": lone, "/": page("Vomira", f"<ul>{links}</ul>")})
    schema = {"name": "lamp", "fields": {"title": "text", "price": "money", "weight": "text", "colour": "text"}}
    first = harvested(site.url(), schema, project).sites[0]
    assert (first.records, first.verdict) == (1, "in_doubt")
    assert f"hardly any besides {site.url('/ours')}" in first.attention[0]
    assert harvested([], None, project).sites[0].verdict == "complete"


def test_a_list_asked_for_with_bare_names_gives_its_links_and_is_repaired(serve, project):
    def shelf(markup):
        cards = (
            markup.format(n=n, title=title(n), line=f"Added on March {n + 1}, 2024 with {n + 2} photos")
            for n in range(12)
        )
        return page("Lamps", f"<div>{''.join(cards)}</div>")

    site = serve({"/": shelf("<div class=card><h3><a href=/l/{n}>{title}</a></h3><img src=/{n}.jpg><p>{line}</div>")})
    harvested(
        site.url(), {"name": "lamp", "fields": dict.fromkeys(("title", "link", "image", "date"), "text")}, project
    )
    before = {key: record.data for key, record in by_title(project).items()}
    wanted = {"title": title(3), "link": site.url("/l/3"), "image": site.url("/3.jpg"), "date": "March 4, 2024"}
    assert before[title(3)] == wanted
    tile = "<article class=tile><figure><img src=/{n}.jpg></figure><small>{line}</small><h2><a href=/l/{n}>{title}</a>"
    site.routes["/"] = shelf(f"{tile}</h2></article>")
    harvested([], None, project)
    assert {key: record.data for key, record in by_title(project).items()} == before


def test_own_pages_are_searched_by_their_templates_content_and_their_links_are_followed(serve, project):
    def card(n):
        return f"<li><h3><a href=/talks/{n}>{title(n)}</a></h3><p>Speaker: {name(n)}</p><p>Room: Hall {n % 3}</p></li>"

    def talk(n):
        more = "<a href=/evening/>Evening</a>" * (n == 250)
        return page(title(n), f"{facts(speaker=name(n))}<h2>Abstract</h2><div class=abstract>{prose(n, 2)}</div>{more}")

    lists = {"/": range(260), "/evening/": range(260, 265)}
    routes = {path: page("Talks", f"<ul>{''.join(map(card, numbers))}</ul>") for path, numbers in lists.items()}
    site = serve(routes | {f"/talks/{n}": talk(n) for n in range(265)})
    harvested(site.url(), TALK, project)
    assert list(load_recipe(next(project.glob("recipes/*.yaml"))).pages.own_pages) == ["/talks/{n}"]
    records = by_title(project)
    assert len(records) == 265 and all(record.data["abstract"] for record in records.values())
    words = " ".join(records[title(255)].data["abstract"].split()[:6])
    assert [hit.url for hit in search_pages(f'"{words}"', project=project)] == [site.url("/talks/255")]


def test_a_card_keeps_its_title_where_its_page_has_the_speaker_as_its_headline(serve, project):
    talks = {
        f"/talks/{n}": page(name(n), f"<div>{title(n)}</div><h2>Abstract</h2><div class=abstract>{prose(n, 1)}</div>")
        for n in range(10)
    }
    harvested(serve(conference() | talks).url(), TALK, project)
    records = [record.data for record in read_records(project)]
    assert {(talk["title"], talk["speaker"]) for talk in records} == {(title(n), name(n)) for n in range(12)}
    assert sum(bool(talk["abstract"]) for talk in records) == 10


@pytest.mark.parametrize(
    ("path", "heading"), [("/lamp/{n}/reviews", "{name}"), ("/ask/{n}", "Ask about {name}"), ("/ask/{n}", "Inquiry")]
)
def test_a_records_further_pages_are_no_records(serve, project, path, heading):
    routes = lamp_pages(range(14))
    for n in range(14):
        routes[f"/lamp/{n}"] += f"<a href={path.format(n=n)}>More</a>"
        body = f"<h2>{title(n)}</h2>{facts(price=f'${20 + n}.50', weight='1 kg with its box')}<p>Write to us."
        routes[path.format(n=n)] = page(heading.format(name=title(n)), body)
    site = serve(routes)
    harvested(site.url(), LAMP, project)
    assert {it.url for it in read_records(project)} == {site.url(f"/lamp/{n}") for n in range(14)}


def test_an_equal_record_at_a_longer_address_is_the_same_record(serve, project):
    routes = lamp_pages(range(12))
    for n in range(12):
        routes[f"/amp/lamp/{n}"] = routes[f"/lamp/{n}"] + "<p>This is the mobile edition."
        routes[f"/lamp/{n}"] += f"<p>This is the full edition.</p><a href=/amp/lamp/{n}>Mobile</a>"
    site = serve(routes)
    harvested(site.url(), LAMP, project)
    records = by_title(project)
    assert (len(records), records[title(3)].also_at) == (12, [site.url("/amp/lamp/3")])


def test_rows_that_lead_to_their_pages_by_a_script_are_followed(serve, project):
    lines = "".join(f"""<tr onclick="location.href='/lamp/{n}'"><td>{title(n)}<td>No. {n}""" for n in range(12))
    site = serve(lamp_pages(range(12)) | {"/": page("Lamps", f"<table>{lines}</table>")})
    harvested(site.url(), LAMP, project)
    assert {key: it.data["weight"] for key, it in by_title(project).items()} == {
        title(n): f"{300 + n} g" for n in range(12)
    }


def test_pages_with_two_records_each_are_lists(serve, project):
    def lamp(n):
        return (
            f"<section><h2>{title(n)}</h2>{facts(price=f'${20 + n}.50', weight=f'{300 + n} g')}{prose(n, 1)}</section>"
        )

    sets = {f"/set/{n}": page(f"Set {n}", lamp(2 * n) + lamp(2 * n + 1)) for n in range(8)}
    site = serve(sets | {"/": page("Sets", "".join(f"<li><a href={path}>A set</a>" for path in sets))})
    harvested(site.url(), LAMP, project)
    assert by_title(project).keys() == set(map(title, range(16)))


def test_further_pages_are_records_if_the_user_points_at_one(serve, project):
    routes = lamp_pages(range(14))
    for n in range(14):
        routes[f"/lamp/{n}"] += f"<a href=/lamp/{n}/large>Large</a>"
        routes[f"/lamp/{n}/large"] = page(
            f"{title(n)} Large", facts(price=f"${60 + n}.50", weight="900 g") + prose(n, 1)
        )
    site = serve(routes)
    harvested(site.url(), LAMP, project, settings={"like": [site.url("/lamp/3/large")]})
    assert by_title(project).keys() >= {f"{title(n)} Large" for n in range(14)}
