"""Saved files: those of every format version must open, and no file may do harm.

The files in saved/ are never made anew. Beside each is what it gave for `NEW` when it was written.
"""

import io
import json
import pickle
import zipfile
from contextlib import suppress
from copy import deepcopy
from functools import reduce
from operator import getitem
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import emp_core as emp
from emp_core.export import archive
from emp_core.export.grids import load_grid
from emp_core.export.tables import table_on_grid

SAVED = Path(__file__).with_name("saved")
MODELS = sorted(path.name for path in SAVED.glob("*.emp") if not path.name.startswith("grid"))


def ladder(rungs, step):
    graph = nx.convert_node_labels_to_integers(nx.circular_ladder_graph(rungs))
    nx.set_node_attributes(graph, {node: 20.0 + node * step % 50 for node in graph}, "age")
    nx.set_edge_attributes(graph, {(u, v): 1.0 + (u + v * step) % 14 for u, v in graph.edges}, "weight")
    return graph


NEW = emp.Dataset.from_networkx([ladder(4, 7), ladder(10, 3), ladder(12, 11)])


def expected(name):
    return pd.DataFrame(json.loads((SAVED / name).with_suffix(".json").read_text()))


def contents(name="forest.v1.emp"):
    return archive.unpack(SAVED / name, "model", lambda settings, arrays: (settings, arrays))


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as out:
        for name, content in members.items():
            out.writestr(name, content)
    return file.getvalue()


def with_header(arrays=None, **changes):
    with zipfile.ZipFile(SAVED / "forest.v1.emp") as file:
        header, content = json.loads(file.read("header.json")), file.read("arrays.bin")
    if "layout" in changes:
        changes["arrays"] = changes.pop("layout")
    return zipped({"header.json": json.dumps(header | changes), "arrays.bin": arrays or content})


@pytest.mark.parametrize("name", MODELS)
def test_a_saved_model_still_gives_its_predictions(name):
    found = emp.load_model(SAVED / name).predict(NEW)
    pd.testing.assert_frame_equal(found.drop(columns="note"), expected(name).drop(columns="note"), atol=1e-6)


def test_a_saved_grid_still_gives_its_columns():
    table = table_on_grid(NEW, load_grid(SAVED / "grid.v1.emp"))
    pd.testing.assert_frame_equal(pd.DataFrame(table.values, columns=table.columns), expected("grid.v1.emp"))


def test_opening_and_saving_changes_nothing():
    (settings, arrays), model = contents(), emp.load_model(SAVED / "forest.v1.emp")
    np.testing.assert_equal(archive.unpack(model.to_bytes(), "model", lambda *both: both), (settings, arrays))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"", "not a model saved by EMP Explorer"),
        (lambda: pickle.dumps({"a": 1}), "not a model saved by EMP Explorer"),
        (lambda: zipped({"edges.csv": "a,b"}), "not a model saved by EMP Explorer"),
        (lambda: (SAVED / "grid.v1.emp").read_bytes(), "holds a fitted grid, and not a model"),
        (lambda: (SAVED / "forest.v1.emp").read_bytes()[:-40], "damaged or cut off"),
        (lambda: zipped({"header.json": "[" * 100_000}), "damaged"),
        (lambda: zipped({"header.json": "{}"}, zipfile.ZIP_BZIP2), "damaged"),
        (lambda: with_header(version=2), "newer EMP Explorer"),
        (lambda: with_header(version="1"), "no format version"),
        (lambda: with_header(bytes(2**26)), "far more"),
        (lambda: with_header(layout=[["x", "|O", [1]]]), "type or shape"),
        (lambda: with_header(layout=[["x", "<f8", [2**30, 2**30]]]), "damaged"),
    ],
)
def test_other_files_get_a_clear_message(content, message):
    with pytest.raises(emp.InputError, match=message):
        emp.load_model(content())


def test_a_changed_byte_is_noticed_or_harmless():
    content = (SAVED / "forest.v1.emp").read_bytes()
    sound = emp.load_model(content).to_bytes()
    for position in [*range(0, len(content), 37), *range(len(content) - 140, len(content))]:
        damaged = bytearray(content)
        damaged[position] ^= 0x55
        with suppress(emp.InputError):
            assert emp.load_model(bytes(damaged)).to_bytes() == sound


@pytest.mark.parametrize(
    ("name", "place", "value"),
    [
        ("0/children", (0, 0), 0),  # a node is its own child
        ("0/children", (0, 1), 10**6),
        ("0/children", (-1, 1), 10**6),  # a leaf's value
        ("0/roots", 1, 0),
        ("0/columns", 0, 10**6),
        ("0/columns", 0, -1),
        ("0/values", 0, np.nan),
        ("kept", 0, 10**6),
    ],
)
def test_arrays_that_point_astray_are_refused(name, place, value):
    settings, arrays = contents()
    arrays[f"fitted/{name}"][place] = value
    with pytest.raises(emp.InputError, match="damaged"):
        emp.load_model(archive.pack("model", settings, arrays))


@pytest.mark.parametrize("name", ["os.system", "formula:__import__('os').getcwd()", "formula:u.__class__()"])
def test_a_function_name_is_never_run(name):
    settings, arrays = contents()
    settings["fitted"]["features"][0]["grid"]["functions"][0] = name
    with pytest.raises(emp.InputError, match="needs something that is missing"):
        emp.load_model(archive.pack("model", settings, arrays))


def paths_in(value, path=()):
    if path:
        yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 1)):
            yield from paths_in(value[key], (*path, key))


@pytest.mark.parametrize("name", MODELS)
def test_any_setting_of_the_wrong_form_gives_a_message_or_a_prediction(name):
    sound, arrays = contents(name)
    for *parents, key in paths_in(sound):
        for value in (None, -1, 10**12, "x", [], [[0]], {}):
            settings = deepcopy(sound)
            reduce(getitem, parents, settings)[key] = value
            with suppress(emp.InputError):
                assert len(emp.load_model(archive.pack("model", settings, arrays)).predict(NEW[:1])) == 1
