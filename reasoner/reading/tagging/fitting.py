"""Whether a condition can be on an attribute, and how well it suits it."""

from itertools import takewhile

from reasoner.reading.english.lexicon import singular
from reasoner.reading.english.tables import (
    CLOSING,
    GENERIC,
    MULTIPLIERS,
    SCALES,
    SHARE_HEADS,
    UNIT_SIZES,
    UNITS,
)
from reasoner.reading.sorts import Attribute, repeats
from reasoner.reading.tagging import literals
from reasoner.reading.tagging.conditions import AMOUNT, BARE, FLIPPED, LETTERS, Said
from reasoner.reading.tagging.tags import Features, Filter, Period
from reasoner.reading.tagging.terms import Terms

MAX_AGE = 130
LIFE = frozenset({"birth", "born", "death", "died"})
VARYING_UNITS = ("ton",)  # metric, short or long
TEXT_OPS = ("contains", "starts_with", "ends_with")


def _is_in_range(attribute: Attribute, amount: float) -> bool:
    least, most = attribute.field.least, attribute.field.most
    if not isinstance(least, int | float) or not isinstance(most, int | float):
        return False
    return least - 0.3 * (most - least) <= amount <= most + 0.3 * (most - least)


def direction(terms: Terms, attribute: Attribute, adjective: str | None) -> int:
    """1 if more of the attribute is more of the adjective."""
    if adjective is None:
        return 1
    if attribute.is_time and adjective in ("long", "short") and CLOSING.isdisjoint(attribute.words):
        return -SCALES[adjective].sign  # what has been open the longest opened first
    fit, sign = terms.measures(adjective).get(attribute, (0, 0))
    return sign if fit > 0.5 else SCALES[adjective].sign


def turned_op(terms: Terms, attribute: Attribute, op: str, adjective: str | None) -> str:
    """To be older is to be born earlier."""
    return (
        op
        if not adjective or direction(terms, attribute, adjective) == SCALES[adjective].sign
        else op.translate(FLIPPED)
    )


def time_features(attribute: Attribute) -> Features:
    """How unlikely it is that this is the time that a question means when it names none."""
    is_odd = attribute.field.type == "number" and {"year", "date"}.isdisjoint(attribute.words)
    has_rival = any(a.is_time and a is not attribute for a in attribute.sort.attributes.values())
    called = attribute.sort.words + attribute.sort.short_name
    is_own = all(word in ("date", "time", "year") or repeats(word, called) for word in attribute.words)
    return (
        ("own_time", has_rival and is_own),  # `order_date`, beside `paid_date`
        (f"year_by_its_values_alone:{has_rival}", is_odd),
        (f"closing_time:{has_rival}", not CLOSING.isdisjoint(attribute.words)),
    )


def stored_unit(attribute: Attribute) -> str | None:
    """The "minute" of `prep_mins`. The "hour" of `rate_per_hour` is no unit of the figure."""
    words = takewhile(lambda word: word != "per", attribute.words)
    return next((word for word in map(singular, [*words][::-1]) if word in UNIT_SIZES), None)


def fit_condition(
    terms: Terms, attribute: Attribute, said: Said, *, is_named: bool
) -> tuple[Filter, Features] | None:
    _, op, value, adjective, unit = said
    field = attribute.field
    if op in TEXT_OPS:
        is_text, is_name = field.type == "text" and not attribute.flag, attribute in attribute.sort.naming
        is_text = is_text and (is_named or not (unit == BARE or (attribute.is_id and not is_name)))
        guess = () if is_named else ((f"guess:text:{is_name}", 1.0),)
        return (Filter(attribute, op or "", value), guess) if is_text else None
    if unit in LETTERS:
        is_text = field.type == "text" and is_named and not field.is_list
        return (Filter(terms.part_of(attribute, "length"), op or "=", value), ()) if is_text else None
    if field.type not in ("number", "date") or (attribute.flag and (not is_named or value not in (0, 1))):
        return None
    if (attribute.is_id and op and not is_named) or (attribute.is_time and unit in ("$", AMOUNT)):
        return None
    if not (is_named or adjective) and attribute.is_time and LIFE & {*attribute.words}:
        return None  # "games in 2020" are not those of players born then
    is_share = SHARE_HEADS & {*attribute.words} or (isinstance(field.most, int | float) and field.most <= 100)
    if unit in ("%", "percent") and not (is_share or is_named):
        return None
    stored = stored_unit(attribute)
    if stored and unit in VARYING_UNITS and unit not in {*map(singular, attribute.words)}:
        return None
    is_same_quantity = bool(stored and unit in UNIT_SIZES and UNIT_SIZES[unit][0] == UNIT_SIZES[stored][0])
    if stored and unit in UNIT_SIZES and unit not in {*map(singular, attribute.words)}:
        is_area = not {"sq", "square", "area"}.isdisjoint(attribute.words)
        is_area = is_area and UNIT_SIZES[unit] != UNIT_SIZES[stored]
        if not is_same_quantity or is_area or isinstance(value, Period):
            return None
        ratio = UNIT_SIZES[unit][1] / UNIT_SIZES[stored][1]
        value = tuple(n * ratio for n in value) if op == "between" else value * ratio
    amounts = (
        (value.years or (int(value.start[:4]),))
        if isinstance(value, Period)
        else value
        if op == "between"
        else (value,)
    )
    is_year = all(map(literals.is_year, amounts))
    is_clipped = attribute.is_year and literals.is_year(field.least) and all(9 < n < 100 for n in amounts)
    if is_clipped:
        return None  # "after 99"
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
    scale = max((MULTIPLIERS.get(singular(word), 0) for word in attribute.words), default=0)
    if scale > 999 and not isinstance(value, Period) and max(amounts) >= scale / 10:  # `sales_in_million`
        amounts = tuple(amount / scale for amount in amounts)
        value = amounts if op == "between" else amounts[0]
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
        is_age = "age" in attribute.words and op is not None and unit in (None, "year") and is_usual
        by_unit = is_same_quantity or (
            unit in UNITS
            and terms.echo({"$": "price", "dollar": "price"}.get(unit or "", unit or ""), (attribute,)) > 0.8
        )
        why = (
            "time"
            if attribute.is_time and is_year
            else "adjective"
            if fit > 0.5 or by_unit
            else "age"
            if is_age
            else "id"
            if attribute.is_id and not op
            else "any"
        )
        features.append((f"guess:{why}", 1))
        is_elsewhere = unit in UNIT_SIZES and not by_unit and terms.has_word(unit)
        features.append(("unit_of_another", is_elsewhere and why != "age"))
        features += time_features(attribute) if why == "time" else ()
    return Filter(attribute, turned, value), tuple(features)
