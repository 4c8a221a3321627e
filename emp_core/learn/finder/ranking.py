"""What the pair finder gives back."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from sklearn.pipeline import Pipeline

from emp_core.errors import InputError
from emp_core.features.transformer import GridTransformer
from emp_core.learn.finder.candidates import Candidate
from emp_core.learn.finder.leaderboard import Entry
from emp_core.learn.validation import Validation


@dataclass(frozen=True, eq=False, repr=False)
class PairRanking:
    """`table` has a row per pair, best first. Its scores were used to choose, so the top ones are optimistic.

    `accuracy` is the figure to report: that of the whole search, run again inside each training fold.
    """

    measure: str  # of the scores: "accuracy", or without labels "novelty"
    table: pd.DataFrame
    entries: list[Entry]  # the table's rows, graph by graph
    matrix: pd.DataFrame  # function x function scores before refinement; the diagonal is each one alone
    correlations: pd.DataFrame | None  # function x function, with the label-free measure only
    left_out: dict[str, str]  # functions and pairs, with the reason
    notes: list[str]
    settings: dict[str, Any]  # the arguments that give this result again
    full_budget: float  # the budget that leaves no function out
    seconds: float
    pipeline: Pipeline | None = None  # unfitted: a forest on the leading pairs and the graphs' sizes
    nested: Validation | None = None
    choices: list[list[Candidate]] = field(default_factory=list)  # each training fold's own leaders

    @property
    def accuracy(self) -> float | None:
        """The nested estimate, or `None` without labels."""
        return self.nested.accuracy if self.nested else None

    @property
    def majority(self) -> float | None:
        return self.nested.majority if self.nested else None

    @property
    def size_only(self) -> float | None:
        return self.nested.size_only if self.nested else None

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
        if self.pipeline is None or self.nested is None:
            raise InputError("A script repeats the nested estimate, which needs class labels.")
        from emp_core.export import experiments

        origin = experiments.Origin(files, sample, options)
        return experiments.pair_search(origin, self.nested.classes, self.pipeline, self.settings)

    def to_dict(self) -> dict[str, Any]:
        plain = ("measure", "accuracy", "majority", "size_only", "left_out", "notes", "settings", "seconds")
        return {name: getattr(self, name) for name in plain} | {
            "nested": self.nested and self.nested.to_dict(),
            "table": self.table.to_dict("records"),
            "correlations": None if self.correlations is None else self.correlations.to_dict(),
        }

    def __repr__(self) -> str:
        best = " x ".join(self.entries[0].candidate.functions) if self.entries else "none"
        accuracy = "" if self.accuracy is None else f", accuracy={self.accuracy:.3f}"
        return f"PairRanking({len(self.table)} pairs, best {best}{accuracy})"
