"""From a lattice of tags to candidate queries, left to right with a beam."""
