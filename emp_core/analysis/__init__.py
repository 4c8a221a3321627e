"""What figures are drawn from: a graph on a grid, and the results that linked figures share."""
