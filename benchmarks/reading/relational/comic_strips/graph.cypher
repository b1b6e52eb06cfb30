CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Cartoonist`) REQUIRE n.`Cartoonist_ID` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Strip`) REQUIRE n.`Strip_ID` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Newspaper`) REQUIRE n.`Paper_ID` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Anthology`) REQUIRE n.`Anth_No` IS UNIQUE;
UNWIND [
  {`Cartoonist_ID`: 1, `Name`: "Lou Pinsky", `Pen_Name`: "Pins", `Birth_Year`: "1942", `Country`: "France"},
  {`Cartoonist_ID`: 2, `Name`: "Mabel Ortiz", `Pen_Name`: "Mabs", `Birth_Year`: "1965", `Country`: "Japan"},
  {`Cartoonist_ID`: 3, `Name`: "Theo Garland", `Pen_Name`: "Garl", `Birth_Year`: "1945", `Country`: "France"},
  {`Cartoonist_ID`: 4, `Name`: "Ren Hayashi", `Pen_Name`: "Renzo", `Birth_Year`: "1977", `Country`: "United States"},
  {`Cartoonist_ID`: 5, `Name`: "Dot Kessler", `Pen_Name`: "Dotty", `Birth_Year`: "1945", `Country`: "United States"},
  {`Cartoonist_ID`: 6, `Name`: "Abe Whitman", `Pen_Name`: "Whit", `Birth_Year`: "1949", `Country`: "France"},
  {`Cartoonist_ID`: 7, `Name`: "Nina Sorel", `Pen_Name`: "Sorrel", `Birth_Year`: "1974", `Country`: "Canada"},
  {`Cartoonist_ID`: 8, `Name`: "Gus Tremblay", `Pen_Name`: "Gusto", `Birth_Year`: "1954", `Country`: "Japan"},
  {`Cartoonist_ID`: 9, `Name`: "Pia Castell", `Pen_Name`: "Piaf", `Birth_Year`: "1979", `Country`: "Canada"},
  {`Cartoonist_ID`: 10, `Name`: "Ned Okoro", `Pen_Name`: "Neddy", `Birth_Year`: "1940", `Country`: "Japan"}
] AS row CREATE (n:`Cartoonist`) SET n = row;
UNWIND [
  {`Strip_ID`: 21, `Strip`: "Cat Logic", `Theme`: "Animals", `Panels`: 5, `Start_Year`: "2007", `In_Color`: "No"},
  {`Strip_ID`: 22, `Strip`: "Office Ferns", `Theme`: "Animals", `Panels`: 4, `Start_Year`: "2000", `In_Color`: "No"},
  {`Strip_ID`: 23, `Strip`: "Captain Turnip", `Theme`: "Animals", `Panels`: 3, `Start_Year`: "1985", `In_Color`: "Yes"},
  {`Strip_ID`: 24, `Strip`: "The Dawdles", `Theme`: "Animals", `Panels`: 1, `Start_Year`: "2006", `In_Color`: "Yes"},
  {`Strip_ID`: 25, `Strip`: "Moon Motel", `Theme`: "Animals", `Panels`: 4, `Start_Year`: "2017", `In_Color`: "Yes"},
  {`Strip_ID`: 26, `Strip`: "Grandpa Volt", `Theme`: "Workplace", `Panels`: 4, `Start_Year`: "2001", `In_Color`: "No"},
  {`Strip_ID`: 27, `Strip`: "Dog Days Off", `Theme`: "Family", `Panels`: 3, `Start_Year`: "2003", `In_Color`: "Yes"},
  {`Strip_ID`: 28, `Strip`: "Little Auditor", `Theme`: "Animals", `Panels`: 1, `Start_Year`: "1992", `In_Color`: "No"},
  {`Strip_ID`: 29, `Strip`: "Two Crows", `Theme`: "Politics", `Panels`: 5, `Start_Year`: "1989", `In_Color`: "No"},
  {`Strip_ID`: 30, `Strip`: "Cat and Mortgage", `Theme`: "Politics", `Panels`: 6, `Start_Year`: "2003", `In_Color`: "No"},
  {`Strip_ID`: 31, `Strip`: "Suburb Safari", `Theme`: "Workplace", `Panels`: 1, `Start_Year`: "2015", `In_Color`: "Yes"},
  {`Strip_ID`: 32, `Strip`: "Pickle Street", `Theme`: "Family", `Panels`: 5, `Start_Year`: "2005", `In_Color`: "No"},
  {`Strip_ID`: 33, `Strip`: "Robot Nanny", `Theme`: "Animals", `Panels`: 3, `Start_Year`: "2003", `In_Color`: "Yes"},
  {`Strip_ID`: 34, `Strip`: "Slow News", `Theme`: "Politics", `Panels`: 6, `Start_Year`: "1994", `In_Color`: "Yes"},
  {`Strip_ID`: 35, `Strip`: "The Understudies", `Theme`: "Politics", `Panels`: 5, `Start_Year`: "1999", `In_Color`: "Yes"},
  {`Strip_ID`: 36, `Strip`: "Deep End", `Theme`: "Workplace", `Panels`: 2, `Start_Year`: "2007", `In_Color`: "Yes"}
] AS row CREATE (n:`Strip`) SET n = row;
UNWIND [
  {`Paper_ID`: 1, `Name`: "Morning Bugle", `Country`: "France", `Circulation_thousands`: 188, `Cover_Price`: 1.05},
  {`Paper_ID`: 2, `Name`: "Harbor Gazette", `Country`: "Canada", `Circulation_thousands`: 551, `Cover_Price`: 1.14},
  {`Paper_ID`: 3, `Name`: "Plains Courier", `Country`: "Canada", `Circulation_thousands`: 308, `Cover_Price`: 1.68},
  {`Paper_ID`: 4, `Name`: "Evening Lamp", `Country`: "United States", `Circulation_thousands`: 97, `Cover_Price`: 2.22},
  {`Paper_ID`: 5, `Name`: "Metro Ledger", `Country`: "United States", `Circulation_thousands`: 529, `Cover_Price`: 1.82},
  {`Paper_ID`: 6, `Name`: "Valley Gazette", `Country`: "France", `Circulation_thousands`: 360, `Cover_Price`: 1.75},
  {`Paper_ID`: 7, `Name`: "Sunday Compass", `Country`: "United States", `Circulation_thousands`: 183, `Cover_Price`: 3.08},
  {`Paper_ID`: 8, `Name`: "Northern Echoes", `Country`: "France", `Circulation_thousands`: 96, `Cover_Price`: 2.31},
  {`Paper_ID`: 9, `Name`: "Capital Sentinel", `Country`: "United States", `Circulation_thousands`: 110, `Cover_Price`: 1.5}
] AS row CREATE (n:`Newspaper`) SET n = row;
UNWIND [
  {`Anth_No`: 801, `Title`: "Nine Lives Later", `Pages`: 248, `Copies_Sold`: 28500},
  {`Anth_No`: 802, `Title`: "Best of the Bunch", `Pages`: 272, `Copies_Sold`: 10100},
  {`Anth_No`: 803, `Title`: "Ink Spill", `Pages`: 152, `Copies_Sold`: 57700},
  {`Anth_No`: 804, `Title`: "Sunday Pages", `Pages`: 280, `Copies_Sold`: 2200},
  {`Anth_No`: 805, `Title`: "The Early Panels", `Pages`: 144, `Copies_Sold`: 32400},
  {`Anth_No`: 806, `Title`: "Gag Reflex", `Pages`: 168, `Copies_Sold`: 9700},
  {`Anth_No`: 807, `Title`: "Collected Nonsense", `Pages`: 168, `Copies_Sold`: 58700},
  {`Anth_No`: 808, `Title`: "Bigger and Sillier", `Pages`: 216, `Copies_Sold`: 11100},
  {`Anth_No`: 809, `Title`: "Margins", `Pages`: 280, `Copies_Sold`: 12100},
  {`Anth_No`: 810, `Title`: "Ten Years On", `Pages`: 240, `Copies_Sold`: 52400},
  {`Anth_No`: 811, `Title`: "Speech Bubbles", `Pages`: 208, `Copies_Sold`: 16800},
  {`Anth_No`: 812, `Title`: "Last Laughs", `Pages`: 248, `Copies_Sold`: 3700}
] AS row CREATE (n:`Anthology`) SET n = row;
UNWIND [
  {`a0`: 21, `b0`: 9},
  {`a0`: 22, `b0`: 5},
  {`a0`: 23, `b0`: 7},
  {`a0`: 24, `b0`: 9},
  {`a0`: 25, `b0`: 5},
  {`a0`: 26, `b0`: 8},
  {`a0`: 27, `b0`: 2},
  {`a0`: 28, `b0`: 3},
  {`a0`: 29, `b0`: 3},
  {`a0`: 30, `b0`: 2},
  {`a0`: 31, `b0`: 3},
  {`a0`: 32, `b0`: 9},
  {`a0`: 33, `b0`: 2},
  {`a0`: 34, `b0`: 7},
  {`a0`: 35, `b0`: 3},
  {`a0`: 36, `b0`: 2}
] AS row MATCH (a:`Strip` {`Strip_ID`: row.a0}) MATCH (b:`Cartoonist` {`Cartoonist_ID`: row.b0}) CREATE (a)-[r:`DRAWN_BY`]->(b);
UNWIND [
  {`a0`: 27, `b0`: 21},
  {`a0`: 28, `b0`: 22},
  {`a0`: 30, `b0`: 21},
  {`a0`: 31, `b0`: 24},
  {`a0`: 33, `b0`: 26},
  {`a0`: 36, `b0`: 24}
] AS row MATCH (a:`Strip` {`Strip_ID`: row.a0}) MATCH (b:`Strip` {`Strip_ID`: row.b0}) CREATE (a)-[r:`SPINOFF_OF`]->(b);
UNWIND [
  {`a0`: 1, `b0`: 25, `p`: {`Weekly_Fee`: 120, `Page`: 7}},
  {`a0`: 1, `b0`: 35, `p`: {`Weekly_Fee`: 70, `Page`: 10}},
  {`a0`: 2, `b0`: 21, `p`: {`Weekly_Fee`: 130, `Page`: 20}},
  {`a0`: 2, `b0`: 22, `p`: {`Weekly_Fee`: 55, `Page`: 2}},
  {`a0`: 2, `b0`: 25, `p`: {`Weekly_Fee`: 125, `Page`: 27}},
  {`a0`: 2, `b0`: 29, `p`: {`Weekly_Fee`: 125, `Page`: 7}},
  {`a0`: 2, `b0`: 36, `p`: {`Weekly_Fee`: 75, `Page`: 20}},
  {`a0`: 3, `b0`: 21, `p`: {`Weekly_Fee`: 140, `Page`: 16}},
  {`a0`: 3, `b0`: 22, `p`: {`Weekly_Fee`: 100, `Page`: 24}},
  {`a0`: 4, `b0`: 22, `p`: {`Weekly_Fee`: 80, `Page`: 29}},
  {`a0`: 4, `b0`: 31, `p`: {`Weekly_Fee`: 30, `Page`: 14}},
  {`a0`: 4, `b0`: 34, `p`: {`Weekly_Fee`: 70, `Page`: 20}},
  {`a0`: 4, `b0`: 36, `p`: {`Weekly_Fee`: 65, `Page`: 15}},
  {`a0`: 5, `b0`: 22, `p`: {`Weekly_Fee`: 110, `Page`: 7}},
  {`a0`: 5, `b0`: 27, `p`: {`Weekly_Fee`: 60, `Page`: 19}},
  {`a0`: 5, `b0`: 28, `p`: {`Weekly_Fee`: 135, `Page`: 14}},
  {`a0`: 5, `b0`: 29, `p`: {`Weekly_Fee`: 20, `Page`: 18}},
  {`a0`: 5, `b0`: 36, `p`: {`Weekly_Fee`: 130, `Page`: 14}},
  {`a0`: 6, `b0`: 22, `p`: {`Weekly_Fee`: 140, `Page`: 5}},
  {`a0`: 6, `b0`: 25, `p`: {`Weekly_Fee`: 95, `Page`: 3}},
  {`a0`: 6, `b0`: 29, `p`: {`Weekly_Fee`: 35, `Page`: 27}},
  {`a0`: 6, `b0`: 35, `p`: {`Weekly_Fee`: 90, `Page`: 12}},
  {`a0`: 7, `b0`: 22, `p`: {`Weekly_Fee`: 105, `Page`: 7}},
  {`a0`: 7, `b0`: 25, `p`: {`Weekly_Fee`: 105, `Page`: 12}},
  {`a0`: 7, `b0`: 27, `p`: {`Weekly_Fee`: 85, `Page`: 17}},
  {`a0`: 7, `b0`: 31, `p`: {`Weekly_Fee`: 135, `Page`: 2}},
  {`a0`: 7, `b0`: 32, `p`: {`Weekly_Fee`: 140, `Page`: 24}},
  {`a0`: 7, `b0`: 35, `p`: {`Weekly_Fee`: 140, `Page`: 14}},
  {`a0`: 7, `b0`: 36, `p`: {`Weekly_Fee`: 95, `Page`: 23}},
  {`a0`: 8, `b0`: 21, `p`: {`Weekly_Fee`: 40, `Page`: 10}},
  {`a0`: 8, `b0`: 27, `p`: {`Weekly_Fee`: 40, `Page`: 29}},
  {`a0`: 8, `b0`: 30, `p`: {`Weekly_Fee`: 120, `Page`: 9}},
  {`a0`: 8, `b0`: 33, `p`: {`Weekly_Fee`: 75, `Page`: 4}},
  {`a0`: 8, `b0`: 35, `p`: {`Weekly_Fee`: 70, `Page`: 22}},
  {`a0`: 9, `b0`: 34, `p`: {`Weekly_Fee`: 90, `Page`: 20}}
] AS row MATCH (a:`Newspaper` {`Paper_ID`: row.a0}) MATCH (b:`Strip` {`Strip_ID`: row.b0}) CREATE (a)-[r:`CARRIES`]->(b) SET r = row.p;
UNWIND [
  {`a0`: 801, `b0`: 29},
  {`a0`: 802, `b0`: 21},
  {`a0`: 803, `b0`: 24},
  {`a0`: 804, `b0`: 29},
  {`a0`: 805, `b0`: 29},
  {`a0`: 806, `b0`: 24},
  {`a0`: 807, `b0`: 32},
  {`a0`: 808, `b0`: 35},
  {`a0`: 809, `b0`: 35},
  {`a0`: 810, `b0`: 36},
  {`a0`: 811, `b0`: 36},
  {`a0`: 812, `b0`: 22}
] AS row MATCH (a:`Anthology` {`Anth_No`: row.a0}) MATCH (b:`Strip` {`Strip_ID`: row.b0}) CREATE (a)-[r:`SOURCE`]->(b);
