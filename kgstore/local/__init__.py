"""The private Neo4j: Java, the server, its store and the offline importer."""
