"""The betting test and the course of a pooled audit, with simulated reviewers."""

import math
import random
from itertools import combinations

import pytest

from kgstore.graph import Triple
from kgstore.registry.audits import AuditRecord, Lot, Member
from kgstore.registry.verdicts import Verdict
from reasoner.completion.auditing import betting
from reasoner.completion.auditing.certificates import certificates, skip
from reasoner.completion.auditing.protocol import Protocol


def members(name, size):
    return [Member(Triple(name, "r", str(i)), name) for i in range(size)]


def sit(sizes, is_true, precision, rng):
    """Returns the audit, its certified triples and the size of each round."""
    lots = [Lot("rule", name, rng.sample(members(name, size), size)) for name, size in sizes.items()]
    audit, rounds = Protocol(lots, precision, {}), []
    audit.advance(rng)
    while pending := audit.pending():
        for triple in (draw.member.triple for draw in pending):
            audit.verdicts[triple] = Verdict(is_true(triple), looks=1 + (triple in audit.verdicts))
        rounds.append(len(pending))
        audit.advance(rng)
    found = certificates([AuditRecord("", precision, "", lots)], audit.verdicts)
    return audit, {m.triple for c in found for m in c.covered()} - audit.verdicts.keys(), rounds


@pytest.mark.parametrize("false", [1, 2, 3])
def test_a_false_claim_passes_within_the_risk_however_often_one_looks(false):
    """Exactly, over every place that the false edges can have."""
    size, precision, risk = 16, 0.8, 0.2

    def fooled(places):
        true = [at not in places for at in range(size)]
        wrong_at = (n for n in range(size) if true[n:].count(False) > (1 - precision) * (size - n) + 1e-9)
        return any(betting.passes(true[:n], size, precision, risk) for n in wrong_at)

    assert 0 < sum(map(fooled, combinations(range(size), false))) <= risk * math.comb(size, false)


def test_the_verdicts_needed_are_enough_and_grow_with_each_error():
    needs = []
    for outcomes in ([], [False], [False, True, False]):
        needs.append(more := betting.verdicts_needed(outcomes, 20_000, 0.99, 0.035))
        assert betting.passes(outcomes + [True] * more, 20_000, 0.99, 0.035)
        assert not betting.passes(outcomes + [True] * (more - 1), 20_000, 0.99, 0.035)
    assert 335 < needs[0] < 400 < needs[1] < needs[2]  # log(0.035) / log(0.99) is 334


@pytest.mark.parametrize(("false", "least", "most"), [(0, 0.9, 1), (51, 0, 0.05)])
def test_perfect_lists_pass_and_those_just_under_do_not_though_the_reviewer_slips(false, least, most):
    rng = random.Random(false)

    def is_true(triple):
        return (int(triple.tail) >= false) != (rng.random() < 0.01)

    passed = [bool(sit({"a": 500}, is_true, 0.9, rng)[1]) for _ in range(200)]
    assert least <= sum(passed) / len(passed) <= most


def test_a_hopeless_audit_ends_within_ten_verdicts():
    audit, certified, rounds = sit(dict.fromkeys("abcdefgh", 1000), lambda _: False, 0.99, random.Random(0))
    assert (audit.stage(), certified) == ("ended", set())
    assert rounds[0] <= 5 and sum(rounds) <= 10


def test_a_bad_rule_is_dropped_and_the_good_ones_are_certified_in_a_few_rounds():
    def is_true(triple):
        return triple.head != "bad" or int(triple.tail) % 2 == 0

    audit, certified, rounds = sit({"bad": 3000, "a": 2000, "b": 900}, is_true, 0.99, random.Random(0))
    assert [audit.state(group) for group in audit.groups] == ["dropped", "kept", "kept"]
    assert {triple.head for triple in certified} == {"a", "b"} and len(certified) > 2300
    assert len(rounds) <= 8


def test_a_rule_that_goes_wrong_in_the_pool_is_left_out_of_the_next_try():
    rng, looked = random.Random(0), []

    def is_true(triple):
        looked.append(triple)
        return triple.head == "good" or len(looked) <= 100  # both pass their screening

    audit, certified, _ = sit({"good": 3000, "lucky": 3000}, is_true, 0.99, rng)
    assert len(audit.pools) == 2
    assert {triple.head for triple in certified} == {"good"}


def test_a_rejection_comes_once_more_and_an_acceptance_then_mends_it():
    looks = []

    def is_true(triple):
        looks.append(triple)
        return len(looks) != 70

    _, certified, _ = sit({"a": 3000}, is_true, 0.99, random.Random(0))
    assert [triple for triple in set(looks) if looks.count(triple) > 1] == [looks[69]]
    assert certified


def test_a_list_too_short_for_a_test_is_judged_whole():
    audit, certified, rounds = sit({"a": 200}, lambda _: True, 0.99, random.Random(0))
    assert (audit.stage(), certified, sum(rounds)) == ("ended", set(), 200)


def test_later_edges_are_covered_up_to_the_first_draw_and_an_error_halts_them():
    rng = random.Random(0)
    audit, _, _ = sit({"a": 3000}, lambda _: True, 0.99, rng)
    (certificate,) = certificates([AuditRecord("", 0.99, "", audit.lots)], audit.verdicts)
    audited = len(certificate.covered())
    assert not certificate.extend(members("flood", 10_000), rng)
    assert certificate.extend(members("later", audited), rng)
    first, second, third, *rest = certificate.pending()
    assert 170 < 3 + len(rest) < 245  # doubling the edges takes 300 log(2) verdicts
    assert len(certificate.covered()) == audited + first.position

    audit.verdicts.update({draw.member.triple: Verdict(True) for draw in (first, *rest)})
    assert len(certificate.covered()) == audited + second.position
    skip(second)
    assert certificate.pending()[0].position == second.position + 1
    audit.verdicts[third.member.triple] = Verdict(False, looks=2)
    assert certificate.halted and not certificate.pending()
    assert len(certificate.covered()) <= audited + third.position
    assert not certificate.extend(members("more", 10), rng)
