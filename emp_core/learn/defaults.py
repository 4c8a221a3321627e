"""Defaults and ranges that the library, the command and the pages share. Nothing heavy is imported."""

MODELS = {"forest": "Random forest", "linear": "Linear (ridge)"}
METRIC_NAMES = ("accuracy", "balanced_accuracy", "roc_auc", "average_precision", "rmse", "mae", "r2")
FOLDS = 10
TREES = 100
NESTED_TREES = 200  # several pairs together have more features to choose from
PERMUTATIONS = 1_000
BUDGET = 6.0  # estimated seconds for costly functions and their pairs

MOST_FOLDS = 100
MOST_REPEATS = 100
MOST_TREES = 10_000
MOST_SEED = 2**32 - 1
