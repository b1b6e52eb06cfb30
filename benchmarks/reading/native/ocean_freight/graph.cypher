CREATE CONSTRAINT country_key IF NOT EXISTS FOR (n:Country) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT port_key IF NOT EXISTS FOR (n:Port) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT company_key IF NOT EXISTS FOR (n:Company) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT vessel_key IF NOT EXISTS FOR (n:Vessel) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT captain_key IF NOT EXISTS FOR (n:Captain) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT inspector_key IF NOT EXISTS FOR (n:Inspector) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT shipment_key IF NOT EXISTS FOR (n:Shipment) REQUIRE n.name IS UNIQUE;
UNWIND [["Norway"],["Panama"],["Malta"],["Chile"],["Kenya"],["Japan"]] AS r
CREATE (:Country {name: r[0]});
UNWIND [["Bergen",12.5,55],["Tromso",15.1,31],["Colon",21.4,49],["Balboa",11.7,48],["Valletta",21.9,56],["Valparaiso",20.3,55],["Arica",16.3,49],["Mombasa",19.9,52],["Kobe",15.2,21],["Nagoya",19.5,51]] AS r
CREATE (:Port {name: r[0], depth_m: r[1], berths: r[2]});
UNWIND [["Meridian Group",2667],["Kestrel Lines",454],["Oceanus",4478],["Bluewake",1048],["Tern Freight",3588],["Halcyon Marine",4807],["Corsair Trading",45],["Polaris Cargo",4474],["Saltway",1219],["Argo Bulk",896]] AS r
CREATE (:Company {name: r[0], employees: r[1]});
UNWIND [["Iron Trader","container ship",1999,47500,"2022-08-07"],["Pacific Spirit","bulk carrier",2009,59900,"2023-10-10"],["Pacific Trader","bulk carrier",1998,11800,"2022-01-03"],["Nordic Heron","tanker",2012,49700,"2024-07-25"],["Pacific Heron","tanker",2004,36400,"2022-05-06"],["Iron Spirit","tanker",2006,84000,"2022-04-22"],["Golden Heron","bulk carrier",2007,74300,"2024-09-28"],["Iron Heron","bulk carrier",2012,75500,"2023-05-19"],["Golden Trader","bulk carrier",2006,26100,"2024-10-07"],["Iron Star","bulk carrier",2010,81400,"2023-06-17"],["Nordic Star","tanker",1999,70900,"2024-09-20"],["Golden Spirit","tanker",2014,78500,"2022-02-10"],["Nordic Trader","bulk carrier",2012,48300,"2022-01-24"],["Pacific Star","container ship",2000,97100,"2022-11-06"]] AS r
CREATE (:Vessel {name: r[0], type: r[1], built: r[2], tonnage: r[3], inspected_on: date(r[4])});
UNWIND [["Anders Petrov",29],["Dmitri Ibarra",29],["Elif Sato",39],["Celia Zeller",25],["Dalia Corwin",26],["Xavier Falk",19],["Elif Grieve",35],["Emeka Moreau",33],["Celia Quist",17],["Leila Grieve",17],["Colm Sato",27],["Hana Keane",34]] AS r
CREATE (:Captain {name: r[0], years_at_sea: r[1]});
UNWIND [["Jonas Gallo"],["Rosa Holt"],["Leila Dunne"],["Celia Eklund"]] AS r
CREATE (:Inspector {name: r[0]});
UNWIND [["SH-124",["coffee","timber"],192,"2023-03-09","2023-03-27",false],["SH-142",["timber","wine"],693,"2024-06-19",null,false],["SH-154",["fertiliser"],387,"2024-05-20","2024-06-08",true],["SH-290",["fertiliser"],847,"2024-09-24","2024-10-05",false],["SH-338",["steel"],836,"2024-12-24","2025-01-10",true],["SH-363",["copper","steel","wine"],651,"2023-08-28",null,false],["SH-391",["fertiliser","timber"],303,"2024-06-03",null,false],["SH-404",["timber"],254,"2024-10-20","2024-11-03",true],["SH-424",["copper","steel"],404,"2024-04-21",null,true],["SH-445",["fertiliser"],385,"2023-08-19","2023-08-29",true],["SH-561",["copper","fertiliser","timber"],485,"2024-10-09","2024-10-26",false],["SH-564",["steel","timber","wine"],709,"2024-05-17","2024-06-29",false],["SH-618",["copper","wine"],749,"2024-04-13",null,false],["SH-649",["copper","fertiliser","wine"],453,"2023-06-14","2023-07-09",false],["SH-692",["coffee","copper","timber"],676,"2024-04-05","2024-04-23",false],["SH-694",["fertiliser","steel"],261,"2023-06-26",null,true],["SH-718",["copper","steel","wine"],755,"2024-09-05","2024-09-19",false],["SH-721",["copper"],402,"2023-05-14","2023-06-19",false],["SH-744",["timber","wine"],805,"2023-08-02","2023-08-17",false],["SH-770",["timber","wine"],374,"2023-12-06","2024-01-08",false],["SH-802",["copper","fertiliser"],129,"2024-11-09","2024-12-03",true],["SH-851",["wine"],452,"2024-04-23","2024-06-03",false],["SH-878",["copper","timber"],66,"2023-03-14","2023-05-02",false],["SH-892",["coffee"],660,"2024-06-17","2024-06-30",false],["SH-961",["steel"],381,"2023-05-21",null,true],["SH-971",["copper","steel"],103,"2024-11-06","2024-11-16",true]] AS r
CREATE (:Shipment {name: r[0], goods: r[1], weight_tonnes: r[2], shipped_on: date(r[3]), delivered_on: date(r[4]), hazardous: r[5]});
UNWIND [["Bergen","Norway"],["Tromso","Norway"],["Colon","Panama"],["Balboa","Panama"],["Valletta","Malta"],["Valparaiso","Chile"],["Arica","Chile"],["Mombasa","Kenya"],["Kobe","Japan"],["Nagoya","Japan"]] AS r
MATCH (a:Port {name: r[0]}), (b:Country {name: r[1]})
CREATE (a)-[:IN_COUNTRY]->(b);
UNWIND [["Kestrel Lines","Meridian Group"],["Bluewake","Meridian Group"],["Corsair Trading","Tern Freight"]] AS r
MATCH (a:Company {name: r[0]}), (b:Company {name: r[1]})
CREATE (a)-[:SUBSIDIARY_OF]->(b);
UNWIND [["Saltway","Iron Trader"],["Corsair Trading","Pacific Spirit"],["Halcyon Marine","Pacific Trader"],["Oceanus","Nordic Heron"],["Halcyon Marine","Pacific Heron"],["Meridian Group","Iron Spirit"],["Meridian Group","Golden Heron"],["Tern Freight","Iron Heron"],["Tern Freight","Golden Trader"],["Argo Bulk","Iron Star"],["Halcyon Marine","Nordic Star"],["Meridian Group","Golden Spirit"],["Corsair Trading","Nordic Trader"],["Saltway","Pacific Star"]] AS r
MATCH (a:Company {name: r[0]}), (b:Vessel {name: r[1]})
CREATE (a)-[:OWNS]->(b);
UNWIND [["Tern Freight","Pacific Trader",35600],["Halcyon Marine","Iron Spirit",13000],["Tern Freight","Golden Heron",30200],["Corsair Trading","Iron Heron",34800],["Corsair Trading","Iron Star",30500],["Saltway","Nordic Trader",19800]] AS r
MATCH (a:Company {name: r[0]}), (b:Vessel {name: r[1]})
CREATE (a)-[:CHARTERS {daily_rate: r[2]}]->(b);
UNWIND [["Iron Trader","Panama"],["Pacific Spirit","Japan"],["Pacific Trader","Panama"],["Nordic Heron","Chile"],["Pacific Heron","Chile"],["Iron Spirit","Malta"],["Golden Heron","Malta"],["Iron Heron","Malta"],["Golden Trader","Panama"],["Iron Star","Chile"],["Nordic Star","Chile"],["Golden Spirit","Kenya"],["Nordic Trader","Kenya"],["Pacific Star","Kenya"]] AS r
MATCH (a:Vessel {name: r[0]}), (b:Country {name: r[1]})
CREATE (a)-[:FLAGGED_IN]->(b);
UNWIND [["Meridian Group","Chile"],["Kestrel Lines","Panama"],["Oceanus","Kenya"],["Bluewake","Japan"],["Tern Freight","Norway"],["Halcyon Marine","Japan"],["Corsair Trading","Malta"],["Polaris Cargo","Panama"],["Saltway","Chile"],["Argo Bulk","Malta"]] AS r
MATCH (a:Company {name: r[0]}), (b:Country {name: r[1]})
CREATE (a)-[:BASED_IN]->(b);
UNWIND [["Rosa Holt","Iron Trader"],["Rosa Holt","Pacific Spirit"],["Rosa Holt","Pacific Trader"],["Rosa Holt","Nordic Heron"],["Celia Eklund","Pacific Heron"],["Leila Dunne","Iron Spirit"],["Celia Eklund","Golden Heron"],["Celia Eklund","Iron Heron"],["Celia Eklund","Golden Trader"],["Rosa Holt","Iron Star"],["Leila Dunne","Nordic Star"],["Jonas Gallo","Golden Spirit"],["Jonas Gallo","Nordic Trader"],["Rosa Holt","Pacific Star"]] AS r
MATCH (a:Inspector {name: r[0]}), (b:Vessel {name: r[1]})
CREATE (a)-[:INSPECTED]->(b);
UNWIND [["Xavier Falk","Iron Trader",2016],["Hana Keane","Pacific Spirit",2021],["Elif Grieve","Pacific Trader",2017],["Leila Grieve","Nordic Heron",2021],["Celia Zeller","Pacific Heron",2019],["Elif Sato","Iron Spirit",2017],["Dmitri Ibarra","Golden Heron",2019],["Emeka Moreau","Iron Heron",2017],["Colm Sato","Golden Trader",2020],["Anders Petrov","Iron Star",2019],["Celia Quist","Nordic Star",2019],["Dalia Corwin","Golden Spirit",2017]] AS r
MATCH (a:Captain {name: r[0]}), (b:Vessel {name: r[1]})
CREATE (a)-[:COMMANDS {since: r[2]}]->(b);
UNWIND [["Nordic Star","SH-124"],["Golden Trader","SH-142"],["Pacific Spirit","SH-154"],["Iron Star","SH-290"],["Iron Trader","SH-338"],["Nordic Star","SH-363"],["Golden Spirit","SH-391"],["Pacific Trader","SH-404"],["Pacific Trader","SH-424"],["Pacific Spirit","SH-445"],["Pacific Heron","SH-561"],["Pacific Spirit","SH-564"],["Pacific Trader","SH-618"],["Pacific Star","SH-649"],["Nordic Trader","SH-692"],["Iron Spirit","SH-694"],["Iron Heron","SH-718"],["Iron Spirit","SH-721"],["Nordic Star","SH-744"],["Iron Spirit","SH-770"],["Nordic Heron","SH-802"],["Golden Trader","SH-851"],["Iron Heron","SH-878"],["Nordic Trader","SH-892"],["Iron Star","SH-961"],["Iron Star","SH-971"]] AS r
MATCH (a:Vessel {name: r[0]}), (b:Shipment {name: r[1]})
CREATE (a)-[:CARRIED]->(b);
UNWIND [["SH-124","Bergen"],["SH-142","Kobe"],["SH-154","Arica"],["SH-290","Kobe"],["SH-338","Balboa"],["SH-363","Arica"],["SH-391","Valletta"],["SH-404","Bergen"],["SH-424","Arica"],["SH-445","Balboa"],["SH-561","Balboa"],["SH-564","Valletta"],["SH-618","Colon"],["SH-649","Nagoya"],["SH-692","Nagoya"],["SH-694","Bergen"],["SH-718","Arica"],["SH-721","Tromso"],["SH-744","Nagoya"],["SH-770","Arica"],["SH-802","Bergen"],["SH-851","Colon"],["SH-878","Balboa"],["SH-892","Kobe"],["SH-961","Tromso"],["SH-971","Valparaiso"]] AS r
MATCH (a:Shipment {name: r[0]}), (b:Port {name: r[1]})
CREATE (a)-[:LOADED_AT]->(b);
UNWIND [["SH-124","Nagoya"],["SH-142","Bergen"],["SH-154","Colon"],["SH-290","Valparaiso"],["SH-338","Mombasa"],["SH-363","Valparaiso"],["SH-391","Nagoya"],["SH-404","Kobe"],["SH-424","Colon"],["SH-445","Tromso"],["SH-561","Mombasa"],["SH-564","Bergen"],["SH-618","Valletta"],["SH-649","Balboa"],["SH-692","Bergen"],["SH-694","Mombasa"],["SH-718","Tromso"],["SH-721","Arica"],["SH-744","Kobe"],["SH-770","Kobe"],["SH-802","Tromso"],["SH-851","Balboa"],["SH-878","Colon"],["SH-892","Arica"],["SH-961","Nagoya"],["SH-971","Balboa"]] AS r
MATCH (a:Shipment {name: r[0]}), (b:Port {name: r[1]})
CREATE (a)-[:BOUND_FOR]->(b);
UNWIND [["Kestrel Lines","SH-124"],["Oceanus","SH-142"],["Tern Freight","SH-154"],["Argo Bulk","SH-290"],["Argo Bulk","SH-338"],["Kestrel Lines","SH-363"],["Halcyon Marine","SH-391"],["Oceanus","SH-404"],["Bluewake","SH-424"],["Argo Bulk","SH-445"],["Polaris Cargo","SH-561"],["Halcyon Marine","SH-564"],["Oceanus","SH-618"],["Argo Bulk","SH-649"],["Kestrel Lines","SH-692"],["Bluewake","SH-694"],["Polaris Cargo","SH-718"],["Kestrel Lines","SH-721"],["Halcyon Marine","SH-744"],["Corsair Trading","SH-770"],["Polaris Cargo","SH-802"],["Corsair Trading","SH-851"],["Kestrel Lines","SH-878"],["Kestrel Lines","SH-892"],["Tern Freight","SH-961"],["Corsair Trading","SH-971"]] AS r
MATCH (a:Company {name: r[0]}), (b:Shipment {name: r[1]})
CREATE (a)-[:SENT]->(b);
UNWIND [["SH-124","Saltway"],["SH-142","Bluewake"],["SH-154","Saltway"],["SH-290","Meridian Group"],["SH-338","Corsair Trading"],["SH-363","Argo Bulk"],["SH-391","Corsair Trading"],["SH-404","Tern Freight"],["SH-424","Argo Bulk"],["SH-445","Halcyon Marine"],["SH-561","Halcyon Marine"],["SH-564","Kestrel Lines"],["SH-618","Halcyon Marine"],["SH-649","Meridian Group"],["SH-692","Corsair Trading"],["SH-694","Polaris Cargo"],["SH-718","Oceanus"],["SH-721","Tern Freight"],["SH-744","Tern Freight"],["SH-770","Bluewake"],["SH-802","Corsair Trading"],["SH-851","Kestrel Lines"],["SH-878","Bluewake"],["SH-892","Tern Freight"],["SH-961","Oceanus"],["SH-971","Halcyon Marine"]] AS r
MATCH (a:Shipment {name: r[0]}), (b:Company {name: r[1]})
CREATE (a)-[:CONSIGNED_TO]->(b);
