import pytest

from lodemap.files.roles import is_named_as_test, reading_order, role_of

ROLES = {
    "source": """
        django/test/client.py numpy/testing/utils.py app/management/commands/test.py shop/components/demo/light.py
        src/main/java/com/example/App.java core/src/main/java/org/acme/test/MockTest.java lib/rack/test/methods.rb
        src/contest.ts src/latest.go src/Contest.java scripts/build.py src/spec/parser.ts
    """,
    "test": """
        tests/helpers.py test/util.py app/tests.py app/test_views.py conftest.py pkg/a_test.go pkg/testdata/a.go
        src/a.test.ts src/a.spec.tsx src/__tests__/a.js packages/core/test/util.ts src/test/java/a/Helper.java
        src/commonTest/kotlin/A.kt App.Tests/Fixture.cs src/CartTest.php spec/cart_spec.rb crates/a/tests/it.rs
        src/parser/tests.rs lib/json_test.cc examples/app/tests/test_app.py
    """,
    "example": "examples/hello.rs example/main.go packages/ui/samples/a.ts benches/sort.rs",
    "vendored": "vendor/a/a.go src/pip/_vendor/six.py third_party/gtest/a_test.cc deps/lua/lapi.c",
    "generated": "api/user.pb.go proto/user_pb2.py src/__generated__/types.ts Form.Designer.cs lib/user.g.dart",
    "doc": "docs/conf.py README.md doc/make.rb",
}


@pytest.mark.parametrize("role", ROLES)
def test_a_path_tells_its_role(role):
    paths = ROLES[role].split()
    assert {path: role_of(path) for path in paths} == dict.fromkeys(paths, role)


def test_production_code_is_read_first_and_vendored_code_last():
    paths = ["vendor/a.go", "a_test.go", "examples/a.go", "z.go"]
    assert sorted(paths, key=reading_order) == ["z.go", "examples/a.go", "a_test.go", "vendor/a.go"]


def test_a_helper_among_tests_is_not_named_as_one():
    assert [is_named_as_test(path) for path in ("tests/test_a.py", "tests/models.py")] == [True, False]
