import io
import json

import numpy as np
import pandas as pd

import emp_core as emp
from tests.cli.test_commands import CORES, run  # noqa: F401

PAIR = ("degree:desc", "forman_ricci")


def test_signed_barcodes_are_the_librarys(run):  # noqa: F811
    table = pd.read_csv(io.StringIO(run("module", CORES, "-f", *PAIR, "--graph", 3, 5).out))
    assert set(table["graph"]) == {3, 5}
    for (graph, degree), rows in table.groupby(["graph", "degree"]):
        bars = emp.bifiltration(emp.load(CORES)[graph], *PAIR).signed_barcode(degree)
        assert np.allclose(rows.iloc[:, 3:], np.column_stack(bars))
    assert "from 0 to" in run("module", CORES, "--graph", 10**6, code=2).err


def test_summands_hold_every_generator(run):  # noqa: F811
    words = ["module", CORES, "-f", *PAIR, "--summands", "--graph", 3, "--degrees", 0, "--resolution", 5]
    assert "summands of 1 graph to parts.csv" in run(*words, "-o", "parts.csv").out
    table, data = pd.read_csv("parts.csv"), emp.load(CORES)
    generators = emp.Grid.fit(data, PAIR, 5).bifiltration(data[3]).bigraded_betti(0).generators
    assert sorted(grade for each in table["generators"] for grade in json.loads(each)) == sorted(
        generators.tolist()
    )
    assert [row["kind"] for row in json.loads(run(*words, "--json").out)["rows"]] == table["kind"].tolist()


def test_a_block_that_is_not_split_is_named(run, tmp_path):  # noqa: F811
    (tmp_path / "merges.csv").write_text("source,target,f,g\na,b,0,2\nb,c,1,1\na,c,2,0\n")
    words = ["module", "merges.csv", "-f", "edge:f", "edge:g", "--summands", "--degrees", 0]
    assert "no interval" in run(*words).out
    printed = run(*words, "--seconds", 0)
    assert "not split" in printed.out
    assert "1 block could not be split" in printed.err
