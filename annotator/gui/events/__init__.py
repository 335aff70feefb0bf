"""Events on a timeline."""
