"""Go's, Rust's, PHP's, Ruby's, Dart's and the JVM's installed libraries, and the uses of those that have no source."""

import json
import zipfile

import pytest
from support import split_files

from lodemap.errors import LodemapError


def under(folder, files):
    return {f"{folder}/{path}": text for path, text in split_files(files).items()}


def lines(answer):
    return [row.line for row in answer.results]


def found(project, symbol):
    """The name of the file that defines a symbol, its line there, and its package."""
    answer = project.api.definition(symbol)
    (row,) = answer.results
    return row.path.rpartition("/")[2], row.line, answer.notes[0].removeprefix("Installed: ").rstrip(".")


GO_APP = """
--- go.mod
module example.com/app

require (
	example.com/Boxes v1.2.0 // indirect
)
--- main.go
package main

import (
	"fmt"
	"example.com/Boxes/box"
)

type Cat struct{}
func (Cat) Greet() {}
func (Cat) String() string { return "" }
type Dog struct{}
func (Dog) Greet() {}

func main() {
	box.New(Cat{}).Open().Greet()
	fmt.Println()
}
"""
GO_BOXES = """
--- box/box.go
package box

type (
	Box[T any] struct{ item T }
)

func New[T any](item T) *Box[T] { return nil }
--- box/open.go
package box

func (b *Box[T]) Open() T { return b.item }
"""
GO_SDK = """
--- internal/goversion/goversion.go
package goversion

const Version = 24
--- fmt/print.go
package fmt

type Stringer interface {
	String() string
}

func Println(a ...any) {}
"""


def test_go_reads_the_required_version_and_the_standard_library(make_project, home):
    home.write(under("sdk/src", GO_SDK) | under("go/pkg/mod/example.com/!boxes@v1.2.0", GO_BOXES))
    home.write(under("go/pkg/mod/example.com/!boxes@v1.3.0", GO_BOXES.replace("Open() T", "Open() int")))
    project = make_project(GO_APP)
    for symbol in ("box.Box.Open", "example.com/Boxes/box.Box.Open", "Open"):
        assert found(project, symbol) == ("open.go", 3, "example.com/Boxes v1.2.0")
    assert found(project, "fmt.Println") == ("print.go", 7, "Go's standard library 1.24")
    assert lines(project.api.callers("box.Box.Open")) == lines(project.api.callers("Cat.Greet")) == [15]
    assert [row.name for row in project.api.supertypes("Cat.String").results] == ["Stringer.String"]
    assert [row.name for row in project.api.implementers("fmt.Stringer").results] == ["Cat"]
    project.write(GO_APP.replace("v1.2.0", "v1.3.0"))
    assert lines(project.api.callers("Cat.Greet")) == []


def test_go_reads_a_vendor_folder_that_is_ignored(make_project):
    project = make_project(GO_APP)
    project.write({".gitignore": "vendor", "vendor/modules.txt": "# example.com/Boxes v1.2.0\n"})
    project.write(under("vendor/example.com/Boxes", GO_BOXES))
    assert found(project, "box.New") == ("box.go", 7, "example.com/Boxes v1.2.0")


@pytest.mark.parametrize("replacement", ["../../../outside/Boxes v1.2.0", "../outside/Boxes@v1.2.0"])
def test_a_go_mod_cannot_point_out_of_the_cache(make_project, home, replacement):
    home.write({"go/pkg/mod/cache/lock": ""})
    make_project(name="outside").write(under("Boxes@v1.2.0", GO_BOXES))
    home.write(under("outside/!boxes@v1.2.0", GO_BOXES))
    project = make_project(GO_APP.replace("require (", f"replace example.com/Boxes => {replacement}\nrequire ("))
    with pytest.raises(LodemapError, match="no installed source declares it"):
        project.api.source("box.New")


def test_cargo_reads_the_locked_version_of_a_renamed_crate(make_project, home):
    crate = """
        --- src/lib.rs
        mod case;
        mod opening;
        pub use crate::case::Case;
        --- src/case.rs
        pub struct Case<T>(T);
        impl<T> Case<T> { pub fn new(item: T) -> Case<T> { Case(item) } }
        --- src/opening.rs
        use super::Case;
        impl<T> Case<T> { pub fn open(self) -> T { self.0 } }
        """
    for version in ("1.0.0", "2.0.0"):
        home.write(under(f".cargo/registry/src/index-0/my-cases-{version}", crate))
    project = make_project(
        """
        --- Cargo.toml
        [package]
        name = "app"
        edition = "2021"
        [dependencies]
        cases = { package = "my-cases", version = "1" }
        --- Cargo.lock
        [[package]]
        name = "app"
        version = "0.1.0"
        dependencies = [
         "my-cases 1.0.0",
        ]
        [[package]]
        name = "my-cases"
        version = "1.0.0"
        source = "registry+index"
        [[package]]
        name = "my-cases"
        version = "2.0.0"
        source = "registry+index"
        --- src/main.rs
        use cases::Case;
        struct Cat; impl Cat { fn greet(&self) {} }
        struct Dog; impl Dog { fn greet(&self) {} }
        fn main() { Case::new(Cat).open().greet(); }
        """
    )
    for symbol in ("Case::open", "cases::Case::open", "my_cases::Case::open"):
        assert found(project, symbol) == ("opening.rs", 2, "my-cases 1.0.0")
    assert lines(project.api.callers("Case::open")) == lines(project.api.callers("Cat::greet")) == [4]


def test_composer_reads_classes_and_functions(make_project):
    project = make_project(
        r"""
        --- .gitignore
        vendor
        --- vendor/acme/boxes/src/Box.php
        <?php namespace Acme\Boxes;
        /** @template T */
        class Box extends Parts\Base {
            /** @return T */
            public function open() {}
        }
        --- vendor/acme/boxes/src/Parts/Base.php
        <?php namespace Acme\Boxes\Parts;
        class Base { public function weigh() {} }
        --- vendor/acme/boxes/helpers.php
        <?php
        if (!function_exists('wrap')) { function wrap() {} }
        --- app.php
        <?php namespace App;
        use Acme\Boxes\Box;
        class Cat { function greet() {} }
        class Dog { function greet() {} }
        class Crate extends Box { function weigh() {} }
        /** @param Box<Cat> $box */
        function main(Box $box) { $box->open()->greet(); $box->weigh(); wrap(); }
        """
    )
    autoload = {"psr-4": {"Acme\\Boxes\\": "src/"}, "files": ["helpers.php", 1]}
    entries = [{"name": "acme/boxes", "version": "v3.1.0", "autoload": autoload}, {"name": "odd", "autoload": []}, None]
    project.write({"vendor/composer/installed.json": json.dumps({"packages": entries})})
    assert found(project, r"Acme\Boxes\Box::weigh") == ("Base.php", 2, "acme/boxes v3.1.0")
    assert found(project, "wrap") == ("helpers.php", 2, "acme/boxes v3.1.0")
    assert lines(project.api.callers("Box::open")) == lines(project.api.callers("Cat::greet")) == [7]
    assert [row.name for row in project.api.supertypes("Crate::weigh").results] == ["Base.weigh"]


@pytest.mark.parametrize("in_project", [True, False])
def test_bundler_reads_the_locked_gems(make_project, home, in_project):
    gem = """
        --- lib/toy_box.rb
        module ToyBox
          def self.open; end
        end
        --- lib/toy_box/base.rb
        module ToyBox
          class Base
            include Saving
          end
        end
        --- lib/toy_box/saving.rb
        module ToyBox
          module Saving
            def save; end
          end
        end
        """
    project = make_project(
        """
        --- .gitignore
        vendor
        --- Gemfile.lock
        GEM
          specs:
            toybox (2.1.0)
        --- app.rb
        class Crate < ToyBox::Base
          def keep
            save
            ToyBox.open
          end
        end
        """
    )
    owner, gems = (project, "vendor/bundle/ruby/3.3.0/gems") if in_project else (home, ".gem/ruby/3.3.0/gems")
    owner.write(under(f"{gems}/toybox-2.1.0", gem) | under(f"{gems}/toybox-3.0.0", gem))
    assert found(project, "ToyBox::Base#save") == found(project, "Crate#save") == ("saving.rb", 3, "toybox 2.1.0")
    assert lines(project.api.callers("ToyBox::Saving#save")) == [3]
    assert lines(project.api.callers("ToyBox.open")) == [4]


def test_pub_reads_the_locked_package_through_its_exports_and_parts(make_project, home, monkeypatch):
    package = """
        --- lib/boxes.dart
        export 'src/all.dart' show Box;
        --- lib/src/all.dart
        part 'box.dart';
        --- lib/src/box.dart
        part of 'all.dart';
        class Box<T> {
          Box(T item);
          T open() => throw 0;
        }
        """
    monkeypatch.setenv("PUB_CACHE", str(home.root / "pub"))
    home.write(
        under("pub/hosted/example.com/boxes-1.1.0", package) | under("pub/hosted/example.com/boxes-2.0.0", package)
    )
    project = make_project(
        """
        --- pubspec.yaml
        name: app
        --- pubspec.lock
        packages:
          boxes:
            description:
              name: boxes
            source: hosted
            version: "1.1.0"
        --- lib/main.dart
        import 'package:boxes/boxes.dart';
        class Cat { void greet() {} }
        class Dog { void greet() {} }
        void main() { Box(Cat()).open().greet(); }
        """
    )
    assert found(project, "boxes.Box.open") == found(project, "Box.open") == ("box.dart", 4, "boxes 1.1.0")
    assert lines(project.api.callers("Box.open")) == lines(project.api.callers("Cat.greet")) == [4]


JAVA_APP = """
--- pom.xml
<project><dependencies><dependency>
  <groupId>com.acme</groupId>
  <artifactId>boxes</artifactId>
  <version>1.4</version>
</dependency></dependencies></project>
--- App.java
import com.acme.boxes.Box;
import com.acme.boxes.Lid;
import static com.acme.boxes.Checks.verify;
class App {
  void run(Box box, Lid lid) {
    box.open();
    lid.open();
    verify(box);
  }
}
"""


@pytest.mark.parametrize(
    "folder", [".m2/repository/com/acme/boxes/1.4", ".gradle/caches/modules-2/files-2.1/com.acme/boxes/1.4/ab12"]
)
def test_a_source_archive_is_read_where_it_lies(make_project, home, folder):
    (home.root / folder).mkdir(parents=True)
    with zipfile.ZipFile(archive := home.root / folder / "boxes-1.4-sources.jar", "w", zipfile.ZIP_DEFLATED) as jar:
        jar.writestr("com/acme/boxes/Box.java", "package com.acme.boxes;\npublic class Box extends Case {}")
        jar.writestr("com/acme/boxes/Case.java", "package com.acme.boxes;\nclass Case {\n  public void open() {}\n}")
    project = make_project(JAVA_APP)
    assert found(project, "com.acme.boxes.Box.open") == ("Case.java", 3, "com.acme:boxes 1.4")
    assert project.api.source("Box.open").results[0].lines == ["  public void open() {}"]
    assert lines(project.api.callers("Box.open")) == [6]
    archive.write_bytes(b"damaged")
    assert [row.via for row in project.api.callers("Box.open").results] == ["name"]


def test_without_source_the_uses_in_java_and_csharp_are_listed_by_name(make_project):
    project = make_project(JAVA_APP)
    project.write(
        {"A.cs": "using Acme;\nclass A : Base {\nvoid Run(Store s, Shop t) {\ns.Save();\nt.Save();\nPing(); } }"}
    )
    assert lines(project.api.callers("com.acme.boxes.Box.open")) == [6]
    assert lines(project.api.callers("Checks.verify")) == [8]
    assert lines(project.api.refs("Lid")) == [2, 5]
    assert lines(project.api.callers("Acme.Store.Save")) == [4]
    assert lines(project.api.callers("Base.Ping")) == [6]
