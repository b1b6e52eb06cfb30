"""`score` and `check`."""

from dataclasses import replace

import pytest
from planted import dump

from benchmarks.generated import company
from kgstore.errors import InputError
from kgstore.graph import Triple
from reasoner import checking

SOUND = company(seed=3, staff=1500, seconded=0)


def suspects(asserted, limit=20, **options):
    return checking.suspects_in(replace(SOUND, asserted=asserted).snapshot(), limit, **options)


def test_a_wrong_value_is_listed_with_the_likelier_one():
    spoilt = SOUND.with_mistakes("IN_DEPARTMENT", 10, seed=0).asserted
    wrong = [suspect for suspect in suspects(spoilt) if suspect.triple not in SOUND.facts]
    assert len(wrong) >= 8
    for suspect in wrong:
        assert suspect.likelier in SOUND.facts and set(suspect.support) <= spoilt
        assert suspect.evidence.startswith(
            f"More likely {suspect.head} is in department {suspect.likelier.tail}"
        )
    assert wrong[0].triple not in [s.triple for s in suspects(spoilt, accepted={wrong[0].triple})]


def test_a_second_leader_and_an_end_of_the_wrong_kind_are_listed():
    second, misplaced = Triple("Contractor 0", "LEADS", "Team 0"), Triple("Staff 0", "MENTORS", "Office 0")
    found = {suspect.triple: suspect for suspect in suspects(SOUND.asserted | {second, misplaced}, 1000)}
    assert found[second].score < 0.1
    assert (
        "Office 0 has the label Office, but the tail of MENTORS usually has Staff"
        in found[misplaced].evidence
    )


def test_a_relation_may_have_a_comma_in_its_name():
    spoilt = SOUND.with_mistakes("IN_DEPARTMENT", 1, seed=0).asserted
    found = suspects({triple._replace(relation=triple.relation.replace("_", ", ")) for triple in spoilt})
    assert any(suspect.relation == "IN, DEPARTMENT" and suspect.support for suspect in found)


def test_a_declared_rule_speaks_where_too_few_edges_would():
    edges = [f"a{i} in t{i}, t{i} of d{i}, a{i} at d{0 if i == 1 else i}" for i in range(3)]
    graph = replace(SOUND, entities=[], asserted={Triple(*e.split()) for e in ",".join(edges).split(",")})
    assert checking.suspects_in(graph.snapshot(), 5) == []
    first = checking.suspects_in(graph.snapshot(), 5, ["at <- in, of"])[0]
    assert (first.triple, first.likelier) == (("a1", "at", "d0"), ("a1", "at", "d1"))


def test_a_rule_that_is_seldom_right_accuses_nothing():
    """Most staff sit far from their team, so a desk elsewhere is no mistake, however odd a second one is."""
    seats = [
        (f"s{i}", f"t{i % 10}", f"o{i % 10 if i % 50 < 10 else (i + i // 10 % 5) % 10}") for i in range(200)
    ]
    edges = {Triple(f"t{i}", "based", f"o{i}") for i in range(10)}
    edges |= {t for who, team, desk in seats for t in (Triple(who, "in", team), Triple(who, "at", desk))}
    graph = replace(SOUND, entities=[], asserted=edges | {Triple("s0", "at", "o7")}).snapshot()
    found = checking.suspects_in(graph, 50)
    assert {suspect.triple for suspect in found} == {("s0", "at", "o0"), ("s0", "at", "o7")}
    assert not any(suspect.likelier for suspect in found)


def test_check_needs_no_model_and_changes_nothing(reasoner, cli):
    with pytest.raises(InputError, match="no edges"):
        checking.check(reasoner.workspace)
    world = company(seed=3, staff=300, seconded=0).with_mistakes("REPORTS_TO", 1, seed=0)
    reasoner.load(sorted(world.asserted))
    before, lines = dump(reasoner, state=True), cli("check", "--limit", 2, "--json").lines
    assert len(lines) == 2 and lines[0]["score"] <= lines[-1]["score"]
    assert world.asserted - world.facts <= {(line["head"], line["relation"], line["tail"]) for line in lines}
    assert lines[0]["evidence"] in cli("check").out
    assert dump(reasoner, state=True) == before


def test_score_gives_each_line_of_a_file_a_probability_and_evidence(trained, world, cli, tmp_path):
    asserted, missing = (
        min(t for t in edges if t.relation == "written_by") for edges in (world.asserted, world.missing)
    )
    false = asserted._replace(tail="Author 77")
    rows = [asserted, missing, false, ("Book 1", "writen_by", "Author 1"), ("Nobody", "born_in", "Town 1")]
    (file := tmp_path / "triples.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    outcome = cli("score", file, "--json")
    lines = outcome.lines
    assert [(line["head"], line["relation"], line["tail"]) for line in lines] == rows
    assert [line["basis"] for line in lines] == ["asserted", "answers", "graph", "unknown", "unknown"]
    assert lines[0]["score"] == 1 > lines[1]["score"] > 0.9 > 0.05 > lines[2]["score"]
    assert "Did you mean written_by?" in lines[3]["evidence"] and "2 of 5" in outcome.err
    assert lines[1]["evidence"] in cli("score", file).out
    assert cli("score", file, "--propose").code == 0
    assert trained.workspace.registry.candidates.sources() == {missing: "triples.tsv", false: "triples.tsv"}
    assert trained.score([(asserted.head.lower(), *asserted[1:])])[0].triple == asserted
    with pytest.raises(InputError, match="head, relation and tail"):
        checking.score(trained.workspace, [("Book 1", "Author 1", "written_by")])
