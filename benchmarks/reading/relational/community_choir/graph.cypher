CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Choir`) REQUIRE n.`ccode` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Singer`) REQUIRE n.`sid` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Piece`) REQUIRE n.`pno` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Hall`) REQUIRE n.`hno` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Concert`) REQUIRE n.`cno` IS UNIQUE;
UNWIND [
  {`ccode`: "CH", `cname`: "Chamber Singers", `reh_day`: "Tuesday", `dues`: 120},
  {`ccode`: "GS", `cname`: "Gospel Train", `reh_day`: "Thursday", `dues`: 80},
  {`ccode`: "YV", `cname`: "Young Voices", `reh_day`: "Saturday", `dues`: 40},
  {`ccode`: "MV", `cname`: "Monday Voices", `reh_day`: "Monday", `dues`: 65},
  {`ccode`: "EV", `cname`: "Evensong", `reh_day`: "Tuesday", `dues`: 95}
] AS row CREATE (n:`Choir`) SET n = row;
UNWIND [
  {`sid`: 1, `Fname`: "Ada", `Lname`: "Marlow", `voice`: "bass", `age`: 32, `join_yr`: 2021},
  {`sid`: 2, `Fname`: "Bram", `Lname`: "Dekker", `voice`: "tenor", `age`: 62, `join_yr`: 2022},
  {`sid`: 3, `Fname`: "Cleo", `Lname`: "Finch", `voice`: "alto", `age`: 63, `join_yr`: 2010},
  {`sid`: 4, `Fname`: "Drew", `Lname`: "Ross", `voice`: "soprano", `age`: 19, `join_yr`: 2013},
  {`sid`: 5, `Fname`: "Elsa", `Lname`: "Nyberg", `voice`: "alto", `age`: 19, `join_yr`: 2022},
  {`sid`: 6, `Fname`: "Fred", `Lname`: "Maddox", `voice`: "bass", `age`: 40, `join_yr`: 2019},
  {`sid`: 7, `Fname`: "Gwen", `Lname`: "Price", `voice`: "soprano", `age`: 65, `join_yr`: 2010},
  {`sid`: 8, `Fname`: "Hal", `Lname`: "Jordan", `voice`: "alto", `age`: 40, `join_yr`: 2012},
  {`sid`: 9, `Fname`: "Iris", `Lname`: "Okoro", `voice`: "alto", `age`: 68, `join_yr`: 2015},
  {`sid`: 10, `Fname`: "Joel", `Lname`: "Stein", `voice`: "bass", `age`: 58, `join_yr`: 2012},
  {`sid`: 11, `Fname`: "Kate", `Lname`: "Mayhew", `voice`: "alto", `age`: 21, `join_yr`: 2022},
  {`sid`: 12, `Fname`: "Liam", `Lname`: "Burke", `voice`: "alto", `age`: 46, `join_yr`: 2015},
  {`sid`: 13, `Fname`: "Mona", `Lname`: "Haas", `voice`: "soprano", `age`: 21, `join_yr`: 2021},
  {`sid`: 14, `Fname`: "Nate", `Lname`: "Irwin", `voice`: "alto", `age`: 34, `join_yr`: 2008},
  {`sid`: 15, `Fname`: "Opal", `Lname`: "Reed", `voice`: "tenor", `age`: 60, `join_yr`: 2020},
  {`sid`: 16, `Fname`: "Phil", `Lname`: "Garner", `voice`: "soprano", `age`: 23, `join_yr`: 2022},
  {`sid`: 17, `Fname`: "Rita", `Lname`: "Lopez", `voice`: "soprano", `age`: 25, `join_yr`: 2006},
  {`sid`: 18, `Fname`: "Saul", `Lname`: "Adler", `voice`: "soprano", `age`: 48, `join_yr`: 2020},
  {`sid`: 19, `Fname`: "Thea", `Lname`: "Quist", `voice`: "soprano", `age`: 41, `join_yr`: 2019},
  {`sid`: 20, `Fname`: "Ugo", `Lname`: "Ricci", `voice`: "tenor", `age`: 67, `join_yr`: 2005},
  {`sid`: 21, `Fname`: "Vida", `Lname`: "Sandor", `voice`: "alto", `age`: 37, `join_yr`: 2017},
  {`sid`: 22, `Fname`: "Walt", `Lname`: "Ives", `voice`: "tenor", `age`: 32, `join_yr`: 2011}
] AS row CREATE (n:`Singer`) SET n = row;
UNWIND [
  {`pno`: 101, `title`: "Evening Hymn", `composer`: "Maria Torelli", `lang`: "English", `dur`: 19, `diff`: 3},
  {`pno`: 102, `title`: "The Salt Wind", `composer`: "Jan Oster", `lang`: "English", `dur`: 10, `diff`: 5},
  {`pno`: 103, `title`: "Lux Nova", `composer`: "Aldous Fenn", `lang`: "Latin", `dur`: 12, `diff`: 5},
  {`pno`: 104, `title`: "Song of the Loom", `composer`: "Jan Oster", `lang`: "English", `dur`: 16, `diff`: 1},
  {`pno`: 105, `title`: "Winter Carol", `composer`: "Piet Claes", `lang`: "English", `dur`: 11, `diff`: 5},
  {`pno`: 106, `title`: "Ave Stella", `composer`: "Maria Torelli", `lang`: "Latin", `dur`: 18, `diff`: 5},
  {`pno`: 107, `title`: "Harvest Song", `composer`: "Aldous Fenn", `lang`: "English", `dur`: 11, `diff`: 3},
  {`pno`: 108, `title`: "Three Ravens Fly", `composer`: "Ruth Ebner", `lang`: "English", `dur`: 19, `diff`: 2},
  {`pno`: 109, `title`: "Nachtlied", `composer`: "Aldous Fenn", `lang`: "German", `dur`: 17, `diff`: 5},
  {`pno`: 110, `title`: "Rise Early", `composer`: "Jan Oster", `lang`: "English", `dur`: 5, `diff`: 3},
  {`pno`: 111, `title`: "Cradle Song", `composer`: "Aldous Fenn", `lang`: "German", `dur`: 12, `diff`: 5},
  {`pno`: 112, `title`: "Gloria Brevis", `composer`: "Jan Oster", `lang`: "Latin", `dur`: 11, `diff`: 4}
] AS row CREATE (n:`Piece`) SET n = row;
UNWIND [
  {`hno`: 1, `hname`: "Corn Exchange", `cap`: 530, `town`: "Ludlow"},
  {`hno`: 2, `hname`: "St Anne", `cap`: 690, `town`: "Ludlow"},
  {`hno`: 3, `hname`: "Guild Room", `cap`: 280, `town`: "Hexham"},
  {`hno`: 4, `hname`: "Pump House", `cap`: 500, `town`: "Alnwick"},
  {`hno`: 5, `hname`: "Civic Theatre", `cap`: 260, `town`: "Hexham"}
] AS row CREATE (n:`Hall`) SET n = row;
UNWIND [
  {`cno`: 31, `cdate`: date("2023-09-11"), `tkt_price`: 7, `sold`: 58},
  {`cno`: 32, `cdate`: date("2022-09-09"), `tkt_price`: 25, `sold`: 147},
  {`cno`: 33, `cdate`: date("2022-03-31"), `tkt_price`: 25, `sold`: 117},
  {`cno`: 34, `cdate`: date("2022-08-02"), `tkt_price`: 23, `sold`: 93},
  {`cno`: 35, `cdate`: date("2023-10-09"), `tkt_price`: 9, `sold`: 135},
  {`cno`: 36, `cdate`: date("2022-02-10"), `tkt_price`: 10, `sold`: 73},
  {`cno`: 37, `cdate`: date("2022-02-02"), `tkt_price`: 22, `sold`: 52},
  {`cno`: 38, `cdate`: date("2023-01-03"), `tkt_price`: 26, `sold`: 47},
  {`cno`: 39, `cdate`: date("2022-09-04"), `tkt_price`: 13, `sold`: 68},
  {`cno`: 40, `cdate`: date("2022-02-21"), `tkt_price`: 21, `sold`: 70},
  {`cno`: 41, `cdate`: date("2023-11-02"), `tkt_price`: 13, `sold`: 78},
  {`cno`: 42, `cdate`: date("2022-03-28"), `tkt_price`: 10, `sold`: 105},
  {`cno`: 43, `cdate`: date("2022-06-20"), `tkt_price`: 7, `sold`: 51},
  {`cno`: 44, `cdate`: date("2022-03-03"), `tkt_price`: 20, `sold`: 67}
] AS row CREATE (n:`Concert`) SET n = row;
UNWIND [
  {`a0`: 1, `b0`: "CH"},
  {`a0`: 2, `b0`: "CH"},
  {`a0`: 3, `b0`: "GS"},
  {`a0`: 4, `b0`: "MV"},
  {`a0`: 5, `b0`: "YV"},
  {`a0`: 6, `b0`: "GS"},
  {`a0`: 7, `b0`: "CH"},
  {`a0`: 8, `b0`: "GS"},
  {`a0`: 9, `b0`: "GS"},
  {`a0`: 10, `b0`: "GS"},
  {`a0`: 11, `b0`: "CH"},
  {`a0`: 12, `b0`: "GS"},
  {`a0`: 13, `b0`: "MV"},
  {`a0`: 14, `b0`: "CH"},
  {`a0`: 15, `b0`: "GS"},
  {`a0`: 16, `b0`: "YV"},
  {`a0`: 17, `b0`: "GS"},
  {`a0`: 18, `b0`: "GS"},
  {`a0`: 19, `b0`: "MV"},
  {`a0`: 20, `b0`: "GS"},
  {`a0`: 21, `b0`: "YV"},
  {`a0`: 22, `b0`: "EV"}
] AS row MATCH (a:`Singer` {`sid`: row.a0}) MATCH (b:`Choir` {`ccode`: row.b0}) CREATE (a)-[r:`MEMBER_OF`]->(b);
UNWIND [
  {`a0`: 31, `b0`: "GS"},
  {`a0`: 32, `b0`: "MV"},
  {`a0`: 33, `b0`: "EV"},
  {`a0`: 34, `b0`: "GS"},
  {`a0`: 35, `b0`: "GS"},
  {`a0`: 36, `b0`: "YV"},
  {`a0`: 37, `b0`: "EV"},
  {`a0`: 38, `b0`: "YV"},
  {`a0`: 39, `b0`: "GS"},
  {`a0`: 40, `b0`: "GS"},
  {`a0`: 41, `b0`: "EV"},
  {`a0`: 42, `b0`: "YV"},
  {`a0`: 43, `b0`: "EV"},
  {`a0`: 44, `b0`: "YV"}
] AS row MATCH (a:`Concert` {`cno`: row.a0}) MATCH (b:`Choir` {`ccode`: row.b0}) CREATE (a)-[r:`GIVEN_BY`]->(b);
UNWIND [
  {`a0`: 31, `b0`: 3},
  {`a0`: 32, `b0`: 4},
  {`a0`: 33, `b0`: 1},
  {`a0`: 34, `b0`: 1},
  {`a0`: 35, `b0`: 4},
  {`a0`: 36, `b0`: 2},
  {`a0`: 37, `b0`: 5},
  {`a0`: 38, `b0`: 4},
  {`a0`: 39, `b0`: 4},
  {`a0`: 40, `b0`: 4},
  {`a0`: 41, `b0`: 3},
  {`a0`: 42, `b0`: 4},
  {`a0`: 43, `b0`: 2},
  {`a0`: 44, `b0`: 4}
] AS row MATCH (a:`Concert` {`cno`: row.a0}) MATCH (b:`Hall` {`hno`: row.b0}) CREATE (a)-[r:`HELD_IN`]->(b);
UNWIND [
  {`a0`: 31, `b0`: 109},
  {`a0`: 32, `b0`: 102},
  {`a0`: 32, `b0`: 104},
  {`a0`: 32, `b0`: 106},
  {`a0`: 32, `b0`: 107},
  {`a0`: 32, `b0`: 108},
  {`a0`: 32, `b0`: 109},
  {`a0`: 32, `b0`: 111},
  {`a0`: 33, `b0`: 104},
  {`a0`: 34, `b0`: 107},
  {`a0`: 34, `b0`: 108},
  {`a0`: 35, `b0`: 108},
  {`a0`: 35, `b0`: 109},
  {`a0`: 35, `b0`: 111},
  {`a0`: 36, `b0`: 106},
  {`a0`: 36, `b0`: 109},
  {`a0`: 38, `b0`: 109},
  {`a0`: 41, `b0`: 104},
  {`a0`: 41, `b0`: 110},
  {`a0`: 41, `b0`: 112},
  {`a0`: 42, `b0`: 108},
  {`a0`: 42, `b0`: 109},
  {`a0`: 44, `b0`: 108},
  {`a0`: 44, `b0`: 109}
] AS row MATCH (a:`Concert` {`cno`: row.a0}) MATCH (b:`Piece` {`pno`: row.b0}) CREATE (a)-[r:`PROGRAMME`]->(b);
