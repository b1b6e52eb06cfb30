"""Turns of phrase that put words in an unusual order, and the order in which the grammar reads them."""

import re
from collections.abc import Callable

from reasoner.reading.english.lexicon import graded
from reasoner.reading.english.tables import MONTHS, NUMBERS, SCALES

_NUMBER = rf"(?:\d[\d,.]*|{'|'.join(NUMBERS)})"
_GRADE = "(?:the )?([a-z]+est)"
_NAME = r"(?:[A-Z][\w-]* )*[A-Z][\w-]*"
_POSSESSED = re.compile(
    rf"(\b(?<!hich )(?<!any )of |\b(?!of )[a-z]+,? |^(?:Is|Was|Does|Did|Has|List|Show) )"
    rf"({_NAME})'s ([a-z]+)\b(?!')"
)
_MONTH = "|".join(map(str.capitalize, MONTHS))
_PERIOD = "minute|hour|day|week|month|year"


def _by_how_much(found: re.Match[str]) -> str:
    """ "how much cheaper is A than B" is how much less expensive it is."""
    if not (grade := graded(found[1])) or grade[1] not in SCALES:
        return found[0]
    scale = SCALES[grade[1]]
    high = (
        grade[1] if scale.sign > 0 else next((a for a, s in SCALES.items() if s == (1, scale.measures)), None)
    )
    return f"how {high} {found[2]} or {found[3]} {'more' if scale.sign > 0 else 'less'}" if high else found[0]


def _with_year(found: re.Match[str]) -> str:
    """The first month of "between November and February 2025" may be of another year."""
    return found[0] if found.string[: found.start()].endswith("between ") else f"{found[1]} {found[2]}"


def _any_of(found: re.Match[str]) -> str:
    is_counted = re.search(r"(exactly|most|only|just|than|[Ww]hich) $", found.string[: found.start()])
    return found[0] if is_counted else f"{'no ' if found[1] else ''}{found[2].replace(',', ' or')} or "


_REORDERINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (
            r"(?i)^(?:(?:can|could) you )?(?:please )?"
            r"(?:tell me|show me|i (?:want|need) to know) (?=who )(?!who (?:the|our|a) )",
            "",
        ),
        # "apart from Ann, who came"
        (
            r"^(?:Apart from|Aside from|Besides|Other than|Except for|Excluding) ([^,]+), "
            r"(who|wh(?:ich|at) [a-z]+s)(?: else)? ",
            r"\2 other than \1 ",
        ),
        # "every team but Sales"
        (
            r"\b((?:[Aa]ll|[Ee]very|[Aa]ny)(?:thing|where|one|body| (?:the )?[a-z]+)?) but "
            r"(?=(?:the |for )?(?:[A-Z\d]|top |[a-z]+s\W*$))",
            r"\1 except ",
        ),
        # "any of A, B and C"
        (rf"\b(?:(?:at least )?one|any|either|(none)) of ((?:{_NAME}, )*{_NAME}),? and (?=[A-Z])", _any_of),
        (r"\ban? above[- ]average number of ([a-z]+)", r"more \1 than average"),
        (r"\ba below[- ]average number of ([a-z]+)", r"fewer \1 than average"),
        (r"(?i)^((?:is|are|was|were|do|does|did|has|have|can) .+?),? or not(?=\W*$)", r"\1"),
        # "in May but not in June 2024"
        (
            rf"\b({_MONTH})(?=(?:,? (?:and |or |but not )?(?:in )?(?:{_MONTH}))+ (\d{{4}})\b)",
            _with_year,
        ),
        (
            rf"\b(can (?:take|hold|seat|fit|accommodate|carry|sleep)) (?={_NUMBER}\b(?! or | to ))",
            r"\1 at least ",
        ),
        # "claims, none of which were paid"
        (r"\b([a-z]+s),? (?:but |and )?none of (?:which|whom) ", r"\1 but no \1 that "),
        (r"\b([a-z]+s),? but none (?=[a-z]+ed |in |for |from |with )", r"\1 but no \1 "),
        # "3 claims or more"
        (rf"\b({_NUMBER}) ([a-z]+(?: [a-z]+)?) or (more|less|fewer)\b(?! than)", r"\1 or \3 \2"),
        # "paid more per hour than"
        (r"\b(more|less) ((?:per|an?) [a-z]+) than\b", r"\2 \1 than"),
        # "lowest stock first"
        (r", (?:the |with the )?([a-z]+est) ([a-z]+(?: [a-z]+)?) first\b", r", sorted by \2 \1 first"),
        # "from the highest price to the lowest"
        (
            rf"\b(?:sorted |ordered )?from {_GRADE} ([a-z]+(?: [a-z]+)?) to {_GRADE}\b",
            r"sorted by \2 from \1 to \3",
        ),
        (r"\b(than|before|after) the [a-z]+ they report to\b", r"\1 their manager"),
        # "above their team's average"
        (
            r"\b(than|above|below|over|under|exceeds?) (their|its|his|her) (?:own )?([a-z]+)(?:'s)? "
            r"((?:average|mean|median)(?: [a-z]+){0,2})(?=\W*$)",
            r"\1 the \4 of \2 \3",
        ),
        (r"(?i)^compare (the (?:average|median|total|number) .+) across ([a-z ]+)\W*$", r"\1 for each \2"),
        (r"(?i)^is it (?:true|correct|the case) that ", "whether "),
        (r"(?: not|n't) ([a-z]+) until\b", r" \1 since"),
        (r"\bnot yet ([a-z]+) on (?=\d)", r"\1 after "),
        (r", (?:that|both) days? included", ""),
        (r",? including (?:all )?(?:its |the )?sub-?[a-z]+", " anywhere"),
        (r"\b(second|third) to last\b", r"\1 last"),
        # "what is Paris a part of"
        (
            r"^(What|Wh(?:ich|at) [a-z]+) (is|was) (.+) (an? (?:direct )?[a-z]+ of)\W*$",
            lambda found: f"{found[3]} {found[2]} {found[4]} {found[1].lower()}",
        ),
        # "Ann's coach's club"
        (
            rf"\b({_NAME})((?:'s [a-z]+){{2,}}(?: [a-z]+)?)(?=\W*$)",
            lambda found: "".join(f"the {noun} of " for noun in found[2].split("'s ")[:0:-1]) + found[1],
        ),
        (r"\b(?:in|within) (?:the|a) range (?:of |from |between )?(\S+) (?:to|and) ", r"between \1 and "),
        (r"(?i)^write (?:a|an) (?:sql )?query (?:in sql )?(?:to|that will) ", ""),
        (r"\b(?:make|arrange|put|keep) the (?:result set|results?|output) in\b", "sort in"),
        (r",? without (?:any )?(?:repeats?|repetitions?|duplicates?|duplication)\b", ""),
        # "how many days did it take from A to B"
        (r"\bdays (?:did|does) (.+?) take ((?:from|between) [^?.]+)", r"days \2 does \1 have"),
        # "club by club"
        (r"\b([a-z]{3,}) by \1\b", r"for each \1"),
        # "tickets opened in May, how many?"
        (r"^(?![Hh]ow )([^,?.]+)[,:] how many\W*$", r"how many \1"),
        # "that last an hour", "how long does a ride last"
        (r"\b(that|which|[a-z]{3,}s) last (?=an? |over |under |more |less |longer |at |\d)", r"\1 take "),
        (r"(?i)(\bhow (?:long|many (?:minutes|hours|days))\b.*\w) last(?= on average|\W*$)", r"\1 take"),
        (rf"\b({_NUMBER}) and a half\b", lambda found: f"{NUMBERS.get(found[1], found[1])}.5"),
        (rf"\ban? ({_PERIOD}) and a half\b", r"1.5 \1s"),
        (r"(?i)^(how [a-z]+ (?:is|was)) (?:the|an) average ([a-z ]+)\W*$", r"\1 a \2 on average"),
        (r"\bhalf an hour\b", "30 minutes"),
        (rf"\b(than|over|under|least|most) an? ({_PERIOD})\b", r"\1 1 \2"),
        (rf"\ban? ({_PERIOD}) or (more|less|longer)\b", r"1 \1 or \2"),
        (r" (?:List|Name|Show|Give) each(?: [a-z]+)?(?: only| just)? once\.?$", ""),
        # "Last names only."
        (r"([.?] [A-Za-z ]+) only(?=\.?$)", r"\1"),
        # "Taken together, how many minutes"
        (
            r"^(?:Taken together|Altogether|In total|Adding (?:it |them )?(?:all )?up), (.+?)(?=[.?]|$)",
            r"\1 in total",
        ),
        # "how many more orders has A than B"
        (
            rf"(?i)^how much (more|less) ({'|'.join(SCALES)}) ((?:is|was) .+) than (.+?)\W*$",
            r"how \2 \3 or \4 \1",
        ),
        (r"(?i)^(how (?:many|much)) (more|fewer|less) (.+) than (.+?)\W*$", r"\1 \3 or \4 \2"),
        (r"(?i)^how much ([a-z]+er) ((?:is|was) .+) than (.+?)\W*$", _by_how_much),
        (r"(?i)\b(?:every single|(?:every|each) one of)\b", "every"),
        (r"(?i)^(is|was|does|did|has) (?:every|each(?: of)?) ", r"\1 all "),
        (r"(?i)^(is|was|does|did|has) every(?:one|body) ", r"\1 all people "),
        # "a higher average mark than Ann"
        (r"\b(?:a )?([a-z]+er) ((?:average|total) [a-z]+(?: [a-z]+)?) than\b", r"\2 \1 than"),
        # "are Ann and Bob in the same team"
        (
            rf"^(Are|Were|Do|Did|Have) ({_NAME}) and ({_NAME}) ([a-z ]*the same [a-z ]+)\W*$",
            r"\1 \2 \4 as \3",
        ),
        (rf"\b({_NAME})'s (grandchildren|grandparents|ancestors|descendants)\b", r"the \2 of \1"),
        (r"\bper-([a-z]+) ([a-z]+)\b", r"\2 per \1"),
        (r"(?i)^(?:work|figure) out (?=the |how )", ""),
        (r"(?i)\be-mail", "email"),
        (r"(?i)\b(?:sorted |ordered )?(?:from )?a(?: to |-)z\b", "alphabetically"),
        (r"(?i)\b(?:sorted |ordered )?(?:from )?z(?: to |-)a\b", "in descending alphabetical order"),
        (r"\bin all(?=\s*(?:[.?]|$))", "in total"),
        (r"(?<!\d)(?<!\d )% of\b", " percent of"),
    )
]


def in_plain_order(text: str) -> str:
    for pattern, plain in _REORDERINGS:
        text = pattern.sub(plain, text)
    return text


def with_roles_first(text: str, is_role: Callable[[str], bool]) -> str:
    """ "Ann's manager" as "the manager of Ann", so that what is said around it is not said of Ann."""
    return _POSSESSED.sub(
        lambda found: f"{found[1]}the {found[3]} of {found[2]}" if is_role(found[3]) else found[0], text
    )
