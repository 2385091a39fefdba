"""The manifest of a Dart package or a Flutter application."""

from __future__ import annotations

from lodemap.files.tree import Tree, folder_of, joined, name_of
from lodemap.manifests.formats import parse_yaml
from lodemap.manifests.model import Manifest, string, strings, table


def pubspec(manifest: Manifest, text: str, tree: Tree) -> None:
    data = parse_yaml(text)
    manifest.manager, manifest.name, manifest.description = "pub", string(data, "name"), string(data, "description")
    manifest.is_private = string(data, "publish_to") == "none"
    manifest.dependencies = list(table(data, "dependencies"))
    manifest.dev_dependencies = list(table(data, "dev_dependencies"))
    manifest.members = strings(data, "workspace")
    manifest.library = tree.first(manifest.folder, f"lib/{manifest.name}.dart") or ""
    uses_flutter = "flutter" in manifest.dependencies or "flutter" in table(data, "environment")
    if application := uses_flutter and tree.first(manifest.folder, "lib/main.dart"):
        manifest.programs[f"Flutter application {manifest.name}"] = application
    programs = joined(manifest.folder, "bin")
    for path in (path for path in tree.paths if path.endswith(".dart") and folder_of(path) == programs):
        manifest.programs[name_of(path).removesuffix(".dart")] = path
    tool = "flutter" if uses_flutter else "dart"
    is_tested = not {"test", "flutter_test"}.isdisjoint(manifest.dev_dependencies)
    manifest.add_commands(
        setup=f"{tool} pub get",
        build="dart run build_runner build" * ("build_runner" in manifest.dev_dependencies),
        test=f"{tool} test" * is_tested,
        lint=f"{tool} analyze",
        run="flutter run" if application else "dart run" * (manifest.name in manifest.programs),
    )
