"""Write the files in this folder. All of them are made up, from fixed seeds.

Run from the project's root: python -m sample_data.make_samples
"""

import itertools
import math
import sys
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np

from emp_core.data.shapes import circle, disk

# Rows of a triangular lattice: three hills of 800 to 1,000 metres, with valleys and passes between.
ALTITUDES = [
    [100, 200, 400, 500, 300, 100],
    [200, 800, 300, 500, 900, 200],
    [100, 300, 200, 600, 400, 400],
    [500, 600, 1000, 700, 300, 100],
    [200, 100, 400, 300, 200, 200],
]


def hills() -> nx.Graph:
    rng = np.random.default_rng(0)
    graph = nx.Graph()
    for row, altitudes in enumerate(ALTITUDES):
        for column, altitude in enumerate(altitudes):
            place = {"x": column + row % 2 / 2, "y": round(-row * math.sqrt(0.75), 3)}
            graph.add_node(f"{'ABCDE'[row]}{column + 1}", altitude=altitude, **place)
    for (u, a), (v, b) in itertools.combinations(graph.nodes(data=True), 2):
        if math.hypot(a["x"] - b["x"], a["y"] - b["y"]) < 1.1:
            climb = abs(a["altitude"] - b["altitude"]) // 100
            graph.add_edge(u, v, minutes=5 * (1 + climb + int(rng.integers(2))))
    return graph


def tiny(attribute: str, nodes: dict[str, tuple[float, float, int]], edges: str) -> nx.Graph:
    """Nodes as name: (x, y, value), and edges as words such as ab3: from a to b, with weight 3."""
    graph = nx.Graph()
    for name, (x, y, value) in nodes.items():
        graph.add_node(name, **{attribute: value, "x": round(float(x), 3), "y": round(float(y), 3)})
    graph.add_weighted_edges_from((u, v, int(weight)) for u, v, weight in edges.split())
    return graph


def house() -> nx.Graph:
    nodes = {"a": (0, 0, 1), "b": (2, 0, 1), "c": (2, 2, 2), "d": (0, 2, 2), "e": (1, 3.2, 3)}
    return tiny("height", nodes, "ab1 bc2 ad2 cd4 ce1 de3")


def wheel() -> nx.Graph:
    rim = {
        n: (math.cos(i * math.pi / 3), math.sin(i * math.pi / 3), 1 + i % 2) for i, n in enumerate("abcdef")
    }
    return tiny("time", rim | {"h": (0, 0, 3)}, "ab1 bc1 cd2 de1 ef1 fa2 ha3 hb4 hc3 hd4 he3 hf4")


def two_rings() -> nx.Graph:
    left = {"a": (0, 1, 1), "b": (1, 2, 1), "c": (2, 1, 2), "d": (1, 0, 1)}
    right = {"e": (3, 1, 2), "f": (4, 2, 3), "g": (5, 1, 4), "h": (4, 0, 3)}
    return tiny("time", left | right, "ab1 bc2 cd3 da4 ce3 ef1 fg1 gh2 he1")


def teams() -> str:
    rng = np.random.default_rng(1)
    people = [(team, i) for team in ("design", "sales", "support", "lab") for i in range(1, 10)]
    rows = ["source,target,weight"]
    for (team, i), (other, j) in itertools.combinations(people, 2):
        if rng.random() < (0.5 if team == other else 0.03):
            rows.append(f"{team}{i},{other}{j},{1 + rng.poisson(12 if team == other else 2)}")
    return "\n".join(rows) + "\n"


def core(rng: np.random.Generator, old_are_strong: bool) -> nx.Graph:
    """Structure, ages and weights are drawn alike in both classes. Only their coupling differs."""
    graph = nx.connected_watts_strogatz_graph(
        int(rng.integers(18, 27)), 4, 0.3, seed=int(rng.integers(2**31))
    )
    for node in graph:
        graph.nodes[node].update(age=int(rng.integers(18, 80)), height=int(rng.normal(170, 9)))
    ages = np.array([graph.nodes[u]["age"] + graph.nodes[v]["age"] for u, v in graph.edges])
    pull = (ages if old_are_strong else -ages) + rng.normal(0, 40, len(ages))
    weights = np.sort(rng.integers(1, 21, len(ages)))[np.argsort(np.argsort(pull))]
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights.tolist(), strict=True)), "weight")
    return graph


def write_cores(path: Path) -> None:
    rng = np.random.default_rng(2)
    with zipfile.ZipFile(path, "w") as archive:
        for label, number in itertools.product(("old core", "young core"), range(1, 61)):
            entry = zipfile.ZipInfo(f"{label}/{label.split()[0]}{number}.graphml")
            archive.writestr(entry, graphml(core(rng, label == "old core")), zipfile.ZIP_DEFLATED)


REGIONS = 24
SITE_SIGNALS = {"north": 0.0, "south": 0.45, "west": 0.2}  # how much of one signal all regions pick up


def correlations(rng: np.random.Generator, is_patient: bool, age: int, site: str) -> np.ndarray:
    """Regions on a ring mix their neighbors' signals, and reach less far with age.

    In patients two opposite regions share a signal as well, which splits the ring's one cycle in two.
    """
    steps = np.abs(np.arange(REGIONS) - np.arange(REGIONS)[:, None])
    reach = 1.9 - 0.01 * age + rng.normal(0, 0.08)
    mixing = np.exp(-np.minimum(steps, REGIONS - steps) / reach)
    shortcut = np.zeros(REGIONS)
    shortcut[[0, REGIONS // 2]] = rng.normal(1.1, 0.2) if is_patient else 0
    mixing = np.column_stack([mixing, shortcut, np.full(REGIONS, SITE_SIGNALS[site])])
    signals = mixing @ rng.normal(size=(mixing.shape[1], 400))
    return np.corrcoef(signals + rng.normal(0, 0.4, signals.shape))


def write_subjects(path: Path) -> None:
    """Patients are older than controls, so a comparison has to adjust for age."""
    rng = np.random.default_rng(4)
    files, rows = {}, ["subject,group,age,site"]
    for number in range(1, 91):
        group, site = str(rng.choice(["control", "patient"])), str(rng.choice(list(SITE_SIGNALS)))
        age = int(rng.integers(28, 76) if group == "patient" else rng.integers(20, 68))
        matrix = correlations(rng, group == "patient", age, site)
        files[f"s{number:02}.csv"] = [
            ",".join(f"{value + 0.0:g}" for value in row) for row in matrix.round(2)
        ]
        rows.append(f"s{number:02},{group},{age},{site}")
    with zipfile.ZipFile(path, "w") as archive:
        for name, lines in (files | {"subjects.csv": rows}).items():
            archive.writestr(zipfile.ZipInfo(name), "\n".join(lines) + "\n", zipfile.ZIP_DEFLATED)


def messages() -> str:
    """Six offices write within themselves. From the week of 18 March, one person in each joins a ring."""
    rng, names = np.random.default_rng(5), ["Ada", "Ben", "Cleo", "Dev", "Eva", "Finn"]
    people = [[name, *(f"{name[0]}{number}" for number in range(1, 6))] for name in names]
    opening, rows = np.datetime64("2024-01-08T00:00"), []
    for week in range(16):
        pairs = [rng.choice(office, 2, replace=False) for office in people for _ in range(12)]
        pairs += [[rng.choice(people[each]) for each in rng.choice(6, 2, replace=False)] for _ in range(4)]
        pairs += [pair for pair in zip(names, np.roll(names, 1), strict=True) for _ in range(4)] * (
            week >= 10
        )
        pairs += [rng.choice(office, 2, replace=False) for office in people for _ in range(4)] * (week < 10)
        minutes = week * 10_080 + rng.integers(10_080, size=len(pairs))
        rows += [(minute, *pair) for minute, pair in zip(minutes.tolist(), pairs, strict=True)]
    rows[0] = (0, *rows[0][1:])
    lines = (f"{u},{v},{str(opening + minute).replace('T', ' ')}\n" for minute, u, v in sorted(rows))
    return "from,to,time\n" + "".join(lines)


def noisy(rng: np.random.Generator, points: np.ndarray, x: float = 0.0) -> np.ndarray:
    return points + np.array([x, 0]) + rng.normal(0, 0.04, points.shape)


def ring(rng: np.random.Generator, count: int, radius: float, x: float = 0.0) -> np.ndarray:
    return noisy(rng, radius * circle(count, rng, unevenness=0.5, start=0.5), x)


def cloud(*parts: np.ndarray) -> str:
    return "x,y\n" + "".join(f"{x:.3f},{y:.3f}\n" for x, y in np.concatenate(parts))


TWO_HOLES = """\
--datatype bifiltration
--xlabel x
--ylabel y

0 ; 0 0
1 ; 1 0
2 ; 0 1
3 ; 2 0
0 1 ; 1 0
0 2 ; 0 2
1 2 ; 1 1
1 3 ; 3 0
2 3 ; 2 1
0 1 2 ; 2 4
1 2 3 ; 5 3
"""


def graphml(graph: nx.Graph) -> str:
    return "\n".join(nx.generate_graphml(graph, named_key_ids=True)) + "\n"


def write_samples(folder: Path) -> None:
    rng = np.random.default_rng(3)
    texts = {f"{make.__name__}.graphml": graphml(make()) for make in (hills, house, wheel, two_rings)}
    texts["teams.csv"] = teams()
    texts["messages.csv"] = messages()
    texts["noisy_circle.csv"] = cloud(ring(rng, 80, 1), rng.uniform(-1.3, 1.3, (20, 2)))
    texts["two_circles.csv"] = cloud(ring(rng, 45, 0.5, -1.1), ring(rng, 45, 1.1, 1.1))
    texts["circle_and_disk.csv"] = cloud(ring(rng, 50, 1, -1.4), noisy(rng, disk(60), 1.4))
    texts["two_holes.rivet.txt"] = TWO_HOLES
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
    write_cores(folder / "cores.zip")
    write_subjects(folder / "subjects.zip")


if __name__ == "__main__":
    write_samples(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
