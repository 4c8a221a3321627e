import json

import numpy as np
import pandas as pd

import emp_core as emp
from emp_core.cli import main
from emp_core.locations import app_folder

SUBJECTS = str(app_folder() / "sample_data" / "subjects.zip")
FEATURES = emp.EMP(("weighted_degree", "edge:weight:desc"), resolution=6)


def test_the_map_is_the_librarys(tmp_path, capsys):
    atlas, output = emp.GraphMap(emp.load(SUBJECTS), FEATURES), str(tmp_path / "map.csv")
    assert main(["map", SUBJECTS, "--resolution", "6", "--clusters", "3", "-o", output]) == 0
    assert atlas.clusters(3).verdict in capsys.readouterr().out
    table = pd.read_csv(output)
    assert table["graph"].tolist() == atlas.order.tolist()
    assert table["age"].tolist() == atlas.data.columns["age"][atlas.order].tolist()
    assert table["cluster"].tolist() == atlas.clusters(3).labels[atlas.order].tolist()

    assert main(["map", SUBJECTS, "--resolution", "6", "--near", "4", "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)["graphs"]
    assert [row["graph"] for row in rows[:10]] == atlas.neighbors(4)[0].tolist()


def test_the_distances_are_the_librarys(tmp_path):
    output = str(tmp_path / "distances.npy")
    flags = ["--resolution", "6", "--distance", "wasserstein", "--degrees", "0", "-o", output]
    assert main(["distances", SUBJECTS, *flags]) == 0
    expected = emp.distance_matrix(emp.load(SUBJECTS), FEATURES, "wasserstein", degree=0)
    np.testing.assert_array_equal(np.load(output), expected)


def test_one_graph_and_several_summaries_are_refused(capsys):
    assert main(["map", str(app_folder() / "sample_data" / "teams.csv")]) == 2
    assert "this data has 1 graph" in capsys.readouterr().err
    assert main(["distances", SUBJECTS, "--summary", "betti", "entropy"]) == 2
    assert "one pair and one summary" in capsys.readouterr().err
