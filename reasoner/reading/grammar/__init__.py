"""The grammar: what each kind of tag does to a sketch, once its variable has a place.

A rule yields a sketch for each way to read the tag, with a role that names that way. Roles and features are
all that the ranker sees, so a new rule needs no new scoring code.
"""
