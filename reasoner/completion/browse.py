"""`browse`: a link that opens Neo4j Browser on inferred edges."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

from kgstore.errors import InputError
from kgstore.graph import Triple
from kgstore.neo4j.browser import AROUND, SHOWN, edge_query, entity_query, run_query, titled
from kgstore.neo4j.inferred import inferred_edges
from kgstore.provenance import InferredEdge
from kgstore.schema import Schema
from reasoner.completion.listing import resolve
from reasoner.completion.proposed import nearest, triple_text
from reasoner.completion.writing import current_schema
from reasoner.workspace import Workspace

AURA_HOSTS = ".databases.neo4j.io"
HOSTED_BROWSER = "https://browser.neo4j.io/"  # Aura serves no Browser on a port of its own


@dataclass(frozen=True)
class Browsing:
    url: str | None  # None with the caller's own driver, whose address is not known
    query: str
    user: str
    password_in: str  # where to find it
    style_sheet: str  # a path
    shows: str  # in words


def browse(
    workspace: Workspace,
    *,
    run: str | None = None,
    entity: str | None = None,
    edge: Sequence[str] | None = None,
) -> Browsing:
    """For a run, an entity, one edge, or else the latest run that wrote something."""
    if sum(given is not None for given in (run, entity, edge)) > 1:
        raise InputError("Browse a run, an entity or an edge: only one of them.")
    database, settings, schema = workspace.database, workspace.settings, current_schema(workspace)
    if edge is not None:
        shows, query = _edge_view(workspace, schema, edge)
    elif entity is not None:
        shows, query = _entity_view(workspace, schema, entity)
    else:
        shows, query = _run_view(workspace, schema, run)
    if database.server:
        info = database.server.start()
        user, password_in, site = info.user, str(database.server.credentials), info.http_url
    else:
        user, password_in, site = settings.neo4j_user, "REASONER_NEO4J_PASSWORD", None
    url = database.uri and link(database.uri, settings.browser_url or site, user, database.name, query)
    return Browsing(url, query, user, password_in, str(_style_sheet(settings.home, schema)), shows)


def link(uri: str, site: str | None, user: str, database: str | None, query: str) -> str:
    """With no `site`, Browser is taken to be where a server serves it unless its owner has moved it."""
    parts = urlsplit(uri)
    port = f":{parts.port}" if parts.port else ""
    host = parts.netloc.removesuffix(port)
    if site:
        page = f"{site.rstrip('/').removesuffix('/browser')}/browser/"
        if host.replace("-", "_").isidentifier() and host != "localhost":  # a name within Compose's network
            outside = urlsplit(site)
            host = outside.netloc.removesuffix(f":{outside.port}")
    elif host.endswith(AURA_HOSTS):
        page = HOSTED_BROWSER
    else:
        page = f"https://{host}:7473/browser/" if "+s" in parts.scheme else f"http://{host}:7474/browser/"
    scheme = parts.scheme.replace(
        "+ssc", "+s"
    )  # a web browser decides for itself which certificates it trusts
    parameters = {"dbms": f"{scheme}://{quote(user, safe='')}@{host}{port}", "db": database}
    parameters |= {"cmd": "edit", "arg": query}
    return (
        f"{page}?{urlencode({name: value for name, value in parameters.items() if value}, quote_via=quote)}"
    )


def _run_view(workspace: Workspace, schema: Schema, run: str | None) -> tuple[str, str]:
    runs = workspace.registry.runs
    if run is None:
        run = next((r.id for r in runs.in_force(workspace.database.identity()) if r.written), None)
        if run is None:
            raise InputError(
                "No run has edges in the graph, so there is nothing to show. See `reasoner complete`."
            )
    if runs.get(run).state == "dry":
        raise InputError(
            f"Run {run} was a dry run, and wrote nothing. `reasoner inferred --run {run}` lists its edges."
        )
    edges = [edge for edge in _ours(workspace, run=run) if edge.run == run]
    if not edges:
        why = "is undone, so it has" if "undone" in runs.get(run).state else "has"
        raise InputError(f"Run {run} {why} no edges in the graph. `reasoner runs` lists the others.")
    count = f"{min(len(edges), SHOWN)} of {len(edges):,} edges"
    query = run_query(schema, run, {edge.relation for edge in edges if edge.relation in schema.types})
    return f"{count} of run {run}, from each relation in turn.", titled(count, query)


def _entity_view(workspace: Workspace, schema: Schema, text: str) -> tuple[str, str]:
    id_ = resolve(workspace, [text])[text]
    name = workspace.graph(schema).entities([id_])[id_].name
    edges = [edge for edge in _ours(workspace, entity=id_) if id_ in (edge.head, edge.tail)]
    if not edges or not (query := entity_query(schema, id_)):
        raise InputError(f"{name} has no inferred edge. `reasoner inferred` lists those that there are.")
    count = f"{min(len(edges), AROUND)} of {len(edges):,} inferred or accepted edges"
    return f"{count} of {name}, and up to {AROUND} of its asserted edges.", titled(count, query)


def _edge_view(workspace: Workspace, schema: Schema, given: Sequence[str]) -> tuple[str, str]:
    if isinstance(given, str) or len(given) < len(Triple._fields):
        raise InputError(f"An edge is a head, a relation and a tail, not {given!r:.80}.")
    head, relation, tail = given[:3]
    ids = resolve(workspace, [head, tail])
    relation = next((name for name in schema.types if name.casefold() == relation.casefold()), relation)
    triple = Triple(ids[head], given[1] if given[1] in schema.types else relation, ids[tail])
    edge = next((edge for edge in _ours(workspace, entity=triple.head) if edge.triple == triple), None)
    if edge is None:
        raise InputError(
            f"{triple_text(triple)} is no inferred or accepted edge.{nearest(workspace, triple)}"
        )
    return edge.evidence, titled("an edge and its support", edge_query(schema, edge))


def _ours(workspace: Workspace, *, run: str | None = None, entity: str | None = None) -> list[InferredEdge]:
    """Some of the inferred edges, and all the accepted ones."""
    registry = workspace.registry
    written = inferred_edges(workspace.database, registry.owner, run=run, entity=entity)
    return written + registry.verdicts.edges(accepted=True)


def _style_sheet(home: Path, schema: Schema) -> Path:
    """The shipped sheet, with a rule for each label that captions its nodes by their names."""
    sheet = (files("reasoner.browser") / "inferred.grass").read_text("utf-8")
    for kind in schema.kinds:
        if kind.name and all(
            word.isidentifier() for word in (kind.label, *kind.name)
        ):  # nothing can be quoted
            caption = " ".join(f"{{{key}}}" for key in kind.name)
            sheet += f"node.{kind.label} {{\n  caption: '{caption}';\n}}\n"
    (path := home / "browser.grass").write_text(sheet, "utf-8")
    return path
