"""Numbers, dates and booleans, in the spellings that people use."""

import csv
import io
from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from graph_files import nodes_of, read, workbook

from kgstore.errors import InputError

DAYS = [date(2024, 1, 31), date(2024, 2, 1)]


@pytest.fixture
def column(file):
    """The values that the cells of one column get. `beside` is a further column."""

    def values(cells, name="value", separator=";", beside=None, **options):
        rows = zip(map(str, range(len(cells))), cells, beside or [""] * len(cells), strict=True)
        csv.writer(text := io.StringIO(), delimiter=separator).writerows([("id", name, "other"), *rows])
        nodes = nodes_of(read(file(text.getvalue()), **options))
        return [properties.get(name.partition(":")[0]) for _, _, properties in nodes.values()]

    return values


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["12", "-3", "", "0"], [12, -3, None, 0]),
        (["1964.0", "NaN", "n/a", "#DIV/0!"], [1964, None, None, None]),
        (["1.5", "2", "1.2E+03"], [1.5, 2.0, 1200.0]),
        (["1,5", "1.234,5", "1\xa0234,5"], [1.5, 1234.5, 1234.5]),
        (["1,234.5", "1,234,567", "1'234"], [1234.5, 1234567.0, 1234.0]),
        (["0.125", "1.234"], [0.125, 1.234]),
        (["$5", "$1,200.50"], [5.0, 1200.5]),
        (["\uff11\uff12", "\N{MINUS SIGN}3"], [12, -3]),
        (["9007199254740993", "1"], [9007199254740993, 1]),
        (["TRUE", "false", ""], [True, False, None]),
        (["yes", "No"], [True, False]),
        (["2024-01-31", "2024/02/01"], DAYS),
        (["31/01/2024", "1/2/2024"], DAYS),
        (["1/31/2024", "02/01/2024"], DAYS),
        (["31.01.2024", "01.02.2024"], DAYS),
        (["31 Jan 2024", "February 1, 2024"], DAYS),
        (["2024-01-31 00:00:00", "2024-02-01"], DAYS),
        (["1/31/2024 2:30 PM", "2024-02-01"], [datetime(2024, 1, 31, 14, 30), datetime(2024, 2, 1)]),
        (["2024-01-31T10:00:00.5Z"], [datetime(2024, 1, 31, 10, 0, 0, 500_000, UTC)]),
        (["2024-01-31 00:30+02:00"], [datetime(2024, 1, 31, 0, 30, tzinfo=timezone(timedelta(hours=2)))]),
        (["['a', 'b']", '["c"]'], [["a", "b"], ["c"]]),
    ],
)
def test_a_column_gets_its_type(column, cells, values):
    assert repr(column(cells)) == repr(values)


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "12"],
        ["+4930123456"],
        ["12345678901234567890"],
        ["NA", "US"],
        ["NA"],
        ["NO"],
        ["1.2.3", "1.2.4"],
        ["$5", "€6"],
        ["1e999"],
        ["2024-02-30"],
        ["[citation needed]"],
    ],
)
def test_codes_and_words_stay_text(column, cells):
    assert column(cells) == cells


def test_a_columns_name_or_its_declared_type_comes_first(column):
    assert column(["90210"], "zipCode") == column(["90210"], "n:string") == ["90210"]
    assert repr([column(["007"], "n:int"), column(["2"], "n:double")]) == "[[7], [2.0]]"
    assert column(["1;2", "3"], "n:int[]", ",") == [[1, 2], [3]]


@pytest.mark.parametrize(
    ("cells", "reason"), [(["1", "about 2"], "'about 2' is not a number"), (["1/2/24"], "its century")]
)
def test_a_column_that_nearly_has_a_type_is_reported(column, caplog, cells, reason):
    assert column(cells) == cells
    assert reason in caplog.text


def test_an_ambiguous_date_is_refused_until_something_settles_it(column):
    with pytest.raises(
        InputError, match=r"line 3: the date '01/02/2024' in the column value .* --date-order"
    ):
        column(["01/01/2024", "01/02/2024"])
    assert column(["01/02/2024"], date_order="mdy") == [date(2024, 1, 2)]
    assert column(["01/02/2024"], beside=["31/01/2024"]) == [date(2024, 2, 1)]


def test_an_ambiguous_number_is_refused_until_something_settles_it(column):
    with pytest.raises(InputError, match=r"'1.234' in the column value may be 1.234 or 1234\. .* --decimal"):
        column(["1.234"])
    assert column(["1.234"], decimal=",") == column(["1.234"], beside=["0,5"]) == [1234]
    with pytest.raises(InputError, match="--decimal"):
        column(["5"], "n:int", beside=["1.234"])
    assert column(["1.234"], separator=",") == [1.234]


def test_a_spreadsheets_serial_day_is_not_taken_for_a_number(column, caplog):
    assert column(["45322"], "joined") == [45322]
    assert "If it is a spreadsheet's date" in caplog.text
    with pytest.raises(InputError, match="45322 in the column start_date looks like"):
        column(["45322"], "start_date")


def test_a_workbooks_own_types_and_its_text_make_one_column(file):
    rows = [
        ("id", "size", "count", "day", "room", "zip"),
        (1, 1.234, 5, date(2024, 1, 31), 14, 90210),
        (2, "2,5", "n/a", "2024-02-01", "B12", 10001),
    ]
    first, second = (node[2] for node in nodes_of(read(file(workbook(S=rows), "a.xlsx"))).values())
    assert repr(first) == repr({"size": 1.234, "count": 5, "day": DAYS[0], "room": "14", "zip": "90210"})
    assert second == {"size": 2.5, "day": DAYS[1], "room": "B12", "zip": "10001"}


def test_json_keeps_its_own_types_and_gains_dates():
    record = {"id": "a", "code": 7, "text": "12", "day": "2024-01-31", "mixed": [1, "b"], "nested": {"a": 1}}
    expected = {"code": 7, "text": "12", "day": DAYS[0], "mixed": ["1", "b"], "nested": '{"a": 1}'}
    assert nodes_of(read([record]))["a"][2] == expected
