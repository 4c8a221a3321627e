"""One sentence on whether topology adds anything. A lead counts once it is past two standard errors."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

from emp_core.learn.metrics import Metric
from emp_core.learn.predictors import TRIVIAL, USUAL, predictor
from emp_core.learn.scoring import Score

CLEAR = 2.0  # standard errors
_ROUNDING = 1e-12


def is_ahead(one: Score, other: Score, metric: Metric, errors: float = CLEAR) -> bool:
    lead = one - other
    return metric.sign * lead.value > errors * lead.error + _ROUNDING


def _listed(phrases: list[str]) -> str:
    return phrases[0] if len(phrases) == 1 else f"{', '.join(phrases[:-1])} and {phrases[-1]}"


def conclude(scores: Mapping[str, Score], metric: Metric) -> str:
    """Topology has to beat the trivial guess, size, counts on its grid and the usual features."""
    model = scores["model"]
    if math.isnan(model.value) or math.isnan(model.error):
        return f"There is no telling: the test graphs are too few, or too alike, for the {metric.title}."

    def best(is_wanted: Callable[[str], bool]) -> str | None:
        return max(filter(is_wanted, scores), key=lambda name: metric.sign * scores[name].value, default=None)

    def beats(one: str, other: str) -> bool:
        return is_ahead(scores[one], scores[other], metric)

    def named(name: str) -> str:
        return f"{predictor(name).phrase} ({metric.show(scores[name].value)})"

    topology = f"topology ({metric.title} {metric.show(model.value)})"

    def no(rival: str, ending: str = "") -> str:
        if beats(rival, "model"):
            return f"No: {topology} does worse than {named(rival)}{ending}."
        if is_ahead(model, scores[rival], metric, errors=1.0):
            return f"Not clearly: the lead of {topology} over {named(rival)} could be chance{ending}."
        if is_ahead(model, scores[rival], metric, errors=0.0):
            return f"No: {topology} cannot be told apart from {named(rival)}{ending}."
        return f"No: {topology} does no better than {named(rival)}{ending}."

    trivial, usual = best(TRIVIAL.__contains__), best(USUAL.__contains__)
    assert trivial is not None
    rivals = [name for name in ("size_only", "counts", usual) if name in scores]
    if not beats("model", trivial):
        informed = best(lambda name: name in rivals and beats(name, trivial))
        return no(trivial, f", though there is a signal in {named(informed)}" if informed else "")

    unbeaten = best(lambda name: name in rivals and not beats("model", name))
    if unbeaten is None:
        alone = best(lambda name: name.startswith("alone"))
        ending = f", though not clearly {named(alone)}" if alone and not beats("model", alone) else ""
        return f"Yes: {topology} beats {_listed([named(name) for name in rivals if name])}{ending}."
    if usual is None:
        return no(unbeaten)
    others = [name for name in rivals if name and name != usual]
    if unbeaten == usual and beats("combined", usual) and all(beats("model", name) for name in others):
        both = named("combined")
        return f"Yes, as an addition: {topology} does not clearly beat {named(usual)}, but {both} do."
    if unbeaten == usual:
        return no(unbeaten)
    # Whether to replace their usual features is what many come to ask, so that is always answered.
    if beats("model", usual):
        return no(unbeaten, f", though it beats {named(usual)}")
    verb = "does worse than" if beats(usual, "model") else "does not clearly beat"
    return no(unbeaten, f", and it {verb} {named(usual)}")
