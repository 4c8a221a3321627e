"""The Classify page's settings, and the visitor's runs so far."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import streamlit as st

from emp_core import text
from emp_core.glossary import define
from emp_core.learn import defaults
from emp_core.learn.recipes import Recipe
from pages.session import settings, state, visitor
from pages.session.source import Source
from pages.widgets import downloads
from pages.widgets.pickers import DEGREE_HELP, DEGREES, summary_picker
from pages.widgets.prediction import tables

if TYPE_CHECKING:
    from emp_core.learn.classification import Classification

KEPT_RUNS = 100
_PERCENT = ("Accuracy", "±", "Size only", "Majority", "Balanced")


@dataclass(frozen=True)
class Run:
    """Everything that a result depends on. It is the key of its job."""

    source: str
    recipe: Recipe
    model: str
    folds: int
    repeats: int
    seed: int
    trees: int

    def perform(self, source: Source, history: dict[Run, dict[str, Any]]) -> Classification:
        """On a job's thread, so that a run that ends while another page is open is listed too."""
        from emp_core.learn.classification import classify

        options: dict[str, Any] = {"model": self.model, "repeats": self.repeats, "trees": self.trees}
        result = classify(source.data, self.recipe.transformers(), self.folds, self.seed, **options)
        history[self] = self._row(source, result)
        for old in list(history)[:-KEPT_RUNS]:
            del history[old]
        return result

    def _row(self, source: Source, result: Classification) -> dict[str, Any]:
        recipe = self.recipe
        scores = (result.accuracy, result.std, result.size_only, result.majority, result.balanced_accuracy)
        extras = ["both orders"] * recipe.both_orders + ["sizes"] * recipe.sizes
        return {
            "Data": source.title,
            "First": recipe.pairs[0][0],
            "Second": recipe.pairs[0][1],
            "Features": " + ".join([*recipe.summaries, *extras]),
            "Model": self.model,
            **dict(zip(_PERCENT, scores, strict=True)),
            "ROC AUC": result.roc_auc,
            "Degrees": text.degrees(recipe.degrees),
            "Resolution": recipe.resolution,
            "Thresholds": recipe.thresholds,
            "Triangles": recipe.cliques,
            "Centers": recipe.centers if "gril" in recipe.summaries else None,
            "Ranks": recipe.ranks if "gril" in recipe.summaries else None,
            "Trees": self.trees if self.model == "forest" else None,
            "Folds": self.folds,
            "Repeats": self.repeats,
            "Seed": self.seed,
            "Seconds": round(result.seconds, 1),
        }


def history() -> dict[Run, dict[str, Any]]:
    return visitor.current().kept.setdefault("classifications", {})


def feature_controls(choice: state.Choice) -> dict[str, Any]:
    kinds = {"emp": "EMP", "gril": "GRIL", "both": "Both"}
    help = f"Of the sidebar's pair, on its grid.\n\n{define('emp')}\n\n{define('gril')}"
    kind = settings.choose(
        st.segmented_control, "Features", "c_features", kinds, format_func=kinds.get, help=help
    )
    summary = summary_picker(disabled=kind == "gril", width=160)
    help = DEGREE_HELP
    degrees = settings.choose(
        st.segmented_control, "Degree", "c_degrees", DEGREES, (0, 1), format_func=DEGREES.get, help=help
    )
    return {
        "pairs": (choice.functions,),
        "summaries": (summary,) * (kind != "gril") + ("gril",) * (kind != "emp"),
        "degrees": degrees,
        **{name: getattr(choice, name) for name in ("resolution", "thresholds", "cliques")},
    }


def controls(choice: state.Choice, most_folds: int) -> Run:
    features = feature_controls(choice)
    model = settings.choose(
        st.segmented_control,
        "Model",
        "c_model",
        defaults.MODELS,
        format_func=str.capitalize,
        help="A random forest, or ridge regression on standardized features, which is faster.",
    )

    def number(label: str, default: int, lowest: int, highest: int, help: str, used: bool = True) -> int:
        name = f"c_{label.lower()}"
        value = settings.number(
            st.number_input, label, name, default, lowest, highest, help=help, width=130, disabled=not used
        )
        return value if used else default

    has_emp, has_gril = features["summaries"] != ("gril",), "gril" in features["summaries"]
    with st.popover("More"):
        help = f"Add the surfaces of the swapped pair. {define('order')}"
        features["both_orders"] = (
            settings.toggle("Both orders", "c_orders", help=help, disabled=not has_emp) and has_emp
        )
        features["sizes"] = settings.toggle(
            "Add sizes", "c_sizes", help="Add the numbers of nodes and edges."
        )
        with st.container(horizontal=True):
            help = f"{define('cross_validation')} The smallest class sets the limit."
            folds = number("Folds", defaults.FOLDS, 2, most_folds, help)
            repeats = number("Repeats", 1, 1, 20, "How often the graphs are shuffled into folds anew.")
            seed = number("Seed", 0, 0, 10**6, "The same settings and seed give the same result.")
        with st.container(horizontal=True):
            trees = number("Trees", defaults.TREES, 1, 2_000, "In the random forest.", model == "forest")
            features["centers"] = number("Centers", 10, 1, 50, "GRIL's centers along each axis.", has_gril)
            features["ranks"] = number("Ranks", 5, 1, 20, "GRIL's largest rank k.", has_gril)
    return Run(choice.source.key, Recipe(**features), model, folds, repeats, seed, trees)


def show_history() -> None:
    import pandas as pd

    table = pd.DataFrame(list(history().values())[::-1])
    formats = {name: st.column_config.NumberColumn(format="%.1f") for name in _PERCENT}
    formats["ROC AUC"] = st.column_config.NumberColumn(format="%.3f")
    tables.show(table.assign(**{name: 100 * table[name] for name in _PERCENT}), "runs", column_config=formats)
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.button(
            "Runs (CSV)", text.to_csv(table), "runs.csv", "This table, with scores as fractions."
        )
        st.caption("Newest first. The best of many runs is optimistic: Find pairs allows for the choosing.")
