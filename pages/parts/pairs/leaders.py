"""The Find pairs page's heatmap and leaderboard, and what was left out."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import streamlit as st

from emp_core import text
from emp_core.features.families import FAMILIES
from emp_core.features.summaries import SUMMARIES
from emp_core.functions.registry import parse, title_of
from emp_core.learn.metrics import METRICS
from emp_core.plots import pairs
from pages.session import navigation, settings
from pages.session.messages import escape
from pages.widgets import figures, tables
from pages.widgets.pickers import DEGREES
from pages.widgets.prediction.take_home import targets_name
from pages.widgets.prediction.why import open_with

if TYPE_CHECKING:
    import pandas as pd

    from emp_core.learn.finder.ranking import PairRanking

_LEAST_HEIGHT = 360
# In pixels, in a window of 1280. Long names first push out the cost, and then narrow the heatmap.
_PAGE_WIDTH, _USUAL_NAMES, _COST_WIDTH, _MOST_FROM_HEATMAP = 950, 308, 56, 90
_LETTER, _PADDING = 6.3, 20
_TABLE_HEIGHT = 316  # the heading and ten rows
_ROW_OF_HEATMAP = 11  # pixels that a function's name needs
_NOVELTY = (
    "The percentage of the pair's Betti grids that neither function shows alone. It says that the two "
    "differ, and not that the difference matters: unrelated noise scores high too."
)


class Measure(NamedTuple):
    title: str
    help: str
    factor: int  # from a score to the number in the table
    decimals: int


def measure_of(ranking: PairRanking) -> Measure:
    if ranking.metric is None:
        return Measure("novelty", _NOVELTY, 100, 1)
    metric = METRICS[ranking.metric]
    help = (
        f"The {metric.title} of a quick model on held-out graphs. {metric.help} It was used to choose, so "
        "the top scores are optimistic."
    )
    if metric.is_percent:
        return Measure(metric.title, help, 100, 1)
    # An error is in the target's units, which may be of any size. It gets three digits.
    best = float(ranking.table["score"].iloc[0])
    decimals = max(0, 2 - math.floor(math.log10(best))) if metric.sign < 0 and best > 0 else 3
    return Measure(metric.title, help, 1, decimals)


def _describe(ranking: PairRanking, row: int) -> str:
    """A row's features, and what its second function gains."""
    candidate, found = ranking.entries[row].candidate, ranking.table.iloc[row]
    degrees = "H₀ and H₁" if len(candidate.degrees) == 2 else DEGREES[candidate.degrees]
    rule = "" if candidate.thresholds == "auto" else f" {candidate.thresholds}"
    words = f"{FAMILIES[candidate.summary].title}, {degrees}, {candidate.resolution}{rule} thresholds"
    if not candidate.cliques:
        words += ", no triangles"
    words += f", about {max(found['seconds'], 0.001):.2g} s"
    if ranking.metric is None or math.isnan(found["gain"]):
        return words
    gain = METRICS[ranking.metric].show_change(found["gain"], found["gain_error"])
    return f"{words}. Gain over one function: {gain}"


def _display(ranking: PairRanking, factor: int) -> pd.DataFrame:
    import pandas as pd

    table = ranking.table
    ranks = zip(table["rank"], table["tied"], strict=True)
    columns = {
        "#": [f"{rank}=" if tied else str(rank) for rank, tied in ranks],
        "First": table["first"].map(lambda name: parse(name).short_title),
        "Second": table["second"].map(lambda name: parse(name).short_title),
        "Score": factor * table["score"],
        "±": factor * table["error"],
        "Gain": factor * table["gain"],
        "Cost": table["seconds"].round(3).clip(0.001),
    }
    return pd.DataFrame(columns).dropna(axis=1, how="all")


def _left_out(ranking: PairRanking) -> None:
    if not ranking.left_out:
        return
    by_reason = defaultdict(list)
    for name, reason in ranking.left_out.items():
        by_reason[reason].append(name)
    is_short = ranking.full_budget > ranking.settings["budget"]
    label = f"{len(ranking.left_out):,} left out"
    with st.popover(f"{label}, some for time" if is_short else label, type="tertiary"):
        if is_short:
            enough = math.ceil(ranking.full_budget)
            st.button(f"Raise the budget to {enough:,} s", on_click=settings.put, kwargs={"p_budget": enough})
        lines = [f"- **{escape(', '.join(names))}**: {escape(why)}" for why, names in by_reason.items()]
        st.markdown("\n".join(lines))


def _name_widths(ranking: PairRanking) -> list[int]:
    longest = [
        max(len(parse(name).short_title) for name in set(ranking.table[side])) for side in ("first", "second")
    ]
    wanted = [_LETTER * letters + _PADDING for letters in longest]
    total = min(max(sum(wanted), _USUAL_NAMES), _USUAL_NAMES + _COST_WIDTH + _MOST_FROM_HEATMAP)
    return [int(total * each / sum(wanted)) for each in wanted]


def _leaderboard(ranking: PairRanking, row: int | None, on_row: Callable[[int], None] | None) -> None:
    number, words, measure = st.column_config.NumberColumn, st.column_config.TextColumn, measure_of(ranking)
    gain = "The lead over the better of the two functions alone: whether the second parameter helps at all."
    digits, table = f".{measure.decimals}f", _display(ranking, measure.factor)
    widths = _name_widths(ranking)
    if sum(widths) > _USUAL_NAMES:
        table = table.drop(columns="Cost")
    columns = {
        "#": words(
            width=40, help="Pairs that cannot be told apart at 95% confidence share a rank, marked =."
        ),
        "First": words(width=widths[0], help="↓ sweeps from high to low."),
        "Second": words(width=widths[1]),
        "Score": number(format=f"%{digits}", width=50, help=measure.help),
        "±": number(format=f"%{digits}", width=46, help="The standard error."),
        "Gain": number(format=f"%+{digits}", width=52, help=f"{gain} Positive is better."),
        "Cost": number(
            format="%g s", width=_COST_WIDTH, help="Estimated seconds for the functions and the features."
        ),
    }
    heading = f"**{text.count(len(ranking.table), 'pair')}, by {measure.title}**"
    if ranking.n_first > 1:
        heading += f" · the first {ranking.n_first:,} are tied"
    with st.container(horizontal=True, vertical_alignment="center", key="leaderboard-heading"):
        st.markdown(heading, width="content")
        if on_row:
            _left_out(ranking)
    tables.show(table, "leaderboard", on_row, row, column_config=columns, height=_TABLE_HEIGHT)


def _chosen_pair(ranking: PairRanking, row: int) -> None:
    """What the pair is, and buttons that open it with its own features on other pages."""
    candidate = ranking.entries[row].candidate
    carried: dict[str, Any] = {"c_degrees": candidate.degrees, "degree": candidate.degrees[-1]}
    carried["c_features"] = FAMILIES[candidate.summary].method.lower()
    if candidate.summary in SUMMARIES:
        carried["summary"] = candidate.summary
    pages = ["bifiltration", "surfaces", "gril"]
    if ranking.metric is not None:
        pages.append("classify")
    found, measure = ranking.table.iloc[row], measure_of(ranking)
    score = METRICS[ranking.metric].show(found["score"]) if ranking.metric else f"{found['score']:.1%}"
    place = f"rank {found['rank']:,}, {measure.title} {score}"
    if ranking.metric is not None:
        place += " (optimistic)"
    st.markdown(f"**{escape(title_of(candidate.functions))}** · {place}  \n:small[{_describe(ranking, row)}]")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Open it in", width="content")
        for page in pages:
            title = navigation.PAGES[page]
            opener = partial(open_with, ranking.transformer(row), page, None, **carried)
            st.button(title, key=f"open-{page}", on_click=opener)


def _height(ranking: PairRanking, reserved: int) -> str:
    least = max(_LEAST_HEIGHT, _ROW_OF_HEATMAP * len(ranking.matrix) + 40)
    return f"min({least + 100}px, {figures.fit(1.0, reserved, least)})"


def show(ranking: PairRanking, row: int | None = None, on_row: Callable[[int], None] | None = None) -> None:
    """Without `on_row` the results are still streaming in, and rows move."""

    def clicked(on_row: Callable[[int], None], event: figures.Event) -> None:
        found = ranking.row_of(*(ranking.matrix.index[round(event[axis])] for axis in "xy"))
        if found is not None:
            on_row(found)

    marked = frozenset() if row is None else ranking.entries[row].candidate.bases
    measure = measure_of(ranking)
    help = f"{measure.help} Brighter is better, and blank pairs do not combine."
    if ranking.metric is not None:
        help += " These scores are before refinement. The diagonal is each function alone."
    targets = ranking.experiment.task.names if ranking.experiment else []
    taken = max(sum(_name_widths(ranking)) - _USUAL_NAMES - _COST_WIDTH, 0) / _PAGE_WIDTH
    left, right = st.columns([0.375 - taken, 0.625 + taken])
    with left:
        figures.show(
            pairs.pair_scores(ranking, marked),
            "pairs",
            "Every pair",
            help=help,
            name=f"{targets_name(targets)} every pair by {measure.title}",
            height=_height(ranking, 330),
            on_click=partial(clicked, on_row) if on_row else None,
        )
    with right, st.container(gap="xxsmall"):
        _leaderboard(ranking, row, on_row)
        if row is not None:
            _chosen_pair(ranking, row)


def show_correlations(ranking: PairRanking, row: int) -> None:
    with st.columns([0.6, 0.4])[0]:
        figures.show(
            pairs.correlations(ranking, ranking.entries[row].candidate.bases),
            "correlations",
            "How the functions correlate",
            help="Spearman's rank correlation, over the nodes for two node functions and otherwise over the "
            "edges. Near 1, a pair is little more than either function alone.",
            height=_height(ranking, 240),
        )
