"""The tables that a schema stands for, and the records in them."""

from gleanery.store.records.migrate import DataLossError, losses_of, prepare_tables, stored_schemas
from gleanery.store.records.model import MissingKey, PageRecords, StoredRecord
from gleanery.store.records.record_tables import RecordTables

__all__ = [
    "DataLossError",
    "MissingKey",
    "PageRecords",
    "RecordTables",
    "StoredRecord",
    "losses_of",
    "prepare_tables",
    "stored_schemas",
]
