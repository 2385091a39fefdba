"""Indexes that scip-typescript and scip-python make."""

import subprocess

import pytest

pytestmark = pytest.mark.external

TYPESCRIPT = """
    --- web/package.json
    {"name": "web", "version": "1.0.0"}
    --- web/tsconfig.json
    {"compilerOptions": {"strict": true, "target": "esnext", "moduleResolution": "node", "types": []}}
    --- web/pets.ts
    export class Cat { constructor(public name = "") {} speak() {} static speak() {} }
    export class Dog { speak() {} }
    export class Puppy extends Dog { speak() {} }
    export type Pet<K> = K extends `${string}cat` ? Cat : Dog;
    export declare function adopt<K extends string>(kind: K): Pet<K>;
    --- web/main.ts
    import { adopt as take, Cat } from "./pets";
    const größe = "🚀🚀"; take("tomcat").speak();
    const 名前 = "é"; take("hound").speak(); [new Cat()].push(new Cat());
"""
PYTHON = """
    --- pets.py
    # Pets.
    class Cat:
        def speak(self): ...
    class Dog:
        def speak(self): ...
    class Puppy(Dog):
        def speak(self): ...
    def pair(a, b):
        return b, a
    --- main.py
    from pets import Cat, Dog, pair as swap
    größe = "🚀🚀"; swap(Dog(), Cat())[0].speak()
    名前 = "é"; swap(Dog(), Cat())[1].speak(); "".join([])
"""


def calls(project, name):
    rows = [c for c in project.api.export_calls() if c.name == name and c.score >= 0.5]
    return [(c.line, c.col, f"{c.target_path}:{c.target_line}", c.via) for c in rows]


def test_scip_typescript_in_a_subfolder(make_project, callers):
    project = make_project(TYPESCRIPT)
    inferred = calls(project, "speak")
    subprocess.run(["scip-typescript", "index"], cwd=project.root / "web", check=True, capture_output=True)
    report = project.json("import", "scip", "web/index.scip")
    assert (report["folder"], report["files"], report["stale"], report["outside"]) == ("web", 2, 0, 0)
    compiled = [(2, 36, "web/pets.ts:1", "scip"), (3, 31, "web/pets.ts:2", "scip")]
    assert calls(project, "speak") == compiled
    assert [row[:3] for row in inferred] != [row[:3] for row in compiled]
    assert callers(project, "adopt") == ["web/main.ts:2 scip", "web/main.ts:3 scip"]
    assert callers(project, "Puppy.speak") == ["web/main.ts:3 scip"]
    assert [row[2:] for row in calls(project, "Cat")] == [("web/pets.ts:1", "scip")] * 2

    project.write({"web/pets.ts": "\n" + (project.root / "web/pets.ts").read_text("utf-8")})
    assert [row[2:] for row in calls(project, "speak")] == [("web/pets.ts:2", "scip"), ("web/pets.ts:3", "scip")]
    project.write(TYPESCRIPT + "    // edited\n")
    assert calls(project, "speak") == inferred
    assert callers(project, "adopt") == ["web/main.ts:2 import", "web/main.ts:3 import"]


def test_scip_python(make_project, callers, tmp_path):
    project = make_project(PYTHON)
    inferred = calls(project, "speak")
    (tmp_path / "packages.json").write_text("[]")
    options = ["--project-name", "pets", "--project-version", "1", "--environment", tmp_path / "packages.json"]
    subprocess.run(["scip-python", "index", ".", *options], cwd=project.root, check=True, capture_output=True)
    report = project.json("import", "scip", "index.scip")
    assert (report["files"], report["stale"], report["outside"]) == (2, 0, 0)
    compiled = [(2, 37, "pets.py:3", "scip"), (3, 33, "pets.py:5", "scip")]
    assert calls(project, "speak") == compiled
    assert [row[:3] for row in inferred] != [row[:3] for row in compiled]
    assert callers(project, "pair") == ["main.py:2 scip", "main.py:3 scip"]
    assert [row.name for row in project.api.implementers("Dog").results] == ["Puppy"]

    project.write(PYTHON + "    # edited\n")
    assert calls(project, "speak") == inferred
    assert callers(project, "pair") == ["main.py:2 import", "main.py:3 import"]
