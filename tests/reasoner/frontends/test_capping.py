import json
import random

from reasoner.frontends.capping import MAX_CHARACTERS, as_text, capped
from reasoner.results import Answer, Edge, Result


def result(known, likely=0, rows=None, **fields):
    names = [f"Name {i}" for i in range(known + likely)]
    answers = [
        Answer(name, name, 1.0 if i < known else 0.7, i < known, (Edge("Topic", "HAS", name, 1.0),))
        for i, name in enumerate(names)
    ]
    rows = [[name] for name in names[:known]] if rows is None else rows
    return Result("?", "answered", answers=tuple(answers), rows=rows, **fields).to_dict()


def test_a_small_result_loses_only_its_empty_fields():
    whole = result(3, 2, reading="names")
    assert capped(whole).items() <= whole.items()
    assert {"rows", "answers", "reading", "truncated"} <= capped(whole).keys()
    assert "message" not in capped(whole)


def test_answers_that_only_repeat_the_rows_are_left_out():
    count = Answer("value:4", "4", 1.0, True, ())
    assert "answers" not in capped(Result("?", "answered", answers=(count,), rows=[[4]]).to_dict())
    both = (count, Answer("value:5", "5", 0.6, False, ()))
    assert len(capped(Result("?", "answered", answers=both, rows=[[4]]).to_dict())["answers"]) == 2


def test_likely_answers_and_rows_outlast_known_answers():
    shown = capped(result(600, 20))
    assert len(shown["rows"]) == 600
    assert [answer["known"] for answer in shown["answers"]].count(False) == 20
    assert shown["answers"] == sorted(shown["answers"], key=lambda answer: -answer["score"])
    assert "20 of the 20 likely" in shown["note"]


def test_a_long_cell_is_cut_and_a_long_field_is_named():
    shown = capped(result(0, rows=[["a" * 50_000, list(range(50_000))]], cypher="x" * 50_000))
    (prose, numbers), note = shown["rows"][0], shown["note"]
    assert (prose[-1], numbers[-1]) == ("…", f"… and {50_001 - len(numbers):,} more")
    assert "Long cells" in note
    assert "Too long to show: cypher" in note


def test_a_number_that_json_lacks_is_null():
    assert json.loads(as_text(capped(result(0, rows=[[float("inf")]]))))["rows"] == [[None]]


def test_any_result_fits_and_is_whole_or_says_that_it_is_not():
    rng = random.Random(0)
    for _ in range(150):
        known, likely, width, count = (int(rng.choice((3, 40, 400)) * rng.random()) for _ in range(4))
        rows = [['é"\n' * rng.randrange(width * 2 + 1)] * rng.choice((1, 12)) for _ in range(count)]
        fields = {
            name: "x" * rng.choice((5, 2400, 9000)) for name in ("message", "cypher", "reading", "topic")
        }
        whole = result(known, likely, rows, **fields)
        shown = capped(whole)
        assert len(as_text(shown)) <= MAX_CHARACTERS
        cut = (shown["rows"], shown["answers"]) != (whole["rows"], whole["answers"])
        assert shown["truncated"] == cut
        assert "note" in shown or not cut
