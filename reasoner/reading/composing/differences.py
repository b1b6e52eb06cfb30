"""The difference between two figures: of two things, two periods, or the two ends of a range."""

from reasoner.reading.composing.sketch import Sketch, changed, is_single


def sides(sketch: Sketch) -> tuple[Sketch, Sketch] | None:
    """A reading for each of the two figures, in the order in which they were said."""
    plain, outputs = sketch._replace(difference=""), sketch.outputs
    is_figure = all(c.function == "count" or (c.attribute and c.attribute.is_quantity) for c in outputs)
    if not is_figure or sketch.groups or sketch.measured or sketch.orders or sketch.exists:
        return None
    if len(outputs) == 2 and outputs[0][:2] == outputs[1][:2] and all(c.function for c in outputs):
        return plain._replace(outputs=outputs[:1]), plain._replace(outputs=outputs[1:])
    choices = [
        (i, n) for i, v in enumerate(sketch.vars) for n, c in enumerate(v.conditions) if c.join == "or"
    ]
    if len(outputs) != 1 or len(choices) != 1:
        return None
    i, n = choices[0]
    conditions = sketch.vars[i].conditions
    if not all(c.filter and not c.negated for c in conditions[n - 1 : n + 1]):
        return None
    first, second = (
        plain._replace(
            vars=changed(
                sketch.vars,
                i,
                conditions=(*conditions[: n - 1], kept._replace(join="and"), *conditions[n + 1 :]),
            )
        )
        for kept in conditions[n - 1 : n + 1]
    )
    is_one = outputs[0].function or all(is_single(side, outputs[0].var) for side in (first, second))
    return (first, second) if is_one else None
