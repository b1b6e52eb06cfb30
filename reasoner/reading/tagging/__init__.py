"""From words to a lattice of tags: all that each span of a question could mean on this graph."""
