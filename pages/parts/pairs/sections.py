"""What the Find pairs page shows under its leaderboard: the whole model, why a pair works, and downloads."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from emp_core import text
from pages.parts.pairs import leaders
from pages.session import navigation
from pages.session.source import Source
from pages.widgets import downloads
from pages.widgets.prediction import new_graphs, results, take_home, why
from pages.widgets.prediction.design import Design

if TYPE_CHECKING:
    from emp_core.learn.finder.ranking import PairRanking
    from emp_core.learn.validation import Validation


def _title(source: Source, design: Design) -> str:
    return f"{source.title} {take_home.targets_name(design.targets)}"


def all_pairs(source: Source, nested: Validation) -> None:
    st.subheader("All pairs together", anchor=False)
    open_graph = partial(navigation.open_page, "bifiltration")
    results.Panels(source, nested, "all pairs", open_graph).show(in_full=False)


def why_it_works(source: Source, design: Design, ranking: PairRanking, row: int) -> None:
    st.subheader("Why the chosen pair works", anchor=False)
    entry = ranking.entries[row]
    features = why.Features(
        ranking.transformer(row), entry.candidate, take_home.name_of(entry.candidate.recipe)
    )
    # The leaderboard keeps each graph's prediction for the first target only.
    is_first = results.shown_target(design.targets) == design.targets[0]
    why.show(source, design, features, entry.predicted if is_first else None, "this pair's quick model")


def predict(source: Source, design: Design, ranking: PairRanking) -> None:
    assert ranking.nested is not None
    st.subheader("Predict new graphs", anchor=False)
    given = ranking.settings | {"functions": list(ranking.matrix.index)}
    title = f"{_title(source, design)} all pairs"
    new_graphs.show(new_graphs.Fittable(source, given, title, ranking.nested, ranking.fit))


def export(source: Source, design: Design, ranking: PairRanking, row: int) -> None:
    st.subheader("Take it home", anchor=False)
    script, title = take_home.script_of(source, ranking) if ranking.nested else None, _title(source, design)
    with st.container(horizontal=True):
        name = downloads.file_name(title, f"pairs_by_{ranking.measure}.csv")
        help = f"Every row and column. The score is the {leaders.measure_of(ranking).title}."
        downloads.button("Leaderboard (CSV)", partial(text.to_csv, ranking.table), name, help)
        take_home.feature_buttons(source, ranking.entries[row].candidate.recipe, design.targets)
        if script:
            take_home.script_button(script, downloads.file_name(title, "find_pairs.py"))
    if script:
        about = "The features and the grid are those of the chosen pair. The script repeats the whole search."
        take_home.show_script(source, script, about)
