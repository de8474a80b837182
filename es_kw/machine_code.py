"""Where a kernel's machine code is kept between processes.

Building the package compiles every kernel into a folder inside it, which is only read from then on.
Code that is not there, or is for another processor, Python or Numba, is compiled at its first use
and goes to Numba's usual cache.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core import caching, config
from numba.core.runtime import rtsys

SHIPPED = Path(__file__).with_name("compiled")
BUILD_VARIABLE = "ES_KW_COMPILE_TO"  # While the package is built: the folder to fill.


class _ShippedLocator(caching._CacheLocator):  # type: ignore[misc]
    @classmethod
    def from_function(cls, *_: object) -> "_ShippedLocator":
        return cls()

    def get_cache_path(self) -> str:
        return os.environ.get(BUILD_VARIABLE) or str(SHIPPED)

    def get_source_stamp(self) -> None:
        """None is needed: a kernel's name holds a checksum of its sources."""

    def get_disambiguator(self) -> str:
        return "shipped"


class _ShippedImpl(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_ShippedLocator,)


class _ShippedCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _ShippedImpl


class MachineCode(caching.NullCache):  # type: ignore[misc]
    """One kernel's cache."""

    def __init__(self, function: Callable[..., Any]) -> None:
        shipped = _ShippedCache(function)
        self._writable = shipped if BUILD_VARIABLE in os.environ else None
        if not self._writable:
            # With neither a writable install nor a writable home, a process compiles for itself.
            with suppress(RuntimeError):
                self._writable = caching.FunctionCache(function)
        # The shipped code has no bounds checks.
        self._readable = [None if config.BOUNDSCHECK else shipped, self._writable]

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first load its whole compiler, which takes longer than all else at a start.
        rtsys.initialize(context)
        caches = filter(None, self._readable)
        return next(filter(None, (one._load_overload(signature, context) for one in caches)), None)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._writable:
            self._writable.save_overload(signature, compiled)
