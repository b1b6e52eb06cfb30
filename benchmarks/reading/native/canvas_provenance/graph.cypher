CREATE CONSTRAINT artist_key IF NOT EXISTS FOR (n:Artist) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT painting_key IF NOT EXISTS FOR (n:Painting) REQUIRE n.title IS UNIQUE;
CREATE CONSTRAINT museum_key IF NOT EXISTS FOR (n:Museum) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT city_key IF NOT EXISTS FOR (n:City) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT conservator_key IF NOT EXISTS FOR (n:Conservator) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT collector_key IF NOT EXISTS FOR (n:Collector) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT exhibition_key IF NOT EXISTS FOR (n:Exhibition) REQUIRE n.title IS UNIQUE;
UNWIND [["Ines Abara",1820,["ink","oil","pastel"]],["Hugo Zeller",1824,["oil","watercolour"]],["Viktor Ueda",1827,["oil","pastel","watercolour"]],["Rosa Ferro",1829,["charcoal","ink"]],["Ivo Ferro",1838,["charcoal","ink","oil"]],["Omar Whitlock",1839,["charcoal"]],["Jolene Achebe",1841,["pastel","watercolour"]],["Noor Achebe",1843,["charcoal","ink","pastel"]],["Bruno Falk",1851,["charcoal","ink","pastel"]],["Una Holt",1852,["charcoal"]],["Viktor Tierney",1860,["ink","pastel"]],["Greta Okafor",1862,["charcoal","ink","pastel"]],["Liam Ferro",1864,["charcoal","ink","oil"]],["Priya Brandt",1865,["charcoal","watercolour"]]] AS r
CREATE (:Artist {name: r[0], birth_year: r[1], media: r[2]});
UNWIND [["Chapel at Dusk",1914,3420000,211,"2003-12-11"],["Orchard at Dawn",1891,7350000,107,null],["Harbour at Dawn",1914,5410000,86,"1992-03-02"],["Garden at Dawn",1904,2080000,164,null],["Harbour at Dusk",1903,750000,60,"2000-07-27"],["Garden in Snow",1904,1190000,175,"1995-08-05"],["Bridge by Moonlight",1897,2520000,177,"1995-10-14"],["Harbour by Moonlight",1895,4760000,36,"2011-10-28"],["Market in Snow",1901,5730000,53,"2012-01-13"],["Market at Dusk",1908,5730000,37,null],["Orchard in Autumn",1892,1590000,39,null],["Market by Moonlight",1892,6140000,134,null],["Bridge at Dusk",1889,2090000,112,null],["Market in Autumn",1895,2290000,203,null],["Chapel by Moonlight",1900,2540000,110,null],["Orchard by Moonlight",1904,8040000,112,null],["Harbour in Snow",1912,1140000,210,"1995-02-27"],["Bridge in Snow",1897,7120000,195,"2006-08-28"],["Orchard at Dusk",1890,5930000,185,"1991-04-03"],["Chapel at Dawn",1901,7110000,35,"2002-12-12"],["Chapel in Autumn",1901,3730000,160,null],["Market at Dawn",1891,900000,197,null],["Bridge in Autumn",1900,3570000,87,null],["Harbour in Autumn",1915,5490000,174,null],["Bridge at Dawn",1897,3680000,201,null],["Garden in Autumn",1915,7980000,40,"2000-02-27"]] AS r
CREATE (:Painting {title: r[0], year: r[1], value: r[2], height_cm: r[3], restored_on: date(r[4])});
UNWIND [["Halden Gallery",546000,1859],["Museo Verdi",777000,1931],["Marlow Institute",759000,1826],["Kunsthaus Rell",675000,1946],["Palais Aubert",522000,1944],["Norden Museum",384000,1912]] AS r
CREATE (:Museum {name: r[0], annual_visitors: r[1], founded: r[2]});
UNWIND [["Oslo"],["Turin"],["Leeds"],["Basel"],["Lyon"]] AS r
CREATE (:City {name: r[0]});
UNWIND [["Bruno Rahman","varnish"],["Zoltan Falk","varnish"],["Freya Moreau","varnish"],["Amara Petrov","canvas"],["Una Kovac","canvas"]] AS r
CREATE (:Conservator {name: r[0], specialty: r[1]});
UNWIND [["Emeka Moreau","Dutch"],["Zoltan Brandt","Swiss"],["Viktor Moreau","Swiss"],["Mirela Engel","Dutch"],["Rosa Yilmaz","American"],["Bianca Joshi","Dutch"]] AS r
CREATE (:Collector {name: r[0], nationality: r[1]});
UNWIND [["Northern Light","2020-01-19","2020-03-23",25],["Quiet Rooms","2019-04-19","2019-10-16",14],["Edge of Water","2023-04-01","2023-08-06",21],["City Nights","2020-02-08","2020-04-21",14],["First Impressions","2022-08-16","2023-01-15",21],["The Long Summer","2019-04-12","2019-07-12",13]] AS r
CREATE (:Exhibition {title: r[0], opened_on: date(r[1]), closed_on: date(r[2]), ticket_price: r[3]});
UNWIND [["Jolene Achebe","Chapel at Dusk"],["Greta Okafor","Orchard at Dawn"],["Greta Okafor","Harbour at Dawn"],["Una Holt","Garden at Dawn"],["Viktor Ueda","Harbour at Dusk"],["Noor Achebe","Garden in Snow"],["Ines Abara","Bridge by Moonlight"],["Priya Brandt","Harbour by Moonlight"],["Jolene Achebe","Market in Snow"],["Una Holt","Market at Dusk"],["Omar Whitlock","Orchard in Autumn"],["Greta Okafor","Market by Moonlight"],["Greta Okafor","Bridge at Dusk"],["Jolene Achebe","Market in Autumn"],["Ines Abara","Chapel by Moonlight"],["Ivo Ferro","Orchard by Moonlight"],["Liam Ferro","Harbour in Snow"],["Omar Whitlock","Bridge in Snow"],["Omar Whitlock","Orchard at Dusk"],["Noor Achebe","Chapel at Dawn"],["Rosa Ferro","Chapel in Autumn"],["Priya Brandt","Market at Dawn"],["Hugo Zeller","Bridge in Autumn"],["Omar Whitlock","Harbour in Autumn"],["Viktor Tierney","Bridge at Dawn"],["Omar Whitlock","Garden in Autumn"]] AS r
MATCH (a:Artist {name: r[0]}), (b:Painting {title: r[1]})
CREATE (a)-[:PAINTED]->(b);
UNWIND [["Hugo Zeller","Ines Abara"],["Viktor Ueda","Hugo Zeller"],["Ivo Ferro","Ines Abara"],["Jolene Achebe","Hugo Zeller"],["Noor Achebe","Rosa Ferro"],["Una Holt","Hugo Zeller"],["Viktor Tierney","Omar Whitlock"],["Liam Ferro","Una Holt"],["Priya Brandt","Omar Whitlock"]] AS r
MATCH (a:Artist {name: r[0]}), (b:Artist {name: r[1]})
CREATE (a)-[:STUDIED_UNDER]->(b);
UNWIND [["Hugo Zeller","Viktor Ueda"],["Ines Abara","Viktor Ueda"],["Viktor Ueda","Ivo Ferro"],["Ines Abara","Ivo Ferro"],["Rosa Ferro","Omar Whitlock"],["Hugo Zeller","Omar Whitlock"],["Rosa Ferro","Jolene Achebe"],["Ivo Ferro","Bruno Falk"],["Noor Achebe","Viktor Tierney"],["Bruno Falk","Viktor Tierney"],["Liam Ferro","Priya Brandt"],["Greta Okafor","Priya Brandt"]] AS r
MATCH (a:Artist {name: r[0]}), (b:Artist {name: r[1]})
CREATE (a)-[:INFLUENCED]->(b);
UNWIND [["Ines Abara","Leeds"],["Hugo Zeller","Leeds"],["Viktor Ueda","Turin"],["Rosa Ferro","Leeds"],["Ivo Ferro","Basel"],["Omar Whitlock","Leeds"],["Jolene Achebe","Turin"],["Noor Achebe","Leeds"],["Bruno Falk","Leeds"],["Una Holt","Lyon"],["Viktor Tierney","Leeds"],["Greta Okafor","Lyon"],["Liam Ferro","Lyon"],["Priya Brandt","Lyon"]] AS r
MATCH (a:Artist {name: r[0]}), (b:City {name: r[1]})
CREATE (a)-[:BORN_IN]->(b);
UNWIND [["Ines Abara","Lyon"],["Hugo Zeller","Lyon"],["Viktor Ueda","Basel"],["Rosa Ferro","Basel"],["Ivo Ferro","Basel"],["Omar Whitlock","Turin"],["Jolene Achebe","Basel"],["Noor Achebe","Basel"],["Bruno Falk","Oslo"],["Una Holt","Lyon"],["Viktor Tierney","Leeds"],["Greta Okafor","Leeds"],["Liam Ferro","Basel"],["Priya Brandt","Turin"]] AS r
MATCH (a:Artist {name: r[0]}), (b:City {name: r[1]})
CREATE (a)-[:DIED_IN]->(b);
UNWIND [["Halden Gallery","Turin"],["Museo Verdi","Leeds"],["Marlow Institute","Lyon"],["Kunsthaus Rell","Lyon"],["Palais Aubert","Basel"],["Norden Museum","Basel"]] AS r
MATCH (a:Museum {name: r[0]}), (b:City {name: r[1]})
CREATE (a)-[:LOCATED_IN]->(b);
UNWIND [["Norden Museum","Chapel at Dusk",1960],["Museo Verdi","Orchard at Dawn",1958],["Marlow Institute","Harbour at Dawn",1968],["Halden Gallery","Garden at Dawn",1981],["Norden Museum","Harbour at Dusk",1967],["Halden Gallery","Garden in Snow",1987],["Kunsthaus Rell","Bridge by Moonlight",1964],["Norden Museum","Harbour by Moonlight",1952],["Kunsthaus Rell","Market in Snow",1957],["Kunsthaus Rell","Market at Dusk",1978],["Marlow Institute","Orchard in Autumn",1970],["Halden Gallery","Market by Moonlight",1964],["Marlow Institute","Bridge at Dusk",1962],["Museo Verdi","Market in Autumn",1984],["Halden Gallery","Chapel by Moonlight",1989],["Halden Gallery","Orchard by Moonlight",1986],["Palais Aubert","Harbour in Snow",1976],["Kunsthaus Rell","Bridge in Snow",1959],["Marlow Institute","Orchard at Dusk",1988],["Kunsthaus Rell","Chapel at Dawn",1958],["Marlow Institute","Chapel in Autumn",1953],["Halden Gallery","Market at Dawn",1954],["Museo Verdi","Bridge in Autumn",1974],["Halden Gallery","Harbour in Autumn",1973],["Norden Museum","Bridge at Dawn",1974],["Palais Aubert","Garden in Autumn",1952]] AS r
MATCH (a:Museum {name: r[0]}), (b:Painting {title: r[1]})
CREATE (a)-[:OWNS {acquired: r[2]}]->(b);
UNWIND [["Harbour at Dawn","Kunsthaus Rell","2017-11-12","2019-07-14"],["Garden at Dawn","Kunsthaus Rell","2020-05-13","2021-12-06"],["Harbour at Dusk","Kunsthaus Rell","2019-07-10","2020-10-22"],["Harbour by Moonlight","Kunsthaus Rell","2020-05-20","2021-10-16"],["Market in Snow","Palais Aubert","2015-07-20","2015-10-29"],["Market at Dusk","Museo Verdi","2018-04-05","2018-10-24"],["Orchard in Autumn","Museo Verdi","2018-01-19","2019-06-09"],["Market by Moonlight","Norden Museum","2015-11-20","2017-04-02"],["Bridge at Dusk","Kunsthaus Rell","2015-01-05","2016-06-20"],["Market in Autumn","Norden Museum","2017-04-26","2018-05-05"],["Chapel by Moonlight","Marlow Institute","2015-12-28","2017-11-09"],["Orchard by Moonlight","Marlow Institute","2017-12-10","2019-09-02"],["Harbour in Snow","Kunsthaus Rell","2021-08-13","2022-02-07"],["Bridge in Snow","Norden Museum","2016-02-22","2017-02-07"],["Orchard at Dusk","Museo Verdi","2018-12-21","2019-08-02"],["Chapel at Dawn","Palais Aubert","2018-04-27","2018-08-11"],["Garden in Autumn","Marlow Institute","2020-08-06","2022-02-10"]] AS r
MATCH (a:Painting {title: r[0]}), (b:Museum {name: r[1]})
CREATE (a)-[:LOANED_TO {start_date: date(r[2]), end_date: date(r[3])}]->(b);
UNWIND [["Bruno Rahman","Chapel at Dusk"],["Amara Petrov","Harbour at Dawn"],["Freya Moreau","Harbour at Dusk"],["Amara Petrov","Garden in Snow"],["Freya Moreau","Bridge by Moonlight"],["Freya Moreau","Harbour by Moonlight"],["Freya Moreau","Market in Snow"],["Zoltan Falk","Harbour in Snow"],["Amara Petrov","Bridge in Snow"],["Amara Petrov","Orchard at Dusk"],["Zoltan Falk","Chapel at Dawn"],["Zoltan Falk","Garden in Autumn"]] AS r
MATCH (a:Conservator {name: r[0]}), (b:Painting {title: r[1]})
CREATE (a)-[:RESTORED]->(b);
UNWIND [["Viktor Moreau","Chapel at Dusk"],["Mirela Engel","Harbour at Dawn"],["Viktor Moreau","Garden at Dawn"],["Bianca Joshi","Market in Snow"],["Viktor Moreau","Market by Moonlight"],["Emeka Moreau","Harbour in Snow"],["Emeka Moreau","Bridge in Snow"],["Viktor Moreau","Chapel at Dawn"],["Rosa Yilmaz","Bridge in Autumn"],["Viktor Moreau","Harbour in Autumn"]] AS r
MATCH (a:Collector {name: r[0]}), (b:Painting {title: r[1]})
CREATE (a)-[:DONATED]->(b);
UNWIND [["Orchard at Dawn","Northern Light"],["Bridge in Snow","Northern Light"],["Orchard in Autumn","Northern Light"],["Harbour by Moonlight","Northern Light"],["Orchard by Moonlight","Northern Light"],["Market in Autumn","Quiet Rooms"],["Harbour by Moonlight","Quiet Rooms"],["Market at Dusk","Quiet Rooms"],["Orchard at Dusk","Quiet Rooms"],["Market at Dawn","Edge of Water"],["Market by Moonlight","Edge of Water"],["Harbour in Autumn","Edge of Water"],["Harbour at Dusk","Edge of Water"],["Chapel at Dawn","Edge of Water"],["Orchard at Dawn","City Nights"],["Market at Dawn","City Nights"],["Bridge in Snow","City Nights"],["Harbour by Moonlight","City Nights"],["Market by Moonlight","City Nights"],["Orchard at Dawn","First Impressions"],["Harbour by Moonlight","First Impressions"],["Bridge in Snow","First Impressions"],["Bridge in Autumn","First Impressions"],["Garden in Autumn","First Impressions"],["Chapel at Dawn","The Long Summer"],["Harbour at Dusk","The Long Summer"],["Chapel by Moonlight","The Long Summer"],["Market at Dusk","The Long Summer"]] AS r
MATCH (a:Painting {title: r[0]}), (b:Exhibition {title: r[1]})
CREATE (a)-[:SHOWN_IN]->(b);
UNWIND [["Museo Verdi","Northern Light"],["Kunsthaus Rell","Quiet Rooms"],["Marlow Institute","Edge of Water"],["Marlow Institute","City Nights"],["Marlow Institute","First Impressions"],["Palais Aubert","The Long Summer"]] AS r
MATCH (a:Museum {name: r[0]}), (b:Exhibition {title: r[1]})
CREATE (a)-[:HOSTED]->(b);
UNWIND [["Harbour at Dusk","Orchard at Dawn"],["Market in Snow","Orchard at Dawn"],["Market in Autumn","Orchard at Dawn"],["Garden in Autumn","Bridge in Snow"]] AS r
MATCH (a:Painting {title: r[0]}), (b:Painting {title: r[1]})
CREATE (a)-[:COPY_OF]->(b);
