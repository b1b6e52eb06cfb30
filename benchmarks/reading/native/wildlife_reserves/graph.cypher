CREATE CONSTRAINT species_key IF NOT EXISTS FOR (n:Species) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT reserve_key IF NOT EXISTS FOR (n:Reserve) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT river_key IF NOT EXISTS FOR (n:River) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT ranger_key IF NOT EXISTS FOR (n:Ranger) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT animal_key IF NOT EXISTS FOR (n:Animal) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT charity_key IF NOT EXISTS FOR (n:Charity) REQUIRE n.name IS UNIQUE;
UNWIND [["Grey Wolf","least concern",["meadow","moorland"],40.0,13],["Lynx","endangered",["meadow"],21.0,15],["Red Fox","least concern",["forest","moorland","wetland"],7.0,5],["Golden Eagle","endangered",["wetland"],4.5,23],["Otter","least concern",["forest","meadow","moorland"],9.0,10],["Pine Marten","vulnerable",["forest"],1.5,8],["Roe Deer","least concern",["forest","moorland"],25.0,12],["Mountain Hare","endangered",["moorland"],3.0,4],["Red Squirrel","least concern",["meadow","moorland"],0.3,3],["Field Vole","least concern",["forest","meadow","wetland"],0.04,1],["Black Grouse","least concern",["meadow"],1.2,6],["Brown Trout","endangered",["forest","moorland"],2.0,9],["Common Frog","vulnerable",["meadow","moorland"],0.02,7],["Beaver","vulnerable",["meadow"],22.0,14]] AS r
CREATE (:Species {name: r[0], status: r[1], habitats: r[2], weight_kg: r[3], lifespan_years: r[4]});
UNWIND [["Blackmoor",4108,1990],["Cairn Wood",1052,1995],["Eider Marsh",1698,1958],["Fallow Glen",5159,1958],["Heron Flats",3497,1994],["Kestrel Ridge",5724,1988],["Larch Hollow",3634,2002],["Stonewater",8488,1978]] AS r
CREATE (:Reserve {name: r[0], area_ha: r[1], established: r[2]});
UNWIND [["Avel",25],["Brathe",27],["Corrin",137],["Dulas",94],["Ennick",48],["Farrar",180],["Garve",37],["Ithon",117],["Lethan",88],["Morda",150]] AS r
CREATE (:River {name: r[0], length_km: r[1]});
UNWIND [["Yara Ibarra",["drone"],"2012-08-01"],["Farid Zeller",["boat handling"],"2007-02-11"],["Viktor Whitlock",["boat handling","chainsaw","drone"],"2015-04-20"],["Hana Dunne",["boat handling","chainsaw","first aid"],"2018-04-17"],["Dmitri Abara",["boat handling","drone"],"2014-08-21"],["Bruno Rahman",["boat handling","chainsaw","first aid"],"2006-03-08"],["Greta Dunne",["drone"],"2015-05-13"],["Xavier Eklund",["chainsaw"],"2016-08-04"],["Dalia Falk",["first aid"],"2010-03-27"],["Viktor Moreau",["boat handling","first aid"],"2009-02-02"],["Jolene Varga",["drone"],"2010-08-02"],["Greta Jansen",["chainsaw","drone","first aid"],"2010-01-07"],["Colm Ibarra",["chainsaw"],"2018-10-22"],["Omar Haddad",["drone","first aid"],"2017-04-10"]] AS r
CREATE (:Ranger {name: r[0], certifications: r[1], hired_on: date(r[2])});
UNWIND [["Asha","male","2022-10-15"],["Bramble","female","2022-12-12"],["Cinder","female","2021-04-06"],["Dusty","female","2022-03-09"],["Echo","female","2022-11-08"],["Flint","male","2022-04-16"],["Ginger","female","2022-08-09"],["Hazel","female","2021-11-17"],["Juniper","male","2021-05-07"],["Koda","male","2021-11-18"],["Luna","male","2022-02-17"],["Moss","male","2021-11-25"],["Nettle","female","2021-01-17"],["Onyx","female","2021-10-09"],["Pip","female","2022-07-21"],["Rowan","female","2022-04-25"],["Sorrel","male","2021-01-26"],["Thistle","female","2022-07-04"]] AS r
CREATE (:Animal {name: r[0], sex: r[1], tagged_on: date(r[2])});
UNWIND [["Wild Futures",14346],["Riverkeepers",10640],["Upland Trust",17573],["Green Acre Fund",29178]] AS r
CREATE (:Charity {name: r[0], members: r[1]});
UNWIND [["Grey Wolf","Roe Deer"],["Lynx","Roe Deer"],["Grey Wolf","Mountain Hare"],["Lynx","Mountain Hare"],["Red Fox","Mountain Hare"],["Golden Eagle","Mountain Hare"],["Pine Marten","Red Squirrel"],["Red Fox","Field Vole"],["Pine Marten","Field Vole"],["Red Fox","Black Grouse"],["Golden Eagle","Black Grouse"],["Otter","Brown Trout"],["Otter","Common Frog"],["Brown Trout","Common Frog"],["Grey Wolf","Beaver"],["Lynx","Red Fox"],["Golden Eagle","Red Fox"]] AS r
MATCH (a:Species {name: r[0]}), (b:Species {name: r[1]})
CREATE (a)-[:PREYS_ON]->(b);
UNWIND [["Brathe","Avel"],["Corrin","Avel"],["Dulas","Brathe"],["Ennick","Dulas"],["Farrar","Brathe"],["Garve","Avel"],["Ithon","Avel"],["Lethan","Corrin"],["Morda","Farrar"]] AS r
MATCH (a:River {name: r[0]}), (b:River {name: r[1]})
CREATE (a)-[:FLOWS_INTO]->(b);
UNWIND [["Avel","Kestrel Ridge"],["Brathe","Blackmoor"],["Brathe","Fallow Glen"],["Corrin","Fallow Glen"],["Corrin","Blackmoor"],["Dulas","Eider Marsh"],["Ennick","Fallow Glen"],["Ennick","Stonewater"],["Farrar","Stonewater"],["Farrar","Cairn Wood"],["Garve","Cairn Wood"],["Ithon","Heron Flats"],["Ithon","Larch Hollow"],["Lethan","Heron Flats"],["Morda","Cairn Wood"],["Morda","Eider Marsh"]] AS r
MATCH (a:River {name: r[0]}), (b:Reserve {name: r[1]})
CREATE (a)-[:FLOWS_THROUGH]->(b);
UNWIND [["Grey Wolf","Larch Hollow",259],["Lynx","Heron Flats",58],["Lynx","Fallow Glen",143],["Red Fox","Fallow Glen",159],["Golden Eagle","Larch Hollow",219],["Golden Eagle","Eider Marsh",222],["Otter","Blackmoor",111],["Pine Marten","Kestrel Ridge",187],["Pine Marten","Heron Flats",255],["Roe Deer","Fallow Glen",140],["Roe Deer","Eider Marsh",108],["Mountain Hare","Larch Hollow",95],["Red Squirrel","Fallow Glen",278],["Field Vole","Blackmoor",304],["Field Vole","Stonewater",36],["Black Grouse","Larch Hollow",307],["Brown Trout","Blackmoor",76],["Brown Trout","Kestrel Ridge",106],["Common Frog","Heron Flats",388],["Beaver","Larch Hollow",292],["Beaver","Fallow Glen",60]] AS r
MATCH (a:Species {name: r[0]}), (b:Reserve {name: r[1]})
CREATE (a)-[:BREEDS_IN {population: r[2]}]->(b);
UNWIND [["Grey Wolf","Fallow Glen",2011],["Lynx","Heron Flats",2007],["Golden Eagle","Cairn Wood",2007],["Otter","Heron Flats",2012],["Pine Marten","Eider Marsh",2009],["Roe Deer","Stonewater",2020],["Mountain Hare","Stonewater",2016],["Red Squirrel","Cairn Wood",2013],["Field Vole","Cairn Wood",2019],["Black Grouse","Larch Hollow",2013]] AS r
MATCH (a:Species {name: r[0]}), (b:Reserve {name: r[1]})
CREATE (a)-[:REINTRODUCED_TO {year: r[2]}]->(b);
UNWIND [["Asha","Lynx"],["Bramble","Otter"],["Cinder","Lynx"],["Dusty","Roe Deer"],["Echo","Lynx"],["Flint","Golden Eagle"],["Ginger","Lynx"],["Hazel","Lynx"],["Juniper","Pine Marten"],["Koda","Grey Wolf"],["Luna","Golden Eagle"],["Moss","Grey Wolf"],["Nettle","Roe Deer"],["Onyx","Lynx"],["Pip","Red Fox"],["Rowan","Roe Deer"],["Sorrel","Grey Wolf"],["Thistle","Golden Eagle"]] AS r
MATCH (a:Animal {name: r[0]}), (b:Species {name: r[1]})
CREATE (a)-[:OF_SPECIES]->(b);
UNWIND [["Viktor Moreau","Asha"],["Omar Haddad","Bramble"],["Viktor Moreau","Cinder"],["Viktor Moreau","Dusty"],["Xavier Eklund","Echo"],["Colm Ibarra","Flint"],["Bruno Rahman","Ginger"],["Omar Haddad","Hazel"],["Colm Ibarra","Juniper"],["Hana Dunne","Koda"],["Greta Jansen","Luna"],["Dalia Falk","Moss"],["Viktor Moreau","Nettle"],["Greta Dunne","Onyx"],["Colm Ibarra","Pip"],["Dmitri Abara","Rowan"],["Omar Haddad","Sorrel"],["Farid Zeller","Thistle"]] AS r
MATCH (a:Ranger {name: r[0]}), (b:Animal {name: r[1]})
CREATE (a)-[:TAGGED]->(b);
UNWIND [["Asha","Eider Marsh","2023-07-14"],["Bramble","Stonewater","2024-04-22"],["Bramble","Kestrel Ridge","2024-10-10"],["Cinder","Larch Hollow","2024-02-18"],["Cinder","Blackmoor","2023-02-25"],["Dusty","Fallow Glen","2023-03-07"],["Echo","Eider Marsh","2024-02-21"],["Echo","Heron Flats","2024-03-03"],["Flint","Kestrel Ridge","2024-06-08"],["Flint","Eider Marsh","2024-11-08"],["Ginger","Blackmoor","2024-04-16"],["Hazel","Larch Hollow","2024-01-04"],["Hazel","Kestrel Ridge","2024-11-23"],["Juniper","Stonewater","2023-03-18"],["Koda","Kestrel Ridge","2024-11-13"],["Luna","Fallow Glen","2024-02-18"],["Moss","Fallow Glen","2023-02-24"],["Moss","Eider Marsh","2024-09-23"],["Nettle","Larch Hollow","2024-09-09"],["Onyx","Blackmoor","2023-09-21"],["Pip","Eider Marsh","2024-04-09"],["Rowan","Eider Marsh","2024-04-19"],["Sorrel","Larch Hollow","2024-02-25"],["Thistle","Cairn Wood","2023-02-03"],["Thistle","Fallow Glen","2024-08-23"]] AS r
MATCH (a:Animal {name: r[0]}), (b:Reserve {name: r[1]})
CREATE (a)-[:SIGHTED_IN {date: date(r[2])}]->(b);
UNWIND [["Ginger","Stonewater"],["Hazel","Heron Flats"],["Juniper","Kestrel Ridge"],["Moss","Larch Hollow"],["Nettle","Cairn Wood"],["Onyx","Larch Hollow"],["Pip","Eider Marsh"],["Thistle","Kestrel Ridge"]] AS r
MATCH (a:Animal {name: r[0]}), (b:Reserve {name: r[1]})
CREATE (a)-[:RELEASED_IN]->(b);
UNWIND [["Yara Ibarra","Blackmoor"],["Yara Ibarra","Kestrel Ridge"],["Farid Zeller","Heron Flats"],["Farid Zeller","Cairn Wood"],["Viktor Whitlock","Kestrel Ridge"],["Hana Dunne","Heron Flats"],["Hana Dunne","Blackmoor"],["Dmitri Abara","Larch Hollow"],["Dmitri Abara","Cairn Wood"],["Bruno Rahman","Eider Marsh"],["Bruno Rahman","Blackmoor"],["Greta Dunne","Blackmoor"],["Xavier Eklund","Eider Marsh"],["Xavier Eklund","Heron Flats"],["Dalia Falk","Larch Hollow"],["Dalia Falk","Kestrel Ridge"],["Viktor Moreau","Kestrel Ridge"],["Viktor Moreau","Fallow Glen"],["Jolene Varga","Heron Flats"],["Jolene Varga","Blackmoor"],["Greta Jansen","Stonewater"],["Greta Jansen","Fallow Glen"],["Colm Ibarra","Larch Hollow"],["Colm Ibarra","Blackmoor"],["Omar Haddad","Kestrel Ridge"],["Omar Haddad","Larch Hollow"]] AS r
MATCH (a:Ranger {name: r[0]}), (b:Reserve {name: r[1]})
CREATE (a)-[:PATROLS]->(b);
UNWIND [["Omar Haddad","Blackmoor"],["Hana Dunne","Cairn Wood"],["Viktor Whitlock","Eider Marsh"],["Viktor Moreau","Fallow Glen"],["Greta Jansen","Heron Flats"],["Dalia Falk","Kestrel Ridge"],["Xavier Eklund","Larch Hollow"],["Colm Ibarra","Stonewater"]] AS r
MATCH (a:Ranger {name: r[0]}), (b:Reserve {name: r[1]})
CREATE (a)-[:MANAGES]->(b);
UNWIND [["Viktor Whitlock","Hana Dunne"],["Bruno Rahman","Viktor Moreau"],["Xavier Eklund","Colm Ibarra"]] AS r
MATCH (a:Ranger {name: r[0]}), (b:Ranger {name: r[1]})
CREATE (a)-[:TRAINED]->(b);
UNWIND [["Riverkeepers","Blackmoor",56000],["Wild Futures","Blackmoor",186000],["Riverkeepers","Cairn Wood",54000],["Wild Futures","Eider Marsh",88000],["Green Acre Fund","Eider Marsh",15000],["Green Acre Fund","Fallow Glen",190000],["Upland Trust","Heron Flats",131000],["Wild Futures","Heron Flats",46000],["Upland Trust","Kestrel Ridge",136000],["Wild Futures","Kestrel Ridge",66000],["Upland Trust","Larch Hollow",179000],["Riverkeepers","Larch Hollow",43000],["Wild Futures","Stonewater",183000],["Upland Trust","Stonewater",127000]] AS r
MATCH (a:Charity {name: r[0]}), (b:Reserve {name: r[1]})
CREATE (a)-[:FUNDS {annual_grant: r[2]}]->(b);
