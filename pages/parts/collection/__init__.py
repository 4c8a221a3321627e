"""The views of the Collection page."""
