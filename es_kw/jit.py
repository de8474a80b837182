"""Compiling with Numba."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from es_kw.machine_code import MachineCode

Function = TypeVar("Function", bound=Callable[..., Any])
Array = NDArray[Any]
Record = Any  # One row of a structured array.

_OPTIONS = {"error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True}


def compiled(function: Function) -> Function:
    """For a function that other compiled code calls, and that neither makes nor returns an array.

    Numba would count references to every array that it is passed, at a third of the total time.
    """
    return cast(Function, numba.njit(_nrt=False, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Like `compiled`, for the body of a hot loop."""
    return cast(Function, numba.njit(_nrt=False, forceinline=True, **_OPTIONS)(function))


def allocating(function: Function) -> Function:
    """For a function that other compiled code calls, and that makes arrays."""
    return cast(Function, numba.njit(_nrt=True, **_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """For a function that Python calls. Its machine code is cached on disk."""
    if numba.config.DISABLE_JIT:
        # Hashes overflow on purpose, and NumPy would warn of each.
        return np.errstate(over="ignore")(function)
    # Numba notices a change in the function's own file only, not in what the function calls.
    function.__qualname__ += f"_{_source_checksum(function.__module__.split('.')[1]):08x}"
    dispatcher = numba.njit(**_OPTIONS)(function)
    dispatcher._cache = MachineCode(function)
    return cast(Function, dispatcher)


@cache
def _source_checksum(layer: str) -> int:
    """Covers the kernel's own package, and the layers that every kernel builds on."""
    package = Path(__file__).parent
    sources = {
        path for part in ("languages", "text", layer) for path in (package / part).glob("*.py")
    }
    sources |= {package / one for one in ("jit.py", "hashing.py", "options.py", "markup/blocks.py")}
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(sources)))
