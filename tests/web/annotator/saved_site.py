"""Saved pages as a site of a project. They link to real hosts, so the site is never crawled and fetches nothing."""

import subprocess
from datetime import UTC, datetime
from pathlib import Path

from gleanery.project.project import writing_to
from gleanery.project.settings import Settings
from gleanery.project.site import begin_sites
from gleanery.store.db.compression import compressed
from gleanery.store.keys import digest_of, key_of
from gleanery.store.pages import Content, PageFacts, save_contents, save_facts


def suite_folder(shared, suite):
    where = subprocess.run([shared / "score", "--where", suite], capture_output=True, text=True, check=True)
    return Path(where.stdout.strip())


def store_site(project, name, pages, schema=None):
    """Gives the addresses that the pages have there."""
    urls, now = [f"https://{name}/page/{at}" for at in range(len(pages))], datetime.now(UTC)
    with writing_to(project, create=True) as opened:
        [site] = begin_sites(opened, opened.file.enrol([f"https://{name}/"], schema, Settings(fetch_on_view=False)))
        opened.file.save()
        with opened.database.transaction() as connection:
            for url, page in zip(urls, pages, strict=True):
                row = (site.id, key_of(url))
                unknown = dict.fromkeys(("content_type", "etag", "last_modified", "sitemap_date"))
                stated = {"nofollow": False, "rendered": False, "fetched_at": now, "seen_at": now}
                save_facts(connection, [PageFacts(*row, url, "other", digest_of(page.body), **unknown, **stated)])
                save_contents(connection, [Content(*row, page.title, compressed(page.body))])
    return urls
