"""The pair finder: which pairs of functions say most about a collection."""
