"""Readers for graph files and question files."""
