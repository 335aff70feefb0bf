"""Dating one text: the choice of a model, the estimate, and its evidence."""
