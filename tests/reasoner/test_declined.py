from serving import CONFIG, DECLINED, GRAPH, QUESTION

from reasoner import Reasoner


def test_declined_questions_are_logged_only_on_request_and_until_taught(home, database, cli):
    database.execute(GRAPH)
    (home / "reasoner.toml").write_text(CONFIG)
    with Reasoner(home) as unlogged, Reasoner(home, question_log=True) as logged:
        unlogged.ask(DECLINED)
        assert "REASONER_QUESTION_LOG" in cli("declined").out
        logged.ask_many([DECLINED, QUESTION, "what is the weather?", DECLINED.upper()])
        listed = [(line["question"].lower(), line["times"]) for line in cli("declined", "--json").lines]
        assert listed == [(DECLINED.lower(), 2), ("what is the weather?", 1)]

        logged.teach(DECLINED, query=logged.ask(QUESTION).query)
        assert [line["question"] for line in cli("declined", "--json").lines] == ["what is the weather?"]
        assert logged.ask(DECLINED).status == "answered"  # which takes it out of the log
    assert cli("declined", "--clear", "--json").lines == [{"removed": 1}]
