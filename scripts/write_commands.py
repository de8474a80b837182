"""Rewrite the reference in docs/commands.md from the commands' own help."""

from pathlib import Path

import click

from es_kw.cli.main import COMMANDS, main

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
MARK = "<!-- From here on, written by scripts/write_commands.py. -->\n"


def reference() -> str:
    root = click.Context(main, info_name="es-kw", terminal_width=100, **main.context_settings)
    sections = []
    for name in COMMANDS:
        command = main.get_command(root, name)
        text = command.get_help(click.Context(command, root, name))
        sections.append(f"\n## es-kw {name}\n\n```text\n{text}\n```\n")
    return "".join(sections)


if __name__ == "__main__":
    introduction = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    PAGE.write_text(introduction + MARK + reference(), encoding="utf-8")
