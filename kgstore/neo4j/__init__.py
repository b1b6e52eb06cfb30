"""Everything that speaks Cypher: connection, discovery, the query compiler, reads, loading and write-back."""
