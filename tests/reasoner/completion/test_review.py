"""Verdicts and review files."""

import csv
import io
import re

import pytest
from planted import DOUBTFUL, FILMS, SYMMETRY, A, B, C, dump, films, plant, written

from kgstore.errors import InputError
from kgstore.graph import Triple
from reasoner.workspace import Workspace


def asserted(reasoner, triple):
    query = "MATCH ({id: $head})-[r]->({id: $tail}) WHERE type(r) = $relation RETURN properties(r)"
    return [row[0] for row in reasoner.workspace.database.read(query, **triple._asdict())]


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream))


def fill_in(path, verdicts, delimiter=","):
    rows = rows_of(path)
    for row, verdict in zip(rows[1:], verdicts, strict=True):
        row[0] = verdict
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream, delimiter=delimiter).writerows(rows)


@pytest.fixture
def film_cli(reasoner, cli, monkeypatch):
    films(reasoner)
    monkeypatch.setattr(Workspace, "model", lambda _: reasoner.workspace.model())
    return cli


def test_review_offers_the_best_that_are_neither_written_nor_judged(reasoner):
    films(reasoner)
    reasoner.complete(max_edges=1)
    reasoner.reject(*C)
    assert [edge.triple for edge in reasoner.review()] == [B, DOUBTFUL]
    assert [edge.triple for edge in reasoner.review(relation="genre")] == [DOUBTFUL]


def test_an_accepted_edge_is_ordinary_and_keeps_its_provenance(reasoner):
    films(reasoner)
    run = reasoner.complete()
    for triple in (A, A, DOUBTFUL):
        reasoner.accept(*triple)
    ((once_written,), (never_written,)) = asserted(reasoner, A), asserted(reasoner, DOUBTFUL)
    assert (once_written["run"], once_written["score"], never_written["score"]) == (run.id, 0.999, 0.9)
    assert reasoner.complete().written == 0
    assert written(reasoner) == {B, C}


def test_a_rejected_edge_is_removed_for_good_even_if_once_accepted(reasoner):
    films(reasoner)
    reasoner.complete()
    reasoner.accept(*B)
    reasoner.judge(rejected=[A, B])
    assert not asserted(reasoner, B)
    assert reasoner.complete().written == 0
    assert written(reasoner) == {C}


@pytest.mark.parametrize(
    ("rejected", "message"),
    [
        (FILMS[0], "asserted data is never changed"),
        ("Film 0", "head, relation, tail"),
        (A, "both accepted and rejected"),
        (("Film 0", "directer", "Person 5"), "Did you mean director"),
        (("Film 99", "director", "Person 5"), "No entity is called 'Film 99'"),
    ],
)
def test_one_bad_verdict_stops_them_all(reasoner, rejected, message):
    films(reasoner)
    before = dump(reasoner, state=True)
    with pytest.raises(InputError, match=message):
        reasoner.judge(accepted=[A], rejected=[rejected])
    assert dump(reasoner, state=True) == before
    assert not reasoner.workspace.registry.verdicts.accepted()


@pytest.mark.parametrize(
    ("verdict", "triple", "near"),
    [
        ("reject", A[::-1], r"\(Film 0, director, Person 4\), which is inferred"),
        ("accept", ("Person 4", "director", "Film 4"), r"\(Film 4, director, Person 4\), which is asserted"),
        ("accept", ("Film 3", "spouse", "Horror"), r"\(Film 3, genre, Horror\), which is proposed"),
    ],
)
def test_a_triple_that_was_never_proposed_needs_force(reasoner, verdict, triple, near):
    films(reasoner)
    reasoner.complete()
    before = dump(reasoner)
    with pytest.raises(InputError, match=f"never proposed.* Did you mean {near}"):
        getattr(reasoner, verdict)(*triple)
    assert dump(reasoner) == before and not reasoner.workspace.registry.verdicts.all()
    getattr(reasoner, verdict)(*triple, force=True)
    assert bool(asserted(reasoner, Triple(*triple))) == (verdict == "accept")


def test_review_and_audit_keep_to_the_listed_relations(reasoner):
    films(reasoner, 'relations = ["genre"]')
    assert [edge.triple for edge in reasoner.review()] == [C, DOUBTFUL]
    assert reasoner.review(relation="director") == reasoner.rules() == []
    assert [edge.triple for edge in reasoner.audit().pending] == [DOUBTFUL]


def test_verdicts_survive_a_reload(reasoner):
    films(reasoner)
    reasoner.complete()
    reasoner.judge(accepted=[A, C], rejected=[B])
    provenance = asserted(reasoner, A)
    reasoner.workspace.database.execute("MATCH (n) DETACH DELETE n")
    reasoner.load([triple for triple in FILMS if triple.tail != "Horror"])
    judged = reasoner.reapply()
    assert (judged.accepted, judged.rejected, judged.missing) == (1, 1, 1)
    assert asserted(reasoner, A) == provenance
    assert reasoner.complete().written == 0


@pytest.mark.parametrize("delimiter", ",;")
def test_a_review_file_keeps_names_as_text_and_comes_back_with_verdicts(reasoner, tmp_path, delimiter):
    names = ["=1+1", "'=quoted", ' Comma, "and"; a\rreturn', "007"]
    reasoner.load([(name, "likes", "Tea") for name in names] + [("Ann", "likes", "Jam")])
    triples = [Triple(name, "likes", "Jam") for name in names]
    plant(reasoner, dict(zip(triples, (0.9, 0.8, 0.7, 0.6), strict=True)))
    reasoner.export_review(reasoner.review(), path := tmp_path / "review.csv")
    assert not any(cell.startswith("=") for row in rows_of(path) for cell in row)
    with pytest.raises(InputError, match="may hold verdicts"):
        reasoner.export_review([], path)
    fill_in(path, ["accept", "No", "y", ""], delimiter)
    reasoner.judge_file(path)
    verdicts = reasoner.workspace.registry.verdicts
    assert (verdicts.accepted(), verdicts.rejected()) == ({triples[0], triples[2]}, {triples[1]})


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl"])
def test_an_export_is_read_back_whatever_its_evidence_holds_and_whatever_the_model_is_now(
    reasoner, tmp_path, suffix
):
    films(reasoner)
    edges = [edge._replace(evidence="one; two,\tthree; four") for edge in reasoner.review()]
    reasoner.export_review(edges, path := tmp_path / f"review{suffix}")
    path.write_text(re.sub(r'(?m)^""|(?<="verdict": )null', '"accept"', path.read_text()))
    plant(reasoner, {})
    assert reasoner.judge_file(path).accepted == 4


def test_deeply_nested_json_is_refused(reasoner, tmp_path):
    (path := tmp_path / "review.jsonl").write_text("[" * 100_000)
    with pytest.raises(InputError, match=r"review\.jsonl"):
        reasoner.judge_file(path)


def test_a_damaged_review_file_is_refused_by_line(reasoner, tmp_path):
    films(reasoner)
    reasoner.export_review(reasoner.review(limit=2), path := tmp_path / "review.csv")
    exported = path.read_text()
    fill_in(path, ["accept", "perhaps"])
    with pytest.raises(InputError, match="line 3: 'perhaps' is no verdict"):
        reasoner.judge_file(path)
    path.write_text(exported.replace("Film 0", "Film 2"))
    fill_in(path, ["accept", "accept"])
    with pytest.raises(InputError, match="line 2: the triple is not the one exported"):
        reasoner.judge_file(path)


def test_the_prompt_applies_each_verdict_as_it_is_given(film_cli, reasoner, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("a\nwhat\nr\ns\n"))
    outcome = film_cli("review")
    assert (outcome.code, "Film 3 –genre→ Horror" in outcome.out) == (0, True)
    verdicts = reasoner.workspace.registry.verdicts
    assert (verdicts.accepted(), verdicts.rejected()) == ({A}, {B})


def test_the_commands_cover_a_runs_life(film_cli, reasoner, tmp_path):
    assert "399 of 400" in film_cli("complete", "--dry-run").out
    (run,) = film_cli("complete", "--json").lines
    assert (run["written"], run["retracted"]) == (3, 0)
    best = film_cli("inferred", "--run", run["run"], "--json").lines[0]
    assert [best[field] for field in ("head", "relation", "tail", "score", "run")] == [*A, 0.999, run["run"]]
    assert "1 labelled answer" in film_cli("inferred", "--explain").out
    assert "Person 5" in film_cli("inferred").out
    film_cli("inferred", "--export", tmp_path / "edges.tsv")
    assert len((tmp_path / "edges.tsv").read_text().splitlines()) == 4
    assert film_cli("review", "--rules", "--json").lines[0]["rule"] == SYMMETRY
    assert "Of 2 drawn" in film_cli("review", "--rule", SYMMETRY, "--export", tmp_path / "audit.jsonl").err
    assert film_cli("review", "--file", tmp_path / "audit.jsonl", "--json").lines[0]["accepted"] == 0
    assert film_cli("accept", *A).code == film_cli("reject", *B).code == 0
    assert [line["state"] for line in film_cli("runs", "--json").lines] == ["done", "dry"]
    assert film_cli("undo").code != 0
    assert film_cli("undo", run["run"], "--json").lines == [{"removed": 1, "restored": 0}]
    assert not written(reasoner)
