"""Expo Router."""

from typing import Final

from lodemap.frameworks.framework import Framework, Trigger

TRIGGER: Final = Trigger("Expo Router", imports=("expo-router",), dependency="expo-router")


class ExpoRouter(Framework):
    loaded_files = (r"(src/)?app/.*",)
