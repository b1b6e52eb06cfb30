"""Write-back from a model that was really trained."""

from planted import written


def test_what_is_written_is_true_and_explained_and_a_rejected_edge_leaves_the_answers(trained, world):
    run = trained.complete()
    edges = written(trained)
    assert run.written == len(edges) > len(world.missing) / 2
    assert len(edges & world.missing) >= 0.99 * len(edges)
    assert all(row.basis.startswith("rehearsal") for row in run.report.relations if row.written)
    (best,) = trained.explain(trained.inferred(relation="written_by")[:1])
    assert "answer" in best["evidence"]
    assert "[" in best["question"]

    def answers():
        return [answer.id for answer in trained.ask(f"who wrote [{best['head']}]").candidates]

    assert answers()[0] == best["tail"]
    trained.reject(best["head"], "written_by", best["tail"])
    assert best["tail"] not in answers()
    assert trained.complete().written == 0
