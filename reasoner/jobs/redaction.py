"""Keeping passwords out of logs and stored errors, whichever library wrote the text."""

import re

from reasoner.settings import Settings

_IN_URL = re.compile(r"(?<=://)\S*(?=@)|(?<=password=)[^\s&]+", re.IGNORECASE)


def redact(text: str, settings: Settings) -> str:
    for secret in filter(None, (settings.neo4j_password, settings.serve_token)):
        text = text.replace(secret, "***")
    return _IN_URL.sub("***", text)
