"""A shell's completion script."""

from lodemap.surfaces.cli.completion import Script


def completion(answer: Script) -> list[str]:
    return answer.script.splitlines()
