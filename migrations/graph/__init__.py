"""Numbered Cypher for the constraints and indexes of the graph."""
