"""Where a place is: links to gazetteers, typed positions, and the outlines of the map."""
