"""Log lines that carry the job's id and no password."""

import logging

from reasoner.jobs.redaction import redact
from reasoner.jobs.running import current_job
from reasoner.settings import Settings


def log_to(file: str | None, level: int, settings: Settings) -> None:
    """Log to a file or standard error. `level` is for libraries: jobs always report their course."""

    class Formatter(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            record.job = current_job.get()
            return redact(super().format(record), settings)

    handler = logging.FileHandler(file) if file else logging.StreamHandler()
    handler.setFormatter(Formatter("%(asctime)s %(levelname)s job=%(job)s %(message)s"))
    logging.basicConfig(level=level, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for package in ("workers", "reasoner", "kgstore"):
        logging.getLogger(package).setLevel(min(level, logging.INFO))
