"""The data that the dashboard offers without an upload."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from emp_core.data import hourglass
from emp_core.data.dataset import Dataset
from emp_core.data.loading import load
from emp_core.locations import app_folder, data_folder


@dataclass(frozen=True)
class Sample:
    key: str
    title: str
    description: str
    functions: tuple[str, str] | None  # a pair that shows it well, if one is known
    make: Callable[[], Dataset]

    def load(self) -> Dataset:
        data = self.make()
        data.name = self.title
        return data


def _file(name: str) -> Callable[[], Dataset]:
    return lambda: load(app_folder() / "sample_data" / name)


def _from_networkx(generator: str) -> Dataset:
    import networkx as nx

    return Dataset.from_networkx(getattr(nx, generator)())


def _digits() -> Dataset:
    from sklearn.datasets import load_digits

    from emp_core.data.readers.images import image_graph

    digits = load_digits()
    return Dataset([image_graph(image) for image in digits.images], digits.target)


DEFAULT_SAMPLE = "hills"

BUILT_IN = (
    Sample(
        "hills",
        "Hill villages",
        "Made-up villages with an altitude, and paths with a walking time. The valleys start as separate "
        "components, loops close around the three hills, and the hilltops fill them.",
        ("node:altitude", "edge:minutes"),
        _file("hills.graphml"),
    ),
    Sample(
        "house",
        "House",
        "Five nodes: a square under a triangle. The square is a cycle, and the roof is filled as it closes.",
        ("node:height", "edge:weight"),
        _file("house.graphml"),
    ),
    Sample(
        "wheel",
        "Wheel",
        "A ring of six around a hub. The rim makes a cycle, and the hub with all its spokes fills it.",
        ("degree", "edge:weight"),
        _file("wheel.graphml"),
    ),
    Sample(
        "two_rings",
        "Two rings",
        "Two rings and a bridge. One ring closes early in the first function, and the other in the second.",
        ("node:time", "edge:weight"),
        _file("two_rings.graphml"),
    ),
    Sample(
        "teams",
        "Teams (weighted network)",
        "Made-up counts of messages among four teams: strong ties within a team, and weak ones between.",
        ("degree", "edge:weight:desc"),
        _file("teams.csv"),
    ),
    Sample(
        "cores",
        "Strong cores (labeled collection)",
        "120 made-up networks. The two classes have the same sizes, ages and weights, and differ only in "
        "whether the strong ties join the old or the young. Age with weight tells them apart.",
        ("node:age", "edge:weight"),
        _file("cores.zip"),
    ),
    Sample(
        "subjects",
        "Simulated subjects (groups, ages, sites)",
        "90 simulated people, each with the correlations among 24 regions on a ring. In patients a shortcut "
        "splits the ring in two. Correlations weaken with age and differ by site, and patients are older.",
        ("weighted_degree", "edge:weight:desc"),
        _file("subjects.zip"),
    ),
    Sample(
        "messages",
        "Simulated messages (timed)",
        "16 weeks of simulated messages in six offices. From 18 March, one person in each office writes to "
        "the next, in a ring. Cut it into weeks on the Collection page.",
        ("degree:desc", "edge:count:desc"),
        _file("messages.csv"),
    ),
    Sample(
        "hourglass",
        "HourGlass (labeled collection)",
        "400 graphs rebuilt from the GRIL paper: two rings tied crosswise. The classes differ only in the "
        "order in which the nodes are numbered.",
        hourglass.FUNCTIONS,
        hourglass.hourglass,
    ),
    Sample(
        "karate",
        "Karate club",
        "The 34 members of a club that split in two (Zachary 1977), as networkx ships them.",
        ("degree", "forman_ricci"),
        partial(_from_networkx, "karate_club_graph"),
    ),
    Sample(
        "les_miserables",
        "Les Misérables",
        "The novel's characters, weighted by how often they appear together (Knuth 1993), from networkx.",
        ("degree", "edge:weight:desc"),
        partial(_from_networkx, "les_miserables_graph"),
    ),
    Sample(
        "noisy_circle",
        "Noisy circle (points)",
        "Points near a circle, among outliers. Codensity holds the outliers back, so that the loop lasts.",
        ("codensity", "alpha"),
        _file("noisy_circle.csv"),
    ),
    Sample(
        "two_circles",
        "Two circles (points)",
        "A small, dense circle and a large, sparse one. They differ in both density and scale.",
        ("codensity", "alpha"),
        _file("two_circles.csv"),
    ),
    Sample(
        "circle_and_disk",
        "Circle and disk (points)",
        "Two components, of which only one has a lasting hole.",
        ("codensity", "alpha"),
        _file("circle_and_disk.csv"),
    ),
    Sample(
        "digits",
        "Handwritten digits (images)",
        "1,797 labeled images of 8 × 8 pixels (Alpaydin and Kaynak, UCI), as scikit-learn ships them.",
        ("node:intensity:desc", "node:y"),
        _digits,
    ),
    Sample(
        "complex",
        "Two holes (imported complex)",
        "A complex in RIVET's format, with its own grades. Two holes open, and are filled later.",
        ("grade:x", "grade:y"),
        _file("two_holes.rivet.txt"),
    ),
)


def tu_key(path: Path) -> str:
    return f"tu:{path.stem}"


def samples() -> dict[str, Sample]:
    """The built-in samples, and then the TU zips in the data folder, by key."""
    downloaded = [
        Sample(
            tu_key(path),
            path.stem,
            "A zip in the server's data folder. If it is from TUDataset (Morris et al. 2020), that "
            "credits its makers.",
            None,
            partial(load, path),
        )
        for path in sorted(data_folder().glob("[!.]*.zip"))
    ]
    return {sample.key: sample for sample in (*BUILT_IN, *downloaded)}
