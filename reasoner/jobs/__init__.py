"""Work for the workers, and the models that it leaves. Queueing a job only writes a registry row."""

from reasoner.jobs.models import prune_models, use_model
from reasoner.jobs.queueing import add_schedule, enqueue, follow

__all__ = ["add_schedule", "enqueue", "follow", "prune_models", "use_model"]
