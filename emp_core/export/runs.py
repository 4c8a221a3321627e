"""A finished run or a fitted model as a part of a project: what was given, and what was found."""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from emp_core import text
from emp_core.data.dataset import Dataset
from emp_core.errors import check_choice
from emp_core.export import archive
from emp_core.export.parts import Part, name_for, plain
from emp_core.learn.plain import Arrays, Settings


class Method(NamedTuple):
    """One kind of run."""

    to_bytes: Callable[[Any], bytes]
    from_bytes: Callable[[tuple[str, bytes], Dataset, Settings], Any]  # with its data, and what was given
    outcome: Callable[[Any], str]  # in one line
    figures: Callable[[Any], dict[str, float]] = lambda result: {}  # for a table of runs
    usual: Settings = {}  # noqa: RUF012  # the meaning of the settings that an older run does not record


def _method(
    to_plain: Callable[[Any], tuple[Settings, Arrays]], from_plain: Callable[..., Any], *rest: Any
) -> Method:
    def from_bytes(file: tuple[str, bytes], data: Dataset, given: Settings) -> Any:
        return archive.unpack(file, "run", lambda settings, arrays: from_plain(settings, arrays, data, given))

    return Method(lambda result: archive.pack("run", *to_plain(result)), from_bytes, *rest)


def _score(result: Any) -> str:
    metric = result.task.metric
    score = f"{metric.title} {metric.show(result.score)} ± {metric.show_error(result.error)}"
    return f"Held-out {score}, on {result.splits.description}."


def _evaluation_figures(result: Any) -> dict[str, float]:
    from emp_core.learn.predictors import TRIVIAL

    own = {name: getattr(result, name) for name in ("score", "error", "folds", "seconds")}
    trivial = next(score for name, score in result.baselines.items() if name in TRIVIAL)
    return own | {"size_only": result.baselines["size_only"], "trivial": trivial}


def _ranking_outcome(ranking: Any) -> str:
    from emp_core.functions.registry import title_of

    best = (
        f"{title_of(ranking.entries[0].candidate.functions)} leads {text.count(len(ranking.table), 'pair')}."
    )
    return f"{best} {_score(ranking.nested)}" if ranking.nested else best


@cache
def methods() -> dict[str, Method]:
    """A function, since a list of runs needs none of the libraries that these import."""
    from emp_core.export import models, results

    return {
        "classify": _method(
            results.evaluation_to_plain,
            results.evaluation,
            _score,
            _evaluation_figures,
            plain(results.RECIPE),
        ),
        "pairs": _method(results.ranking_to_plain, results.ranking, _ranking_outcome),
        "model": Method(
            models.model_bytes, lambda file, data, given: models.load_model(file), lambda it: it.description
        ),
    }


def found_in(method: str, result: Any) -> Settings:
    """What a list says of a run, without opening it."""
    own = methods()[method]
    figures = {name: value if math.isfinite(value) else None for name, value in own.figures(result).items()}
    return plain({"outcome": own.outcome(result), "figures": figures})


def to_part(
    method: str, reading: str | None, given: Settings, result: Any, title: str, link: Settings
) -> Part:
    """`link` has the settings with which a page shows it. The same run, made again, gets the same name."""
    asked = plain({"method": method, "reading": reading, "given": given})
    details = asked | {"title": title, "link": link} | found_in(method, result)
    return Part("run", name_for(asked), details, methods()[method].to_bytes(result))


def is_run_of(part: Part, method: str, reading: str, given: Settings) -> bool:
    details = part.details
    if (part.kind, details.get("method"), details.get("reading")) != ("run", method, reading):
        return False
    return given_to(part) == methods()[method].usual | plain(given)


def given_to(part: Part) -> Settings:
    return methods()[part.details["method"]].usual | part.details["given"]


def opened(part: Part, content: bytes, data: Callable[[], Dataset]) -> Any:
    """The result. A model needs no data, so that is loaded only for the others."""
    name, method = f"The run “{part.details['title']}”", part.details["method"]
    check_choice("A run's method", method, methods())
    from_bytes = partial(methods()[method].from_bytes, (name, content))
    return from_bytes(Dataset([]) if method == "model" else data(), given_to(part))
