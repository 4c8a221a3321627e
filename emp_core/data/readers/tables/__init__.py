"""Delimited text: from lines to cells, to named columns, to their kind and roles, to graphs."""
