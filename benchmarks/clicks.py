"""How far clicks carry: the share of a labelled site's pages that are right after one click on a field, and after two.

A click goes to the first node whose whole text is the true value. The second goes to the first page that is wrong.
Questions go unanswered; it is only counted how many first clicks get one.
"""

import argparse
import time
from statistics import fmean, median

from benchmarks.labelled_sites import folder_of, site_of
from gleanery.annotator.marks.click import click
from gleanery.annotator.marks.draft import Draft, Saved
from gleanery.annotator.marks.matches import found_on
from gleanery.annotator.marks.model import ROOT, Mark, Marks, Spot
from gleanery.annotator.marks.node_paths import MarkablePage, path_of
from gleanery.annotator.marks.questions import question_on_click
from gleanery.learn.normalise import plain
from gleanery.page.tree import Element, Text

_SAMPLE, _SCORED = 12, 40
_FIELD = 1


def path_to(page: MarkablePage, truths: set[str]) -> str | None:
    for element in [*page.document.select("h1"), *page.document.select("body *:not(script, option, nav *)")]:
        runs = [child for child in element.children if type(child) is Text] if element.select_one("*") else []
        for node in (element, *runs):
            text = node.text if isinstance(node, Element) else node.data
            if len(text) < 2000 and plain(text) in truths:
                inner = element.select("*") if node is element else []
                return path_of(next((other for other in reversed(inner) if plain(other.text) == plain(text)), node))
    return None


def scores_of(
    name: str, truths: dict[MarkablePage, set[str]], seconds: list[float]
) -> tuple[float, float, bool] | None:
    """Pages on which the value is only a part of a text are left out: a click can't show that."""
    paths = {page: path_to(page, values) for page, values in truths.items() if values}
    scored = [page for page in truths if paths.get(page, "none")]
    if not (shown := [page for page in scored if page in paths]) or len(scored) < 4:
        return None
    by_url = {page.url: page for page in truths}
    marks = Marks(
        marks=(Mark(id=ROOT, name="record", kind="node"), Mark(id=_FIELD, parent=ROOT, name=name, type="text")),
        pages=tuple(list(by_url)[:_SAMPLE]),
    )
    draft, scores, page = Draft(marks, Saved(), by_url.get), [], shown[0]
    unmarked, first = draft, Spot(page=page.url, path=paths[page])
    for _ in range(2):
        if page:
            started = time.perf_counter()
            draft = draft.redrawn(click(draft, _FIELD, Spot(page=page.url, path=paths[page])))
            seconds.append(time.perf_counter() - started)
        found = {other: found_on(draft, draft.kind(None), other).get(_FIELD) for other in scored}
        wrong = [
            other
            for other, hits in found.items()
            if (plain(hits[0].texts[0]) not in truths[other] if hits else truths[other])
        ]
        scores.append(1 - len(wrong) / (len(scored) - 1))
        page = next((other for other in wrong if other in paths), None)
    return scores[0], scores[1], question_on_click(unmarked, _FIELD, first) is not None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=["swde", "estate"])
    for suite in parser.parse_args().suites:
        scores, seconds = [], []
        for site in map(site_of, sorted(path for path in folder_of(suite).iterdir() if path.is_dir())):
            pages = [
                MarkablePage(p.body, f"https://site.test/{at}", source=p.source) for at, p in enumerate(site.pages)
            ]
            said = {page: example for page in pages[:_SCORED] for example in site.examples if example.is_of(page)}
            for name in (name for name, field in site.schema.fields.items() if not field.many and not field.fields):
                given = {page: example.fields[name] for page, example in said.items() if name in example.fields}
                if all(isinstance(value, str) for values in given.values() for value in values):
                    truths = {page: set(map(plain, values)) for page, values in given.items()}
                    if score := scores_of(name, truths, seconds):
                        scores.append(score)
                        if score[0] < 0.9:
                            print(f"  {site.name} {name}: {score[0]:.2f}, then {score[1]:.2f}{', asks' * score[2]}")
        once, twice, asked = (fmean(column) for column in zip(*scores, strict=True))
        print(f"{suite}: {len(scores)} fields; right after one click {once:.3f}, after two {twice:.3f}; ", end="")
        print(f"{asked:.2f} ask; ", end="")
        print(f"a click takes {median(seconds):.2f} s (median), {max(seconds):.2f} s at most")


if __name__ == "__main__":
    main()
