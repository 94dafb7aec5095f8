import csv
import gzip
from hashlib import sha256

import gleanery
from tests.crawl.test_modern_sites import ITEMS, details, frame, links
from tests.support.server import Reply

SCHEMA = {"title": "text", "price": "money", "image": {"type": "image", "download": True}}


def test_each_file_is_saved_once_and_named_in_the_export(serve, project, database_url, monkeypatch, tmp_path):
    monkeypatch.setenv("LOGIN", "ann:hunter2")
    pictures = [b"same", b"same", gzip.compress(b"packed"), b"x" * 2000, b"closed", b"late"]
    routes = {f"/{n}.png": Reply(body, content_type="image/png") for n, body in enumerate(pictures)}
    routes |= {"/robots.txt": "User-agent: *\nDisallow: /4", "/5.png": [Reply(status=404), routes["/5.png"]]}
    cdn, items = serve(routes), ITEMS[:6]
    pages = {
        f"/p/{n}": frame(f"<img class=product-image src={cdn.url(f'/{n}.png')} alt='{item['title']}'>{details(item)}")
        for n, item in enumerate(items)
    }
    site = serve({"/": Reply(frame(links(items)), headers={"Set-Cookie": "session=1"}), **pages})
    settings = {"delay": 0, "basic_auth": "${LOGIN}", "limits": {"file_bytes": 1000}}
    where = {"project": project, "db": database_url}

    def saved():
        paths = {record.data["image"]: record.data["image_file"] for record in gleanery.read_records(**where)}
        return [path and (project / path).read_bytes() for _, path in sorted(paths.items())]

    [summary] = gleanery.harvest(site.url(), SCHEMA, settings=settings, **where).sites
    assert saved() == [*pictures[:3], None, None, None]
    assert any("3 files were not downloaded" in notice for notice in summary.notices)

    digest = sha256(b"same").hexdigest()
    (project / f"files/{digest[:2]}/{digest}.png").unlink()
    gleanery.harvest(**where)
    gleanery.export(output=tmp_path / "out.csv", **where)
    assert saved() == [*pictures[:3], None, None, b"late"]
    assert len(list(project.glob("files/*/*"))) == 3
    assert (len(cdn.times("/2.png")), cdn.times("/4.png")) == (1, [])
    assert {asked.headers[name] for asked in cdn.requests for name in ("Authorization", "Cookie")} == {None}
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert f"files/{digest[:2]}/{digest}.png" in [row["image_file"] for row in csv.DictReader(file)]
