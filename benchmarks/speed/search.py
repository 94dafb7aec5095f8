"""How long a search takes on many pages.

    python -m benchmarks.speed.search [--pages 100000] [--project DIR] [--db URL] [--ceiling 50]

The pages are generated: about 300 words each from a Zipf vocabulary that begins with English stop words, and ten links.
They go straight into the index, with no crawl. A query's words are drawn from the pages, so a word is asked for
as often as it is written. Each time covers all that `search_pages` does: opening the database, ranking, ten snippets.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import islice, product
from pathlib import Path

import numpy as np
from sqlalchemy import func, select

from gleanery.api.search import search_pages
from gleanery.page.links import Link
from gleanery.project.location import PROJECT_FILE, location_of
from gleanery.search.storage.documents import Document, save_documents
from gleanery.search.storage.graph import update_graph
from gleanery.search.storage.segments import index_pending, tidy
from gleanery.search.storage.tables import documents
from gleanery.store.db.engine import open_database
from gleanery.store.keys import key_of
from gleanery.store.sites import add_site

STOP_WORDS = "the of and to a in is for that on with as it by at this from or be are".split()  # noqa: SIM905
STEMS, ENDINGS = 70_000, ("", "s", "ing")
PAGE_BATCH_SIZE = 1000
# Each kind of query, with its share of all queries in percent. A, B and C follow each other on some page.
KINDS = {
    "A": 25, "A B": 25, "A B C": 15, "A the B of C": 5, '"A B"': 8, '"PHRASE"': 5, "A OR B": 5, "A -B": 5, "START*": 5,
    "A site:words.test": 2,
}  # fmt: skip


class Corpus:
    def __init__(self, pages):
        syllables = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]
        random = np.random.default_rng(0)
        stems = ["".join(random.choice(syllables, random.integers(2, 5))) + "k" for _ in range(STEMS)]
        words = random.permutation([stem + ending for stem in dict.fromkeys(stems) for ending in ENDINGS])
        self.pages, self._words = pages, np.array([*STOP_WORDS, *words], object)
        shares = 1 / np.arange(1, len(self._words) + 1)
        self._bounds = np.cumsum(shares / shares.sum())[:-1]

    def words(self, number):
        random = np.random.default_rng(number)
        size = 20 + int(random.lognormal(5.4, 0.7))
        return self._words[self._bounds.searchsorted(random.random(size))].tolist()

    def documents(self):
        titles = [" ".join(self.words(number)[:6]) for number in range(self.pages)]
        random = np.random.default_rng(0)
        for number, title in enumerate(titles):
            targets = (self.pages * random.random(10) ** 3).astype(int)
            links = [Link(url_of(target), titles[target]) for target in targets]
            url = url_of(number)
            yield Document(key_of(url), url, str(number), "en", title, " ".join(self.words(number)), links)

    def queries(self, count):
        random = np.random.default_rng(1)
        for kind in random.choice(list(KINDS), count, p=np.array(list(KINDS.values())) / 100):
            words = self.words(int(random.integers(self.pages)))[6:]
            a, b, c = ([word for word in words if word not in STOP_WORDS] * 3)[:3]
            filled = {"A": a, "B": b, "C": c, "PHRASE": " ".join(words[:4]), "START": a[:4]}
            yield str(kind), re.sub("|".join(sorted(filled, key=len, reverse=True)), lambda m, f=filled: f[m[0]], kind)


def url_of(number):
    return f"https://words.test/page/{number}"


def build(database, corpus):
    started, pages = time.process_time(), corpus.documents()
    with database.transaction() as connection:
        site = add_site(connection, "words.test", "https://words.test/")
    while some := list(islice(pages, PAGE_BATCH_SIZE)):
        with database.transaction() as connection:
            save_documents(connection, site.id, some)
    generated = time.process_time()
    with database.transaction() as connection:
        update_graph(connection, site.id)
    is_pending = True
    while is_pending:
        with database.transaction() as connection:
            if not (is_pending := index_pending(connection)):
                tidy(connection)
    print(f"CPU: {generated - started:.0f} s to generate and store, {time.process_time() - generated:.0f} s to index")


def measure(project, db, corpus, count):
    times = defaultdict(list)
    search_pages("the", project=project, db=db)
    for kind, query in corpus.queries(count):
        started = time.perf_counter()
        total = search_pages(query, project=project, db=db).total
        times[kind].append((1000 * (time.perf_counter() - started), total))
    times["all"] = [row for rows in times.values() for row in rows]
    print(f"{corpus.pages:,} pages{'queries':>16}{'p50 ms':>9}{'p95 ms':>9}{'median hits':>13}")
    for kind in (kind for kind in (*KINDS, "all") if times[kind]):
        (p50, hits), (p95, _) = np.percentile(times[kind], (50, 95), axis=0)
        print(f"{kind:<22}{len(times[kind]):>7}{p50:>9.1f}{p95:>9.1f}{hits:>13,.0f}")
    return p95


def command_seconds(project, db, query):
    command = [sys.executable, "-m", "gleanery", "search", query, "--project", project, *(["--db", db] if db else [])]
    times = []
    for _ in range(5):
        started = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - started)
    return np.median(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pages", type=int, default=100_000)
    parser.add_argument("--queries", type=int, default=500)
    parser.add_argument("--project", type=Path, help="keep the index here, and use it again")
    parser.add_argument("--db", help="an empty PostgreSQL database, or one that an earlier run filled")
    parser.add_argument("--ceiling", type=float, default=50, help="fail if the p95 is more milliseconds")
    arguments = parser.parse_args()
    corpus, db = Corpus(arguments.pages), arguments.db
    with tempfile.TemporaryDirectory() as scratch:
        project = arguments.project or Path(scratch)
        project.mkdir(parents=True, exist_ok=True)
        if not (project / PROJECT_FILE).exists():
            (project / PROJECT_FILE).write_text("format: 1\n")
        with open_database(location_of(project, db)) as database:
            with database.reading() as connection:
                stored = connection.scalar(select(func.count()).select_from(documents))
            if stored not in (0, corpus.pages):
                parser.error(f"that database has {stored:,} pages")
            if not stored:
                build(database, corpus)
        p95 = measure(project, db, corpus, arguments.queries)
        print(f"The whole command, as a process: {command_seconds(project, db, next(corpus.queries(1))[1]):.2f} s")
    sys.exit(int(p95 > arguments.ceiling))


if __name__ == "__main__":
    main()
