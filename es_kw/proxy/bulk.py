"""Finding the documents in a body as it streams by. Joined again, the parts are the body."""

import re

import msgspec

MAX_DOCUMENT_BYTES = 10_000_000  # A larger one is not held in memory, and goes on as it is.
_BLANK_LINES = re.compile(rb"\s*\n")  # The cluster skips them before an action.


class Write(msgspec.Struct, gc=False):
    """A whole document, and where it is going."""

    index: str
    pipeline: str | None
    source: bytes | None  # None if it is too large, and follows as plain bytes.


Part = bytes | Write


class _Metadata(msgspec.Struct):
    index: str | None = msgspec.field(name="_index", default=None)
    pipeline: str | None = None


_decode_action = msgspec.json.Decoder(dict[str, _Metadata]).decode


class DocumentReader:
    """For a body that is one document."""

    def __init__(self, index: str | None, pipeline: str | None) -> None:
        self._next = Write(index, pipeline, None) if index else None
        self._held = bytearray()
        self._overflowing = False

    @property
    def held_bytes(self) -> int:
        return len(self._held)

    def feed(self, chunk: bytes) -> list[Part]:
        if self._overflowing:
            return [chunk]
        self._held += chunk
        if len(self._held) <= MAX_DOCUMENT_BYTES:
            return []
        self._overflowing = True
        return [self._next, self._take()] if self._next else [self._take()]

    def end(self) -> list[Part]:
        if self._next and not self._overflowing:
            return [Write(self._next.index, self._next.pipeline, self._take())]
        return [self._take()]

    def _take(self) -> bytes:
        held, self._held = bytes(self._held), bytearray()
        return held


class BulkReader(DocumentReader):
    """For action lines, each followed by a document, an update or nothing."""

    def __init__(self, index: str | None, pipeline: str | None) -> None:
        super().__init__(None, None)
        self._defaults = _Metadata(index, pipeline)
        self._at_action = True
        self.lost = False  # After a line that it cannot read, it cannot tell what the rest are.

    def feed(self, chunk: bytes) -> list[Part]:
        parts: list[Part] = []
        start = 0
        while not self.lost and (end := chunk.find(b"\n", start)) >= 0:
            parts += super().feed(chunk[start:end])
            if self._at_action:
                self._read_action(self._held)
                parts.append(self._take())
            else:
                parts += super().end()
                self._next, self._at_action = None, True
            self._overflowing = False
            blank = _BLANK_LINES.match(chunk, end) if self._at_action else None
            start = blank.end() if blank else end + 1
            parts.append(chunk[end:start])
        return parts + ([chunk[start:]] if self.lost else super().feed(chunk[start:]))

    def end(self) -> list[Part]:
        return [self._take()]  # The cluster refuses a last line without its newline.

    def _read_action(self, line: bytearray) -> None:
        if not (self._overflowing or line.strip()):
            return
        try:
            [(action, metadata)] = _decode_action(line).items()
        except (ValueError, RecursionError, msgspec.DecodeError):
            self.lost = True
            return
        self._at_action = action == "delete"
        index = metadata.index or self._defaults.index
        if action in ("index", "create") and index:
            self._next = Write(index, metadata.pipeline or self._defaults.pipeline, None)
