"""The figures of a held-out result. Which ones there are depends on its targets and its metric."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import plotly.graph_objects as go
import streamlit as st

from emp_core.glossary import define
from emp_core.plots import scores
from pages.session import settings
from pages.session.source import Source
from pages.widgets import figures
from pages.widgets.prediction import misses
from pages.widgets.prediction.design import capitalized
from pages.widgets.prediction.take_home import targets_name

if TYPE_CHECKING:
    from emp_core.learn.validation import Validation

_HEIGHT = f"min(400px, {figures.fit(1.0, 390, 310)})"
_ROW_OF_TARGET = 16  # pixels


def shown_target(names: Sequence[str]) -> str:
    """Of several targets, the one that the figures of a single target are about."""
    return settings.chosen("shown_target", names)


def target_picker(names: Sequence[str]) -> str:
    if len(names) > 1:
        style: dict[str, Any] = {
            "label_visibility": "collapsed",
            "width": 260,
            "format_func": "For {}".format,
        }
        settings.choose(st.selectbox, "Target shown", "shown_target", names, **style)
    return shown_target(names)


@dataclass(frozen=True)
class Panels:
    """`subject` names the features in downloads, and `on_graph` opens a graph."""

    source: Source
    result: Validation
    subject: str
    on_graph: Callable[[int], None]
    has_baselines: bool = True  # beyond the trivial guess and size

    def _show(self, figure: go.Figure, key: str, title: str, help: str, of: Validation, **more: Any) -> None:
        name = f"{targets_name(of.task.names)} {title} {self.subject}"
        more.setdefault("height", _HEIGHT)
        figures.show(figure, key, title, help=help, name=name, **more)

    def comparison(self) -> None:
        help = (
            "Every row is scored on the same folds, and the line marks topology's score. A bar spans two "
            "standard errors of the row's difference from topology, paired graph by graph and fold by fold. "
            "So a bar that misses the line is a clear difference. Hover over a dot for what it is given."
        )
        subtitle = "A bar that crosses the line is no clear difference"
        if not self.has_baselines:
            subtitle = "Only the two simplest baselines so far"
        figure, title = scores.comparison(self.result), "Does topology add anything?"
        self._show(figure, "comparison", title, help, self.result, subtitle=subtitle)

    def targets(self) -> None:
        def choose(event: figures.Event) -> None:
            settings.put(shown_target=self.result.task.names[round(event["y"])])

        title = f"{capitalized(self.result.task.metric.title)} of each target"
        help = "Bars span two standard errors to each side. Click a dot for that target's own figures."
        figure, subtitle = scores.target_scores(self.result), "The headline is their mean"
        height = f"max({_HEIGHT}, {_ROW_OF_TARGET * len(self.result.task.names) + 50}px)"
        self._show(
            figure, "targets", title, help, self.result, subtitle=subtitle, height=height, on_click=choose
        )

    def folds(self, one: Validation) -> None:
        title = f"{capitalized(one.task.metric.title)} on each fold"
        help = f"{define('cross_validation')} Each dot is a fold, and the bar is the whole score."
        self._show(scores.fold_scores(one), "folds", title, help, one, height=250)

    def confusion(self, one: Validation) -> None:
        help = "Each graph's likeliest class, over all folds and repeats. Right ones are on the diagonal."
        subtitle = _other_metrics(one)
        if one.task.metric.ranks:
            help += " A rare class is seldom the likeliest, however well its probability ranks the graphs."
            subtitle = "By the likeliest class, which a rare one seldom is"
        self._show(scores.confusion(one), "confusion", "Confusion matrix", help, one, subtitle=subtitle)

    def curve(self, one: Validation) -> None:
        title = "ROC curve" if one.metric == "roc_auc" else "Precision against recall"
        help = "The held-out graphs of all folds, taken from the highest probability down. Dashed is chance."
        help += f" It looks for {one.target.name} = {one.classes[one.target.positive]}."
        subtitle = _other_metrics(one)
        self._show(scores.ranking_curve(one), "curve", title, help, one, subtitle=subtitle)

    def scatter(self, one: Validation) -> None:
        def open_graph(event: figures.Event) -> None:
            self.on_graph(event["customdata"])

        help = "Each graph's held-out prediction. The dashed line is a perfect one. Click a dot to open it."
        figure, subtitle = scores.predicted_against_true(one), _other_metrics(one)
        self._show(
            figure, "scatter", "Predicted against true", help, one, subtitle=subtitle, on_click=open_graph
        )

    def worst_misses(self, one: Validation) -> None:
        misses.show_numbers(self.source.data, one.truth, one.predictions, "this model", self.on_graph)

    def of_one_target(self, one: Validation) -> list[Callable[[Validation], None]]:
        """The most telling comes first."""
        if not one.task.is_classes:
            return [self.scatter, self.worst_misses, self.folds]
        if one.task.metric.ranks and len(one.classes) == 2:
            return [self.curve, self.confusion, self.folds]
        return [self.confusion, self.folds]

    def show(self, in_full: bool = True) -> None:
        """The comparison and the most telling other figure. `in_full` adds a row of the others."""
        names = self.result.task.names
        one = self.result if len(names) == 1 else self.result.of_target(shown_target(names))
        panels = self.of_one_target(one)
        left, right = st.columns([1.25, 1], gap="medium")
        with left:
            self.comparison()
        with right:
            if len(names) > 1:
                self.targets()
            else:
                panels.pop(0)(one)
        if in_full:
            target_picker(names)
            for start in range(0, len(panels), 2):
                for column, panel in zip(st.columns([1.25, 1], gap="medium"), panels[start:], strict=False):
                    with column:
                        panel(one)


def _other_metrics(result: Validation) -> str:
    others = [metric for metric in result.task.metrics if metric.name != result.metric]
    scored = [f"{each.title} {each.show(result.score_by(each.name))}" for each in others]
    return capitalized(", ".join(scored))
