"""The limits that only files can pass. Readers check them before they unpack or build anything."""

from emp_core import limits
from emp_core.errors import InputError

COLUMNS = 20_000


def check_file_size(name: str, size: int) -> None:
    if size > limits.FILE_BYTES:
        raise InputError(
            f"{name} is too large: the limit for one file, unpacked, is {limits.FILE_BYTES / 2**20:,.0f} MB. "
            "Use a sample of the data."
        )


def check_cells(count: int) -> None:
    limits.check_limit("cells", count, 3 * limits.EDGES, "Use fewer rows or columns.")


def check_table_shape(rows: int, columns: int) -> None:
    check_cells(rows * columns)
    limits.check_limit("columns", columns, COLUMNS, "Use fewer, or an edge list in place of a matrix.")


def check_pixels(count: int) -> None:
    limits.check_limit("pixels", count, min(limits.NODES, limits.EDGES // 3), "Shrink or crop the images.")


def check_voxels(count: int) -> None:
    limits.check_limit("voxels", count, limits.EDGES // 7, "Shrink or crop the volumes.")
