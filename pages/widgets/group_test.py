"""The group test of the sidebar's pair, as the Collection and Compare pages both show it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any
from urllib.parse import quote

from emp_core.analysis.groups import Groups
from emp_core.analysis.stack import Stack
from emp_core.features.families import FAMILIES
from emp_core.functions.registry import title_of
from emp_core.learn.defaults import PERMUTATIONS
from pages.session import jobs, notes, settings
from pages.session.state import Choice

PERMUTATION_COUNTS = (PERMUTATIONS, 10_000, 100_000)
_MOST_TRIED = 1_000


def stack_of(choice: Choice, summary: str, degree: int, level: int = 1) -> Stack:
    """Components and cycles always count, so that a look at the other degree is no further test."""
    degrees = (degree,) if summary == "euler" else tuple(range(max(degree, 1) + 1))
    return Stack(choice.data, choice.grid(), summary, degrees, level, choice.cliques)


def covariates(choice: Choice, by: str) -> list[str]:
    named = settings.get("adjust", "").split(",")
    return [name for name in choice.data.columns if name != by and quote(name) in named]


def put_covariates(names: list[str]) -> None:
    settings.put(adjust=",".join(map(quote, names)) or None)


def subjects(choice: Choice) -> str | None:
    return settings.chosen("subjects", ["", *choice.data.columns]) or None


def tried(choice: Choice, by: str) -> list[str]:
    """The pairs and summaries that this visitor has tested against a column."""
    names = notes.get(choice.source, "tested", dict[str, Any]()).get(by)
    return list(map(str, names[:_MOST_TRIED])) if isinstance(names, list) else []


def put_tried(choice: Choice, by: str, names: list[str]) -> None:
    notes.put(choice.source, "tested", notes.get(choice.source, "tested", dict[str, Any]()) | {by: names})


def run(choice: Choice, stack: Stack, by: str, groups: tuple[Any, ...] | None = None) -> Groups:
    """With its test done, through `jobs.compute`, and corrected for all that were tried before."""
    permutations = settings.chosen("permutations", PERMUTATION_COUNTS)
    asked = Groups(stack, by, tuple(covariates(choice, by)), groups, subjects(choice), permutations)
    jobs.compute("group test", asked.key, lambda: asked.test, "Testing")

    family = FAMILIES[stack.summary]
    pair = tuple(sorted(choice.functions)) if family.symmetric else choice.functions
    name = f"{title_of(pair)}, {family.title}"
    name += f" {stack.level}" if stack.level > 1 else ""
    name += " with H₂" if 2 in stack.degrees else ""
    if name not in (names := tried(choice, by)):
        put_tried(choice, by, names := [*names, name])
    return replace(asked, tried=len(names))
