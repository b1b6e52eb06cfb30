"""How `load` grows with a file, on Linux: `python -m benchmarks.loading [SIZE...]`."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import polars as pl

from kgstore.local.server import LocalServer
from kgstore.neo4j.connection import Database

# The command, and then its own peak memory in kB. `getrusage` would count this process's as well.
PROGRAM = """
import atexit
from reasoner.frontends.cli import main
atexit.register(lambda: print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]))
main()
"""


def write_triples(path: Path, size: int) -> None:
    """Five edges for each entity, 20 relations, and some tails far commoner than the rest."""
    rng, entities, drawn = np.random.default_rng(0), size // 5 + 10, size + size // 10
    numbers = {
        "h": rng.integers(entities, size=drawn),
        "r": rng.integers(20, size=drawn),
        "t": (entities * rng.random(drawn) ** 3).astype(np.int64),
    }
    rows = pl.DataFrame(numbers).unique(maintain_order=True).head(size)
    named = rows.select(h=pl.format("e{}", "h"), r=pl.format("r{}", "r"), t=pl.format("e{}", "t"))
    named.write_csv(path, separator="\t", include_header=False)


def measure(size: int) -> str:
    """The command in an empty home, the server's start included."""
    with tempfile.TemporaryDirectory() as name:
        file, home = Path(name, "triples.tsv"), Path(name, "home")
        write_triples(file, size)
        server, before, start = LocalServer(home / "neo4j"), os.times(), time.perf_counter()
        try:
            command = [sys.executable, "-c", PROGRAM, "load", str(file)]
            printed = subprocess.check_output(command, env=os.environ | {"REASONER_HOME": str(home)})
            seconds, after = time.perf_counter() - start, os.times()
            with closing(Database.local(server)) as database:
                if (found := database.read("MATCH ()-[r]->() RETURN count(r)")[0][0]) != size:
                    raise SystemExit(f"The load wrote {found:,} edges of {size:,}.")
        finally:
            server.stop()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return f"| {size:,} | {seconds:.0f} s | {cpu:.0f} s | {int(printed.split()[-1]) / 1e6:.2f} GB |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[1_000_000, 10_000_000])
    sizes = parser.parse_args().sizes
    print(
        "| triples | time | CPU time of Python and the importer | Python's peak memory |\n|---|---|---|---|"
    )
    for size in sizes:
        print(measure(size), flush=True)


if __name__ == "__main__":
    main()
