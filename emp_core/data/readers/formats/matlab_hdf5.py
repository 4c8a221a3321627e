"""A program that turns the MATLAB 7.3 file on its input into a .npz file on its output.

Its one argument is the most bytes that the arrays may take. The parts of a cell array are named a{0, a{1...
"""

import sys
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import h5py
import numpy as np

DEEPEST = 4


class Converter:
    def __init__(self, most_bytes: int) -> None:
        self.bytes_left = most_bytes

    def arrays(self, name: str, item: Any, depth: int = 0) -> Iterator[tuple[str, np.ndarray]]:
        if depth > DEEPEST:
            return
        if not isinstance(item, h5py.Group):
            yield from self.dataset(name, item, depth)
            return
        # Any other kind of link could name a file on this computer.
        keys = [key for key in item if isinstance(item.get(key, getlink=True), h5py.HardLink)]
        if "MATLAB_sparse" in item.attrs and {"data", "ir", "jc"} <= set(keys):
            for part, key in (("data", "data"), ("indices", "ir"), ("indptr", "jc")):
                yield f"{name}_{part}", self.values(item[key])
            yield f"{name}_format", np.array("csc")
            yield f"{name}_shape", np.array([item.attrs["MATLAB_sparse"], len(item["jc"]) - 1], np.int64)
            return
        for key in keys:
            if not key.startswith("#"):
                yield from self.arrays(f"{name}.{key}" if name else key, item[key], depth + 1)

    def dataset(self, name: str, item: Any, depth: int) -> Iterator[tuple[str, np.ndarray]]:
        values = np.empty(0) if item.attrs.get("MATLAB_empty") else self.values(item)
        if h5py.check_ref_dtype(values.dtype):
            for position, reference in enumerate(values.ravel()):
                yield from self.arrays(f"{name}{{{position}", item.file[reference], depth + 1)
        elif item.attrs.get("MATLAB_class") == b"char":
            yield name, np.array(["".join(map(chr, row)) for row in np.atleast_2d(values.T).astype(int)])
        elif values.dtype.kind in "biuf":
            yield name, values.T  # MATLAB stores its columns first

    def values(self, item: Any) -> np.ndarray:
        if item.external or item.is_virtual:
            sys.exit("it keeps its data in other files")
        self.bytes_left -= item.nbytes + 1000  # a share for each array, so that their number is bounded too
        if self.bytes_left < 0:
            sys.exit("it is too large when unpacked")
        return np.asarray(item[()])


def main() -> None:
    with h5py.File(BytesIO(sys.stdin.buffer.read()), "r") as file:
        arrays: dict[str, Any] = dict(Converter(int(sys.argv[1])).arrays("", file))
    output = BytesIO()
    np.savez(output, **arrays)
    sys.stdout.buffer.write(output.getvalue())


if __name__ == "__main__":
    main()
