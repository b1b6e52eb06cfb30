"""Storage: Neo4j, the in-memory snapshot, file readers and the SQL registry."""
