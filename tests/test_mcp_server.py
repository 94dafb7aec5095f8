import asyncio
import os
import sys

import pytest

import gleanery

mcp = pytest.importorskip("mcp")

from gleanery.mcp_server import create_server  # noqa: E402


def lamp(number):
    return f"""<html lang="en"><title>Lamp {number}</title><main><h1>Lamp {number}</h1><table>
<tr><th>Price</th><td>£{number}.50</td></tr><tr><th>Maker</th><td>Works {number % 3}</td></tr>
<tr><th>Line</th><td>Series {number % 4}</td></tr></table><p>A lamp for the desk, number {number}.</p></main>"""


@pytest.fixture
def site(serve):
    pages = {f"/lamp/{number}": lamp(number) for number in range(1, 13)}
    return serve(pages | {"/": "".join(f'<p><a href="{path}">{path}</a>' for path in pages)})


def calls(server, *wanted):
    async def talk():
        async with mcp.Client(server) as client:
            return [await client.call_tool(name, arguments) for name, arguments in wanted]

    return asyncio.run(talk())


def test_a_client_harvests_corrects_and_reads(site, project):
    url = site.url("/lamp/5")
    results = calls(
        create_server(project, allow_private=True, delay=0),
        ("harvest", {"url": site.url("/"), "fields": "title, price:money, maker"}),
        ("correct", {"url": url, "field": "maker", "values": ["Works 2"]}),
        ("correct", {"url": url, "field": "maker", "values": ["Series 1"]}),
        ("records", {"limit": 10}),
        ("search", {"query": "price<2"}),
        ("status", {}),
        ("get", {"url": url, "markdown": True}),
    )
    assert [result.content for result in results if result.is_error] == []
    harvested, _, _, records, found, status, page = (result.structured_content for result in results)
    assert (harvested["records"], status["sites"][0]["state"], records["next_offset"]) == (12, "finished", 10)
    assert {record["data"]["maker"].split()[0] for record in records["records"]} == {"Series"}
    assert [hit["records"][0]["price"]["amount"] for hit in found["hits"]] == [1.5]
    assert page["markdown"].startswith("# Lamp 5")


def test_private_addresses_and_files_are_refused(site, project, schema, tmp_path):
    (page := tmp_path / "lamp.html").write_text(lamp(1), "utf-8")
    refused = {
        "private address": [
            ("get", {"url": site.url("/lamp/1")}),
            ("get", {"url": site.url("/lamp/1").replace("127.0.0.1", "localhost"), "markdown": True}),
            ("harvest", {"url": site.url("/")}),
        ],
        "not a web address": [("get", {"url": str(page)}), ("get", {"url": page.as_uri()})],
        "no built-in schema": [("harvest", {"url": site.url("/"), "schema": str(schema)})],
    }
    for message, wanted in refused.items():
        for result in calls(create_server(project), *wanted):
            assert result.is_error and message in result.content[0].text
    assert (site.requests, project.exists()) == ([], False)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_public_only_holds_at_the_connection(site, host):
    with pytest.raises(gleanery.GleaneryError, match="private address"):
        gleanery.get(site.url("/lamp/1").replace("127.0.0.1", host), "title", settings={"public_only": True})
    assert site.requests == []


def test_the_command_serves_on_standard_input_and_output(site, project):
    arguments = ["-m", "gleanery", "mcp", "--project", str(project), "--allow-private"]
    server = mcp.StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    [result] = calls(server, ("get", {"url": site.url("/lamp/2"), "fields": "title"}))
    assert result.structured_content["records"] == [{"url": site.url("/lamp/2"), "data": {"title": "Lamp 2"}}]
