"""The finder shares grids and barcodes among variants, and must still get each one's own features."""

import numpy as np
import pytest

import emp_core as emp
from emp_core.learn.finder.candidates import Candidate, single_degrees, summaries_and_orders
from emp_core.learn.finder.describing import Describer
from emp_core.learn.finder.levels import Levels


@pytest.mark.parametrize("functions", [("node:age:desc", "edge:weight"), ("degree", "power"), ("degree",)])
def test_shared_work_gives_the_features_of_each_variants_transformer(functions):
    data = emp.load("sample_data/cores.zip")[::20]
    describer = Describer(data, Levels.of(data), {})
    for leader in summaries_and_orders(Candidate(functions, resolution=6)):
        for variant in single_degrees(leader):
            assert np.array_equal(describer.features(variant), variant.transformer().fit_transform(data))
