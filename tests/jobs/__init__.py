"""The registry, jobs and workers, on real servers and real worker processes."""
