"""Fitting a model to a snapshot and labelled questions."""
