CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Laboratory`) REQUIRE n.`Lab_ID` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Accelerator`) REQUIRE n.`Accelerator_ID` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Experiment`) REQUIRE n.`Experiment_ID` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Funder`) REQUIRE n.`Funder_ID` IS UNIQUE;
UNWIND [
  {`Lab_ID`: 1, `Laboratory`: "Aldwick National Laboratory", `Country`: "United States", `Established`: 1957, `Num_of_Staff`: 2380, `Budget_in_Billion`: 0.79},
  {`Lab_ID`: 2, `Laboratory`: "Kestrel Institute", `Country`: "United Kingdom", `Established`: 1947, `Num_of_Staff`: 2270, `Budget_in_Billion`: 1.89},
  {`Lab_ID`: 3, `Laboratory`: "Monte Bruno Centre", `Country`: "Italy", `Established`: 1960, `Num_of_Staff`: 2410, `Budget_in_Billion`: 0.89},
  {`Lab_ID`: 4, `Laboratory`: "Takano Research Park", `Country`: "Japan", `Established`: 1947, `Num_of_Staff`: 2050, `Budget_in_Billion`: 1.35},
  {`Lab_ID`: 5, `Laboratory`: "Elbe Physics Centre", `Country`: "Germany", `Established`: 1966, `Num_of_Staff`: 1110, `Budget_in_Billion`: 1.57},
  {`Lab_ID`: 6, `Laboratory`: "Prairie National Laboratory", `Country`: "United States", `Established`: 1959, `Num_of_Staff`: 740, `Budget_in_Billion`: 1.85},
  {`Lab_ID`: 7, `Laboratory`: "Hokuto Institute", `Country`: "Japan", `Established`: 1967, `Num_of_Staff`: 3180, `Budget_in_Billion`: 0.23},
  {`Lab_ID`: 8, `Laboratory`: "Saint Maur Centre", `Country`: "France", `Established`: 1963, `Num_of_Staff`: 4090, `Budget_in_Billion`: 1.34}
] AS row CREATE (n:`Laboratory`) SET n = row;
UNWIND [
  {`Accelerator_ID`: 1, `Accelerator`: "ARCUS", `Type`: "Cyclotron", `Particle`: "Heavy ion", `Energy_GeV`: 178, `Length_km`: 5.07, `Year_Commissioned`: 2008, `Status`: "Active"},
  {`Accelerator_ID`: 2, `Accelerator`: "Big Ring", `Type`: "Linear", `Particle`: "Proton", `Energy_GeV`: 348, `Length_km`: 0.38, `Year_Commissioned`: 2012, `Status`: "Upgrading"},
  {`Accelerator_ID`: 3, `Accelerator`: "CYGNET", `Type`: "Linear", `Particle`: "Electron", `Energy_GeV`: 772, `Length_km`: 6.71, `Year_Commissioned`: 2003, `Status`: "Decommissioned"},
  {`Accelerator_ID`: 4, `Accelerator`: "DELPHINE", `Type`: "Linear", `Particle`: "Electron", `Energy_GeV`: 93, `Length_km`: 2.26, `Year_Commissioned`: 1976, `Status`: "Active"},
  {`Accelerator_ID`: 5, `Accelerator`: "Electra II", `Type`: "Cyclotron", `Particle`: "Proton", `Energy_GeV`: 188, `Length_km`: 8.82, `Year_Commissioned`: 1978, `Status`: "Upgrading"},
  {`Accelerator_ID`: 6, `Accelerator`: "FALCON", `Type`: "Linear", `Particle`: "Proton", `Energy_GeV`: 758, `Length_km`: 7.48, `Year_Commissioned`: 2000, `Status`: "Active"},
  {`Accelerator_ID`: 7, `Accelerator`: "Gemini Ring", `Type`: "Synchrotron", `Particle`: "Electron", `Energy_GeV`: 426, `Length_km`: 2.49, `Year_Commissioned`: 2007, `Status`: "Active"},
  {`Accelerator_ID`: 8, `Accelerator`: "HALO", `Type`: "Synchrotron", `Particle`: "Proton", `Energy_GeV`: 189, `Length_km`: 3.36, `Year_Commissioned`: 1971, `Status`: "Active"},
  {`Accelerator_ID`: 9, `Accelerator`: "IRIDIA", `Type`: "Cyclotron", `Particle`: "Heavy ion", `Energy_GeV`: 65, `Length_km`: 4.71, `Year_Commissioned`: 2007, `Status`: "Decommissioned"},
  {`Accelerator_ID`: 10, `Accelerator`: "Javelin", `Type`: "Collider", `Particle`: "Proton", `Energy_GeV`: 606, `Length_km`: 1.68, `Year_Commissioned`: 1978, `Status`: "Decommissioned"},
  {`Accelerator_ID`: 11, `Accelerator`: "KORU", `Type`: "Linear", `Particle`: "Electron", `Energy_GeV`: 633, `Length_km`: 6.61, `Year_Commissioned`: 2010, `Status`: "Upgrading"},
  {`Accelerator_ID`: 12, `Accelerator`: "Lumen Ring", `Type`: "Collider", `Particle`: "Proton", `Energy_GeV`: 804, `Length_km`: 2.54, `Year_Commissioned`: 1981, `Status`: "Decommissioned"},
  {`Accelerator_ID`: 13, `Accelerator`: "MISTRAL", `Type`: "Synchrotron", `Particle`: "Electron", `Energy_GeV`: 709, `Length_km`: 8.94, `Year_Commissioned`: 1994, `Status`: "Active"},
  {`Accelerator_ID`: 14, `Accelerator`: "Nimbus", `Type`: "Linear", `Particle`: "Electron", `Energy_GeV`: 252, `Length_km`: 6.8, `Year_Commissioned`: 2006, `Status`: "Decommissioned"},
  {`Accelerator_ID`: 15, `Accelerator`: "ORYX", `Type`: "Cyclotron", `Particle`: "Proton", `Energy_GeV`: 771, `Length_km`: 7.64, `Year_Commissioned`: 1991, `Status`: "Active"},
  {`Accelerator_ID`: 16, `Accelerator`: "Pegasus II", `Type`: "Collider", `Particle`: "Heavy ion", `Energy_GeV`: 343, `Length_km`: 1.98, `Year_Commissioned`: 1986, `Status`: "Active"}
] AS row CREATE (n:`Accelerator`) SET n = row;
UNWIND [
  {`Experiment_ID`: 1, `Title`: "Muon Drift", `Field`: "Astroparticle physics", `Spokesperson`: "Nils Ulvova", `Start_Year`: 2015, `Num_of_Papers`: 4},
  {`Experiment_ID`: 2, `Title`: "Charm Factory", `Field`: "Precision tests", `Spokesperson`: "Oskar Aldova", `Start_Year`: 2022, `Num_of_Papers`: 145},
  {`Experiment_ID`: 3, `Title`: "Neutrino Beamline One", `Field`: "Precision tests", `Spokesperson`: "Noor Corray", `Start_Year`: 2017, `Num_of_Papers`: 124},
  {`Experiment_ID`: 4, `Title`: "Dark Photon Search", `Field`: "Precision tests", `Spokesperson`: "Bruno Orlsen", `Start_Year`: 2013, `Num_of_Papers`: 102},
  {`Experiment_ID`: 5, `Title`: "Quark Soup", `Field`: "Precision tests", `Spokesperson`: "Leila Thornray", `Start_Year`: 2022, `Num_of_Papers`: 242},
  {`Experiment_ID`: 6, `Title`: "Kaon Decay", `Field`: "Flavour physics", `Spokesperson`: "Edith Gormani", `Start_Year`: 2015, `Num_of_Papers`: 29},
  {`Experiment_ID`: 7, `Title`: "Antihydrogen Trap", `Field`: "Precision tests", `Spokesperson`: "Soren Falow", `Start_Year`: 2015, `Num_of_Papers`: 233},
  {`Experiment_ID`: 8, `Title`: "Axion Search", `Field`: "Precision tests", `Spokesperson`: "Jonas Wexstrom", `Start_Year`: 2020, `Num_of_Papers`: 245},
  {`Experiment_ID`: 9, `Title`: "Spin Puzzle", `Field`: "Astroparticle physics", `Spokesperson`: "Farid Raskic", `Start_Year`: 2019, `Num_of_Papers`: 162},
  {`Experiment_ID`: 10, `Title`: "Beauty Mixing", `Field`: "Precision tests", `Spokesperson`: "Talia Raskby", `Start_Year`: 2018, `Num_of_Papers`: 82},
  {`Experiment_ID`: 11, `Title`: "Pion Lifetime", `Field`: "Nuclear physics", `Spokesperson`: "Zeno Zellic", `Start_Year`: 2013, `Num_of_Papers`: 70},
  {`Experiment_ID`: 12, `Title`: "Halo Nuclei", `Field`: "Precision tests", `Spokesperson`: "Alma Aldwick", `Start_Year`: 2016, `Num_of_Papers`: 121},
  {`Experiment_ID`: 13, `Title`: "Top Pairs", `Field`: "Flavour physics", `Spokesperson`: "Odile Orlow", `Start_Year`: 2015, `Num_of_Papers`: 160},
  {`Experiment_ID`: 14, `Title`: "Monopole Search", `Field`: "Nuclear physics", `Spokesperson`: "Ivo Marvberg", `Start_Year`: 2015, `Num_of_Papers`: 188},
  {`Experiment_ID`: 15, `Title`: "Gluon Map", `Field`: "Nuclear physics", `Spokesperson`: "Felix Selow", `Start_Year`: 2018, `Num_of_Papers`: 212},
  {`Experiment_ID`: 16, `Title`: "Tau Rare Modes", `Field`: "Precision tests", `Spokesperson`: "Priya Falmont", `Start_Year`: 2019, `Num_of_Papers`: 119},
  {`Experiment_ID`: 17, `Title`: "Proton Radius", `Field`: "Astroparticle physics", `Spokesperson`: "Yara Norwick", `Start_Year`: 2016, `Num_of_Papers`: 41},
  {`Experiment_ID`: 18, `Title`: "Strange Matter", `Field`: "Astroparticle physics", `Spokesperson`: "Hana Bravic", `Start_Year`: 2022, `Num_of_Papers`: 26},
  {`Experiment_ID`: 19, `Title`: "Neutrino Near Hall", `Field`: "Astroparticle physics", `Spokesperson`: "Mateo Drensen", `Start_Year`: 2015, `Num_of_Papers`: 154},
  {`Experiment_ID`: 20, `Title`: "Weak Charge", `Field`: "Astroparticle physics", `Spokesperson`: "Renzo Corholt", `Start_Year`: 2015, `Num_of_Papers`: 3}
] AS row CREATE (n:`Experiment`) SET n = row;
UNWIND [
  {`Funder_ID`: 1, `Name`: "Halley Trust", `Sector`: "Private"},
  {`Funder_ID`: 2, `Name`: "Orion Science Fund", `Sector`: "Public"},
  {`Funder_ID`: 3, `Name`: "Federal Research Board", `Sector`: "Public"},
  {`Funder_ID`: 4, `Name`: "Meitner Foundation", `Sector`: "Private"},
  {`Funder_ID`: 5, `Name`: "Pacific Science Council", `Sector`: "Public"},
  {`Funder_ID`: 6, `Name`: "Brandt Endowment", `Sector`: "Private"}
] AS row CREATE (n:`Funder`) SET n = row;
UNWIND [
  {`a0`: 1, `b0`: 6},
  {`a0`: 2, `b0`: 5},
  {`a0`: 3, `b0`: 6},
  {`a0`: 4, `b0`: 8},
  {`a0`: 5, `b0`: 1},
  {`a0`: 6, `b0`: 8},
  {`a0`: 7, `b0`: 8},
  {`a0`: 8, `b0`: 5},
  {`a0`: 9, `b0`: 4},
  {`a0`: 10, `b0`: 5},
  {`a0`: 11, `b0`: 5},
  {`a0`: 12, `b0`: 7},
  {`a0`: 13, `b0`: 5},
  {`a0`: 14, `b0`: 5},
  {`a0`: 15, `b0`: 7},
  {`a0`: 16, `b0`: 2}
] AS row MATCH (a:`Accelerator` {`Accelerator_ID`: row.a0}) MATCH (b:`Laboratory` {`Lab_ID`: row.b0}) CREATE (a)-[r:`LAB`]->(b);
UNWIND [
  {`a0`: 1, `b0`: 12},
  {`a0`: 2, `b0`: 10},
  {`a0`: 3, `b0`: 9},
  {`a0`: 4, `b0`: 7},
  {`a0`: 5, `b0`: 16},
  {`a0`: 6, `b0`: 10},
  {`a0`: 7, `b0`: 9},
  {`a0`: 8, `b0`: 16},
  {`a0`: 9, `b0`: 5},
  {`a0`: 10, `b0`: 11},
  {`a0`: 11, `b0`: 14},
  {`a0`: 12, `b0`: 10},
  {`a0`: 13, `b0`: 14},
  {`a0`: 14, `b0`: 4},
  {`a0`: 15, `b0`: 10},
  {`a0`: 16, `b0`: 5},
  {`a0`: 17, `b0`: 11},
  {`a0`: 18, `b0`: 12},
  {`a0`: 19, `b0`: 15},
  {`a0`: 20, `b0`: 2}
] AS row MATCH (a:`Experiment` {`Experiment_ID`: row.a0}) MATCH (b:`Accelerator` {`Accelerator_ID`: row.b0}) CREATE (a)-[r:`ACCELERATOR`]->(b);
UNWIND [
  {`a0`: 1, `b0`: 6, `p`: {`Amount_in_Million`: 19.1}},
  {`a0`: 1, `b0`: 7, `p`: {`Amount_in_Million`: 7.7}},
  {`a0`: 1, `b0`: 12, `p`: {`Amount_in_Million`: 29.9}},
  {`a0`: 1, `b0`: 14, `p`: {`Amount_in_Million`: 2.2}},
  {`a0`: 1, `b0`: 15, `p`: {`Amount_in_Million`: 0.9}},
  {`a0`: 2, `b0`: 2, `p`: {`Amount_in_Million`: 33.7}},
  {`a0`: 2, `b0`: 5, `p`: {`Amount_in_Million`: 9.6}},
  {`a0`: 3, `b0`: 1, `p`: {`Amount_in_Million`: 2.3}},
  {`a0`: 3, `b0`: 4, `p`: {`Amount_in_Million`: 13.1}},
  {`a0`: 3, `b0`: 6, `p`: {`Amount_in_Million`: 17.4}},
  {`a0`: 3, `b0`: 10, `p`: {`Amount_in_Million`: 28.5}},
  {`a0`: 3, `b0`: 14, `p`: {`Amount_in_Million`: 7.3}},
  {`a0`: 3, `b0`: 15, `p`: {`Amount_in_Million`: 1.0}},
  {`a0`: 3, `b0`: 19, `p`: {`Amount_in_Million`: 10.5}},
  {`a0`: 4, `b0`: 1, `p`: {`Amount_in_Million`: 30.7}},
  {`a0`: 4, `b0`: 12, `p`: {`Amount_in_Million`: 25.5}},
  {`a0`: 5, `b0`: 4, `p`: {`Amount_in_Million`: 11.7}},
  {`a0`: 5, `b0`: 15, `p`: {`Amount_in_Million`: 22.1}},
  {`a0`: 5, `b0`: 18, `p`: {`Amount_in_Million`: 4.8}},
  {`a0`: 6, `b0`: 1, `p`: {`Amount_in_Million`: 12.5}},
  {`a0`: 6, `b0`: 7, `p`: {`Amount_in_Million`: 20.8}},
  {`a0`: 6, `b0`: 8, `p`: {`Amount_in_Million`: 31.4}},
  {`a0`: 6, `b0`: 10, `p`: {`Amount_in_Million`: 12.5}},
  {`a0`: 6, `b0`: 19, `p`: {`Amount_in_Million`: 27.4}}
] AS row MATCH (a:`Funder` {`Funder_ID`: row.a0}) MATCH (b:`Experiment` {`Experiment_ID`: row.b0}) CREATE (a)-[r:`FUNDING`]->(b) SET r = row.p;
