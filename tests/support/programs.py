"""The programs that the tests run: the machine's own, or else conda-forge's, fetched once to `.programs`."""

import asyncio
import shutil
from pathlib import Path

from filelock import FileLock

FETCHED = Path(__file__).parents[2] / ".programs"


def redis_server():
    return shutil.which("redis-server") or fetch("redis-server") / "bin/redis-server"


def java_home(version):
    releases = Path("/usr/lib/jvm").glob("*/release")
    own = (file.parent for file in releases if f'JAVA_VERSION="{version}' in file.read_text())
    return next(own, None) or fetch(f"openjdk={version}") / "lib/jvm"


def openssl():
    return shutil.which("openssl") or fetch("openssl") / "bin/openssl"


def postgres_folder(within):
    """Where `initdb` and `postgres` are. Debian keeps them off the path."""
    own = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(own).resolve().parent if own else fetch("postgresql", within) / "bin"


def fetch(package, within=FETCHED):
    """The folder in which a package of conda-forge is installed. It needs no conda, and no root."""
    folder = within / package.replace("=", "-")
    within.mkdir(exist_ok=True)
    with FileLock(within / "fetch.lock"):
        if not (folder / "installed").exists():
            asyncio.run(_install(package, folder))
            (folder / "installed").touch()
    return folder


async def _install(package, folder):
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], [package], virtual_packages=VirtualPackage.detect())
    await install(records, folder, show_progress=False)
