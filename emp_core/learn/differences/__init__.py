"""Whether groups of graphs differ, and where: a permutation test with covariates."""
