"""What the Classify and Find pairs pages both draw."""
