"""Running Neo4j's Java programs, which are fetched once: Neo4j is GPL-3.0, so no wheel carries it."""

import json
import logging
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from kgstore.errors import UnavailableError

NEO4J = "org.neo4j:neo4j:5.26.30"
BROWSER = "org.neo4j.client:neo4j-browser:5.24.0"
JAVA_VERSIONS = {"17", "21"}
JVM_OPTIONS = (
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
    "-XX:MaxRAMPercentage=15",  # training shares the machine
    "-XX:+UseParallelGC",
    "-XX:MetaspaceSize=256m",  # spares a start its full collections
    "-XX:+ExitOnOutOfMemoryError",
    "-Dfile.encoding=UTF-8",
)
BRIEF_RUN = ("-XX:TieredStopAtLevel=1", "-Xmn64m")  # little compiling, and little memory to touch

log = logging.getLogger(__name__)


def administer(home: Path, *arguments: str, secret: str = "") -> None:
    """Run `neo4j-admin`. A last argument that is `secret` stays out of the process list and of errors."""
    with tempfile.NamedTemporaryFile("w", dir=home) as file:
        print("org.neo4j.cli.AdminTool", *arguments, secret, file=file, flush=True)
        command = [find_java(), *JVM_OPTIONS, *BRIEF_RUN, f"@{file.name}"]
        done = subprocess.run(command, env=environment(home), cwd=home, capture_output=True, text=True)
    if done.returncode:
        reason = done.stderr.replace(secret, "***") if secret else done.stderr
        raise UnavailableError(f"Cannot set up Neo4j in {home}: {reason.strip()[-500:]}")


def environment(home: Path) -> dict[str, str]:
    return {
        **os.environ,
        "CLASSPATH": _class_path(),
        "NEO4J_HOME": str(home),
        "NEO4J_CONF": str(home / "conf"),
    }


def find_java() -> str:
    """A Java that Neo4j supports: the machine's own, or else a downloaded Temurin."""
    home = os.environ.get("JAVA_HOME")
    for java in (home and shutil.which("java", path=Path(home, "bin")), shutil.which("java")):
        if java and _version(java) in JAVA_VERSIONS:
            return java
    import cjdk

    log.info("Found no Java 17 or 21. Fetching one.")
    try:
        return str(cjdk.java_home(vendor="temurin-jre", version="21", progress=False) / "bin" / "java")
    except Exception as error:  # the downloader's errors have no common root
        raise UnavailableError(
            f"The private Neo4j needs Java 17 or 21. None is installed, and the download failed ({error}). "
            "Install one, or set REASONER_NEO4J_URI to use your own server."
        ) from None


def _version(java: str) -> str | None:
    output = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
    found = re.search(r'version "(\d+)', output)
    return found[1] if found else None


def _class_path() -> str:
    try:
        jars = _jars(NEO4J)
    except Exception as error:  # the resolver's errors have no common root
        raise UnavailableError(
            f"Cannot fetch {NEO4J} from Maven Central ({error}). "
            "Check the network, or set REASONER_NEO4J_URI to use your own server."
        ) from None
    try:
        jars += [jar for jar in _jars(BROWSER) if "neo4j-browser" in Path(jar).name]
    except Exception as error:
        log.warning("Cannot fetch Neo4j Browser (%s). The server starts without it.", error)
    return os.pathsep.join(jars)


def _jars(coordinates: str) -> list[str]:
    cache = user_cache_path("kg-reasoner", ensure_exists=True)
    listing = cache / f"{coordinates.replace(':', '-')}.json"
    with FileLock(cache / "fetch.lock"):
        jars: list[str] = json.loads(listing.read_text()) if listing.exists() else []
        if not jars or not all(Path(jar).exists() for jar in jars):
            import jgo

            log.info("Fetching %s. This happens once.", coordinates)
            jars = [str(jar) for jar in jgo.build(coordinates, cache_dir=cache).all_jars]
            listing.write_text(json.dumps(jars))
    return jars
