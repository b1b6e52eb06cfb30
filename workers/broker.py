"""Celery's settings for the broker, which `REASONER_BROKER_URL` alone decides."""

import os
from urllib.parse import parse_qsl, urlencode

# Celery prefers these to any setting, and on a shared machine they are another application's.
FOREIGN = ("CELERY_BROKER_READ_URL", "CELERY_BROKER_WRITE_URL", "CELERY_RESULT_BACKEND")


def broker_options(url: str | None) -> dict[str, str]:
    for name in FOREIGN:
        os.environ.pop(name, None)
    url = url or "memory://localhost"
    if url.lower().startswith("rediss:"):
        url = _verifying(url)
    return {"broker_read_url": url, "broker_write_url": url}  # `broker_url` yields to CELERY_BROKER_URL


def _verifying(url: str) -> str:
    """Celery checks no certificate by default. Options in the URL replace all that are set elsewhere."""
    address, _, query = url.partition("?")
    options = {"ssl_cert_reqs": "required", **dict(parse_qsl(query))}
    if options["ssl_cert_reqs"].lower().endswith("required"):
        options.setdefault("ssl_check_hostname", "true")
    return f"{address}?{urlencode(options)}"
