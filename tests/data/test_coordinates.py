import numpy as np
import pytest
from sklearn.metrics.pairwise import haversine_distances

import emp_core as emp
from tests.data.files import TU, read, zipped


def with_attributes(names):
    values = "".join(f'<data key="{name}">{i}.5</data>' for i, name in enumerate(names.split()))
    return read(f'<graphml><graph><node id="a">{values}</node></graph></graphml>', "a.graphml")[0]


@pytest.mark.parametrize(
    ("names", "axes"),
    [
        ("pop y x", "x y"),
        ("X Y Z size", "X Y Z"),
        ("pos_x pos_y age", "pos_x pos_y"),
        ("x1 x2 pos1 pos2", "pos1 pos2"),
        ("x y Latitude Longitude", "Longitude Latitude"),
        ("age income", ""),
        ("x latency", ""),
    ],
)
def test_a_files_coordinates_are_named_as_such(names, axes):
    assert with_attributes(names).coordinate_names == tuple(axes.split())


def test_a_second_tu_label_is_no_coordinate():
    parts = TU | {"TOY/TOY_node_labels.txt": "0, 5\n1, 6\n" * 3}
    assert read(zipped(parts), "T.zip")[0].coordinate_names == ("attr1", "attr2")
    del parts["TOY/TOY_node_attributes.txt"]
    with pytest.raises(emp.InputError, match="points"):
        emp.function_values(read(zipped(parts), "T.zip")[0], "codensity")


def test_latitude_and_longitude_lie_on_the_sphere():
    places = np.array(
        [[0, 179.5], [0, -179.5], [90, 0], [90, 77], [51.5, -0.1], [-33.9, 151.2], [51.5, 359.9]]
    )
    graph = emp.Graph(range(7), np.empty((0, 2), np.int32), {"lat": places[:, 0], "lon": places[:, 1]})
    chords = np.linalg.norm(graph.coordinates[:, None] - graph.coordinates, axis=2)
    assert chords == pytest.approx(
        2 * 6371.0088 * np.sin(haversine_distances(np.radians(places)) / 2), abs=1e-6
    )
    assert chords[0, 1] == pytest.approx(111.2, abs=0.1)
