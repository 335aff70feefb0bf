"""The commands on the window as a whole: its appearance, and help."""
