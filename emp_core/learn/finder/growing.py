"""Growing one extremely randomized tree (Geurts, Ernst and Wehenkel 2006) on columns of bytes.

One kind of tree serves classes, numbers and several targets with gaps: it lowers the squared error of the
outputs, which for classes is the Gini impurity. scikit-learn's trees take no gaps.
"""

import numpy as np

from emp_core.jit import inner_loop, kernel

LEAF = -1
COLUMN, THRESHOLD, LEFT = range(3)  # the fields of a node. Its right child follows its left one.
_STEPS = 2**12  # residuals are rounded to this many steps, since sums of integers are quick and exact


@inner_loop
def _center(outputs: np.ndarray, rows: np.ndarray, means: np.ndarray, residuals: np.ndarray) -> bool:
    """Update the means of the outputs known in these rows, and write the residuals. False if all are 0."""
    largest = 0.0
    for output in range(len(means)):
        total, known, low, high = 0.0, 0, np.inf, -np.inf
        for row in rows:
            value = outputs[output, row]
            if not np.isnan(value):
                total, known, low, high = total + value, known + 1, min(low, value), max(high, value)
        if known:
            means[output], largest = total / known, max(largest, high - low)
    if largest == 0:
        return False
    for output in range(len(means)):
        for position in range(len(rows)):
            residual = (outputs[output, rows[position]] - means[output]) * (_STEPS / largest)
            residuals[output, position] = 0 if np.isnan(residual) else round(residual)
    return True


@inner_loop
def _gain(values: np.ndarray, threshold: int, residuals: np.ndarray, least: int) -> float:
    """How far a split lowers the squared error, up to a factor. Negative if a side is too small."""
    left = 0
    for position in range(len(values)):
        left += values[position] <= threshold
    right = len(values) - left
    if min(left, right) < least:
        return -1.0
    squares = 0.0
    for output in range(len(residuals)):
        total, own = 0, residuals[output]
        for position in range(len(values)):
            total += own[position] if values[position] <= threshold else 0
        squares += float(total) ** 2
    return squares / (left * right)


@inner_loop
def _best_split(
    columns: np.ndarray, rows: np.ndarray, residuals: np.ndarray, tries: int, least: int, values: np.ndarray
) -> tuple[int, int]:
    """The best of so many random columns, each cut at a random threshold within its range."""
    best_gain, best_column, best_threshold = -1.0, LEAF, 0
    for _ in range(tries):
        column = int(np.random.random() * len(columns))
        own = columns[column]
        for position in range(len(rows)):
            values[position] = own[rows[position]]
        low = high = values[0]
        for position in range(len(values)):
            low, high = min(low, values[position]), max(high, values[position])
        if low < high:
            threshold = low + int(np.random.random() * (high - low))
            gain = _gain(values, threshold, residuals, least)
            if gain > best_gain:
                best_gain, best_column, best_threshold = gain, column, threshold
    return best_column, best_threshold


@inner_loop
def _partition(values: np.ndarray, threshold: int, rows: np.ndarray) -> int:
    """Move the rows that go left to the front, and count them."""
    left = 0
    for position in range(len(rows)):
        if values[rows[position]] <= threshold:
            rows[left], rows[position] = rows[position], rows[left]
            left += 1
    return left


@kernel
def grow(
    columns: np.ndarray, outputs: np.ndarray, rows: np.ndarray, tries: int, least: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """A tree's nodes, and each one's mean outputs. `columns` and `outputs` have one entry per graph in a row.

    Only `rows`, which are reordered, are read. A leaf has at least `least` of them.
    """
    np.random.seed(seed)  # numba's own generator, of which each thread has one
    most = 2 * len(rows)
    nodes, means = np.full((most, 3), LEAF, np.int32), np.zeros((most, len(outputs)), np.float32)
    starts, ends = np.zeros(most, np.int64), np.full(most, len(rows))
    residuals, values = np.empty((len(outputs), len(rows)), np.int32), np.empty(len(rows), np.uint8)
    node, count = 0, 1
    while node < count:
        own = rows[starts[node] : ends[node]]
        if _center(outputs, own, means[node], residuals) and len(own) >= 2 * least:
            column, threshold = _best_split(columns, own, residuals, tries, least, values[: len(own)])
            if column != LEAF:
                middle = starts[node] + _partition(columns[column], threshold, own)
                nodes[node, COLUMN], nodes[node, THRESHOLD], nodes[node, LEFT] = column, threshold, count
                starts[count], ends[count] = starts[node], middle
                starts[count + 1], ends[count + 1] = middle, ends[node]
                for output in range(len(outputs)):  # kept by a child in which the output is never known
                    means[count, output] = means[count + 1, output] = means[node, output]
                count += 2
        node += 1
    return nodes[:count].copy(), means[:count].copy()
