"""Classify: how well the sidebar's pair predicts a column, and whether topology adds anything."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from emp_core.errors import InputError
from emp_core.functions.registry import check_combination, title_of
from emp_core.learn.task import make_task
from pages.parts.classify import history, runs, views
from pages.session import catalog, jobs, navigation, settings, state
from pages.session import runs as saved_runs
from pages.session.background import Job
from pages.session.messages import calm, escape
from pages.widgets.prediction import design, headline, offers

if TYPE_CHECKING:
    from emp_core.learn.evaluation import Evaluation

choice = state.current()
source = choice.source
offered = offers.of(source)


def choose_view(has_result: bool) -> str:
    titles = {"scores": "Scores", "why": "Why it works", "predict": "Predict", "runs": "Runs so far"}
    titles["export"] = "Export"
    view = settings.chosen("c_view", titles)  # a link may ask for one that comes with the run
    if not has_result:
        del titles["why"]
    if not saved_runs.saved("classify"):
        del titles["runs"]
    view = view if view in titles else "scores"
    style: dict[str, Any] = {"format_func": titles.get, "label_visibility": "collapsed", "required": True}
    st.segmented_control("Show", list(titles), **settings.bind("c_view", view), **style)
    return view


def invite(run: runs.Run, button: str) -> None:
    pair, graphs = f"**{escape(title_of(choice.functions))}**", f"these {len(source.data):,} graphs"
    if run.design.targets:
        st.markdown(f"Press **{button}** to see how well {pair} does on {graphs}, beside simpler features.")
        st.button("Not sure of the pair? Find pairs", on_click=navigation.open_page, args=("pairs",))
    elif offered.targets:
        st.info(f"Choose a **Target** above: the column that {pair} should predict for {graphs}.")
    else:
        try:
            make_task(source.data)
        except InputError as reason:
            st.info(escape(reason), icon=":material/info:")
        with st.container(horizontal=True):
            st.button("Try a labeled sample", on_click=catalog.choose_data, args=("cores",))
            st.button("Rank pairs without labels", on_click=navigation.open_page, args=("pairs",))


def follow(job: Job[Evaluation], has_result: bool) -> None:
    """Draw the page again as soon as the job has more to show than it had when this run of the page began."""
    if jobs.follow(job, None if has_result else lambda _: st.rerun()):
        st.rerun()


def show_outcome(job: Job[Evaluation], result: Evaluation | None) -> None:
    """The job's progress, and what can be said so far."""
    if result is None:
        follow(job, has_result=False)
    elif result.has_baselines:
        headline.show_conclusion(result)
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            headline.show_verdict(result)
            with st.container():
                follow(job, has_result=True)


headline.add_style()
with st.container(horizontal=True, vertical_alignment="bottom"):
    recipe, model, trees = runs.controls(choice)
    run = runs.Run(
        source.key, recipe, model, trees, design.choose(source, offered, "c_seed", with_repeats=True)
    )
    check_combination(choice.functions)
    button, doing = ("Evaluate", "Evaluating on") if run.design.is_numbers else ("Classify", "Classifying")
    if st.button(button, key="start", type="primary", disabled=not run.design.targets):
        work, label = partial(run.perform, source), f"{doing} {source.title}"
        saved_runs.start("classify", source, history.given(run), work, label, history.title(run))

with st.container(), calm():
    if run.design.targets and settings.get("c_view", "") != "predict":  # a model describes itself
        design.announce(source, offered, run.design)

job: Job[Evaluation] | None = saved_runs.find("classify", source, history.given(run))
result = (job.result or job.partial) if job else None
with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
    view = choose_view(result is not None)
    if result:
        headline.show(result)
with st.container():
    if job and (view == "scores" or result is None or not result.has_baselines):
        show_outcome(job, result)

if view == "predict":
    views.predict(source, run, result)
elif view == "export":
    views.export(source, run, result)
elif view == "runs":
    history.show()
elif result:
    (views.scores if view == "scores" else views.why_it_works)(source, run, result)
elif job is None or not job.running:
    invite(run, button)
    saved_runs.offer_earlier("classify", source)
