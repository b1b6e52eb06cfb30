"""A private Neo4j: one per folder, on loopback, outliving the command that started it."""

import json
import logging
import secrets
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from threading import Thread

import psutil
from filelock import FileLock

from kgstore.errors import UnavailableError
from kgstore.local.java import administer, environment, java_command
from kgstore.local.memory import memory_limit
from kgstore.local.store import Store

MAIN_CLASS = "org.neo4j.server.CommunityEntryPoint"
START_SECONDS = 300
STOP_SECONDS = 60
CONFIG = """\
server.default_listen_address=127.0.0.1
server.default_advertised_address=127.0.0.1
server.bolt.listen_address=:{bolt_port}
server.bolt.advertised_address=:{bolt_port}
server.http.listen_address=:{http_port}
server.http.advertised_address=:{http_port}
server.memory.pagecache.size={page_cache}
server.directories.import=import
dbms.security.auth_enabled=true
dbms.usage_report.enabled=false
client.allow_telemetry=false
db.tx_log.preallocate=false
db.tx_log.rotation.retention_policy=keep_none
internal.dbms.bolt.netty_server_shutdown_quiet_period=0
"""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ServerInfo:
    password: str = field(repr=False)
    bolt_port: int = 0
    http_port: int = 0
    pid: int = 0
    user: str = "neo4j"

    @property
    def uri(self) -> str:
        return f"bolt://127.0.0.1:{self.bolt_port}"

    @property
    def http_url(self) -> str:
        return f"http://127.0.0.1:{self.http_port}"


class LocalServer:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.credentials = self.folder / "server.json"  # readable by its owner alone
        self.store = Store(self.folder)
        self._output = self.folder / "output.log"
        self._home_option = f"--home-dir={self.folder}"

    def running(self) -> ServerInfo | None:
        info = self._read()
        return info if info and self._process(info) else None

    def start(self) -> ServerInfo:
        """The running server, started first if need be. Commands that race get the same one."""
        with self.writing(), self._lock():
            info = self.running() or self._launch()
            self._await_ready(info)
            return info

    def stop(self) -> bool:
        """Whether there was a server to stop."""
        if not self.credentials.exists():
            return False
        with self.stopped() as was_running:
            return was_running

    @contextmanager
    def stopped(self) -> Iterator[bool]:
        """Stop the server, and let no command start it meanwhile. Yields whether it was running."""
        with self._lock():
            info = self._read()
            if process := info and self._process(info):
                deadline = time.monotonic() + STOP_SECONDS
                with suppress(psutil.NoSuchProcess):
                    process.terminate()
                    while self.running():
                        if time.monotonic() > deadline:
                            process.kill()
                        time.sleep(0.05)
            yield bool(process)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """For work in the server's folder."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            yield
        except OSError as error:
            raise UnavailableError(
                f"Cannot run Neo4j in {self.folder}: {error}. Set REASONER_HOME to a folder you can write."
            ) from None

    def _lock(self) -> FileLock:
        return FileLock(self.folder / "server.lock")

    def _read(self) -> ServerInfo | None:
        return ServerInfo(**json.loads(self.credentials.read_text())) if self.credentials.exists() else None

    def _process(self, info: ServerInfo) -> psutil.Process | None:
        """A process id may have been reused since, so the command line must match as well."""
        with suppress(psutil.Error):
            process = psutil.Process(info.pid)
            if self._home_option in process.cmdline():
                return process
        return None

    def _launch(self) -> ServerInfo:
        java, variables = java_command(), environment(self.folder)
        log.info("Starting Neo4j in %s.", self.folder)
        for name in ("conf", "import", "web"):
            (self.folder / name).mkdir(exist_ok=True)
        known = self._read()
        info = _with_free_ports(known or ServerInfo(secrets.token_hex(16)))
        page_cache = f"{memory_limit() // 10 >> 20}m"
        (self.folder / "conf/neo4j.conf").write_text(CONFIG.format(**asdict(info), page_cache=page_cache))
        if not known:
            administer(self.folder, "dbms", "set-initial-password", secret=info.password)
        self.store.settle()
        main = [MAIN_CLASS, self._home_option, "--console-mode"]
        with self._output.open("wb") as output:
            process = subprocess.Popen(
                [*java, *main, f"--config-dir={self.folder / 'conf'}"],
                env=variables,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                # So that it outlives this command and its Ctrl-C. The flag is how Windows says it.
                start_new_session=True,
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
            )
        Thread(target=process.wait, daemon=True).start()  # reaps it if it ends before we do
        info = replace(info, pid=process.pid)
        draft = self.credentials.with_suffix(".draft")
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(asdict(info)))
        draft.replace(self.credentials)
        return info

    def _await_ready(self, info: ServerInfo) -> None:
        deadline = time.monotonic() + START_SECONDS
        while b" Started." not in self._output.read_bytes():
            time.sleep(0.1)
            if not self._process(info) or time.monotonic() > deadline:
                raise UnavailableError(
                    f"Neo4j did not start. Read {self._output}, then run `reasoner db stop` and try again."
                )


def _with_free_ports(info: ServerInfo) -> ServerInfo:
    """The earlier ports if they are still free, so that open clients and Browser tabs go on working."""
    ports = []
    with ExitStack() as held:
        for port in (info.bolt_port, info.http_port):
            try:
                listener = socket.create_server(("127.0.0.1", port))
            except OSError:
                listener = socket.create_server(("127.0.0.1", 0))
            ports.append(held.enter_context(listener).getsockname()[1])
    return replace(info, bolt_port=ports[0], http_port=ports[1])
