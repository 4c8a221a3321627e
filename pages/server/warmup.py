"""Loading, and on the first start compiling, the kernels before anyone asks for them."""

import threading

from emp_core import matching_distance, plots
from emp_core.data.samples import DEFAULT_SAMPLE, samples
from emp_core.features.summaries import SUMMARIES
from pages.server import closing

visited = threading.Event()


def first_page() -> plots.View:
    """Load its kernels, and return its view once the first visitor has had time to see it."""
    sample = samples()[DEFAULT_SAMPLE]
    view = plots.View.of(sample.load()[0], *sample.functions or ("degree", "forman_ricci"))
    plots.subcomplex_grid(view).to_json()
    plots.subcomplex(view, (view.shape[0] - 1, view.shape[1] // 2))
    closing.wait(10, visited.is_set)
    closing.wait(3)
    return view


def other_pages(view: plots.View) -> None:
    plots.barcode(view, plots.Line())
    for degree in (1, 0):
        plots.worm_corners(view, plots.Worm((0.7, 0.6), degree), 0.01)
    plots.signed_bars(view, 1)
    for summary in SUMMARIES:
        plots.surface(view, summary)
    plots.View.of(view.graph, "degree", "forman_ricci")
    dense = plots.View.of(view.graph, "degree", "power")  # such a complex has kernels of its own
    plots.subcomplex(dense, (dense.shape[0] - 1, 2))
    dense.betti(1)
    matching_distance(view.module, view.module, 0)
    plots.summands_on_graph(view, 1, (view.shape[0] - 1, view.shape[1] // 2))
