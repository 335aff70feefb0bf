"""When a volume was printed."""
