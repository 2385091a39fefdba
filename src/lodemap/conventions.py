"""The customs of each language's projects: where programs start, what is public, how tests are laid out.

The catalogue gives each language its entry. Patterns are plain strings, so that importing this costs nothing.
"""

from typing import Final, NamedTuple


class Conventions(NamedTuple):
    # Layout
    folder_is_package: bool = False  # the files directly in a folder are one unit
    file_owns_folder: bool = False  # `a.x` and the folder `a/` beside it are one module
    folder_modules: tuple[str, ...] = ()  # the names of files that stand for their folder
    file_is_component: bool = False  # what the file exports goes by the file's name
    package_module: str = ""  # such a file that is loaded with every module below its folder
    # By path from a package's folder, with `{}` for the folder's name: a pattern whose last group describes it.
    package_docs: tuple[tuple[str, str], ...] = ()
    not_the_program: str = ""  # a pattern that occurs in the paths of build scripts, migrations and test support
    files_are_imported: bool = False  # a file is no part of the program until another imports it
    loaded_files: str = "(?!)"  # a pattern that occurs in the paths, from their package, of files that tools load
    headers: tuple[str, ...] = ()  # the endings of files that are included by others, and not compiled alone
    declaration_files: tuple[str, ...] = ()  # the endings of files that only describe code elsewhere
    directives: tuple[str, ...] = ()  # the starts of comments that change how a file is built

    # Programs
    main_is_free: bool = False  # a function `main` at the top of a file starts a program
    main_is_static: bool = False  # so does a static method `main` or `Main`
    build_scripts: tuple[str, ...] = ()  # the names of files whose `main` only serves the build
    entry_files: tuple[tuple[str, str, str], ...] = ()  # what it is, a pattern for its path, and one for its text

    # What other packages can use
    exports_are_marked: bool = False  # only what has the EXPORTED flag
    internal_folder: str = ""  # nothing below a folder of this name
    library_root: str = ""  # a file of this name makes its package a library

    # What runs without being named
    implicitly_called: str = r"__\w+__"  # a pattern for the methods that the language calls
    called_by_name: tuple[str, ...] = ()  # a runtime, a serialiser or a framework looks for these
    # A pattern for the public methods that libraries call on a class which declares no interface, such as accessors.
    called_by_libraries: str = ""
    settings_modules: str = ""  # a pattern for the paths of files whose constants a framework reads
    platform_constants: str = "(?!)"  # a pattern for the constants that the system's headers and tools read
    interfaces_are_implicit: bool = False  # a type fits a library's interface without naming it
    scans_private_types: bool = False  # libraries look for the heirs of their classes among private types too
    plain_decorators: tuple[str, ...] = ()  # these register nothing anywhere
    plain_bases: tuple[str, ...] = ()  # nothing looks for the heirs of these
    lookups_by_name: tuple[str, ...] = ()  # functions that find a member from a string
    macros_paste_names: bool = False  # `name ## _class` may stand for any name that ends so
    top_level_is_static: bool = False  # no string or reflection can reach what stands at the top of a file

    # What can be deleted
    harmless_calls: str = ""  # a pattern for the calls, written as `a.b.c`, that only make a value
    labels: tuple[str, ...] = ()  # to set one of these members on a definition is not to use it
    numbered_constants: str = ""  # a pattern for the text of a block whose constants get their values by their places

    # What makes a use wrong
    catch_all_members: tuple[str, ...] = ()  # a class with one of these has a member of any name
    decorators_wrap: bool = False  # a decorated function may be called with other arguments than it declares
    compiler_counts_arguments: bool = False  # although the family's rules, which serve untyped code too, do not
    ignores_extra_arguments: bool = False
    abstract_classes_are_marked: bool = True  # by a keyword

    # Tests
    tests_by_folder: bool = False  # in a folder of tests where no file is named as one, any file may be run
    shared_test_setup: tuple[str, ...] = ()  # the names of files that are loaded for all the tests below their folder
    inline_test_modules: tuple[str, ...] = ()  # the names of modules that hold tests inside a production file


_PYTHON: Final = Conventions(
    folder_modules=("__init__.py",),
    package_module="__init__.py",
    package_docs=(("__init__.py", r'\A(?:[ \t]*(?:#.*)?\n)*[ru]?"""((?s:.*?))"""'),),
    not_the_program=r"(^|/)(noxfile\.py|SConstruct|SConscript)$|^setup\.py$",
    declaration_files=(".pyi",),
    entry_files=(
        ("ASGI application", r"(.*/)?asgi\.py", r"(?m)^app(lication)? *="),
        ("WSGI application", r"(.*/)?wsgi\.py", r"(?m)^app(lication)? *="),
        ("run with python -m", r"(.*/)?__main__\.py", ""),
    ),
    files_are_imported=True,
    loaded_files=r"(^|/)(migrations|alembic|versions|scripts|bin)/|(^|/)(conf|sitecustomize|\w+\.conf|\w+file)\.py$",
    called_by_name=("default", "Meta", "Config", "Media"),
    called_by_libraries=r"read(line|lines|into)?|write|flush|close|seek|tell|fileno|isatty|keys|filter|find_spec",
    plain_bases=tuple(
        "object ABC Exception ValueError RuntimeError Enum IntEnum StrEnum str int NamedTuple TypedDict Protocol "
        "Generic BaseModel".split()
    ),
    harmless_calls=r"re\.compile|(logging\.)?getLogger|(datetime\.|pathlib\.)?(timedelta|Path)|TypeVar|Decimal|"
    r"object|frozenset|set|dict|tuple|list|range|int|str|float|_|gettext_lazy|os\.(getenv|environ\.get|path\.\w+)",
    settings_modules=r"(?:^|/)(?:\w*settings\w*|(?:settings|config|conf)/\w+)\.py$",
    plain_decorators=tuple(
        "staticmethod classmethod property cached_property dataclass cache lru_cache contextmanager "
        "abstractmethod override".split()
    ),
    lookups_by_name=("getattr", "hasattr"),
    catch_all_members=("__getattr__",),
    decorators_wrap=True,
    abstract_classes_are_marked=False,
    shared_test_setup=("conftest.py", "__init__.py"),
)
_ECMASCRIPT: Final = Conventions(
    folder_modules=("index.ts", "index.js"),
    not_the_program=r"(^|/)([\w-]+\.config(\.\w+)?\.[cm]?[jt]s|Gruntfile\.js|gulpfile\.js)$",
    declaration_files=(".d.ts",),
    entry_files=(("application", r"([^/]+/){0,2}src/main\.(ts|tsx|js|jsx)", ""),),
    exports_are_marked=True,
    files_are_imported=True,
    loaded_files=r"(^|/)(migrations|seeds|scripts|bin|public)/|\.(stories|story|ios|android|native|web)\.\w+$",
    called_by_name=("default", "toString", "toJSON", "valueOf"),
    labels=("displayName", "propTypes", "defaultProps"),
    called_by_libraries=r"then|handleEvent",
    harmless_calls=r"Symbol(\.for)?|Set|Map|RegExp|Date|Number|String|Object\.(freeze|keys|values|entries)|"
    r"(React\.)?(createContext|forwardRef|memo|lazy)|cva|styled\b.*|(z|v|yup|Z[A-Z]\w*|\w*Schema)\..*",
    tests_by_folder=True,
)
_COMPONENT: Final = _ECMASCRIPT._replace(tests_by_folder=False, file_is_component=True)
_GO_DOC: Final = r"(?m)^(// Package .*\n(?://.*\n)*)|^/\*\s*(Package (?s:.*?))\*/"
_JVM: Final = Conventions(
    folder_is_package=True,
    exports_are_marked=True,
    called_by_name=tuple(
        "toString valueOf readObject readObjectNoData writeObject readResolve writeReplace serialVersionUID".split()
    ),
    called_by_libraries=r"(get|set|is)[A-Z]\w*",
    plain_decorators=("Deprecated", "SuppressWarnings"),
    plain_bases=("Serializable", "Exception", "RuntimeException"),
    lookups_by_name=("getMethod",),
)
_RUST_DOC: Final = r"(?m)((?:^//!.*\n)+)|^/\*!((?s:.*?))\*/"
_C: Final = Conventions(
    headers=(".h", ".hh", ".hpp", ".hxx", ".h++", ".ipp", ".inl", ".tpp", ".tcc", ".txx"),
    folder_is_package=True,
    not_the_program=r"(^|/)test(_?utils?)?\.(h|c|cc|cpp)$|_(perftest|bench|benchmark|fuzzer)\.(c|cc|cpp)$",
    main_is_free=True,
    platform_constants=r"_[A-Z_]\w+|WIN32_LEAN_AND_MEAN|NOMINMAX|UNICODE|NDEBUG",
    macros_paste_names=True,
    abstract_classes_are_marked=False,
    tests_by_folder=True,
)

CONVENTIONS: Final = {
    "python": _PYTHON,
    **dict.fromkeys(("javascript", "flowjs"), _ECMASCRIPT),
    **dict.fromkeys(("typescript", "tsx"), _ECMASCRIPT._replace(compiler_counts_arguments=True)),
    **dict.fromkeys(("vue", "svelte", "astro"), _COMPONENT),
    "go": Conventions(
        folder_is_package=True,
        package_docs=(("doc.go", _GO_DOC), ("{}.go", _GO_DOC)),
        not_the_program=r"(^|/)(example|testing|(test)?mocks?)/.*\.go$",
        main_is_free=True,
        directives=("//go:", "// +build", "//export "),
        internal_folder="internal",
        interfaces_are_implicit=True,
        top_level_is_static=True,
        called_by_libraries=r"(Unm|M)arshal\w*|Gob(En|De)code|Scan|Value|Len|Less|Swap|Push|Pop|Is|As|Format|GoString|"
        r"Read(At|From)?|Write(To|Header|String)?|Close|Seek|Flush|Hijack|RoundTrip|Timeout|Temporary|LogValue|IsZero|"
        r"Set|Type|Validate|TableName|(Before|After)[A-Z]\w+",
        harmless_calls=r"errors\.(New|Errorf)|fmt\.(Errorf|Sprintf)|regexp\.MustCompile|make|new|len",
        numbered_constants=r"(?m)^\s*const \(.*\n(?:(?!\s*\)).*\n)*?.*\biota\b.*\n(?:(?!\s*\)).*\n)*",
        called_by_name=("init", "String", "Error", "Unwrap", "ServeHTTP"),
    ),
    "java": _JVM._replace(
        package_docs=(("package-info.java", r"/\*\*((?s:(?:(?!\*/).)*))\*/\s*(?:@.*\s*)*package"),), main_is_static=True
    ),
    "kotlin": _JVM._replace(not_the_program=r"\.gradle\.kts$", main_is_free=True),
    "scala": _JVM._replace(not_the_program=r"^project/\w+\.scala$"),
    "csharp": Conventions(
        folder_is_package=True,
        main_is_static=True,
        called_by_name=tuple(
            "Configure ConfigureServices ConfigureContainer Invoke InvokeAsync Deconstruct GetEnumerator "
            "GetAwaiter".split()
        ),
        plain_bases=("Exception",),
        scans_private_types=True,
        lookups_by_name=("GetMethod",),
    ),
    "php": Conventions(
        not_the_program=r"^database/migrations/|(^|/)lang/[\w-]+/\w+\.php$",
        implicitly_called=r"__\w+",
        called_by_libraries=r"(get|set|is)[A-Z]\w*",
        lookups_by_name=("method_exists",),
        catch_all_members=("__get", "__call", "__callStatic"),
        ignores_extra_arguments=True,
    ),
    "ruby": Conventions(
        not_the_program=r"\.(gemspec|podspec|rake|thor)$|(^|/)(\w+file|Appraisals)$|^db/migrate/|^db/\w*schema\.rb$|^features/.*\.rb$",
        called_by_name=tuple("to_s inspect method_missing included extended inherited initialize_copy".split()),
        lookups_by_name=("send", "public_send"),
        catch_all_members=("method_missing",),
        shared_test_setup=("spec_helper.rb", "test_helper.rb"),
    ),
    "rust": Conventions(
        file_owns_folder=True,
        folder_modules=("mod.rs",),
        package_docs=(("mod.rs", _RUST_DOC), ("src/lib.rs", _RUST_DOC)),
        not_the_program=r"^build\.rs$|(^|/)test_?utils?\.rs$",
        main_is_free=True,
        build_scripts=("build.rs",),
        library_root="lib.rs",
        called_by_name=("default",),
        plain_decorators=("derive", "inline"),
        tests_by_folder=True,
        inline_test_modules=("tests", "test"),
    ),
    "c": _C,
    "cpp": _C._replace(
        called_by_name=tuple(
            "value_type difference_type iterator_category pointer reference is_transparent promise_type".split()
        )
    ),
    "bash": Conventions(tests_by_folder=True),
    "lua": Conventions(tests_by_folder=True, called_by_name=("init",)),
    "swift": Conventions(
        not_the_program=r"(^|/)Package(@[\w.-]+)?\.swift$",
        entry_files=(
            ("SwiftUI application", r".*\.swift", r"(?m)^@main\s[^{]*:[^{]*\bApp\b"),
            ("UIKit application", r".*\.swift", r"(?m)^@(main|UIApplicationMain)\s[^{]*\bUIApplicationDelegate\b"),
            ("AppKit application", r".*\.swift", r"(?m)^@(main|NSApplicationMain)\s[^{]*\bNSApplicationDelegate\b"),
            ("main type", r".*\.swift", r"(?m)^@main\s"),
            ("top-level code", r"(.*/)?main\.swift", ""),
        ),
        exports_are_marked=True,
        called_by_name=tuple(
            "init deinit CodingKeys callAsFunction subscript wrappedValue projectedValue appendInterpolation "
            "buildBlock buildExpression buildOptional buildEither buildArray buildLimitedAvailability "
            "buildFinalResult buildPartialBlock".split()
        ),
        plain_decorators=("MainActor", "discardableResult", "available", "ViewBuilder", "inlinable", "Observable"),
        plain_bases=tuple(
            "View ViewModifier Error Codable Decodable Encodable Equatable Hashable Identifiable Sendable".split()
        ),
    ),
    "dart": Conventions(
        package_docs=(("lib/{}.dart", r"(?m)((?:^///.*\n)+)library\b"),),
        not_the_program=r"(^|/)(tool|hook)/[^/]*\.dart$",
        main_is_free=True,
        called_by_name=("toString", "toJson", "noSuchMethod"),
        plain_decorators=tuple(
            "immutable protected internal visibleForTesting mustCallSuper useResult deprecated Deprecated".split()
        ),
        shared_test_setup=("flutter_test_config.dart",),
    ),
    "elixir": Conventions(not_the_program=r"(^|/)mix\.exs$", called_by_name=("init",)),
    "zig": Conventions(not_the_program=r"(^|/)build\.zig$", main_is_free=True),
    "objc": Conventions(called_by_name=("init",)),
    "groovy": Conventions(not_the_program=r"\.gradle$|Jenkinsfile$", called_by_name=("toString",)),
    "sql": Conventions(not_the_program=r"\.sql$"),
}
NO_CONVENTIONS: Final = Conventions()
MAIN_NAMES: Final = ("main", "Main")
SOURCE_ROOTS: Final = ("src", "lib", "java")  # folders below which names are those of packages
DEPENDENCY_FOLDERS: Final = ("node_modules/",)
