"""The sentence on topology, from scores whose order is known."""

import numpy as np
import pytest

from emp_core.learn.conclusion import conclude
from emp_core.learn.metrics import METRICS
from emp_core.learn.scoring import Score
from emp_core.learn.splits import Splits


@pytest.mark.parametrize(
    ("morgan", "words"),
    [(0.6, "though it beats Morgan"), (0.799, "does not clearly beat Morgan"), (0.85, "worse than Morgan")],
)
def test_the_usual_features_are_named_even_where_counts_decide(morgan, words):
    rows, rng = np.arange(400), np.random.default_rng(0)
    splits = Splits([(rows[:1], rows)], "given", "")

    def score(value):
        noise = rng.normal(0, 0.05, len(rows))
        return Score(splits, np.array([value]), value + noise - noise.mean(), is_pooled=True)

    values = {
        "majority": 0.5,
        "size_only": 0.5,
        "counts": 0.9,
        "morgan": morgan,
        "model": 0.8,
        "combined": 0.8,
    }
    sentence = conclude({name: score(value) for name, value in values.items()}, METRICS["accuracy"])
    assert sentence.startswith("No: topology (accuracy 80.0%) does worse than plain counts")
    assert words in sentence
