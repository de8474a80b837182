"""A document's `_source` as the application sent it, down to the spelling of its numbers."""

import json
import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Any

import msgspec

from es_kw.errors import EsKwError
from es_kw.fields import Definition, mapped_fields

_STRING_OR_BRACKET = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"|([\[{])|([\]}])')
# The cluster keeps comments, a byte order mark and half a surrogate pair; a JSON parser does not.
_LENIENT = _STRING_OR_BRACKET.pattern + rb"|(\xef\xbb\xbf|/\*.*?\*/|//.*?(?=%b))"
_IN_SOURCE = re.compile(_LENIENT % rb"[\r\n]", re.DOTALL)
# A comment after the source may have no line end. It stops where the hit goes on.
_AROUND_SOURCE = re.compile(_LENIENT % rb'[\r\n]|,"sort":\[', re.DOTALL)
_ESCAPES = re.compile(rb"(?i)\\ud[89ab]..\\ud[c-f]..|\\(ud[89a-f]..)|\\.")
_HIDDEN_BACKSLASH = b"\xff"  # No UTF-8 text holds this byte.
MAX_DEPTH = 100  # The cluster takes 1,000 levels, which is more than Python's stack does.
_SOURCE_DEPTH = 5  # In a search answer: {"hits": {"hits": [{"_source": {
_LEADING_COMMA = re.compile(r"\A(\s*),")
_BETWEEN_TOKENS = re.compile(r"[\s,:]*")
# These index a number's value. Any other type may index its spelling.
_BY_VALUE = re.compile(
    r"(byte|short|integer|long|double|float|half_float|scaled_float)(_range)?"
    r"|\w+_(vectors?|point|shape)|point|shape|rank_features?|histogram"
)


class UnreadableSourceError(EsKwError, ValueError):
    """One document's source cannot be worked on."""


class Number(str):
    """A JSON number, as it is spelled."""

    __slots__ = ()


_parser = json.JSONDecoder(parse_float=Number, parse_int=Number)


def as_strict_json(answer: bytes) -> bytes:
    """A search answer in a form that msgspec reads. `source_text` gives each string back."""

    def hide(escape: re.Match[bytes]) -> bytes:
        return _HIDDEN_BACKSLASH + escape[1] if escape[1] else escape[0]

    parts: list[bytes] = []
    at = depth = 0
    while token := (_IN_SOURCE if depth >= _SOURCE_DEPTH else _AROUND_SOURCE).search(answer, at):
        opens, closes, is_ignored = map(bool, token.groups())
        parts += answer[at : token.start()], b" " if is_ignored else _ESCAPES.sub(hide, token[0])
        at, depth = token.end(), depth + opens - closes
    return b"".join([*parts, answer[at:]])


def without_deep_sources(answer: bytes) -> bytes:
    """A search answer with null for each source that is nested more than MAX_DEPTH deep."""
    parts, kept_from = [], 0
    depth = deepest = start = 0
    for token in _STRING_OR_BRACKET.finditer(answer):
        if token[1]:
            depth += 1
            deepest = max(deepest, depth)
            if depth == _SOURCE_DEPTH:
                start, deepest = token.start(), depth
        elif token[2]:
            if depth == _SOURCE_DEPTH and deepest - depth >= MAX_DEPTH:
                parts += [answer[kept_from:start], b"null"]
                kept_from = token.end()
            depth -= 1
    return b"".join([*parts, answer[kept_from:]])


def source_text(raw: msgspec.Raw | bytes) -> str:
    return bytes(raw).replace(_HIDDEN_BACKSLASH, b"\\").decode(errors="surrogatepass")


def parse(raw: msgspec.Raw | bytes) -> dict[str, Any]:
    try:
        source: dict[str, Any] | None = _parser.raw_decode(source_text(raw))[0]
    except RecursionError:
        source = None
    except ValueError as error:
        raise UnreadableSourceError(f"Its _source cannot be read: {error}.") from error
    if source is None:
        raise _too_deep()
    return source


def _too_deep() -> UnreadableSourceError:
    return UnreadableSourceError(f"Its _source is nested more than {MAX_DEPTH} levels deep.")


def has_room_for(source: Mapping[str, Any], field: str) -> bool:
    """Whether each parent of the field is one object or absent, so that nothing is wiped."""
    parent, dot, rest = field.partition(".")
    if not dot or (inside := source.get(parent)) is None:
        return True
    return isinstance(inside, Mapping) and has_room_for(inside, rest)


def nested(values: Mapping[str, object]) -> dict[str, Any]:
    """The values with each dotted name as objects: {"m.kw": 1} gives {"m": {"kw": 1}}."""
    return merged({}, values)


def merged(
    source: Mapping[str, Any], values: Mapping[str, object], dropped: Collection[str] = ()
) -> dict[str, Any]:
    """A copy of the source with these fields set, and those taken out."""
    result = {key: value for key, value in source.items() if key not in {*values, *dropped}}
    for field, value in values.items():
        parent, dot, rest = field.partition(".")
        result[parent] = merged(result.get(parent) or {}, {rest: value}) if dot else value
    for parent, _, rest in (field.partition(".") for field in dropped):
        if isinstance(result.get(parent), Mapping):
            result[parent] = merged(result[parent], {}, [rest])
    return result


def splice(
    raw: msgspec.Raw | bytes, values: Mapping[str, object], dropped: Collection[str] = ()
) -> bytes:
    """`merged` for JSON. Every byte of the other fields stays, and the white space around them."""
    return _spliced(source_text(raw), values, dropped).encode(errors="surrogatepass")


def appended(raw: msgspec.Raw, values: Mapping[str, object]) -> bytes:
    """A quicker `splice`, for top-level fields that are new to a source that is not empty."""
    opening = bytes(raw).replace(_HIDDEN_BACKSLASH, b"\\")[:-1]
    return opening + b"," + msgspec.json.encode(values)[1:]


def _spliced(text: str, values: Mapping[str, object], dropped: Collection[str]) -> str:
    kept, unplaced, position = [], dict(values), 1
    while text[start := _next_token(text, position)] != "}":
        key, end = _parser.raw_decode(text, start)
        value_start = _next_token(text, end)
        value, end = _parser.raw_decode(text, value_start)
        inner = {rest: unplaced.pop(f"{key}.{rest}") for rest in _under(key, [*unplaced])}
        inner_dropped = _under(key, dropped) if isinstance(value, dict) else []
        if inner or inner_dropped:
            inside = "{}" if value is None else text[value_start:end]
            kept.append(text[position:value_start] + _spliced(inside, inner, inner_dropped))
        elif key not in values and key not in dropped:
            kept.append(text[position:end])
        position = end
    members = _LEADING_COMMA.sub(r"\1", "".join(kept))
    added = msgspec.json.encode(nested(unplaced)).decode()[1:-1]
    return "{" + members + text[position:start] + "," * bool(members and added) + added + "}"


def _under(key: str, fields: Collection[str]) -> list[str]:
    """The rest of each dotted name that starts with the key."""
    return [
        rest for parent, dot, rest in (f.partition(".") for f in fields) if dot and parent == key
    ]


def one_line(json_text: bytes) -> bytes:
    """For a bulk request. JSON has line breaks only between its tokens."""
    return json_text.replace(b"\n", b" ").replace(b"\r", b" ")


def _next_token(text: str, position: int) -> int:
    gap = _BETWEEN_TOKENS.match(text, position)
    return gap.end() if gap else position


class NumberCheck:
    """Finds what an update would alter: it reads each decimal as a double and prints it again."""

    def __init__(self, mapping: Definition) -> None:
        self._fields: dict[str, Definition] = {"": mapping, **dict(mapped_fields(mapping))}

    def first_altered(self, value: object, path: str = "", depth: int = 1) -> str | None:
        """A number in `value` that would change in value or as a term, with its field."""
        if isinstance(value, Number):
            respelled = respell(value)
            if respelled != value and (
                _exact(respelled) != _exact(value) or self._indexes_spelling(path)
            ):
                return f"the number {value:.40} in '{path}'"
        elif depth > MAX_DEPTH and isinstance(value, dict | list):
            raise _too_deep()
        elif isinstance(value, dict):
            for key, child in value.items():
                if type(child) is not str and (
                    found := self.first_altered(child, f"{path}.{key}" if path else key, depth + 1)
                ):
                    return found
        elif isinstance(value, list):
            for child in value:
                if type(child) is not str and (found := self.first_altered(child, path, depth + 1)):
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
