"""The typed query: its tree, its check against a schema, its JSON, and the table that it gives."""
