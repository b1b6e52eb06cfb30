"""From a typed query to an answer set: search, refine, select."""
