"""`browse`: a link that opens Neo4j Browser on the inferred edges."""

from dataclasses import dataclass
from importlib.resources import files
from urllib.parse import quote, urlencode, urlsplit

from kgstore.errors import InputError
from kgstore.neo4j.browser import entity_query, run_query
from reasoner.completion.listing import resolve
from reasoner.completion.writing import current_schema
from reasoner.workspace import Workspace


@dataclass(frozen=True)
class Browsing:
    url: str | None  # None with the caller's own driver, whose address is not known
    query: str
    user: str
    password_in: str  # where to find it
    style_sheet: str  # a path


def browse(workspace: Workspace, *, run: str | None = None, entity: str | None = None) -> Browsing:
    """For a run, an entity, or else the latest run that wrote something."""
    database, settings = workspace.database, workspace.settings
    query = _query(workspace, run, entity)
    site: str | None
    if database.server:
        info = database.server.start()
        site, user, password_in = info.http_url, info.user, str(database.server.credentials)
    else:
        site, user, password_in = _usual_site(database.uri), settings.neo4j_user, "REASONER_NEO4J_PASSWORD"
    address = (database.uri or "").replace("://", f"://{quote(user, safe='')}@", 1)
    parameters = {
        "dbms": address,
        **({"db": database.name} if database.name else {}),
        "cmd": "edit",
        "arg": query,
    }
    url = site and f"{site}/browser/?{urlencode(parameters, quote_via=quote)}"
    return Browsing(url, query, user, password_in, str(files("reasoner.browser") / "inferred.grass"))


def _query(workspace: Workspace, run: str | None, entity: str | None) -> str:
    runs = workspace.registry.runs
    if entity is not None:
        if run is not None:
            raise InputError("Browse a run or an entity, not both.")
        return entity_query(resolve(workspace.graph(current_schema(workspace)), [entity])[entity])
    if run is not None:
        return run_query(runs.get(run).id)
    return run_query(next((r.id for r in runs.in_force(workspace.database.identity()) if r.written), None))


def _usual_site(uri: str | None) -> str | None:
    """Where a server serves Browser unless its owner has moved it."""
    if uri is None:
        return None
    parts = urlsplit(uri)
    host = parts.netloc.removesuffix(f":{parts.port}")
    return f"https://{host}:7473" if "+s" in parts.scheme else f"http://{host}:7474"
