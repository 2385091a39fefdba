"""Lowers C, and hands over the headers that turn out to be C++."""

from lodemap.languages.cfamily.declarations import Declarations
from lodemap.languages.cfamily.repair import Repaired
from lodemap.languages.loading import extract


class C(Declarations):
    def lower_file(self) -> None:
        file = Repaired(self.source, is_cpp=False)
        if file.is_cpp:
            self.facts = extract("cpp", self.source)
        else:
            self.lower_repaired(file)
