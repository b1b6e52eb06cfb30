CREATE CONSTRAINT IF NOT EXISTS FOR (n:`RefLanguages`) REQUIRE n.`language_code` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`RefProficiencyLevels`) REQUIRE n.`level_code` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Addresses`) REQUIRE n.`address_id` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`TestCentres`) REQUIRE n.`centre_id` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Examiners`) REQUIRE n.`examiner_id` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`ExamCandidates`) REQUIRE n.`candidate_id` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`ExamSittings`) REQUIRE n.`sitting_id` IS UNIQUE;
UNWIND [
  {`language_code`: "DE", `language_name`: "German"},
  {`language_code`: "ES", `language_name`: "Spanish"},
  {`language_code`: "JA", `language_name`: "Japanese"},
  {`language_code`: "IT", `language_name`: "Italian"},
  {`language_code`: "PL", `language_name`: "Polish"}
] AS row CREATE (n:`RefLanguages`) SET n = row;
UNWIND [
  {`level_code`: "A2", `level_description`: "Elementary"},
  {`level_code`: "B1", `level_description`: "Intermediate"},
  {`level_code`: "B2", `level_description`: "Upper Intermediate"},
  {`level_code`: "C1", `level_description`: "Advanced"}
] AS row CREATE (n:`RefProficiencyLevels`) SET n = row;
UNWIND [
  {`address_id`: 1, `line_1_number_building`: "14 Quarry Road", `town_city`: "Eastmere", `zip_postcode`: 13676},
  {`address_id`: 2, `line_1_number_building`: "82 Linden Avenue", `town_city`: "Port Alden", `zip_postcode`: 81505},
  {`address_id`: 3, `line_1_number_building`: "5 Chapel Street", `town_city`: "Kirkhollow", `zip_postcode`: 16399},
  {`address_id`: 4, `line_1_number_building`: "230 Dock Road", `town_city`: "Kirkhollow", `zip_postcode`: 73105},
  {`address_id`: 5, `line_1_number_building`: "61 Orchard Lane", `town_city`: "Port Alden", `zip_postcode`: 16578},
  {`address_id`: 6, `line_1_number_building`: "9 Tanner Street", `town_city`: "Kirkhollow", `zip_postcode`: 74939},
  {`address_id`: 7, `line_1_number_building`: "47 Beacon Avenue", `town_city`: "Port Alden", `zip_postcode`: 23081},
  {`address_id`: 8, `line_1_number_building`: "118 Ferry Road", `town_city`: "Winslade", `zip_postcode`: 23608},
  {`address_id`: 9, `line_1_number_building`: "3 Glebe Lane", `town_city`: "Eastmere", `zip_postcode`: 88161},
  {`address_id`: 10, `line_1_number_building`: "76 Market Street", `town_city`: "Port Alden", `zip_postcode`: 12345},
  {`address_id`: 11, `line_1_number_building`: "29 Weir Close", `town_city`: "Kirkhollow", `zip_postcode`: 25514},
  {`address_id`: 12, `line_1_number_building`: "154 Castle Hill", `town_city`: "Eastmere", `zip_postcode`: 36389}
] AS row CREATE (n:`Addresses`) SET n = row;
UNWIND [
  {`centre_id`: 1, `centre_name`: "Lingua House", `centre_seating_capacity`: 130, `other_centre_details`: "Free parking"},
  {`centre_id`: 2, `centre_name`: "Babel Hall", `centre_seating_capacity`: 195, `other_centre_details`: "Weekends only"},
  {`centre_id`: 3, `centre_name`: "Meridian Centre", `centre_seating_capacity`: 105, `other_centre_details`: "Free parking"},
  {`centre_id`: 4, `centre_name`: "Polyglot Rooms", `centre_seating_capacity`: 180, `other_centre_details`: "Weekends only"},
  {`centre_id`: 5, `centre_name`: "Quayside Centre", `centre_seating_capacity`: 220, `other_centre_details`: "Wheelchair access"}
] AS row CREATE (n:`TestCentres`) SET n = row;
UNWIND [
  {`examiner_id`: 1, `examiner_name`: "Odile Pellez", `examiner_hourly_rate`: 33.62, `date_accredited_from`: date("2015-10-13"), `date_accredited_to`: date("2022-08-13")},
  {`examiner_id`: 2, `examiner_name`: "Nils Drenholt", `examiner_hourly_rate`: 30.26, `date_accredited_from`: date("2010-01-19"), `date_accredited_to`: date("2017-05-30")},
  {`examiner_id`: 3, `examiner_name`: "Mira Bravley", `examiner_hourly_rate`: 43.98, `date_accredited_from`: date("2013-09-18"), `date_accredited_to`: date("2022-05-26")},
  {`examiner_id`: 4, `examiner_name`: "Ines Lundova", `examiner_hourly_rate`: 35.95, `date_accredited_from`: date("2016-05-12"), `date_accredited_to`: date("2024-01-13")},
  {`examiner_id`: 5, `examiner_name`: "Hana Gormwick", `examiner_hourly_rate`: 57.71, `date_accredited_from`: date("2010-06-15"), `date_accredited_to`: date("2017-01-06")},
  {`examiner_id`: 6, `examiner_name`: "Greta Zellholt", `examiner_hourly_rate`: 55.1, `date_accredited_from`: date("2018-01-11"), `date_accredited_to`: date("2027-10-02")},
  {`examiner_id`: 7, `examiner_name`: "Sunita Noric", `examiner_hourly_rate`: 46.08, `date_accredited_from`: date("2017-04-11"), `date_accredited_to`: date("2024-08-24")},
  {`examiner_id`: 8, `examiner_name`: "Rhea Jarnani", `examiner_hourly_rate`: 33.33, `date_accredited_from`: date("2015-02-03"), `date_accredited_to`: date("2022-04-22")}
] AS row CREATE (n:`Examiners`) SET n = row;
UNWIND [
  {`candidate_id`: 301, `candidate_first_name`: "Celia", `candidate_last_name`: "Quenic", `candidate_date_of_birth`: date("2001-10-07"), `candidate_cell_mobile_number`: "0168-823-6723", `candidate_details`: "Employed"},
  {`candidate_id`: 302, `candidate_first_name`: "Zeno", `candidate_last_name`: "Ulvby", `candidate_date_of_birth`: date("1998-02-11"), `candidate_cell_mobile_number`: "0192-396-5297", `candidate_details`: "Self-employed"},
  {`candidate_id`: 303, `candidate_first_name`: "Tomas", `candidate_last_name`: "Corow", `candidate_date_of_birth`: date("1986-08-15"), `candidate_cell_mobile_number`: "0120-699-1179", `candidate_details`: "Employed"},
  {`candidate_id`: 304, `candidate_first_name`: "Rhea", `candidate_last_name`: "Gormez", `candidate_date_of_birth`: date("1997-02-11"), `candidate_cell_mobile_number`: "0126-288-4164", `candidate_details`: "Self-employed"},
  {`candidate_id`: 305, `candidate_first_name`: "Farid", `candidate_last_name`: "Jarnby", `candidate_date_of_birth`: date("2004-09-03"), `candidate_cell_mobile_number`: "0191-923-1410", `candidate_details`: "Self-employed"},
  {`candidate_id`: 306, `candidate_first_name`: "Alma", `candidate_last_name`: "Raskray", `candidate_date_of_birth`: date("1979-08-22"), `candidate_cell_mobile_number`: "0194-306-5714", `candidate_details`: "Employed"},
  {`candidate_id`: 307, `candidate_first_name`: "Greta", `candidate_last_name`: "Norow", `candidate_date_of_birth`: date("2000-12-24"), `candidate_cell_mobile_number`: "0124-273-6506", `candidate_details`: "Student"},
  {`candidate_id`: 308, `candidate_first_name`: "Yara", `candidate_last_name`: "Jarnic", `candidate_date_of_birth`: date("1976-06-26"), `candidate_cell_mobile_number`: "0183-815-5835", `candidate_details`: "Self-employed"},
  {`candidate_id`: 309, `candidate_first_name`: "Anika", `candidate_last_name`: "Zellani", `candidate_date_of_birth`: date("1985-12-04"), `candidate_cell_mobile_number`: "0164-285-1275", `candidate_details`: "Employed"},
  {`candidate_id`: 310, `candidate_first_name`: "Hana", `candidate_last_name`: "Aldez", `candidate_date_of_birth`: date("2004-06-12"), `candidate_cell_mobile_number`: "0189-240-8063", `candidate_details`: "Employed"},
  {`candidate_id`: 311, `candidate_first_name`: "Priya", `candidate_last_name`: "Eskberg", `candidate_date_of_birth`: date("1980-08-08"), `candidate_cell_mobile_number`: "0127-709-5965", `candidate_details`: "Student"},
  {`candidate_id`: 312, `candidate_first_name`: "Ivo", `candidate_last_name`: "Bravova", `candidate_date_of_birth`: date("1996-05-04"), `candidate_cell_mobile_number`: "0193-605-2702", `candidate_details`: "Student"},
  {`candidate_id`: 313, `candidate_first_name`: "Leila", `candidate_last_name`: "Aldova", `candidate_date_of_birth`: date("2000-02-19"), `candidate_cell_mobile_number`: "0148-999-9127", `candidate_details`: "Self-employed"},
  {`candidate_id`: 314, `candidate_first_name`: "Felix", `candidate_last_name`: "Bravsen", `candidate_date_of_birth`: date("2000-03-07"), `candidate_cell_mobile_number`: "0161-311-2658", `candidate_details`: "Student"},
  {`candidate_id`: 315, `candidate_first_name`: "Edith", `candidate_last_name`: "Eskley", `candidate_date_of_birth`: date("1998-06-24"), `candidate_cell_mobile_number`: "0156-509-3889", `candidate_details`: "Self-employed"},
  {`candidate_id`: 316, `candidate_first_name`: "Renzo", `candidate_last_name`: "Thornstrom", `candidate_date_of_birth`: date("1999-03-18"), `candidate_cell_mobile_number`: "0152-854-9801", `candidate_details`: "Student"},
  {`candidate_id`: 317, `candidate_first_name`: "Oskar", `candidate_last_name`: "Norwick", `candidate_date_of_birth`: date("1997-06-16"), `candidate_cell_mobile_number`: "0189-405-4971", `candidate_details`: "Student"},
  {`candidate_id`: 318, `candidate_first_name`: "Boris", `candidate_last_name`: "Eskstrom", `candidate_date_of_birth`: date("1977-06-25"), `candidate_cell_mobile_number`: "0174-758-1236", `candidate_details`: "Student"}
] AS row CREATE (n:`ExamCandidates`) SET n = row;
UNWIND [
  {`sitting_id`: 51, `sitting_date`: date("2020-01-28"), `sitting_duration_minutes`: 120, `sitting_fee_amount`: 175},
  {`sitting_id`: 52, `sitting_date`: date("2020-08-26"), `sitting_duration_minutes`: 180, `sitting_fee_amount`: 100},
  {`sitting_id`: 53, `sitting_date`: date("2019-06-17"), `sitting_duration_minutes`: 165, `sitting_fee_amount`: 115},
  {`sitting_id`: 54, `sitting_date`: date("2019-03-10"), `sitting_duration_minutes`: 225, `sitting_fee_amount`: 90},
  {`sitting_id`: 55, `sitting_date`: date("2021-04-02"), `sitting_duration_minutes`: 180, `sitting_fee_amount`: 95},
  {`sitting_id`: 56, `sitting_date`: date("2019-10-26"), `sitting_duration_minutes`: 75, `sitting_fee_amount`: 130},
  {`sitting_id`: 57, `sitting_date`: date("2019-03-20"), `sitting_duration_minutes`: 90, `sitting_fee_amount`: 260},
  {`sitting_id`: 58, `sitting_date`: date("2019-01-01"), `sitting_duration_minutes`: 225, `sitting_fee_amount`: 235},
  {`sitting_id`: 59, `sitting_date`: date("2020-09-03"), `sitting_duration_minutes`: 120, `sitting_fee_amount`: 160},
  {`sitting_id`: 60, `sitting_date`: date("2021-07-10"), `sitting_duration_minutes`: 210, `sitting_fee_amount`: 110},
  {`sitting_id`: 61, `sitting_date`: date("2019-04-28"), `sitting_duration_minutes`: 105, `sitting_fee_amount`: 125},
  {`sitting_id`: 62, `sitting_date`: date("2019-03-12"), `sitting_duration_minutes`: 135, `sitting_fee_amount`: 205},
  {`sitting_id`: 63, `sitting_date`: date("2020-03-09"), `sitting_duration_minutes`: 150, `sitting_fee_amount`: 140},
  {`sitting_id`: 64, `sitting_date`: date("2020-06-24"), `sitting_duration_minutes`: 150, `sitting_fee_amount`: 170},
  {`sitting_id`: 65, `sitting_date`: date("2020-08-02"), `sitting_duration_minutes`: 75, `sitting_fee_amount`: 95}
] AS row CREATE (n:`ExamSittings`) SET n = row;
UNWIND [
  {`a0`: 1, `b0`: 8},
  {`a0`: 2, `b0`: 8},
  {`a0`: 3, `b0`: 11},
  {`a0`: 4, `b0`: 5},
  {`a0`: 5, `b0`: 10}
] AS row MATCH (a:`TestCentres` {`centre_id`: row.a0}) MATCH (b:`Addresses` {`address_id`: row.b0}) CREATE (a)-[r:`ADDRESS`]->(b);
UNWIND [
  {`a0`: 301, `b0`: 12},
  {`a0`: 302, `b0`: 12},
  {`a0`: 303, `b0`: 2},
  {`a0`: 304, `b0`: 7},
  {`a0`: 305, `b0`: 10},
  {`a0`: 306, `b0`: 4},
  {`a0`: 307, `b0`: 6},
  {`a0`: 308, `b0`: 6},
  {`a0`: 309, `b0`: 10},
  {`a0`: 310, `b0`: 10},
  {`a0`: 311, `b0`: 2},
  {`a0`: 312, `b0`: 10},
  {`a0`: 313, `b0`: 2},
  {`a0`: 314, `b0`: 8},
  {`a0`: 315, `b0`: 11},
  {`a0`: 316, `b0`: 4},
  {`a0`: 317, `b0`: 8},
  {`a0`: 318, `b0`: 8}
] AS row MATCH (a:`ExamCandidates` {`candidate_id`: row.a0}) MATCH (b:`Addresses` {`address_id`: row.b0}) CREATE (a)-[r:`ADDRESS`]->(b);
UNWIND [
  {`a0`: 51, `b0`: "JA"},
  {`a0`: 52, `b0`: "ES"},
  {`a0`: 53, `b0`: "IT"},
  {`a0`: 54, `b0`: "IT"},
  {`a0`: 55, `b0`: "IT"},
  {`a0`: 56, `b0`: "ES"},
  {`a0`: 57, `b0`: "ES"},
  {`a0`: 58, `b0`: "ES"},
  {`a0`: 59, `b0`: "DE"},
  {`a0`: 60, `b0`: "PL"},
  {`a0`: 61, `b0`: "IT"},
  {`a0`: 62, `b0`: "IT"},
  {`a0`: 63, `b0`: "JA"},
  {`a0`: 64, `b0`: "IT"},
  {`a0`: 65, `b0`: "DE"}
] AS row MATCH (a:`ExamSittings` {`sitting_id`: row.a0}) MATCH (b:`RefLanguages` {`language_code`: row.b0}) CREATE (a)-[r:`LANGUAGE`]->(b);
UNWIND [
  {`a0`: 51, `b0`: "A2"},
  {`a0`: 52, `b0`: "C1"},
  {`a0`: 53, `b0`: "B2"},
  {`a0`: 54, `b0`: "A2"},
  {`a0`: 55, `b0`: "B1"},
  {`a0`: 56, `b0`: "B2"},
  {`a0`: 57, `b0`: "C1"},
  {`a0`: 58, `b0`: "B1"},
  {`a0`: 59, `b0`: "A2"},
  {`a0`: 60, `b0`: "B1"},
  {`a0`: 61, `b0`: "B1"},
  {`a0`: 62, `b0`: "B2"},
  {`a0`: 63, `b0`: "A2"},
  {`a0`: 64, `b0`: "B1"},
  {`a0`: 65, `b0`: "B2"}
] AS row MATCH (a:`ExamSittings` {`sitting_id`: row.a0}) MATCH (b:`RefProficiencyLevels` {`level_code`: row.b0}) CREATE (a)-[r:`LEVEL`]->(b);
UNWIND [
  {`a0`: 51, `b0`: 1},
  {`a0`: 52, `b0`: 1},
  {`a0`: 53, `b0`: 3},
  {`a0`: 54, `b0`: 5},
  {`a0`: 55, `b0`: 3},
  {`a0`: 56, `b0`: 2},
  {`a0`: 57, `b0`: 1},
  {`a0`: 58, `b0`: 2},
  {`a0`: 59, `b0`: 2},
  {`a0`: 60, `b0`: 5},
  {`a0`: 61, `b0`: 2},
  {`a0`: 62, `b0`: 4},
  {`a0`: 63, `b0`: 4},
  {`a0`: 64, `b0`: 1},
  {`a0`: 65, `b0`: 1}
] AS row MATCH (a:`ExamSittings` {`sitting_id`: row.a0}) MATCH (b:`TestCentres` {`centre_id`: row.b0}) CREATE (a)-[r:`CENTRE`]->(b);
UNWIND [
  {`a0`: 51, `b0`: 3},
  {`a0`: 52, `b0`: 5},
  {`a0`: 53, `b0`: 5},
  {`a0`: 54, `b0`: 1},
  {`a0`: 55, `b0`: 5},
  {`a0`: 56, `b0`: 8},
  {`a0`: 57, `b0`: 1},
  {`a0`: 58, `b0`: 1},
  {`a0`: 59, `b0`: 5},
  {`a0`: 60, `b0`: 6},
  {`a0`: 61, `b0`: 6},
  {`a0`: 62, `b0`: 3},
  {`a0`: 63, `b0`: 8},
  {`a0`: 64, `b0`: 4},
  {`a0`: 65, `b0`: 8}
] AS row MATCH (a:`ExamSittings` {`sitting_id`: row.a0}) MATCH (b:`Examiners` {`examiner_id`: row.b0}) CREATE (a)-[r:`EXAMINER`]->(b);
UNWIND [
  {`a0`: 301, `b0`: 61, `p`: {`overall_score`: 65, `result_outcome`: "Pass"}},
  {`a0`: 301, `b0`: 65, `p`: {`overall_score`: 37, `result_outcome`: "Fail"}},
  {`a0`: 302, `b0`: 53, `p`: {`overall_score`: 68, `result_outcome`: "Pass"}},
  {`a0`: 303, `b0`: 55, `p`: {`overall_score`: 90, `result_outcome`: "Distinction"}},
  {`a0`: 303, `b0`: 58, `p`: {`overall_score`: 92, `result_outcome`: "Distinction"}},
  {`a0`: 303, `b0`: 65, `p`: {`overall_score`: 74, `result_outcome`: "Pass"}},
  {`a0`: 304, `b0`: 52, `p`: {`overall_score`: 28, `result_outcome`: "Fail"}},
  {`a0`: 305, `b0`: 52, `p`: {`overall_score`: 71, `result_outcome`: "Pass"}},
  {`a0`: 305, `b0`: 53, `p`: {`overall_score`: 85, `result_outcome`: "Distinction"}},
  {`a0`: 306, `b0`: 57, `p`: {`overall_score`: 36, `result_outcome`: "Fail"}},
  {`a0`: 306, `b0`: 64, `p`: {`overall_score`: 82, `result_outcome`: "Pass"}},
  {`a0`: 308, `b0`: 58, `p`: {`overall_score`: 85, `result_outcome`: "Distinction"}},
  {`a0`: 309, `b0`: 51, `p`: {`overall_score`: 33, `result_outcome`: "Fail"}},
  {`a0`: 309, `b0`: 62, `p`: {`overall_score`: 52, `result_outcome`: "Fail"}},
  {`a0`: 310, `b0`: 55, `p`: {`overall_score`: 55, `result_outcome`: "Pass"}},
  {`a0`: 310, `b0`: 56, `p`: {`overall_score`: 88, `result_outcome`: "Distinction"}},
  {`a0`: 310, `b0`: 62, `p`: {`overall_score`: 93, `result_outcome`: "Distinction"}},
  {`a0`: 311, `b0`: 55, `p`: {`overall_score`: 50, `result_outcome`: "Fail"}},
  {`a0`: 311, `b0`: 58, `p`: {`overall_score`: 69, `result_outcome`: "Pass"}},
  {`a0`: 311, `b0`: 61, `p`: {`overall_score`: 99, `result_outcome`: "Distinction"}},
  {`a0`: 312, `b0`: 53, `p`: {`overall_score`: 88, `result_outcome`: "Distinction"}},
  {`a0`: 312, `b0`: 55, `p`: {`overall_score`: 56, `result_outcome`: "Pass"}},
  {`a0`: 312, `b0`: 59, `p`: {`overall_score`: 69, `result_outcome`: "Pass"}},
  {`a0`: 314, `b0`: 63, `p`: {`overall_score`: 66, `result_outcome`: "Pass"}},
  {`a0`: 315, `b0`: 56, `p`: {`overall_score`: 69, `result_outcome`: "Pass"}},
  {`a0`: 315, `b0`: 58, `p`: {`overall_score`: 92, `result_outcome`: "Distinction"}},
  {`a0`: 315, `b0`: 65, `p`: {`overall_score`: 80, `result_outcome`: "Pass"}},
  {`a0`: 316, `b0`: 55, `p`: {`overall_score`: 89, `result_outcome`: "Distinction"}},
  {`a0`: 316, `b0`: 65, `p`: {`overall_score`: 93, `result_outcome`: "Distinction"}},
  {`a0`: 318, `b0`: 58, `p`: {`overall_score`: 97, `result_outcome`: "Distinction"}},
  {`a0`: 318, `b0`: 59, `p`: {`overall_score`: 43, `result_outcome`: "Fail"}},
  {`a0`: 318, `b0`: 60, `p`: {`overall_score`: 86, `result_outcome`: "Distinction"}},
  {`a0`: 318, `b0`: 63, `p`: {`overall_score`: 29, `result_outcome`: "Fail"}},
  {`a0`: 318, `b0`: 64, `p`: {`overall_score`: 40, `result_outcome`: "Fail"}}
] AS row MATCH (a:`ExamCandidates` {`candidate_id`: row.a0}) MATCH (b:`ExamSittings` {`sitting_id`: row.b0}) CREATE (a)-[r:`CANDIDATE_RESULTS`]->(b) SET r = row.p;
