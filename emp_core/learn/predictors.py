"""The names of what is compared on the folds, and how to speak of each. Nothing heavy is imported."""

from typing import NamedTuple


class Predictor(NamedTuple):
    title: str  # in a table or a figure
    phrase: str  # in a sentence
    help: str


TRIVIAL = ("majority", "mean", "median")
USUAL = ("morgan", "edges", "pixels", "weisfeiler_lehman")

# From the simplest to the richest. `alone:NAME` stands where `alone` does.
PREDICTORS = {
    "majority": Predictor(
        "Majority class", "always naming the commonest class", "The training graphs' commonest class."
    ),
    "mean": Predictor("Mean", "always guessing the mean", "The training graphs' mean."),
    "median": Predictor("Median", "always guessing the median", "The training graphs' median."),
    "size_only": Predictor("Size only", "size alone", "A model of just the numbers of nodes and edges."),
    "counts": Predictor(
        "Counts on the grid",
        "plain counts of nodes and edges on the same grid",
        "The numbers of nodes and edges at each cell of the same grid: the functions without the topology.",
    ),
    "alone": Predictor("Best function alone", "one function alone", "One filtration in the place of two."),
    "morgan": Predictor(
        "Morgan fingerprints", "Morgan fingerprints", "Counts of atoms' surroundings up to two bonds away."
    ),
    "edges": Predictor("The edges themselves", "the edges themselves", "A column for each pair of nodes."),
    "pixels": Predictor("The pixels themselves", "the pixels themselves", "A column for each pixel."),
    "weisfeiler_lehman": Predictor(
        "Weisfeiler-Lehman",
        "Weisfeiler-Lehman features",
        "Counts of the nodes' labeled surroundings, up to three steps away.",
    ),
    "best_pair": Predictor("Best pair", "the best pair", "The pair that each training fold ranks first."),
    "model": Predictor("Topology", "topology", "The topological features of this run."),
    "combined": Predictor(
        "Topology + usual features",
        "both together",
        "The mean of the predictions of topology and of the field's usual features.",
    ),
}


def predictor(name: str) -> Predictor:
    kind, _, function = name.partition(":")
    if function:
        return Predictor(f"{function} alone", f"{function} alone", PREDICTORS[kind].help)
    return PREDICTORS[kind]


def in_order(names: list[str]) -> list[str]:
    return sorted(names, key=lambda name: list(PREDICTORS).index(name.partition(":")[0]))
