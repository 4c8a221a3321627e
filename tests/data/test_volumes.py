import networkx as nx
import numpy as np
import pytest
from PIL import Image

import emp_core as emp
from emp_core import limits
from emp_core.data.loading import attempt
from tests.data.files import notes, npy, read, written

VOXELS = np.random.default_rng(0).integers(60_000, size=(5, 6, 7)).astype(np.uint16)


def tiff(pages):
    first, *rest = map(Image.fromarray, pages)
    return written(lambda file: first.save(file, "TIFF", save_all=True, append_images=rest))


@pytest.mark.parametrize(("name", "save"), [("a.npy", npy), ("a.tif", tiff)])
def test_a_volume_is_offered_and_keeps_each_voxel_in_its_place(name, save):
    guessed = attempt((name, save(VOXELS)))
    assert "volume" in notes(guessed.data)
    assert "volume" in guessed.readings[0].kinds
    [volume] = read(save(VOXELS), name, kind="volume")
    x, y, z = volume.coordinates.astype(int).T
    assert volume.n_nodes == VOXELS.size
    assert np.array_equal(volume.node_attributes["intensity"], VOXELS[z, y, x])


def test_each_cube_is_six_tetrahedra():
    [volume] = read(npy(VOXELS), "a.npy", kind="volume")
    sizes = [len(clique) for clique in nx.find_cliques(nx.Graph(volume.edges))]
    assert sizes == [4] * (6 * 4 * 5 * 6)


def test_a_solid_ring_has_one_hole():
    z, y, x = np.indices((7, 15, 15)) - np.array([3, 7, 7]).reshape(3, 1, 1, 1)
    [volume] = read(npy(np.hypot(np.hypot(x, y) - 4.5, z)), "a.npy", kind="volume")
    module = emp.bifiltration(volume, "node:intensity", "node:z")
    assert [module.betti([2, 99], [99], degree).ravel().tolist() for degree in (0, 1)] == [[1, 1], [1, 0]]


def test_four_axes_are_a_stack_of_volumes():
    assert read(npy(np.stack([VOXELS] * 3)), "a.npy").sizes[:, 0].tolist() == [VOXELS.size] * 3


def test_a_volume_past_the_limit_is_offered_as_the_means_of_cubes(monkeypatch):
    monkeypatch.setattr(limits, "EDGES", 700)
    with pytest.raises(emp.InputError, match="too many voxels, 210, but can be scaled down"):
        read(npy(VOXELS), "a.npy", kind="volume")
    [volume] = read(npy(VOXELS), "a.npy", kind="volume", pixels=40)
    means = volume.node_attributes["intensity"].reshape(3, 3, 4)
    assert (means[0, 1, 2], means[2, 2, 3]) == (VOXELS[:2, 2:4, 4:6].mean(), VOXELS[4, 4:, 6].mean())


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "1,2\n3,4\n", "a table is no volume"),
        ("a.npy", npy(VOXELS[0]), "is not of the kind volume"),
        ("a.tif", tiff(VOXELS[:1]), "several pages"),
        ("a.tif", tiff([VOXELS[0], VOXELS[1].T.copy()]), "page 2 differs in size"),
    ],
    ids=["table", "flat", "one page", "unequal pages"],
)
def test_what_is_no_volume_is_refused(name, content, cause):
    with pytest.raises(emp.InputError, match=cause):
        read(content, name, kind="volume")
