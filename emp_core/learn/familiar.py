"""Whether a new graph is like any that a model was trained on.

Graphs are compared by traits that users can check: their sizes, and the range of each function's values.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.data.graph import Graph, is_numeric
from emp_core.functions.registry import parse
from emp_core.functions.values import collection_values
from emp_core.learn.columns import spread_out
from emp_core.learn.plain import Arrays, Settings, array, require
from emp_core.text import number

_EXAMPLES = 2_000
_LEAST_LIMIT = 0.25  # of a trait's range in training
_MARGIN = 1.25  # times the distance within which 99% of the training graphs have another
_SIZE_RATIO = 1.25  # past the training graphs' sizes, which is too far however varied those are
_MOST_LABELS = 200  # more different node labels than this are names
_SIZES = ("number of nodes", "number of edges")


def _trait_names(functions: Sequence[str]) -> list[str]:
    return [*_SIZES, *(f"{kind} {name}" for name in functions for kind in ("lowest", "mean", "highest"))]


def _traits(data: Dataset, functions: Sequence[str]) -> np.ndarray:
    """(graphs, traits). Sizes are compared by their ratio, so they come as logarithms."""
    traits = [np.log1p(data.sizes)]
    for name in functions:
        values = collection_values(data, name)
        starts = data.node_offsets if parse(name).domain == "node" else data.edge_offsets
        counts, own = np.diff(starts), np.zeros((len(data), 3))
        has = counts > 0
        for column, reduce in enumerate((np.minimum, np.add, np.maximum)):
            own[has, column] = reduce.reduceat(values, starts[:-1][has])
        own[has, 1] /= counts[has]
        traits.append(own)
    return np.nan_to_num(np.hstack(traits)).clip(-1e30, 1e30)


def _node_labels(graph: Graph) -> set[str]:
    values = graph.node_attributes.get("label", np.empty(0))
    if is_numeric(values):
        return {f"{each:g}" for each in np.unique(values[~np.isnan(values)])}
    return {str(each) for each in values if each}


def _distances(points: np.ndarray, examples: np.ndarray, nearest: int = 0) -> np.ndarray:
    """To the nearest example, or the next nearest, in the trait that differs most."""
    found = np.empty(len(points))
    for start, stop in progress.blocks(len(points), examples.size):
        distances = cdist(points[start:stop], examples, "chebyshev")
        found[start:stop] = np.partition(distances, nearest, axis=1)[:, nearest]
    return found


def _scales(ends: np.ndarray) -> np.ndarray:
    """Each trait's range. If that is small, a tenth of its magnitude, or for a size a doubling."""
    floors = np.maximum(0.1 * np.abs(ends).max(axis=0), 1e-12)
    floors[: len(_SIZES)] = np.log(2)
    return np.maximum(ends[1] - ends[0], floors)


@dataclass(frozen=True, eq=False)
class Familiar:
    functions: list[str]
    labels: list[str] | None  # the node labels that were seen
    ends: np.ndarray  # (2, traits): the lowest and the highest in training
    examples: np.ndarray  # traits of training graphs, over their scales
    limit: float  # a graph is unfamiliar if no example is this near

    @classmethod
    def of(cls, data: Dataset, functions: Sequence[str]) -> Self:
        functions = [name for name in functions if parse(name).domain in ("node", "edge")]
        traits = _traits(data, functions)
        ends = np.array([traits.min(axis=0), traits.max(axis=0)])
        points = traits / _scales(ends)
        examples = spread_out(points, _EXAMPLES)
        usual = np.quantile(_distances(examples, examples, nearest=1), 0.99, method="lower")
        limit = max(_LEAST_LIMIT, _MARGIN * float(usual))
        examples = np.vstack([examples, points[_distances(points, examples) > limit]])
        labels = sorted(set().union(*map(_node_labels, data)))
        return cls(functions, labels if 0 < len(labels) <= _MOST_LABELS else None, ends, examples, limit)

    def _is_outsized(self, traits: np.ndarray) -> np.ndarray:
        beyond = np.maximum(self.ends[0] - traits, traits - self.ends[1])[..., : len(_SIZES)]
        return beyond.max(axis=-1) > np.log(_SIZE_RATIO)

    def _difference(self, traits: np.ndarray) -> str:
        beyond = np.maximum(self.ends[0] - traits, traits - self.ends[1]) / _scales(self.ends)
        # Sizes are the plainest reason, so they come first wherever they are reason enough.
        is_size = beyond[: len(_SIZES)].max() > self.limit or self._is_outsized(traits)
        trait = int((beyond[: len(_SIZES)] if is_size else beyond).argmax())
        if beyond[trait] <= 0:
            return "No training graph combines such sizes and function values."
        values = np.array([traits[trait], *self.ends[:, trait]])
        own, low, high = map(number, np.expm1(values) if trait < len(_SIZES) else values)
        trained = f"always {low}" if low == high else f"{low} to {high}"
        return f"Its {_trait_names(self.functions)[trait]} is {own}, and in training it was {trained}."

    def differences(self, data: Dataset) -> list[str]:
        """For each graph, how it is unlike all training graphs, or "" if it is like some."""
        traits = _traits(data, self.functions)
        is_far = _distances(traits / _scales(self.ends), self.examples) > self.limit
        is_far |= self._is_outsized(traits)
        found = []
        for graph, own, far in zip(data, traits, is_far, strict=True):
            if self.labels is not None and (unseen := _node_labels(graph).difference(self.labels)):
                found.append(f"No training graph has a node labeled {min(unseen)}.")
            else:
                found.append(self._difference(own) if far else "")
        return found

    def to_plain(self) -> tuple[Settings, Arrays]:
        settings = {"functions": self.functions, "labels": self.labels, "limit": self.limit}
        return settings, {"ends": self.ends, "examples": self.examples}

    @classmethod
    def from_plain(cls, settings: Settings, arrays: Mapping[str, np.ndarray]) -> Self:
        functions = [parse(name) for name in settings["functions"]]
        require(all(each.domain in ("node", "edge") for each in functions), "A trait has no values.")
        names, labels = [each.base for each in functions], settings["labels"]
        examples = array(arrays, "examples", "f", (None, len(_trait_names(names))))
        require(len(examples), "There is no training graph to compare with.")
        ends = array(arrays, "ends", "f", (2, examples.shape[1]))
        return cls(
            names,
            None if labels is None else list(map(str, labels)),
            ends,
            examples,
            float(settings["limit"]),
        )
