"""A fitted model to the bytes of its file, and back."""

from typing import Any

import numpy as np

from emp_core.data.dataset import Dataset
from emp_core.errors import InputError, check_choice
from emp_core.export import archive
from emp_core.learn import rereading
from emp_core.learn.familiar import Familiar
from emp_core.learn.finder.model import PairModel
from emp_core.learn.fitting import FittedPipeline
from emp_core.learn.model import Model
from emp_core.learn.plain import Arrays, Settings, require, under, within
from emp_core.learn.saved_features import check_portable
from emp_core.learn.targets import Target

_METHODS: dict[str, Any] = {"pipeline": FittedPipeline, "pairs": PairModel}
_MOST_OUTPUTS = 20_000


def _target_to_plain(target: Target) -> Settings:
    classes = None if target.classes is None else target.classes.tolist()
    if not _are_plain(classes or []):
        raise InputError(
            f"The classes of {target.name} cannot be saved: they must be text or finite numbers."
        )
    return {"name": target.name, "classes": classes}


def _are_plain(classes: list[Any]) -> bool:
    are_numbers = all(isinstance(each, int | float) and abs(each) < 2**63 for each in classes)
    return are_numbers or all(isinstance(each, str) for each in classes)


def _target_from_plain(settings: Settings) -> Target:
    classes = settings["classes"]
    if classes is None:
        return Target(str(settings["name"]), None)
    require(
        isinstance(classes, list) and _are_plain(classes) and len(set(classes)) == len(classes) > 1,
        "Its classes are unusable.",
    )
    return Target(str(settings["name"]), np.array(classes, object if isinstance(classes[0], str) else None))


def model_bytes(model: Model) -> bytes:
    check_portable(model.fitted.functions)
    (fitted, fitted_arrays), (familiar, familiar_arrays) = model.fitted.to_plain(), model.familiar.to_plain()
    settings = {
        "description": model.description,
        "targets": list(map(_target_to_plain, model.targets)),
        "reading": rereading.to_plain(model.options),
        "method": next(name for name, kind in _METHODS.items() if isinstance(model.fitted, kind)),
        "fitted": fitted,
        "familiar": familiar,
    }
    return archive.pack(
        "model", settings, under("fitted", fitted_arrays) | under("familiar", familiar_arrays)
    )


def _model(settings: Settings, arrays: Arrays) -> Model:
    check_choice("Its method", settings["method"], _METHODS)
    targets = tuple(map(_target_from_plain, settings["targets"]))
    require(sum(each.width for each in targets) <= _MOST_OUTPUTS, "It has too many classes or targets.")
    fitted = _METHODS[settings["method"]].from_plain(settings["fitted"], within(arrays, "fitted"))
    width = fitted.outputs(Dataset([])).shape[1]
    require(targets and width == sum(each.width for each in targets), "Its outputs do not match its targets.")
    familiar = Familiar.from_plain(settings["familiar"], within(arrays, "familiar"))
    require(
        len(familiar.functions) <= len(fitted.functions), "It compares graphs by functions that it lacks."
    )
    return Model(
        targets, fitted, familiar, rereading.from_plain(settings["reading"]), str(settings["description"])
    )


def load_model(source: Any) -> Model:
    """Open what `Model.save` wrote: a path, an open file or bytes. The file may come from anyone."""
    return archive.unpack(source, "model", _model)
