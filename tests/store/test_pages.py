"""Pages are compressed against one of their site's own."""

import random

import zstandard

from gleanery import reextract
from tests.support.shop import harvested, lamp, prices_in, rows_of, true_prices

SCRIPT = f"<script>const theme = '{random.Random(0).randbytes(2000).hex()}'</script>"


def test_what_pages_share_is_stored_once_and_each_reads_back_whole(shop, schema, project, database_url):
    for path in shop.pages:
        shop.pages[path] += SCRIPT
    harvested(project, shop.url(), schema, db=database_url)
    shop.pages["/lamp/7"] = shop.pages["/lamp/7"].replace("$41.00", "$999.00")
    harvested(project)

    [(frame,)] = rows_of(project, "SELECT body FROM gleanery_dictionaries")
    content = zstandard.ZstdCompressionDict(zstandard.decompress(frame), zstandard.DICT_TYPE_RAWCONTENT)
    bodies = dict(rows_of(project, "SELECT url, body FROM gleanery_pages JOIN gleanery_contents USING (site_id, key)"))
    read = {url: zstandard.ZstdDecompressor(content).decompress(body).decode() for url, body in bodies.items()}
    assert read == {shop.url(path): page for path, page in shop.pages.items()}
    assert len(bodies[shop.url("/lamp/7")]) < 200 < 2000 < len(bodies[shop.url("/lamp/8")])

    reextract(project)
    assert prices_in(project) == true_prices() | {lamp(7)["title"]: 999}
