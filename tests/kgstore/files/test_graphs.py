"""Graph files as people save them: separators, encodings, titles, formats and limits."""

import csv
import gzip
import io
import json
import subprocess
import sys
import zipfile

import openpyxl
import pandas
import polars
import pytest
from graph_files import edges_of, nodes_of, read, workbook

from kgstore.errors import InputError
from kgstore.files import dataset as datasets
from kgstore.files import table
from kgstore.files.graphs import read_triples
from kgstore.files.streams import MAX_LINE

ROWS = [("007", "genre", "NA"), ("Me, Myself", "genre", "Comédie"), ('"Weird" Al', "born", "1959")]
HEADER = ("head", "relation", "tail")
CSV = '007,genre,NA\n"Me, Myself",genre,Comédie\n"""Weird"" Al",born,1959\n'
TSV = '007\tgenre\tNA\nMe, Myself\tgenre\tComédie\n"Weird" Al\tborn\t1959\n'
SEMICOLONS = 'head;relation;tail\r\n007;genre;NA\r\nMe, Myself;genre;Comédie\r\n"""Weird"" Al";born;1959\r\n'
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
FORMS = {
    "plain.csv": CSV,
    "tabs.tsv": TSV,
    "pipes.txt": TSV.replace("\t", "|"),
    "packed.tsv.gz": gzip.compress(TSV.encode()),
    "packed, and not named so.tsv": gzip.compress(TSV.encode()),
    "header.csv": "Subject,Predicate,Object\n" + CSV,
    "own header.csv": "film,relation,value\n" + CSV,
    "excel.csv": "\ufeff" + SEMICOLONS,
    "excel's unicode.txt": TSV.encode("utf-16"),
    "old mac.csv": CSV.replace("\n", "\r"),
    "spaced.csv": CSV.replace(",genre,", ", genre, "),
    "split accents.csv": CSV.replace("é", "e\u0301").replace(", M", ",\xa0M"),
    "titled.csv": "My films,,\n\nhead,relation,tail\n,,\n" + CSV + "\n\n",
    "two titles.csv": "Films, version 2\nExported,by Ann,\nhead,relation,tail\n" + CSV,
    "joined.csv": ("head,relation,tail\n" + CSV) * 2,
    "trailing.tsv": TSV.replace("\n", "\t\n"),
    "indexed.csv": pandas.DataFrame(RECORDS).to_csv(),
    "lines.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "list.json": json.dumps(RECORDS, indent=1),
    "rows.json": json.dumps(ROWS),
    "wrapped.json": json.dumps({"version": 1, "edges": RECORDS}),
    "by column.json": pandas.DataFrame(RECORDS).to_json(),
    "book.xlsx": workbook(
        Notes=[["Read me"]], Films=[["Films"], [], HEADER, *ROWS[:2], [*ROWS[2][:2], 1959]]
    ),
    "bare book.xlsx": workbook(Sheet=[[], *([None, *row] for row in ROWS)]),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_table_gives_the_same_triples(file, name):
    assert edges_of(read(file(FORMS[name], name))) == sorted(ROWS)


def test_triples_can_be_had_in_the_files_order(file):
    assert read_triples(file(CSV + CSV)) == ROWS


@pytest.mark.parametrize("header", ["head,relation,tail\n", ""])
def test_a_separator_within_every_row_is_not_taken_for_the_separator(file, header):
    rows = "".join(f"Film {i},genre,Drama|Comedy|War\n" for i in range(8))
    assert read_triples(file(header + rows + "Big,genre,Drama\n"))[0] == (
        "Film 0",
        "genre",
        "Drama|Comedy|War",
    )


def test_where_two_separators_fit_an_option_decides(file):
    path = file("A,genre,Drama|Comedy|War\nB,genre,Drama|Comedy|War\n")
    with pytest.raises(InputError, match=r"two separators fit .* --separator '\|' or ','"):
        read(path)
    assert ("A", "genre", "Drama|Comedy|War") in read(path, separator=",").triples


def test_stray_quotes_in_a_dump_swallow_no_rows(file):
    rows = [("a", "size", '"big'), ("b", "size", "small"), ("c", "size", '12"')]
    assert read_triples(file("".join("\t".join(row) + "\n" for row in rows))) == rows
    assert read_triples(file('a\tsays\t"two\r\nlines"\r\nb\tsays\tone\r\n'))[0].tail == "two\nlines"


def test_another_encoding_is_named_by_an_option(file):
    path = file(SEMICOLONS.encode("cp1252"))
    with pytest.raises(InputError, match=r"line 3: not UTF-8 .* --encoding cp1252"):
        read(path)
    assert read(path, encoding="cp1252").triples == set(ROWS)


def test_what_is_skipped_or_spelt_two_ways_is_reported(file, caplog):
    read(file("Big directed_by Penny\n" + TSV + "Big\tGenre\tFantasy\n"))
    assert "line 1: skipped as a title: Big directed_by Penny" in caplog.text
    assert "stay apart: 'Genre' and 'genre'" in caplog.text


def test_a_workbook_gives_every_known_table_or_the_sheet_that_is_named(file):
    both = file(workbook(N=[("id", "name"), (7, "Bond")], E=[HEADER, (7, "is", "spy")]), "both.xlsx")
    assert (read(both).triples, nodes_of(read(both))) == ({("7", "is", "spy")}, {"7": ("Bond", set(), {})})
    unclear = file(workbook(Old=ROWS[:1], New=ROWS), "unclear.xlsx")
    with pytest.raises(InputError, match=r"'Old', 'New'.*--sheet"):
        read(unclear)
    assert read(unclear, sheet="new").triples == set(ROWS)


def test_a_cell_merged_down_holds_for_each_row(file):
    book = openpyxl.load_workbook(
        io.BytesIO(workbook(S=[HEADER, ("Big", "stars", "Tom"), (None, "by", "Penny")]))
    )
    book.active.merge_cells("A2:A3")
    book.save(path := file("", "merged.xlsx"))
    assert read(path).triples == {("Big", "stars", "Tom"), ("Big", "by", "Penny")}


def test_frames_and_iterables_are_read_like_files():
    frame = pandas.DataFrame(RECORDS)
    unnamed, other_names = pandas.DataFrame(ROWS), frame.set_axis(["film", "how", "what"], axis=1)
    for source in (frame, frame[["tail", "head", "relation"]], unnamed, other_names, iter(ROWS), RECORDS):
        assert read(source).triples == set(ROWS)
    assert read(polars.DataFrame(RECORDS)).triples == set(ROWS)
    with pytest.raises(InputError, match="Item 2"):
        read([("a", "b", "c"), 7])


def test_records_may_gain_keys_and_types_in_any_chunk(monkeypatch):
    monkeypatch.setattr(table, "CHUNK", 1)
    records = [{"id": "a", "size": None}, {"id": "b", "size": 2, "note": "x"}, {"id": "c"}]
    assert [node[2] for node in nodes_of(read(records)).values()] == [{}, {"size": 2, "note": "x"}, {}]


def test_a_frames_missing_value_is_no_entity():
    frame = pandas.DataFrame({"head": [1, 2], "relation": "r", "tail": [3, None], "since": [None, 2001]})
    for source in (frame, frame.to_dict("records"), frame[list(HEADER)].itertuples(index=False)):
        with pytest.raises(InputError, match="2: an entity's id is empty"):
            read(source)
    assert edges_of(read(frame[:1])) == [("1", "r", "3")]


def far_corner():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(file := io.BytesIO())
    return file.getvalue()


def archive(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("xl/worksheets/sheet1.xml", content)
    return file.getvalue()


BAD = [
    ("a.tsv", TSV + "only\ttwo\n", "a.tsv, line 4: 2 fields"),
    ("a.csv", "head,relation,tail\na,b,c,d\n", "line 2: 4 fields"),
    ("a.csv", CSV + 'a,b,"open\n', "line 4: broken quoting"),
    ("a.csv", CSV + "a,b,\n", "line 4: an entity's id is empty"),
    ("a.csv", CSV + "a,,b\n", "line 4: the relation is empty"),
    ("a.csv", CSV + "a,INFERRED,b\n", "line 4: a relation cannot be named"),
    ("a.csv", CSV + "value:a,b,c\n", "line 4: only a property value's id"),
    ("a.csv", CSV + "a,b,c\0\n", "line 4: a NUL"),
    ("a.csv", "id,name,size\na,A,1\nb,B,2\nTotal,,3\n", "line 4: 'Total' looks like a row of totals"),
    ("a.csv", "head,relation,tail\n", "no row below"),
    ("a.csv", "\n", "is empty"),
    ("a.csv", "x" * (MAX_LINE + 1), "line 1: longer than"),
    ("a.csv.gz", "not gzip", "Cannot read"),
    ("a.tsv.gz", gzip.compress(b"a long head\ta long relation\ta long tail\n" * 10**6), "200 times its size"),
    ("a.xlsx", archive(" " * 10**7), "200 times its size"),
    ("a.xlsx", far_corner(), "reaches XFD1048576"),
    ("a.zip", archive("a,b,c"), "not in a supported format"),
    ("a.pdf", b"%PDF-1.7\n\xe2\xe3", "not in a supported format"),
    ("a.xml", "<?xml version='1.0'?><films/>", "not in a supported format"),
    ("a.parquet", b"PAR1\x15 and no more", "damaged Parquet"),
    ("a.graphml", "<graphml><node id='a'>", "not valid XML"),
    ("a.jsonl", '{"head": "a"}\n{"head": }\n', "line 2: not valid JSON"),
    ("a.jsonl", '{"head": "a"}\n["b"]\n', "line 2: not of the same form"),
    ("a.json", "[" * 5000 + "]" * 5000, "nested more than 100 deep"),
    ("a.json", '[["a", "r", "\\ud800"]]', "half of a character"),
    ("a.nt", "<a:a> <a:b> <a:c> .\n<a:a> oops\n", "a.nt, line 2"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD, ids=[message for *_, message in BAD])
def test_a_bad_file_is_refused_with_its_cause(file, name, content, message):
    with pytest.raises(InputError, match=message):
        read(file(content, name))


def test_a_node_may_have_many_values_up_to_the_limit(file, monkeypatch):
    path = file("id,tag\n" + "".join(f"a,tag {i}\n" for i in range(20_000)))
    assert len(nodes_of(read(path))["a"][2]["tag"]) == 20_000
    monkeypatch.setattr(datasets, "MAX_VALUES", 100)
    with pytest.raises(InputError, match="over 100 values of tag"):
        read(path)


def test_a_long_cell_is_read_without_changing_the_host_programs_limit(file):
    before = csv.field_size_limit(1000)
    try:
        assert len(nodes_of(read(file("id,text\na," + "x" * 500_000)))["a"][2]["text"]) == 500_000
        assert csv.field_size_limit() == 1000
    finally:
        csv.field_size_limit(before)


def test_the_libraries_are_imported_only_to_read_a_file():
    code = "import sys, reasoner.api, reasoner.frontends.cli; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"polars", "python_calamine", "pyoxigraph"}.isdisjoint(modules)
