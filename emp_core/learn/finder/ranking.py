"""What the pair finder gives back."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from sklearn.pipeline import Pipeline

from emp_core.errors import InputError
from emp_core.features.transformer import GridTransformer
from emp_core.learn.experiment import Experiment
from emp_core.learn.finder.candidates import Candidate
from emp_core.learn.finder.ensemble import Choice
from emp_core.learn.finder.leaderboard import Entry
from emp_core.learn.finder.training import Trainer
from emp_core.learn.model import Model
from emp_core.learn.validation import Validation


@dataclass(frozen=True, eq=False, repr=False)
class PairRanking:
    """`table` has a row per pair, best first. Its scores were used to choose, so the top ones are optimistic.

    `score` is the figure to report: that of the model over all pairs, with every choice made again inside
    each training fold. It and the other held-out figures are `None` until then, and without a target.
    """

    measure: str  # of the table's scores: a metric's name, or without a target "novelty"
    table: pd.DataFrame
    entries: list[Entry]  # the table's rows, graph by graph
    matrix: pd.DataFrame  # function x function scores before refinement; the diagonal is each one alone
    left_out: dict[str, str]  # functions and pairs, with the reason
    notes: list[str]
    settings: dict[str, Any]  # the arguments that give this result again
    full_budget: float  # the budget that leaves no function out
    seconds: float
    correlations: pd.DataFrame | None = None  # function x function, without a target only
    experiment: Experiment | None = None  # the target, the split and the metric
    pipeline: Pipeline | None = None  # unfitted: a forest on the leading pairs and the graphs' sizes
    nested: Validation | None = None  # the held-out predictions of the model and of its baselines
    choices: list[Choice] = field(default_factory=list)  # each training fold's own
    choice: Choice | None = None  # that of the model on all graphs
    trainer: Trainer | None = None

    @property
    def metric(self) -> str | None:
        return self.experiment.task.metric.name if self.experiment else None

    @property
    def score(self) -> float | None:
        return self.nested.score if self.nested else None

    @property
    def baselines(self) -> dict[str, float]:
        """Held-out scores on the same folds, by name."""
        return self.nested.baselines if self.nested else {}

    @property
    def conclusion(self) -> str | None:
        """Does topology add anything? One sentence."""
        return self.nested.conclusion if self.nested else None

    @property
    def verdict(self) -> str | None:
        return self.nested.verdict if self.nested else None

    @property
    def accuracy(self) -> float | None:
        """Held out, for classes, whatever the metric."""
        return self.nested.accuracy if self.nested else None

    @property
    def majority(self) -> float | None:
        return self.nested.majority if self.nested else None

    @property
    def size_only(self) -> float | None:
        return self.nested.size_only if self.nested else None

    def fit(self) -> Model:
        """The model that `score` is the score of, trained on all graphs."""
        if self.experiment is None:
            raise InputError("A model needs a target to predict, and these pairs were ranked without one.")
        if self.trainer is None or self.choice is None:
            raise InputError("A model can be fitted once the search has ended.")
        return Model.of(self.trainer.data, self.trainer.task, self.trainer.fit(self.choice), self.nested)

    @property
    def is_refined(self) -> bool:
        """Whether the leaders have been refined, after which the table no longer changes."""
        return any(entry.refined for entry in self.entries)

    @property
    def n_first(self) -> int:
        """How many pairs share the first rank."""
        return int((self.table["rank"] == 1).sum())

    @property
    def best(self) -> GridTransformer:
        return self.transformer(0)

    def transformer(self, row: int) -> GridTransformer:
        """An unfitted transformer with the settings of a row of the table."""
        return self.entries[row].candidate.transformer()

    def row_of(self, first: str, second: str) -> int | None:
        """The row of a pair, whatever its order and directions."""
        bases = Candidate((first, second)).bases
        return next((row for row, entry in enumerate(self.entries) if entry.candidate.bases == bases), None)

    def script(self, *files: Any, sample: str | None = None, **options: Any) -> str:
        """Source that holds the chosen `pipeline`, and repeats this search on `load(*files, **options)`."""
        if self.pipeline is None or self.nested is None or self.trainer is None:
            raise InputError(
                "A script repeats the held-out score, which needs class labels or another target."
            )
        from emp_core.export import experiments

        origin = experiments.Origin(files, sample, options)
        return experiments.search(
            origin, self.trainer.data, self.nested.experiment, self.pipeline, self.settings
        )

    def to_dict(self) -> dict[str, Any]:
        plain = ["measure", "metric", "score", "baselines", "conclusion", "accuracy", "majority", "size_only"]
        plain += ["left_out", "notes", "settings", "seconds"]
        return {name: getattr(self, name) for name in plain} | {
            "nested": self.nested and self.nested.to_dict(),
            "table": self.table.to_dict("records"),
            "correlations": None if self.correlations is None else self.correlations.to_dict(),
        }

    def __repr__(self) -> str:
        best = " x ".join(self.entries[0].candidate.functions) if self.entries else "none"
        score = "" if self.score is None else f", {self.metric}={self.score:.3g}"
        return f"PairRanking({len(self.table)} pairs, best {best}{score})"
