"""Small labeled collections whose right answers are known."""

import networkx as nx
import numpy as np

import emp_core as emp


def planted(count=60, seed=0):
    """Only the coupling of node:a and node:b tells the classes apart: each alone is a random numbering."""
    rng, graphs, labels = np.random.default_rng(seed), [], np.arange(count) % 2
    for label in labels:
        graph = nx.gnm_random_graph(14, 20, seed=int(rng.integers(2**31)))
        a = rng.permutation(14)
        b = np.argsort(np.argsort((a if label else -a) + rng.normal(0, 3, 14)))
        for node in graph:
            graph.nodes[node].update(a=float(a[node]), b=float(b[node]), noise=rng.random())
        graphs.append(graph)
    return emp.Dataset.from_networkx(graphs, np.array(["against", "along"])[labels])


def rings(classes=3, each=12, seed=0):
    """Random trees with 1, 3, 5 ... more edges, by class, under some noise."""
    rng, graphs = np.random.default_rng(seed), []
    for label in np.repeat(np.arange(classes), each):
        graph = nx.random_labeled_tree(int(rng.integers(10, 15)), seed=int(rng.integers(2**31)))
        missing = list(nx.non_edges(graph))
        graph.add_edges_from(missing[i] for i in rng.permutation(len(missing))[: 2 * label + rng.integers(4)])
        graphs.append(graph)
    return emp.Dataset.from_networkx(graphs, np.repeat(np.arange(classes), each))


def relabeled(data, labels):
    return emp.Dataset(data.graphs, labels)


def with_table(data, **columns):
    return emp.Dataset(data.graphs, data.labels, table=data.columns | columns)


def scans(subjects=40, seed=0):
    """Four near copies of each subject's weighted graph. The label says nothing of the graph."""
    rng, graphs = np.random.default_rng(seed), []
    for subject in range(subjects):
        own = nx.gnm_random_graph(12, 24, seed=seed + subject)
        weights = rng.random(24)
        for _ in range(4):
            noisy = zip(own.edges, weights + rng.normal(0, 0.01, 24), strict=True)
            nx.set_edge_attributes(own, dict(noisy), "weight")
            graphs.append(own.copy())
    subject = np.repeat(np.arange(subjects), 4)
    return emp.Dataset.from_networkx(graphs, subject % 2, table={"subject": subject})


def table(**columns):
    """A collection that is all table: every graph is the same edge."""
    edge = emp.Dataset.from_networkx(nx.path_graph(2))[0]
    return emp.Dataset([edge] * len(next(iter(columns.values()))), table=columns)
