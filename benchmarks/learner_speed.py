"""CPU time to learn from 200 large pages, beside the time to parse them and to extract from them."""

import time

from benchmarks.labelled_sites import folder_of, site_of
from gleanery.learn import learn_recipe
from gleanery.page import Page
from gleanery.recipe.extractor import Extractor


def main() -> None:
    for name in ("book-booksamillion", "camera-buy", "camera-amazon"):
        site = site_of(folder_of("swde") / name)

        def timed(work, site=site):
            pages = [Page(page.body, page.url) for page in site.pages]
            start = time.process_time()
            return work(pages), time.process_time() - start

        recipe, learning = timed(lambda pages, site=site: learn_recipe(pages, site.schema))
        _, parsing = timed(lambda pages: [page.document for page in pages])
        _, extracting = timed(lambda pages, recipe=recipe: list(map(Extractor(recipe).records, pages)))
        size = sum(len(page.body) for page in site.pages) / len(site.pages) / 1000
        print(
            f"{len(site.pages)} pages of {size:.0f} kB: learn {learning:.1f} s"
            f" ({learning / parsing:.0f} times parsing them),"
            f" extract {extracting / parsing:.1f} times parsing"
        )


if __name__ == "__main__":
    main()
