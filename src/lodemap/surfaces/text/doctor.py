"""What `doctor` found."""

from collections.abc import Iterator

from lodemap.surfaces.install.doctor import Diagnosis


def doctor(answer: Diagnosis) -> Iterator[str]:
    for check in answer.results:
        yield f"{check.status:<6}{check.subject}: {check.detail}"
        if check.remedy:
            yield f"      {check.remedy}"
