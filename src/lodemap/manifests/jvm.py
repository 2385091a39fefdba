"""The builds of Java, Kotlin and Scala."""

from __future__ import annotations

import re

from lodemap.files.tree import Tree
from lodemap.manifests import android
from lodemap.manifests.formats import parse_toml, parse_xml, without_comments
from lodemap.manifests.model import Manifest, first_match, string, table

_CHECKERS = ("checkstyle", "spotless", "pmd", "spotbugs", "ktlint", "detekt", "errorprone", "javaformat")
_GRADLE_DEPENDENCY = re.compile(
    r"""(?m)^[ \t]*(api|compile|\w*[iI]mplementation|\w*(?:[cC]ompile|[rR]untime)Only)\b[ (]*(?:platform\()?"""
    r"""(?:["']([\w.-]+:[\w.-]+)|libs\.([\w.]+))"""
)


def maven(manifest: Manifest, text: str, tree: Tree) -> None:
    root = parse_xml(text)
    manifest.manager, manifest.name = "maven", root.findtext("artifactId", "")
    manifest.group = root.findtext("groupId") or root.findtext("parent/groupId", "")
    description = root.findtext("description", "")
    manifest.description = "" if "${" in description else description
    for dependency in root.iterfind("dependencies/dependency"):
        names = manifest.dev_dependencies if dependency.findtext("scope") == "test" else manifest.dependencies
        names.append(f"{dependency.findtext('groupId', '')}:{dependency.findtext('artifactId', '')}")
    manifest.members = [module.text or "" for module in root.iterfind("modules/module")]
    plugins = " ".join(plugin.text or "" for plugin in root.iterfind("build/plugins/plugin/artifactId"))
    manifest.tools = [tool for tool in _CHECKERS if tool in plugins]
    mvn = "./mvnw" if tree.first(manifest.folder, "mvnw") else "mvn"
    manifest.add_commands(
        build=f"{mvn} package",
        test=f"{mvn} test",
        lint=next((f"{mvn} {tool}:check" for tool in manifest.tools if tool in ("spotless", "pmd")), ""),
        run=f"{mvn} spring-boot:run" if "spring-boot-maven-plugin" in plugins else "",
    )


def gradle_settings(manifest: Manifest, text: str, tree: Tree) -> None:
    text = without_comments(text, "//")
    manifest.manager = "gradle"
    manifest.name = first_match(r"""rootProject\.name\s*=\s*["']([^"'$]+)["']""", text)
    for included in re.findall(r"""\binclude\b[\s(]*((?:["'][^"'\n]+["'][\s,]*)+)""", text):
        manifest.members += [name.replace(":", "/") for name in re.findall(r"""["']:?([^"'\n]+)["']""", included)]
    _add_gradle_commands(manifest, tree)


def gradle(manifest: Manifest, text: str, tree: Tree) -> None:
    text = without_comments(text, "//")
    manifest.manager = "gradle"
    manifest.group = first_match(r"""^\s*group\s*=?\s*["']([^"'$]+)["']""", text)
    manifest.description = first_match(r"""^description\s*=\s*["']([^"'$]+)["']""", text)
    for configuration, coordinates, alias in _GRADLE_DEPENDENCY.findall(text):
        names = manifest.dev_dependencies if re.search("(?i)test|compileOnly", configuration) else manifest.dependencies
        names.append(coordinates or _catalogued(manifest, alias, tree))
    manifest.tools = [tool for tool in _CHECKERS if re.search(rf"(?m)^[ \t]*(id|alias|apply)\b.*{tool}", text)]
    android.add_entry_points(manifest, tree)
    runner = _add_gradle_commands(manifest, tree)
    manifest.add_commands(
        lint=f"{runner} spotlessCheck" if "spotless" in manifest.tools else "",
        run=f"{runner} bootRun" if re.search(r"""\bid\W+org\.springframework\.boot["']""", text) else "",
    )


def sbt(manifest: Manifest, text: str, tree: Tree) -> None:
    text = without_comments(text, "//")
    manifest.manager = "sbt"
    manifest.members = [path for path in re.findall(r'\bin\W+file\("([^"]+)"\)', text) if path != "."]
    if not manifest.members:
        manifest.name = first_match(r'\bname\s*:=\s*"([^"]+)"', text)
        manifest.description = first_match(r'\bdescription\s*:=\s*"([^"]+)"', text)
    for group, artifact, rest in re.findall(r'"([\w.-]+)"\s*%{1,3}\s*"([\w.-]+)"\s*%([^,\n]*)', text):
        is_test = re.search(r'%\s*("test"|Test)', rest)
        (manifest.dev_dependencies if is_test else manifest.dependencies).append(f"{group}:{artifact}")
    manifest.add_commands(build="sbt compile", test="sbt test")


def _add_gradle_commands(manifest: Manifest, tree: Tree) -> str:
    runner = "./gradlew" if tree.first(manifest.folder, "gradlew") else "gradle"
    manifest.add_commands(build=f"{runner} build", test=f"{runner} test")
    return runner


def _catalogued(manifest: Manifest, alias: str, tree: Tree) -> str:
    """The coordinates behind `libs.ALIAS` in the version catalogue."""
    text = tree.text(tree.nearest(manifest.folder, "gradle/libs.versions.toml") or "")
    line = first_match(rf"^{alias.replace('.', '[-_.]')}\s*=.*", text.partition("[libraries]")[2])
    try:
        entry = next(iter(parse_toml(line).values()), None)
    except ValueError:
        return alias
    if "group" in table(entry):
        return f"{string(entry, 'group')}:{string(entry, 'name')}"
    return ":".join((string(entry) or string(entry, "module") or alias).split(":")[:2])
