"""The one exception that users are meant to read."""


class LessonError(ValueError):
    """Bad input. The message names the cause and, where there is one, the remedy."""


def quoted(text: str, limit: int = 60) -> str:
    """Someone's text, shortened to fit in a message."""
    return f"“{text if len(text) <= limit else text[:limit] + '…'}”"
