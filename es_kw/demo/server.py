"""A real, throw-away OpenSearch on loopback, for the demo, the tests and the benchmarks."""

import json
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from es_kw.demo.install import installed_opensearch
from es_kw.errors import EsKwError
from es_kw.index.connect import connect

# Trades peak speed for a quick start; a benchmark should pass only a heap size.
QUICK_START = (
    "-Xms256m -Xmx1g -XX:-AlwaysPreTouch -XX:TieredStopAtLevel=1 -XX:-UseG1GC -XX:+UseSerialGC"
)
START_TIMEOUT_S = 240
STOP_TIMEOUT_S = 30

_SETTINGS = {
    "discovery.type": "single-node",
    "network.host": "127.0.0.1",
    "transport.port": 0,
    "node.portsfile": True,
    "cluster.routing.allocation.disk.threshold_enabled": False,
    # The serial collector lets garbage fill the heap, which would trip this breaker.
    "indices.breaker.total.use_real_memory": False,
}
# Standard input closes however this process ends, SIGKILL included. A watchdog waits for that.
_WITH_WATCHDOG = 'exec 3<&0; (read _ <&3; kill -9 $$; sleep 1; rm -rf "$1") & exec "$0"'


class LocalOpenSearch:
    """A context manager. `stop` and `start` restart the server on the same port and data.

    A setting of None takes one of the usual ones away.
    """

    url: str
    repo_path: Path  # Where a snapshot repository may be put.

    def __init__(
        self,
        version: str = "3.5.0",
        *,
        settings: Mapping[str, object] | None = None,
        java_options: str = QUICK_START,
    ) -> None:
        self.version = version
        chosen = {**_SETTINGS, "http.port": 0, **(settings or {})}
        self._settings = {name: value for name, value in chosen.items() if value is not None}
        self._java_options = java_options
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self._prefix = installed_opensearch(self.version)
        # Root's own TMPDIR may be closed to the account that runs the server.
        parent = "/tmp" if _account() else None
        self._folder = Path(tempfile.mkdtemp(prefix="es-kw-opensearch-", dir=parent))
        self.repo_path = self._folder / "repo"
        try:
            self._lay_out()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        shutil.rmtree(self._folder, ignore_errors=True)

    def start(self) -> None:
        ports_file = self._folder / "logs/http.ports"
        ports_file.unlink(missing_ok=True)
        # JSON is YAML.
        (self._folder / "config/opensearch.yml").write_text(json.dumps(self._settings))
        self._process = self._launch()
        deadline = time.monotonic() + START_TIMEOUT_S
        while not ports_file.exists():
            if self._process.poll() is not None or time.monotonic() > deadline:
                log = (self._folder / "console.log").read_text(errors="replace")
                raise EsKwError(f"OpenSearch did not start. Its log ends:\n{log[-2000:]}")
            time.sleep(0.05)
        address = ports_file.read_text().split()[0]
        self._settings["http.port"] = int(address.rpartition(":")[2])
        self.url = f"http://{address}"
        ready = {"wait_for_status": "yellow", "timeout": "50s"}
        connect(self.url).request("GET", "/_cluster/health", params=ready)

    def stop(self) -> None:
        """Shut down in good order and keep the data."""
        if self._process:
            self._process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(STOP_TIMEOUT_S)
        self.kill()

    def kill(self) -> None:
        """End it as a crash would, and keep the data."""
        if self._process:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.communicate()
            self._process = None

    def _lay_out(self) -> None:
        config = self._folder / "config"
        shutil.copytree(self._prefix / "libexec/opensearch/config", config)
        # The JVM would write its own logs into the install, which is shared and may be read-only.
        jvm_options = config / "jvm.options"
        jvm_options.write_text(jvm_options.read_text().replace("logs/", f"{self._folder}/logs/"))
        for name in ("data", "logs", "repo"):
            (self._folder / name).mkdir()
            self._settings[f"path.{name}"] = str(self._folder / name)
        if account := _account():
            for path in (self._folder, *self._folder.rglob("*")):
                os.chown(path, account["user"], account["group"])

    def _launch(self) -> subprocess.Popen[bytes]:
        program = self._prefix / "libexec/opensearch/bin/opensearch"
        environment = {
            "PATH": os.environ.get("PATH", os.defpath),
            "LC_ALL": "C.UTF-8",
            "OPENSEARCH_JAVA_HOME": str(self._prefix / "lib/jvm"),
            "OPENSEARCH_JAVA_OPTS": self._java_options,
            "OPENSEARCH_PATH_CONF": str(self._folder / "config"),
            "OPENSEARCH_TMPDIR": str(self._folder),
        }
        with (self._folder / "console.log").open("wb") as log:
            return subprocess.Popen(
                ["sh", "-c", _WITH_WATCHDOG, program, self._folder],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                cwd=self._folder,
                env=environment,
                start_new_session=True,
                **_account(),
            )


def _account() -> dict[str, Any]:
    """OpenSearch refuses to run as root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
