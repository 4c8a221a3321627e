"""Parquet. Its columns become text, so that one set of rules tells what any table holds."""

from io import BytesIO
from typing import Any

import numpy as np

from emp_core import limits
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Reading, quote
from emp_core.data.readers.size_checks import check_table_shape
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError

BATCH_ROWS = 4096


def is_parquet(source: InputFile) -> bool:
    return source.suffix in (".parquet", ".pq") or source.content[:4] == source.content[-4:] == b"PAR1"


def parquet_table(source: InputFile, reading: Reading) -> Table:
    import pyarrow as pa

    reading.details.append("Parquet")
    try:
        header, cells = _cells(source.content)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"this is not a Parquet file, or it is damaged ({error}).") from None
    if not cells.size:
        raise InputError("the table has no rows.")
    # pandas stores row names without a name last, under a name of its own.
    if header[-1] == "__index_level_0__":
        header, cells = ["", *header[:-1]], np.roll(cells, 1, axis=1)
    reading.first_lines = ["\t".join(row)[:200] for row in [header, *cells[:5]]]
    lines = np.arange(1, len(cells) + 1)
    return Table(source, reading, header, cells, lines, np.full(len(cells), len(header)))


def _cells(content: bytes) -> tuple[list[str], np.ndarray]:
    """A batch at a time, since a small file can unpack to any size."""
    from pyarrow import parquet

    file = parquet.ParquetFile(BytesIO(content))
    metadata, header = file.metadata, file.schema_arrow.names
    for column in file.schema_arrow:
        if column.type.num_fields:
            raise InputError(f"column {quote(column.name)} holds lists or records, and not one value a row.")
    check_table_shape(metadata.num_rows, len(header))
    size = sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups))
    _check_bytes(size)
    blocks, size = [np.empty((0, len(header)), object)], 0
    for batch in file.iter_batches(BATCH_ROWS) if header else ():
        _check_bytes(size := size + batch.nbytes)
        blocks.append(np.column_stack([_texts(column) for column in batch.columns]))
    return header, np.concatenate(blocks)


def _check_bytes(size: int) -> None:
    advice = "Use a sample of the data."
    limits.check_limit("megabytes when unpacked", size / 2**20, limits.UNPACKED_BYTES / 2**20, advice)


def _texts(column: Any) -> np.ndarray:
    return column.cast("string").fill_null("").to_numpy(zero_copy_only=False)
