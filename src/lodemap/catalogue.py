"""The catalogue of languages. It imports none of them: a question loads only the rules that it meets."""

from typing import Final, NamedTuple

from lodemap.conventions import CONVENTIONS, NO_CONVENTIONS, Conventions

# What the files of a language are for. Only code counts towards a project's modules, its size and what is unused.
CODE: Final = "code"
TEMPLATE: Final = "template"
CONFIG: Final = "config"
SCHEMA: Final = "schema"


class Language(NamedTuple):
    name: str
    extensions: tuple[str, ...]
    grammar: str  # "module" or "module:function"; empty for a language that a function scans
    syntax: (
        str  # "module:class" under `lodemap.languages`: its `Lowering`; or "module:function", which gets a `Builder`
    )
    family: str  # its package in `lodemap.languages`; the languages of one family can name each other's definitions
    configs: tuple[str, ...] = ()  # patterns for the names of files that steer its imports, or for `folder/name`
    extra: str = ""  # the optional dependency group that holds its grammar
    guests: tuple[str, ...] = ()  # other families, some of whose files have these extensions
    purpose: str = CODE
    # File names, which win over extensions. One `*` stands for anything, and `folder/` for any folder above the file.
    names: tuple[str, ...] = ()

    @property
    def conventions(self) -> Conventions:
        return CONVENTIONS.get(self.name, NO_CONVENTIONS)

    @property
    def embeds_code(self) -> bool:
        return self.purpose == TEMPLATE and bool(self.grammar)

    @property
    def is_parsed_whole(self) -> bool:
        return self.purpose != TEMPLATE and bool(self.grammar)


def _main(name: str, extensions: str, grammar: str, syntax: str, configs: str = "") -> Language:
    family = syntax.partition(".")[0]
    return Language(name, tuple(extensions.split()), f"tree_sitter_{grammar}", syntax, family, tuple(configs.split()))


def _tabled(name: str, extensions: str, grammar: str = "", extra: str = "languages") -> Language:
    syntax = f"tabled.{name}:{name.capitalize()}"
    return Language(name, tuple(extensions.split()), f"tree_sitter_{grammar or name}", syntax, name, (), extra)


def _scanned(name: str, purpose: str, scan: str, extensions: str, names: str = "", family: str = "plain") -> Language:
    """A template's family is that of the code which it names. The family `plain` links by keys alone."""
    return Language(name, tuple(extensions.split()), "", scan, family, purpose=purpose, names=tuple(names.split()))


def _embedding(name: str, extensions: str, grammar: str, lowering: str, family: str, names: str = "") -> Language:
    """A template whose code is in the language of its family, and is parsed with that grammar."""
    language = _scanned(name, TEMPLATE, f"templates.{name}:{lowering}", extensions, names, family)
    return language._replace(grammar=f"tree_sitter_{grammar}")


def _in_any_dialect(name: str, choice: str, extensions: str, names: str = "") -> Language:
    """The text of such a file tells which template language it is in."""
    language = _scanned(name, TEMPLATE, f"templates.dialects:{choice}", extensions, names)
    return language._replace(guests=("ecmascript", "go", "jvm", "python"))


def _settings_files(*extensions: str) -> str:
    stems = ("application", "application-*", "bootstrap", "bootstrap-*")
    return " ".join(f"{stem}.{extension}" for stem in stems for extension in extensions)


def _english_files(*extensions: str) -> str:
    """Translations repeat the keys of their source language, so only that is read."""
    places = ("en", "en-US", "en_US", "*.en", "locales/en/*", "i18n/en/*", "locales/en-US/*")
    return " ".join(f"{place}.{extension}" for place in places for extension in extensions)


_RUBY_EXTENSIONS = ".rb .rake .gemspec .ru .thor .jbuilder .podspec"
_RUBY_FILES = tuple(
    "Rakefile rakefile Gemfile Guardfile Capfile Thorfile Vagrantfile Podfile Fastfile Dangerfile Appraisals".split()
)
# Compilers take `.C` for C++ too. It is the one extension whose case matters.
_CPP_EXTENSIONS = ".cc .cpp .cxx .c++ .C .hh .hpp .hxx .h++ .ipp .inl .tpp .tcc .txx .cppm .ccm .cxxm .c++m .ixx"
_DOCKERFILES = "Dockerfile Dockerfile.* Containerfile"
_TEXT_TEMPLATES = " ".join(f"templates/*.{extension}" for extension in "txt json xml md csv eml".split())
_NODE = """package.json pnpm-workspace.yaml deno.json deno.jsonc import*map.json *[tj]sconfig*.json base.json
    *.base.json *tsconfig*/*.json *ts-config*/*.json *typescript*/*.json"""

LANGUAGES: Final = {
    language.name: language
    for language in (
        _main("python", ".py .pyi .pyw", "python", "python.syntax:Python")._replace(names=("SConstruct", "SConscript")),
        _main("typescript", ".ts .mts .cts", "typescript:language_typescript", "ecmascript.syntax:TypeScript", _NODE),
        _main("tsx", ".tsx", "typescript:language_tsx", "ecmascript.syntax:TypeScript", _NODE),
        _main("javascript", ".js .jsx .mjs .cjs", "javascript", "ecmascript.syntax:JavaScript", _NODE),
        _main("flowjs", "", "typescript:language_tsx", "ecmascript.flowjs:Flow", _NODE),
        _main("vue", ".vue", "typescript:language_typescript", "ecmascript.vue:Vue", _NODE),
        _main("svelte", ".svelte", "typescript:language_typescript", "ecmascript.svelte:Svelte", _NODE),
        _main("astro", ".astro", "typescript:language_tsx", "ecmascript.astro:Astro", _NODE),
        _main("go", ".go", "go", "go.syntax:Go", "go.mod go.work"),
        _main("java", ".java", "java", "jvm.java:Java"),
        _main("kotlin", ".kt .kts", "kotlin", "jvm.kotlin:Kotlin"),
        _main("scala", ".scala .sc", "scala", "jvm.scala:Scala"),
        _main(
            "csharp", ".cs", "c_sharp", "csharp.syntax:CSharp", "*.csproj Directory.Build.props Directory.Build.targets"
        ),
        _main("php", ".php .phtml", "php:language_php", "php.syntax:Php"),
        _main("ruby", _RUBY_EXTENSIONS, "ruby", "ruby.syntax:Ruby", "Gemfile")._replace(names=_RUBY_FILES),
        _main("rust", ".rs", "rust", "rust.syntax:Rust", "Cargo.toml"),
        # Only Windows on ARM needs the extra, as the grammar has no wheel there.
        _main("dart", ".dart", "dart", "dart.syntax:Dart", "pubspec.yaml")._replace(extra="languages"),
        _main("c", ".c .h", "c", "cfamily.c:C")._replace(guests=("objc",)),
        _main("cpp", _CPP_EXTENSIONS, "cpp", "cfamily.cpp:Cpp"),
        _main("swift", ".swift", "swift", "swift.syntax:Swift", "Package.swift project.pbxproj"),
        _tabled("bash", ".sh .bash", extra=""),
        _tabled("lua", ".lua", extra=""),
        _tabled("mojo", ".mojo .🔥", "python", extra=""),
        _tabled("elixir", ".ex .exs"),
        _tabled("zig", ".zig"),
        _tabled("haskell", ".hs"),
        _tabled("ocaml", ".ml", "ocaml:language_ocaml"),
        _tabled("julia", ".jl"),
        _tabled("objc", ".m .mm"),
        _tabled("powershell", ".ps1 .psm1"),
        _tabled("sql", ".sql", extra=""),
        _tabled("hcl", ".tf .hcl .tfvars"),
        _tabled("fortran", ".f .for .f90 .f95 .f03 .f08"),
        Language("cuda", (".cu", ".cuh"), "tree_sitter_cpp", "tabled.cuda:Cuda", "cfamily"),
        _tabled("groovy", ".groovy .gradle")._replace(names=("Jenkinsfile",)),
        _embedding("angular", "", "typescript:language_typescript", "Angular", "ecmascript", "*.component.html"),
        _embedding("blade", "", "php:language_php_only", "Blade", "php", "*.blade.php"),
        _embedding("erb", ".erb", "ruby", "Erb", "ruby"),
        _embedding("razor", ".razor .cshtml", "c_sharp", "Razor", "csharp"),
        _in_any_dialect("html", "of_page", ".html .htm"),
        _in_any_dialect("html-template", "of_template", "", "templates/*.html templates/*.htm jinja2/*.html"),
        _in_any_dialect("text", "of_template", "", _TEXT_TEMPLATES),
        _scanned("go-template", TEMPLATE, "templates.go:scan", ".tmpl .gohtml .gotmpl", family="go"),
        _scanned("thymeleaf", TEMPLATE, "templates.thymeleaf:scan", "", family="jvm"),
        _scanned("twig", TEMPLATE, "templates.jinja:scan_twig", ".twig", family="php"),
        _scanned("jinja", TEMPLATE, "templates.jinja:scan", ".jinja .jinja2 .j2", family="python"),
        _scanned("prisma", SCHEMA, "schemas.prisma:scan", ".prisma", family="ecmascript"),
        _scanned("protobuf", SCHEMA, "schemas.protobuf:scan", ".proto"),
        _scanned("graphql", SCHEMA, "schemas.graphql:scan", ".graphql .graphqls .gql"),
        _scanned("mybatis", SCHEMA, "schemas.mybatis:scan", "", "*Mapper.xml *Dao.xml *DAO.xml mapper/*.xml"),
        _scanned("yaml", CONFIG, "configs.environment:scan_yaml", ".yml .yaml"),
        _scanned("dotenv", CONFIG, "configs.environment:scan_dotenv", ".env", ".env.* *.env.example *.conf.example"),
        _scanned("dockerfile", CONFIG, "configs.environment:scan_dockerfile", ".dockerfile", _DOCKERFILES),
        _scanned("properties", CONFIG, "configs.settings:scan_properties", "", _settings_files("properties")),
        _scanned("yaml-settings", CONFIG, "configs.settings:scan_yaml", "", _settings_files("yml", "yaml")),
        _scanned("json-settings", CONFIG, "configs.settings:scan_json", "", "appsettings*.json"),
        _scanned("json-messages", CONFIG, "configs.messages:scan_json", "", _english_files("json")),
        _scanned("yaml-messages", CONFIG, "configs.messages:scan_yaml", "", _english_files("yml", "yaml")),
        _scanned("xliff", CONFIG, "configs.messages:scan_xliff", "", _english_files("xlf", "xliff")),
        _scanned("php-messages", CONFIG, "configs.php_arrays:scan_messages", "", "lang/en/*.php"),
        _scanned("message-bundle", CONFIG, "configs.messages:scan_properties", "", "messages.properties"),
    )
}

_BY_EXTENSION: Final = {extension: language for language in LANGUAGES.values() for extension in language.extensions}
_BY_NAME: Final = [
    (f"/{folder}/" if folder else "", *name.partition("*"), language)
    for language in LANGUAGES.values()
    for folder, _, name in (pattern.rpartition("/") for pattern in language.names)
]
# Every name in `_BY_NAME` has one of these starts or ends, and few others do.
_STARTS: Final = tuple({start for _, start, _, end, _ in _BY_NAME if not end})
_ENDS: Final = tuple({end for _, _, _, end, _ in _BY_NAME if end})


def language_of(path: str) -> Language | None:
    name = path[path.rfind("/") + 1 :]
    if name.endswith(_ENDS) or name.startswith(_STARTS):
        for folder, start, star, end, language in _BY_NAME:
            is_named_so = name.endswith(end) and name.startswith(start) if star else name == start
            if is_named_so and folder in f"/{path}":
                return language
    extension = name[name.rfind(".") :]
    return _BY_EXTENSION.get(extension) or _BY_EXTENSION.get(extension.lower())


def conventions_of(path: str) -> Conventions:
    language = language_of(path)
    return language.conventions if language else NO_CONVENTIONS


def is_code(path: str) -> bool:
    """Whether a file is in a programming language, unlike a template, a config or a schema."""
    language = language_of(path)
    return language is not None and language.purpose == CODE
