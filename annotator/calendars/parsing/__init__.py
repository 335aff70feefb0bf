"""From the tokens of a date to its parts, with every word accounted for."""
