CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Vessel`) REQUIRE n.`Vsl_Code` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`VesselSpec`) REQUIRE n.`Spec_No` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Port`) REQUIRE n.`Port_No` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Cruise`) REQUIRE n.`Cr_Num` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Passenger`) REQUIRE n.`Pax_ID` IS UNIQUE;
UNWIND [
  {`Vsl_Code`: "AMB", `Vsl_Name`: "Amber Queen", `Built`: "1995", `Berths`: 170, `Flag`: "Switzerland"},
  {`Vsl_Code`: "BEL", `Vsl_Name`: "Bellerive", `Built`: "2007", `Berths`: 118, `Flag`: "Malta"},
  {`Vsl_Code`: "CYG", `Vsl_Name`: "Cygnet", `Built`: "1999", `Berths`: 104, `Flag`: "Switzerland"},
  {`Vsl_Code`: "DOR", `Vsl_Name`: "Dorothea", `Built`: "1997", `Berths`: 130, `Flag`: "Malta"},
  {`Vsl_Code`: "ELS", `Vsl_Name`: "Elstar", `Built`: "1995", `Berths`: 114, `Flag`: "Switzerland"},
  {`Vsl_Code`: "FID", `Vsl_Name`: "Fidelio", `Built`: "2008", `Berths`: 106, `Flag`: "Malta"},
  {`Vsl_Code`: "GRA", `Vsl_Name`: "Grand Heron", `Built`: "2018", `Berths`: 172, `Flag`: "Switzerland"}
] AS row CREATE (n:`Vessel`) SET n = row;
UNWIND [
  {`Spec_No`: 61, `Length_m`: 102, `Draft_m`: 1.89, `Has_Pool`: "No"},
  {`Spec_No`: 62, `Length_m`: 81, `Draft_m`: 1.61, `Has_Pool`: "Yes"},
  {`Spec_No`: 63, `Length_m`: 124, `Draft_m`: 1.51, `Has_Pool`: "No"},
  {`Spec_No`: 64, `Length_m`: 132, `Draft_m`: 1.91, `Has_Pool`: "Yes"},
  {`Spec_No`: 65, `Length_m`: 129, `Draft_m`: 1.85, `Has_Pool`: "No"},
  {`Spec_No`: 66, `Length_m`: 117, `Draft_m`: 2.2, `Has_Pool`: "No"},
  {`Spec_No`: 67, `Length_m`: 115, `Draft_m`: 1.95, `Has_Pool`: "Yes"}
] AS row CREATE (n:`VesselSpec`) SET n = row;
UNWIND [
  {`Port_No`: 1, `Port`: "Passau", `Country`: "Germany", `Dock_Fee`: 590},
  {`Port_No`: 2, `Port`: "Vienna", `Country`: "Austria", `Dock_Fee`: 480},
  {`Port_No`: 3, `Port`: "Budapest", `Country`: "Hungary", `Dock_Fee`: 260},
  {`Port_No`: 4, `Port`: "Basel", `Country`: "Switzerland", `Dock_Fee`: 490},
  {`Port_No`: 5, `Port`: "Cologne", `Country`: "Germany", `Dock_Fee`: 800},
  {`Port_No`: 6, `Port`: "Amsterdam", `Country`: "Netherlands", `Dock_Fee`: 900},
  {`Port_No`: 7, `Port`: "Linz", `Country`: "Austria", `Dock_Fee`: 340},
  {`Port_No`: 8, `Port`: "Strasbourg", `Country`: "France", `Dock_Fee`: 520}
] AS row CREATE (n:`Port`) SET n = row;
UNWIND [
  {`Cr_Num`: 310, `Cr_Title`: "Imperial Capitals", `Days`: 14, `Fare`: 3900, `Dep_Date`: date("2023-07-19")},
  {`Cr_Num`: 311, `Cr_Title`: "Castles and Vines", `Days`: 9, `Fare`: 2050, `Dep_Date`: date("2023-12-20")},
  {`Cr_Num`: 312, `Cr_Title`: "Tulip Time", `Days`: 10, `Fare`: 3000, `Dep_Date`: date("2024-08-12")},
  {`Cr_Num`: 313, `Cr_Title`: "Christmas Markets", `Days`: 11, `Fare`: 2500, `Dep_Date`: date("2023-08-04")},
  {`Cr_Num`: 314, `Cr_Title`: "Waltz Week", `Days`: 10, `Fare`: 2850, `Dep_Date`: date("2022-11-30")},
  {`Cr_Num`: 315, `Cr_Title`: "Autumn Gold", `Days`: 15, `Fare`: 1700, `Dep_Date`: date("2022-12-22")},
  {`Cr_Num`: 316, `Cr_Title`: "Three Rivers", `Days`: 6, `Fare`: 1550, `Dep_Date`: date("2022-06-17")},
  {`Cr_Num`: 317, `Cr_Title`: "Christmas Lights", `Days`: 9, `Fare`: 1250, `Dep_Date`: date("2024-11-03")},
  {`Cr_Num`: 318, `Cr_Title`: "Gorge Explorer", `Days`: 7, `Fare`: 2400, `Dep_Date`: date("2024-11-28")},
  {`Cr_Num`: 319, `Cr_Title`: "Spring Blossom", `Days`: 8, `Fare`: 2250, `Dep_Date`: date("2022-09-03")},
  {`Cr_Num`: 320, `Cr_Title`: "Music Afloat", `Days`: 15, `Fare`: 1500, `Dep_Date`: date("2024-11-15")},
  {`Cr_Num`: 321, `Cr_Title`: "Cathedral Trail", `Days`: 5, `Fare`: 2300, `Dep_Date`: date("2022-06-01")},
  {`Cr_Num`: 322, `Cr_Title`: "Slow Summer", `Days`: 6, `Fare`: 3450, `Dep_Date`: date("2022-02-24")},
  {`Cr_Num`: 323, `Cr_Title`: "Cycle and Sail", `Days`: 10, `Fare`: 700, `Dep_Date`: date("2022-01-04")},
  {`Cr_Num`: 324, `Cr_Title`: "Harvest Tables", `Days`: 9, `Fare`: 1450, `Dep_Date`: date("2022-08-09")},
  {`Cr_Num`: 325, `Cr_Title`: "Grand Passage", `Days`: 12, `Fare`: 1850, `Dep_Date`: date("2024-04-22")}
] AS row CREATE (n:`Cruise`) SET n = row;
UNWIND [
  {`Pax_ID`: 9001, `Pax_Name`: "Ada Moss", `Pax_Age`: 53, `Loyalty_Tier`: "Bronze", `Agent_Num`: 88},
  {`Pax_ID`: 9002, `Pax_Name`: "Bill Tranter", `Pax_Age`: 39, `Loyalty_Tier`: "Bronze", `Agent_Num`: 88},
  {`Pax_ID`: 9003, `Pax_Name`: "Cathy Yoon", `Pax_Age`: 58, `Loyalty_Tier`: "Bronze", `Agent_Num`: 41},
  {`Pax_ID`: 9004, `Pax_Name`: "Don Pruitt", `Pax_Age`: 42, `Loyalty_Tier`: "Bronze", `Agent_Num`: 41},
  {`Pax_ID`: 9005, `Pax_Name`: "Edna Sayle", `Pax_Age`: 59, `Loyalty_Tier`: "Gold", `Agent_Num`: 63},
  {`Pax_ID`: 9006, `Pax_Name`: "Fred Amis", `Pax_Age`: 37, `Loyalty_Tier`: "Gold", `Agent_Num`: 63},
  {`Pax_ID`: 9007, `Pax_Name`: "Gwen Tully", `Pax_Age`: 84, `Loyalty_Tier`: "Silver", `Agent_Num`: 57},
  {`Pax_ID`: 9008, `Pax_Name`: "Hugh Baxter", `Pax_Age`: 77, `Loyalty_Tier`: "Bronze", `Agent_Num`: 88},
  {`Pax_ID`: 9009, `Pax_Name`: "Irene Kopp", `Pax_Age`: 78, `Loyalty_Tier`: "Gold", `Agent_Num`: 41},
  {`Pax_ID`: 9010, `Pax_Name`: "Jack Lyle", `Pax_Age`: 68, `Loyalty_Tier`: "Bronze", `Agent_Num`: 41},
  {`Pax_ID`: 9011, `Pax_Name`: "Kay Munro", `Pax_Age`: 35, `Loyalty_Tier`: "Bronze", `Agent_Num`: 57},
  {`Pax_ID`: 9012, `Pax_Name`: "Len Ochoa", `Pax_Age`: 71, `Loyalty_Tier`: "Silver", `Agent_Num`: 63},
  {`Pax_ID`: 9013, `Pax_Name`: "May Dutta", `Pax_Age`: 68, `Loyalty_Tier`: "Silver", `Agent_Num`: 88},
  {`Pax_ID`: 9014, `Pax_Name`: "Norm Ebb", `Pax_Age`: 71, `Loyalty_Tier`: "Bronze", `Agent_Num`: 57},
  {`Pax_ID`: 9015, `Pax_Name`: "Olive Rand", `Pax_Age`: 43, `Loyalty_Tier`: "Gold", `Agent_Num`: 63},
  {`Pax_ID`: 9016, `Pax_Name`: "Phil Sousa", `Pax_Age`: 66, `Loyalty_Tier`: "Silver", `Agent_Num`: 63},
  {`Pax_ID`: 9017, `Pax_Name`: "Rose Tan", `Pax_Age`: 75, `Loyalty_Tier`: "Bronze", `Agent_Num`: 63},
  {`Pax_ID`: 9018, `Pax_Name`: "Stan Wick", `Pax_Age`: 70, `Loyalty_Tier`: "Gold", `Agent_Num`: 88}
] AS row CREATE (n:`Passenger`) SET n = row;
UNWIND [
  {`a0`: 61, `b0`: "AMB"},
  {`a0`: 62, `b0`: "BEL"},
  {`a0`: 63, `b0`: "CYG"},
  {`a0`: 64, `b0`: "DOR"},
  {`a0`: 65, `b0`: "ELS"},
  {`a0`: 66, `b0`: "FID"},
  {`a0`: 67, `b0`: "GRA"}
] AS row MATCH (a:`VesselSpec` {`Spec_No`: row.a0}) MATCH (b:`Vessel` {`Vsl_Code`: row.b0}) CREATE (a)-[r:`SPEC_OF`]->(b);
UNWIND [
  {`a0`: 310, `b0`: "BEL"},
  {`a0`: 311, `b0`: "ELS"},
  {`a0`: 312, `b0`: "BEL"},
  {`a0`: 313, `b0`: "DOR"},
  {`a0`: 314, `b0`: "ELS"},
  {`a0`: 315, `b0`: "AMB"},
  {`a0`: 316, `b0`: "DOR"},
  {`a0`: 317, `b0`: "ELS"},
  {`a0`: 318, `b0`: "CYG"},
  {`a0`: 319, `b0`: "GRA"},
  {`a0`: 320, `b0`: "GRA"},
  {`a0`: 321, `b0`: "AMB"},
  {`a0`: 322, `b0`: "AMB"},
  {`a0`: 323, `b0`: "ELS"},
  {`a0`: 324, `b0`: "FID"},
  {`a0`: 325, `b0`: "BEL"}
] AS row MATCH (a:`Cruise` {`Cr_Num`: row.a0}) MATCH (b:`Vessel` {`Vsl_Code`: row.b0}) CREATE (a)-[r:`OPERATED_BY`]->(b);
UNWIND [
  {`a0`: 310, `b0`: 4},
  {`a0`: 311, `b0`: 2},
  {`a0`: 312, `b0`: 8},
  {`a0`: 313, `b0`: 7},
  {`a0`: 314, `b0`: 1},
  {`a0`: 315, `b0`: 1},
  {`a0`: 316, `b0`: 8},
  {`a0`: 317, `b0`: 8},
  {`a0`: 318, `b0`: 1},
  {`a0`: 319, `b0`: 5},
  {`a0`: 320, `b0`: 1},
  {`a0`: 321, `b0`: 7},
  {`a0`: 322, `b0`: 1},
  {`a0`: 323, `b0`: 5},
  {`a0`: 324, `b0`: 1},
  {`a0`: 325, `b0`: 2}
] AS row MATCH (a:`Cruise` {`Cr_Num`: row.a0}) MATCH (b:`Port` {`Port_No`: row.b0}) CREATE (a)-[r:`FROM_PORT`]->(b);
UNWIND [
  {`a0`: 310, `b0`: 8},
  {`a0`: 311, `b0`: 7},
  {`a0`: 312, `b0`: 7},
  {`a0`: 313, `b0`: 5},
  {`a0`: 314, `b0`: 6},
  {`a0`: 315, `b0`: 6},
  {`a0`: 316, `b0`: 6},
  {`a0`: 317, `b0`: 6},
  {`a0`: 318, `b0`: 8},
  {`a0`: 319, `b0`: 3},
  {`a0`: 320, `b0`: 2},
  {`a0`: 321, `b0`: 6},
  {`a0`: 322, `b0`: 4},
  {`a0`: 323, `b0`: 4},
  {`a0`: 324, `b0`: 3},
  {`a0`: 325, `b0`: 8}
] AS row MATCH (a:`Cruise` {`Cr_Num`: row.a0}) MATCH (b:`Port` {`Port_No`: row.b0}) CREATE (a)-[r:`TO_PORT`]->(b);
UNWIND [
  {`a0`: 9001, `b0`: 319, `p`: {`Cabin_Class`: "Porthole", `Deposit`: 150}},
  {`a0`: 9001, `b0`: 321, `p`: {`Cabin_Class`: "Suite", `Deposit`: 350}},
  {`a0`: 9002, `b0`: 311, `p`: {`Cabin_Class`: "Suite", `Deposit`: 400}},
  {`a0`: 9002, `b0`: 313, `p`: {`Cabin_Class`: "Suite", `Deposit`: 400}},
  {`a0`: 9002, `b0`: 324, `p`: {`Cabin_Class`: "Porthole", `Deposit`: 200}},
  {`a0`: 9004, `b0`: 315, `p`: {`Cabin_Class`: "Suite", `Deposit`: 150}},
  {`a0`: 9004, `b0`: 317, `p`: {`Cabin_Class`: "Suite", `Deposit`: 500}},
  {`a0`: 9004, `b0`: 325, `p`: {`Cabin_Class`: "Porthole", `Deposit`: 700}},
  {`a0`: 9005, `b0`: 321, `p`: {`Cabin_Class`: "Balcony", `Deposit`: 350}},
  {`a0`: 9005, `b0`: 325, `p`: {`Cabin_Class`: "Porthole", `Deposit`: 150}},
  {`a0`: 9006, `b0`: 317, `p`: {`Cabin_Class`: "Balcony", `Deposit`: 600}},
  {`a0`: 9006, `b0`: 325, `p`: {`Cabin_Class`: "Balcony", `Deposit`: 150}},
  {`a0`: 9007, `b0`: 310, `p`: {`Cabin_Class`: "Suite", `Deposit`: 650}},
  {`a0`: 9007, `b0`: 311, `p`: {`Cabin_Class`: "Suite", `Deposit`: 650}},
  {`a0`: 9007, `b0`: 318, `p`: {`Cabin_Class`: "Balcony", `Deposit`: 300}},
  {`a0`: 9007, `b0`: 321, `p`: {`Cabin_Class`: "Balcony", `Deposit`: 350}},
  {`a0`: 9007, `b0`: 322, `p`: {`Cabin_Class`: "Balcony", `Deposit`: 650}},
  {`a0`: 9007, `b0`: 324, `p`: {`Cabin_Class`: "Balcony", `Deposit`: 400}},
  {`a0`: 9009, `b0`: 313, `p`: {`Cabin_Class`: "Balcony", `Deposit`: 200}},
  {`a0`: 9009, `b0`: 314, `p`: {`Cabin_Class`: "Balcony", `Deposit`: 450}},
  {`a0`: 9009, `b0`: 317, `p`: {`Cabin_Class`: "Porthole", `Deposit`: 800}},
  {`a0`: 9009, `b0`: 320, `p`: {`Cabin_Class`: "Suite", `Deposit`: 800}},
  {`a0`: 9010, `b0`: 315, `p`: {`Cabin_Class`: "Porthole", `Deposit`: 350}},
  {`a0`: 9010, `b0`: 323, `p`: {`Cabin_Class`: "Porthole", `Deposit`: 200}},
  {`a0`: 9011, `b0`: 322, `p`: {`Cabin_Class`: "Suite", `Deposit`: 200}},
  {`a0`: 9012, `b0`: 311, `p`: {`Cabin_Class`: "Porthole", `Deposit`: 450}},
  {`a0`: 9012, `b0`: 317, `p`: {`Cabin_Class`: "Porthole", `Deposit`: 700}},
  {`a0`: 9012, `b0`: 319, `p`: {`Cabin_Class`: "Porthole", `Deposit`: 500}},
  {`a0`: 9012, `b0`: 323, `p`: {`Cabin_Class`: "Porthole", `Deposit`: 400}},
  {`a0`: 9012, `b0`: 325, `p`: {`Cabin_Class`: "Suite", `Deposit`: 150}},
  {`a0`: 9014, `b0`: 313, `p`: {`Cabin_Class`: "Suite", `Deposit`: 800}},
  {`a0`: 9014, `b0`: 315, `p`: {`Cabin_Class`: "Porthole", `Deposit`: 300}},
  {`a0`: 9014, `b0`: 321, `p`: {`Cabin_Class`: "Balcony", `Deposit`: 800}},
  {`a0`: 9014, `b0`: 322, `p`: {`Cabin_Class`: "Suite", `Deposit`: 750}},
  {`a0`: 9014, `b0`: 324, `p`: {`Cabin_Class`: "Porthole", `Deposit`: 650}},
  {`a0`: 9015, `b0`: 317, `p`: {`Cabin_Class`: "Porthole", `Deposit`: 800}},
  {`a0`: 9016, `b0`: 314, `p`: {`Cabin_Class`: "Porthole", `Deposit`: 300}},
  {`a0`: 9018, `b0`: 311, `p`: {`Cabin_Class`: "Suite", `Deposit`: 700}},
  {`a0`: 9018, `b0`: 314, `p`: {`Cabin_Class`: "Porthole", `Deposit`: 350}}
] AS row MATCH (a:`Passenger` {`Pax_ID`: row.a0}) MATCH (b:`Cruise` {`Cr_Num`: row.b0}) CREATE (a)-[r:`BOOKED`]->(b) SET r = row.p;
