import io

import numpy as np
import pandas as pd
import pytest

import emp_core as emp

SCAN = np.random.default_rng(0).normal(size=(40, 6))
TABLE = pd.DataFrame(SCAN, columns=list("abcdef"))


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("sub-01_task-rest_timeseries.tsv", TABLE.to_csv(sep="\t", index=False).encode()),
        ("Time series/s1.csv", TABLE.to_csv(index_label="time").encode()),
        ("s1_rois_cc200.txt", saved(lambda file: np.savetxt(file, SCAN))),
        ("s1_bold.npy", saved(lambda file: np.save(file, SCAN))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_named_for_time_series_is_correlated(name, content):
    data = emp.load((name, content))
    np.testing.assert_allclose(data[0].edge_attributes["weight"], np.corrcoef(SCAN.T)[np.triu_indices(6, 1)])
    assert any("From its name" in note for note in data.notes)


def test_the_name_does_not_overrule_a_matrix_or_an_edge_list():
    matrix = saved(lambda file: np.savetxt(file, np.corrcoef(SCAN.T)))
    edges = b"1 2 0.5 0.1\n2 3 0.25 0.2\n"
    for content, size in ((matrix, [6, 15]), (edges, [3, 2])):
        data = emp.load(("timeseries/s1.txt", content))
        assert data.sizes.tolist() == [size]
        assert not any("Pearson" in note for note in data.notes)


def test_other_wide_tables_are_points_with_a_hint():
    data = emp.load(("s1.csv", TABLE.to_csv(index=False).encode()))
    assert data[0].kind == "points"
    assert "time series" in data.notes[0]
