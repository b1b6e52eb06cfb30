"""Benchmarks: accuracy, speed and scale. See docs/benchmarks.md."""
