"""The one compiler from a query to Cypher. It begins in `statement`."""
