"""Every error that es-kw raises on purpose. A message names the cause and the fix."""


class EsKwError(Exception):
    """Work failed or was refused."""

    exit_status = 1


class UsageError(EsKwError, ValueError):
    """The call cannot be carried out as written."""

    exit_status = 2


class TooLargeError(EsKwError, ValueError):
    """The input is past a stated limit."""


class StoredFormatError(EsKwError):
    """Something stored in the cluster is in a format that this release does not know."""


class NotEnrichedError(EsKwError):
    """A name has had no reindex, so it has no settings to follow."""

    def __str__(self) -> str:
        return f"'{self.args[0]}' has no es-kw settings. First run: es-kw reindex {self.args[0]}"


class MissingExtraError(EsKwError):
    """An optional part of es-kw is not installed."""

    def __init__(self, extra: str) -> None:
        super().__init__(extra)

    def __str__(self) -> str:
        extra = self.args[0]
        return (
            f"This needs the '{extra}' extra. In the es-kw checkout, run: pip install '.[{extra}]'"
        )
