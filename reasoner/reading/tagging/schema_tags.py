"""The tags of a word of the schema: as a thing, an attribute, a verb or a role."""

import re
from collections.abc import Iterator
from itertools import pairwise

from reasoner.reading.english import lexicon
from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import (
    AGENTS,
    BE,
    DETERMINERS,
    DO,
    HAVE,
    LIGHT_VERBS,
    NUMBER_HEADS,
    PEOPLE,
    PLAIN_VERBS,
    POSSESSIVES,
    SHARE_HEADS,
    TAKING,
    TEXT_HEADS,
)
from reasoner.reading.sorts import Attribute, Link, Sort
from reasoner.reading.tagging.alignment import Mention
from reasoner.reading.tagging.hearing import Hearing
from reasoner.reading.tagging.tags import Features, Filter, Noun, Tag

TOWARDS, AWAY = {"to", "into"}, {"from"}
BEFORE_NOUN = POSSESSIVES - {"her"} | {"the", "our", "my", "many", "of", "whose", "every"}
NOBODY = ("nothing", "nobody", "anything", "anyone", "anybody", "someone", "somebody", "something")
"""After "does", one of these is the subject: "which services does nothing depend on"."""
GUESSED = frozenset({"alias", "vector", "wordnet"})
PLACES = ("on", "in", "at")
TIMES = ("year", "date", "time", "day")
Found = Iterator[Tag]


def schema_tags(heard: Hearing, mention: Mention) -> Found:
    start, end, target = mention.start, mention.end, mention.term.target
    if guessed := GUESSED.intersection(mention.ties):
        guess = (f"tie:{min(guessed)}:{type(target).__name__.lower()}", 1)
        mention = mention._replace(features=(*mention.features, guess))
    features = mention.features
    last = heard.question[end - 1]
    label = target.words[-1] if isinstance(target, Sort) and target.words else None
    is_label = last in (label, f"{label}s")  # the lexicon has "podcast" and "commit" only as verbs
    plural = lexicon.is_plural(last) or (is_label and last != label)
    verbness = 0.0 if is_label and not lexicon.base(last, "n") else lexicon.verbness(last)
    as_noun = (*features, ("verb_as_noun", float(verbness > 0.5 and not _follows_determiner(heard, start))))
    as_noun += (("not_a_noun", float(lexicon.is_word(last) and not (is_label or lexicon.base(last, "n")))),)
    is_doer = "derived" in mention.ties and lexicon.singular(last).endswith(("er", "or")) and verbness < 0.2
    if (
        is_doer
        and isinstance(target, tuple)
        and (target[0].is_time or lexicon.verbness(target[0].words[-1]) > 0.5)
    ):
        return  # a builder is not the year in which something was built
    is_again = start > 0 and mention.doubt > 0 and heard.terms.echo(heard.question[start - 1], target) == 1
    if isinstance(target, Sort) and is_again and verbness > 0.4:
        return  # "employees work" does not say "employees" twice
    if isinstance(target, Sort) and last in PEOPLE and mention.ties and target.humanity < 0.9:
        return
    if isinstance(target, Sort) and end not in heard.valued and _is_in_a_flag(heard, start):
        return
    if isinstance(target, Sort):
        yield Tag(start, end, "thing", target, Noun(plural), as_noun)
        is_owned = heard.question[end + 2] in ("each", "every") or end + 2 in heard.valued
        is_its_own = heard.question[end + 1] != "of" or is_owned
        if heard.question[end] in ("count", "counts") and is_its_own and not plural:
            noun = Noun(True, is_counted=True)
            yield Tag(start, end + 1, "thing", target, noun, (*as_noun, ("noun_then_count", 1)))
        compound = (heard.question[start - 1], *map(lexicon.singular, target.words[-1:]))
        if any(tuple(map(lexicon.singular, step.link.words)) == compound for step in target.steps):
            features = (*as_noun, ("compound_label", 1))  # "train stations" need have no train
            yield Tag(start - 1, end, "thing", target, Noun(plural), features)
    elif isinstance(target, str):
        if dict(as_noun)["not_a_noun"]:
            return
        yield Tag(
            start,
            end,
            "thing",
            heard.terms.atlas.sublabels[target],
            Noun(plural, Filter(None, "is_a", target)),
            as_noun,
        )
    elif isinstance(target, Link):
        if _is_a_status(heard, mention, target):
            return
        yield from _verbs(heard, mention, target)
        if (lexicon.base(last, "n") or not lexicon.is_word(last)) and not _is_the_verb(
            heard, mention, target
        ):
            yield from _roles(heard, mention, target)
    elif not (target[0].flag and "vector" in mention.ties):  # which may be its opposite
        for first, last_, feature in _attribute_spans(heard, mention, target[0]):
            more = ((feature, 1.0),) if feature else ()
            yield Tag(first, last_, "attribute", target[0].sort, target, features + more)


def _is_in_a_flag(heard: Hearing, i: int) -> bool:
    """The "call" of "on call" is no `Callout`, where there is an `on_call`."""
    phrase = (heard.question[i - 1], heard.question[i])
    return any(
        attribute.flag and phrase in pairwise(attribute.words) for attribute in heard.terms.atlas.attributes
    )


def _is_a_status(heard: Hearing, mention: Mention, link: Link) -> bool:
    """The "open" of "open tickets" is a value, and not the relation `OPENED`."""
    question, i = heard.question, mention.start
    is_value = any(v.start == i and v.is_exact and v.filter.op == "=" for v in heard.values)
    is_verb = (lexicon.is_plural(question[i - 1]) and i - 1 not in heard.valued) or not (
        DO | {"to", "can", "will"}
    ).isdisjoint(question.words[:i])
    is_bare = lexicon.base(question[i], "v") == question[i] and question[i] not in link.words
    return is_value and is_bare and (not is_verb or question[i - 1] in DETERMINERS | {"many", "'s", "no"})


def _is_the_verb(heard: Hearing, mention: Mention, link: Link) -> bool:
    """The lexicon takes "uplink" for a noun, which it is not in "which devices uplink to a router"."""
    question, (start, end) = heard.question, mention[:2]
    particle = question[question.past(end, {"directly"})[-1]]
    is_finite = (BE | DO | HAVE).isdisjoint(question.words) and question[0] in ("which", "what", "who")
    is_named = particle == link.words[-1] != "of" and len(link.words) > 1 and link.words[0].endswith("s")
    is_named = is_named or (start == 1 and question[start] == link.words[0] and end in heard.valued)
    return is_finite and is_named and not _follows_determiner(heard, start)


def _attribute_spans(heard: Hearing, mention: Mention, named: Attribute) -> Iterator[tuple[int, int, str]]:
    """An attribute's words, and those with the neighbours that add nothing to them."""
    question, (start, end) = heard.question, mention[:2]
    yield start, end, ""
    first = start
    while first > max(0, start - 3) and heard.free[first - 1]:
        first -= 1
    noun = lexicon.singular(question[first - 1])
    is_of = question[first] == "of" and mention.is_sure and named.field.type == "text"
    if is_of and noun in ("name", "type", "kind") and noun not in named.words:  # "the names of the cities"
        yield first - 1, end, f"{'name' if noun == 'name' else 'kind'}_of_attribute"
    at = question.past(end, {"whose", "with", "the", "a"})[-1]
    if at > end and question[at] in ("name", "names") and named.field.type == "text" and mention.is_sure:
        yield at, at + 1, "name_of_earlier_attribute"  # "publishers whose name has an x"
    if named.is_time and noun in TIMES and noun not in named.words:  # "the year they joined"
        yield first - 1, end, "time_of_attribute"
    is_noun = mention.is_sure and named.is_quantity and lexicon.verbness(question[start]) < 0.5
    others = (a for a in named.sort.attributes.values() if a is not named and a.is_quantity)
    if is_noun and any(a.words == (question[start - 1],) for a in others):
        yield start - 1, end, "idle_modifier"  # "population density"
    last, head = named.words[-1] if named.words else "", lexicon.singular(question[end])
    is_whole = not mention.missing or last in lexicon.lemmas(question[end - 1]) or not lexicon.is_common(last)
    is_alike = (
        named.is_time or bool(named.flag) or {last, head} <= SHARE_HEADS
    )  # as a type and a level are not
    if (is_whole or is_alike) and (feature := _idle_head(named, question[end], mention.is_sure)):
        yield start, end + 1, feature


def _idle_head(named: Attribute, word: str, is_sure: bool) -> str | None:
    """ "phone number", "gold medals", "headquarters city"."""
    head, field = lexicon.singular(word), named.field
    if named.is_time or head == "number":
        return (
            "idle_head" if head in (*TIMES, "number") or (field.type == "text" and head == "time") else None
        )
    if field.type != "number" or named.flag:
        is_place = all(lexicon.categories(w)[:1] == ["place"] for w in (head, *named.words[-1:]))
        return "idle_head" if head in TEXT_HEADS or is_place or head == "time" else None
    is_share = (
        isinstance(field.most, int | float)
        and field.most <= 100
        and any(isinstance(example, float) and example % 1 for example in field.examples)
    )
    if head in NUMBER_HEADS or (head in SHARE_HEADS and (is_share or SHARE_HEADS & {*named.words})):
        return "idle_head"
    is_counted = head != word and lexicon.verbness(word) < 0.6 and not is_share and named.is_quantity
    return "counted_head" if is_sure and is_counted and head not in SHARE_HEADS else None


def _follows_determiner(heard: Hearing, i: int) -> bool:
    before = heard.question[i - 1]
    return (
        before in DETERMINERS - {"that"}
        or before in ("'s", "most", "many", "of", "no", "each", "own")
        or before.isdigit()
    )


def _verbs(heard: Hearing, mention: Mention, link: Link) -> Found:
    question, (start, end) = heard.question, mention[:2]
    verbness = max(lexicon.verbness(question[i]) for i in range(start, end))
    is_compound = mention.term.alias == "ends" and verbness < 0.5  # "train stations"
    is_noun = lexicon.is_plural(question[end - 1]) or lexicon.base(question[start], "v") == question[start]
    is_noun = is_noun or (
        question[start - 1] in ("whose", "their") and not lexicon.base(question[start], "v")
    )
    is_inverted = question[0] in BE and start - 1 - (question[start - 1] in PLACES) in heard.valued
    is_state = (question[start - 2] in BE or is_inverted) and question[start - 1] in PLACES  # "is on call"
    if (
        is_compound
        or (is_state and is_noun)
        or (question[start - 1] in BEFORE_NOUN and is_noun and lexicon.base(question[end - 1], "n"))
    ):
        return
    after = question.past(end, {"money", "directly", "currently", "also"})[-1]
    particles = {
        question[after],
        *(question[i - 1] for i in range(1, start) if question[i] in ("which", "whom")),
    }
    is_participle = lexicon.base(question[start], "v") != question[start] and not question[start].endswith(
        ("s", "ing")
    )
    before = question[start - 1 - (question[start - 1] in ("not", "never", "ever"))]
    is_agentless = (
        is_participle
        and (before in BE | {"most", "least"} or (is_inverted and question[end] in ("", "?", "yet")))
        and (question[start] not in link.words or len(link.words) == 1)
        and link.head is link.tail
        and not question[after] == link.words[-1] == "of"  # "is scared of"
    )
    particles |= (
        {question[after + 1]} & {"by"} if question[after] in link.words else set()
    )  # "depended on by"
    is_passive = ("by" in particles and not question[start].endswith("s")) or is_agentless
    is_turned = (
        "converse" in mention.ties
        or bool(particles & AWAY and TOWARDS & {*link.words})
        or bool(particles & TOWARDS and AWAY & {*link.words})
    )
    subject = start - 1 - (question[start - 1] == "else")
    is_of_nobody = question[subject] in NOBODY and question[subject - 1] in DO | HAVE | {"that"}
    head_is_subject = link.head_is_agent != (is_passive != (is_turned != is_of_nobody))
    features: Features = (
        *(
            (f"verb_{name}" if name in ("doubt", "missing") else name, value)
            for name, value in mention.features
        ),
        ("noun_as_verb", 1 - verbness),
        ("verb_after_determiner", float(_follows_determiner(heard, start))),
        ("verb_with_its_particle", question[after] == link.words[-1] != "by"),
        ("converse_between_sorts", float("converse" in mention.ties and link.head is not link.tail)),
    )
    usual, other = (link.forward, link.backward) if head_is_subject else (link.backward, link.forward)
    is_taken = lexicon.base(question[start], "v") in TAKING and "from" not in question.words
    if is_taken and "converse" in mention.ties and link.head is link.tail:
        return  # to buy a firm is not to buy from it
    is_guess = not (GUESSED - {"alias"}).isdisjoint(mention.ties)
    if is_guess and link.is_verb and lexicon.base(question[start], "v") in PLAIN_VERBS | LIGHT_VERBS:
        return  # a verb of many senses is like too much: to run a branch is not to work at it
    yield Tag(start, end, "verb", usual[0].source, usual, features)
    agent, patient = (link.head, link.tail) if link.head_is_agent else (link.tail, link.head)
    is_known = agent.humanity > 0.9 > patient.humanity or heard.terms.echo(question[start], agent) > SURE
    if question[after] == "by" and is_passive and is_known and link.is_verb and not mention.ties:
        return  # nobody is audited by the firm that an auditor audits
    if link.head is not link.tail and "converse" not in mention.ties:  # a buyer is no seller
        yield Tag(start, end, "verb", other[0].source, other, (*features, ("verb_other_voice", 1)))


def _roles(heard: Hearing, mention: Mention, link: Link) -> Found:
    question, (start, end) = heard.question, mention[:2]
    noun, plural = lexicon.singular(question[end - 1]), lexicon.is_plural(question[end - 1])
    if noun == "money" and mention.ties:
        return
    is_agent = noun in AGENTS or bool(re.search("(er|or|ent|ant|ist)$", noun) and not noun.endswith("ment"))
    is_agent = is_agent or not link.is_verb or lexicon.categories(noun)[:1] == ["person"]
    is_agent = is_agent or link.words[-1] == "from"  # a fork is what was forked from something
    is_done_to = noun.endswith("ee") and link.is_verb and link.words[0].startswith(noun[:-2])  # "trainee"
    is_agent = is_agent and not (is_done_to and noun != "attendee")
    is_tail = noun in link.words[1:] or (
        link.is_verb and noun + "s" in link.words[1:]
    )  # as in `starred_actors`
    head_bears = (link.head_is_agent == is_agent) != ("converse" in mention.ties) and not (
        is_tail and link.words[-1] != "of"
    )
    is_bare = not (question[end] == "of" or plural or _follows_determiner(heard, start))
    features = (
        *mention.features,
        ("verb_as_role", lexicon.verbness(question[end - 1])),
        ("role_is_bare", float(is_bare)),
    )
    follows_subject = question[start - 1] in ("who", "that") or (start - 1 in heard.valued and not is_agent)
    features += (
        ("role_where_verb_goes", float(follows_subject and bool(lexicon.base(question[start], "v")))),
    )
    usual, other = (link.forward, link.backward) if head_bears else (link.backward, link.forward)
    if mention.term.alias != "ends":
        yield Tag(start, end, "role", usual[0].source, Noun(plural, None, usual), features)
        is_person = lexicon.categories(noun)[:1] == ["person"]  # a director is never the film
        if link.head is not link.tail and not (
            is_person and usual[0].source.humanity > 0 == other[0].source.humanity
        ):
            yield Tag(
                start,
                end,
                "role",
                other[0].source,
                Noun(plural, None, other),
                (*features, ("role_other_end", 1)),
            )
    ends = (tuple(map(lexicon.singular, end.words)) for end in (link.head, link.tail))
    if link.relation.fields and not (link.words[0] == "has" and link.words[1:] in ends):  # `HAS_SKILL`
        yield Tag(
            start,
            end,
            "thing",
            link.forward[0].target,
            Noun(plural),
            (*features, (f"edge_as_thing:{is_agent and link.is_verb}", 1)),
        )
