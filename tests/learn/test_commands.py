"""learn, extract, explain, suggest and train, as a user runs them."""

import json
import re

import pytest

from gleanery.demo import rentals, served
from gleanery.schema import load_schema
from tests.learn.sites import THINGS, pages

SCHEMA = "name: thing\nfields:\n  title: text\n  price: money\n  maker_code: text\n  isbn: text\n"


def save(folder, site):
    folder.mkdir()
    for page in site:
        (folder / page.source).write_bytes(page.body)
    (folder / "urls.json").write_text(json.dumps({page.source: page.url for page in site}))
    return folder


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "thing.yaml").write_text(SCHEMA)
    body = "<dl><dt>Price<dd>${}.50<dt>Maker code<dd>M-{}7<dt>Added<dd>March {}, 2024</dl><u>{}</u>"
    save(tmp_path / "pages", pages(body.format(n + 10, n, n + 1, "ab" * (n + 1)) for n in range(5)))
    return tmp_path


def extracted(gleanery, shop, recipe):
    done = gleanery("extract", "pages", "--recipe", recipe, cwd=shop)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("recipe", ["r.yaml", "r.json"])
def test_learn_then_extract(gleanery, shop, recipe):
    done = gleanery("learn", "pages", "--schema", "thing.yaml", "--output", recipe, cwd=shop)
    assert (done.returncode, done.stdout) == (0, "")
    assert "Not found: isbn." in done.stderr
    (shop / "thing.yaml").unlink()
    record = extracted(gleanery, shop, recipe)[1]
    assert record.pop("source").endswith("1.html")
    assert record == {
        "url": "https://shop.test/p/1",
        "also_at": [],
        "data": {"title": THINGS[1], "price": {"amount": 11.5, "currency": "USD"}, "maker_code": "M-17", "isbn": None},
        "text": {"title": THINGS[1], "price": "$11.50", "maker_code": "M-17"},
    }


def test_written_and_edited_rules_and_comments_survive_relearning(gleanery, shop):
    learn = ("learn", "pages", "--schema", "thing.yaml", "--output", "r.yaml")
    gleanery(*learn, cwd=shop)
    text = (shop / "r.yaml").read_text()
    text = re.sub(r"  isbn:.*\n(    .*\n)*", "  # ours, do not touch\n  isbn: //u\n", text, count=1)
    (shop / "r.yaml").write_text(text.replace("label: Maker code", "label: Added"))
    assert gleanery(*learn, cwd=shop).returncode == 0
    assert "# ours, do not touch" in (shop / "r.yaml").read_text()
    found = extracted(gleanery, shop, "r.yaml")[1]["data"]
    assert (found["isbn"], found["maker_code"]) == ("abab", "March 2, 2024")


def test_pages_with_none_of_the_fields_fail(gleanery, shop):
    (shop / "other.yaml").write_text("name: other\nfields:\n  area: area\n")
    done = gleanery("learn", "pages", "--schema", "other.yaml", "--output", "r.yaml", cwd=shop)
    assert (done.returncode, "None of the fields was found" in done.stderr) == (1, True)


def test_explain_shows_candidates_samples_and_reasons(gleanery, shop):
    done = gleanery("explain", "pages", "--schema", "thing.yaml", "--field", "price", cwd=shop)
    assert re.search(r'\* \d\.\d\d  by the label "Price"\n.* on 5 of 5: "\$10\.50".*\n.* won by ', done.stdout), (
        done.stdout
    )
    assert "Left after each layer: type " in done.stdout
    wrong = gleanery("explain", "pages", "--schema", "thing.yaml", "--field", "prize", cwd=shop)
    assert (wrong.returncode, 'Did you mean "price"?' in wrong.stderr) == (2, True)


def test_a_suggested_schema_loads_and_learns(gleanery, shop):
    (shop / "draft.yaml").write_text(gleanery("suggest", "pages", cwd=shop).stdout)
    types = {name: field.type for name, field in load_schema(shop / "draft.yaml").fields.items()}
    assert types == {"title": "text", "price": "money", "maker_code": "text", "added": "date"}
    gleanery("learn", "pages", "--schema", "draft.yaml", "--output", "r.yaml", cwd=shop)
    assert extracted(gleanery, shop, "r.yaml")[2]["data"]["added"] == "2024-03-03"


def test_suggest_explain_and_train_on_a_live_site(gleanery, tmp_path):
    with served(rentals) as site:
        (tmp_path / "draft.yaml").write_text(gleanery("suggest", site.url, "--delay", 0).stdout, encoding="utf-8")
        gleanery("harvest", site.url, "--schema", "realestate", "--project", tmp_path / "p", "--delay", 0)
    types = {name: field.type for name, field in load_schema(tmp_path / "draft.yaml").fields.items()}
    assert (types["専有面積"], types["所在地"]) == ("area", "address")
    explained = gleanery("explain", "--project", tmp_path / "p").stdout
    assert "target" in explained
    assert re.search(r'area +\d\.\d\d  by the label "専有面積"', explained)
    trained = gleanery("train", tmp_path / "p", "--output", tmp_path / "model")
    assert "Not tested: that takes two sites or more." in trained.stdout, trained.stderr


def test_a_users_labelling_function_teaches_what_no_hint_says(gleanery, tmp_path):
    def site(number):
        tag = ["p", "div", "h4"][number % 3]
        return pages(
            "".join(
                f"<{tag}>{text}</{tag}>"
                for text in (["Warm light", f"{n}{number}47-{n}081-55", f"Shelf {n}"] * 2)[number % 3 :][:3]
            )
            for n in range(1, 5)
        )

    folders = [save(tmp_path / f"site{number}", site(number)) for number in range(13)]
    (tmp_path / "s.yaml").write_text("name: thing\nfields:\n  title: text\n  permit: text\n")
    (tmp_path / "mine.py").write_text(
        "import re\n\ndef label_permit(offer):\n"
        "    if offer.field.name == 'permit':\n"
        "        return all(re.fullmatch(r'\\d+-\\d+-55', text) for text in offer.texts)\n"
    )
    done = gleanery(
        "train", *folders[1:], "--schema", "s.yaml", "--functions", "mine.py", "--output", "m", cwd=tmp_path
    )
    assert re.search(r"label_permit +\d+\.\d% +\d+\.\d% +\d+%", done.stdout), done.stdout + done.stderr
    assert re.search(r"permit +12 +0 +1[012]\n", done.stdout), done.stdout

    def permit(*options):
        gleanery("learn", folders[0], "--schema", "s.yaml", "--output", "r.yaml", *options, cwd=tmp_path)
        return json.loads(gleanery("extract", folders[0], "--recipe", "r.yaml", cwd=tmp_path).stdout.split("\n")[0])[
            "data"
        ]["permit"]

    assert (permit(), permit("--model", "m")) == (None, "1047-1081-55")


def test_a_failing_labelling_function_is_named(gleanery, shop):
    (shop / "mine.py").write_text("def label_broken(offer):\n    return offer.colour\n")
    done = gleanery("train", "pages", "--schema", "thing.yaml", "--functions", "mine.py", "--output", "m", cwd=shop)
    assert (done.returncode, "label_broken failed" in done.stderr, "Traceback" in done.stderr) == (2, True, False)
