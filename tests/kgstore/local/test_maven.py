"""Fetching from a mirror, which here is a folder served on loopback."""

import hashlib
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from kgstore.errors import UnavailableError
from kgstore.local import maven

POM = "<project><groupId>made.up</groupId><artifactId>tool</artifactId><version>1</version></project>"


@pytest.fixture
def jar(tmp_path, monkeypatch):
    """The one jar of the mirror."""
    folder = tmp_path / "mirror/made/up/tool/1"
    folder.mkdir(parents=True)
    (folder / "tool-1.pom").write_text(POM)
    with zipfile.ZipFile(folder / "tool-1.jar", "w") as archive:
        archive.writestr("words.txt", "some words")
    for file in list(folder.iterdir()):
        Path(f"{file}.sha1").write_text(f"{hashlib.sha1(file.read_bytes()).hexdigest()}  {file.name}")
    (tmp_path / "cache").mkdir()
    monkeypatch.setattr(maven, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setenv("M2_REPO", str(tmp_path / "m2"))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        monkeypatch.setenv("REASONER_MAVEN_URL", f"http://me:swordfish@127.0.0.1:{server.server_port}/")
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield folder / "tool-1.jar"
        server.shutdown()


def test_a_damaged_download_is_refused_and_leaves_nothing_in_the_way_of_the_next(jar):
    whole = jar.read_bytes()
    jar.write_bytes(whole[:-1])
    with pytest.raises(UnavailableError, match=r"tool-1\.jar does not match its checksum"):
        maven.fetch_jars("made.up:tool:1")
    jar.write_bytes(whole)
    [fetched] = maven.fetch_jars("made.up:tool:1")
    assert Path(fetched).read_bytes() == whole
    jar.unlink()
    assert maven.fetch_jars("made.up:tool:1") == [fetched]


def test_what_the_mirror_lacks_is_named_without_its_password(jar):
    jar.unlink()
    with pytest.raises(UnavailableError, match=r"404 for made/up/tool/1/tool-1\.jar") as raised:
        maven.fetch_jars("made.up:tool:1")
    assert "swordfish" not in str(raised.value)
