from links import links_in


def test_an_attribute_means_the_getter_of_what_is_passed(make_project):
    project = make_project("""
        --- src/Shop.php
        <?php
        class Line { private $total; public function getTotal() {} public $size; }
        class Order {
            public function getTotal() {}
            public function isPaid() {}
            /** @return Line[] */
            public function lines() {}
        }
        function show(Order $order) { return render('shop/page.html.twig', ['order' => $order]); }
        --- templates/shop/page.html.twig
        {{ order.paid ? order.total : 0 }}
        {% for key, line in order.lines %}
          {{ include('row.twig', {'it': line}) }} {% include 'cell.twig' with {it: order} only %}
        {% endfor %}
        --- templates/row.twig
        {{ it.total }} {{ line.size }}
        --- templates/cell.twig
        {{ it.total }} {{ line.total }}
    """)
    assert links_in(project, "templates/shop/page.html.twig") == [
        "1 paid -> src/Shop.php#Order.isPaid",
        "1 total -> src/Shop.php#Order.getTotal",
        "2 lines -> src/Shop.php#Order.lines",
        "3 row.twig -> templates/row.twig",
        "3 cell.twig -> templates/cell.twig",
    ]
    assert links_in(project, "templates/row.twig") == [
        "1 total -> src/Shop.php#Line.getTotal",
        "1 size -> src/Shop.php#Line.size",
    ]
    assert links_in(project, "templates/cell.twig")[0] == "1 total -> src/Shop.php#Order.getTotal"
    assert [row.path for row in project.api.callers("Line.getTotal").results] == ["templates/row.twig"]


def test_filters_and_functions_lead_to_their_extension(make_project):
    project = make_project(r"""
        --- src/Extension.php
        <?php
        use Twig\TwigFilter;
        class Extension {
            public function getFilters() { return [new TwigFilter('money', [$this, 'format'])]; }
            public function format() {}
            #[AsTwigFunction('locales')]
            public function listLocales() {}
        }
        --- templates/page.twig
        {{ locales()|money }}
    """)
    assert links_in(project, "templates/page.twig") == [
        "1 locales -> src/Extension.php#Extension.listLocales",
        "1 money -> src/Extension.php#Extension.format",
        "1 money -> src/Extension.php#money",
    ]


def test_a_getter_is_a_guess_where_nothing_tells_the_type(make_project):
    project = make_project(
        {"Order.php": "<?php class Order { function getGrandTotal() {} }", "page.twig": "{{ thing.grandTotal }}"}
    )
    found = project.api.callers("getGrandTotal")
    assert (found.results, [row.path for row in found.guesses]) == ([], ["page.twig"])


def test_the_name_of_a_route_leads_to_its_action(make_project):
    project = make_project("""
        --- Blog.php
        <?php use Symfony\\Component\\Routing\\Attribute\\Route;
        #[Route('/blog', name: 'blog_')] class Blog {
          #[Route('/', name: 'index')] function list() {}
          function save() { $this->redirectToRoute('blog_index'); }
        }
        --- menu.twig
        {% block link path('blog_index') %} {{ path('index') }}
    """)
    assert links_in(project, "Blog.php") == [f"4 blog_index -> Blog.php#{each}" for each in ("Blog.list", "index")]
    assert links_in(project, "menu.twig") == [f"1 blog_index -> Blog.php#{each}" for each in ("Blog.list", "index")]
