"""How well search ranks, against SQLite's FTS5 with BM25 and a title weight, on judgements that others wrote.

    python -m benchmarks.search_ranking [--manual /usr/share/doc/python3.11/html] [--floor 0.02]

It harvests a Sphinx manual from loopback (Debian's python3.11-doc). The manual's own index gives the queries and the
right pages for each, and is not served. Half of the terms are for tuning, both engines'; the figure is from the others.
"""

import argparse
import re
import sqlite3
import sys
import tempfile
import threading
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import lru_cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import mean, stdev

import zstandard
from sqlalchemy import select

from gleanery.api.harvest import harvest
from gleanery.page import Page
from gleanery.project.location import database_of
from gleanery.project.settings import Settings
from gleanery.search.ranking import Weights
from gleanery.search.searcher import Search
from gleanery.search.storage.index import Index
from gleanery.search.storage.tables import documents
from gleanery.store.keys import number_of

TOKENIZERS = ("unicode61", "porter unicode61", "unicode61 tokenchars '_'", "porter unicode61 tokenchars '_'")
TITLE_WEIGHTS = (2, 5, 10, 30)
SHARES = ("title", "link_text", "nearness", "page_rank", "as_typed")
FRACTIONS = ("as_typed", "length", "text_length")


class WithoutIndex(SimpleHTTPRequestHandler):
    def do_GET(self):
        return self.send_error(404) if "genindex" in self.path else super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def serving(manual):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(WithoutIndex, directory=manual)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}/index.html"
        server.shutdown()


def judgements_of(manual):
    """Each term with its pages. A gloss such as "(in module os)" is left off, since it would give the page away."""
    pages = defaultdict(set)
    for item in Page((manual / "genindex-all.html").read_bytes()).document.select("table.indextable li"):
        parent = item.parent.closest("li")
        term = " ".join(re.sub(r"\([^)]*\)|[\"*:<>=]|(?<!\S)-+", " ", wording(li)) for li in (parent, item) if li)
        if re.search("[A-Za-z0-9]", term):
            paths = {link.attr("href").partition("#")[0] for link in item.xpath("./a[@href]")}
            pages[" ".join(term.split())] |= paths
    return {term: paths for term, paths in pages.items() if paths}


def wording(item):
    return next(iter(item.stripped_strings), "")


def path_of(url):
    return url.split("/", 3)[3]


def reciprocal_ranks(engine, judgements):
    return [
        next((1 / rank for rank, path in enumerate(engine(term), 1) if path in right), 0)
        for term, right in judgements.items()
    ]


def our_engines(connection):
    """For any weights, an engine. Each query is matched once, and gets no snippets."""
    index = Index(connection)
    paths = {id: path_of(url) for id, url in connection.execute(select(documents.c.id, documents.c.url))}
    matched = lru_cache(maxsize=3000)(partial(Search, connection, index))

    def search(weights, term):
        ranking = matched(term).ranking(weights)
        return [paths[id] for id in ranking.documents[ranking.best(10)]]

    return lambda weights: partial(search, weights)


def fts5_engines(connection):
    """Over the very titles and texts that our index has, with each word of the query quoted."""
    rows = connection.execute(select(documents).filter_by(dropped_at=None))
    texts = [(path_of(row.url), row.title, zstandard.decompress(row.text).decode()) for row in rows]

    def search(database, weight, term):
        query = " ".join(f'"{word}"' for word in term.split() if re.search(r"\w", word))
        sql = "SELECT path FROM pages WHERE pages MATCH ? ORDER BY bm25(pages, 0, ?, 1) LIMIT 10"
        return [path for (path,) in database.execute(sql, (query, weight))]

    for tokenizer in TOKENIZERS:
        database = sqlite3.connect(":memory:")
        database.execute(f'CREATE VIRTUAL TABLE pages USING fts5(path UNINDEXED, title, text, tokenize="{tokenizer}")')
        database.executemany("INSERT INTO pages VALUES (?, ?, ?)", texts)
        for weight in TITLE_WEIGHTS:
            yield f"{tokenizer}, title x{weight}", partial(search, database, weight)


def tune(ours, judgements):
    """One weight at a time. A step must gain enough to be more than chance."""
    weights = Weights()
    best = mean(reciprocal_ranks(ours(weights), judgements))
    for name in 2 * list(asdict(weights)):
        for step in (1, -1):
            while True:
                value = getattr(weights, name)
                value = round(value + 0.2 * step if name in FRACTIONS else value * 1.6**step, 2)
                if name in FRACTIONS and not 0 <= value <= 1:
                    break
                score = mean(reciprocal_ranks(ours(replace(weights, **{name: value})), judgements))
                print(f"  {name} {value}: {score:.4f} against {best:.4f}", file=sys.stderr)
                if score < best + 0.002:
                    break
                weights, best = replace(weights, **{name: value}), score
    return weights


def compare(connection, judgements, arguments):
    in_order = sorted(judgements, key=number_of)
    tuning, held_out = ({term: judgements[term] for term in in_order[half::2][: arguments.terms]} for half in (0, 1))
    ours = our_engines(connection)
    weights = tune(ours, tuning) if arguments.tune else Weights()
    name, fts5 = max(fts5_engines(connection), key=lambda named: mean(reciprocal_ranks(named[1], tuning)))
    theirs, own = (reciprocal_ranks(engine, held_out) for engine in (fts5, ours(weights)))
    gains = [a - b for a, b in zip(own, theirs, strict=True)]
    print(f"MRR@10 on {len(held_out):,} held-out terms of {len(judgements):,}")
    print(f"  {mean(theirs):.3f}  FTS5 ({name}; the best of {len(TOKENIZERS) * len(TITLE_WEIGHTS)} settings)")
    print(f"  {mean(own):.3f}  Gleanery, {weights}")
    print(f"  {mean(gains):+.3f} ± {1.96 * stdev(gains) / len(gains) ** 0.5:.3f} (95%)")
    for share in SHARES if arguments.shares else ():
        without = reciprocal_ranks(ours(replace(weights, **{share: 0})), held_out)
        print(f"  {mean(without):.3f}  without {share}")
    return mean(gains)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--manual", type=Path, default=Path("/usr/share/doc/python3.11/html"))
    parser.add_argument("--project", type=Path, help="keep the harvest here, and use it again")
    parser.add_argument("--terms", type=int, help="of each half; by default all")
    parser.add_argument("--tune", action="store_true", help="look for better weights first")
    parser.add_argument("--shares", action="store_true", help="also score the ranking without each of its parts")
    parser.add_argument("--floor", type=float, default=0.02, help="fail if the gain is less")
    arguments = parser.parse_args()
    if not (arguments.manual / "genindex-all.html").is_file():
        parser.error(f"{arguments.manual} holds no manual. On Debian: apt-get install python3.11-doc")
    with tempfile.TemporaryDirectory() as scratch:
        project = arguments.project or Path(scratch)
        if not (project / "gleanery.db").exists():
            with serving(arguments.manual) as url:
                harvest(url, project=project, settings=Settings(delay=0))
        with database_of(project) as database, database.snapshot() as connection:
            gain = compare(connection, judgements_of(arguments.manual), arguments)
    sys.exit(int(gain < arguments.floor))


if __name__ == "__main__":
    main()
