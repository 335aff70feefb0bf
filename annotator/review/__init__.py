"""From decisions to cards."""
