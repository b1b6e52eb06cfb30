"""What is sent again and what is not, and where reads go."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
from neo4j import READ_ACCESS, WRITE_ACCESS, Result
from services import until

from kgstore.errors import QueryStoppedError, ReasonerError

ENDLESS = "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b MATCH (n {x: a + b}) RETURN count(n)"
HUGE = "UNWIND range(1, 100000000) AS a WITH collect([a, $text]) AS lists RETURN size(lists)"


def running(database, query):
    found = "SHOW TRANSACTIONS YIELD transactionId, currentQuery WHERE currentQuery = $query"
    return [row[0] for row in database.read(found, query=query)]


def test_the_server_speaks_the_cypher_that_this_run_is_for(database, pytestconfig):
    only_cypher_25 = "LET one = 1 RETURN one"
    with nullcontext() if pytestconfig.getoption("calendar") else pytest.raises(ReasonerError, match="LET"):
        assert database.read(only_cypher_25)[0][0] == 1


def test_a_query_that_an_administrator_terminates_is_not_sent_again(database):
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(database.scan, ENDLESS, {}, list, 30)
        database.execute("TERMINATE TRANSACTIONS $ids", ids=until(lambda: running(database, ENDLESS)))
        with pytest.raises(QueryStoppedError, match="terminated"):
            reading.result()


@pytest.mark.parametrize("how", ["read", "write"])
def test_a_query_past_the_memory_limit_is_sent_once(database, how, monkeypatch):
    def work(transaction):
        return list(transaction.run(HUGE, text=text))

    text, sent, run = "x" * 100_000, [], Result._run  # the text is counted in each row, but stored once
    monkeypatch.setattr(Result, "_run", lambda *given, **named: sent.append(how) or run(*given, **named))
    with pytest.raises(QueryStoppedError, match="too little memory"):
        database.write(work) if how == "write" else database.scan(HUGE, {"text": text}, list)
    assert len(sent) == 1


def test_reads_that_decide_a_write_are_routed_to_the_leader(database, monkeypatch):
    def session(**options):
        modes.append(options["default_access_mode"])
        return opened(**options)

    modes, opened = [], database.driver.session
    monkeypatch.setattr(database.driver, "session", session)
    assert database.leader.read("RETURN 1") == database.read("RETURN 1")
    assert modes == [WRITE_ACCESS, READ_ACCESS]
