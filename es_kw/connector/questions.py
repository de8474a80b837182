"""What only the user can answer."""

from es_kw.errors import UsageError


class QuestionError(UsageError):
    """Raised before any write. At a terminal the question is asked; elsewhere `how` tells how."""

    def __init__(self, question: str, how: str = "") -> None:
        super().__init__(f"{question} {how}")
        self.question = question


class UnknownVersioningError(QuestionError):
    """Only the user knows. `versioning=` is the answer."""


class UnconfirmedError(QuestionError):
    """The run would rewrite every document. `yes=True` is the answer."""
