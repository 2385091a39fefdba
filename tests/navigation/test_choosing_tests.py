import pytest

from lodemap.errors import UsageError

SITE = """
    --- manage.py
    import django
    --- shop/urls.py
    from django.urls import path
    from shop import views
    urlpatterns = [
        path("cart/", views.cart, name="cart"),
        path("about/", views.about, name="about"),
        path("add/", views.add, name="add"),
    ]
    --- shop/views.py
    from django.shortcuts import redirect, render
    from django.urls import reverse

    def cart(request):
        return render(request, "cart.html", {"total": 1})

    def about(request):
        return render(request, "about.html")

    def add(request):
        return redirect("cart")

    def footer():
        return "See " + reverse("cart")

    def lonely(size):
        return size + 1
    --- shop/mail.py
    from django.template.loader import render_to_string

    def send(kind):
        return render_to_string(f"mail/{kind}-body.html")
    --- templates/cart.html
    {{ total }}
    --- templates/about.html
    <a href="{% url 'cart' %}">Cart</a>
    --- templates/mail/welcome-body.html
    {% if user %}Welcome{% endif %}
    --- shop/tests/test_basket.py
    from django.test import TestCase
    class BasketTest(TestCase):
        def test_shows(self):
            self.client.get("/cart/")
    --- shop/tests/test_about.py
    from django.test import TestCase
    class AboutTest(TestCase):
        def test_shows(self):
            self.client.get("/about/")
    --- shop/tests/test_add.py
    from django.test import TestCase
    class AddTest(TestCase):
        def test_adds(self):
            self.client.post("/add/", follow=True)
    --- shop/tests/test_footer.py
    from shop.views import footer
    def test_footer():
        assert footer()
    --- shop/tests/test_sending.py
    from shop.mail import send
    def test_sends():
        assert send("welcome")
"""


def edited(make_project, files, *edits):
    project = make_project(files, git=True)
    for path, old, new in edits:
        text = (project.root / path).read_text()
        assert old in text
        project.write({path: text.replace(old, new)})
    return project


def test_a_request_and_a_redirect_run_a_view_and_a_link_does_not(make_project):
    answer = edited(make_project, SITE, ("shop/views.py", '"total": 1', '"total": 2')).api.changes()
    assert answer.tests == ["shop/tests/test_basket.py", "shop/tests/test_add.py"]
    assert answer.commands == ["python manage.py test shop.tests.test_basket shop.tests.test_add"]


def test_a_page_that_links_to_a_view_reads_it_and_is_no_way_to_it(make_project):
    project = make_project(SITE)
    sites = {row.path: row.role for row in project.api.refs("shop/views.py#cart").results}
    assert sites["templates/about.html"] == "read"
    assert not project.api.trace("shop/views.py#about", "shop/views.py#cart").results


def test_a_template_with_a_computed_name_picks_the_tests_of_its_renderer(make_project):
    project = edited(make_project, SITE, ("templates/mail/welcome-body.html", "Welcome", "Hello"))
    assert project.api.changes().tests == ["shop/tests/test_sending.py"]


def test_a_changed_function_that_no_test_reaches_is_marked_with_its_signatures(make_project):
    edits = [("shop/views.py", "lonely(size)", "lonely(size, step=1)"), ("shop/views.py", '"See "', '"Visit "')]
    assert edited(make_project, SITE, *edits).text("changes").splitlines()[1:6] == [
        "shop/views.py",
        "  13 modified function footer",
        "  16 modified function lonely [no test reaches it]",
        "    was: def lonely(size)",
        "    now: def lonely(size, step=1)",
    ]


def test_an_import_that_nothing_uses_is_a_change(make_project):
    files = {"a.py": "def f():\n    return 1\n", "test_it.py": "from a import f\ndef test_f(): f()\n"}
    assert edited(make_project, files, ("a.py", "def f", "import plugin\ndef f")).api.changes().tests == ["test_it.py"]


SERVICES = """
    --- api/go.mod
    module api
    --- api/clock/now_linux.go
    //go:build linux

    package clock

    func now() int { return 1 }
    --- api/clock/now_windows.go
    package clock

    func now() int { return 2 }
    --- api/clock/all_test.go
    package clock

    import "testing"

    func TestNow(t *testing.T) { now() }
    --- web app/package.json
    {"devDependencies": {"vitest": "3"}}
    --- web app/src/sum.ts
    export function sum(a: number) { return a + 1 }
    --- web app/src/sum.test.ts
    import { sum } from "./sum"
    sum(1)
"""


@pytest.mark.parametrize(
    "edit", [("now_linux.go", "1", "3"), ("now_windows.go", "2", "3"), ("now_linux.go", "linux", "unix")]
)
def test_a_twin_for_another_platform_or_a_build_directive_picks_the_same_tests(make_project, edit):
    project = edited(make_project, SERVICES, (f"api/clock/{edit[0]}", *edit[1:]))
    assert project.api.changes().tests == ["api/clock/all_test.go"]


def test_each_runner_gets_its_own_command_and_can_be_asked_for_alone(make_project):
    edits = [("api/clock/now_linux.go", "1", "3"), ("web app/src/sum.ts", "+ 1", "+ 2")]
    project = edited(make_project, SERVICES, *edits)
    assert sorted(project.api.changes().commands) == [
        "cd 'web app' && npx vitest run src/sum.test.ts",
        "cd api && go test ./clock",
    ]
    assert project.text("changes", "--tests", "--runner", "vitest") == "web app/src/sum.test.ts\n"
    with pytest.raises(UsageError, match="no known runner"):
        project.api.changes(runner="make")


def test_a_module_for_another_condition_of_an_import_picks_the_same_tests(make_project):
    files = {
        "package.json": '{"imports": {"#disk": {"browser": "./web.js", "default": "./node.js"}}}',
        "web.js": "export function load() { return 1 }\n",
        "node.js": "export function load() { return 1 }\n",
        "all.test.js": 'import { load } from "#disk"\nload()\n',
    }
    for path in ("web.js", "node.js"):
        assert edited(make_project, files, (path, "1", "2")).api.changes().tests == ["all.test.js"]


def test_a_method_that_a_library_calls_picks_the_tests_of_code_that_takes_its_type(make_project):
    files = {
        "go.mod": "module shop\n",
        "log/level.go": "package log\ntype Level int\nfunc Say(level Level) { println(level) }\n",
        "log/words.go": 'package log\nfunc (level Level) String() string { return "a" }\n',
        "say_test.go": 'package shop\nimport "shop/log"\nfunc TestSay() { log.Say(1) }\n',
    }
    project = make_project(files, git=True)
    project.write({"log/words.go": files["log/words.go"].replace('"a"', '"b"')})
    assert project.api.changes(tests=True).tests == ["say_test.go"]
