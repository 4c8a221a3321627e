"""The product's terms, defined once: the Learn page lists them, and the other pages' help quotes them.

Definitions are plain text, so that they read the same in Markdown and in a figure's help.
"""

from typing import NamedTuple


class Term(NamedTuple):
    title: str
    definition: str


TERMS = {
    "filtration": Term(
        "Filtration",
        "A filtration is a complex that grows with one threshold: each node, edge and triangle enters "
        "when the threshold reaches its value, and stays.",
    ),
    "function": Term(
        "Filtering function",
        "A filtering function gives each node, edge or pair of nodes the value at which it enters. An edge "
        "also waits for both of its ends. A descending function is swept from high to low.",
    ),
    "cliques": Term(
        "Clique complex",
        "The clique complex of a graph fills each triangle as soon as its three edges are in, so a triangle "
        "is never a hole.",
    ),
    "component": Term(
        "Component (H₀)",
        "A component is a connected piece of the complex. H₀ has one dimension for each.",
    ),
    "cycle": Term(
        "Cycle (H₁)",
        "A cycle is a closed loop of edges. H₁ counts independent cycles, or holes: one that triangles fill "
        "counts as none, and two that triangles join count as one.",
    ),
    "cavity": Term(
        "Cavity (H₂)",
        "A cavity is a closed surface of triangles that tetrahedra do not fill, like the inside of a "
        "balloon. H₂ counts the independent ones.",
    ),
    "betti": Term(
        "Betti numbers",
        "The Betti numbers of a complex are β₀, its number of components, and β₁, its number of independent "
        "cycles that triangles do not fill.",
    ),
    "barcode": Term(
        "Barcode",
        "A barcode has one bar for each component or cycle of a filtration, from its birth to its death. "
        "When two merge, the younger one dies. A bar that never dies is endless.",
    ),
    "diagram": Term(
        "Persistence diagram",
        "A persistence diagram draws each bar as the point (birth, death). Long bars lie far from the "
        "diagonal.",
    ),
    "bifiltration": Term(
        "Bifiltration",
        "A bifiltration is a complex that grows with two thresholds, one for each function. A node, edge or "
        "triangle is in once both thresholds have reached its two values.",
    ),
    "grade": Term("Grade", "The grade of a node, edge or triangle is the pair of values at which it enters."),
    "grid": Term(
        "Grid",
        "The grid has one cell for each pair of thresholds, and each cell holds the subcomplex that has "
        "entered by then. Thresholds are fitted on the whole collection, without its labels.",
    ),
    "module": Term(
        "Persistence module",
        "A persistence module is the homology at every pair of thresholds, together with the linear maps "
        "that say what becomes of each class as the thresholds advance. Coefficients are Z/2.",
    ),
    "rank": Term(
        "Rank",
        "The rank from p to a later point q is the number of independent components or cycles at p that are "
        "still there, and still independent, at q.",
    ),
    "bigraded": Term(
        "Bigraded Betti numbers",
        "The bigraded Betti numbers mark the grades where classes are born (generators), where they die or "
        "merge (relations), and where those deaths overlap (syzygies).",
    ),
    "slice": Term(
        "Slice",
        "A slice is the ordinary filtration along one line through a bifiltration, on which neither "
        "threshold goes back. Every slice has a barcode.",
    ),
    "emp": Term(
        "EMP",
        "EMP (effective multidimensional persistence) holds the first function at each of its thresholds, "
        "sweeps the second, summarizes each barcode as a row of numbers, and stacks the rows into a surface.",
    ),
    "order": Term(
        "Order of the functions",
        "The first function picks the slice and the second sweeps it. Swapping them only transposes a Betti "
        "surface, but it changes the other summaries.",
    ),
    "landscape": Term(
        "Landscape",
        "A landscape puts a tent over each bar, half as high as the bar is long, and follows the highest "
        "tent. In H₀, EMP leaves out the oldest endless bar, whose tent would cover all others.",
    ),
    "interval": Term(
        "Interval module",
        "An interval module is the two-parameter bar: one class that lives on a connected region, which "
        "holds every point between any two of its points. Not every module is a sum of these.",
    ),
    "summand": Term(
        "Summand",
        "A summand is a part of a module that never mixes with the rest, and cannot be split further. With "
        "one parameter every summand is a bar. With two it is a region, and one that is no interval holds "
        "several classes at once that cannot be told apart.",
    ),
    "signed": Term(
        "Signed barcode",
        "A signed barcode has a rectangle for each bar, drawn as its diagonal. The rank from p to q is the "
        "number of positive rectangles that hold both points, minus the number of negative ones.",
    ),
    "worm": Term(
        "Worm",
        "A worm is a region around a center that stretches along the antidiagonal, from upper left to lower "
        "right. It grows with its width d.",
    ),
    "ell": Term(
        "Worm length ℓ",
        "A worm of width d reaches ℓ × d from its center along each axis. With ℓ = 1 it is a square, which "
        "sees only ordinary ranks.",
    ),
    "generalized_rank": Term(
        "Generalized rank",
        "The generalized rank over a region is the number of independent components or cycles that live "
        "across all of it: the rank of the map from the module's limit there to its colimit.",
    ),
    "gril": Term(
        "GRIL",
        "GRIL (the generalized rank invariant landscape) gives, for each center and each k, the width λₖ up "
        "to which the generalized rank over the worm stays at least k.",
    ),
    "stability": Term(
        "Stability",
        "A summary is stable if a small change in the grades changes it little. When no grade moves by more "
        "than ε, no GRIL value of the band worm does.",
    ),
    "matching_distance": Term(
        "Matching distance",
        "Every rising line gives each of two modules a barcode. The matching distance is how far bars must "
        "move to turn one barcode into the other, on the line where that is farthest. Flat and steep lines "
        "count for less.",
    ),
    "rips": Term(
        "Rips filtration",
        "The Rips filtration joins two points once the scale reaches their distance, and fills every "
        "triangle.",
    ),
    "codensity": Term(
        "Codensity",
        "The codensity of a point is its mean distance to the 5 nearest other points. It is low in a crowd "
        "and high for an outlier, so sweeping it lets dense points in first.",
    ),
    "degree_rips": Term(
        "Degree-Rips",
        "Degree-Rips keeps, at each scale, the points that have at least k neighbors within that scale. It "
        "sweeps k from high to low, so no estimate of density has to be chosen.",
    ),
    "cross_validation": Term(
        "Cross-validation",
        "Cross-validation splits the graphs into folds, and scores each fold with a model fitted on the "
        "others.",
    ),
    "held_out": Term(
        "Held-out accuracy",
        "A held-out accuracy is measured on graphs that had no part in fitting the model or in choosing the "
        "pair. The best of many scores is not one: it was chosen partly for its luck.",
    ),
}


def define(*terms: str) -> str:
    """The definitions of these keys of `TERMS`, as one paragraph."""
    return " ".join(TERMS[term].definition for term in terms)
