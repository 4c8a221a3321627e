"""Bifiltrations of graphs: Betti grids, EMP summaries, GRIL and classification."""

from lazy_loader import attach_stub

# The names in __init__.pyi are imported on first use, so that `emp --help` does not wait for numba.
__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
