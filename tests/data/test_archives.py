import bz2
import gzip
import lzma
import tarfile
from io import BytesIO

import pytest

from emp_core import InputError, limits
from tests.data.files import read, written
from tests.data.test_guards import MEGABYTE, refused_cheaply

FILES = {"./pair/1.csv": b"from,to\na,b\n", "./path/2.csv": b"from,to\na,b\nb,c\n"}
PACKERS = {
    "": bytes,
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lambda data: lzma.compress(data, preset=0),
}


def tarred(members):
    def write(file):
        with tarfile.open(fileobj=file, mode="w") as archive:
            for name, content in members.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(content)
                archive.addfile(entry, BytesIO(content))

    return written(write)


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_tar_with_a_folder_per_class(suffix):
    data = read(PACKERS[suffix](tarred(FILES)), f"a.tar{suffix}")
    assert [(graph.n_edges, label) for graph, label in zip(data, data.labels, strict=True)] == [
        (1, "pair"),
        (2, "path"),
    ]


def test_bzip2_at_any_level():
    assert read(bz2.compress(b"from,to\na,b\n", 1), "a.csv.bz2")[0].edges == [("a", "b")]


@pytest.mark.parametrize("length", [520, 1024, 1100, 1540])
def test_a_tar_that_is_cut_off_loses_no_file_silently(length):
    with pytest.raises(InputError, match="cut off"):
        read(tarred(FILES)[:length], "a.tar")


@pytest.mark.parametrize("suffix", [".bz2", ".xz"])
def test_compressed_files_that_are_cut_off_or_unpack_hugely(suffix, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", MEGABYTE)
    refused_cheaply(PACKERS[suffix](b"a,b\n")[:-5], f"a.csv{suffix}", "cut off")
    refused_cheaply(PACKERS[suffix](bytes(24 * MEGABYTE)), f"a.csv{suffix}", "too large")


def test_a_path_that_leaves_a_tar():
    refused_cheaply(tarred({"../a.csv": b"a,b\n"}), "a.tar", "outside the archive")
