"""The one kind of failure that users are meant to see."""


class AnnotatorError(Exception):
    """An expected failure. Its message is one sentence: the file or value, the cause, and what to do."""
