"""Words, their forms and their relatives, which `benchmarks.reading.lexicon` takes from WordNet."""

import gzip
import re
from bisect import bisect_left
from functools import cache, lru_cache
from importlib.resources import files
from string import ascii_lowercase
from typing import NamedTuple

from reasoner.reading.english.aliases import listed
from reasoner.reading.english.tables import (
    ABBREVIATIONS,
    COLUMNS,
    FUNCTION_WORDS,
    IDENTIFIERS,
    PHRASES,
    SCALES,
)

PARTS = "nvar"  # noun, verb, adjective, adverb
ENDINGS = {
    "n": (("s", ""), ("es", ""), ("men", "man"), ("ies", "y")),
    "v": (
        ("s", ""),
        ("ies", "y"),
        ("es", ""),
        ("ied", "y"),
        ("ed", "e"),
        ("ed", ""),
        ("ing", "e"),
        ("ing", ""),
    ),
    "a": (("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
    "r": (),
}
IRREGULAR_GRADES = {
    "best": ("est", "good"),
    "worst": ("est", "bad"),
    "better": ("er", "good"),
    "worse": ("er", "bad"),
    "eldest": ("est", "old"),
    "furthest": ("est", "far"),
    "farthest": ("est", "far"),
    "further": ("er", "far"),
    "farther": ("er", "far"),
}
# Often glued to a stem, as in "stuid".
SUFFIXES = ("name", "id", "code", "date", "time", "year", "type", "no", "num", "phone", "desc", "title")
_LINE = re.compile(r"(?i)(?<![a-z])ln(?=[ _]?(?:\d|no|num|amt|qty|id))")  # any other "ln" is a last name
MIN_RESPELT = 6  # letters
EXPANSIONS = 3  # of one abbreviation
remember = lru_cache(maxsize=50_000)


class Entry(NamedTuple):
    uses: dict[str, int]  # for each part of speech, one more than its count in WordNet's corpus
    row: int | None  # of the vectors, which common words have
    categories: list[str]  # of its first senses as a noun, such as "person" or "place"
    bases: list[str]  # of an irregular form, each after its part of speech
    related: dict[
        str, str
    ]  # word -> the kind of tie (antonym, derived, synonym, hypernym) and the sense's rank
    places: list[str]  # other names of a place


@cache
def _lines() -> list[str]:
    return gzip.decompress(files(__package__).joinpath("lexicon.tsv.gz").read_bytes()).decode().split("\n")


@remember
def entry(word: str) -> Entry | None:
    lines = _lines()
    at = bisect_left(lines, word + "\t")
    if at == len(lines) or not lines[at].startswith(word + "\t"):
        return None
    _, uses, row, categories, bases, related, places = lines[at].split("\t")
    return Entry(
        {part: int(count) for part, count in zip(PARTS, uses.split(","), strict=True) if count},
        int(row) if row else None,
        categories.split(),
        bases.split(),
        {tie[2:]: tie[:2] for tie in related.split()},
        [place.replace("_", " ") for place in places.split()],
    )


def uses(word: str | None, part: str) -> int:
    found = entry(word) if word else None
    return found.uses.get(part, 0) if found else 0


@remember
def base(word: str, part: str) -> str | None:
    """The commonest base form of a word as this part of speech, if it can be one."""
    if word == "people":
        return "person" if part == "n" else None
    found = entry(word)
    forms = [form[1:] for form in found.bases if form[0] == part] if found else []
    if not forms and not word.endswith("ss"):
        forms = [
            word.removesuffix(old) + new
            for old, new in ENDINGS[part]
            if word.endswith(old) and len(word) > len(old) + 1
        ]
    if (
        part == "n"
        and word.endswith("ics")
        and (one := entry(word[:-1]))
        and one.categories[:1] == ["person"]
    ):
        return word[:-1]  # "mechanics" are people more often than a science
    return max((f for f in [*forms, word] if uses(f, part)), key=lambda f: uses(f, part), default=None)


@remember
def is_word(word: str) -> bool:
    return word in PHRASES or any(base(word, part) for part in PARTS)


@remember
def is_common(word: str) -> bool:
    """It is an ordinary word, and so no abbreviation, even where a dictionary lists some of those."""
    return word in PHRASES or any(uses(base(word, part), part) > 1 for part in PARTS)


def is_spelt_right(word: str) -> bool:
    """It is a word, or a name that is often seen."""
    return is_word(word) or entry(word) is not None


@remember
def respelt(word: str) -> str | None:
    """The one common word that a long word of no meaning is a letter away from."""
    if len(word) < MIN_RESPELT or not word.isalpha() or is_spelt_right(word):
        return None
    cuts = [(word[:i], word[i:]) for i in range(1, len(word) + 1)]
    near = {a + b[1:] for a, b in cuts} | {a + b[1] + b[0] + b[2:] for a, b in cuts if len(b) > 1}
    near |= {a + letter + b[skip:] for a, b in cuts for letter in ascii_lowercase for skip in (0, 1)}
    found = {singular(form) for form in near if _is_listed(form) and is_common(form)}
    return found.pop() if len(found) == 1 else None


def _is_listed(word: str) -> bool:
    """A quick test of its stem, which spares the caches several hundred words that do not exist."""
    stem, lines = word[: max(3, len(word) - 3)], _lines()
    return lines[min(bisect_left(lines, stem), len(lines) - 1)].startswith(stem)


@remember
def singular(word: str) -> str:
    if noun := base(word, "n"):
        return noun
    return word[:-1] if word.endswith("s") and len(word) > 2 and not is_word(word) else word


def is_plural(word: str) -> bool:
    return singular(word) != word


@remember
def lemmas(word: str) -> frozenset[str]:
    return frozenset(filter(None, (word, singular(word), base(word, "v"))))


@remember
def verbness(word: str) -> float:
    """The share of a word's uses in which it is a verb."""
    if word in PHRASES:
        return 1.0
    counts = {part: uses(base(word, part), part) for part in PARTS}
    if counts["v"] and base(word, "v") != word and not word.endswith("s"):
        counts["v"] = 2 * counts["v"] + 3  # a past form or a participle is seldom anything else
    return counts["v"] / (sum(counts.values()) or 1)


def categories(word: str) -> list[str]:
    found = entry(singular(word))
    return found.categories if found else []


@remember
def graded(word: str) -> tuple[str, str] | None:
    """The ending and the adjective of a comparative or superlative: "longest" gives ("est", "long")."""
    if word in IRREGULAR_GRADES:
        return IRREGULAR_GRADES[word]
    for ending in ("est", "er"):
        if word.endswith(ending):
            stem = word.removesuffix(ending)
            for adjective in (stem, stem + "e", stem[:-1], stem[:-1] + "y", stem[:-1] + "ey"):
                if adjective in SCALES:
                    return ending, adjective
    return None


def phrase(first: str, second: str) -> str | None:
    """The one meaning that two words have together, as "looks after" has."""
    joined = f"{base(first, 'v') or first}_{second}"
    return joined if joined in PHRASES else None


def local_name(identifier: str) -> str:
    """A label, type or key less its namespace, such as `ns0__`, `med:` or the start of a URI."""
    return re.split(r"__|[:/#]", identifier.strip("_"))[-1] or identifier


@remember
def split_name(identifier: str) -> tuple[str, ...]:
    """The words of a label, type or key, with the usual abbreviations written out."""
    if (whole := local_name(identifier).lower()) in ABBREVIATIONS:
        return tuple(ABBREVIATIONS[whole].split())
    spaced = re.sub(
        r"(?<=[a-z\d])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})",
        " ",
        local_name(identifier),
    )
    spaced = _LINE.sub("line", spaced)
    words: list[str] = []
    for chunk in re.findall(r"(?<![^\W_])[a-z]{1,2}\d+|[^\W\d_]+|\d+", spaced.lower()):
        for part in _unglue(chunk):
            if words and (joined := phrase(words[-1], part)):
                words[-1] = joined
            else:
                words += ABBREVIATIONS.get(part, part).split()
    if len(words) > 1 and words[-1] == "minimum" and spaced.lower().endswith("min"):
        words[-1] = "minutes"
    return tuple(words)


@remember
def expansions(short: str) -> tuple[str, ...]:
    """What it is listed as short for, or else the usual names of properties that have its letters."""
    if words := listed("abbreviations").get(short):
        return tuple(words.split())
    if len(short) < 3 or is_common(short):
        return ()
    is_clipped = set(short[1:]).isdisjoint("aeiou")
    pattern = re.compile(".?.?.?".join(map(re.escape, short)) if is_clipped else re.escape(short))
    return tuple(sorted(filter(pattern.match, COLUMNS), key=len)[:EXPANSIONS])


def _unglue(word: str) -> tuple[str, ...]:
    if is_common(word) or word in ABBREVIATIONS or word in FUNCTION_WORDS or word in IDENTIFIERS:
        return (word,)

    if (is_word(word) and len(word) > 3) or word in listed("abbreviations"):
        return (word,)

    def stands_alone(part: str) -> bool:
        is_short = part in ("id", "of", "in", "no", "yr", "dt", "nm", "hr", "wt")
        return is_short or (
            len(part) > 2 and (is_common(part) or part in ABBREVIATIONS or part in listed("abbreviations"))
        )

    cuts = [(word[:i], word[i:]) for i in range(1, len(word) - 1)]
    if named := [cut for cut in cuts if cut[1] in ("fname", "lname") and not is_common(word[:-4])]:
        return named[0]
    if whole := [cut for cut in cuts if all(map(stands_alone, cut))]:
        return max(whole, key=lambda cut: min(map(len, cut)))
    ended = [cut for cut in cuts if cut[1] in SUFFIXES or (len(cut[1]) > 3 and cut[1] in COLUMNS)]
    begun = [cut for cut in cuts if len(cut[1]) > 2 and len(cut[0]) > 3 and cut[0] in COLUMNS]
    initial = [cut for cut in cuts[:1] if len(cut[1]) > 3 and is_common(cut[1])]  # "dcity"
    return next(iter(ended + begun[::-1] + initial), (word,))


def relatives(word: str) -> set[str]:
    """Other forms of its stem, as a stored value may have them: "cancel" gives "cancelled"."""
    forms = set()
    for found in filter(None, map(entry, lemmas(word))):
        forms |= {other for other, tie in found.related.items() if tie[0] == "d" and other[:4] == word[:4]}
    sources = forms if singular(word).endswith(("ion", "ment", "al", "ure")) else ()  # "cancellations"
    for verb in {verb for form in (word, *sources) if (verb := base(form, "v"))}:
        forms |= {verb, f"{verb}ed", f"{verb}d", f"{verb}{verb[-1]}ed", f"{verb.removesuffix('e')}ing"}
    return {form for form in forms if is_word(form)} - {word, singular(word)}
