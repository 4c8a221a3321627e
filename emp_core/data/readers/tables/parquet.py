"""Parquet. Its columns become text, so that one set of rules tells what any table holds."""

import csv
from io import BytesIO
from typing import Any

import numpy as np

from emp_core import limits
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Reading, quote
from emp_core.data.readers.size_checks import check_table_shape
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError
from emp_core.progress import pulse, pulsed


def is_parquet(source: InputFile) -> bool:
    return source.suffix in (".parquet", ".pq") or source.content[:4] == source.content[-4:] == b"PAR1"


def parquet_table(source: InputFile, reading: Reading) -> Table:
    import pyarrow as pa

    reading.details.append("Parquet")
    try:
        header, cells = _cells(source.content)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"this is not a Parquet file, or it is damaged ({error}).") from None
    # pandas stores row names without a name last, under a name of its own.
    if header[-1] == "__index_level_0__":
        header, cells = ["", *header[:-1]], np.roll(cells, 1, axis=1)
    reading.first_lines = ["\t".join(row)[:200] for row in [header, *cells[:5]]]
    lines = np.arange(1, len(cells) + 1)
    return Table(source, reading, header, cells, lines, np.full(len(cells), len(header)))


def _cells(content: bytes) -> tuple[list[str], np.ndarray]:
    from pyarrow import parquet

    metadata = parquet.read_metadata(BytesIO(content))
    schema = metadata.schema.to_arrow_schema()
    for column in schema:
        if column.type.num_fields:
            raise InputError(f"column {quote(column.name)} holds lists or records, and not one value a row.")
    groups = [metadata.row_group(i) for i in range(metadata.num_row_groups)]
    check_table_shape(sum(group.num_rows for group in groups), len(schema))
    megabytes, advice = sum(group.total_byte_size for group in groups) / 2**20, "Use a sample of the data."
    limits.check_limit("megabytes when unpacked", megabytes, limits.UNPACKED_BYTES / 2**20, advice)
    if not metadata.num_rows or not schema.names:
        raise InputError("the table has no rows.")
    # Repeated text stays one copy, or else a small file could fill any memory.
    table = parquet.ParquetFile(BytesIO(content), read_dictionary=schema.names).read()
    return schema.names, np.column_stack(
        [np.concatenate([*map(_texts, each.chunks)]) for each in table.columns]
    )


def _texts(values: Any) -> np.ndarray:
    pulse()
    encoded = values.dictionary_encode()
    distinct = [(text or "").strip() for text in pulsed(encoded.dictionary.cast("string").to_pylist())]
    if max(map(len, distinct), default=0) > csv.field_size_limit():
        raise InputError("a cell is far too long.")
    return np.array([*distinct, ""], object)[encoded.indices.fill_null(-1).to_numpy()]
