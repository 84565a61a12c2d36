"""The one error that users are meant to see."""

from engine.messages import message


class InputError(ValueError):
    """Input that cannot be used. The message is one line naming the cause and the remedy.

    Given `values`, the text is a template for them, as in `engine.messages.message`. Any error
    that a page can show is raised so, or with a literal, and never with an f-string.
    """

    def __init__(self, text: str, /, **values: object) -> None:
        super().__init__(message(text, **values) if values else text)
