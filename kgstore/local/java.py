"""Running Neo4j's Java programs, which are fetched once: Neo4j is GPL-3.0, so no wheel carries it."""

import logging
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from kgstore.errors import UnavailableError
from kgstore.local.maven import fetch_jars
from kgstore.local.memory import memory_limit

NEO4J = "org.neo4j:neo4j:5.26.30"
BROWSER = "org.neo4j.client:neo4j-browser:5.24.0"
JAVA_VERSIONS = {"17", "21"}
JVM_OPTIONS = (
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
    "-XX:+UseParallelGC",
    "-XX:MetaspaceSize=256m",  # spares a start its full collections
    "-XX:+ExitOnOutOfMemoryError",
    "-Dfile.encoding=UTF-8",
)
HEAP_PERCENT = 15  # of the memory, which training shares
SMALLEST_HEAP = 256 << 20  # bytes; with less, Neo4j runs out as it plans its first queries
BRIEF_RUN = ("-XX:TieredStopAtLevel=1", "-Xmn64m")  # little compiling, and little memory to touch

log = logging.getLogger(__name__)


def administer(home: Path, *arguments: str, secret: str = "") -> None:
    """Run `neo4j-admin`. A last argument that is `secret` stays out of the process list and of errors."""
    with tempfile.TemporaryDirectory(dir=home) as folder:
        file = Path(folder, "arguments")
        file.write_text(" ".join(["org.neo4j.cli.AdminTool", *arguments, secret]), encoding="utf-8")
        command = [*java_command(), *BRIEF_RUN, f"@{file}"]
        done = subprocess.run(command, env=environment(home), cwd=home, capture_output=True, text=True)
    if done.returncode:
        reason = done.stderr.replace(secret, "***") if secret else done.stderr
        raise UnavailableError(f"Cannot set up Neo4j in {home}: {reason.strip()[-500:]}")


def java_command() -> list[str]:
    percent = min(max(HEAP_PERCENT, 100 * SMALLEST_HEAP // memory_limit()), 50)
    return [find_java(), *JVM_OPTIONS, f"-XX:MaxRAMPercentage={percent}"]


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
    jars = fetch_jars(NEO4J)
    try:
        jars += [jar for jar in fetch_jars(BROWSER) if "neo4j-browser" in Path(jar).name]
    except UnavailableError as error:
        log.warning("%s The server starts without Browser.", error)
    return os.pathsep.join(jars)
