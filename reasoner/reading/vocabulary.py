"""The owner's words, tied to the schema."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache

from kgstore.errors import InputError
from reasoner.reading.atlas import Atlas
from reasoner.reading.config import Vocabulary
from reasoner.reading.english import lexicon
from reasoner.reading.english.tables import PARAPHRASES
from reasoner.reading.question import Question
from reasoner.reading.tagging.glossary import Target


def term_synonyms(
    atlas: Atlas, vocabulary: Vocabulary, of_relations: Mapping[str, Sequence[str]]
) -> dict[Target, list[str]]:
    """The configured phrases for each part of the schema, and those that the graph itself gives."""
    targets: dict[str, list[Target]] = defaultdict(list)
    phrases: dict[Target, list[str]] = defaultdict(list)
    for label, sorts in atlas.by_label.items():
        targets[label] += sorts
    for label in atlas.sublabels:
        targets[label].append(label)
    for link in atlas.links:
        targets[link.name].append(link)
        phrases[link] += link.relation.synonyms
    for attribute in atlas.attributes:
        owner = attribute.sort.link.name if attribute.sort.link else attribute.sort.label
        for name in (attribute.key, f"{owner}.{attribute.key}"):
            targets[name].append((attribute,))
        phrases[attribute,] += attribute.field.synonyms
    for name in vocabulary.synonyms:
        if name not in targets:
            near = get_close_matches(name, targets, n=1)
            raise InputError(
                f"[reading.synonyms] names '{name}', which is no label, relation or property of this graph. "
                + (f"Did you mean '{near[0]}'?" if near else "`reasoner schema` lists them.")
            )
    for name, words in (*vocabulary.synonyms.items(), *of_relations.items()):
        for target in targets.get(name, ()):
            phrases[target] += words
    return phrases


def value_synonyms(vocabulary: Vocabulary) -> dict[str, list[str]]:
    """The stored texts that each phrase stands for. A phrase's last word is singular."""
    texts = defaultdict(list)
    for text, phrases in vocabulary.values.items():
        for words in filter(None, (Question(phrase).words for phrase in phrases)):
            texts[" ".join([*words[:-1], lexicon.singular(words[-1])])].append(text)
    return texts


@lru_cache(maxsize=10_000)
def _singulars(text: str) -> tuple[str, ...]:
    return tuple(map(lexicon.singular, Question(text).words))


def with_definitions(text: str, definitions: Mapping[str, str]) -> str:
    """Each defined phrase replaced by its meaning, the longest first. A meaning may use shorter phrases."""
    for phrase in sorted(definitions, key=len, reverse=True):
        wanted = _singulars(phrase)
        if not (wanted and {*wanted} <= {*(words := _singulars(text))}):
            continue
        question = Question(text)
        for i in reversed(range(len(words))):
            span = range(i, i + len(wanted))
            is_name = i in question.quoted or (phrase in PARAPHRASES and any(map(question.is_marked, span)))
            if words[i : span.stop] == wanted and not is_name:
                start, end = question.tokens[i].start, question.tokens[i + len(wanted) - 1].end
                text = text[:start] + re.sub(r"(?i)^an? ", "", definitions[phrase]) + text[end:]
    return text
