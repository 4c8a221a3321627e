"""Classify: how well the sidebar's pair tells the classes apart, beside two baselines."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from emp_core.errors import InputError
from emp_core.functions.registry import check_combination, title_of
from emp_core.glossary import define
from emp_core.learn import defaults, labels
from emp_core.learn.recipes import describe
from emp_core.plots import scores
from pages.parts.classify import runs
from pages.session import catalog, jobs, navigation, settings, state
from pages.session.messages import escape
from pages.widgets import figures
from pages.widgets.prediction import headline, take_home, why

if TYPE_CHECKING:
    from emp_core.learn.classification import Classification

VIEWS = {"scores": "Scores", "why": "Why it works", "runs": "Runs so far", "export": "Export"}

choice = state.current()
source = choice.source


def show_scores(result: Classification) -> None:
    left, right = st.columns([1.3, 1], gap="medium")
    height = f"min(480px, {figures.fit(1.0, 340, 240)})"
    with left:
        help = f"{define('cross_validation')} Each dot is a fold, and the bar is their mean."
        figures.show(scores.fold_scores(result), "folds", "Accuracy on each fold", help=help, height=height)
    with right:
        help = "Held-out predictions over all folds and repeats. Right ones are on the diagonal."
        figures.show(scores.confusion(result), "confusion", "Confusion matrix", help=help, height=height)


def show_why(result: Classification, run: runs.Run) -> None:
    drawable = {describe(each): each for each in run.recipe.transformers() if hasattr(each, "functions")}
    name = next(iter(drawable))
    if len(drawable) > 1:
        name = settings.choose(
            st.selectbox, "Features", "c_shown", drawable, label_visibility="collapsed", width=480
        )
    why.show(source, drawable[name], result.votes, run.seed, (run.recipe, name), "the model above")


def show_export(result: Classification, run: runs.Run) -> None:
    script = take_home.script_of(source, result)
    with st.container(horizontal=True):
        take_home.script_button(source, script, "classify.py")
        take_home.feature_buttons(source, run.recipe)
    take_home.show_script(source, script)


def show_result(result: Classification, run: runs.Run) -> None:
    headline.show(result, "Accuracy", "The mean over the folds, ± their standard deviation.")
    with st.container(horizontal=True, vertical_alignment="center"):
        view = settings.choose(
            st.segmented_control, "Show", "c_view", VIEWS, format_func=VIEWS.get, label_visibility="collapsed"
        )
        st.caption(headline.verdict(result))
    if view == "runs":
        runs.show_history()
    elif view == "scores":
        show_scores(result)
    else:
        (show_why if view == "why" else show_export)(result, run)


try:
    most_folds, obstacle = labels.most_folds(choice.data), None
except InputError as error:
    most_folds, obstacle = defaults.FOLDS, error

with st.container(horizontal=True, vertical_alignment="bottom"):
    run = runs.controls(choice, most_folds)
    check_combination(choice.functions)
    if st.button("Classify", type="primary", disabled=obstacle is not None):
        jobs.start(
            "classify", run, partial(run.perform, source, runs.history()), f"Classifying {source.title}"
        )

job = jobs.find("classify", run)
if obstacle is not None:
    st.info(escape(obstacle), icon=":material/info:")
    with st.container(horizontal=True):
        st.button("Try a labeled sample", on_click=catalog.choose_data, args=("cores",))
        st.button("Rank pairs without labels", on_click=navigation.open_page, args=("pairs",))
        take_home.feature_buttons(source, run.recipe)
elif result := jobs.follow(job):
    show_result(result, run)
elif job is None or not job.running:
    pair = title_of(choice.functions)
    fewer = f" The smallest class has {most_folds} graphs, so there are no more folds than that."
    st.markdown(
        f"Press **Classify** to see how well **{escape(pair)}** tells the classes of these "
        f"{len(choice.data):,} graphs apart, on {run.folds} held-out folds."
        + fewer
        * (most_folds < defaults.FOLDS)
    )
    with st.container(horizontal=True):
        st.button("Not sure of the pair? Find pairs", on_click=navigation.open_page, args=("pairs",))
        take_home.feature_buttons(source, run.recipe)
    if runs.history():
        st.markdown("**Runs so far**")
        runs.show_history()
