"""One run of the Classify page, and the controls of its features and model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import streamlit as st

from emp_core import progress
from emp_core.features.families import FAMILIES
from emp_core.functions.suitable import degrees_of
from emp_core.glossary import define
from emp_core.learn import defaults
from emp_core.learn.recipes import Recipe
from emp_core.plots.theme import DEGREE_NAMES
from pages.session import settings, state
from pages.session.background import publish
from pages.session.source import Source
from pages.widgets.pickers import CAVITY_HELP, DEGREE_HELP, DEGREES, summary_picker
from pages.widgets.prediction.design import Design

if TYPE_CHECKING:
    from emp_core.learn.evaluation import Evaluation

_QUICK_SHARE = 0.4  # of the progress bar, for topology and the two quick baselines


@dataclass(frozen=True)
class Run:
    """Everything that a result depends on. It is the key of its job."""

    source: str
    recipe: Recipe
    model: str
    trees: int
    design: Design

    def perform(self, source: Source) -> Evaluation:
        """On a job's thread. The page gets the score before the slower baselines are tried."""
        from emp_core.learn.evaluation import run

        with progress.stage(0.0, 0.02):
            experiment = self.design.plan(source.data)
        with progress.stage(0.02, _QUICK_SHARE):
            features = self.recipe.transformers()
            result = run(source.data, experiment, features, self.model, self.trees, baselines=False)
        publish(result)
        with progress.stage(_QUICK_SHARE, 1.0):
            return result.with_baselines()


def _other_picker() -> str:
    others = {name: each for name, each in FAMILIES.items() if each.method == "Other"}
    help = "\n\n".join(f"**{each.title}**: {each.help}" for each in others.values())
    return settings.choose(
        st.selectbox,
        "Kind",
        "c_other",
        others,
        format_func=lambda name: others[name].title,
        help=help,
        width=160,
    )


def _degrees_picker(choice: state.Choice) -> tuple[int, ...]:
    if 2 not in degrees_of(choice.data, choice.functions, choice.cliques):
        style = {"format_func": DEGREES.get, "help": DEGREE_HELP}
        return settings.choose(st.segmented_control, "Degree", "c_degrees", DEGREES, (0, 1), **style)
    names = {each: ", ".join(DEGREE_NAMES[k] for k in each) for each in (*DEGREES, (2,), (1, 2), (0, 1, 2))}
    help = f"{DEGREE_HELP} {CAVITY_HELP}"
    return settings.choose(
        st.selectbox,
        "Degree",
        "c_degrees",
        sorted(names, key=len),
        (0, 1),
        format_func=names.get,
        help=help,
        width=135,
    )


def _main_controls(choice: state.Choice) -> dict[str, Any]:
    kinds = {"emp": "EMP", "gril": "GRIL", "both": "Both", "other": "Other"}
    help = (
        f"Of the sidebar's pair, on its grid.\n\n{define('emp')}\n\n{define('gril')}\n\n"
        "**Other**: the Euler surface, or a smoothed signed measure."
    )
    kind = settings.choose(
        st.segmented_control, "Features", "c_features", kinds, format_func=kinds.get, help=help
    )
    summary = _other_picker() if kind == "other" else summary_picker(disabled=kind == "gril", width=160)
    degrees = _degrees_picker(choice)
    return {
        "pairs": (choice.functions,),
        "summaries": {"gril": ("gril",), "both": (summary, "gril")}.get(kind, (summary,)),
        "degrees": degrees,
        **{name: getattr(choice, name) for name in ("resolution", "thresholds", "cliques")},
    }


def _count(label: str, default: int, highest: int, help: str, is_used: bool) -> int:
    """A setting that this run does not use is hidden, and has its default."""
    if not is_used:
        return default
    return settings.number(
        st.number_input, label, f"c_{label.lower()}", default, 1, highest, help=help, width=100
    )


def controls(choice: state.Choice) -> tuple[Recipe, str, int]:
    """The features, the model and its number of trees."""
    features = _main_controls(choice)
    families = [FAMILIES[name] for name in features["summaries"]]
    has_orders = any(each.slices for each in families)
    used = {name for each in families for name in each.settings}
    with st.popover("More"):
        model = settings.choose(
            st.segmented_control,
            "Model",
            "c_model",
            defaults.MODELS,
            format_func=str.capitalize,
            help="A random forest, or ridge regression on standardized features, which is faster.",
        )
        help = f"Add the surfaces of the swapped pair. {define('order')}"
        features["both_orders"] = has_orders and settings.toggle("Both orders", "c_orders", help=help)
        features["sizes"] = settings.toggle(
            "Add sizes", "c_sizes", help="Add the numbers of nodes and edges."
        )
        with st.container(horizontal=True, gap="xsmall"):
            trees = _count("Trees", defaults.TREES, 2_000, "In the random forest.", model == "forest")
            features["centers"] = _count(
                "Centers", 10, 50, "GRIL's centers along each axis.", "centers" in used
            )
            features["ranks"] = _count("Ranks", 5, 20, "GRIL's largest rank k.", "ranks" in used)
    return Recipe(**features), model, trees
