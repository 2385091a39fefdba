"""Android Jetpack. The stub beside this module declares Compose's state and the lifecycle's `LiveData`."""

from typing import Final

from lodemap.frameworks.framework import Framework, Trigger

TRIGGER: Final = Trigger(
    "Android Jetpack",
    imports=("androidx.compose.runtime", "androidx.compose.foundation.lazy", "androidx.lifecycle"),
    dependency=r"androidx\..*",
)


class Android(Framework):
    stubs = dict.fromkeys(TRIGGER.imports, "<jvm>/android.kt")
