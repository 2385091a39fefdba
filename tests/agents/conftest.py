import pytest

CLIENT_VARIABLES = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "PI_CODING_AGENT_DIR", "XDG_CONFIG_HOME")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, move_home):
    """A scratch home folder, so that no test meets the user's own agents."""
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    move_home(folder)
    for variable in CLIENT_VARIABLES:
        monkeypatch.delenv(variable, raising=False)
    return folder
