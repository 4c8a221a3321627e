"""The matching distance between two modules. docs/compare.md has the definition and the algorithm."""
