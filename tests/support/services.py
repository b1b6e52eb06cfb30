"""Redis, PostgreSQL and workers as processes of the tests' own."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import redis
from programs import FETCHED, postgres_folder, redis_server

PASSWORD = "never-in-a-log"
SCRIPTS = Path(sys.executable).parent


def until(condition, seconds=240):
    """The first true value of `condition()`. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def postgres_server():
    """Yields a function that makes an empty database and returns its URL."""
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    port, names = free_port(), (f"registry_{i}" for i in range(10**6))
    url = f"postgresql://reasoner:{PASSWORD}@127.0.0.1:{port}"

    def ready():
        assert process.poll() is None, "PostgreSQL did not start"
        with suppress(psycopg.OperationalError), psycopg.connect(f"{url}/postgres"):
            return True

    def new_database():
        with psycopg.connect(f"{url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {(name := next(names))}")
        return f"{url}/{name}"

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(PASSWORD)
        programs = postgres_folder(Path(folder) if user else FETCHED)  # that user may not reach the project
        if user:
            for path in (folder, Path(folder, "password")):
                shutil.chown(path, user)
        how = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL}
        options = [
            "-U",
            "reasoner",
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        ]
        subprocess.run([programs / "initdb", "data", *options], check=True, **how)
        options = ["-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
        process = subprocess.Popen([programs / "postgres", "-D", "data", *options], **how)
        try:
            until(ready)
            yield new_database
        finally:
            process.send_signal(signal.SIGQUIT)
            process.wait()


class Redis:
    """It saves nothing, so it always starts empty."""

    def __init__(self):
        self.port = free_port()
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"

    def start(self, *more):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--requirepass", PASSWORD]
        self.process = subprocess.Popen([redis_server(), *options, *more], stdout=subprocess.DEVNULL)
        until(self._ready)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def waiting(self, queue):
        with redis.Redis.from_url(self.url) as client:
            return client.llen(queue)

    def _ready(self):
        with suppress(redis.ConnectionError):
            return self.waiting("any") == 0


class Process(subprocess.Popen):
    """One of the installed commands, with its output in a file."""

    def __init__(self, command, environment, output):
        self.output = output
        with output.open("wb") as file:
            super().__init__([SCRIPTS / command[0], *command[1:]], env=environment, stdout=file, stderr=file)

    @property
    def log(self):
        return self.output.read_text()

    def runs(self, job):
        return job.state == "running" and job.worker.startswith(f"{self.pid}@")
