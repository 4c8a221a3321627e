"""Point clouds whose shape is known."""

import numpy as np

import emp_core as emp


def ring(random, count, radius=1.0, noise=0.04):
    turns = random.uniform(0, 2 * np.pi, count)
    return radius * np.column_stack([np.cos(turns), np.sin(turns)]) + random.normal(0, noise, (count, 2))


def cloud(*parts):
    return emp.Dataset.from_points([np.concatenate(parts)])
