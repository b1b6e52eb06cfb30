CREATE CONSTRAINT gene_key IF NOT EXISTS FOR (n:Gene) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT drug_key IF NOT EXISTS FOR (n:Drug) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT disease_key IF NOT EXISTS FOR (n:Disease) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT company_key IF NOT EXISTS FOR (n:Company) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT regulator_key IF NOT EXISTS FOR (n:Regulator) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT trial_key IF NOT EXISTS FOR (n:Trial) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT researcher_key IF NOT EXISTS FOR (n:Researcher) REQUIRE n.name IS UNIQUE;
UNWIND [["ABX1",4,135],["BRK2",7,112],["CDL4",5,72],["DMT3",2,83],["ELK9",7,270],["FOXR7",4,231],["GLP5",7,273],["HNT2",8,223],["IRF12",6,52],["JMD6",4,190],["KLT8",8,184],["LMO9",7,174],["MYX3",4,14],["NDR1",6,128],["OPK4",4,70],["PXL2",6,268]] AS r
CREATE (:Gene {name: r[0], chromosome: r[1], length_kb: r[2]});
UNWIND [["Alvexin","injection","2014-02-02",26,["dizziness"]],["Borutan","inhaler","2018-02-07",43,["headache","nausea","rash"]],["Cedrafil","tablet","2012-09-25",5,["dizziness"]],["Dovarin","injection","2016-06-24",14,["rash"]],["Elimab","inhaler",null,12,["nausea"]],["Fentrazol","inhaler","2020-06-05",72,["dizziness","fatigue","nausea"]],["Gavostat","tablet","2011-10-18",23,["fatigue","headache"]],["Helcitin","injection","2005-11-14",43,["dizziness","fatigue","nausea"]],["Ixoprel","inhaler","2011-07-21",68,["nausea"]],["Jorvanib","inhaler","2009-05-14",62,["dizziness","fatigue"]],["Kelotide","inhaler","2012-07-07",38,["headache"]],["Lumarex","injection",null,24,["headache","nausea","rash"]],["Movapril","tablet","2010-05-12",44,["fatigue"]],["Nerodex","injection",null,30,["headache","rash"]]] AS r
CREATE (:Drug {name: r[0], form: r[1], approved_on: date(r[2]), half_life_hours: r[3], side_effects: r[4]});
UNWIND [["asthma",708],["psoriasis",598],["lupus",116],["migraine",339],["epilepsy",554],["gout",146],["anaemia",615],["melanoma",363],["glaucoma",442],["hypertension",868]] AS r
CREATE (:Disease {name: r[0], prevalence: r[1]});
UNWIND [["Norvane","Canada"],["Helixa","Canada"],["Quillon Bio","Canada"],["Ardent Pharma","India"],["Sable Labs","Denmark"]] AS r
CREATE (:Company {name: r[0], country: r[1]});
UNWIND [["FDA"],["EMA"],["MHRA"]] AS r
CREATE (:Regulator {name: r[0]});
UNWIND [["AURORA",2,796,"2017-03-08","terminated"],["BASALT",3,1993,"2022-01-27","recruiting"],["CANOPY",2,1184,"2018-06-22","recruiting"],["DELTA-2",2,1506,"2020-07-03","terminated"],["EMBARK",2,2389,"2021-02-20","terminated"],["FJORD",2,152,"2016-03-03","completed"],["GARNET",3,253,"2019-04-05","terminated"],["HALO",1,2079,"2019-10-08","terminated"],["IRIS",1,1752,"2021-03-14","recruiting"],["JUNO",2,1180,"2018-07-07","completed"],["KEEL",1,593,"2019-02-11","recruiting"],["LANTERN",1,677,"2016-09-21","recruiting"]] AS r
CREATE (:Trial {name: r[0], phase: r[1], participants: r[2], started_on: date(r[3]), status: r[4]});
UNWIND [["Dalia Achebe",53],["Una Brandt",55],["Amara Whitlock",9],["Quentin Bellamy",53],["Liam Tierney",47],["Ines Moreau",57],["Colm Falk",30],["Stefan Haddad",37],["Hana Moreau",55],["Celia Tierney",60]] AS r
CREATE (:Researcher {name: r[0], h_index: r[1]});
UNWIND [["Alvexin","asthma"],["Borutan","glaucoma"],["Borutan","hypertension"],["Cedrafil","anaemia"],["Cedrafil","glaucoma"],["Dovarin","glaucoma"],["Dovarin","lupus"],["Elimab","epilepsy"],["Elimab","anaemia"],["Fentrazol","epilepsy"],["Fentrazol","hypertension"],["Gavostat","hypertension"],["Gavostat","psoriasis"],["Helcitin","psoriasis"],["Ixoprel","psoriasis"],["Jorvanib","psoriasis"],["Kelotide","migraine"],["Kelotide","hypertension"],["Lumarex","lupus"],["Movapril","migraine"],["Movapril","psoriasis"],["Nerodex","asthma"],["Nerodex","epilepsy"]] AS r
MATCH (a:Drug {name: r[0]}), (b:Disease {name: r[1]})
CREATE (a)-[:TREATS]->(b);
UNWIND [["Elimab","melanoma"],["Gavostat","migraine"],["Helcitin","migraine"],["Ixoprel","anaemia"],["Jorvanib","gout"],["Nerodex","glaucoma"]] AS r
MATCH (a:Drug {name: r[0]}), (b:Disease {name: r[1]})
CREATE (a)-[:CONTRAINDICATED_FOR]->(b);
UNWIND [["Alvexin","NDR1",187],["Alvexin","LMO9",124],["Borutan","DMT3",121],["Borutan","PXL2",202],["Cedrafil","HNT2",39],["Cedrafil","JMD6",170],["Dovarin","ELK9",397],["Elimab","HNT2",198],["Fentrazol","ABX1",71],["Gavostat","LMO9",361],["Gavostat","DMT3",279],["Helcitin","HNT2",371],["Ixoprel","PXL2",148],["Jorvanib","JMD6",166],["Kelotide","NDR1",486],["Kelotide","HNT2",399],["Lumarex","NDR1",347],["Lumarex","MYX3",405],["Movapril","ELK9",205],["Nerodex","LMO9",288],["Nerodex","ABX1",259]] AS r
MATCH (a:Drug {name: r[0]}), (b:Gene {name: r[1]})
CREATE (a)-[:INHIBITS {ic50_nm: r[2]}]->(b);
UNWIND [["Borutan","LMO9"],["Dovarin","FOXR7"],["Elimab","GLP5"],["Gavostat","PXL2"],["Helcitin","GLP5"],["Ixoprel","GLP5"],["Jorvanib","FOXR7"],["Lumarex","OPK4"],["Nerodex","ELK9"]] AS r
MATCH (a:Drug {name: r[0]}), (b:Gene {name: r[1]})
CREATE (a)-[:ACTIVATES]->(b);
UNWIND [["ABX1","BRK2"],["ABX1","CDL4"],["BRK2","CDL4"],["CDL4","DMT3"],["DMT3","ELK9"],["ABX1","FOXR7"],["ELK9","FOXR7"],["ELK9","GLP5"],["ABX1","HNT2"],["FOXR7","IRF12"],["ABX1","JMD6"],["IRF12","JMD6"],["CDL4","KLT8"],["FOXR7","LMO9"],["ELK9","LMO9"],["HNT2","MYX3"],["FOXR7","NDR1"],["DMT3","OPK4"],["BRK2","PXL2"],["ABX1","PXL2"]] AS r
MATCH (a:Gene {name: r[0]}), (b:Gene {name: r[1]})
CREATE (a)-[:REGULATES]->(b);
UNWIND [["BRK2","gout"],["BRK2","asthma"],["DMT3","epilepsy"],["ELK9","asthma"],["ELK9","melanoma"],["GLP5","migraine"],["GLP5","glaucoma"],["HNT2","anaemia"],["JMD6","epilepsy"],["KLT8","psoriasis"],["LMO9","anaemia"],["LMO9","gout"],["NDR1","anaemia"],["OPK4","hypertension"],["OPK4","migraine"],["PXL2","anaemia"],["PXL2","epilepsy"]] AS r
MATCH (a:Gene {name: r[0]}), (b:Disease {name: r[1]})
CREATE (a)-[:ASSOCIATED_WITH]->(b);
UNWIND [["Borutan","Alvexin"],["Cedrafil","Borutan"],["Dovarin","Borutan"],["Helcitin","Dovarin"],["Ixoprel","Alvexin"],["Jorvanib","Borutan"],["Lumarex","Ixoprel"],["Movapril","Lumarex"]] AS r
MATCH (a:Drug {name: r[0]}), (b:Drug {name: r[1]})
CREATE (a)-[:DERIVED_FROM]->(b);
UNWIND [["Helixa","Alvexin"],["Sable Labs","Borutan"],["Quillon Bio","Cedrafil"],["Norvane","Dovarin"],["Norvane","Elimab"],["Sable Labs","Fentrazol"],["Helixa","Gavostat"],["Sable Labs","Helcitin"],["Sable Labs","Ixoprel"],["Norvane","Jorvanib"],["Norvane","Kelotide"],["Sable Labs","Lumarex"],["Sable Labs","Movapril"],["Helixa","Nerodex"]] AS r
MATCH (a:Company {name: r[0]}), (b:Drug {name: r[1]})
CREATE (a)-[:DEVELOPED]->(b);
UNWIND [["Ardent Pharma","Alvexin"],["Helixa","Borutan"],["Quillon Bio","Cedrafil"],["Ardent Pharma","Dovarin"],["Sable Labs","Elimab"],["Quillon Bio","Fentrazol"],["Norvane","Gavostat"],["Ardent Pharma","Helcitin"],["Norvane","Ixoprel"],["Helixa","Jorvanib"],["Quillon Bio","Kelotide"],["Sable Labs","Lumarex"],["Ardent Pharma","Movapril"],["Norvane","Nerodex"]] AS r
MATCH (a:Company {name: r[0]}), (b:Drug {name: r[1]})
CREATE (a)-[:MANUFACTURES]->(b);
UNWIND [["MHRA","Alvexin"],["EMA","Borutan"],["EMA","Cedrafil"],["FDA","Cedrafil"],["FDA","Dovarin"],["MHRA","Dovarin"],["FDA","Fentrazol"],["EMA","Gavostat"],["MHRA","Gavostat"],["MHRA","Helcitin"],["FDA","Helcitin"],["EMA","Ixoprel"],["EMA","Jorvanib"],["FDA","Jorvanib"],["EMA","Kelotide"],["EMA","Movapril"]] AS r
MATCH (a:Regulator {name: r[0]}), (b:Drug {name: r[1]})
CREATE (a)-[:APPROVED]->(b);
UNWIND [["AURORA","Elimab",185],["BASALT","Nerodex",100],["CANOPY","Ixoprel",170],["DELTA-2","Fentrazol",120],["EMBARK","Movapril",105],["FJORD","Dovarin",75],["GARNET","Fentrazol",95],["HALO","Nerodex",160],["IRIS","Nerodex",65],["JUNO","Gavostat",125],["KEEL","Cedrafil",30],["LANTERN","Helcitin",195]] AS r
MATCH (a:Trial {name: r[0]}), (b:Drug {name: r[1]})
CREATE (a)-[:TESTED {dose_mg: r[2]}]->(b);
UNWIND [["Norvane","AURORA",2600000],["Ardent Pharma","BASALT",4500000],["Ardent Pharma","CANOPY",8900000],["Sable Labs","CANOPY",3600000],["Sable Labs","DELTA-2",4900000],["Helixa","EMBARK",600000],["Ardent Pharma","EMBARK",6400000],["Sable Labs","FJORD",8500000],["Quillon Bio","GARNET",8300000],["Helixa","GARNET",1900000],["Ardent Pharma","HALO",8600000],["Sable Labs","HALO",5100000],["Norvane","IRIS",3400000],["Quillon Bio","JUNO",500000],["Helixa","KEEL",200000],["Quillon Bio","KEEL",1900000],["Quillon Bio","LANTERN",6600000],["Helixa","LANTERN",8900000]] AS r
MATCH (a:Company {name: r[0]}), (b:Trial {name: r[1]})
CREATE (a)-[:FUNDED {amount: r[2]}]->(b);
UNWIND [["Dalia Achebe","AURORA"],["Quentin Bellamy","BASALT"],["Ines Moreau","CANOPY"],["Hana Moreau","DELTA-2"],["Amara Whitlock","EMBARK"],["Celia Tierney","FJORD"],["Dalia Achebe","GARNET"],["Liam Tierney","HALO"],["Ines Moreau","IRIS"],["Amara Whitlock","JUNO"],["Quentin Bellamy","KEEL"],["Amara Whitlock","LANTERN"]] AS r
MATCH (a:Researcher {name: r[0]}), (b:Trial {name: r[1]})
CREATE (a)-[:LED]->(b);
UNWIND [["Dalia Achebe","Una Brandt"],["Dalia Achebe","Quentin Bellamy"],["Una Brandt","Liam Tierney"],["Dalia Achebe","Colm Falk"],["Ines Moreau","Stefan Haddad"],["Stefan Haddad","Hana Moreau"]] AS r
MATCH (a:Researcher {name: r[0]}), (b:Researcher {name: r[1]})
CREATE (a)-[:SUPERVISED]->(b);
