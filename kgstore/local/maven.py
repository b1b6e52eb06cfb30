"""Fetching jars from Maven Central, or from the mirror in `REASONER_MAVEN_URL`, into the user's cache."""

import hashlib
import json
import logging
import os
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from kgstore.errors import UnavailableError

TIMEOUT_SECONDS = 60
RETRIES = 3  # after a broken connection, or when the repository asks for a pause

log = logging.getLogger(__name__)


def fetch_jars(coordinates: str) -> list[str]:
    """The jars of `group:artifact:version` and of its dependencies. Only the first call needs the network."""
    try:
        cache = user_cache_path("kg-reasoner", ensure_exists=True)
        listing = cache / f"{coordinates.replace(':', '-')}.json"
        if jars := _listed(listing):
            return jars
        with FileLock(cache / "fetch.lock"):
            if not _listed(listing):
                log.info("Fetching %s. This happens once.", coordinates)
                _write_whole(listing, json.dumps(_build(coordinates, cache)).encode())
        return _listed(listing)
    except Exception as error:  # the resolver's errors have no common root
        raise UnavailableError(
            f"Cannot fetch {coordinates} ({error}). Check the network, or set REASONER_MAVEN_URL to a mirror "
            "of Maven Central."
        ) from None


def _listed(listing: Path) -> list[str]:
    jars: list[str] = json.loads(listing.read_bytes()) if listing.exists() else []
    return jars if all(Path(jar).exists() for jar in jars) else []


def _build(coordinates: str, cache: Path) -> list[str]:
    import jgo
    from jgo.maven import PythonResolver
    from requests import Session
    from requests.adapters import HTTPAdapter

    def get(repository: str, path: str) -> bytes:
        response = session.get(f"{repository}/{path}", timeout=TIMEOUT_SECONDS)
        if not response.ok:  # the repository's address is not repeated, since it may hold a password
            raise OSError(f"HTTP status {response.status_code} for {path}")
        return response.content

    class Resolver(PythonResolver):  # type: ignore[misc]
        def download(self, artifact: Any) -> Path:
            """jgo's own keeps a file that is cut short, and only warns of a wrong checksum."""
            repository = artifact.context.remote_repos["central"]
            path = f"{artifact.component.path_prefix.as_posix()}/{artifact.filename}"
            content, published = (get(repository, path + suffix) for suffix in ("", ".sha1"))
            if hashlib.sha1(content).hexdigest().encode() not in published.lower():
                raise ValueError(f"{artifact.filename} does not match its checksum")
            _write_whole(artifact.cached_path, content)
            return artifact.cached_path

    mirror = os.environ.get("REASONER_MAVEN_URL")
    repositories = {"central": mirror.rstrip("/")} if mirror else None
    with Session() as session:  # one connection serves over a thousand requests
        session.mount("https://", HTTPAdapter(max_retries=RETRIES))
        built = jgo.build(coordinates, cache_dir=cache, repositories=repositories, resolver=Resolver())
        return [str(jar) for jar in built.all_jars]


def _write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.draft")
    draft.write_bytes(content)
    draft.replace(path)
