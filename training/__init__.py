"""The commands that rebuild `resources/`. Not installed."""
