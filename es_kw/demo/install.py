"""Fetching OpenSearch and its JDK from conda-forge, once."""

import asyncio
import fcntl
import os
import shutil
from pathlib import Path

from es_kw.errors import EsKwError

_JDK = "openjdk=21"


def cache_dir() -> Path:
    if chosen := os.environ.get("ES_KW_CACHE_DIR"):
        return Path(chosen).resolve()
    if os.geteuid() == 0:  # The server then runs as nobody, who cannot read root's home.
        return Path("/var/cache/es-kw")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "es-kw"


def installed_opensearch(version: str) -> Path:
    """The conda prefix that holds this version. Of several callers, one installs; the rest wait."""
    prefix = cache_dir() / f"opensearch-{version}"
    finished = prefix / "installed"
    if finished.exists():
        return prefix
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with (prefix.parent / "install.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not finished.exists():
                shutil.rmtree(prefix, ignore_errors=True)
                asyncio.run(_install(version, prefix))
                for folder in ("plugins", "logs"):
                    (prefix / "libexec/opensearch" / folder).mkdir(exist_ok=True)
                finished.touch()
    except OSError as error:
        raise EsKwError(
            f"Cannot install OpenSearch in {prefix.parent}: {error.strerror}. "
            "Set ES_KW_CACHE_DIR to a writable folder with 2 GB free."
        ) from error
    return prefix


async def _install(version: str, prefix: Path) -> None:
    import rattler

    try:
        records = await rattler.solve(
            ["conda-forge"],
            [f"opensearch={version}", _JDK],
            gateway=rattler.Gateway(cache_dir=prefix.parent / "repodata"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            records,
            prefix,
            cache_dir=prefix.parent / "packages",
            execute_link_scripts=False,
            show_progress=False,
        )
    except Exception as error:  # rattler's errors have no base class of their own.
        raise EsKwError(
            f"Cannot fetch OpenSearch {version} from conda-forge: {error}\n"
            "Check the network and the disk space, and run this again."
        ) from error
