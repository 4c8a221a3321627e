"""Independent references for the mathematics: gudhi, and definitions written out literally."""

from itertools import combinations

import gudhi
import networkx as nx
import numpy as np

AWKWARD_GRAPHS = {
    "empty": nx.Graph(),
    "one node": nx.empty_graph(1),
    "no edges": nx.empty_graph(4),
    "one edge": nx.path_graph(2),
    "complete": nx.complete_graph(12),
    "cycle": nx.cycle_graph(7),
    "disconnected": nx.disjoint_union_all([nx.wheel_graph(6), nx.path_graph(3), nx.empty_graph(1)]),
}


def random_graph(seed, most_nodes=14, levels=6):
    """A graph of any density, with tied whole numbers as node attributes a, b and edge attributes c, d."""
    random = np.random.default_rng(seed)
    graph = nx.gnp_random_graph(int(random.integers(2, most_nodes + 1)), random.uniform(0.1, 0.95), seed=seed)
    for _, record in graph.nodes(data=True):
        record.update(a=int(random.integers(levels)), b=int(random.integers(levels)))
    for _, _, record in graph.edges(data=True):
        record.update(c=int(random.integers(levels)), d=int(random.integers(levels)))
    return graph


def renumbered(graph, seed):
    random, copy = np.random.default_rng(seed), nx.Graph()
    nodes, edges = list(graph.nodes(data=True)), list(graph.edges(data=True))
    copy.add_nodes_from(nodes[i] for i in random.permutation(len(nodes)))
    copy.add_edges_from(edges[i] for i in random.permutation(len(edges)))
    return copy


def clique_grades(graph, names, start=-np.inf, top=2):
    """{simplex: grades} of the clique complex under attribute functions such as node:a or edge:c:desc."""

    def grade(simplex, name):
        domain, key, *descending = name.split(":")
        records = (
            [graph.nodes[v] for v in simplex]
            if domain == "node"
            else [graph.edges[e] for e in combinations(simplex, 2)]
        )
        return max((-record[key] if descending else record[key] for record in records), default=start)

    place, simplices = {node: i for i, node in enumerate(graph)}, [(node,) for node in graph]
    for simplex in simplices:
        later = list(graph)[place[simplex[-1]] + 1 :] if len(simplex) <= top else []
        simplices += [(*simplex, node) for node in later if all(graph.has_edge(v, node) for v in simplex)]
    return {simplex: tuple(grade(simplex, name) for name in names) for simplex in simplices}


def random_complex(seed, most_nodes=7, top=8, whole=True):
    """{simplex: grade} in which cells may enter well after their faces, and some triangles never do."""
    random, grades = np.random.default_rng(seed), {}
    for simplex in clique_grades(random_graph(seed, most_nodes), ()):
        if len(simplex) < 3 or random.random() < 0.7:
            own = random.uniform(0, top * (len(simplex) + 1) / 4, 2)
            faces = [grades[face] for face in combinations(simplex, len(simplex) - 1) if face]
            grades[simplex] = tuple(np.max([own.round() if whole else own, *faces], axis=0).tolist())
    return grades


def gudhi_bars(times, degree):
    """The sorted, non-empty bars of {simplex: time}."""
    tree = gudhi.SimplexTree()
    for simplex in sorted(times, key=len):
        tree.insert(simplex, times[simplex])
    tree.compute_persistence(homology_coeff_field=2, persistence_dim_max=True)
    return sorted(map(tuple, tree.persistence_intervals_in_dimension(degree).tolist()))


def gudhi_betti(simplices, degree):
    return len(gudhi_bars(dict.fromkeys(simplices, 0.0), degree))


def below(grades, point):
    """The simplices that are in. Each has a grade, or a list of grades."""
    return [
        simplex
        for simplex, own in grades.items()
        if any(
            all(g <= p for g, p in zip(grade, point, strict=True))
            for grade in (own if isinstance(own, list) and np.ndim(own) == 2 else [own])
        )
    ]


def resolved_betti(bifiltration, xs, ys, degree):
    """Betti numbers as the alternating count of the minimal resolution's grades below each point."""
    points = np.stack(np.meshgrid(xs, ys, indexing="ij"), axis=-1)[:, :, None] * bifiltration.signs
    generators, relations, syzygies = (
        (grades * bifiltration.signs <= points).all(axis=-1).sum(axis=-1)
        for grades in bifiltration.bigraded_betti(degree)
    )
    return generators - relations + syzygies


def rank(vectors):
    """Of integers as vectors over Z/2."""
    basis = []
    for vector in vectors:
        for other in basis:
            vector = min(vector, vector ^ other)
        if vector:
            basis.append(vector)
    return len(basis)


def kernel(pairs):
    """The sums of tags whose images cancel, for (image, tag) pairs of integers."""
    echelon, found = {}, []
    for image, tag in pairs:
        while image and image.bit_length() in echelon:
            other = echelon[image.bit_length()]
            image, tag = image ^ other[0], tag ^ other[1]
        if image:
            echelon[image.bit_length()] = image, tag
        else:
            found.append(tag)
    return found


def worm_points(center, width, ell, worm):
    """The whole-number points of a worm, straight from its definition as a union of squares."""
    slides = range(-(ell - 1) * width, (ell - 1) * width + 1, 1 if worm == "band" else max(width, 1))
    offsets = range(-width, width + 1)
    return {(center[0] + t + dx, center[1] - t + dy) for t in slides for dx in offsets for dy in offsets}


def limit_to_colimit_rank(grades, points, degree):
    """The rank of the map from the limit to the colimit of homology over a connected set of lattice points.

    A chain at each point is a block of bits in one long integer. The limit is the choices of a cycle at
    every point that agree up to boundaries along every arrow. The colimit is the sum of all points' cycles,
    modulo boundaries and modulo the arrows.
    """
    bit = {simplex: 1 << i for i, simplex in enumerate(grades)}
    size, points = len(bit), sorted(points)
    place = {point: i * size for i, point in enumerate(points)}

    def boundary(simplex):
        return sum(bit[face] for face in combinations(simplex, len(simplex) - 1) if face)

    cycles, boundaries = {}, {}
    for point in points:
        present = below(grades, point)
        cycles[point] = kernel((boundary(s), bit[s]) for s in present if len(s) == degree + 1)
        boundaries[point] = [boundary(s) for s in present if len(s) == degree + 2]
    arrows = [(p, q) for p in points for q in ((p[0] + 1, p[1]), (p[0], p[1] + 1)) if q in place]

    touching = {point: [i * size for i, arrow in enumerate(arrows) if point in arrow] for point in points}
    unknowns = [(b << i * size, 0) for i, (_, q) in enumerate(arrows) for b in boundaries[q]]
    unknowns += [(sum(z << i for i in touching[p]), z * (p == points[0])) for p in points for z in cycles[p]]
    sections = kernel(unknowns)

    glue = [(b << place[p], 0) for p in points for b in boundaries[p]]
    glue += [(z << place[p] | z << place[q], 0) for p, q in arrows for z in cycles[p]]
    vanishing = kernel(glue + [(z, z) for z in sections if z])
    return rank(sections) - rank(vanishing)
