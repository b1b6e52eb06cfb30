from concurrent.futures import ThreadPoolExecutor

from kgstore.registry.declined import MAX_CHARACTERS, Declined


def decline(log, *questions):
    log.add([(question, "not_understood", "Why.") for question in questions])


def counts(log, **options):
    return [(entry.question, entry.times) for entry in log.most(10, **options)]


def test_spellings_of_one_question_count_together(registry):
    log = registry.declined
    decline(log, "Who is VIP?", "what sells", "who  is vip")
    decline(log, "who is VIP")
    assert counts(log) == [("who is VIP", 3), ("what sells", 1)]
    assert counts(log, but=["WHO IS VIP?"]) == [("what sells", 1)]
    log.remove(["What sells?"])
    assert log.clear() == 1
    assert counts(log) == []


def test_the_log_is_bounded_and_keeps_what_was_asked_last(registry):
    log = Declined(registry.engine, capacity=3)
    decline(log, *(f"question {i}" for i in range(50)))
    decline(log, "\0" + "a" * 5000)
    assert len(counts(log)) == 3
    assert len(counts(log)[0][0]) == MAX_CHARACTERS


def test_no_count_is_lost_between_threads(registry):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda order: decline(registry.declined, *order), ["ab", "ba"] * 10))
    assert sorted(counts(registry.declined)) == [("a", 20), ("b", 20)]
