"""Every lesson's example by its number and its controls, for the explorer's pages, links and scripts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from emp_core.data.dataset import Dataset
from emp_core.errors import InputError, check_choice, check_whole
from emp_core.lessons import ascent, clouds, graphs, neighbors, ranks, stability
from emp_core.lessons.example import Example, read_sketch, write_sketch

_KEY_START = "lesson_"


@dataclass(frozen=True)
class LessonData:
    """A lesson's graphs, with its pair of functions. `axes` has its thresholds, by function."""

    data: Dataset
    functions: tuple[str, str]
    cliques: bool = True
    axes: Mapping[str, np.ndarray] = field(default_factory=dict)

    def thresholds(self, functions: Sequence[str], otherwise: str = "auto") -> list[Any]:
        """For `Grid.fit`: the lesson's thresholds, and the rule `otherwise` for a function that has none."""
        return [self.axes.get(name, otherwise) for name in functions]


class Number(NamedTuple):
    """A control's range. It is whole if its default is."""

    default: Any
    lowest: Any
    highest: Any

    def checked(self, name: str, value: Any) -> float:
        if isinstance(self.default, int):
            value = int(value) if isinstance(value, bool) else value
            check_whole(name, value, self.lowest, self.highest)
        elif not isinstance(value, Real) or not self.lowest <= float(value) <= self.highest:
            raise InputError(f"{name} must be a number from {self.lowest} to {self.highest}, not {value!r}.")
        return type(self.default)(value)


class Sketched(NamedTuple):
    """A control that holds a whole graph as text."""

    default: str

    def checked(self, name: str, value: Any) -> str:
        return write_sketch(read_sketch(str(value), graphs.LEVELS))


class Entry(NamedTuple):
    title: str
    make: Callable[..., Example | Sequence[Example] | LessonData]  # takes the controls, in their order
    controls: Mapping[str, Any]


def _random_rings(functions: int, signal: int, draw: int) -> LessonData:
    from emp_core.lessons import choosing  # it brings scikit-learn, which the first page does not wait for

    data = choosing.collection(bool(signal), draw, functions)
    return LessonData(data[: choosing.KNOWN], ("node:a", "node:b"))


_SWITCHED_ON, _SWITCHED_OFF, _DRAW = Number(1, 0, 1), Number(0, 0, 1), Number(0, 0, 10**6)
_LATE = Number(3, 2, graphs.LEVELS)
EXAMPLES = {
    "1": Entry("House", lambda fill: graphs.house(bool(fill)), {"fill": _SWITCHED_ON}),
    "2": Entry("Edited graph", graphs.editable, {"graph": Sketched(graphs.EDITABLE)}),
    "3": Entry("Twins", graphs.twins, {"late": _LATE, "heavy": _LATE}),
    "4": Entry("Wheel", graphs.wheel, {"hub": Number(3, 1, 6), "spokes": Number(5, 1, 6)}),
    "5": Entry("Equal ranks", ranks.lookalikes, {}),
    "5b": Entry("Three merges", lambda third: ranks.three_merges(2 + third), {"third": _SWITCHED_ON}),
    "5c": Entry("One component on an L", ranks.corner, {"delay": Number(0, 0, 3)}),
    "6": Entry(
        "Circle with outliers", clouds.circle_with_outliers, {"outliers": Number(clouds.OUTLIERS, 0, 20)}
    ),
    "6b": Entry("Three clouds", clouds.three_shapes, {"noise": Number(0.03, 0.0, 0.3)}),
    "6c": Entry(
        "Circle among outliers",
        neighbors.buried_circle,
        {"outliers": Number(neighbors.OUTLIERS, 0, neighbors.OUTLIERS)},
    ),
    "7": Entry(
        "Noisy ring",
        stability.clean_and_noisy,
        {"noise": Number(0.05, 0.0, stability.MOST_NOISE), "draw": _DRAW},
    ),
    "8": Entry(
        "Random rings",
        _random_rings,
        {"functions": Number(10, 2, 10), "signal": _SWITCHED_OFF, "draw": _DRAW},
    ),
    "9": Entry(
        "Moving points",
        ascent.start_and_step,
        {"strays": Number(20, 0, 50), "draw": _DRAW, "step": Number(0, 0, ascent.STEPS)},
    ),
}


def _checked(number: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """All of a lesson's controls, in their order."""
    check_choice("The lesson", number, EXAMPLES)
    controls = EXAMPLES[number].controls
    if unknown := sorted(given.keys() - controls.keys()):
        raise InputError(
            f"Lesson {number} has no {unknown[0]}. Its controls: {', '.join(controls) or 'none'}."
        )
    return {name: each.checked(name, given.get(name, each.default)) for name, each in controls.items()}


def title(number: str) -> str:
    return f"Lesson {number}: {EXAMPLES[number].title}"


def lesson(number: int | str, **controls: Any) -> LessonData:
    """The example of a lesson of the Learn page, as in `lesson(7, noise=0.01)`."""
    number = str(number)
    values = _checked(number, controls).values()
    made = EXAMPLES[number].make(*values)
    if not isinstance(made, LessonData):
        examples = [made] if isinstance(made, Example) else made
        _, grid, cliques = examples[0]
        first, second = grid.functions
        axes = dict(zip(grid.functions, grid.axes, strict=True))
        made = LessonData(Dataset(each.graph for each in examples), (first, second), cliques, axes)
    made.data.name = title(number)
    return made


def write_key(number: str, **controls: Any) -> str:
    """The name of an example in a link, such as `lesson_7_0.05_0`."""
    return _KEY_START + "_".join([number, *map(str, _checked(number, controls).values())])


def read_key(key: str) -> tuple[str, dict[str, Any]] | None:
    """The lesson and the controls that a key names, if it is the key of an example."""
    number, *texts = key.removeprefix(_KEY_START).split("_")
    if not key.startswith(_KEY_START) or number not in EXAMPLES:
        return None
    try:
        written = zip(EXAMPLES[number].controls.items(), texts, strict=True)
        return number, _checked(number, {name: type(each.default)(text) for (name, each), text in written})
    except ValueError:
        return None
