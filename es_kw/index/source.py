"""A document's `_source` as the application sent it, down to the spelling of its numbers."""

import json
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import msgspec

from es_kw.index.fields import Definition, mapped_fields

# The cluster keeps comments, a byte order mark and half a surrogate pair; a JSON parser does not.
_LENIENCIES = re.compile(
    rb'("[^"\\]*+(?:\\.[^"\\]*+)*+")|\xef\xbb\xbf|/\*.*?\*/'
    rb'|//.*?(?=[\r\n]|,"sort":\[)',  # After the source, a comment ends where the hit goes on.
    re.DOTALL,
)
_ESCAPES = re.compile(rb"(?i)\\ud[89ab]..\\ud[c-f]..|\\(ud[89a-f]..)|\\.")
_HIDDEN_BACKSLASH = b"\xff"  # No UTF-8 text holds this byte.
_BETWEEN_TOKENS = re.compile(r"[\s,:]*")
# These index a number's value. Any other type may index its spelling.
_BY_VALUE = re.compile(
    r"(byte|short|integer|long|double|float|half_float|scaled_float)(_range)?"
    r"|\w+_(vectors?|point|shape)|point|shape|rank_features?|histogram"
)


class Number(str):
    """A JSON number, as it is spelled."""

    __slots__ = ()


_parser = json.JSONDecoder(parse_float=Number, parse_int=Number)


def as_strict_json(answer: bytes) -> bytes:
    """A search answer in a form that msgspec reads. `text_of` gives each string back."""

    def hide(escape: re.Match[bytes]) -> bytes:
        return _HIDDEN_BACKSLASH + escape[1] if escape[1] else escape[0]

    return _LENIENCIES.sub(lambda found: _ESCAPES.sub(hide, found[1] or b" "), answer)


def text_of(raw: msgspec.Raw | bytes) -> str:
    return bytes(raw).replace(_HIDDEN_BACKSLASH, b"\\").decode(errors="surrogatepass")


def parse(raw: msgspec.Raw | bytes) -> dict[str, Any]:
    source: dict[str, Any] = _parser.raw_decode(text_of(raw))[0]
    return source


def splice(raw: msgspec.Raw | bytes, values: Mapping[str, object]) -> bytes:
    """The source on one line, with these top-level fields set and every other one untouched."""
    text = text_of(raw)
    kept, position = [], 1
    while text[start := _next_token(text, position)] != "}":
        key, end = _parser.raw_decode(text, start)
        _, end = _parser.raw_decode(text, _next_token(text, end))
        if key not in values:
            kept.append(text[position:end])
        position = end
    others = "".join(kept).lstrip(", \t\r\n").replace("\n", " ").replace("\r", " ")
    opening = "{" + others + "," if others else "{"
    return opening.encode(errors="surrogatepass") + msgspec.json.encode(values)[1:]


def _next_token(text: str, position: int) -> int:
    gap = _BETWEEN_TOKENS.match(text, position)
    return gap.end() if gap else position


class NumberCheck:
    """Finds what an update would alter: it reads each decimal as a double and prints it again."""

    def __init__(self, mapping: Definition) -> None:
        self._fields: dict[str, Definition] = {"": mapping, **dict(mapped_fields(mapping))}

    def first_altered(self, value: object, path: str = "") -> str | None:
        """A number in `value` that would change in value or as a term, with its field."""
        if isinstance(value, Number):
            respelled = respell(value)
            if respelled != value and (
                _exact(respelled) != _exact(value) or self._indexes_spelling(path)
            ):
                return f"the number {value:.40} in '{path}'"
        elif isinstance(value, dict):
            for key, child in value.items():
                if type(child) is not str and (
                    found := self.first_altered(child, f"{path}.{key}" if path else key)
                ):
                    return found
        elif isinstance(value, list):
            for child in value:
                if type(child) is not str and (found := self.first_altered(child, path)):
                    return found
        return None

    def _indexes_spelling(self, path: str) -> bool:
        while path not in self._fields:
            path = path.rpartition(".")[0]
        field = self._fields[path]
        if field.get("type", "object") not in ("object", "nested"):
            copied = "fields" in field or "copy_to" in field
            return copied or not _BY_VALUE.fullmatch(field["type"])
        # Not mapped when the mapping was read. If it can have been since, assume the worst.
        while path and "dynamic" not in field and field.get("enabled") is not False:
            path = path.rpartition(".")[0]
            field = self._fields.get(path, {})
        return field.get("enabled") is not False and str(field.get("dynamic")).lower() != "false"


def respell(number: str) -> str:
    """A number as Java prints it after reading it."""
    if number.lstrip("-").isdigit():
        return "0" if number == "-0" else number
    value = float(number)
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(value)
    shortest = Decimal(repr(value))
    if not shortest.is_finite():
        return str(shortest)
    sign, (first, *rest), _ = shortest.normalize().as_tuple()
    return f"{'-' * sign}{first}.{''.join(map(str, rest)) or 0}E{shortest.adjusted()}"


def _exact(number: str) -> Decimal | None:
    try:
        return Decimal(number)
    except ArithmeticError:  # An exponent of twenty digits.
        return None
