"""Parquet, and the Arrow batches that it is written from."""

from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import islice
from typing import Any, BinaryIO

from gleanery.errors import MissingExtraError
from gleanery.store.export.flat import FlatColumn, FlatTable
from gleanery.values.numerals import EXACT

try:
    import pyarrow
    import pyarrow.parquet
except ImportError:
    raise MissingExtraError("Parquet", "parquet") from None

_DIGITS, _PLACES = 38, 18  # the widest decimal that all readers take; 18 places hold a wei
_ROW_BATCH_SIZE = 10_000
_TYPES = {
    "text": pyarrow.string(),
    "integer": pyarrow.int64(),
    "decimal": pyarrow.decimal128(_DIGITS, _PLACES),
    "boolean": pyarrow.bool_(),
    "time": pyarrow.timestamp("us", "UTC"),
    "float": pyarrow.float64(),
    "datetime": pyarrow.timestamp("us"),
}


def write_parquet(table: FlatTable, stream: BinaryIO) -> list[str]:
    misfits: Counter[str] = Counter()
    batches = arrow_batches(table.columns, table.rows(), misfits)
    with pyarrow.parquet.ParquetWriter(stream, batches.schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_batch(batch)
    return [f"{table.name}.{note}" for note in notes_on(misfits)]


def arrow_batches(columns: list[FlatColumn], rows: Iterable[list[Any]], misfits: Counter[str]) -> Any:
    """A `RecordBatchReader`. `misfits` counts, by column, the numbers that Arrow's types could not hold."""
    schema = pyarrow.schema((c.name, pyarrow.list_(_TYPES[c.kind]) if c.many else _TYPES[c.kind]) for c in columns)

    def batches() -> Iterator[Any]:
        remaining = iter(rows)
        while some := list(islice(remaining, _ROW_BATCH_SIZE)):
            arrays = [_fitted(column, [row[index] for row in some], misfits) for index, column in enumerate(columns)]
            yield pyarrow.record_batch(arrays, schema=schema)

    return pyarrow.RecordBatchReader.from_batches(schema, batches())


def notes_on(misfits: Counter[str]) -> list[str]:
    return [
        f"{name}: {cells:,} numbers were too long for their type, and were rounded or left empty. CSV has them."
        for name, cells in misfits.items()
    ]


def _fitted(column: FlatColumn, value: Any, misfits: Counter[str]) -> Any:
    if value is None or column.kind not in ("integer", "decimal"):
        return value
    if isinstance(value, list):
        return [_fitted(column, item, misfits) for item in value]
    if column.kind == "integer":
        fitted = value if -(2**63) <= value < 2**63 else None
    else:
        fits = value.adjusted() < _DIGITS - _PLACES
        fitted = value.quantize(Decimal(1).scaleb(-_PLACES), context=EXACT) if fits else None
        if fitted is not None and fitted.adjusted() >= _DIGITS - _PLACES:  # rounding up has added a digit
            fitted = None
    if fitted != value:
        misfits[column.name] += 1
    return fitted
