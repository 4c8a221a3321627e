"""Chains of preparing steps: their record repeats them exactly, or scripts and models refuse it."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import emp_core as emp
from emp_core.data.loading import prepare
from emp_core.data.samples import samples
from emp_core.export.script import Origin, Script
from emp_core.learn.columns import GraphSizes
from emp_core.learn.rereading import from_plain, prepared_alike, read_alike, to_plain

STEPS = {
    "window": lambda data: data.windows("time", 25),
    "merge": lambda data: data.merged("sum"),
    "fill": lambda data: prepare(data, missing=0.5),
    "drop": lambda data: prepare(data, missing="drop"),
    "strongest": lambda data: prepare(data, strongest=0.3),
    "per_node": lambda data: prepare(data, per_node=1),
    "component": lambda data: prepare(data, largest_component=True),
    "first": lambda data: prepare(data, only=np.array([0])),
    "two": lambda data: prepare(data, only=np.array([0, 2])),
}


@pytest.fixture
def log(tmp_path):
    rng = np.random.default_rng(0)
    rows = [
        f"{u},{(u + rng.integers(1, 3)) % 14},{time},{rng.random()},{rng.random() if time % 7 else ''}"
        for time, u in enumerate(rng.integers(14, size=100))
    ]
    (tmp_path / "log.csv").write_text("\n".join(["source,target,time,weight,cost", *rows]))
    return tmp_path / "log.csv"


def scripted(path, data):
    names = {}
    exec(Script(Origin([path], None, data.options)).text(""), names)
    return names["data"]


def test_a_chain_is_repeated_as_it_ran_or_is_refused(log):
    whole, repeated, refusals = emp.load(log), set(), []
    for chain in [*product(STEPS, repeat=2), *(("window", *rest) for rest in product(STEPS, repeat=2))]:
        data = whole
        try:
            for step in chain:
                data = STEPS[step](data)
        except emp.InputError:  # such as windows of windows
            continue
        try:
            assert scripted(log, data).fingerprint == data.fingerprint, chain
            repeated.add(chain)
        except emp.InputError as error:
            refusals.append(str(error))
    assert all("cannot repeat" in refusal for refusal in refusals)
    assert {("merge", "window"), ("window", "two", "strongest"), ("window", "drop", "per_node")} <= repeated
    assert ("strongest", "window") not in repeated


def test_a_model_refuses_to_forget_the_order(log):
    ours, usual = emp.load(log, strongest=0.5).windows("time", 25), emp.load(log, window=25, strongest=0.5)
    for use in (to_plain, lambda saved: read_alike([log], saved, {})):
        with pytest.raises(emp.InputError, match="with strongest and then with window"):
            use(ours.options)
    assert prepared_alike(ours, ours.options) is ours
    assert prepared_alike(emp.load(log), usual.options).fingerprint == usual.fingerprint
    for data in (ours, emp.load(log, strongest=0.5)):
        with pytest.raises(emp.InputError, match="needs window before"):
            prepared_alike(data, usual.options)


def test_a_samples_script_and_a_model_keep_windows_given_as_objects():
    log = samples()["messages"].load()
    weeks = prepare(log, window=pd.Timedelta("7D"), start=pd.Timestamp("2024-02-05"))
    weeks = prepare(weeks, groups={"odd": list(range(1, len(weeks), 2))})
    result = emp.evaluate(weeks, GraphSizes(), folds=2, trees=4, baselines=False, n_jobs=1)
    names = {"__name__": "imported"}
    exec(result.script(sample="messages"), names)
    assert names["data"].fingerprint == weeks.fingerprint
    assert len(prepare(log, **from_plain(to_plain(weeks.options)))) == len(weeks)
