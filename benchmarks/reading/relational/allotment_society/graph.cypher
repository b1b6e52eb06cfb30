CREATE CONSTRAINT IF NOT EXISTS FOR (n:`RefSoilTypes`) REQUIRE n.`soil_type_code` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`RefCropCategories`) REQUIRE n.`crop_category_code` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`GardenSites`) REQUIRE n.`garden_id` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`GardenPlots`) REQUIRE n.`plot_id` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`PlotHolders`) REQUIRE n.`holder_id` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`Crops`) REQUIRE n.`crop_id` IS UNIQUE;
CREATE CONSTRAINT IF NOT EXISTS FOR (n:`PlotInspections`) REQUIRE n.`inspection_id` IS UNIQUE;
UNWIND [
  {`soil_type_code`: "CL", `soil_type_description`: "Heavy Clay"},
  {`soil_type_code`: "LM", `soil_type_description`: "Loam"},
  {`soil_type_code`: "SD", `soil_type_description`: "Sandy"},
  {`soil_type_code`: "ST", `soil_type_description`: "Silt"}
] AS row CREATE (n:`RefSoilTypes`) SET n = row;
UNWIND [
  {`crop_category_code`: "ROOT", `crop_category_description`: "Root Vegetables"},
  {`crop_category_code`: "LEG", `crop_category_description`: "Legumes"},
  {`crop_category_code`: "FRT", `crop_category_description`: "Soft Fruit"},
  {`crop_category_code`: "LEAF", `crop_category_description`: "Leafy Greens"}
] AS row CREATE (n:`RefCropCategories`) SET n = row;
UNWIND [
  {`garden_id`: 1, `garden_name`: "Gasworks Lane", `garden_district`: "Northam", `garden_details`: "Mains water"},
  {`garden_id`: 2, `garden_name`: "Priory Fields", `garden_district`: "Southcote", `garden_details`: "Rainwater only"},
  {`garden_id`: 3, `garden_name`: "Canal Side", `garden_district`: "Northam", `garden_details`: "Beehives on site"},
  {`garden_id`: 4, `garden_name`: "Windmill Rise", `garden_district`: "Westbury", `garden_details`: "Shared greenhouse"}
] AS row CREATE (n:`GardenSites`) SET n = row;
UNWIND [
  {`plot_id`: 101, `plot_size_sqm`: 180, `annual_rent_amount`: 69.37, `has_shed_yn`: "Y", `other_plot_details`: "Corner plot"},
  {`plot_id`: 102, `plot_size_sqm`: 60, `annual_rent_amount`: 26.41, `has_shed_yn`: "Y", `other_plot_details`: "Raised beds"},
  {`plot_id`: 103, `plot_size_sqm`: 125, `annual_rent_amount`: 64.04, `has_shed_yn`: "N", `other_plot_details`: "Near gate"},
  {`plot_id`: 104, `plot_size_sqm`: 75, `annual_rent_amount`: 34.1, `has_shed_yn`: "Y", `other_plot_details`: "Shaded by oak"},
  {`plot_id`: 105, `plot_size_sqm`: 130, `annual_rent_amount`: 42.89, `has_shed_yn`: "N", `other_plot_details`: "Raised beds"},
  {`plot_id`: 106, `plot_size_sqm`: 125, `annual_rent_amount`: 107.51, `has_shed_yn`: "Y", `other_plot_details`: "Partly shaded"},
  {`plot_id`: 107, `plot_size_sqm`: 220, `annual_rent_amount`: 74.82, `has_shed_yn`: "N", `other_plot_details`: "Raised beds"},
  {`plot_id`: 108, `plot_size_sqm`: 210, `annual_rent_amount`: 65.12, `has_shed_yn`: "N", `other_plot_details`: "Corner plot"},
  {`plot_id`: 109, `plot_size_sqm`: 220, `annual_rent_amount`: 28.65, `has_shed_yn`: "N", `other_plot_details`: "Shaded by oak"},
  {`plot_id`: 110, `plot_size_sqm`: 255, `annual_rent_amount`: 49.15, `has_shed_yn`: "Y", `other_plot_details`: "Raised beds"},
  {`plot_id`: 111, `plot_size_sqm`: 290, `annual_rent_amount`: 117.54, `has_shed_yn`: "Y", `other_plot_details`: "Raised beds"},
  {`plot_id`: 112, `plot_size_sqm`: 180, `annual_rent_amount`: 27.76, `has_shed_yn`: "Y", `other_plot_details`: "Shaded by oak"},
  {`plot_id`: 113, `plot_size_sqm`: 250, `annual_rent_amount`: 114.78, `has_shed_yn`: "N", `other_plot_details`: "Near gate"},
  {`plot_id`: 114, `plot_size_sqm`: 160, `annual_rent_amount`: 77.41, `has_shed_yn`: "N", `other_plot_details`: "Raised beds"},
  {`plot_id`: 115, `plot_size_sqm`: 220, `annual_rent_amount`: 55.05, `has_shed_yn`: "Y", `other_plot_details`: "Corner plot"},
  {`plot_id`: 116, `plot_size_sqm`: 140, `annual_rent_amount`: 92.99, `has_shed_yn`: "Y", `other_plot_details`: "Corner plot"},
  {`plot_id`: 117, `plot_size_sqm`: 185, `annual_rent_amount`: 66.88, `has_shed_yn`: "N", `other_plot_details`: "Raised beds"},
  {`plot_id`: 118, `plot_size_sqm`: 60, `annual_rent_amount`: 66.75, `has_shed_yn`: "Y", `other_plot_details`: "Corner plot"}
] AS row CREATE (n:`GardenPlots`) SET n = row;
UNWIND [
  {`holder_id`: 1, `holder_first_name`: "Yara", `holder_last_name`: "Vardwick", `holder_email_address`: "yvardwick@example.net", `date_became_holder`: date("2011-06-19"), `payment_method_code`: "Direct Debit", `amount_outstanding`: 55},
  {`holder_id`: 2, `holder_first_name`: "Ivo", `holder_last_name`: "Quenmont", `holder_email_address`: "iquenmont@example.net", `date_became_holder`: date("2005-02-11"), `payment_method_code`: "Cash", `amount_outstanding`: 9},
  {`holder_id`: 3, `holder_first_name`: "Alma", `holder_last_name`: "Raskstrom", `holder_email_address`: "araskstrom@example.org", `date_became_holder`: date("2012-03-26"), `payment_method_code`: "Cheque", `amount_outstanding`: 21},
  {`holder_id`: 4, `holder_first_name`: "Pavel", `holder_last_name`: "Raskholt", `holder_email_address`: "praskholt@example.net", `date_became_holder`: date("2004-04-29"), `payment_method_code`: "Cheque", `amount_outstanding`: 60},
  {`holder_id`: 5, `holder_first_name`: "Felix", `holder_last_name`: "Noretti", `holder_email_address`: "fnoretti@example.net", `date_became_holder`: date("2005-08-31"), `payment_method_code`: "Cheque", `amount_outstanding`: 104},
  {`holder_id`: 6, `holder_first_name`: "Sunita", `holder_last_name`: "Drenez", `holder_email_address`: "sdrenez@example.org", `date_became_holder`: date("2013-07-24"), `payment_method_code`: "Cheque", `amount_outstanding`: 6},
  {`holder_id`: 7, `holder_first_name`: "Noor", `holder_last_name`: "Raskmont", `holder_email_address`: "nraskmont@example.net", `date_became_holder`: date("2013-03-19"), `payment_method_code`: "Cash", `amount_outstanding`: 84},
  {`holder_id`: 8, `holder_first_name`: "Renzo", `holder_last_name`: "Lundsen", `holder_email_address`: "rlundsen@example.net", `date_became_holder`: date("2012-10-21"), `payment_method_code`: "Cash", `amount_outstanding`: 37},
  {`holder_id`: 9, `holder_first_name`: "Tomas", `holder_last_name`: "Jarnsen", `holder_email_address`: "tjarnsen@example.net", `date_became_holder`: date("2012-12-15"), `payment_method_code`: "Direct Debit", `amount_outstanding`: 1},
  {`holder_id`: 10, `holder_first_name`: "Wim", `holder_last_name`: "Lundby", `holder_email_address`: "wlundby@example.net", `date_became_holder`: date("2009-10-02"), `payment_method_code`: "Cash", `amount_outstanding`: 114},
  {`holder_id`: 11, `holder_first_name`: "Dario", `holder_last_name`: "Halby", `holder_email_address`: "dhalby@example.org", `date_became_holder`: date("2008-06-30"), `payment_method_code`: "Cheque", `amount_outstanding`: 63},
  {`holder_id`: 12, `holder_first_name`: "Farid", `holder_last_name`: "Corley", `holder_email_address`: "fcorley@example.net", `date_became_holder`: date("2004-09-20"), `payment_method_code`: "Cheque", `amount_outstanding`: 84},
  {`holder_id`: 13, `holder_first_name`: "Umar", `holder_last_name`: "Quenley", `holder_email_address`: "uquenley@example.net", `date_became_holder`: date("2013-12-17"), `payment_method_code`: "Cheque", `amount_outstanding`: 80},
  {`holder_id`: 14, `holder_first_name`: "Zeno", `holder_last_name`: "Eskic", `holder_email_address`: "zeskic@example.org", `date_became_holder`: date("2009-12-14"), `payment_method_code`: "Cheque", `amount_outstanding`: 13},
  {`holder_id`: 15, `holder_first_name`: "Mira", `holder_last_name`: "Jarnmont", `holder_email_address`: "mjarnmont@example.org", `date_became_holder`: date("2011-09-02"), `payment_method_code`: "Cash", `amount_outstanding`: 129}
] AS row CREATE (n:`PlotHolders`) SET n = row;
UNWIND [
  {`crop_id`: 1, `crop_name`: "Carrot", `days_to_harvest`: 75},
  {`crop_id`: 2, `crop_name`: "Parsnip", `days_to_harvest`: 120},
  {`crop_id`: 3, `crop_name`: "Beetroot", `days_to_harvest`: 60},
  {`crop_id`: 4, `crop_name`: "Runner Bean", `days_to_harvest`: 85},
  {`crop_id`: 5, `crop_name`: "Broad Bean", `days_to_harvest`: 100},
  {`crop_id`: 6, `crop_name`: "Raspberry", `days_to_harvest`: 365},
  {`crop_id`: 7, `crop_name`: "Gooseberry", `days_to_harvest`: 400},
  {`crop_id`: 8, `crop_name`: "Kale", `days_to_harvest`: 70},
  {`crop_id`: 9, `crop_name`: "Spinach", `days_to_harvest`: 40},
  {`crop_id`: 10, `crop_name`: "Chard", `days_to_harvest`: 55}
] AS row CREATE (n:`Crops`) SET n = row;
UNWIND [
  {`inspection_id`: 501, `inspection_date`: date("2019-10-26"), `inspection_outcome_code`: "Satisfactory", `inspection_score`: 69},
  {`inspection_id`: 502, `inspection_date`: date("2022-10-10"), `inspection_outcome_code`: "Satisfactory", `inspection_score`: 79},
  {`inspection_id`: 503, `inspection_date`: date("2019-03-26"), `inspection_outcome_code`: "Warning", `inspection_score`: 33},
  {`inspection_id`: 504, `inspection_date`: date("2021-09-12"), `inspection_outcome_code`: "Satisfactory", `inspection_score`: 71},
  {`inspection_id`: 505, `inspection_date`: date("2020-07-07"), `inspection_outcome_code`: "Satisfactory", `inspection_score`: 71},
  {`inspection_id`: 506, `inspection_date`: date("2021-03-26"), `inspection_outcome_code`: "Excellent", `inspection_score`: 81},
  {`inspection_id`: 507, `inspection_date`: date("2022-06-27"), `inspection_outcome_code`: "Excellent", `inspection_score`: 91},
  {`inspection_id`: 508, `inspection_date`: date("2019-11-14"), `inspection_outcome_code`: "Satisfactory", `inspection_score`: 50},
  {`inspection_id`: 509, `inspection_date`: date("2019-05-20"), `inspection_outcome_code`: "Warning", `inspection_score`: 37},
  {`inspection_id`: 510, `inspection_date`: date("2020-03-06"), `inspection_outcome_code`: "Warning", `inspection_score`: 26},
  {`inspection_id`: 511, `inspection_date`: date("2020-07-29"), `inspection_outcome_code`: "Satisfactory", `inspection_score`: 66},
  {`inspection_id`: 512, `inspection_date`: date("2020-11-11"), `inspection_outcome_code`: "Satisfactory", `inspection_score`: 53},
  {`inspection_id`: 513, `inspection_date`: date("2019-01-17"), `inspection_outcome_code`: "Excellent", `inspection_score`: 83},
  {`inspection_id`: 514, `inspection_date`: date("2020-08-28"), `inspection_outcome_code`: "Excellent", `inspection_score`: 85},
  {`inspection_id`: 515, `inspection_date`: date("2019-08-26"), `inspection_outcome_code`: "Satisfactory", `inspection_score`: 47},
  {`inspection_id`: 516, `inspection_date`: date("2019-01-15"), `inspection_outcome_code`: "Satisfactory", `inspection_score`: 68},
  {`inspection_id`: 517, `inspection_date`: date("2022-09-01"), `inspection_outcome_code`: "Satisfactory", `inspection_score`: 66},
  {`inspection_id`: 518, `inspection_date`: date("2021-05-16"), `inspection_outcome_code`: "Satisfactory", `inspection_score`: 48},
  {`inspection_id`: 519, `inspection_date`: date("2021-01-20"), `inspection_outcome_code`: "Warning", `inspection_score`: 19},
  {`inspection_id`: 520, `inspection_date`: date("2019-03-12"), `inspection_outcome_code`: "Warning", `inspection_score`: 43}
] AS row CREATE (n:`PlotInspections`) SET n = row;
UNWIND [
  {`a0`: 101, `b0`: 1},
  {`a0`: 102, `b0`: 3},
  {`a0`: 103, `b0`: 3},
  {`a0`: 104, `b0`: 1},
  {`a0`: 105, `b0`: 1},
  {`a0`: 106, `b0`: 1},
  {`a0`: 107, `b0`: 4},
  {`a0`: 108, `b0`: 2},
  {`a0`: 109, `b0`: 4},
  {`a0`: 110, `b0`: 4},
  {`a0`: 111, `b0`: 2},
  {`a0`: 112, `b0`: 2},
  {`a0`: 113, `b0`: 4},
  {`a0`: 114, `b0`: 2},
  {`a0`: 115, `b0`: 4},
  {`a0`: 116, `b0`: 1},
  {`a0`: 117, `b0`: 2},
  {`a0`: 118, `b0`: 3}
] AS row MATCH (a:`GardenPlots` {`plot_id`: row.a0}) MATCH (b:`GardenSites` {`garden_id`: row.b0}) CREATE (a)-[r:`GARDEN`]->(b);
UNWIND [
  {`a0`: 101, `b0`: "CL"},
  {`a0`: 102, `b0`: "SD"},
  {`a0`: 103, `b0`: "SD"},
  {`a0`: 104, `b0`: "SD"},
  {`a0`: 105, `b0`: "ST"},
  {`a0`: 106, `b0`: "CL"},
  {`a0`: 107, `b0`: "CL"},
  {`a0`: 108, `b0`: "SD"},
  {`a0`: 109, `b0`: "CL"},
  {`a0`: 110, `b0`: "ST"},
  {`a0`: 111, `b0`: "CL"},
  {`a0`: 112, `b0`: "LM"},
  {`a0`: 113, `b0`: "CL"},
  {`a0`: 114, `b0`: "ST"},
  {`a0`: 115, `b0`: "ST"},
  {`a0`: 116, `b0`: "SD"},
  {`a0`: 117, `b0`: "LM"},
  {`a0`: 118, `b0`: "SD"}
] AS row MATCH (a:`GardenPlots` {`plot_id`: row.a0}) MATCH (b:`RefSoilTypes` {`soil_type_code`: row.b0}) CREATE (a)-[r:`SOIL_TYPE`]->(b);
UNWIND [
  {`a0`: 1, `b0`: "ROOT"},
  {`a0`: 2, `b0`: "ROOT"},
  {`a0`: 3, `b0`: "ROOT"},
  {`a0`: 4, `b0`: "LEG"},
  {`a0`: 5, `b0`: "LEG"},
  {`a0`: 6, `b0`: "FRT"},
  {`a0`: 7, `b0`: "FRT"},
  {`a0`: 8, `b0`: "LEAF"},
  {`a0`: 9, `b0`: "LEAF"},
  {`a0`: 10, `b0`: "LEAF"}
] AS row MATCH (a:`Crops` {`crop_id`: row.a0}) MATCH (b:`RefCropCategories` {`crop_category_code`: row.b0}) CREATE (a)-[r:`CROP_CATEGORY`]->(b);
UNWIND [
  {`a0`: 501, `b0`: 112},
  {`a0`: 502, `b0`: 109},
  {`a0`: 503, `b0`: 103},
  {`a0`: 504, `b0`: 116},
  {`a0`: 505, `b0`: 105},
  {`a0`: 506, `b0`: 111},
  {`a0`: 507, `b0`: 117},
  {`a0`: 508, `b0`: 117},
  {`a0`: 509, `b0`: 118},
  {`a0`: 510, `b0`: 107},
  {`a0`: 511, `b0`: 118},
  {`a0`: 512, `b0`: 109},
  {`a0`: 513, `b0`: 110},
  {`a0`: 514, `b0`: 110},
  {`a0`: 515, `b0`: 102},
  {`a0`: 516, `b0`: 109},
  {`a0`: 517, `b0`: 104},
  {`a0`: 518, `b0`: 111},
  {`a0`: 519, `b0`: 113},
  {`a0`: 520, `b0`: 102}
] AS row MATCH (a:`PlotInspections` {`inspection_id`: row.a0}) MATCH (b:`GardenPlots` {`plot_id`: row.b0}) CREATE (a)-[r:`PLOT`]->(b);
UNWIND [
  {`a0`: 1, `b0`: 112, `p`: {`date_from`: date("2017-03-30"), `date_to`: date("2018-08-06")}},
  {`a0`: 1, `b0`: 115, `p`: {`date_from`: date("2017-10-11"), `date_to`: date("2019-09-05")}},
  {`a0`: 2, `b0`: 109, `p`: {`date_from`: date("2021-06-29"), `date_to`: date("2023-03-31")}},
  {`a0`: 4, `b0`: 105, `p`: {`date_from`: date("2017-09-02"), `date_to`: date("2018-11-16")}},
  {`a0`: 4, `b0`: 111, `p`: {`date_from`: date("2021-12-07"), `date_to`: date("2024-04-30")}},
  {`a0`: 5, `b0`: 105, `p`: {`date_from`: date("2019-03-05"), `date_to`: date("2020-07-07")}},
  {`a0`: 5, `b0`: 106, `p`: {`date_from`: date("2014-04-17"), `date_to`: date("2015-03-03")}},
  {`a0`: 5, `b0`: 108, `p`: {`date_from`: date("2015-12-05"), `date_to`: date("2016-12-27")}},
  {`a0`: 5, `b0`: 115, `p`: {`date_from`: date("2015-10-02"), `date_to`: date("2018-09-22")}},
  {`a0`: 7, `b0`: 114, `p`: {`date_from`: date("2014-02-16"), `date_to`: date("2015-03-04")}},
  {`a0`: 7, `b0`: 117, `p`: {`date_from`: date("2017-08-22"), `date_to`: date("2018-07-13")}},
  {`a0`: 9, `b0`: 102, `p`: {`date_from`: date("2017-05-06"), `date_to`: date("2018-09-12")}},
  {`a0`: 10, `b0`: 104, `p`: {`date_from`: date("2017-11-05"), `date_to`: date("2020-03-25")}},
  {`a0`: 10, `b0`: 113, `p`: {`date_from`: date("2020-01-31"), `date_to`: date("2022-03-05")}},
  {`a0`: 10, `b0`: 115, `p`: {`date_from`: date("2016-05-24"), `date_to`: date("2018-12-09")}},
  {`a0`: 11, `b0`: 113, `p`: {`date_from`: date("2016-12-11"), `date_to`: date("2019-11-20")}},
  {`a0`: 12, `b0`: 111, `p`: {`date_from`: date("2020-09-07"), `date_to`: date("2022-12-09")}},
  {`a0`: 13, `b0`: 117, `p`: {`date_from`: date("2015-08-21"), `date_to`: date("2016-06-27")}},
  {`a0`: 15, `b0`: 112, `p`: {`date_from`: date("2015-04-17"), `date_to`: date("2016-05-26")}},
  {`a0`: 15, `b0`: 118, `p`: {`date_from`: date("2017-01-20"), `date_to`: date("2019-09-09")}}
] AS row MATCH (a:`PlotHolders` {`holder_id`: row.a0}) MATCH (b:`GardenPlots` {`plot_id`: row.b0}) CREATE (a)-[r:`PLOT_TENANCIES`]->(b) SET r = row.p;
UNWIND [
  {`a0`: 102, `b0`: 1, `p`: {`harvest_weight_kg`: 42.3}},
  {`a0`: 102, `b0`: 2, `p`: {`harvest_weight_kg`: 43.4}},
  {`a0`: 102, `b0`: 6, `p`: {`harvest_weight_kg`: 6.0}},
  {`a0`: 102, `b0`: 7, `p`: {`harvest_weight_kg`: 34.0}},
  {`a0`: 102, `b0`: 8, `p`: {`harvest_weight_kg`: 41.9}},
  {`a0`: 104, `b0`: 8, `p`: {`harvest_weight_kg`: 23.8}},
  {`a0`: 105, `b0`: 7, `p`: {`harvest_weight_kg`: 35.3}},
  {`a0`: 107, `b0`: 2, `p`: {`harvest_weight_kg`: 20.5}},
  {`a0`: 107, `b0`: 3, `p`: {`harvest_weight_kg`: 25.9}},
  {`a0`: 107, `b0`: 5, `p`: {`harvest_weight_kg`: 17.3}},
  {`a0`: 108, `b0`: 5, `p`: {`harvest_weight_kg`: 8.6}},
  {`a0`: 109, `b0`: 1, `p`: {`harvest_weight_kg`: 39.7}},
  {`a0`: 109, `b0`: 4, `p`: {`harvest_weight_kg`: 7.2}},
  {`a0`: 109, `b0`: 8, `p`: {`harvest_weight_kg`: 31.2}},
  {`a0`: 109, `b0`: 9, `p`: {`harvest_weight_kg`: 11.7}},
  {`a0`: 110, `b0`: 8, `p`: {`harvest_weight_kg`: 21.9}},
  {`a0`: 110, `b0`: 9, `p`: {`harvest_weight_kg`: 44.7}},
  {`a0`: 111, `b0`: 2, `p`: {`harvest_weight_kg`: 35.9}},
  {`a0`: 111, `b0`: 3, `p`: {`harvest_weight_kg`: 11.2}},
  {`a0`: 111, `b0`: 4, `p`: {`harvest_weight_kg`: 11.0}},
  {`a0`: 111, `b0`: 7, `p`: {`harvest_weight_kg`: 35.4}},
  {`a0`: 112, `b0`: 6, `p`: {`harvest_weight_kg`: 35.4}},
  {`a0`: 112, `b0`: 7, `p`: {`harvest_weight_kg`: 3.0}},
  {`a0`: 112, `b0`: 8, `p`: {`harvest_weight_kg`: 30.1}},
  {`a0`: 113, `b0`: 1, `p`: {`harvest_weight_kg`: 11.1}},
  {`a0`: 113, `b0`: 10, `p`: {`harvest_weight_kg`: 7.7}},
  {`a0`: 115, `b0`: 5, `p`: {`harvest_weight_kg`: 35.5}},
  {`a0`: 115, `b0`: 8, `p`: {`harvest_weight_kg`: 42.7}},
  {`a0`: 116, `b0`: 3, `p`: {`harvest_weight_kg`: 9.6}},
  {`a0`: 117, `b0`: 8, `p`: {`harvest_weight_kg`: 17.7}}
] AS row MATCH (a:`GardenPlots` {`plot_id`: row.a0}) MATCH (b:`Crops` {`crop_id`: row.b0}) CREATE (a)-[r:`PLOT_HARVESTS`]->(b) SET r = row.p;
