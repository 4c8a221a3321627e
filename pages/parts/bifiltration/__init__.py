"""The parts of the Bifiltration page."""
