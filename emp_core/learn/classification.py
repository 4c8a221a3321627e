"""The names under which the pages still import `evaluation.py`."""

from emp_core.learn.evaluation import Evaluation as Classification
from emp_core.learn.evaluation import classify

__all__ = ["Classification", "classify"]
