"""The one error that users see, and the checks of settings that raise it."""

from collections.abc import Collection, Set
from numbers import Integral
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np


class InputError(ValueError):
    """An unusable input or setting. The message names the cause."""


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def check_whole(name: str, value: object, lowest: int, highest: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not lowest <= int(value) <= highest:
        raise InputError(f"{name} must be a whole number from {lowest:,} to {highest:,}, not {value!r}.")


def check_degree(degree: object) -> None:
    check_whole("degree", degree, 0, 2)


def check_degrees(degrees: object) -> None:
    if not isinstance(degrees, Collection) or isinstance(degrees, str | Set) or len(degrees) == 0:
        raise InputError(f"degrees must list some of 0, 1 and 2, as (0, 1) does, not {degrees!r}.")
    for degree in degrees:
        check_whole("Each of the degrees", degree, 0, 2)


def as_numbers(name: str, value: object, shape: tuple[int | None, ...], finite: bool = True) -> "np.ndarray":
    """A float array of this shape, in which `None` stands for any length."""
    import numpy as np

    wanted = ", ".join("n" if size is None else str(size) for size in shape)
    problem = InputError(
        f"{name} must be an array of numbers with shape ({wanted})." if shape else f"{name} must be a number."
    )
    try:
        array = np.array(value, dtype=float, order="C")
    except (TypeError, ValueError):
        raise problem from None
    if array.size == 0 and shape and not shape[0]:
        return np.empty([size or 0 for size in shape])
    if array.ndim != len(shape) or any(
        size not in (None, got) for size, got in zip(shape, array.shape, strict=True)
    ):
        raise problem
    if not (np.isfinite(array) if finite else ~np.isnan(array)).all():
        raise InputError(f"{name} cannot be missing or infinite.")
    return array
