"""Fitting and measuring the composer."""
