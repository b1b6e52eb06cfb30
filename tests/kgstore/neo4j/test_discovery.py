"""A database that someone else built."""

import pytest
from databases import empty

from kgstore.errors import InputError
from kgstore.graph import Entity, Step
from kgstore.neo4j.connection import Database
from kgstore.neo4j.discovery import discover
from kgstore.neo4j.live import LiveGraph
from kgstore.schema import Kind, Overrides, Schema

SHOP = """
CREATE (tea:Product {productID: 1, productName: 'Chai', price: 18.5, tags: ['hot', 'sweet'], sold: true,
                     embedding: [0.1, 0.2], story: $prose}),
  (chang:Product {productID: 2, productName: 'Chai', price: 19.0, tags: 'hot', sold: false, story: $prose}),
  (exotic:Supplier {supplierID: 1, companyName: 'Exotic Liquids', contactName: 'Ann', city: 'Toulouse'}),
  (tokyo:Supplier:Secret {supplierID: 2, companyName: 'Tokyo Traders', contactName: 'Yo', city: 'NULL'}),
  (nancy:Employee:Manager {employeeID: 'x', firstName: 'Mary Ann', lastName: 'Davolio', title: 'Boss'}),
  (order:Order {orderID: 10248, shipName: 'Vins', placed: date('1996-07-04')}),
  (day:Day {date: date('1996-07-04')}), (odd:`导 演``x` {`the key`: 'k'}),
  (note:Note {text: 'same'}), (:Note {text: 'same'}),
  (exotic)-[:SUPPLIES]->(tea), (exotic)-[:SUPPLIES]->(tea), (tokyo)-[:SUPPLIES]->(chang),
  (nancy)-[:SOLD]->(order), (order)-[:ORDERS]->(tea), (order)-[:ON]->(day), (order)-[:`a ``b`]->(odd),
  (order)-[:ORDERS]->(note), (order)-[:ORDERS]->(chang)
"""


@pytest.fixture(scope="module")
def shop(local_server):
    database = Database.local(local_server)
    empty(database)
    database.execute("CREATE CONSTRAINT FOR (n:Day) REQUIRE n.date IS UNIQUE")
    database.execute("CREATE INDEX FOR (n:Product) ON (n.price)")
    database.execute(SHOP, prose="words " * 100)
    yield database
    database.close()


@pytest.fixture(scope="module")
def graph(shop):
    return LiveGraph(shop, discover(shop))


def test_keys_and_names_are_found_without_constraints(graph):
    assert {kind.label: (kind.key, kind.name) for kind in graph.schema.kinds} == {
        "Day": ("date", ()),
        "Product": ("productID", ("productName",)),
        "Supplier": ("supplierID", ("companyName",)),
        "Employee": ("employeeID", ("firstName", "lastName")),
        "Order": ("orderID", ()),
        "导 演`x": ("the key", ()),
    }


def test_what_is_left_out_or_unindexed_is_said(graph):
    notes = "\n".join(graph.schema.notes)
    assert "2 Note nodes have no key" in notes
    assert "Product.embedding" in notes
    assert "CREATE CONSTRAINT FOR (n:`Order`) REQUIRE n." in notes
    assert "Day.date" not in notes


def test_nodes_that_share_a_name_or_a_key_stay_distinct(graph):
    found = graph.named(["Chai", "Order 10248", "Mary Ann Davolio", "Exotic Liquids"])
    assert sorted(found) == [
        Entity("Employee:x", "Mary Ann Davolio", ("Employee", "Manager")),
        Entity("Order:10248", "Order 10248", ("Order",)),
        Entity("Product:1", "Chai", ("Product",)),
        Entity("Product:2", "Chai", ("Product",)),
        Entity("Supplier:1", "Exotic Liquids", ("Supplier",)),
    ]
    assert graph.entities(["Product:01", "Product:1.0", f"Product:{10**30}", "Product:"]) == {}


def test_every_step_agrees_with_the_snapshot(graph):
    snapshot = graph.snapshot()
    assert graph.entities(snapshot.ids) == snapshot.entities(snapshot.ids)
    for step in snapshot.steps:
        reached = snapshot.neighbours(snapshot.ids, step, 9)
        expected = {id_: targets for id_, targets in reached.items() if targets or id_.startswith("value:")}
        found = graph.neighbours(expected, step, 9)
        assert {id_: sorted(targets) for id_, targets in found.items()} == expected, step
    assert graph.neighbours(["value:19.0"], Step("price", reverse=True), 9) == {"value:19.0": ["Product:2"]}
    assert graph.neighbours(["Order:10248"], Step("ON"), 9) == {"Order:10248": ["Day:1996-07-04"]}
    ends = ("Employee:x", "Supplier:2", 9, 3)
    assert graph.shortest_paths(*ends) == snapshot.shortest_paths(*ends) != set()


def test_the_configuration_overrides_what_is_found(shop):
    overrides = Overrides(
        labels={"Supplier": {"key": "companyName", "aliases": ["contactName"]}},
        exclude_labels=["Secret"],
        exclude_types=["SOLD"],
        exclude_properties=["Product.price"],
        nulls=["hot"],
    )
    graph = LiveGraph(shop, discover(shop, overrides))
    snapshot = graph.snapshot()
    assert graph.named(["Exotic Liquids", "Tokyo Traders"]) == [
        Entity("Supplier:Exotic Liquids", "Exotic Liquids", ("Supplier",), ("Ann",))
    ]
    assert graph.neighbours(["Product:2"], Step("SUPPLIES", reverse=True), 9) == {"Product:2": []}
    assert not {"SOLD", "price"} & set(snapshot.relations)
    assert "value:sweet" in snapshot.index
    assert "value:hot" not in snapshot.index


def test_only_what_is_included_is_read(shop):
    only = Overrides(
        include_labels=["Order", "Product"], include_types=["ORDERS"], include_properties=["sold"]
    )
    snapshot = LiveGraph(shop, discover(shop, only)).snapshot()
    assert snapshot.ids == ["Order:10248", "Product:1", "Product:2", "value:false", "value:true"]


@pytest.mark.parametrize(("key", "message"), [("productName", "share a value"), ("sku", "does not have")])
def test_a_configured_key_must_be_one(shop, key, message):
    with pytest.raises(InputError, match=message):
        discover(shop, Overrides(labels={"Product": {"key": key}}))


def test_a_mapping_can_be_written_by_hand(shop):
    kinds = (
        Kind(label="Supplier", key="contactName"),
        Kind(label="Product", key="price", name=("productName",)),
    )
    snapshot = LiveGraph(shop, Schema(kinds=kinds, types=("SUPPLIES",))).snapshot()
    assert [snapshot.named_triple(row) for row in snapshot.triples] == [
        ("Supplier:Ann", "SUPPLIES", "Product:18.5"),
        ("Supplier:Yo", "SUPPLIES", "Product:19.0"),
    ]
