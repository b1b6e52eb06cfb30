"""The tags of a word of the schema: as a thing, an attribute, a verb or a role."""

import re
from collections.abc import Iterator

from reasoner.reading.atlas import Link, Sort
from reasoner.reading.english import lexicon
from reasoner.reading.english.tables import (
    AGENTS,
    BE,
    DETERMINERS,
    HEADS,
    PEOPLE,
)
from reasoner.reading.tagging.hearing import Hearing
from reasoner.reading.tagging.tags import Features, Filter, Noun, Tag
from reasoner.reading.tagging.terms import Mention

TOWARDS, AWAY = {"to", "into"}, {"from"}
Found = Iterator[Tag]


def schema_tags(heard: Hearing, mention: Mention) -> Found:
    start, end, target, features = mention.start, mention.end, mention.term.target, mention.features
    last = heard.question[end - 1]
    plural, verbness = lexicon.is_plural(last), lexicon.verbness(last)
    as_noun = (*features, ("verb_as_noun", float(verbness > 0.5 and not _follows_determiner(heard, start))))
    as_noun += (("not_a_noun", float(lexicon.is_word(last) and not lexicon.base(last, "n"))),)
    is_doer = "derived" in mention.ties and lexicon.singular(last).endswith(("er", "or")) and verbness < 0.2
    if is_doer and isinstance(target, tuple) and target[0].is_time:
        return  # a builder is not the year in which something was built
    if isinstance(target, Sort) and last in PEOPLE and mention.ties and target.humanity < 0.9:
        return
    if isinstance(target, Sort):
        yield Tag(start, end, "thing", target, Noun(plural), as_noun)
    elif isinstance(target, str):
        yield Tag(
            start,
            end,
            "thing",
            heard.terms.atlas.sublabels[target],
            Noun(plural, Filter(None, "is_a", target)),
            as_noun,
        )
    elif isinstance(target, Link):
        yield from _verbs(heard, mention, target)
        if lexicon.base(last, "n") or not lexicon.is_word(last):
            yield from _roles(heard, mention, target)
    else:
        yield Tag(start, end, "attribute", target[0].sort, target, features)
        before = heard.question[start - 1]
        named = next(
            (n for n in range(start - 2, start - 5, -1) if heard.question[n] in ("name", "names")), None
        )
        is_of = named is not None and heard.question[named + 1] == "of" and all(heard.free[named + 1 : start])
        if (
            named is not None
            and is_of
            and target[0].field.type == "text"
            and mention.is_sure
            and "name" not in target[0].words
        ):
            yield Tag(named, end, "attribute", target[0].sort, target, (*features, ("name_of_attribute", 1)))
        siblings = [
            a for a in target[0].sort.attributes.values() if a is not target[0] and a.words == (before,)
        ]
        if siblings and mention.is_sure:  # "population density"
            yield Tag(start - 1, end, "attribute", target[0].sort, target, (*features, ("idle_modifier", 1)))
        is_time, is_number = target[0].is_time, target[0].field.type == "number"
        head = lexicon.singular(heard.question[end])
        if (is_time and head in ("year", "date", "time")) or (
            (head in HEADS and not is_time and is_number == (head not in ("address", "code", "name")))
            or head == "number"
        ):
            yield Tag(start, end + 1, "attribute", target[0].sort, target, (*features, ("idle_head", 1)))


def _follows_determiner(heard: Hearing, i: int) -> bool:
    before = heard.question[i - 1]
    return (
        before in DETERMINERS - {"that"}
        or before in ("'s", "most", "many", "of", "no", "each")
        or before.isdigit()
    )


def _verbs(heard: Hearing, mention: Mention, link: Link) -> Found:
    question, (start, end) = heard.question, mention[:2]
    verbness = max(lexicon.verbness(question[i]) for i in range(start, end))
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
        and before in BE | {"most", "least"}
        and question[start] not in link.words
        and link.head is link.tail
    )
    is_passive = ("by" in particles and not question[start].endswith("s")) or is_agentless
    is_turned = (
        "converse" in mention.ties
        or bool(particles & AWAY and TOWARDS & {*link.words})
        or bool(particles & TOWARDS and AWAY & {*link.words})
    )
    head_is_subject = link.head_is_agent != (is_passive != is_turned)
    features: Features = (
        *(
            (f"verb_{name}" if name in ("doubt", "missing") else name, value)
            for name, value in mention.features
        ),
        ("noun_as_verb", 1 - verbness),
        ("verb_after_determiner", float(_follows_determiner(heard, start))),
        ("converse_between_sorts", float("converse" in mention.ties and link.head is not link.tail)),
    )
    usual, other = (link.forward, link.backward) if head_is_subject else (link.backward, link.forward)
    yield Tag(start, end, "verb", usual[0].source, usual, features)
    if link.head is not link.tail:
        yield Tag(start, end, "verb", other[0].source, other, (*features, ("verb_other_voice", 1)))


def _roles(heard: Hearing, mention: Mention, link: Link) -> Found:
    question, (start, end) = heard.question, mention[:2]
    noun, plural = lexicon.singular(question[end - 1]), lexicon.is_plural(question[end - 1])
    is_agent = noun in AGENTS or bool(re.search("(er|or|ent|ant|ist)$", noun) and not noun.endswith("ment"))
    is_agent = is_agent or not link.is_verb or lexicon.categories(noun)[:1] == ["person"]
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
        if link.head is not link.tail:
            yield Tag(
                start,
                end,
                "role",
                other[0].source,
                Noun(plural, None, other),
                (*features, ("role_other_end", 1)),
            )
    if link.relation.fields:
        yield Tag(
            start,
            end,
            "thing",
            link.forward[0].target,
            Noun(plural),
            (*features, (f"edge_as_thing:{is_agent and link.is_verb}", 1)),
        )
