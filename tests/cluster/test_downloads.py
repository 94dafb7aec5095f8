import gleanery
from gleanery import Settings
from gleanery.cluster import follow, submit
from tests.crawl.test_modern_sites import ITEMS, details, frame, links
from tests.support.server import Reply

SCHEMA = "name: ware\nfields:\n  title: text\n  price: money\n  image: {type: image, download: true}\n"


def test_a_worker_s_files_reach_the_folder_that_exports(fleet, serve, project, tmp_path):
    """Its jobs are so short that the downloads are cut and taken up."""
    items = ITEMS[:8]
    cdn = serve({f"/{n}.png": Reply(b"picture %d" % (n % 7), content_type="image/png") for n in range(8)})
    pages = {
        f"/p/{n}": frame(f"<img class=photo src={cdn.url(f'/{n}.png')} alt='{item['title']}'>{details(item)}")
        for n, item in enumerate(items)
    }
    site = serve({"/": frame(links(items)), **pages})
    (schema := tmp_path / "ware.yaml").write_text(SCHEMA)
    fleet.start(job_seconds=1, LOGIN="ann:hunter2")
    settings = Settings(delay=0.2, concurrency=1, basic_auth="${LOGIN}")
    submit(site.url(), schema, project=project, db=fleet.db, settings=settings)
    assert follow(project).sites[0].verdict == "complete"

    gleanery.export(project=project, output=tmp_path / "out.csv")
    paths = {record.data["image"]: record.data["image_file"] for record in gleanery.read_records(project)}
    assert [(project / path).read_bytes() for _, path in sorted(paths.items())] == [
        b"picture %d" % (n % 7) for n in range(8)
    ]
    assert (len(list(project.glob("files/*/*"))), list(tmp_path.glob("worker-*/**/*.png"))) == (7, [])
    assert {asked.headers["Authorization"] for asked in cdn.requests} == {None}
    assert all(asked.headers["Authorization"] for asked in site.requests)
    assert "Traceback" not in fleet.log
