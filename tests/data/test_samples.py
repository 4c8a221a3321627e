import re
import runpy
import subprocess
import sys

import numpy as np
import pytest

import emp_core as emp
from emp_core.data.overview import attribute_summaries, class_counts
from emp_core.data.samples import BUILT_IN, DEFAULT_SAMPLE, samples
from emp_core.functions.suitable import available
from emp_core.locations import app_folder
from tests.data.files import read


@pytest.mark.parametrize("sample", BUILT_IN, ids=lambda sample: sample.key)
def test_each_sample_shows_cycles_under_its_own_pair(sample):
    data = sample.load()
    assert data.notes == [] or data.labels is not None or data[0].records is not None
    assert {name.removesuffix(":desc") for name in sample.functions} <= set(available(data))
    assert emp.EMP(sample.functions, degrees=(1,), resolution=20).fit_transform(data[:5]).any()


def test_the_default_has_components_that_merge_and_cycles_that_are_filled():
    sample = samples()[DEFAULT_SAMPLE]
    components, cycles = emp.EMP(sample.functions, flatten=False).fit_transform(sample.load())[0]
    assert min(components[0, -1], cycles.max()) >= 3
    assert (components[-1, -1], cycles[-1, -1]) == (1, 0)


def test_the_default_needs_no_slow_import():
    code = (
        "import sys; from emp_core.data.samples import *; samples()[DEFAULT_SAMPLE].load();"
        "print(*{'pandas', 'networkx', 'scipy', 'sklearn', 'numba', 'igraph'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=app_folder(), text=True).strip() == ""


def test_the_choice_of_pair_matters_on_the_labeled_sample():
    data = samples()["cores"].load()
    right, wrong = (
        emp.classify(data, emp.EMP((first, "edge:weight"), resolution=8), folds=3).accuracy
        for first in ("node:age", "node:height")
    )
    assert right > 0.8
    assert wrong < 0.65


def test_the_script_writes_the_sample_files(tmp_path):
    folder = app_folder() / "sample_data"
    runpy.run_path(str(folder / "make_samples.py"))["write_samples"](tmp_path)
    kept = [path for path in folder.iterdir() if path.is_file() and path.suffix != ".py"]
    assert {path.name for path in kept} == {path.name for path in tmp_path.iterdir()}
    for path in kept:
        assert emp.load(path).fingerprint == emp.load(tmp_path / path.name).fingerprint


def test_the_examples_in_the_docs_load():
    page = "".join(path.read_text(encoding="utf-8") for path in (app_folder() / "docs").glob("*formats.md"))
    examples = dict(re.findall(r"^`([\w.]+)`\n```\w+\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
    companions = {"nodes.csv": ["edges.csv"], "labels.csv": ["pair.graphml", "star.net"]}
    pytest.importorskip("rdkit")
    assert len(examples) > 15
    for name in examples:
        data = emp.load(*((file, examples[file]) for file in [name, *companions.get(name, [])]))
        assert data.sizes[:, 0].min() >= 2, name
        assert (data.labels is not None) == (name in ("labels.csv", "long.csv", "molecules.csv")), name


def test_the_overview_counts_classes_and_gaps():
    data = read("graph,label,source,target,weight,kind\n1,x,a,b,2,u\n2,x,a,b,,v\n3,y,a,b,-1,\n")
    assert class_counts(data) == {"x": 2, "y": 1}
    found = {
        summary.name: (summary.span, summary.examples, summary.gaps) for summary in attribute_summaries(data)
    }
    np.testing.assert_equal(found, {"weight": ((-1, 2), (), 1), "kind": (None, ("u", "v"), 1)})
