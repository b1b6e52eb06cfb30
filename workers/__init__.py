"""Celery workers: thin tasks that call `reasoner`. `celery -A workers` finds the app in `workers.celery`."""
