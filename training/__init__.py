"""The commands that rebuild `resources/`, one for each of its folders. Not installed: see README.md."""
