"""Choosing and resetting the shared Neo4j."""

from programs import java_home

from kgstore.local import java, server
from kgstore.neo4j.cypher import quote

CALENDAR_RELEASE, ITS_JAVA = "2026.08.1", "25"
ITS_SETTINGS = """\
db.query.default_language=CYPHER_25
server.fleet_discovery.enabled=false
dbms.fleet_manager.enabled=false
"""


def keep_plans(patch):
    """Tests fill and empty the graph all the time, and Neo4j would plan every query again each time."""
    patch.setattr(server, "CONFIG", server.CONFIG + "dbms.cypher.min_replan_interval=1h\n")


def use_calendar_release(patch):
    """The private server stands in for a user's own, newer one."""
    patch.setenv("JAVA_HOME", str(java_home(ITS_JAVA)))
    patch.setattr(java, "JAVA_VERSIONS", {ITS_JAVA})
    patch.setattr(java, "NEO4J", f"org.neo4j:neo4j:{CALENDAR_RELEASE}")
    patch.setattr(server, "MAIN_CLASS", "org.neo4j.server.Neo4jCommunity")
    patch.setattr(server, "CONFIG", server.CONFIG + ITS_SETTINGS)


def empty(database):
    """The product's own constraints stay, since they are slow to make."""
    database.execute("MATCH (n) DETACH DELETE n")
    for what in ("CONSTRAINT", "INDEX"):
        query = f"SHOW {what} YIELD name, type WHERE type <> 'LOOKUP' AND NOT name STARTS WITH 'reasoner_'"
        for row in database.read(query):
            database.execute(f"DROP {what} {quote(row['name'])}")
