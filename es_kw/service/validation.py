"""Checks on a request's parameters and body. Nothing is ignored, and each fault is named."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar
from urllib.parse import parse_qsl

from pydantic import BaseModel, ValidationError

from es_kw.errors import EsKwError
from es_kw.index.source import Number

Model = TypeVar("Model", bound=BaseModel)

MAX_DEPTH = 200
_FAULTS_TOLD = 4
_SURROGATE = re.compile("[\ud800-\udfff]")
_TOO_DEEP = f"body: the JSON is nested more than {MAX_DEPTH} levels deep."


class InvalidRequestError(EsKwError):
    """The request is malformed. The message starts with the place of the fault."""


def check_parameters(query: bytes, known: Collection[str], repeatable: Collection[str]) -> None:
    seen = set()
    text = query.decode(errors="surrogateescape")
    for name, value in parse_qsl(text, keep_blank_values=True, errors="surrogateescape"):
        if name not in known:
            takes = ", ".join(known) or "none"
            fault = f"unknown parameter; this call takes {takes}"
        elif name in seen and name not in repeatable:
            fault = "given more than once"
        elif _SURROGATE.search(value):
            fault = "not valid UTF-8"
        else:
            seen.add(name)
            continue
        raise InvalidRequestError(_told(("query", name), fault))


def json_object(body: bytes, *, spelled_numbers: bool = False) -> dict[str, Any]:
    """With `spelled_numbers`, numbers stay as they are written, as a document's hash needs."""
    number = Number if spelled_numbers else None
    try:
        value = json.loads(body, parse_float=number, parse_int=number)
    except RecursionError as error:
        raise InvalidRequestError(_TOO_DEEP) from error
    except ValueError as error:
        raise InvalidRequestError(f"body: not valid JSON: {error}.") from error
    if not isinstance(value, dict):
        raise InvalidRequestError("body: it must be a JSON object.")
    _check_value(value, ["body"])
    return value


def validated(model: type[Model], body: Mapping[str, Any]) -> Model:
    try:
        return model.model_validate(body)
    except ValidationError as error:
        faults = error.errors(include_input=False, include_url=False)
        raise InvalidRequestError(described(faults, "body")) from error


def described(faults: Iterable[Mapping[str, Any]], *within: str) -> str:
    """Pydantic's first few faults, without the input, which may be large."""
    # A misspelt name also leaves a field missing, and the name is the better clue.
    first = sorted(faults, key=lambda fault: fault["type"] != "extra_forbidden")[:_FAULTS_TOLD]
    return " ".join(
        _told(
            (*within, *fault["loc"]),
            "unknown field" if fault["type"] == "extra_forbidden" else fault["msg"],
        )
        for fault in first
    )


def _check_value(value: object, place: list[str | int]) -> None:
    if isinstance(value, str):
        if not value.isascii() and (found := _SURROGATE.search(value)):
            fault = f"\\u{ord(found[0]):x} is a lone surrogate, half of a character"
            raise InvalidRequestError(_told(place, fault))
    elif isinstance(value, dict | list):
        if len(place) > MAX_DEPTH:
            raise InvalidRequestError(_TOO_DEEP)
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            place.append(step)
            _check_value(step, place)
            _check_value(child, place)
            place.pop()


def _told(place: Iterable[object], fault: str) -> str:
    return f"{'.'.join(map(str, place)):.100}: {fault}."
