"""The Learn page: the frame that lessons share, and one module for each lesson."""
