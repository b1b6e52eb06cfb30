import pytest

from reasoner.reading.spelling import is_other_name


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("C", "C++"),
        ("type II", "type III"),
        ("Order 12", "Order 13"),
        ("Daniel Ek", "Daniela Ek"),
        ("Mario", "Maria"),
    ],
)
def test_a_near_name_is_another_name_either_way(one, other):
    assert is_other_name(one, other) and is_other_name(other, one)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [("Ordr 12", "Order 12"), ("the hous", "The House"), ("mariaa", "Maria"), ("frboe", "Fröbe")],
)
def test_a_slip_is_not(typed, stored):
    assert not is_other_name(typed, stored)
