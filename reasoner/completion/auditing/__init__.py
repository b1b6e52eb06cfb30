"""Audits: verdicts on random draws earn a list of edges its certificate."""
