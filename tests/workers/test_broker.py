"""Which broker a worker talks to, and whom it trusts."""

import subprocess

import pytest
from celery import Celery
from kombu.exceptions import OperationalError
from programs import openssl
from services import Redis, free_port

from workers.broker import FOREIGN, broker_options


def application(url):
    return Celery(set_as_current=False, changes=broker_options(url))


def test_another_applications_variables_do_not_choose_the_broker(monkeypatch):
    for name in ("CELERY_BROKER_URL", *FOREIGN):
        monkeypatch.setenv(name, "redis://127.0.0.1:1/7")
    app = application(None)
    assert {app.connection_for_read().transport_cls, app.connection_for_write().transport_cls} == {"memory"}
    assert not app.conf.result_backend


def test_a_tls_broker_needs_a_trusted_certificate_for_its_own_name(tmp_path):
    def connect(url):
        with application(url).connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)

    key, certificate, port = tmp_path / "key", tmp_path / "certificate", free_port()
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate]
    subprocess.run([openssl(), *request, "-subj", "/CN=localhost"], check=True, capture_output=True)
    redis = Redis()
    files = ["--tls-key-file", key, "--tls-cert-file", certificate]
    redis.start("--tls-port", str(port), "--tls-auth-clients", "no", *files)
    try:
        url = redis.url.replace("redis:", "rediss:").replace(f"127.0.0.1:{redis.port}", f"localhost:{port}")
        trusting = f"{url}?ssl_ca_certs={certificate}"
        connect(trusting)
        for untrusted in (url, trusting.replace("localhost", "127.0.0.1")):
            with pytest.raises(OperationalError, match="certificate verify failed"):
                connect(untrusted)
    finally:
        redis.kill()
