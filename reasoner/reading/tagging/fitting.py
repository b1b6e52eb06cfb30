"""Whether a condition can be on an attribute, and how well it suits it."""

from reasoner.reading.atlas import YEARS, Attribute
from reasoner.reading.english.lexicon import singular
from reasoner.reading.english.tables import GENERIC, MULTIPLIERS, SCALES, UNITS
from reasoner.reading.tagging import literals
from reasoner.reading.tagging.conditions import FLIPPED, LETTERS, Said
from reasoner.reading.tagging.tags import Features, Filter, Period
from reasoner.reading.tagging.terms import Terms

MAX_AGE = 130
TEXT_OPS = ("contains", "starts_with", "ends_with")
EXACT_UNITS = frozenset(
    {"year", "month", "week", "day", "hour", "minute", "second", "meter", "foot", "km", "mile", "kg"}
)


def _is_in_range(attribute: Attribute, amount: float) -> bool:
    least, most = attribute.field.least, attribute.field.most
    if not isinstance(least, int | float) or not isinstance(most, int | float):
        return False
    return least - 0.3 * (most - least) <= amount <= most + 0.3 * (most - least)


def direction(terms: Terms, attribute: Attribute, adjective: str | None) -> int:
    """1 if more of the attribute is more of the adjective."""
    if adjective is None:
        return 1
    fit, sign = terms.measures(adjective).get(attribute, (0, 0))
    return sign if fit > 0.5 else SCALES[adjective].sign


def turned_op(terms: Terms, attribute: Attribute, op: str, adjective: str | None) -> str:
    """To be older is to be born earlier."""
    return (
        op
        if not adjective or direction(terms, attribute, adjective) == SCALES[adjective].sign
        else op.translate(FLIPPED)
    )


def fit_condition(
    terms: Terms, attribute: Attribute, said: Said, *, is_named: bool
) -> tuple[Filter, Features] | None:
    _, op, value, adjective, unit = said
    field = attribute.field
    if op in TEXT_OPS:
        is_text = field.type == "text" and not attribute.flag
        guess = () if is_named else ((f"guess:text:{attribute in attribute.sort.naming}", 1.0),)
        return (Filter(attribute, op or "", value), guess) if is_text else None
    if unit in LETTERS:
        is_text = field.type == "text" and is_named and not field.is_list
        return (Filter(terms.part_of(attribute, "length"), op or "=", value), ()) if is_text else None
    if field.type not in ("number", "date") or (attribute.flag and not is_named):
        return None
    if attribute.is_id and op and not is_named:
        return None
    units = {singular(word) for word in attribute.words} & EXACT_UNITS
    if unit in EXACT_UNITS and units and unit not in units:
        return None
    amounts = (
        (value.years or (int(value.start[:4]),))
        if isinstance(value, Period)
        else value
        if op == "between"
        else (value,)
    )
    is_year = all(isinstance(n, int) and YEARS[0] < n < YEARS[1] for n in amounts)
    if isinstance(value, Period) and not (field.type == "date" or (attribute.is_year and value.years)):
        return None
    if (
        adjective in ("old", "young")
        and op
        and isinstance(value, int)
        and not is_year
        and field.type == "date"
    ):
        if {"birth", "born"}.isdisjoint(attribute.words) or not 0 < value < MAX_AGE:
            return None
        return Filter(attribute, op.translate(FLIPPED), literals.years_ago(value)), ()
    if field.type == "date" and not isinstance(value, Period):
        if not is_year or op == "multiple":
            return None
        op, value = "=" if op == "between" else op, literals.years(amounts[0], amounts[-1])
    turned = turned_op(terms, attribute, op or "=", adjective)
    if turned != (op or "=") and not is_year:
        return None  # "older than 30" is no test of a year of birth
    if scale := next(
        (MULTIPLIERS[w] for w in map(singular, attribute.words) if MULTIPLIERS.get(w, 0) > 999), 0
    ):
        value = value / scale if isinstance(value, int | float) and value >= scale / 10 else value
    fit = terms.measures(adjective).get(attribute, (0, 0))[0] if adjective else 0
    features: list[tuple[str, float]] = []
    if (
        adjective
        and not (is_named and adjective in GENERIC)
        and not (adjective == "late" and attribute.is_time)
    ):
        features.append(("unfit", (1 - fit) * (0.4 if is_named else 1)))
    is_usual = is_year if attribute.is_time else _is_in_range(attribute, amounts[0]) or op == "multiple"
    if not is_usual:
        features.append((f"out_of_range:{is_named}", 1))
    if not is_named:
        by_unit = (
            unit in UNITS
            and terms.echo({"$": "price", "dollar": "price"}.get(unit or "", unit or ""), (attribute,)) > 0.8
        )
        why = (
            "time"
            if attribute.is_time and is_year
            else "adjective"
            if fit > 0.5 or by_unit
            else "id"
            if attribute.is_id and not op
            else "any"
        )
        features.append((f"guess:{why}", 1))
        features.append(
            (
                "year_by_its_values_alone",
                why == "time" and field.type == "number" and "year" not in attribute.words,
            )
        )
    return Filter(attribute, turned, value), tuple(features)
