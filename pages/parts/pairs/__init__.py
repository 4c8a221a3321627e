"""The parts of the Find pairs page."""
