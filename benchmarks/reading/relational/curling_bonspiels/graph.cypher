CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Rink`) REQUIRE n.`RinkNo` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Team`) REQUIRE n.`TmID` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Curler`) REQUIRE n.`CurID` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Bonspiel`) REQUIRE n.`SpielID` IS UNIQUE;
UNWIND [
  {`RinkNo`: 11, `Name`: "Granite Hall", `City`: "Brandon", `Sheets`: 2, `Opened`: "1974"},
  {`RinkNo`: 12, `Name`: "Northgate Ice", `City`: "Perth", `Sheets`: 4, `Opened`: "1993"},
  {`RinkNo`: 13, `Name`: "Maple Sheets", `City`: "Duluth", `Sheets`: 6, `Opened`: "1964"},
  {`RinkNo`: 14, `Name`: "Loch Arena", `City`: "Perth", `Sheets`: 5, `Opened`: "1962"},
  {`RinkNo`: 15, `Name`: "Frost Centre", `City`: "Sudbury", `Sheets`: 9, `Opened`: "2001"},
  {`RinkNo`: 16, `Name`: "Pebble Dome", `City`: "Brandon", `Sheets`: 2, `Opened`: "1961"}
] AS row CREATE (n:`Rink`) SET n = row;
UNWIND [
  {`TmID`: 1, `Name`: "Stone Cold", `City`: "Brandon", `Div`: "B"},
  {`TmID`: 2, `Name`: "Hack Attack", `City`: "Sudbury", `Div`: "A"},
  {`TmID`: 3, `Name`: "Sweeping Beauties", `City`: "Brandon", `Div`: "A"},
  {`TmID`: 4, `Name`: "Hog Liners", `City`: "Sudbury", `Div`: "A"},
  {`TmID`: 5, `Name`: "Button Pushers", `City`: "Perth", `Div`: "C"},
  {`TmID`: 6, `Name`: "Rolling Stones", `City`: "Brandon", `Div`: "C"},
  {`TmID`: 7, `Name`: "Ice Owls", `City`: "Duluth", `Div`: "C"},
  {`TmID`: 8, `Name`: "Broom Town", `City`: "Sudbury", `Div`: "A"},
  {`TmID`: 9, `Name`: "Last Hammer", `City`: "Sudbury", `Div`: "A"}
] AS row CREATE (n:`Team`) SET n = row;
UNWIND [
  {`CurID`: 2001, `Fname`: "Ailsa", `LName`: "Muir", `Sex`: "F", `Age`: 17, `Pos`: "Skip", `Hand`: "R", `CoachNo`: 735},
  {`CurID`: 2002, `Fname`: "Brent", `LName`: "Kowal", `Sex`: "M", `Age`: 48, `Pos`: "Lead", `Hand`: "R", `CoachNo`: 722},
  {`CurID`: 2003, `Fname`: "Cora", `LName`: "Dahl", `Sex`: "F", `Age`: 56, `Pos`: "Vice", `Hand`: "L", `CoachNo`: 748},
  {`CurID`: 2004, `Fname`: "Dougal", `LName`: "Reid", `Sex`: "M", `Age`: 40, `Pos`: "Second", `Hand`: "L", `CoachNo`: 710},
  {`CurID`: 2005, `Fname`: "Elin", `LName`: "Sund", `Sex`: "F", `Age`: 36, `Pos`: "Skip", `Hand`: "R", `CoachNo`: 722},
  {`CurID`: 2006, `Fname`: "Fraser", `LName`: "Baird", `Sex`: "M", `Age`: 50, `Pos`: "Lead", `Hand`: "R", `CoachNo`: 710},
  {`CurID`: 2007, `Fname`: "Gwen", `LName`: "Pryce", `Sex`: "F", `Age`: 30, `Pos`: "Skip", `Hand`: "R", `CoachNo`: 722},
  {`CurID`: 2008, `Fname`: "Hamish", `LName`: "Tait", `Sex`: "M", `Age`: 53, `Pos`: "Second", `Hand`: "R", `CoachNo`: 710},
  {`CurID`: 2009, `Fname`: "Isla", `LName`: "Munro", `Sex`: "F", `Age`: 52, `Pos`: "Skip", `Hand`: "R", `CoachNo`: 710},
  {`CurID`: 2010, `Fname`: "Joel", `LName`: "Fortin", `Sex`: "M", `Age`: 41, `Pos`: "Skip", `Hand`: "L", `CoachNo`: 748},
  {`CurID`: 2011, `Fname`: "Kirsty", `LName`: "Laing", `Sex`: "F", `Age`: 29, `Pos`: "Lead", `Hand`: "R", `CoachNo`: 735},
  {`CurID`: 2012, `Fname`: "Leif", `LName`: "Berg", `Sex`: "M", `Age`: 34, `Pos`: "Skip", `Hand`: "L", `CoachNo`: 722},
  {`CurID`: 2013, `Fname`: "Moira", `LName`: "Craig", `Sex`: "F", `Age`: 40, `Pos`: "Lead", `Hand`: "R", `CoachNo`: 735},
  {`CurID`: 2014, `Fname`: "Niall", `LName`: "Doyle", `Sex`: "M", `Age`: 35, `Pos`: "Lead", `Hand`: "R", `CoachNo`: 735},
  {`CurID`: 2015, `Fname`: "Oona", `LName`: "Virta", `Sex`: "F", `Age`: 28, `Pos`: "Lead", `Hand`: "R", `CoachNo`: 735},
  {`CurID`: 2016, `Fname`: "Pierce", `LName`: "Hatch", `Sex`: "M", `Age`: 18, `Pos`: "Lead", `Hand`: "L", `CoachNo`: 710},
  {`CurID`: 2017, `Fname`: "Quinn", `LName`: "Foley", `Sex`: "F", `Age`: 46, `Pos`: "Second", `Hand`: "L", `CoachNo`: 710},
  {`CurID`: 2018, `Fname`: "Rhona", `LName`: "Gow", `Sex`: "M", `Age`: 51, `Pos`: "Vice", `Hand`: "L", `CoachNo`: 748},
  {`CurID`: 2019, `Fname`: "Stuart", `LName`: "Innes", `Sex`: "F", `Age`: 25, `Pos`: "Vice", `Hand`: "L", `CoachNo`: 722},
  {`CurID`: 2020, `Fname`: "Tess", `LName`: "Marsh", `Sex`: "M", `Age`: 33, `Pos`: "Skip", `Hand`: "L", `CoachNo`: 735},
  {`CurID`: 2021, `Fname`: "Ulf", `LName`: "Ek", `Sex`: "F", `Age`: 51, `Pos`: "Vice", `Hand`: "R", `CoachNo`: 748},
  {`CurID`: 2022, `Fname`: "Vicky", `LName`: "Noble", `Sex`: "M", `Age`: 43, `Pos`: "Vice", `Hand`: "R", `CoachNo`: 710},
  {`CurID`: 2023, `Fname`: "Wade", `LName`: "Orr", `Sex`: "F", `Age`: 19, `Pos`: "Lead", `Hand`: "L", `CoachNo`: 722},
  {`CurID`: 2024, `Fname`: "Xena", `LName`: "Pappas", `Sex`: "M", `Age`: 50, `Pos`: "Skip", `Hand`: "L", `CoachNo`: 710},
  {`CurID`: 2025, `Fname`: "Yves", `LName`: "Roy", `Sex`: "F", `Age`: 20, `Pos`: "Skip", `Hand`: "R", `CoachNo`: 748},
  {`CurID`: 2026, `Fname`: "Zoe", `LName`: "Shaw", `Sex`: "M", `Age`: 26, `Pos`: "Second", `Hand`: "R", `CoachNo`: 722},
  {`CurID`: 2027, `Fname`: "Arne", `LName`: "Toft", `Sex`: "M", `Age`: 17, `Pos`: "Vice", `Hand`: "R", `CoachNo`: 735},
  {`CurID`: 2028, `Fname`: "Bethan", `LName`: "Vaughan", `Sex`: "F", `Age`: 32, `Pos`: "Lead", `Hand`: "R", `CoachNo`: 710}
] AS row CREATE (n:`Curler`) SET n = row;
UNWIND [
  {`SpielID`: 401, `SName`: "Harvest Open", `SType`: "Mixed", `Purse`: 2250, `Yr`: "2021"},
  {`SpielID`: 402, `SName`: "Polar Cup", `SType`: "Cash spiel", `Purse`: 1000, `Yr`: "2019"},
  {`SpielID`: 403, `SName`: "Thistle Classic", `SType`: "Mixed", `Purse`: 2750, `Yr`: "2022"},
  {`SpielID`: 404, `SName`: "New Year Open", `SType`: "Senior", `Purse`: 6750, `Yr`: "2023"},
  {`SpielID`: 405, `SName`: "Lakehead Cup", `SType`: "Senior", `Purse`: 4250, `Yr`: "2022"},
  {`SpielID`: 406, `SName`: "Spring Thaw", `SType`: "Senior", `Purse`: 5000, `Yr`: "2023"},
  {`SpielID`: 407, `SName`: "Candle Trophy", `SType`: "Senior", `Purse`: 4500, `Yr`: "2022"},
  {`SpielID`: 408, `SName`: "Prairie Masters", `SType`: "Cash spiel", `Purse`: 4750, `Yr`: "2021"}
] AS row CREATE (n:`Bonspiel`) SET n = row;
UNWIND [
  {`a0`: 1, `b0`: 13},
  {`a0`: 2, `b0`: 11},
  {`a0`: 3, `b0`: 14},
  {`a0`: 4, `b0`: 15},
  {`a0`: 5, `b0`: 14},
  {`a0`: 6, `b0`: 16},
  {`a0`: 7, `b0`: 16},
  {`a0`: 8, `b0`: 16},
  {`a0`: 9, `b0`: 12}
] AS row MATCH (a:`Team` {`TmID`: row.a0}) MATCH (b:`Rink` {`RinkNo`: row.b0}) CREATE (a)-[r:`HOME_RINK`]->(b);
UNWIND [
  {`a0`: 2001, `b0`: 8},
  {`a0`: 2002, `b0`: 2},
  {`a0`: 2003, `b0`: 2},
  {`a0`: 2004, `b0`: 3},
  {`a0`: 2005, `b0`: 6},
  {`a0`: 2006, `b0`: 2},
  {`a0`: 2007, `b0`: 3},
  {`a0`: 2008, `b0`: 2},
  {`a0`: 2009, `b0`: 3},
  {`a0`: 2010, `b0`: 7},
  {`a0`: 2011, `b0`: 4},
  {`a0`: 2012, `b0`: 4},
  {`a0`: 2013, `b0`: 6},
  {`a0`: 2014, `b0`: 3},
  {`a0`: 2015, `b0`: 8},
  {`a0`: 2016, `b0`: 2},
  {`a0`: 2017, `b0`: 3},
  {`a0`: 2018, `b0`: 4},
  {`a0`: 2019, `b0`: 4},
  {`a0`: 2020, `b0`: 8},
  {`a0`: 2021, `b0`: 2},
  {`a0`: 2022, `b0`: 4},
  {`a0`: 2023, `b0`: 2},
  {`a0`: 2024, `b0`: 3},
  {`a0`: 2025, `b0`: 8},
  {`a0`: 2026, `b0`: 4},
  {`a0`: 2027, `b0`: 8},
  {`a0`: 2028, `b0`: 8}
] AS row MATCH (a:`Curler` {`CurID`: row.a0}) MATCH (b:`Team` {`TmID`: row.b0}) CREATE (a)-[r:`PLAYS_FOR`]->(b);
UNWIND [
  {`a0`: 401, `b0`: 16},
  {`a0`: 402, `b0`: 16},
  {`a0`: 403, `b0`: 11},
  {`a0`: 404, `b0`: 12},
  {`a0`: 405, `b0`: 11},
  {`a0`: 406, `b0`: 12},
  {`a0`: 407, `b0`: 16},
  {`a0`: 408, `b0`: 15}
] AS row MATCH (a:`Bonspiel` {`SpielID`: row.a0}) MATCH (b:`Rink` {`RinkNo`: row.b0}) CREATE (a)-[r:`VENUE`]->(b);
UNWIND [
  {`a0`: 1, `b0`: 403, `p`: {`GamesWon`: 5, `EndsStolen`: 4}},
  {`a0`: 1, `b0`: 404, `p`: {`GamesWon`: 1, `EndsStolen`: 2}},
  {`a0`: 1, `b0`: 405, `p`: {`GamesWon`: 4, `EndsStolen`: 9}},
  {`a0`: 2, `b0`: 402, `p`: {`GamesWon`: 7, `EndsStolen`: 5}},
  {`a0`: 2, `b0`: 403, `p`: {`GamesWon`: 6, `EndsStolen`: 7}},
  {`a0`: 2, `b0`: 406, `p`: {`GamesWon`: 0, `EndsStolen`: 2}},
  {`a0`: 3, `b0`: 403, `p`: {`GamesWon`: 2, `EndsStolen`: 2}},
  {`a0`: 3, `b0`: 406, `p`: {`GamesWon`: 5, `EndsStolen`: 0}},
  {`a0`: 3, `b0`: 408, `p`: {`GamesWon`: 0, `EndsStolen`: 8}},
  {`a0`: 4, `b0`: 402, `p`: {`GamesWon`: 7, `EndsStolen`: 12}},
  {`a0`: 4, `b0`: 403, `p`: {`GamesWon`: 6, `EndsStolen`: 0}},
  {`a0`: 4, `b0`: 406, `p`: {`GamesWon`: 3, `EndsStolen`: 7}},
  {`a0`: 4, `b0`: 408, `p`: {`GamesWon`: 0, `EndsStolen`: 5}},
  {`a0`: 5, `b0`: 408, `p`: {`GamesWon`: 0, `EndsStolen`: 9}},
  {`a0`: 6, `b0`: 402, `p`: {`GamesWon`: 5, `EndsStolen`: 10}},
  {`a0`: 6, `b0`: 408, `p`: {`GamesWon`: 7, `EndsStolen`: 4}},
  {`a0`: 7, `b0`: 403, `p`: {`GamesWon`: 6, `EndsStolen`: 11}},
  {`a0`: 8, `b0`: 401, `p`: {`GamesWon`: 4, `EndsStolen`: 0}},
  {`a0`: 8, `b0`: 402, `p`: {`GamesWon`: 3, `EndsStolen`: 6}},
  {`a0`: 8, `b0`: 403, `p`: {`GamesWon`: 2, `EndsStolen`: 10}},
  {`a0`: 8, `b0`: 405, `p`: {`GamesWon`: 1, `EndsStolen`: 11}},
  {`a0`: 8, `b0`: 406, `p`: {`GamesWon`: 1, `EndsStolen`: 0}},
  {`a0`: 8, `b0`: 408, `p`: {`GamesWon`: 3, `EndsStolen`: 9}},
  {`a0`: 9, `b0`: 408, `p`: {`GamesWon`: 4, `EndsStolen`: 5}}
] AS row MATCH (a:`Team` {`TmID`: row.a0}) MATCH (b:`Bonspiel` {`SpielID`: row.b0}) CREATE (a)-[r:`ENTERED`]->(b) SET r = row.p;
