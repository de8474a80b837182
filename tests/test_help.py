import subprocess
import sys

from es_kw.cli.main import COMMANDS


def test_help_lists_every_command_and_imports_none():
    command = [sys.executable, "-X", "importtime", "-m", "es_kw", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    listed = run.stdout.partition("Commands:\n")[2].splitlines()
    assert [line.split()[0] for line in listed] == list(COMMANDS)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "click" in imported
    assert imported.isdisjoint({"msgspec", "numpy", "es_kw.options"})
