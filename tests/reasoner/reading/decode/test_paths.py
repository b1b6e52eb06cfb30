"""What the decoder makes of the routes that a parser proposes."""

import pytest

from kgstore.files.questions import Question
from kgstore.graph import Entity, Triple, value_entity
from kgstore.snapshot import Snapshot
from reasoner.graph.entity_types import EntityTypes
from reasoner.reading.decode.language import Language, Revisits
from reasoner.reading.decode.paths import Decoder
from reasoner.reading.decode.routes import Route

BOOKS = (
    "Emma author Ann, Ulf author Ann, Ulf author Cy, Yew author Cy, "
    "Emma editor Bo, Ulf editor Ann, Yew editor Cy"
)
AUTHOR, WROTE, EDITOR, EDITED = (Route((step,)) for step in range(4))
WORDS = {"author": 0, "write": 0, "wrote": 0, "editor": 1, "edited": 1}


def decoder_of(facts, parsed=(), known=None, labelled=False, entities=(), plain=(), harmless=None):
    graph = Snapshot.of(entities, [Triple(*fact.split()) for fact in facts.split(", ")])
    steps, never = list(range(len(graph.steps))) * labelled, Revisits(False, frozenset())
    words = [*WORDS, "books"]
    language = Language("", 2, words, {}, plain, known or {}, never, 0.01, steps, None, WORDS, harmless or {})
    return Decoder(graph, EntityTypes(graph, graph.triples), language, lambda new: [list(parsed)] * len(new))


def read(decoder, question):
    return decoder.read(decoder.snapshot, [Question(question)])[0]


def path_of(decoded):
    return decoded.query and " ".join(map(str, decoded.query.walks[0].path))


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize(
    "question",
    [
        "which books did [Ann] write",
        "which books has [Ann] been writing? Thanks",  # another form
        "which books did [Ann] pen",  # a synonym
        "what on earth did [Ann] actually write",
        "i need the books that [Ann] wrote",
        "which books did the editor [Ann] write",
        "which two books did [Ann] write",  # and two there are
    ],
)
def test_words_that_narrow_nothing_pass(question, labelled):
    assert path_of(read(decoder_of(BOOKS, [(WROTE, 1.0)], labelled=labelled), question)) == "~author"


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize(
    "question",
    [
        "which books did [Ann] write with Blorp Zorgon",
        "which illustrated books did [Ann] write",
        "which zorbly books are by [Ann]",
        "which cookery books are by [Ann]",
        "which books by [Ann] are famous",
        "which books by [Ann] are for radio",
        "which books did [Ann] secretly write",
        "which books did [Ann] formerly write",
        "which books did [Ann] refuse to write",
        "which books did [Ann] write and translate",
        "which books that [Ann] wrote won prizes",
        "which books that [Ann] edited did she write",  # a relation that the path does not follow
        "which three books did [Ann] write",
        "what is the main book that [Ann] wrote",
        "why did [Ann] write",
        "which books that [Ann] wrote does she own",
        "which books did [Ann] produce",  # a relation that the thesaurus knows, and the graph lacks
        "which books did [Ann] write jointly",
        "which books does [Ann] avoid",
        "which books did [Ann] write in May",
        "which books did [Ann] write in short form",
        "which books are [ann]'s zorbly",  # a name, from someone who uses no capitals
    ],
)
def test_a_word_that_narrows_the_question_is_not_read_past(question, labelled):
    assert read(decoder_of(BOOKS, [(WROTE, 1.0)], labelled=labelled), question).query is None


@pytest.mark.parametrize(
    "question", ["who thought up [Emma]", "who holds [Emma]", "von wem wurde [Emma] denn geschrieben"]
)
def test_only_labelled_questions_vouch_for_a_new_name_of_a_step(question):
    unlabelled, labelled = (decoder_of(BOOKS, [(AUTHOR, 1.0)], labelled=flag) for flag in (False, True))
    assert (path_of(read(unlabelled, question)), path_of(read(labelled, question))) == (None, "author")


def test_two_relations_that_are_joined_are_not_taken_for_a_path():
    assert read(decoder_of(BOOKS, [(Route((1, 2)), 1.0)]), "what has [Ann] edited and written").query is None


def test_the_main_one_is_given_only_where_there_is_no_other():
    decoder = decoder_of(BOOKS, [(AUTHOR, 1.0)])
    paths = [path_of(read(decoder, f"who is the main author of [{book}]")) for book in ("Emma", "Ulf")]
    assert paths == ["author", None]


def test_a_relation_that_is_named_outweighs_the_parser():
    assert path_of(read(decoder_of(BOOKS, [(AUTHOR, 0.8), (EDITOR, 0.2)]), "who edited [Emma]")) == "editor"


def test_a_lone_route_that_does_not_suit_the_topic_is_not_trusted():
    assert read(decoder_of(BOOKS, [(AUTHOR, 1.0)]), "who wrote [Ann]").query is None


def test_a_way_back_needs_a_word_that_asks_for_it():
    decoder = decoder_of(BOOKS, [(Route((1, 0)), 0.7), (WROTE, 0.3)])
    paths = [path_of(read(decoder, text)) for text in ("what did [Ann] write", "who wrote with [Ann]")]
    assert paths == ["~author", "~author author"]


def test_routes_that_give_the_same_answers_are_no_rivals():
    decoder = decoder_of(BOOKS, [(AUTHOR, 0.5), (EDITOR, 0.5)])
    split, agreed = (read(decoder, f"who made [{book}]").confidence for book in ("Emma", "Yew"))
    assert split < 0.5 and agreed > 0.9


def test_a_code_that_one_node_has_names_that_node_or_itself_as_the_path_requires():
    airports = {"a1": ("ATL", "Atlanta"), "a2": ("THE", "Teresina"), "a3": ("PDK", "Atlanta")}
    facts = [
        Triple(id_, key, f"value:{text}")
        for id_, texts in airports.items()
        for key, text in zip(("code", "city"), texts, strict=True)
    ]
    graph = Snapshot.of(
        [value_entity(t) for texts in airports.values() for t in texts], facts, ["code", "city"]
    )
    known = {"which city is [topic] in": Route((0,)), "what has the code [topic]": Route((3,))}
    language = Language("", 1, [], {}, [], known, Revisits(False, frozenset()), 0.3)
    reader = Decoder(graph, EntityTypes(graph, graph.triples), language, lambda wordings: [])
    readings = reader.read(graph, [Question("which city is THE in"), Question("what has the code [THE]")])
    assert [reading.query.walks[0].start for reading in readings] == ["a2", "value:THE"]


def test_a_wording_from_training_does_not_hide_a_second_entity():
    known = {"who plays for [topic] and comes from spain": Route((3,))}
    decoder = decoder_of("Ana plays Rovers, Ana from Spain, Bo plays Rovers", known=known)
    assert read(decoder, "who plays for Rovers and comes from Spain").query is None


def test_a_relation_is_not_turned_round_because_nobody_answers_to_it():
    decoder = decoder_of("Bo author Ana, Cy author Bo", [(AUTHOR, 0.8), (WROTE, 0.2)])
    assert path_of(read(decoder, "who is the author of [Ana]")) == "author"


def test_a_direction_that_only_a_name_vouches_for_is_marked():
    graphs = (BOOKS, "Bo author Ann, Ann author Cy")
    marked = [
        read(decoder_of(facts, [(WROTE, 1.0)]), "what did [Ann] write").may_be_turned for facts in graphs
    ]
    assert marked == [False, True]


def test_a_symbol_after_a_name_makes_it_another():
    decoder = decoder_of(BOOKS, [(AUTHOR, 1.0)])
    assert [path_of(read(decoder, f"who wrote {name}?")) for name in ("Emma", "Emma++")] == ["author", None]


def test_a_question_word_rules_out_answers_of_another_kind():
    def opens(facts):
        decoder = decoder_of(facts, [(AUTHOR, 1.0)])
        return [word for word in ("where", "when") if read(decoder, f"{word} is [Ann] from").query]

    assert (opens("Ann born 1970-01-02"), opens("Ann born Oslo")) == (["when"], ["where"])


@pytest.mark.parametrize(("label", "kept"), [(0, "Book"), (-1, None)])
def test_a_label_that_is_named_is_not_dropped(label, kept):
    entities = [
        Entity("Emma", "Emma", ("Book",)),
        Entity("Ulf", "Ulf", ("Poem",)),
        Entity("Ann", "Ann", ("Poet",)),
    ]
    decoder = decoder_of("Emma author Ann, Ulf author Ann", [(Route((1,), label), 1.0)], None, True, entities)
    query = read(decoder, "which books did [Ann] write").query
    assert query.label == kept if kept else query is None


def passes(question, route=AUTHOR, **given):
    return read(decoder_of(BOOKS, [(route, 1.0)], **given), question).query is not None


def test_a_plain_verb_passes_where_only_a_noun_names_a_labelled_step():
    question = "which author is affiliated with [Emma]"
    assert passes(question, labelled=True) and not passes(question)
    assert not passes("which author oversees [Emma]", labelled=True)
    assert not passes("which author that wrote [Emma] is affiliated", labelled=True)


def test_a_word_that_wordnet_ties_to_a_labelled_relation_stands_for_it():
    question = "which author is the source of [Emma]"
    assert passes(question, labelled=True) and not passes(question)
    assert not passes("who is the source author of [Emma]", labelled=True)


def test_a_word_that_no_dictionary_has_is_no_name_where_names_have_capitals():
    assert passes("who zorbled [Emma]", labelled=True)
    assert not passes("who zorbled [emma]", labelled=True)


def test_a_word_is_harmless_only_beside_the_relation_that_showed_it():
    def paths(question):
        return [passes(question, route, labelled=True, harmless={"legal": [0]}) for route in (AUTHOR, EDITOR)]

    assert paths("who is the legal person behind [Emma]") == [True, False]
    assert paths("who is the Legal person behind [Emma]") == [False, False]


def test_answers_that_show_one_word_for_main_to_be_plain_show_it_of_all():
    question = "who is the principal author of [Ulf]"
    assert passes(question, plain=["main"]) and not passes(question)


def test_a_verb_and_its_noun_are_a_step_each():
    question, short, whole = "the books written by the author of [Emma] have which editor", (0, 3), (0, 1, 2)
    decoder = decoder_of(BOOKS, [(Route(short), 0.8), (Route(whole), 0.2)])
    assert path_of(read(decoder, question)) == "author ~author editor"
    assert not passes(question, Route(short))


@pytest.mark.parametrize(
    ("question", "path"),
    [
        ("the book [Ulf] was written by which author", "author"),
        ("what has the author of [Ulf] written", "author ~author"),
        ("what did [Ulf]'s author write", "author ~author"),
        ("which books share an author with [Ulf]", "author ~author"),
    ],
)
@pytest.mark.parametrize("chance", [0.2, 0.8])
def test_the_words_tell_whether_a_path_ends_by_going_there_and_back(question, path, chance):
    decoder = decoder_of(BOOKS, [(Route((0, 1)), chance), (AUTHOR, 1 - chance)])
    assert path_of(read(decoder, question)) == path


def test_a_name_beside_the_topic_says_which_one_is_meant():
    towns = [Entity(f"t{i}", name) for i, name in enumerate(["Paris", "Paris", "Lyon", "Waco", "Nice"])]
    facts = (
        "t0 in France, t1 in Texas, t2 in France, t3 in Texas, t4 in France, t0 mayor Ann, t1 mayor Bo, "
        "t2 mayor Cy, t2 near t4, t4 near t2"
    )
    decoder = decoder_of(facts, [(Route((2,)), 1.0)], labelled=True, entities=towns)

    def starts(names):
        query = read(decoder, f"who heads {names}").query
        return query and [walk.start for walk in query.walks]

    assert [starts(names) for names in ("Paris, Texas", "paris france", "Paris")] == [["t1"], ["t0"], None]
    others = ("Lyon, Texas", "Lyon, Nice", "Lyon and France", "Lyon France books")
    assert ["t2"] not in map(starts, others)
