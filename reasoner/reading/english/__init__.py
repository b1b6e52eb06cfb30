"""General English: what the composer knows before it has seen a graph."""
