from contextlib import closing

import pytest

from kgstore.registry import Registry

from .services import postgres_server


@pytest.fixture(scope="package")
def new_postgres_database():
    with postgres_server() as new_database:
        yield new_database


@pytest.fixture(params=["sqlite", "postgresql"])
def registry_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/home/registry.db"
    return request.getfixturevalue("new_postgres_database")()


@pytest.fixture
def registry(registry_url):
    with closing(Registry(registry_url)) as registry:
        yield registry
