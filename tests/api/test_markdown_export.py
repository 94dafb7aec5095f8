import json

import gleanery
from gleanery.api.markdown_export import Document, write_files

GUIDE = """<html lang="en"><title>Setting up</title><nav><a href="/">Home</a></nav><main><h1>Setting up</h1>
<p>This guide shows how to set the lamp up, and how to <a href="/care">care for it</a> over the years.</p>
<h2>Steps</h2><ol><li>Take the lamp out of its box.</li><li>Screw the bulb in, with care.</li></ol>
<table><tr><th>Bulb</th><th>Watts</th></tr><tr><td>Warm white</td><td>9</td></tr></table>
<pre><code>if dark:
    lamp.on()</code></pre><p>That is all there is to it, and the lamp should now light your desk.</p></main>"""


def test_a_harvest_with_no_schema_exports_as_markdown(serve, project, tmp_path):
    site = serve(
        {"/": '<title>Home</title><p>Read <a href="/docs/setup.html">the guide</a>.', "/docs/setup.html": GUIDE}
    )
    [summary] = gleanery.harvest(site.url("/"), project=project, settings={"delay": 0}).sites
    for name in ("folder", "pages.jsonl", "all.md"):
        gleanery.export(project, tmp_path / name, format="markdown")
    lines = {line["url"]: line for line in map(json.loads, (tmp_path / "pages.jsonl").read_text().splitlines())}
    guide = lines[site.url("/docs/setup.html")]
    assert (len(lines), guide["title"]) == (2, "Setting up")
    assert "<h2>Steps</h2>" in guide["main_html"] and "Warm white | 9" in guide["main_text"]
    kept = (
        "## Steps",
        "2. Screw",
        "| Warm white | 9 |",
        "```\nif dark:\n    lamp.on()\n```",
        f"]({site.url('/care')})",
    )
    assert [part for part in kept if part not in guide["markdown"]] == []
    file = (tmp_path / "folder" / summary.name / "docs/setup.md").read_text()
    assert file == f'---\nurl: "{guide["url"]}"\ntitle: "Setting up"\n---\n\n{guide["markdown"]}'
    assert file in (tmp_path / "all.md").read_text()

    del site.routes["/docs/setup.html"]
    gleanery.harvest(project=project)
    gleanery.export(project, tmp_path / "all.md")
    assert "Setting up" not in (tmp_path / "all.md").read_text()


def test_each_page_gets_a_file_of_its_own_inside_the_folder(tmp_path):
    paths = ["", "a", "A", "a.html", "a/", "a?p=2", "a.md/b", "..%2F..%2Fup", "%2E%2E/up", "//x", "con", "é" * 400]
    documents = [Document(f"https://site.test/{path}", "site", "", "", "", "") for path in paths]
    assert write_files(documents, tmp_path / "out") == len(paths)
    assert len(list((tmp_path / "out/site").rglob("*.md"))) == len(list(tmp_path.rglob("*.md"))) == len(paths)
