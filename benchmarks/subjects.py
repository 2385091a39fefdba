"""What is asked of each project, as command lines that all three interfaces are driven from."""

from typing import NamedTuple

from benchmarks.corpora import CORPORA, Corpus


class Subject(NamedTuple):
    corpus: Corpus
    function: str
    caller: str  # reaches `function` in a few calls
    base: str
    derived: str
    file: str  # defines `function`
    statement: str  # occurs once in `file`, inside a body, so that `addition` can go before it
    addition: str
    comment: str
    words: str
    pattern: str  # a tree-sitter query


SUBJECTS = {
    "hyper": Subject(
        CORPORA["hyper"],
        function="headers::connection_close",
        caller="Conn::poll_read_head",
        base="Body",
        derived="AddrIncoming",
        file="src/headers.rs",
        statement='connection_has(value, "close")',
        addition="let _ = 0; ",
        comment="//",
        words="close idle connections after a timeout",
        pattern="(unsafe_block) @block",
    ),
    "collections": Subject(
        CORPORA["collections"],
        function="IteratorUtils.size",
        caller="CollectionUtils.size",
        base="Bag",
        derived="LRUMap",
        file="src/main/java/org/apache/commons/collections4/IteratorUtils.java",
        statement="int size = 0;",
        addition="assert true; ",
        comment="//",
        words="evict the least recently used entry",
        pattern="(synchronized_statement) @statement",
    ),
    "healthchecks": Subject(
        CORPORA["healthchecks"],
        function="Check.create_flip",
        caller="hc.api.views.ping",
        base="HttpTransport",
        derived="Slackalike",
        file="hc/api/models.py",
        statement="flip = Flip(owner=self)",
        addition="pass; ",
        comment="#",
        words="send an alert when a check goes down",
        pattern="(with_statement) @statement",
    ),
    "django": Subject(
        CORPORA["django"],
        function="smart_split",
        caller="Parser.parse",
        base="BaseCache",
        derived="UpdateView",
        file="django/utils/text.py",
        statement="yield bit[0]",
        addition="pass; ",
        comment="#",
        words="hash a password with a salt",
        pattern="(global_statement) @statement",
    ),
}

# In this order, so the first run of one may profit from those before it. `inputs` is a folder inside the project.
QUESTIONS = (
    "index",
    "index-file {file}",
    "status",
    "projects",
    "config",
    "files",
    "def {function}",
    "source {function}",
    "outline {file}",
    "callers {function}",
    "callees {caller}",
    "refs {base}",
    "mentions {function}",
    "rename {function} renamed_anew",
    "implementers {base}",
    "supertypes {derived}",
    "explore {function}",
    "grep timeout",
    "match '{pattern}'",
    "search '{words}'",
    "context '{words}'",
    "impact {function}",
    "trace {caller} {function}",
    "changes",
    "check",
    "map",
    "tour",
    "routes",
    "cycles",
    "architecture",
    "unused",
    "query 'SELECT count(*) FROM links'",
    "view",
    "remember 'Keep it quick.' --about {function}",
    "recall quick",
    "export memories",
    "forget {memory}",
    "import memories {inputs}/memories.json",
    "migrate --from {inputs}",
    "cache put 'Where is it?' 'In {file}.' --cites {file}",
    "cache get 'Where is it?'",
    "export calls",
    "export scip --output {inputs}/index.scip",
    "import scip {inputs}/index.scip",
)
ASKED_ONCE = ("forget", "export calls", "export scip", "import scip")
NOT_ASKED = ("watch",)  # it never ends; its work is the cost of a save
