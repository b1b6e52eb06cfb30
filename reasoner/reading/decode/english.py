"""Model-written patterns for English questions.

In a pattern, {x} is what the step starts from, {n} and {v} are a noun and a verb for its relation,
and {t} is a noun for its targets. Grammar matters little: order and the small words carry the path.
"""


def _patterns(text: str) -> list[str]:
    return [pattern.strip() for pattern in text.split("|")]


# Noun phrases for a step's targets, going to the relation's agent and coming from it.
TO = _patterns(
    "the {n} of {x} | the {n} of {x} | {n} of {x} | the {n} in {x} | the {n} for {x} | {x} s {n} | {x} {n}"
    " | the {t} who {v} {x} | {t} that {v} {x}"
)
FROM = _patterns(
    "the {t} {v} by {x} | {t} {v} by {x} | the {t} {v} by {x} | the {t} that {x} {v} | the {t} {x} {v}"
    " | {t} with {n} {x} | the {t} whose {n} is {x} | {x} {v} {t} | {t} {v} {x}"
)
VAGUE = _patterns(
    "{x} s {t} | {x} {t} | {t} with {x} | {t} of {x} | {t} in {x} | {t} from {x} | {t} about {x}"
    " | the {t} {x} was in"
)
# The same for a step and its way back: things with the same agent, and agents of the same things.
SAME = _patterns(
    "the {t} that share {n} with {x} | {t} that share the same {n} with {x} | {t} with the same {n} as {x}"
    " | the {t} whose {n} also {v} {x} | other {t} by the {n} of {x} | {t} that have the same {n} of {x}"
)
FELLOW = _patterns(
    "the co {n} of {x} | {x} s co {n} | {t} who {v} with {x} | {n} who {v} the same {u} as {x}"
)
# Whole questions for a last step.
ASK_TO = _patterns(
    "who {v} {x} | who {v} {x} | which {t} {v} {x} | what {n} is {x} | what {n} is {x} in"
    " | {x} is in which {n} | {x} was {v} by who | what {n} does {x} have | which {n} was {x} {v} in"
    " | who is the {n} that {v} {x} | what is {x} {v} | {x} {v} which {n} | who {v} in {x}"
    " | what kind of {n} is {x} | where is {x} {v} | what {n} of {u} is {x} | what {n} {v} {x}"
    " | {x} falls under which {n} | how {v} is {x} | {x} {v} who | {v} {x} in a few {n}"
    " | who has {v} {x} | {x} is {v} by whom | who is in the {n} of {x}"
)
ASK_FROM = _patterns(
    "what did {x} {v} | what does {x} {v} in | which {t} did {x} {v} | what {t} does {x} {v} in"
    " | {x} {v} which {t} | what {t} were {v} by {x} | which {t} have the {n} {x}"
    " | {x} is the {n} of which {t} | who does {x} {v} | what {t} was {x} the {n} of"
    " | what was {x} a {n} on | which {t} has {x} {v} | where does {x} {v} | what has {x} {v}"
)
ASK_WHEN = _patterns(
    "when was {x} {v} | when did {x} {v} | what year was {x} {v} | in which year did {x} {v}"
    " | when is {x} from"
)
ASK_SAME = _patterns(
    "which {t} share the same {n} of {x} | the {n} of {x} also {v} which {t}"
    " | what else did the {n} of {x} {v} | which {t} have the same {n} as {x}"
    " | the {n} of {x} is also the {n} of which {t}"
)
ASK_HOLDER = _patterns(
    "who was {v} in {x} | what was {v} in {x} | which {t} were {v} in {x} | {t} {v} in {x} | {t} from {x}"
    " | which {t} has the {n} {x} | who has the {n} {x} | {t} with the {n} {x} | {t} in {x}"
)
ASK_FELLOW = _patterns(
    "who {v} with {x} | who co {v} {u} with {x} | who {v} together with {x}"
    " | which {n} {v} the same {u} as {x} | who has {v} alongside {x} | who was in the same {u} as {x}"
)
FRAMES = _patterns(
    "what is {x} | what are {x} | who is {x} | who are {x} | what was {x} | which are {x} | {x} | list {x}"
    " | show me {x} | name {x} | can you tell me {x} | give me all {x} | find {x} | who is listed as {x}"
)
CLAUSE_FROM = _patterns(
    "{v} by {x} | that {x} {v} | with {n} {x} | whose {n} is {x} | {v} {x} | were {v} by {x} | did {x} {v}"
    " | that {x} {v} in | did {x} {v} | did {x} {v} in"
)
CLAUSE_VAGUE = _patterns("with {x} | that {x} was in | that have {x}")
CLAUSE_TO = _patterns("who {v} {x} | {v} {x} | that are {n} of {x}")
BOTH = _patterns(
    "{t} {a} {b} | which {t} {a} and {b} | what {t} {a} {b} | list the {t} {a} and also {b} | what {a} {b}"
)
BOTH_SHORT = _patterns("{x} {t} {b} | which {x} {t} {b} | which of {x} s {t} {b} | what {x} {t} {b}")
PAIR = _patterns("{x} and {y} | both {x} and {y}")
OFF_TOPIC = _patterns(
    "what is the {w} of {x} | what is {x} s {w} | who {w} {x} | what {w} does {x} {w} | how do i {w} {x}"
    " | why is {x} {w} | why did {x} {w} | is {x} {w} | how {w} is {x} | {w} {x} {w} | where can i {w} {x}"
    " | can you {w} a {w} about {x} | how does {x} {w} | what is the {w} {w} in {x} | {x} | what is {x}"
    " | does {x} {w} {w} | please {w} my {x} | i {w} {x} | should i {w} {x} | how do you {w} a {x}"
    " | tell me a {x} | write a {w} for {x} | will it {w} {x} | what is the {x} of {w}"
    " | who {w} the {w} {x} | how are you {x} | what {x} is it | explain {x} {w} | what does {x} mean"
    " | when is the {w} {x} | who is {x} {w} to"
)
