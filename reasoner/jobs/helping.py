"""An idle worker's share in the training that another worker runs."""

import logging
from contextlib import suppress
from threading import Event

from kgstore.errors import InputError
from reasoner.jobs.running import current_job
from reasoner.jobs.sharing import Shared, help_with, shared_work
from reasoner.workspace import Workspace

log = logging.getLogger(__name__)


class Helper:
    def __init__(self, workspace: Workspace, stopping: Event) -> None:
        self._workspace, self._stopping = workspace, stopping
        self._tried: set[Shared] = set()  # each once, so that work it cannot do is not taken up for ever

    def offers(self) -> list[Shared]:
        found = shared_work(self._workspace.settings.models)
        return [each for each in found if each not in self._tried and each.open and self._wanted(each)]

    def help(self) -> None:
        for shared in self.offers():
            self._tried.add(shared)
            self._help_with(shared)

    def _help_with(self, shared: Shared) -> None:
        import reasoner.training.slots  # noqa: F401  (it defines the kinds of separable work)
        from reasoner.device import choose_device

        context = current_job.set(shared.job)
        try:
            device = choose_device(self._workspace.settings.device).type
            help_with(shared, device, lambda: self._wanted(shared))
        except Exception:
            log.warning("Stopped helping. The job's own worker does the rest.", exc_info=True)
        finally:
            current_job.reset(context)

    def _wanted(self, shared: Shared) -> bool:
        with suppress(InputError):  # a job of another registry
            running = self._workspace.registry.jobs.get(shared.job).state == "running"
            return running and not self._stopping.is_set()
        return False
