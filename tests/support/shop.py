"""The small shop that docs/questions.md asks about, and a composer for it that needs no server once made."""

from databases import empty
from oracle import read_oracle

from kgstore.graph import Entity
from kgstore.neo4j.connection import Database
from kgstore.neo4j.discovery import discover
from kgstore.neo4j.texts import read_values
from reasoner.reading.composer import Composer
from reasoner.reading.config import Vocabulary

SHOP = """
CREATE (ana:Employee {name: 'Ana Ruiz', born: date('1970-02-01'), salary: 90000, sex: 'F', remote: false}),
  (ben:Employee {name: 'Ben Okafor', born: date('1985-06-15'), salary: 60000, sex: 'M', remote: true}),
  (cleo:Employee {name: 'Cleo Marsh', born: date('1992-11-30'), salary: 45000, sex: 'F', remote: false}),
  (dev:Employee {name: 'Daniel Voss', born: date('1998-03-09'), salary: 41000, sex: 'M', remote: true}),
  (ben)-[:REPORTS_TO]->(ana), (cleo)-[:REPORTS_TO]->(ben), (dev)-[:REPORTS_TO]->(ben),
  (acme:Customer {cust_no: 1, name: 'Acme Foods', country: 'Japan', phone: '555-0101'}),
  (bolt:Customer {cust_no: 2, name: 'Bolt Cafe', country: 'France', phone: '555-0102'}),
  (cask:Customer {cust_no: 3, name: 'Cask House', country: 'France'}),
  (dune:Customer {cust_no: 4, name: 'Dune Deli', country: 'Peru', phone: '555-0104'}),
  (:Customer {cust_no: 5, name: 'Corner Shop', country: 'Peru', phone: '555-0105'}),
  (:Customer {cust_no: 6, name: 'Corner Shop', country: 'Chile', phone: '555-0106'}),
  (cleo)-[:MANAGES]->(acme), (cleo)-[:MANAGES]->(bolt), (dev)-[:MANAGES]->(cask),
  (leaf:Supplier {name: 'Leafline'}), (mill:Supplier {name: 'Millstone'}),
  (chai:Product {name: 'Chai', price: 18.0, category: 'Drinks', discontinued: false}),
  (mate:Product {name: 'Green Mate', price: 12.0, category: 'Drinks', discontinued: true}),
  (tea:Product {name: 'Green Tea II', price: 30.0, category: 'Drinks', discontinued: false}),
  (rye:Product {name: 'Rye Bread', price: 4.0, category: 'Bakery', discontinued: false}),
  (leaf)-[:SUPPLIES]->(chai), (leaf)-[:SUPPLIES]->(mate), (leaf)-[:SUPPLIES]->(tea),
  (mill)-[:SUPPLIES]->(rye),
  (o1:Order {order_no: 101, order_date: date('2023-03-05'), shipped_date: date('2023-03-08')}),
  (o2:Order {order_no: 102, order_date: date('2024-01-20'), shipped_date: date('2024-01-25')}),
  (o3:Order {order_no: 103, order_date: date('2024-03-11')}),
  (o4:Order {order_no: 104, order_date: date('2024-07-02')}),
  (acme)-[:PLACED]->(o1), (acme)-[:PLACED]->(o2), (acme)-[:PLACED]->(o3), (bolt)-[:PLACED]->(o4),
  (o1)-[:CONTAINS {quantity: 2, unit_price: 18.0}]->(chai),
  (o1)-[:CONTAINS {quantity: 5, unit_price: 4.0}]->(rye),
  (o2)-[:CONTAINS {quantity: 1, unit_price: 17.0}]->(chai),
  (o3)-[:CONTAINS {quantity: 3, unit_price: 12.0}]->(mate),
  (o4)-[:CONTAINS {quantity: 10, unit_price: 16.0}]->(chai)
"""


class Asked:
    """A graph as it was in Neo4j, to read questions on."""

    def __init__(self, server, fill):
        database = Database.local(server)
        empty(database)
        fill(database)
        self.schema = discover(database)
        self.values = read_values(database, self.schema)
        self.oracle = read_oracle(database, self.schema)
        database.close()
        self.composer = self.with_words()

    def with_words(self, **vocabulary):
        return Composer(self.schema, self.values, Vocabulary(**vocabulary), self.oracle.run)

    def rows(self, question, composer=None, **options):
        reading = (composer or self.composer).read(question, **options)
        assert reading.status == "answered", reading.message
        return [tuple(map(plain, row)) for row in self.oracle.run(reading.query).rows]

    def answers(self, question, composer=None, **options):
        return {row[0] for row in self.rows(question, composer, **options)}


def plain(cell):
    return cell.name if isinstance(cell, Entity) else cell
