CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Inst`) REQUIRE n.`ino` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Site`) REQUIRE n.`site_code` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Astronomer`) REQUIRE n.`ano` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Telescope`) REQUIRE n.`tno` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Target`) REQUIRE n.`obj_id` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Proposal`) REQUIRE n.`pno` IS UNIQUE;
UNWIND [
  {`ino`: 10, `iname`: "Halden Institute", `country`: "Norway"},
  {`ino`: 20, `iname`: "Corvo Polytechnic", `country`: "Portugal"},
  {`ino`: 30, `iname`: "Marlowe University", `country`: "Canada"},
  {`ino`: 40, `iname`: "Tessin Academy", `country`: "Canada"},
  {`ino`: 50, `iname`: "Ravel Space Centre", `country`: "France"}
] AS row CREATE (n:`Inst`) SET n = row;
UNWIND [
  {`site_code`: "CPA", `sname`: "Cerro Palomo", `ctry`: "Chile", `alt_m`: 3120},
  {`site_code`: "MTK", `sname`: "Mount Kessa", `ctry`: "Spain", `alt_m`: 2390},
  {`site_code`: "RDG", `sname`: "Red Gorge", `ctry`: "Australia", `alt_m`: 1160},
  {`site_code`: "SLV", `sname`: "Silver Mesa", `ctry`: "Chile", `alt_m`: 4480}
] AS row CREATE (n:`Site`) SET n = row;
UNWIND [
  {`ano`: 101, `Fname`: "Anika", `Lname`: "Marvow", `sex`: "F", `age`: 51, `rank`: "Lecturer", `sal`: 59000},
  {`ano`: 102, `Fname`: "Oskar", `Lname`: "Istray", `sex`: "M", `age`: 48, `rank`: "Professor", `sal`: 71500},
  {`ano`: 103, `Fname`: "Dario", `Lname`: "Eskstrom", `sex`: "M", `age`: 27, `rank`: "Postdoc", `sal`: 47000},
  {`ano`: 104, `Fname`: "Nils", `Lname`: "Halsen", `sex`: "M", `age`: 51, `rank`: "Lecturer", `sal`: 60500},
  {`ano`: 105, `Fname`: "Vera", `Lname`: "Wexetti", `sex`: "F", `age`: 36, `rank`: "Postdoc", `sal`: 95000},
  {`ano`: 106, `Fname`: "Edith", `Lname`: "Orlholt", `sex`: "F", `age`: 34, `rank`: "Lecturer", `sal`: 88000},
  {`ano`: 107, `Fname`: "Rhea", `Lname`: "Zellova", `sex`: "F", `age`: 56, `rank`: "Postdoc", `sal`: 77500},
  {`ano`: 108, `Fname`: "Felix", `Lname`: "Kelray", `sex`: "M", `age`: 63, `rank`: "Postdoc", `sal`: 58000},
  {`ano`: 109, `Fname`: "Hugo", `Lname`: "Aldberg", `sex`: "M", `age`: 49, `rank`: "Postdoc", `sal`: 54500},
  {`ano`: 110, `Fname`: "Sunita", `Lname`: "Marvray", `sex`: "F", `age`: 64, `rank`: "Lecturer", `sal`: 58500},
  {`ano`: 111, `Fname`: "Lars", `Lname`: "Selsen", `sex`: "M", `age`: 46, `rank`: "Lecturer", `sal`: 88000},
  {`ano`: 112, `Fname`: "Bruno", `Lname`: "Raskby", `sex`: "M", `age`: 41, `rank`: "Lecturer", `sal`: 50500},
  {`ano`: 113, `Fname`: "Hana", `Lname`: "Eskez", `sex`: "F", `age`: 33, `rank`: "Lecturer", `sal`: 51500},
  {`ano`: 114, `Fname`: "Wim", `Lname`: "Thornholt", `sex`: "M", `age`: 56, `rank`: "Professor", `sal`: 83500},
  {`ano`: 115, `Fname`: "Alma", `Lname`: "Ulvani", `sex`: "F", `age`: 32, `rank`: "Lecturer", `sal`: 96500},
  {`ano`: 116, `Fname`: "Odile", `Lname`: "Aldholt", `sex`: "F", `age`: 45, `rank`: "Lecturer", `sal`: 69000},
  {`ano`: 117, `Fname`: "Celia", `Lname`: "Drenstrom", `sex`: "F", `age`: 52, `rank`: "Postdoc", `sal`: 92000},
  {`ano`: 118, `Fname`: "Carmen", `Lname`: "Istova", `sex`: "F", `age`: 66, `rank`: "Professor", `sal`: 81000}
] AS row CREATE (n:`Astronomer`) SET n = row;
UNWIND [
  {`tno`: 1, `tname`: "Argus", `band`: "optical", `diam`: 16.4, `yr_built`: 2007},
  {`tno`: 2, `tname`: "Boreas", `band`: "radio", `diam`: 3.3, `yr_built`: 1979},
  {`tno`: 3, `tname`: "Condor", `band`: "optical", `diam`: 8.7, `yr_built`: 1969},
  {`tno`: 4, `tname`: "Dunlin", `band`: "infrared", `diam`: 7.3, `yr_built`: 1969},
  {`tno`: 5, `tname`: "Egret", `band`: "radio", `diam`: 5.3, `yr_built`: 1989},
  {`tno`: 6, `tname`: "Fulmar", `band`: "optical", `diam`: 4.4, `yr_built`: 2000},
  {`tno`: 7, `tname`: "Goliath", `band`: "radio", `diam`: 9.3, `yr_built`: 1999},
  {`tno`: 8, `tname`: "Heron", `band`: "infrared", `diam`: 3.7, `yr_built`: 1973},
  {`tno`: 9, `tname`: "Ibex", `band`: "optical", `diam`: 21.1, `yr_built`: 1971}
] AS row CREATE (n:`Telescope`) SET n = row;
UNWIND [
  {`obj_id`: 501, `obj_name`: "Anvil Nebula", `otype`: "nebula", `mag`: 6.4, `dist_ly`: 17300},
  {`obj_id`: 502, `obj_name`: "Lantern Cluster", `otype`: "cluster", `mag`: 10.4, `dist_ly`: 86000},
  {`obj_id`: 503, `obj_name`: "Kite Galaxy", `otype`: "galaxy", `mag`: 15.7, `dist_ly`: 36300},
  {`obj_id`: 504, `obj_name`: "Moth Nebula", `otype`: "nebula", `mag`: 12.4, `dist_ly`: 8100},
  {`obj_id`: 505, `obj_name`: "Vesper A", `otype`: "pulsar", `mag`: 4.6, `dist_ly`: 51500},
  {`obj_id`: 506, `obj_name`: "Spindrift", `otype`: "galaxy", `mag`: 19.0, `dist_ly`: 52700},
  {`obj_id`: 507, `obj_name`: "Tern Cluster", `otype`: "cluster", `mag`: 17.2, `dist_ly`: 29900},
  {`obj_id`: 508, `obj_name`: "Oriel B", `otype`: "pulsar", `mag`: 10.7, `dist_ly`: 33500},
  {`obj_id`: 509, `obj_name`: "Thimble Nebula", `otype`: "nebula", `mag`: 12.4, `dist_ly`: 83000},
  {`obj_id`: 510, `obj_name`: "Cartouche", `otype`: "galaxy", `mag`: 17.5, `dist_ly`: 54800},
  {`obj_id`: 511, `obj_name`: "Harrow Galaxy", `otype`: "galaxy", `mag`: 5.8, `dist_ly`: 69200},
  {`obj_id`: 512, `obj_name`: "Pinion C", `otype`: "pulsar", `mag`: 8.2, `dist_ly`: 46600}
] AS row CREATE (n:`Target`) SET n = row;
UNWIND [
  {`pno`: 7001, `title`: "Dust in Young Discs", `hrs_req`: 26, `status`: "rejected"},
  {`pno`: 7002, `title`: "Timing Fast Rotators", `hrs_req`: 73, `status`: "pending"},
  {`pno`: 7003, `title`: "A Deep Halo Survey", `hrs_req`: 32, `status`: "pending"},
  {`pno`: 7004, `title`: "Cold Gas Flows", `hrs_req`: 10, `status`: "rejected"},
  {`pno`: 7005, `title`: "Metal Poor Giants", `hrs_req`: 82, `status`: "accepted"},
  {`pno`: 7006, `title`: "Dust Lanes Revisited", `hrs_req`: 16, `status`: "rejected"},
  {`pno`: 7007, `title`: "Faint Companions", `hrs_req`: 78, `status`: "accepted"},
  {`pno`: 7008, `title`: "Polar Jets", `hrs_req`: 50, `status`: "pending"},
  {`pno`: 7009, `title`: "Southern Wide Survey", `hrs_req`: 86, `status`: "rejected"},
  {`pno`: 7010, `title`: "Shock Fronts", `hrs_req`: 47, `status`: "rejected"},
  {`pno`: 7011, `title`: "Tidal Tails", `hrs_req`: 35, `status`: "accepted"},
  {`pno`: 7012, `title`: "Warm Dust Shells", `hrs_req`: 65, `status`: "pending"},
  {`pno`: 7013, `title`: "Magnetic Knots", `hrs_req`: 22, `status`: "accepted"},
  {`pno`: 7014, `title`: "Echoes of a Flare", `hrs_req`: 17, `status`: "rejected"}
] AS row CREATE (n:`Proposal`) SET n = row;
UNWIND [
  {`a0`: 101, `b0`: 10},
  {`a0`: 102, `b0`: 50},
  {`a0`: 103, `b0`: 40},
  {`a0`: 104, `b0`: 20},
  {`a0`: 105, `b0`: 20},
  {`a0`: 106, `b0`: 40},
  {`a0`: 107, `b0`: 40},
  {`a0`: 108, `b0`: 30},
  {`a0`: 109, `b0`: 10},
  {`a0`: 110, `b0`: 30},
  {`a0`: 111, `b0`: 20},
  {`a0`: 112, `b0`: 30},
  {`a0`: 113, `b0`: 30},
  {`a0`: 114, `b0`: 20},
  {`a0`: 115, `b0`: 30},
  {`a0`: 116, `b0`: 30},
  {`a0`: 117, `b0`: 30},
  {`a0`: 118, `b0`: 30}
] AS row MATCH (a:`Astronomer` {`ano`: row.a0}) MATCH (b:`Inst` {`ino`: row.b0}) CREATE (a)-[r:`INST`]->(b);
UNWIND [
  {`a0`: 102, `b0`: 101},
  {`a0`: 103, `b0`: 101},
  {`a0`: 104, `b0`: 101},
  {`a0`: 106, `b0`: 102},
  {`a0`: 107, `b0`: 101},
  {`a0`: 108, `b0`: 105},
  {`a0`: 109, `b0`: 101},
  {`a0`: 110, `b0`: 103},
  {`a0`: 111, `b0`: 102},
  {`a0`: 112, `b0`: 101},
  {`a0`: 114, `b0`: 101},
  {`a0`: 115, `b0`: 101},
  {`a0`: 116, `b0`: 104},
  {`a0`: 117, `b0`: 104},
  {`a0`: 118, `b0`: 101}
] AS row MATCH (a:`Astronomer` {`ano`: row.a0}) MATCH (b:`Astronomer` {`ano`: row.b0}) CREATE (a)-[r:`MENTOR`]->(b);
UNWIND [
  {`a0`: 1, `b0`: "CPA"},
  {`a0`: 2, `b0`: "SLV"},
  {`a0`: 3, `b0`: "RDG"},
  {`a0`: 4, `b0`: "RDG"},
  {`a0`: 5, `b0`: "MTK"},
  {`a0`: 6, `b0`: "SLV"},
  {`a0`: 7, `b0`: "SLV"},
  {`a0`: 8, `b0`: "RDG"},
  {`a0`: 9, `b0`: "SLV"}
] AS row MATCH (a:`Telescope` {`tno`: row.a0}) MATCH (b:`Site` {`site_code`: row.b0}) CREATE (a)-[r:`SITE`]->(b);
UNWIND [
  {`a0`: 7001, `b0`: 118},
  {`a0`: 7002, `b0`: 118},
  {`a0`: 7003, `b0`: 108},
  {`a0`: 7004, `b0`: 104},
  {`a0`: 7005, `b0`: 110},
  {`a0`: 7006, `b0`: 101},
  {`a0`: 7007, `b0`: 103},
  {`a0`: 7008, `b0`: 105},
  {`a0`: 7009, `b0`: 102},
  {`a0`: 7010, `b0`: 101},
  {`a0`: 7011, `b0`: 107},
  {`a0`: 7012, `b0`: 110},
  {`a0`: 7013, `b0`: 101},
  {`a0`: 7014, `b0`: 103}
] AS row MATCH (a:`Proposal` {`pno`: row.a0}) MATCH (b:`Astronomer` {`ano`: row.b0}) CREATE (a)-[r:`PROPOSER`]->(b);
UNWIND [
  {`a0`: 7001, `b0`: 102},
  {`a0`: 7002, `b0`: 115},
  {`a0`: 7003, `b0`: 114},
  {`a0`: 7004, `b0`: 102},
  {`a0`: 7005, `b0`: 114},
  {`a0`: 7006, `b0`: 113},
  {`a0`: 7007, `b0`: 113},
  {`a0`: 7008, `b0`: 102},
  {`a0`: 7009, `b0`: 105},
  {`a0`: 7010, `b0`: 116},
  {`a0`: 7011, `b0`: 109},
  {`a0`: 7012, `b0`: 113},
  {`a0`: 7013, `b0`: 103},
  {`a0`: 7014, `b0`: 114}
] AS row MATCH (a:`Proposal` {`pno`: row.a0}) MATCH (b:`Astronomer` {`ano`: row.b0}) CREATE (a)-[r:`REVIEWER`]->(b);
UNWIND [
  {`a0`: 7001, `b0`: 9},
  {`a0`: 7002, `b0`: 9},
  {`a0`: 7003, `b0`: 3},
  {`a0`: 7004, `b0`: 8},
  {`a0`: 7005, `b0`: 6},
  {`a0`: 7006, `b0`: 7},
  {`a0`: 7007, `b0`: 1},
  {`a0`: 7008, `b0`: 3},
  {`a0`: 7009, `b0`: 3},
  {`a0`: 7010, `b0`: 4},
  {`a0`: 7011, `b0`: 3},
  {`a0`: 7012, `b0`: 7},
  {`a0`: 7013, `b0`: 2},
  {`a0`: 7014, `b0`: 3}
] AS row MATCH (a:`Proposal` {`pno`: row.a0}) MATCH (b:`Telescope` {`tno`: row.b0}) CREATE (a)-[r:`TELESCOPE`]->(b);
UNWIND [
  {`a0`: 1, `b0`: 501, `p`: {`nights`: 8}},
  {`a0`: 1, `b0`: 502, `p`: {`nights`: 3}},
  {`a0`: 1, `b0`: 506, `p`: {`nights`: 11}},
  {`a0`: 1, `b0`: 510, `p`: {`nights`: 9}},
  {`a0`: 1, `b0`: 511, `p`: {`nights`: 7}},
  {`a0`: 2, `b0`: 501, `p`: {`nights`: 7}},
  {`a0`: 3, `b0`: 506, `p`: {`nights`: 10}},
  {`a0`: 3, `b0`: 508, `p`: {`nights`: 1}},
  {`a0`: 3, `b0`: 511, `p`: {`nights`: 5}},
  {`a0`: 3, `b0`: 512, `p`: {`nights`: 12}},
  {`a0`: 4, `b0`: 501, `p`: {`nights`: 6}},
  {`a0`: 4, `b0`: 502, `p`: {`nights`: 1}},
  {`a0`: 4, `b0`: 505, `p`: {`nights`: 2}},
  {`a0`: 4, `b0`: 506, `p`: {`nights`: 12}},
  {`a0`: 4, `b0`: 511, `p`: {`nights`: 9}},
  {`a0`: 5, `b0`: 504, `p`: {`nights`: 10}},
  {`a0`: 6, `b0`: 506, `p`: {`nights`: 13}},
  {`a0`: 6, `b0`: 510, `p`: {`nights`: 10}},
  {`a0`: 8, `b0`: 501, `p`: {`nights`: 8}},
  {`a0`: 8, `b0`: 502, `p`: {`nights`: 13}},
  {`a0`: 8, `b0`: 505, `p`: {`nights`: 3}},
  {`a0`: 8, `b0`: 507, `p`: {`nights`: 12}},
  {`a0`: 9, `b0`: 502, `p`: {`nights`: 13}},
  {`a0`: 9, `b0`: 511, `p`: {`nights`: 1}}
] AS row MATCH (a:`Telescope` {`tno`: row.a0}) MATCH (b:`Target` {`obj_id`: row.b0}) CREATE (a)-[r:`OBSERVES`]->(b) SET r = row.p;
