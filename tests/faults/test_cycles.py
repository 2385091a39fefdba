"""Imports, bases and aliases that lead back to themselves end, and cost no other link."""

import pytest
from support import split_files

from lodemap.errors import LodemapError

# Each project has a cycle between A and B, and one sound call of `sound`.
PROJECTS = {
    "python": """
        --- a.py
        from b import *
        from b import B, loop
        class A(B): ...
        class Own(Own): ...
        X = Y
        Y = X
        def sound(): ...
        def use(a: A, x: X):
            a.gone(); x.gone(); loop(); gone(); Own().gone()
            sound()
        --- b.py
        from a import *
        from a import A, loop
        class B(A): ...
        """,
    "typescript": """
        --- tsconfig.json
        {"extends": "./tsconfig.base.json", "compilerOptions": {"paths": {"@a": ["@b"], "@b": ["@a"]}}}
        --- tsconfig.base.json
        {"extends": "./tsconfig.json"}
        --- a.ts
        import { B, loop, gone } from "./b";
        import far from "@a";
        export * from "./b";
        export { loop } from "./b";
        export class A extends B {}
        interface I<T> extends I<T[]> {}
        type X = Y | X[]; type Y = X & I<Y>; type Z = Z; type G<T> = G<G<T>>;
        function sound() {}
        function use(a: A, x: X, z: Z, g: G<A>) { a.gone(); x.gone(); z.gone(); g.gone(); }
        loop(); gone(); far(); sound();
        --- b.ts
        import { A } from "./a";
        export * from "./a";
        export { loop } from "./a";
        export class B extends A {}
        """,
    "javascript": """
        --- a.js
        module.exports = require("./b");
        function A() {}
        function B() {}
        A.prototype = Object.create(B.prototype);
        B.prototype = Object.create(A.prototype);
        /** @typedef {Y} X */
        /** @typedef {X} Y */
        function sound() {}
        /** @param {X} x */
        function use(x) { new A().gone(); x.gone(); require("./b").gone(); sound(); }
        --- b.js
        module.exports = require("./a");
        """,
    "go": """
        --- go.mod
        module m
        --- a/a.go
        package a
        import . "m/b"
        type A struct{ *B }
        type I interface{ J }
        type J interface{ I; Gone() }
        type X = Y
        type Y = X
        type P *P
        func sound() {}
        func use(a A, i I, x X, p P) { a.Gone(); i.Lost(); x.Gone(); p.Gone(); Gone(); sound() }
        --- b/b.go
        package b
        import . "m/a"
        type B struct{ A }
        """,
    "java": """
        --- p/A.java
        package p;
        import static p.B.*;
        class A<T extends U, U extends T> extends B implements A.Inner {
            interface Inner extends Inner {}
            static void sound() {}
            void use(A a, T t) { a.gone(); t.gone(); gone(); super.gone(); sound(); }
        }
        --- p/B.java
        package p;
        import static p.A.*;
        class B extends A {}
        """,
    "kotlin": """
        --- a.kt
        package p
        import p.X as Z
        open class A : B()
        open class B : A()
        typealias X = Y
        typealias Y = Z
        typealias F = (F) -> F
        val one = two
        val two = one
        fun sound() {}
        fun <T : T> use(a: A, x: X, f: F, t: T) { a.gone(); x.gone(); f(f).gone(); t.gone(); one.gone(); X(); sound() }
        """,
    "scala": """
        --- a.scala
        trait A extends B
        trait B extends A
        object One { export Two.*; import Two.X; type Y = X }
        object Two { export One.*; import One.Y; type X = Y }
        object Main {
          def sound(): Unit = ()
          def use[T <: T](a: A, x: Two.X, t: T) = { a.gone(); x.gone(); t.gone(); One.gone(); sound() }
        }
        """,
    "csharp": """
        --- One/One.csproj
        <Project><ItemGroup><ProjectReference Include="../Two/Two.csproj" /></ItemGroup></Project>
        --- Two/Two.csproj
        <Project><ItemGroup><ProjectReference Include="../One/One.csproj" /></ItemGroup></Project>
        --- One/A.cs
        global using X = Y;
        global using Y = X;
        using static B;
        class A : B {
            static void sound() {}
            void Use<T, U>(A a, X x, T t) where T : U where U : T { a.Gone(); x.Gone(); t.Gone(); Gone(); sound(); }
        }
        --- Two/B.cs
        using static A;
        class B : A {}
        """,
    "php": """
        --- a.php
        <?php
        use X as Y;
        use Y as X;
        trait T { use U { gone as lost; } }
        trait U { use T { lost as gone; } }
        /** @mixin B */
        class A extends B { use T; }
        class B extends A {}
        function sound() {}
        function run(A $a, X $x) { $a->gone(); $x->gone(); B::lost(); new A(); sound(); }
        """,
    "ruby": """
        --- a.rb
        require_relative "a"
        module M; include N; extend N; end
        module N; prepend M; end
        class A < B
          include M
          alias gone lost
          alias lost gone
        end
        class B < A; end
        X = Y
        Y = X
        def sound; end
        def use
          A.new.gone; X.new.gone; A::Gone.new; M.gone
          sound
        end
        """,
    "rust": """
        --- Cargo.toml
        [package]
        name = "m"
        [dependencies]
        m = { path = "." }
        --- src/lib.rs
        #[path = "lib.rs"]
        mod again;
        mod one { pub use crate::two::*; pub use crate::two::spin; }
        mod two { pub use crate::one::*; pub use crate::one::spin; }
        trait A: B {}
        trait B: A {}
        type X = Y;
        type Y = X;
        struct D;
        impl std::ops::Deref for D { type Target = D; fn deref(&self) -> &D { self } }
        impl Iterator for D { type Item = Self::Item; }
        fn sound() {}
        fn run(a: &dyn A, x: X, d: D) { a.gone(); x.gone(); d.gone(); for i in d { i.gone(); } }
        fn main() { one::gone(); one::spin(); sound(); }
        """,
    "c": """
        --- a.h
        #include "b.h"
        #define A B
        typedef Y X;
        --- b.h
        #include "a.h"
        #define B A
        #define SELF(x) SELF(x)
        typedef X Y;
        --- a.c
        #include "a.h"
        #include "a.c"
        void sound(void) {}
        void use(X *x) { x->gone(); A(); SELF(1); sound(); }
        """,
    "cpp": """
        --- a.cpp
        namespace two {}
        namespace one { using namespace two; }
        namespace two { using namespace one; }
        namespace p = q;
        namespace q = p;
        struct B;
        struct A : B { using B::gone; A operator->(); };
        struct B : A { using A::gone; };
        template <class T> struct G : G<G<T>> { G<G<T>> operator->(); };
        using X = Y;
        using Y = X;
        void sound() {}
        void use(A a, X x, G<A> g) { a.gone(); a->gone(); x.gone(); g->gone(); one::gone(); p::gone(); sound(); }
        """,
    "swift": """
        --- a.swift
        class A: B { func use() { gone(); self.gone(); sound() } }
        class B: A {}
        typealias X = Y
        typealias Y = X
        func sound() {}
        --- main.swift
        A().use()
        """,
}


@pytest.mark.parametrize("language", PROJECTS)
def test_cycles_end_and_cost_no_other_link(make_project, language):
    api = make_project(split_files(PROJECTS[language])).api
    assert api.callers("sound").total == 1
    assert [row.name for row in api.export_calls() if row.target_path].count("sound") == 1
    for symbol in api.outline(".", limit=100).results:
        for question in (api.explore, api.refs, api.impact, api.trace, api.implementers, api.supertypes):
            try:
                question(symbol.moniker)
            except LodemapError as error:
                assert question in (api.implementers, api.supertypes), error  # which not every kind of symbol has
    # It may be dead together with its caller, but never for want of one.
    reasons = [row.why for row in api.unused(public=True).results if row.name == "sound"]
    assert [why for why in reasons if not why.startswith("only used by")] == []
    assert api.cycles(deferred=True).total <= 1
    assert api.architecture().modules
