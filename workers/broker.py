"""Celery's settings for the broker, which `REASONER_BROKER_URL` alone decides."""

import os
import ssl
from typing import Any

# Celery prefers these to any setting, and on a shared machine they are another application's.
FOREIGN = ("CELERY_BROKER_READ_URL", "CELERY_BROKER_WRITE_URL", "CELERY_RESULT_BACKEND")


def broker_options(url: str | None) -> dict[str, Any]:
    for name in FOREIGN:
        os.environ.pop(name, None)
    url = url or "memory://localhost"
    verified = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}  # by default, neither is
    return {
        "broker_read_url": url,  # unlike `broker_url`, these two beat CELERY_BROKER_URL
        "broker_write_url": url,
        "broker_use_ssl": verified if url.lower().startswith("rediss:") else False,
    }
