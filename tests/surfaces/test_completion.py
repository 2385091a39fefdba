import subprocess

import pytest
from support import not_on_windows

ASK = """
eval "$1"; shift
COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMP_LINE="$*"; COMP_POINT=${#COMP_LINE}
read -ra registered < <(complete -p lodemap)
"${registered[-2]}"
printf '%s\\n' "${COMPREPLY[@]}"
"""


@not_on_windows("it needs bash")
@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("lodemap calle", ["callees", "callers"]),
        ("lodemap -C . impa", ["impact"]),
        ("lodemap export c", ["calls"]),
        ("lodemap impact --de", ["--depth"]),
        ("lodemap architecture --format m", ["mermaid"]),
        ("lodemap outline sh", ["shop.py"]),
    ],
)
def test_bash_completes_commands_options_and_paths(make_project, line, offered):
    project = make_project({"shop.py": ""})
    script = project.cli("completion", "bash")
    done = subprocess.run(["bash", "-c", ASK, "", script, *line.split()], cwd=project.root, capture_output=True)
    assert sorted(done.stdout.decode().split()) == offered


@pytest.mark.parametrize(("shell", "opening"), [("zsh", "#compdef lodemap"), ("fish", "complete -c lodemap")])
def test_other_shells_have_a_script(make_project, shell, opening):
    assert opening in make_project().cli("completion", shell)
