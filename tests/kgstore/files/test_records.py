"""Questions and other records, from every table format."""

import csv
import io
import json

import pandas
import polars
import pytest
from graph_files import workbook

from kgstore.errors import InputError
from kgstore.files.questions import Question, read_questions
from kgstore.files.records import read_records

RECORD = {"question": "who is in [007]", "answers": ["NA", "B, Jr"]}


def parquet(records):
    polars.DataFrame(records).write_parquet(file := io.BytesIO())
    return file.getvalue()


FORMS = {
    "tab.txt": "who is in [007]\tNA|B, Jr\n",
    "lines.jsonl": json.dumps(RECORD),
    "list.json": json.dumps([RECORD], indent=1),
    "header.csv": 'Answers,Questions\n"NA|B, Jr",who is in [007]\n',
    "excel.csv": "\ufeffOur questions;\r\nBy;Ann\r\n\r\nquestion;answer\r\nwho is in [007];NA|B, Jr\r\n",
    "pandas.csv": pandas.DataFrame([RECORD]).to_csv(),
    "numpy.csv": """question,answers\nwho is in [007],"['NA' 'B, Jr']"\n""",
    "book.xlsx": workbook(Notes=[["Read me"]], Q=[("question", "answers"), (RECORD["question"], "NA|B, Jr")]),
    "frame.parquet": parquet([RECORD]),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_question_file_gives_the_same_questions(file, name):
    assert read_questions(file(FORMS[name], name)) == [Question("who is in [007]", ("NA", "B, Jr"))]


def test_a_question_may_give_its_topic_and_path(file):
    path = file("question,answers,topic,path\nwho made it,A,Big,~made|by\n")
    assert read_questions(path) == [Question("who made it", ("A",), "Big", ("~made", "by"))]


@pytest.mark.parametrize(
    ("given", "fields"),
    [
        ({"answers": [0, 1.5, False, None], "query": "SELECT 1"}, {"answers": ("0", "1.5", "false")}),
        ({"answers": []}, {"empty": True}),
        ({"answers": [], "tied": ["a", "b"], "count": 1}, {"tied": ("a", "b"), "count": 1}),
        (
            {"rows": [["a", 1, [True]]], "tied_rows": [[None]]},
            {"rows": (("a", 1, (True,)),), "tied_rows": ((None,),)},
        ),
        ({"query": {"find": "x"}}, {"query": '{"find": "x"}'}),
        ({"expect": "no answer"}, {"expect": "no answer"}),
    ],
)
def test_a_label_may_be_more_than_a_list_of_names(file, given, fields):
    assert set(read_questions(file(json.dumps({"question": "q", **given}), "q.jsonl"))) == {
        Question("q", **fields)
    }


@pytest.mark.parametrize(
    "content", ["[A] is who\tB\nwho, then, is [C]\n", "question\n[A] is who\nwho, then, is [C]"]
)
def test_answers_are_needed_only_for_training(file, content):
    path = file(content, "q.txt")
    assert [q.text for q in read_questions(path, labelled=False)] == ["[A] is who", "who, then, is [C]"]
    with pytest.raises(InputError, match=r"q\.txt, line 2: the question has no answers"):
        read_questions(path)


def test_swapped_columns_are_noticed(file):
    with pytest.raises(InputError, match="come after their answers"):
        read_questions(file("Penny\twho made [Big]\nTom\twho is in Big?\n", "q.txt"))


@pytest.mark.parametrize("separator", ",\t;")
def test_cells_can_be_read_back_exactly(file, separator):
    rows = [("007", "a; b, c | d"), (" padded ", 'say "hi";\r\nthen\rgo\n'), ("NA", "x;\ty")]
    csv.writer(text := io.StringIO(), delimiter=separator, quoting=csv.QUOTE_ALL).writerows(
        [("Key", "text"), *rows]
    )
    records = list(read_records(file(text.getvalue()), ["key", "text"], strip=False))
    assert [(record.fields["key"], record.fields["text"]) for record in records] == rows
    assert records[1].where.endswith("data.csv, line 3")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            "verdict,head,relation\nyes,a,r\n",
            r"line 1 \(verdict, head, relation\): there is no tail",
        ),
        ("a.csv", "verdict,verdict,head,tail\nyes,no,a,b\n", "verdict is there twice"),
        ("a.csv", "verdict,head,tail\né,a,b".encode("cp1252"), r"Save it as UTF-8\.$"),
        (
            "a.jsonl",
            '{"verdict": 1, "head": 1, "tail": 1}\n' + "[" * 200 + "]" * 200,
            "line 2: the JSON is nested",
        ),
        ("a.jsonl", "[1]\n[2]\n", "line 1: expected a JSON object"),
        ("a.ttl", "<a:a> <a:b> <a:c> .", "is Turtle, where a table is needed"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_of_records_is_refused_with_its_cause(file, name, content, message):
    with pytest.raises(InputError, match=message):
        list(read_records(file(content, name), ["verdict", "head", "tail"]))
