"""The map: one point for each graph."""

from streamlit.delta_generator import DeltaGenerator

from emp_core.features.families import FAMILIES
from emp_core.plots import explanations
from pages.session import jobs, navigation
from pages.session.state import Choice
from pages.widgets import figures

HELP = "one point for each graph, near those with similar features."


def applies(choice: Choice) -> bool:
    return len(choice.data) > 1


def show(choice: Choice, toolbar: DeltaGenerator) -> None:
    from emp_core.learn.explanation import explain

    features = FAMILIES["betti"].transformer(
        choice.functions, resolution=choice.resolution, thresholds=choice.thresholds, cliques=choice.cliques
    )
    why = jobs.compute("map", choice.key, lambda: explain(choice.data, features), "Placing the graphs")
    figures.show(
        explanations.graph_map(why),
        "map",
        "Map of the graphs",
        on_click=lambda event: navigation.open_page("bifiltration", event["customdata"]),
    )
