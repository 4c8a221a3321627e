"""The indecomposable direct summands of a presented module."""
