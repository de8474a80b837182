"""Compile the kernels while the package is built, so that no first call has to.

With ES_KW_PRECOMPILE=0, or if this fails, each is compiled at its first use instead.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FOLDER = "es_kw/compiled"
NEEDED = {"elastic-transport", "msgspec", "numba", "numpy", "pystemmer", "scipy"}
IS_WANTED = os.environ.get("ES_KW_PRECOMPILE") != "0"


class Precompile(BuildHookInterface):
    def dependencies(self) -> list[str]:
        required = self.metadata.core.dependencies if IS_WANTED else []
        return [one for one in required if re.match(r"[\w-]+", one)[0] in NEEDED]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if not IS_WANTED:
            return
        if version == "editable":
            folder = Path(self.root, FOLDER)
            shutil.rmtree(folder, ignore_errors=True)
        else:
            folder = Path(self._scratch.name)
            build_data["force_include"][str(folder)] = FOLDER
        environment = os.environ | {"ES_KW_COMPILE_TO": str(folder)}
        command = [sys.executable, "-B", "-m", "es_kw.warm_up"]
        if subprocess.run(command, cwd=self.root, env=environment).returncode:
            self.app.display_warning("The kernels will be compiled at their first use.")

    def finalize(self, *_: object) -> None:
        self._scratch.cleanup()
