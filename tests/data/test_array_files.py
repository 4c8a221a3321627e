"""MATLAB's .mat and NumPy's .npz."""

import struct
import zlib

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

import emp_core as emp
from emp_core import limits
from emp_core.data.loading import attempt
from tests.data.files import edges, notes, npy, read, written

RNG = np.random.default_rng(0)
STACK = np.array([np.corrcoef(RNG.normal(size=(5, 20))) for _ in range(3)])
EXPECTED = [edges(graph, "weight") for graph in emp.Dataset.from_matrices(STACK)]


def mat(**variables):
    return written(lambda file: savemat(file, variables, do_compression=True))


def npz(**variables):
    return written(lambda file: np.savez_compressed(file, **variables))


def cells(*parts):
    array = np.empty(len(parts), object)
    for position, part in enumerate(parts):
        array[position] = part
    return array


def weights(data):
    return [edges(graph, "weight") for graph in data]


BOTH = pytest.mark.parametrize(("write", "name"), [(mat, "a.mat"), (npz, "a.npz")])


@pytest.mark.parametrize("axis", [0, -1])
def test_subjects_may_come_first_or_last(axis):
    stack = np.moveaxis(STACK, 0, axis)
    for name, content in {"a.npy": npy(stack), "a.mat": mat(fc=stack), "a.npz": npz(fc=stack)}.items():
        assert weights(read(content, name)) == EXPECTED


def test_a_stack_that_may_have_its_subjects_last_is_asked_about():
    content = npy(RNG.normal(size=(6, 6, 2)))
    with pytest.raises(emp.InputError, match="may be 2 matrices"):
        read(content, "a.npy")
    assert [len(read(content, "a.npy", kind=kind)) for kind in ("matrix", "points")] == [2, 6]


@BOTH
def test_the_other_variables_describe_the_subjects_and_the_nodes(write, name):
    places, regions = RNG.random((5, 3)), ["V1", "V2", "M1", "insula", "S1"]
    data = read(
        write(fc=STACK, label=[0, 1, 0], age=[30.5, 41, 52], names=regions, coords=places, tr=2.0), name
    )
    assert (data.labels.tolist(), data.table["age"].tolist()) == ([0, 1, 0], [30.5, 41, 52])
    assert (data[2].nodes, data[2].coordinates.tolist()) == (regions, places.tolist())
    assert "not read: tr." in notes(data)


@BOTH
def test_numbered_variables_are_a_collection_and_others_a_choice(write, name):
    data = read(write(sub1=STACK[0], sub2=STACK[1]), name)
    assert ([graph.name for graph in data], weights(data)) == (["sub1", "sub2"], EXPECTED[:2])
    content = write(structure=STACK[0], function=STACK[1])
    [_, choice] = attempt((name, content)).error.choices.values()
    assert weights(read(content, name, **choice)) == EXPECTED[1:2]
    with pytest.raises(emp.InputError, match=r"no matrix 'fc'\. Its matrices are: structure, function"):
        read(content, name, variable="fc")


def test_matlabs_cells_structs_and_sparse_matrices():
    assert weights(read(mat(nets=cells(*STACK)), "a.mat")) == EXPECTED
    subjects = np.array(
        list(zip(STACK, ["ill", "well", "ill"], strict=True)), [("net", object), ("group", object)]
    )
    data = read(mat(subjects=subjects), "a.mat")
    assert (weights(data), data.table["group"].tolist()) == (EXPECTED, ["ill", "well", "ill"])
    assert weights(read(mat(Problem={"A": sparse.csc_array(STACK[0]), "id": 7}), "a.mat")) == EXPECTED[:1]
    assert (
        weights(read(written(lambda file: savemat(file, {"a": STACK[0]}, format="4")), "a.mat"))
        == EXPECTED[:1]
    )


def test_matlab_keeps_an_edge_list_as_floats():
    content = mat(links=np.array([[1.0, 2], [2, 3], [3, 4]]))
    with pytest.raises(emp.InputError, match="edges or points"):
        read(content, "a.mat")
    assert read(content, "a.mat", kind="edges")[0].edges == [(1, 2), (2, 3), (3, 4)]


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
def test_scipys_sparse_npz(layout):
    content = written(lambda file: sparse.save_npz(file, sparse.coo_array(STACK[0]).asformat(layout)))
    data = read(content, "a.npz")
    assert weights(data) == EXPECTED[:1]
    assert "not read" not in notes(data)


@pytest.mark.parametrize(("index", "pointers"), [(900, [0, 1, 1]), (0, [0, 900, 0])])
def test_a_sparse_npz_whose_indices_are_out_of_range(index, pointers):
    content = npz(data=[1.0], indices=[index], indptr=pointers, shape=[2, 2], format="csr")
    with pytest.raises(emp.InputError, match="sparse matrix is damaged"):
        read(content, "a.npz")


def test_matlab_7_3_is_read_but_never_from_other_files(tmp_path):
    h5py = pytest.importorskip("h5py")
    with h5py.File(tmp_path / "other.h5", "w") as other:
        other["secret"] = np.eye(4)
    with h5py.File(tmp_path / "a.mat", "w", userblock_size=512) as file:
        parts = [file.create_dataset(f"#refs#/{i}", data=matrix.T).ref for i, matrix in enumerate(STACK)]
        file["nets"] = np.array([parts], h5py.ref_dtype)
        file["study/age"] = [[30.0, 41, 52]]
        file["linked"] = h5py.ExternalLink(str(tmp_path / "other.h5"), "secret")
    data = emp.load(tmp_path / "a.mat")
    assert (weights(data), data.table["age"].tolist()) == (EXPECTED, [30, 41, 52])


def test_arrays_that_unpack_hugely(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    packed = zlib.compress(bytes(2**22))
    bomb = mat()[:128] + struct.pack("<II", 15, len(packed)) + packed
    for name, content in {"a.mat": bomb, "a.npz": npz(a=np.zeros((1024, 1024)))}.items():
        with pytest.raises(emp.InputError, match="too large"):
            read(content, name)


def test_a_damaged_mat_file_gets_a_message_where_scipy_would_crash():
    variables = {
        "a": np.eye(2),
        "s": sparse.csc_array(np.eye(2)),
        "c": cells("ab", np.eye(2)),
        "t": {"x": 1.0},
    }
    content = written(lambda file: savemat(file, variables))
    for position in range(128, len(content), 4):
        for byte in (0, 14, 60):
            outcome = attempt(
                ("a.mat", content[:position] + bytes([byte]) + content[position + 1 :]), variable="s"
            )
            assert outcome.data is not None or str(outcome.error).startswith("a.mat")
