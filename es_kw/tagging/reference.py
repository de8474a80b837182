"""How the options name a model."""

import hashlib
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import msgspec

from es_kw.errors import EsKwError, UsageError

if TYPE_CHECKING:
    from es_kw.tagging.model import Model


class ModelReference(msgspec.Struct, frozen=True, dict=True):
    """It is compared and recorded by its digest alone, and pickled with its content.

    One that was read from a mapping has no content until that is fetched from the cluster.
    """

    sha256: str

    @classmethod
    def to_content(cls, content: bytes) -> Self:
        reference = cls(hashlib.sha256(content).hexdigest())
        vars(reference)["content"] = content
        return reference

    @property
    def content(self) -> bytes | None:
        return vars(self).get("content")

    def __reduce__(self) -> tuple[Any, ...]:
        if self.content is None:
            return ModelReference, (self.sha256,)
        return ModelReference.to_content, (self.content,)

    def __str__(self) -> str:
        return self.sha256[:12]

    def load(self, name: str = "") -> "Model":
        from es_kw.tagging.model import Model  # Imports NumPy.

        if self.content is None:
            raise EsKwError(f"Model {self} is in the cluster. Pass the model, or its file.")
        return Model.from_content(self.content, name or f"Model {self}")


def reference_to(model: object) -> ModelReference | None:
    """For a model or its path. An empty path means no model."""
    from es_kw.tagging.model import Model

    if isinstance(model, Model):
        if "reference" not in vars(model):  # A call of `extract` should not hash it again.
            vars(model)["reference"] = ModelReference.to_content(model.content)
        reference: ModelReference = vars(model)["reference"]
        return reference
    if not isinstance(model, str | PathLike):
        raise UsageError(f"model must be what tune returned, or its path, not {model!r:.60}.")
    if model == "":
        return None
    try:
        found = Path(model).stat()
        return _read(Path(model), (found.st_ino, found.st_size, found.st_ctime_ns))
    except OSError as error:
        raise UsageError(f"Cannot read the model {model}: {error.strerror}.") from error


@lru_cache(maxsize=4)
def _read(path: Path, _version: object) -> ModelReference:
    from es_kw.tagging.model import MAX_BYTES

    with path.open("rb") as file:
        reference = ModelReference.to_content(file.read(MAX_BYTES + 1))
    reference.load(str(path))
    return reference
