"""How well a word of a question stands for a word of a schema."""

import re
from functools import cache
from importlib.resources import as_file, files
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from reasoner.reading.english import lexicon
from reasoner.reading.english.lexicon import lemmas, remember, singular
from reasoner.reading.english.tables import ABBREVIATIONS, CONVERSES, GROUPS, KIN, MEANS, OPPOSITES, SCALES

SURE = 0.84  # at and above this the words are tied by their form or by a list, and not by a guess
WORDNET = {"d": 0.78, "s": 0.76, "h": 0.56}  # for a word's first sense
PER_SENSE = 0.07  # the loss for each later one
UNRELATED = 0.2  # the cosine that two words reach by chance
MAX_GUESS = 0.72  # vectors alone cannot tell a synonym from a sibling, such as "email" from "phone"
NARROWER = 0.4  # too little for a tag
STEM = 4  # letters that a derived word shares with its source


class Likeness(NamedTuple):
    score: float
    tie: str


UNLIKE = Likeness(0.0, "none")


class _Profile(NamedTuple):
    lemmas: frozenset[str]
    family: frozenset[str]  # with the words of the same stem: "manager" has "manage"
    related: dict[str, float]
    broader: frozenset[str]
    opposites: frozenset[str]
    mates: frozenset[str]
    converses: frozenset[str]
    vector: np.ndarray | None


@cache
def _vectors() -> np.ndarray:
    with as_file(files(__package__).joinpath("vectors.npy")) as path:
        return np.load(path)


@remember
def _profile(word: str) -> _Profile:
    forms = lemmas(ABBREVIATIONS.get(word, word)) | lemmas(word)
    related: dict[str, float] = {}
    family, broader, opposites, rows = set(forms), set(), set(), []
    if grade := lexicon.graded(word):
        family.add(grade[1])
    # The first form gives the vector: "lend" for "lent", though not the animal for "born".
    for form in sorted(forms, key=lambda form: (len(form), form == word != "born", form == "bear", form)):
        if not (entry := lexicon.entry(form)):
            continue
        rows += [entry.row] * (entry.row is not None)
        for other, (kind, sense) in ((other, (tie[0], int(tie[1]))) for other, tie in entry.related.items()):
            if kind == "a":
                opposites.add(other)
            elif kind == "d" and other[: STEM - 1] == form[: STEM - 1]:
                family.add(other)
            else:
                related[other] = max(related.get(other, 0), WORDNET[kind] - PER_SENSE * sense)
                if kind == "h" and lexicon.verbness(word) < 0.5:
                    broader.add(other)
    mates = {mate for group in GROUPS if group & forms for mate in group}
    converses = {w for pair in CONVERSES for a, b in (pair, pair[::-1]) if a & forms for w in b}
    vector = _vectors()[rows[0]].astype(np.float32) if rows else None
    return _Profile(
        forms,
        frozenset(family),
        related,
        frozenset(broader),
        frozenset(opposites),
        frozenset(mates),
        frozenset(converses),
        None if vector is None else vector / np.linalg.norm(vector),
    )


def cosine(first: str, second: str) -> float:
    a, b = _profile(first).vector, _profile(second).vector
    return 0.0 if a is None or b is None else float(a @ b)


def are_opposites(first: str, second: str) -> bool:
    a, b = (grade[1] if (grade := lexicon.graded(word)) else word for word in (first, second))
    if a in SCALES and b in SCALES:
        return SCALES[a].sign != SCALES[b].sign
    negated = first in (f"un{second}", f"in{second}", f"non{second}")
    negated = negated or any(f"mis{lemma}" in lemmas(first) for lemma in lemmas(second))
    is_listed = any({one, other} in OPPOSITES for one in lemmas(first) for other in lemmas(second))
    return negated or is_listed or bool(_profile(first).opposites & _profile(second).lemmas)


def likeness(asked: str, named: str) -> Likeness:
    """From 0 to 1, with the kind of tie that gives it."""
    found = _likeness(asked, named)
    if found.score < SURE and (meant := lexicon.respelt(asked)) and _likeness(meant, named).score >= SURE:
        return Likeness(0.85, "misspelt")
    for rank, word in enumerate(lexicon.expansions(named)):
        score, tie = _likeness(asked, word)
        if score >= SURE or tie == "listed":
            found = max(found, Likeness(0.9 if score == 1 and not rank else min(score, 0.85), "shortened"))
    return found


def _likeness(asked: str, named: str) -> Likeness:
    a, b = _profile(asked), _profile(named)
    if singular(named) == "rating" and (
        asked in ("rate", "rates") or "rate" in MEANS.get(singular(asked), ())
    ):
        return Likeness(NARROWER, "narrower")  # a rate is a price or a share, and a rating is neither
    if a.lemmas & b.lemmas:
        return Likeness(1.0, "same")
    if a.converses & b.lemmas:
        return Likeness(0.85, "converse")
    if a.family & b.lemmas or a.lemmas & b.family:
        return Likeness(0.92, "derived")
    if are_opposites(asked, named):
        return UNLIKE
    for form in a.lemmas:
        for rank, meant in enumerate(MEANS.get(form, ())):
            if meant in b.lemmas:
                return Likeness(0.9 - 0.02 * rank, "listed")
    if a.mates & b.lemmas:
        return Likeness(0.86, "listed")
    if spelt := _by_spelling(singular(asked), singular(named)) or _by_spelling(singular(asked), named):
        return spelt
    if (
        len(asked) > STEM + 2
        and not lexicon.is_spelt_right(asked)
        and OSA.distance(asked, re.sub("y$", "ie", named) + "s") == 1
    ):
        return Likeness(0.88, "misspelt")
    if a.family & b.family or _is_formed_from(asked, named) or _is_formed_from(named, asked):
        return Likeness(0.85, "derived")
    if a.mates & b.family or a.family & b.mates:
        return Likeness(0.76, "listed")
    if singular(asked).endswith(singular(named)) and len(named) > 3:  # a nickname is not any name
        return Likeness(NARROWER, "narrower")
    return _by_meaning(a, b, cosine(asked, named))


def _is_formed_from(noun: str, verb: str) -> bool:
    """WordNet has no tie from "impoundment" to "impound". A department is no departing, though."""
    if len(verb) > STEM and noun.removeprefix(verb) in ("ulent", "ous", "ful"):
        return True
    stem = lexicon.base(verb, "v") or ""
    return (
        len(stem) > STEM
        and noun[:STEM] == stem[:STEM]
        and stem != "depart"
        and singular(noun) in (f"{stem}ment", f"{stem}ation")
    )


def _by_spelling(asked: str, named: str) -> Likeness | None:
    if not asked.isalpha() or asked[:1] != named[:1] or len(named) < 3 or len(asked) < 3:
        return None
    is_typo = not (lexicon.is_spelt_right(asked) and lexicon.is_spelt_right(named))
    is_long = min(len(asked), len(named)) > STEM - (len(asked) > STEM) or sorted(asked) == sorted(named)
    if is_typo and is_long and OSA.distance(asked, named) <= 1 + (len(named) > 2 * STEM):
        return Likeness(0.88, "misspelt")
    if len(asked) > len(named) and not lexicon.is_common(named):
        if asked.startswith(named):
            return Likeness(0.8 if lexicon.is_word(named) and len(named) > STEM else 0.88, "shortened")
        is_clipped = (not lexicon.is_word(named) and len(named) > 3) or set(named[1:]).isdisjoint("aeiouy")
        if is_clipped and re.match(".*".join(map(re.escape, named)), asked):
            return Likeness(0.8 if set(named[1:]) & set("aeiou") else 0.87, "shortened")
    if len(named) <= STEM < len(asked) - 2 and asked.startswith(named):  # "cap" is a word, or a capacity
        return Likeness(0.66, "shortened")
    if len(named) > len(asked) and named.startswith(asked) and not lexicon.is_common(asked):
        return Likeness(0.8, "shortened")
    return None


def _by_meaning(a: _Profile, b: _Profile, near: float) -> Likeness:
    """WordNet lists rare senses, and vectors confuse siblings, so each is a check on the other."""
    if a.lemmas & KIN and b.lemmas & KIN:
        return UNLIKE
    if a.broader & b.lemmas:  # a bedroom is not any room
        return Likeness(NARROWER, "narrower")
    ties = [a.related.get(form, 0) for form in b.lemmas] + [
        b.related.get(form, 0) - 0.03 for form in a.lemmas
    ]
    listed = max(ties, default=0)
    guessed = min(MAX_GUESS, max(0.0, near - UNRELATED) * 1.3)
    if listed > 0:
        return Likeness(min(0.83, max(guessed, listed + 0.5 * (min(near, 0.6) - 0.45))), "wordnet")
    return Likeness(guessed, "vector") if guessed else UNLIKE
