"""Walks and types on a snapshot, shared by every stage."""
