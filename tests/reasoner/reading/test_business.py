"""Wordings of an office: budgets, units in names, remarks, and words that the schema does not use."""

import pytest
from shop import Asked

FIRM = """
CREATE (ida:Employee {name: 'Ida Holm', hired: date('2019-04-01')}),
  (raj:Employee {name: 'Raj Nair', hired: date('2021-02-15')}),
  (tom:Employee {name: 'Tom Weiss', hired: date('2021-09-30')}),
  (una:Employee {name: 'Una Brandt', hired: date('2023-06-12')}),
  (north:Client {name: 'Northgate', city: 'Leeds', turnover: 40000000}),
  (oak:Client {name: 'Oakline', city: 'York', turnover: 120000000}),
  (pike:Client {name: 'Pike Mills', city: 'Leeds', turnover: 300000000}),
  (atlas:Project {name: 'Atlas', budget: 1500, spent: 1900, status: 'active'}),
  (beacon:Project {name: 'Beacon', budget: 2500, spent: 700, status: 'active'}),
  (comet:Project {name: 'Comet', budget: 9000, spent: 8000, status: 'closed'}),
  (atlas)-[:FOR_CLIENT]->(north), (beacon)-[:FOR_CLIENT]->(north), (comet)-[:FOR_CLIENT]->(oak),
  (ida)-[:WORKS_ON]->(atlas), (raj)-[:WORKS_ON]->(atlas), (raj)-[:WORKS_ON]->(beacon),
  (tom)-[:WORKS_ON]->(comet),
  (web:Service {name: 'storefront', engine: 'Redis'}), (pay:Service {name: 'billing', engine: 'PostgreSQL'}),
  (auth:Service {name: 'login', engine: 'PostgreSQL'}),
  (web)-[:DEPENDS_ON]->(pay), (pay)-[:DEPENDS_ON]->(auth),
  (:Part {name: 'Hex Bolt', stock: 4, reorder_level: 10, weight_kg: 0.2}),
  (:Part {name: 'Drive Belt', stock: 30, reorder_level: 5, weight_kg: 1.5}),
  (:Part {name: 'Gear Box', stock: 8, reorder_level: 2, weight_kg: 22.0})
"""


@pytest.fixture(scope="module")
def firm(local_server):
    return Asked(local_server, lambda database: database.execute(FIRM))
