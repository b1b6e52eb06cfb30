"""The question log: what people asked and got no answer to, so that an owner can teach it."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

from kgstore.errors import UnavailableError
from reasoner.results import Result
from reasoner.workspace import Workspace

if TYPE_CHECKING:
    from kgstore.registry.declined import DeclinedQuestion

UNDERSTOOD = ("answered", "nothing_known")

log = logging.getLogger(__name__)


def record(workspace: Workspace, results: Sequence[Result]) -> None:
    """If the log is on, count the declined questions, and forget those that are now understood."""
    if not workspace.settings.question_log:
        return
    declined = [(r.question, r.status, r.message or "") for r in results if r.status not in UNDERSTOOD]
    try:
        workspace.registry.declined.add(declined)
        workspace.registry.declined.remove(r.question for r in results if r.status in UNDERSTOOD)
    except UnavailableError as error:  # the answer matters more than its record
        log.warning("The question log was not written. %s", error)


def most_declined(workspace: Workspace, *, limit: int = 20) -> list["DeclinedQuestion"]:
    """The logged questions that were declined most often, less those that have been taught since."""
    registry = workspace.registry
    return registry.declined.most(
        limit, but=[question.text for question in registry.questions.with_queries()]
    )
