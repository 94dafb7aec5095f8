import asyncio
import csv
import json
import pkgutil
from dataclasses import dataclass
from decimal import Decimal

import pytest
from typer.testing import CliRunner

import gleanery
from gleanery.cli.app import COMMAND_MODULES, build_app
from gleanery.cli.commands import __path__ as commands_folder

FIELDS = "title, price:money"
PRICE = {"amount": Decimal("24.50"), "currency": "GBP"}


def lamp(name="Café lamp", price="24.50"):
    return f"""<html lang="en"><meta charset="utf-8"><title>{name}</title><nav><a href="/">Home</a></nav>
<main><h1>{name}</h1><table><tr><th>Price</th><td>£{price}</td></tr><tr><th>Colour</th><td>=Green</td></tr></table>
<p>A small lamp for a desk, with a <a href="/bulbs">bulb</a> and a long cable. It lights a page well.</p></main>"""


def run(*arguments):
    done = CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


def test_an_address_html_and_a_file_give_the_same_record(serve, tmp_path, monkeypatch):
    url = serve({"/": lamp()}).url("/")
    (tmp_path / "lamp.html").write_text(lamp(), "utf-8")
    monkeypatch.chdir(tmp_path)
    results = [
        gleanery.get(url, FIELDS),
        asyncio.run(gleanery.get_async(url, FIELDS)),
        gleanery.get(html=lamp().replace("utf-8", "shift_jis"), fields=FIELDS),
        gleanery.get(lamp(), schema="title; price:money"),
        gleanery.get(tmp_path / "lamp.html", FIELDS),
    ]
    assert [[record.data for record in records] for records in results] == [
        [{"title": "Café lamp", "price": PRICE}]
    ] * 5
    assert [file.name for file in tmp_path.iterdir()] == ["lamp.html"]
    assert json.loads(json.dumps(results[0][0].as_dict()))["data"]["price"]["amount"] == 24.5


def test_a_class_gives_its_instances():
    @dataclass
    class Lamp:
        title: str
        price: gleanery.Money

    assert gleanery.get(html=lamp(), schema=Lamp) == [Lamp("Café lamp", gleanery.Money(**PRICE))]


def test_a_page_that_cannot_be_had_or_has_no_record_is_an_error(serve):
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /private", "/private": lamp(), "/blank": "<p>Hello</p>"})
    for path, message in {"/private": "robots.txt", "/missing": "404", "/blank": "no record"}.items():
        with pytest.raises(gleanery.GleaneryError, match=message):
            gleanery.get(site.url(path), "price:money")
    assert "/private" not in site.paths


def test_the_command_prints_each_format(serve):
    url, fields = serve({"/": lamp()}).url("/"), f"{FIELDS}, colour, released:date"
    done = run("get", url, "--fields", fields)
    assert '"amount": 24.5' in done.stdout and json.loads(done.stdout)["url"] == url
    assert "Not found: released" in done.stderr
    [row] = csv.DictReader(run("get", url, "--fields", fields, "--format", "csv").stdout.splitlines())
    assert (row["price_currency"], row["colour"]) == ("GBP", "'=Green")
    assert "GBP" in run("get", url, "--fields", fields, "--format", "table").stdout.splitlines()[1]
    markdown = run("get", url, "--format", "markdown").stdout
    assert "# Café lamp" in markdown and f"[bulb]({url}bulbs)" in markdown and "Home" not in markdown


def test_with_no_fields_they_are_drafted(serve):
    done = run("get", serve({"/": lamp()}).url("/"))
    assert '--fields "title, price:money, colour' in done.stderr
    assert json.loads(done.stdout)["data"]["title"] == "Café lamp"


def test_the_commands_for_saved_pages_take_urls_and_a_recipe_takes_html(serve, tmp_path):
    site, recipe = serve({f"/{n}": lamp(f"Lamp {n}", f"{n}.00") for n in range(1, 4)}), tmp_path / "lamps.yaml"
    run("learn", site.url("/1"), site.url("/2"), "--fields", FIELDS, "--output", recipe, "--delay", 0)
    done = run("extract", site.url("/3"), site.url("/4"), "--recipe", recipe, "--delay", 0)
    assert json.loads(done.stdout)["data"]["title"] == "Lamp 3" and "404" in done.stderr
    [record] = gleanery.extract_records(lamp(), recipe, url="https://lamps.test/9")
    assert (record.url, record.data["price"]) == ("https://lamps.test/9", PRICE)


def test_a_harvest_keeps_its_fields_in_a_file_that_the_user_may_add_to(shop, project):
    def harvest(fields):
        return gleanery.harvest(shop.url("/"), fields, project=project, settings={"delay": 0})

    run("harvest", shop.url("/"), "--fields", FIELDS, "--project", project, "--delay", 0)
    file = project / "schemas/item.yaml"
    file.write_text(file.read_text().replace("price: money", "price: {type: money, labels: [cost]}  # mine"))
    assert harvest(f"{FIELDS}, colour").records
    assert all(part in (kept := file.read_text()) for part in ("cost", "# mine", "colour"))
    with pytest.raises(gleanery.InputError, match="differ from those of the stored table"):
        harvest({"title": str})
    assert file.read_text() == kept


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gleanery.get(), "Give a page"),
        (lambda: gleanery.get(""), "is empty"),
        (lambda: gleanery.get_markdown(html=b"\x89PNG\r\n\x1a\n\0\0\0"), "not HTML"),
        (lambda: gleanery.get("no markup " * 500), "no such file"),
        (lambda: gleanery.get(html=lamp(), fields="a", schema="job"), "not both"),
        (lambda: gleanery.get(html=lamp(), field="a"), 'Did you mean "fields"'),
        (lambda: gleanery.get(html=lamp(), schema=int), "A schema is"),
        (lambda: gleanery.get(html=lamp(), settings={"dely": 1}), 'Did you mean "delay"'),
        (lambda: gleanery.Settings(delay=-1), "delay: Input should be greater"),
        (lambda: gleanery.read_records(None), "project must be str or Path, not None"),
        (lambda: gleanery.extract_records([1], gleanery.Recipe(gleanery.load_schema("job"), {})), "not as int"),
        (lambda: gleanery.extract_records(lamp()), "recipe"),
    ],
)
def test_a_wrong_call_is_an_input_error(call, message):
    with pytest.raises(gleanery.InputError, match=message):
        call()


def test_help_lists_every_command_in_full_with_the_main_job_first():
    shown = " ".join(run("--help").stdout.split())
    assert "Get data: get Print one page's record" in shown and "..." not in shown.partition("Get data")[2]
    modules = [each.name for each in pkgutil.walk_packages(commands_folder, "gleanery.cli.commands.") if not each.ispkg]
    assert sorted(COMMAND_MODULES.values()) == sorted(modules)
