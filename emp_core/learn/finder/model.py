"""The fitted model over all pairs, as plain arrays: it predicts without scikit-learn's estimators."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.features import families
from emp_core.features.grid import Grid
from emp_core.features.transformer import GridTransformer
from emp_core.functions.registry import parse
from emp_core.learn import plain
from emp_core.learn.finder import kernels
from emp_core.learn.finder.candidates import COARSE
from emp_core.learn.finder.describing import counts_beside
from emp_core.learn.finder.levels import Levels
from emp_core.learn.finder.outputs import Layout
from emp_core.learn.forest import LEAF, Trees
from emp_core.learn.plain import Arrays, Settings, require
from emp_core.learn.saved_features import check_portable

_PART = 4_000  # graphs that are predicted at once


@dataclass(frozen=True, eq=False)
class Term:
    """One pair's blocks of features: Betti numbers and counts, or just the features of a refined pair.

    The landmarks' blocks are kept only with a `transformer`. Other pairs get theirs again from the levels,
    which take a hundredth of the room.
    """

    functions: tuple[str, ...]
    is_refined: bool = False
    transformer: GridTransformer | None = None
    known: tuple[np.ndarray, ...] = ()

    def blocks(self, data: Dataset, levels: Levels) -> Sequence[np.ndarray]:
        if self.transformer is None:
            return levels.grids(self.functions)
        both = [self.transformer] if self.is_refined else [self.transformer, counts_beside(self.transformer)]
        return [each.transform(data) for each in both]


@dataclass(frozen=True, eq=False)
class PairModel:
    """An estimate is `offset`, plus each block's similarities to the landmarks times weights, plus trees."""

    grids: list[Grid]  # of one function each
    landmarks: Levels
    terms: list[Term]
    shares: np.ndarray  # (terms, 2): of a term's blocks, in the kernels of all pairs and of the leaders
    weights: np.ndarray  # (2, landmarks, outputs), for those two kernels
    offset: np.ndarray
    tree_columns: int  # the most that the trees take from one block
    trees: Trees  # their values are scaled by their share in the estimate
    layout: Layout

    @property
    def functions(self) -> list[str]:
        return list(dict.fromkeys(parse(name).base for term in self.terms for name in term.functions))

    def _estimates(self, data: Dataset) -> np.ndarray:
        with progress.stage(0.0, 0.3):
            levels = Levels.of(data, self.grids)
        estimates = np.tile(self.offset, (len(data), 1))
        columns: list[list[np.ndarray]] = [[np.empty((0, len(data)), np.uint8)], []]
        for done, (term, shares) in enumerate(zip(self.terms, self.shares, strict=True)):
            with progress.stage(0.3 + 0.7 * done / len(self.terms), 0.3 + 0.7 * (done + 1) / len(self.terms)):
                blocks = term.blocks(data, levels)
            known = term.known or self.landmarks.grids(term.functions)
            weights = np.tensordot(shares, self.weights, 1)
            for kind, (features, marks) in enumerate(zip(blocks, known, strict=True)):
                estimates += kernels.similarity(features, marks) @ weights
                if not term.is_refined:
                    columns[kind].append(kernels.byte_columns(features, marks, self.tree_columns))
        table = np.concatenate([*columns[0], *columns[1]]).T
        read = self.trees.columns[self.trees.children[:, 0] != LEAF]
        require((read < table.shape[1]).all(), "The model is damaged: its trees lack a column.")
        return estimates + self.trees.predict(table)

    def _parts(self, data: Dataset) -> Iterator[np.ndarray]:
        yield np.empty((0, len(self.offset)))
        for start in range(0, len(data), _PART):
            with progress.stage(start / len(data), min((start + _PART) / len(data), 1.0), "Predicting"):
                estimates = self._estimates(Dataset(data.graphs[start : start + _PART]))
            yield estimates

    def outputs(self, data: Dataset) -> np.ndarray:
        """(graphs, width): probabilities or numbers, laid out like `Task.outputs`."""
        return self.layout.predictions(np.concatenate(list(self._parts(data))))

    def to_plain(self) -> tuple[Settings, Arrays]:
        check_portable(self.functions)
        settings = {
            "grids": [grid.to_dict() for grid in self.grids],
            "terms": [_term_settings(term) for term in self.terms],
            "tree_columns": self.tree_columns,
            "widths": list(self.layout.widths),
        }
        arrays = {"shares": self.shares, "weights": self.weights, "offset": self.offset}
        arrays["emphasis"] = self.layout.emphasis
        arrays |= plain.under("landmarks", self.landmarks.to_plain())
        arrays |= plain.under("trees", self.trees.to_plain())
        for number, term in enumerate(self.terms):
            arrays |= {f"known/{number}/{kind}": block for kind, block in enumerate(term.known)}
        return settings, arrays

    @classmethod
    def from_plain(cls, settings: Settings, arrays: Mapping[str, np.ndarray]) -> Self:
        grids = [Grid.from_dict(each) for each in settings["grids"]]
        require(all(map(_is_coarse_axis, grids)), "A grid is not that of one node or edge function.")
        landmarks = Levels.from_plain(plain.within(arrays, "landmarks"), grids)
        count = len(landmarks.sizes)
        terms = [_term_from(each, arrays, number, landmarks) for number, each in enumerate(settings["terms"])]
        require(count and terms, "The model has no landmark, or no pair.")
        widths, tree_columns = tuple(settings["widths"]), settings["tree_columns"]
        are_counts = all(type(each) is int and each > 0 for each in (*widths, tree_columns))
        require(widths and are_counts, "The model's sizes are not whole numbers.")
        layout = Layout(widths, plain.array(arrays, "emphasis", "f", (sum(widths),)))
        return cls(
            grids,
            landmarks,
            terms,
            plain.array(arrays, "shares", "f", (len(terms), 2)),
            plain.array(arrays, "weights", "f", (2, count, layout.n_regressed)),
            plain.array(arrays, "offset", "f", (layout.n_regressed,)).astype(float),
            tree_columns,
            Trees.from_plain(
                plain.within(arrays, "trees"), 2 * len(terms) * tree_columns, layout.n_regressed
            ),
            layout,
        )


def _is_coarse_axis(grid: Grid) -> bool:
    return len(grid.shape) == 1 and grid.shape[0] <= COARSE and parse(grid.functions[0]).can_descend


def _term_settings(term: Term) -> Settings:
    if term.transformer is None:
        return {"functions": list(term.functions)}
    return {"transformer": families.to_dict(term.transformer), "is_refined": term.is_refined}


def _term_from(settings: Settings, arrays: Mapping[str, np.ndarray], number: int, landmarks: Levels) -> Term:
    if "transformer" not in settings:
        names = tuple(settings["functions"])
        require(len(names) == 2 and set(names) <= landmarks.axes.keys(), "A pair has no grid.")
        return Term(names)
    fitted, is_refined = families.from_dict(settings["transformer"]), bool(settings["is_refined"])
    both = [fitted] if is_refined else [fitted, counts_beside(fitted)]
    shapes = [(len(landmarks.sizes), int(np.prod(each.features_.shape))) for each in both]
    known = [plain.array(arrays, f"known/{number}/{kind}", "f", shape) for kind, shape in enumerate(shapes)]
    return Term(fitted.grid_.functions, is_refined, fitted, tuple(known))
