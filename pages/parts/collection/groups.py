"""Do the groups differ, and where?"""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from emp_core import plots, text
from emp_core.analysis.groups import Groups
from emp_core.analysis.view import Cell
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.functions.suitable import degrees_of
from emp_core.learn.differences.variables import usable_variables
from emp_core.learn.groups import subject_column
from emp_core.plots import stacks, theme
from emp_core.plots.groups import contrast
from pages.parts.collection import features
from pages.session import jobs, navigation, settings, shown
from pages.session.messages import escape
from pages.session.state import Choice
from pages.widgets import figures, group_test, tools
from pages.widgets.frames import Panel
from pages.widgets.pickers import degree_picker

HELP = "whether groups of graphs differ, and in which cells."


def applies(choice: Choice) -> bool:
    return len(choice.data) > 1


def _usable(data: Dataset) -> list[str]:
    return [each.name for each in usable_variables(data)]


def show(choice: Choice, toolbar: DeltaGenerator) -> None:
    columns = jobs.compute("testable", choice.source.key, partial(_usable, choice.data), "Reading the table")
    if not columns:
        raise InputError(
            "These graphs have no column of groups or numbers. Drop a table with a row for each graph on the "
            "Data page."
        )
    with toolbar:
        summary = features.pick(choice)
        by = _question(choice, columns)
    degrees, usual = degrees_of(choice.data, choice.functions, choice.cliques), 1
    try:
        groups = group_test.run(
            choice, group_test.stack_of(choice, summary, settings.chosen("degree", degrees, 1)), by
        )
        usual = groups.clearest_degree
    finally:  # the controls stay while the test runs, or if it fails
        with toolbar:
            degree = degree_picker(degrees, usual)
            with st.popover(
                "More", help="Repeated subjects, permutations, and the pairs that you have tested."
            ):
                _more(choice, by)

    test = groups.test
    shown.tell("Result", " ".join(str(test).splitlines()))
    with st.container(gap="xsmall"):
        st.markdown(f"**{escape(test.headline)}** {escape(' '.join(test.findings))}")
        for note in test.notes:
            st.caption(f":material/info: {escape(note)}")
        _figures(groups, degree)
        st.caption(
            f"{escape(test.description)} Click a cell to see its graphs, and a dot to open that graph."
        )


def _question(choice: Choice, columns: list[str]) -> str:
    help = "A column of the table: two or more groups, or a number."
    by = settings.choose(
        st.selectbox, "Compare by", "by", columns, choice.data.label_column, help=help, width=140
    )
    adjust = group_test.covariates(choice, by)
    if others := [name for name in dict.fromkeys([*columns, *adjust]) if name != by]:
        st.multiselect(
            "Adjust for",
            others,
            placeholder="Nothing",
            help="Columns that could explain a difference, such as age or site. The test then asks what is "
            "left once they are allowed for.",
            width=200,
            **settings.bind("adjust", adjust, group_test.put_covariates),
        )
    return by


def _more(choice: Choice, by: str) -> None:
    usual = subject_column(choice.data, [by])
    settings.choose(
        st.selectbox,
        "Subjects",
        "subjects",
        ["", *choice.data.columns],
        format_func=lambda name: name or f"Automatic: {usual or 'none repeat'}",
        help="The column whose graphs belong together, such as one person's scans. They are permuted as one.",
    )
    settings.choose(
        st.segmented_control,
        "Permutations",
        "permutations",
        group_test.PERMUTATION_COUNTS,
        format_func="{:,}".format,
        help="More of them can show a smaller p.",
    )
    if len(names := group_test.tried(choice, by)) > 1:
        st.caption(f"Tested against {escape(by)} so far: {escape('; '.join(names))}.")
        help = "Only for a new question. The best of several pairs looks better than it is."
        st.button("Start a new count", help=help, on_click=group_test.put_tried, args=(choice, by, []))


def _figures(groups: Groups, degree: int) -> None:
    stack, test = groups.stack, groups.test
    shape = test.significant.shape[1:]
    settings.reset_when((stack.key, groups.by, groups.adjust, degree), "g_cell")
    cell = settings.point("g_cell", groups.strongest_cell(degree), [size - 1 for size in shape])

    def values(cell: Cell) -> Panel:
        p_value = test.cell_p_values[stack.layer(degree), *cell]
        call = partial(plots.group_values, groups, cell=cell, degree=degree)
        return Panel(call, f"This cell: corrected p = {p_value:.2g}", stacks.describe(stack, cell))

    def open_graph(event: figures.Event) -> None:
        navigation.open_page("bifiltration", event["customdata"], cell=stack.grid_cell(cell), view=None)

    held = dict(zip(stack.degrees, test.significant.sum(axis=(1, 2)).tolist(), strict=True))
    here = text.count(held[degree], "cell")
    elsewhere = [f"{size:,} in {theme.DEGREE_NAMES[each]}" for each, size in held.items() if each != degree]
    height, (left, right) = figures.fit(1, 330, 260), st.columns([1.25, 1])
    with left:
        figures.show(
            partial(plots.group_difference, groups, degree=degree),
            "group-difference",
            f"{stacks.layer_name(stack, degree)}: {contrast(test)}",
            subtitle=f"Outlined: {text.listed([f'{here} here', *elsewhere])}",
            help="The difference in each cell, once the covariates are allowed for: green above 0 and purple "
            "below. Outlined cells hold up after correcting for all cells, so that the chance of even one "
            "false outline is 5%. A strong color without an outline may be noise.",
            height=height,
            tool=tools.cell(
                shape, cell, lambda new: settings.put(g_cell=new), lambda new: {"group-values": values(new)}
            ),
            marks={"cell": cell},
        )
    with right:
        figures.show(
            values(cell),
            "group-values",
            help="One dot a graph, with its own value in the chosen cell, not adjusted. A line is a group's "
            "mean. Click a dot to open that graph at this cell.",
            height=height,
            on_click=open_graph,
        )
