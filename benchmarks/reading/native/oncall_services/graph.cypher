CREATE CONSTRAINT engineer_key IF NOT EXISTS FOR (n:Engineer) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT team_key IF NOT EXISTS FOR (n:Team) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT service_key IF NOT EXISTS FOR (n:Service) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT database_key IF NOT EXISTS FOR (n:Database) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT incident_key IF NOT EXISTS FOR (n:Incident) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT change_key IF NOT EXISTS FOR (n:Change) REQUIRE n.name IS UNIQUE;
UNWIND [["Hana Joshi",["Kafka"],"2020-09-01"],["Celia Quist",["Python"],"2020-03-13"],["Wanda Engel",["Go","Terraform"],"2014-12-10"],["Jonas Brandt",["Python"],"2018-11-12"],["Quentin Ueda",["Python","Rust","Terraform"],"2019-03-24"],["Mirela Keane",["Python","Rust","Terraform"],"2017-03-12"],["Tariq Dunne",["Go","Rust","Terraform"],"2014-01-03"],["Hana Achebe",["Rust"],"2016-02-12"],["Keiko Engel",["Go"],"2020-02-01"],["Viktor Lindo",["Python"],"2016-02-15"],["Noor Okafor",["Kafka","Rust","Terraform"],"2018-12-01"],["Leila Desai",["Terraform"],"2020-07-16"],["Dalia Ibarra",["Kafka","Rust"],"2017-02-04"],["Greta Petrov",["Python","Terraform"],"2016-08-03"],["Nadia Joshi",["Kafka","Python","Rust"],"2020-11-02"],["Liam Dunne",["Python"],"2017-03-08"],["Omar Sato",["Terraform"],"2019-09-04"],["Noor Petrov",["Kafka","Rust","Terraform"],"2021-01-22"]] AS r
CREATE (:Engineer {name: r[0], skills: r[1], hired_on: date(r[2])});
UNWIND [["Atlas",587000],["Beacon",876000],["Cobalt",247000],["Drift",850000],["Ember",355000]] AS r
CREATE (:Team {name: r[0], budget: r[1]});
UNWIND [["auth-gateway","Python",3,18],["ledger-gateway","Rust",2,9],["billing-gateway","Java",2,18],["search-api","Rust",3,12],["auth-worker","Java",1,12],["email-gateway","Python",3,5],["ledger-api","Python",1,20],["cart-api","Java",2,23],["search-gateway","Java",1,21],["billing-worker","Java",3,10],["billing-api","Java",3,3],["search-worker","Rust",3,9],["cart-gateway","Rust",3,23],["auth-api","Rust",3,8],["email-worker","Rust",3,2],["cart-worker","Go",2,16]] AS r
CREATE (:Service {name: r[0], language: r[1], tier: r[2], replicas: r[3]});
UNWIND [["ordersdb","MySQL",218],["usersdb","Postgres",29],["eventsdb","MySQL",445],["pricesdb","MySQL",162],["auditdb","Postgres",725],["stockdb","Redis",369]] AS r
CREATE (:Database {name: r[0], engine: r[1], size_gb: r[2]});
UNWIND [["INC-127","major","2023-11-06",365,null],["INC-175","critical","2024-11-04",126,"2024-11-07"],["INC-179","critical","2024-08-10",132,"2024-08-11"],["INC-204","minor","2023-01-14",88,"2023-01-14"],["INC-337","critical","2024-02-01",284,"2024-02-07"],["INC-390","major","2023-11-21",319,"2023-11-21"],["INC-397","major","2023-09-20",123,"2023-09-24"],["INC-434","minor","2024-09-19",225,"2024-09-20"],["INC-631","critical","2023-04-11",247,null],["INC-673","critical","2024-12-26",259,"2024-12-27"],["INC-720","major","2024-11-10",237,null],["INC-784","minor","2024-10-21",364,null],["INC-854","major","2024-01-02",316,"2024-01-09"],["INC-897","critical","2024-11-24",204,null],["INC-922","critical","2023-05-10",227,"2023-05-12"],["INC-944","major","2023-08-23",257,"2023-08-26"]] AS r
CREATE (:Incident {name: r[0], severity: r[1], reported_on: date(r[2]), downtime_minutes: r[3], resolved_on: date(r[4])});
UNWIND [["CHG-115","low",null,null],["CHG-117","low","2022-03-22","2022-03-27"],["CHG-180","medium",null,null],["CHG-191","low","2022-06-03","2022-06-17"],["CHG-193","medium","2022-12-04","2022-12-13"],["CHG-195","low","2022-07-23","2022-07-24"],["CHG-237","high","2022-05-18","2022-05-22"],["CHG-305","high",null,null],["CHG-341","medium","2022-11-04","2022-11-05"],["CHG-465","low","2022-04-10","2022-04-13"],["CHG-615","medium","2022-10-16","2022-10-23"],["CHG-688","medium","2022-01-23","2022-02-01"],["CHG-865","high",null,null],["CHG-950","low","2022-04-15","2022-04-17"]] AS r
CREATE (:Change {name: r[0], risk: r[1], approved_on: date(r[2]), deployed_on: date(r[3])});
UNWIND [["Hana Joshi","Cobalt"],["Celia Quist","Ember"],["Wanda Engel","Beacon"],["Jonas Brandt","Cobalt"],["Quentin Ueda","Cobalt"],["Mirela Keane","Drift"],["Tariq Dunne","Cobalt"],["Hana Achebe","Beacon"],["Keiko Engel","Cobalt"],["Viktor Lindo","Cobalt"],["Noor Okafor","Drift"],["Leila Desai","Cobalt"],["Dalia Ibarra","Ember"],["Greta Petrov","Ember"],["Nadia Joshi","Atlas"],["Liam Dunne","Drift"],["Omar Sato","Cobalt"],["Noor Petrov","Atlas"]] AS r
MATCH (a:Engineer {name: r[0]}), (b:Team {name: r[1]})
CREATE (a)-[:MEMBER_OF]->(b);
UNWIND [["Celia Quist","Hana Joshi"],["Wanda Engel","Celia Quist"],["Jonas Brandt","Wanda Engel"],["Quentin Ueda","Wanda Engel"],["Mirela Keane","Wanda Engel"],["Tariq Dunne","Celia Quist"],["Hana Achebe","Celia Quist"],["Keiko Engel","Wanda Engel"],["Viktor Lindo","Wanda Engel"],["Noor Okafor","Wanda Engel"],["Leila Desai","Celia Quist"],["Dalia Ibarra","Quentin Ueda"],["Greta Petrov","Celia Quist"],["Nadia Joshi","Hana Joshi"],["Liam Dunne","Jonas Brandt"],["Omar Sato","Quentin Ueda"],["Noor Petrov","Celia Quist"]] AS r
MATCH (a:Engineer {name: r[0]}), (b:Engineer {name: r[1]})
CREATE (a)-[:REPORTS_TO]->(b);
UNWIND [["Beacon","auth-gateway"],["Ember","ledger-gateway"],["Atlas","billing-gateway"],["Ember","search-api"],["Beacon","auth-worker"],["Drift","email-gateway"],["Cobalt","ledger-api"],["Beacon","cart-api"],["Atlas","search-gateway"],["Cobalt","billing-worker"],["Atlas","billing-api"],["Atlas","search-worker"],["Atlas","cart-gateway"],["Atlas","auth-api"],["Drift","email-worker"],["Atlas","cart-worker"]] AS r
MATCH (a:Team {name: r[0]}), (b:Service {name: r[1]})
CREATE (a)-[:OWNS]->(b);
UNWIND [["ledger-gateway","auth-gateway",220],["billing-gateway","auth-gateway",83],["search-api","billing-gateway",24],["auth-worker","auth-gateway",177],["auth-worker","search-api",187],["email-gateway","search-api",30],["ledger-api","email-gateway",295],["ledger-api","billing-gateway",201],["cart-api","search-api",71],["cart-api","billing-gateway",94],["search-gateway","search-api",61],["billing-worker","auth-gateway",292],["billing-worker","cart-api",101],["billing-api","ledger-gateway",230],["billing-api","cart-api",90],["search-worker","cart-api",105],["search-worker","search-gateway",75],["cart-gateway","search-api",267],["auth-api","search-gateway",151],["auth-api","billing-api",46],["email-worker","cart-api",151],["cart-worker","billing-api",124]] AS r
MATCH (a:Service {name: r[0]}), (b:Service {name: r[1]})
CREATE (a)-[:CALLS {latency_ms: r[2]}]->(b);
UNWIND [["ledger-gateway","pricesdb"],["ledger-gateway","eventsdb"],["auth-worker","stockdb"],["auth-worker","auditdb"],["ledger-api","usersdb"],["search-gateway","eventsdb"],["billing-worker","auditdb"],["billing-api","stockdb"],["billing-api","ordersdb"],["cart-gateway","pricesdb"],["auth-api","pricesdb"],["email-worker","auditdb"]] AS r
MATCH (a:Service {name: r[0]}), (b:Database {name: r[1]})
CREATE (a)-[:READS_FROM]->(b);
UNWIND [["auth-worker","ordersdb"],["ledger-api","eventsdb"],["search-gateway","stockdb"],["billing-api","eventsdb"],["search-worker","ordersdb"],["cart-gateway","usersdb"],["email-worker","auditdb"]] AS r
MATCH (a:Service {name: r[0]}), (b:Database {name: r[1]})
CREATE (a)-[:WRITES_TO]->(b);
UNWIND [["eventsdb","ordersdb"],["auditdb","usersdb"]] AS r
MATCH (a:Database {name: r[0]}), (b:Database {name: r[1]})
CREATE (a)-[:REPLICA_OF]->(b);
UNWIND [["Celia Quist","INC-127"],["Dalia Ibarra","INC-175"],["Dalia Ibarra","INC-179"],["Mirela Keane","INC-204"],["Wanda Engel","INC-337"],["Keiko Engel","INC-390"],["Keiko Engel","INC-397"],["Mirela Keane","INC-434"],["Noor Petrov","INC-631"],["Dalia Ibarra","INC-673"],["Hana Joshi","INC-720"],["Mirela Keane","INC-784"],["Hana Joshi","INC-854"],["Tariq Dunne","INC-897"],["Liam Dunne","INC-922"],["Noor Okafor","INC-944"]] AS r
MATCH (a:Engineer {name: r[0]}), (b:Incident {name: r[1]})
CREATE (a)-[:REPORTED]->(b);
UNWIND [["Wanda Engel","INC-175"],["Leila Desai","INC-179"],["Leila Desai","INC-204"],["Greta Petrov","INC-337"],["Omar Sato","INC-390"],["Tariq Dunne","INC-397"],["Liam Dunne","INC-434"],["Greta Petrov","INC-673"],["Jonas Brandt","INC-854"],["Liam Dunne","INC-922"],["Leila Desai","INC-944"]] AS r
MATCH (a:Engineer {name: r[0]}), (b:Incident {name: r[1]})
CREATE (a)-[:RESOLVED]->(b);
UNWIND [["INC-127","email-worker"],["INC-127","billing-gateway"],["INC-175","ledger-gateway"],["INC-179","cart-gateway"],["INC-179","cart-api"],["INC-204","search-gateway"],["INC-204","email-worker"],["INC-337","email-worker"],["INC-390","search-api"],["INC-390","ledger-gateway"],["INC-397","billing-gateway"],["INC-397","email-worker"],["INC-434","auth-api"],["INC-631","search-api"],["INC-631","billing-gateway"],["INC-673","search-gateway"],["INC-720","cart-api"],["INC-784","billing-worker"],["INC-784","billing-api"],["INC-854","auth-api"],["INC-897","email-gateway"],["INC-897","auth-gateway"],["INC-922","billing-gateway"],["INC-944","search-api"]] AS r
MATCH (a:Incident {name: r[0]}), (b:Service {name: r[1]})
CREATE (a)-[:AFFECTED]->(b);
UNWIND [["Tariq Dunne","CHG-115"],["Noor Okafor","CHG-117"],["Omar Sato","CHG-180"],["Noor Petrov","CHG-191"],["Noor Petrov","CHG-193"],["Jonas Brandt","CHG-195"],["Viktor Lindo","CHG-237"],["Omar Sato","CHG-305"],["Leila Desai","CHG-341"],["Noor Petrov","CHG-465"],["Jonas Brandt","CHG-615"],["Noor Okafor","CHG-688"],["Tariq Dunne","CHG-865"],["Leila Desai","CHG-950"]] AS r
MATCH (a:Engineer {name: r[0]}), (b:Change {name: r[1]})
CREATE (a)-[:AUTHORED]->(b);
UNWIND [["Dalia Ibarra","CHG-117"],["Mirela Keane","CHG-191"],["Jonas Brandt","CHG-193"],["Dalia Ibarra","CHG-195"],["Hana Joshi","CHG-237"],["Omar Sato","CHG-341"],["Greta Petrov","CHG-465"],["Hana Achebe","CHG-615"],["Omar Sato","CHG-688"],["Omar Sato","CHG-950"]] AS r
MATCH (a:Engineer {name: r[0]}), (b:Change {name: r[1]})
CREATE (a)-[:APPROVED]->(b);
UNWIND [["CHG-115","billing-api"],["CHG-117","billing-api"],["CHG-180","billing-worker"],["CHG-191","ledger-gateway"],["CHG-193","ledger-gateway"],["CHG-195","auth-worker"],["CHG-237","auth-api"],["CHG-305","ledger-api"],["CHG-341","billing-api"],["CHG-465","auth-gateway"],["CHG-615","auth-gateway"],["CHG-688","email-gateway"],["CHG-865","auth-api"],["CHG-950","auth-gateway"]] AS r
MATCH (a:Change {name: r[0]}), (b:Service {name: r[1]})
CREATE (a)-[:MODIFIES]->(b);
UNWIND [["CHG-465","INC-127"],["CHG-950","INC-179"],["CHG-193","INC-204"],["CHG-341","INC-337"],["CHG-191","INC-390"],["CHG-195","INC-673"],["CHG-950","INC-854"],["CHG-950","INC-897"],["CHG-117","INC-922"],["CHG-615","INC-944"]] AS r
MATCH (a:Change {name: r[0]}), (b:Incident {name: r[1]})
CREATE (a)-[:CAUSED]->(b);
