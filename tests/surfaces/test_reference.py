from pathlib import Path

import pytest

from lodemap.operations.parameters import parameters, summary
from lodemap.surfaces.cli.arguments import COMMANDS, parser_for
from lodemap.surfaces.cli.reference import REGENERATE, reference
from lodemap.surfaces.mcp.tools import tool_table

DOCS = Path(__file__).parents[2] / "docs"


def test_the_command_reference_is_current():
    assert (DOCS / "commands.md").read_text(encoding="utf-8") == "\n".join(reference()) + "\n", f"Run: {REGENERATE}"


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_every_command_and_argument_has_help(command):
    assert summary(command.load()).endswith(".")
    assert [parameter.name for parameter in parameters(command.load()) if not parameter.help] == []
    assert parser_for(command).format_help().startswith(f"usage: lodemap {command.name}")


def test_the_mcp_page_lists_the_default_tools():
    page = (DOCS / "mcp.md").read_text(encoding="utf-8")
    for tool in tool_table():
        assert f"| `{tool.name}` | {', '.join(f'`{name}`' for name in tool.operations)} |" in page
