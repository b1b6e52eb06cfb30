"""A checkout hides what a wheel lacks. `make test-install` goes further, and runs the demo from one."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
PLACES = {
    "kgstore": "kgstore",
    "reasoner": "reasoner",
    "workers": "workers",
    "migrations": "kgstore/migrations",
    "deploy/browser": "reasoner/browser",
}


def test_the_wheel_holds_every_module_and_data_file(tmp_path):
    source, expected = tmp_path / "source", set()
    for folder, place in PLACES.items():
        copy = shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*")
        )
        expected |= {f"{place}/{file.relative_to(copy).as_posix()}" for file in copy.rglob("*.*")}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = f"from setuptools.build_meta import build_wheel; build_wheel({str(tmp_path)!r})"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert expected - set(archive.namelist()) == set()
