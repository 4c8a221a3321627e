"""`emp.lesson`, the keys that links hold, and the scripts that start from them."""

import numpy as np
import pytest

import emp_core as emp
from emp_core.export.script import Origin, Script
from emp_core.features.landscapes import lattice
from emp_core.functions.suitable import available, variants
from emp_core.lessons import ascent, choosing, examples


@pytest.mark.parametrize("number", examples.EXAMPLES)
@pytest.mark.parametrize("end", ["lowest", "highest"])
def test_a_key_and_its_script_rebuild_the_example(number, end):
    ranges = examples.EXAMPLES[number].controls
    controls = {name: getattr(each, end, "b2 a1 ba3") for name, each in ranges.items()}
    key, names = examples.write_key(number, **controls), {}
    exec(Script(Origin((), key, {})).text("Loads."), names)
    lesson = emp.lesson(number, **controls)
    assert names["data"].fingerprint == lesson.data.fingerprint
    usable = available(lesson.data)
    assert set(lesson.functions) <= {*usable, *variants(lesson.data, usable)}


def test_a_script_prepares_an_example_as_the_data_page_did():
    names = {}
    exec(Script(Origin((), "lesson_3_3_3", {"largest_component": True})).text("Loads."), names)
    assert [graph.n_nodes for graph in names["data"]] == [4, 4]


@pytest.mark.parametrize(
    "key",
    [
        "hills",
        "7_0.05_0",
        "lesson_",
        "lesson_10",
        "lesson_7",
        "lesson_7_nan_0",
        "lesson_6_9999",
        "lesson_2_z9",
    ],
)
def test_other_keys_name_no_example(key):
    assert examples.read_key(key) is None


@pytest.mark.parametrize(
    ("number", "controls", "cause"),
    [(10, {}, "must be one of"), (7, {"hub": 1}, "noise, draw"), (7, {"noise": "some"}, "from 0.0 to 0.15")],
)
def test_a_wrong_lesson_or_control_is_named(number, controls, cause):
    with pytest.raises(emp.InputError, match=cause):
        emp.lesson(number, **controls)


def test_the_explorer_measures_the_objective_that_lesson_9_climbs():
    lesson, run = emp.lesson(9, step=60), ascent.ascend(ascent.noisy_circles(), 60)
    grid = emp.Grid.fit(lesson.data, lesson.functions, thresholds=lesson.thresholds(lesson.functions))
    found = [(grid.unit_bifiltration(graph).gril(lattice(10), 1, 2) ** 2).sum() for graph in lesson.data]
    assert found == pytest.approx(run.objective[[0, 60]], rel=0.2)  # the thresholds are 0.01 apart


def test_lesson_8_hands_over_its_own_values_and_no_point_cloud():
    data = emp.lesson(8, functions=4, draw=2).data
    assert data.attribute_names("node") == list("abcd")
    assert np.array_equal(data[39].node_attributes["d"], choosing.collection(draw=2)[39].node_attributes["d"])
    assert not {"alpha", "rips", "codensity"} & set(available(data))


def test_the_script_of_a_classification_of_lesson_8_repeats_it(capsys):
    data = emp.lesson(8, signal=True).data
    result = emp.classify(data, emp.EMP(("node:a", "node:b"), resolution=5), folds=4, trees=20)
    exec(result.script(sample=examples.write_key("8", signal=True)), {"__name__": "__main__"})
    assert result.accuracy > 0.8
    assert f"{result.accuracy:.4f}" in capsys.readouterr().out


@pytest.mark.parametrize(("signal", "lowest", "highest"), [(False, 0.25, 0.7), (True, 0.85, 1)])
def test_find_pairs_tells_lesson_8s_luck_from_its_signal(signal, lowest, highest):
    ranking = emp.rank_pairs(emp.lesson(8, functions=3, signal=signal).data, folds=4, trees=20)
    assert lowest <= ranking.accuracy <= highest
    names = {"__name__": "pairs"}
    exec(ranking.script(sample=examples.write_key("8", functions=3, signal=signal)), names)
    assert len(names["data"]) == choosing.KNOWN
