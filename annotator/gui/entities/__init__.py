"""What the register and the map share: the list of entities, and linking places to a gazetteer."""
