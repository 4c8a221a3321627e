"""Find pairs: every usable pair of functions, ranked, and an honest estimate for the choice."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from emp_core import text
from emp_core.functions.registry import title_of
from emp_core.learn import defaults
from pages.parts.pairs import leaders
from pages.session import jobs, navigation, settings, state
from pages.session.background import publish
from pages.session.messages import calm, escape
from pages.session.source import Source
from pages.widgets import downloads
from pages.widgets.prediction import headline, take_home, why

if TYPE_CHECKING:
    from emp_core.learn.finder.ranking import PairRanking

NESTED = (
    "The whole search is run again inside each training fold, and a forest on that fold's leading pairs and "
    "the graphs' sizes is scored on the rest. ± is the standard deviation over the folds."
)

source = state.current().source


def search(source: Source, seed: int, budget: int) -> PairRanking:
    from emp_core.learn.finder.pairs import rank_pairs

    return rank_pairs(source.data, seed, budget=budget, on_update=publish)


def show_streaming(ranking: PairRanking) -> None:
    if ranking.is_refined:  # the table is final, so the page can show it in full while the estimate runs
        st.rerun()
    if ranking.entries:
        leaders.show(ranking)


def show_chosen(ranking: PairRanking, row: int) -> None:
    candidate = ranking.entries[row].candidate
    is_gril = candidate.summary == "gril"
    carried: dict[str, Any] = {"c_features": "gril" if is_gril else "emp", "c_degrees": candidate.degrees}
    carried |= {"degree": candidate.degrees[-1]} | ({} if is_gril else {"summary": candidate.summary})
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        pair = title_of(candidate.functions)
        st.markdown(
            f"**{escape(pair)}**  \n:small[{leaders.describe(candidate)}{leaders.gain(ranking, row)}]",
            width="stretch",
        )
        for page in ["bifiltration", "surfaces", "gril"] + ["classify"] * (ranking.measure != "novelty"):
            title = navigation.PAGES[page]
            opener = partial(why.open_with, ranking.transformer(row), page, None, **carried)
            st.button(title, key=f"open-{page}", help=f"Open this pair on the {title} page.", on_click=opener)


def show_export(ranking: PairRanking, row: int) -> None:
    script = take_home.script_of(source, ranking) if ranking.nested else None
    st.subheader("Take it home", anchor=False)
    with st.container(horizontal=True):
        name = downloads.file_name(source.title, "pairs.csv")
        downloads.button(
            "Leaderboard (CSV)", partial(text.to_csv, ranking.table), name, "Every row and column."
        )
        take_home.feature_buttons(source, ranking.entries[row].candidate.recipe)
        if script:
            take_home.script_button(source, script, "pairs.py")
    if script:
        about = "The features are those of the chosen pair. The script's pipeline has all the leading ones."
        take_home.show_script(source, script, about)


def show_ranking(ranking: PairRanking, seed: int) -> None:
    def choose(row: int) -> None:
        first, second = ranking.entries[row].candidate.functions
        settings.put(p_row=row, first=first, second=second)

    row = settings.bounded("p_row", 0, 0, len(ranking.entries) - 1)
    entry = ranking.entries[row]
    leaders.show(ranking, row, choose)
    show_chosen(ranking, row)
    if entry.predicted is None:
        leaders.show_correlations(ranking, row)
    else:
        st.subheader("Why it works", anchor=False)
        with calm():
            why.show(
                source,
                ranking.transformer(row),
                entry.predicted,
                seed,
                entry.candidate,
                "this pair's quick model",
            )
    show_export(ranking, row)


with st.container(horizontal=True, vertical_alignment="bottom"):
    button = st.container(width="content")
    help = "Estimated seconds for costly functions, such as power filtrations. Cheap ones are always tried."
    budget = settings.number(
        st.number_input,
        "Budget (s)",
        "p_budget",
        int(defaults.BUDGET),
        0,
        86_400,
        step=30,
        help=help,
        width=105,
    )
    help = "The same data, budget and seed give the same result."
    seed = settings.number(st.number_input, "Seed", "p_seed", 0, 0, 10**6, help=help, width=75)
    key = (source.key, budget, seed)
    if button.button("Find pairs", type="primary"):
        jobs.start("pairs", key, partial(search, source, seed, budget), f"Finding pairs in {source.title}")
    beside = st.container(width="stretch", horizontal_alignment="right")

settings.reset_when(key, "p_row")
job = jobs.find("pairs", key)
if job is None:
    own = sum(name.startswith(("node:", "edge:")) for name in source.usable)
    attributes = f", {own:,} of them its own attributes" * (own > 0)
    st.markdown(
        f"Which two functions say most about **{escape(source.title)}**? "
        f"It has {text.count(len(source.usable), 'usable function')}{attributes}. "
        "Press **Find pairs** to:\n\n"
        + (
            "1. score every pair by how much it shows that neither function shows alone;\n"
            "2. see how the functions correlate. (With class labels, pairs are ranked by accuracy.)"
            if source.data.labels is None
            else "1. score every pair by how well it tells the classes apart;\n"
            "2. refine the leaders over order, direction, summary, degree and grid;\n"
            "3. repeat that choice inside each training fold, for an accuracy that you can report."
        )
    )
    st.caption("The search goes on if you switch pages or reload. Starting another one stops it.")
else:
    is_streaming = job.running and not (job.partial and job.partial.is_refined)
    ranking = jobs.follow(job, show_streaming if is_streaming else None) or job.partial
    if ranking and ranking.entries and not is_streaming:
        if ranking.nested:
            with beside:
                headline.show(ranking.nested, "Held-out accuracy", NESTED)
        if not job.running:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                notes = [headline.verdict(ranking.nested)] if ranking.nested else map(escape, ranking.notes)
                st.caption(" ".join([*notes, "Click a pair to choose it for every page."]), width="stretch")
                leaders.show_left_out(ranking)
        show_ranking(ranking, seed)
