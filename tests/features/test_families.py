"""The registry of feature families, and fitted transformers as plain data."""

import json

import networkx as nx
import numpy as np
import pytest

import emp_core as emp
from emp_core.features import families
from emp_core.features.families import FAMILIES

PAIR = ("degree:desc", "jaccard")
SEEN, UNSEEN = [nx.karate_club_graph()], [nx.les_miserables_graph(), nx.wheel_graph(9)]
SETTINGS = {"resolution": (6, 5), "levels": 2, "pixels": 3, "sigma": 0.5, "centers": 4, "ranks": 2}


@pytest.mark.parametrize("name", FAMILIES)
def test_a_transformer_comes_back_from_json_with_the_same_features(name):
    fitted = FAMILIES[name].transformer(PAIR, **SETTINGS).fit(SEEN)
    again = families.from_dict(json.loads(json.dumps(families.to_dict(fitted), allow_nan=False)))
    assert again.family == name
    assert np.array_equal(again.transform(UNSEEN), fitted.transform(UNSEEN))
    assert np.array_equal(again.get_feature_names_out(), fitted.get_feature_names_out())


@pytest.mark.parametrize("name", FAMILIES)
def test_a_family_is_symmetric_just_if_swapping_rearranges_its_features(name):
    one, other = (
        FAMILIES[name].transformer(pair, resolution=5).fit_transform(SEEN) for pair in (PAIR, PAIR[::-1])
    )
    assert FAMILIES[name].symmetric == (
        one.shape == other.shape and np.allclose(np.sort(one), np.sort(other))
    )


@pytest.mark.parametrize(
    ("part", "change"),
    [
        (None, {"family": ["gril"]}),
        (None, {"grid": 3}),
        (None, {"settings": None}),
        ("settings", {"levels": 10**9}),
        ("settings", {"degrees": 1}),
        ("settings", {"n_jobs": 99}),
        ("settings", {"functions": ["degree"]}),
        ("grid", {"functions": ["degree", "nonsense"]}),
        ("grid", {"scale": None}),
        ("grid", {"oriented": [[1.0]]}),
        ("grid", {"oriented": [[2.0, 1.0], [1.0, 2.0]]}),
        ("grid", {"oriented": [[], []], "reaches": [[], []]}),
        ("grid", {"reaches": [[1.0], "text"]}),
        ("grid", {"reaches": [[None, 1.0], [1.0, None]]}),
    ],
)
def test_damaged_data_is_refused(part, change):
    saved = families.to_dict(emp.EMP(PAIR, "landscape", resolution=2).fit(SEEN))
    (saved[part] if part else saved).update(change)
    with pytest.raises(emp.InputError):
        families.from_dict(saved)
