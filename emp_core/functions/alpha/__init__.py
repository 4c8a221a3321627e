"""The complexes on points that have few edges: `alpha` and `delaunay`."""
