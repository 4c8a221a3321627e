"""The Find pairs page's heatmap and leaderboard, and what was left out."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from emp_core import text
from emp_core.features.summaries import SUMMARY_TITLES
from emp_core.functions.registry import parse
from emp_core.plots import scores
from pages.session import settings
from pages.widgets import figures
from pages.widgets.pickers import DEGREES
from pages.widgets.prediction import tables

if TYPE_CHECKING:
    import pandas as pd

    from emp_core.learn.finder.candidates import Candidate
    from emp_core.learn.finder.ranking import PairRanking

HEIGHT = figures.fit(1.0, 345, 300)
MEASURES = {
    "accuracy": "The accuracy in percent, with its standard error, of a quick model that predicts each graph "
    "from all others. It was used to choose, so the top scores are optimistic.",
    "novelty": "The percentage of the pair's Betti grids that neither function shows alone. It says that the "
    "two differ, and not that the difference matters: unrelated noise scores high too.",
}


def _short(name: str) -> str:
    return parse(name).short_title


def gain(ranking: PairRanking, row: int) -> str:
    points, error = 100 * ranking.table.loc[row, ["gain", "gain_error"]].astype(float)
    return "" if math.isnan(points) else f". Gain over one function: {points:+.1f} ± {error:.1f}"


def describe(candidate: Candidate) -> str:
    degrees = "H₀ and H₁" if len(candidate.degrees) == 2 else DEGREES[candidate.degrees]
    rule = "" if candidate.thresholds == "auto" else f" {candidate.thresholds}"
    return f"{SUMMARY_TITLES[candidate.summary]}, {degrees}, {candidate.resolution}{rule} thresholds"


def _display(ranking: PairRanking) -> pd.DataFrame:
    import pandas as pd

    table = ranking.table
    columns = {
        "#": [f"{rank}{'=' * tied}" for rank, tied in zip(table["rank"], table["tied"], strict=True)],
        "First": table["first"].map(_short),
        "Second": table["second"].map(_short),
        "Score": 100 * table["score"],
        "±": 100 * table["error"],
        "Gain": 100 * table["gain"],
        "Cost": table["seconds"],
        "Features": [describe(entry.candidate) for entry in ranking.entries],
    }
    if ranking.measure == "novelty":  # nothing is refined, so all rows have the same features
        del columns["Features"]
    return pd.DataFrame(columns).dropna(axis=1, how="all")


def _leaderboard(ranking: PairRanking, on_row: Callable[[int], None] | None) -> None:
    number, words = st.column_config.NumberColumn, st.column_config.TextColumn
    gain = "Points over the better of the two functions alone: whether the second parameter helps at all."
    columns = {
        "#": words(
            width=42, help="Pairs that cannot be told apart at 95% confidence share a rank, marked =."
        ),
        "First": words(width=132),
        "Second": words(width=132),
        "Score": number(format="%.1f", width=52, help=MEASURES.get(ranking.measure, MEASURES["accuracy"])),
        "±": number(format="%.1f", width=40, help="The standard error."),
        "Gain": number(format="%+.1f", width=52, help=gain),
        "Cost": number(format="%g s", width=64, help="Estimated seconds for the functions and the features."),
    }
    ties = f" · the first {ranking.n_first:,} are tied" * (ranking.n_first > 1)
    st.markdown(f"**{text.count(len(ranking.table), 'pair')}, by {ranking.measure}**{ties}")
    tables.show(_display(ranking), "leaderboard", on_row, column_config=columns, height="stretch")


def show(ranking: PairRanking, row: int | None = None, on_row: Callable[[int], None] | None = None) -> None:
    """Without `on_row` the results are still streaming in, and rows move."""

    def clicked(on_row: Callable[[int], None], event: figures.Event) -> None:
        found = ranking.row_of(*(ranking.matrix.index[round(event[axis])] for axis in "xy"))
        if found is not None:
            on_row(found)

    marked = frozenset() if row is None else ranking.entries[row].candidate.bases
    on_click = partial(clicked, on_row) if on_row else None
    left, right = st.columns([0.44, 0.56])
    with left:
        alone = " The diagonal is each function alone." * (ranking.measure != "novelty")
        measure = MEASURES.get(ranking.measure, MEASURES["accuracy"])
        help = f"{measure} These are before refinement.{alone} Blank pairs do not combine."
        figure = scores.pair_scores(ranking, marked)
        figures.show(figure, "pairs", "Every pair", help=help, height=HEIGHT, on_click=on_click)
    with right, st.container(gap="xxsmall", height="stretch"):
        _leaderboard(ranking, on_row)


def show_correlations(ranking: PairRanking, row: int) -> None:
    with st.columns([0.6, 0.4])[0]:
        figures.show(
            scores.correlations(ranking, ranking.entries[row].candidate.bases),
            "correlations",
            "How the functions correlate",
            help="Spearman's rank correlation, over the nodes for two node functions and otherwise over the "
            "edges. Near 1, a pair is little more than either function alone.",
            height=figures.fit(1.0, 240, 300),
        )


def show_left_out(ranking: PairRanking) -> None:
    import pandas as pd

    if not ranking.left_out:
        return
    is_short = ranking.full_budget > ranking.settings["budget"]
    with st.popover(f"{len(ranking.left_out):,} left out" + ", some for time" * is_short):
        table = pd.DataFrame(ranking.left_out.items(), columns=["Function", "Why it is left out"])
        tables.show(table, "left-out", width=620)
        if is_short:
            enough = math.ceil(ranking.full_budget)
            st.button(f"Raise the budget to {enough:,} s", on_click=settings.put, kwargs={"p_budget": enough})
