"""The Classify page's views of a run. Predict and Export have something to offer before it too."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import streamlit as st

from emp_core.learn.recipes import describe
from pages.parts.classify import history
from pages.parts.classify.runs import Run
from pages.session import navigation, settings
from pages.session.source import Source
from pages.widgets.downloads import file_name
from pages.widgets.prediction import new_graphs, results, take_home, why

if TYPE_CHECKING:
    from emp_core.learn.evaluation import Evaluation


def _title(source: Source, run: Run) -> str:
    return f"{source.title} {take_home.targets_name(run.design.targets)} {take_home.name_of(run.recipe)}"


def scores(source: Source, run: Run, result: Evaluation) -> None:
    def open_graph(graph: int) -> None:
        navigation.open_page("bifiltration", graph)

    results.Panels(source, result, take_home.name_of(run.recipe), open_graph, result.has_baselines).show()


def why_it_works(source: Source, run: Run, result: Evaluation) -> None:
    drawable = {describe(each): each for each in run.recipe.transformers() if hasattr(each, "functions")}
    name = next(iter(drawable))
    if len(drawable) > 1:
        name = settings.choose(
            st.selectbox, "Features", "c_shown", drawable, label_visibility="collapsed", width=480
        )
    transformer = drawable[name]
    alone = replace(run.recipe, pairs=(tuple(transformer.functions),), summaries=(transformer.family,))
    features = why.Features(transformer, (run.recipe, name), take_home.name_of(alone))
    one = result.of_target(results.shown_target(run.design.targets))
    why.show(
        source, run.design, features, one.votes if one.task.is_classes else one.predictions, "this model"
    )


def predict(source: Source, run: Run, result: Evaluation | None) -> None:
    fittable = None
    if result is not None:
        models = {"run": "This run's model", "saved": "A saved model"}
        used = settings.choose(
            st.radio,
            "Model to use",
            "c_predictor",
            models,
            format_func=models.get,
            label_visibility="collapsed",
            horizontal=True,
        )
        if used == "run":
            fittable = new_graphs.Fittable(
                source, history.given(run), _title(source, run), result, result.fit
            )
    new_graphs.show(fittable)


def export(source: Source, run: Run, result: Evaluation | None) -> None:
    script = take_home.script_of(source, result) if result else None
    with st.container(horizontal=True):
        if script:
            take_home.script_button(script, file_name(_title(source, run), "classify.py"))
        take_home.feature_buttons(source, run.recipe, run.design.targets)
    if script:
        take_home.show_script(source, script)
