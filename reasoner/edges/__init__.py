"""Proposals for missing edges, from embeddings, rules and answers."""
