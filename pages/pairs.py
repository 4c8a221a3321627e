"""Find pairs: every usable pair of functions, ranked, and an honest score for a model over all of them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from emp_core import text
from emp_core.functions.registry import parse
from emp_core.learn import defaults
from pages.parts.pairs import leaders, sections
from pages.session import functions, jobs, runs, settings, state
from pages.session.background import Job, publish
from pages.session.messages import calm, escape
from pages.session.source import Source
from pages.widgets.prediction import design, headline, offers
from pages.widgets.prediction.design import Design
from pages.widgets.prediction.take_home import targets_name

if TYPE_CHECKING:
    from emp_core.learn.finder.ranking import PairRanking

NESTED = "One model over all the pairs, with every choice made again inside each training fold."

source = state.current().source
offered = offers.of(source)


def search(source: Source, chosen: Design, budget: int, added: tuple[str, ...]) -> PairRanking:
    from emp_core.learn.finder.pairs import rank_pairs

    return rank_pairs(source.data, **chosen.arguments, also=added, budget=budget, on_update=publish)


def choose_design() -> Design:
    """As in the library, labels whose classes are too small to learn leave a ranking by novelty."""
    from emp_core.learn.finder.pairs import why_there_is_no_target

    chosen = design.choose(source, offered, "p_seed")
    is_about_labels = chosen.targets == (source.data.label_column,) and not chosen.is_numbers
    return Design() if is_about_labels and why_there_is_no_target(source.data) else chosen


def choose_budget() -> int:
    help = "Estimated seconds for costly functions, such as power filtrations. Cheap ones are always tried."
    usual = int(defaults.BUDGET)
    return settings.number(
        st.number_input, "Budget (s)", "p_budget", usual, 0, 86_400, step=30, help=help, width=100
    )


def _titles(names: Iterable[str]) -> str:
    return ", ".join(parse(name).title for name in names)


def invite(chosen: Design) -> None:
    usable = text.count(len(source.usable), "usable function")
    if own := sum(name.startswith(("node:", "edge:")) for name in source.usable):
        usable += f", {own:,} of them its own attributes"
    if added := functions.added(source):
        usable += f", and you added {escape(_titles(added))}"
    if chosen.targets:
        steps = (
            "1. score every pair by how well it predicts the target;\n"
            "2. refine the leaders over order, direction, summary, degree and grid;\n"
            "3. test a model over all pairs beside simpler features, for a score that you can report."
        )
    else:
        steps = (
            "1. score every pair by how much it shows that neither function shows alone;\n"
            "2. see how the functions correlate."
        )
    if offered.targets and not chosen.targets:
        advice = "Choose a **Target** above, to rank the pairs by how well they predict it."
        if offered.usual_target:
            advice = f"A class of {escape(offered.usual_target)} has too few graphs to learn from."
        st.info(advice)
    press = "Press" if chosen.targets else "With no target, press"
    st.markdown(
        f"Which two functions say most about **{escape(source.title)}**? It has {usable}. "
        f"{press} **Find pairs** to:\n\n{steps}"
    )
    st.caption("The search goes on if you switch pages or close the tab. Starting another one stops it.")


def show_streaming(ranking: PairRanking) -> None:
    if ranking.is_refined:  # the table is final, so the page can show it in full while the estimate runs
        st.rerun()
    if ranking.entries:
        leaders.show(ranking)


def show_outcome(ranking: PairRanking) -> None:
    if ranking.nested:
        headline.show_conclusion(ranking.nested)
    elif ranking.metric is None:
        st.caption(escape(" ".join(ranking.notes)))
    # Formulas are no part of the job's key: trying one in the sidebar must not hide a finished search.
    tried = {*ranking.matrix.index, *ranking.left_out}
    if untried := [name for name in functions.added(source) if name not in tried]:
        st.caption(f"Press **Find pairs** again to include {escape(_titles(untried))}.")


def show_ranking(ranking: PairRanking, chosen: Design) -> None:
    def choose(row: int) -> None:
        first, second = ranking.entries[row].candidate.functions
        settings.put(p_row=row, first=first, second=second)

    row = settings.bounded("p_row", 0, 0, len(ranking.entries) - 1)
    leaders.show(ranking, row, choose)
    with st.container():
        if ranking.nested:
            sections.all_pairs(source, ranking.nested)
    with st.container(), calm():
        if chosen.targets:
            sections.why_it_works(source, chosen, ranking, row)
        else:
            leaders.show_correlations(ranking, row)
    if ranking.nested:
        sections.predict(source, chosen, ranking)
    sections.export(source, chosen, ranking, row)


headline.add_style()
with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
    with st.container(horizontal=True, vertical_alignment="bottom", width="content", gap="xsmall"):
        is_pressed = st.button("Find pairs", type="primary")
        chosen, budget = choose_design(), choose_budget()
    given = asdict(chosen) | {"budget": budget}
    if is_pressed:
        work = partial(search, source, chosen, budget, functions.added(source))
        settings.put(p_row=None)
        title = targets_name(chosen.targets) or "By novelty"
        runs.start("pairs", source, given, work, f"Finding pairs in {source.title}", title)
    job: Job[PairRanking] | None = runs.find("pairs", source, given)
    beside = st.container(width="content")

with st.container(), calm():
    if chosen.targets:
        design.announce(source, offered, chosen)

settings.reset_when((source.key, chosen, budget), "p_row")
if job is None:
    invite(chosen)
    runs.offer_earlier("pairs", source)
else:
    is_streaming = job.running and not (job.partial and job.partial.is_refined)
    with st.container():
        finished = jobs.follow(job, show_streaming if is_streaming else None)
        ranking = finished or (None if is_streaming else job.partial)
        if ranking and ranking.entries and not job.running:
            show_outcome(ranking)
    if finished and finished.nested:
        with beside:
            headline.show(finished.nested, ", all pairs", NESTED)
    if ranking and ranking.entries:
        show_ranking(ranking, chosen)
