"""Generated sites of any kind of record, in a dozen languages, for the ranker to train on. None is ever scored.

A site's schema is drawn from the glossary's concepts, with bare English names. Its pages are as untidy as real ones.
"""

from benchmarks.invented_records.sites import invented_record_site

__all__ = ["invented_record_site"]
