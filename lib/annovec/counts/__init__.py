"""From a corpus to co-occurrence rows or a graph."""
