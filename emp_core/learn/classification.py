"""`classify`: how well features tell a collection's classes apart."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sklearn.pipeline import Pipeline

from emp_core.data.dataset import as_dataset
from emp_core.features.emp import EMP
from emp_core.learn.defaults import FOLDS, TREES
from emp_core.learn.labels import split
from emp_core.learn.models import build_pipeline
from emp_core.learn.validation import Validation, validate


@dataclass(frozen=True, eq=False)
class Classification(Validation):
    """Held-out results, and the unfitted `pipeline` that they are the results of."""

    pipeline: Pipeline
    folds: int
    repeats: int
    seed: int
    seconds: float

    def script(self, *files: Any, sample: str | None = None, **options: Any) -> str:
        """Python source that repeats this run on `load(*files, **options)`, or on a sample."""
        from emp_core.export import experiments

        origin = experiments.Origin(files, sample, options)
        return experiments.classification(
            origin, self.classes, self.pipeline, self.folds, self.repeats, self.seed
        )

    def to_dict(self) -> dict[str, Any]:
        settings = ("folds", "repeats", "seed", "seconds")
        return super().to_dict() | {name: getattr(self, name) for name in settings}

    def __repr__(self) -> str:
        return (
            f"Classification(accuracy={self.accuracy:.3f} ± {self.std:.3f}, "
            f"size_only={self.size_only:.3f}, majority={self.majority:.3f})"
        )


def classify(
    data: Iterable[Any],
    features: Any = None,
    folds: int = FOLDS,
    seed: int = 0,
    *,
    model: str = "forest",
    repeats: int = 1,
    trees: int = TREES,
    n_jobs: int | None = -1,
) -> Classification:
    """Cross-validate a model on stratified folds, beside the majority-class and size-only baselines.

    `features` is a scikit-learn transformer of graphs, `EMP()` by default, or a list of them to put side
    by side. It is fitted inside each training fold. `model` is forest or linear. The same settings and
    seed give the same result, whatever `n_jobs` or the joblib back end.
    """
    started, data = time.perf_counter(), as_dataset(data)
    splits = split(data, folds, repeats, seed)
    pipeline = build_pipeline(EMP() if features is None else features, len(data), model, trees, seed)
    found = validate(data, [pipeline] * len(splits), splits, n_jobs)
    seconds = time.perf_counter() - started
    return Classification(
        **vars(found), pipeline=pipeline, folds=folds, repeats=repeats, seed=seed, seconds=seconds
    )
