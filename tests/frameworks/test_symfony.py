SHOP = r"""
    --- config/routes.yaml
    home:
        path: { en: /, nl: /thuis }
        controller: App\Controller\Home
    shop:
        resource: "@ShopBundle/routing/cart.yml"
        prefix: /cart
    api:
        resource: { path: ../src/Api/, namespace: App\Api }
        type: attribute
        prefix: /api
    when@dev:
        probe:
            path: /probe/%probe.word%
            controller: probe.controller::show
    --- bundle/ShopBundle.php
    <?php class ShopBundle {}
    --- bundle/routing/cart.yml
    cart_add:
        path: /add/{id}
        methods: [POST, PUT]
        defaults: { slug: -, _controller: 'App\Controller\Cart::add' }
    --- src/Controller/Home.php
    <?php namespace App\Controller;
    class Home { public function __invoke() {} }
    --- src/Controller/Cart.php
    <?php namespace App\Controller;
    class Cart { public function add() {} }
    --- src/Admin/Cart.php
    <?php namespace App\Admin;
    class Cart { public function add() {} }
    --- src/Api/Items.php
    <?php namespace App\Api;
    use Symfony\Component\Routing\Attribute\Route;
    class Items { #[Route('/items', methods: ['GET'])] public function list() {} }
    --- templates/page.html.twig
    {{ path('cart_add') }}
    {{ path('home') }}
    --- page.js
    fetch("/cart/add/3", { method: "POST" })
    --- chart/values.yaml
    probe:
      path: /healthz
      controller: nginx
"""


def test_routes_in_yaml_have_the_prefixes_of_their_imports(make_project):
    rows = make_project(SHOP).api.routes().results
    assert sorted((row.method, row.url) for row in rows) == [
        ("ANY", "/"),
        ("ANY", "/probe/…"),
        ("ANY", "/thuis"),
        ("GET", "/api/items"),
        ("POST", "/cart/add/{id}"),
        ("PUT", "/cart/add/{id}"),
    ]


def test_a_route_in_yaml_leads_to_the_action_in_its_namespace(make_project):
    project = make_project(SHOP)

    def users(symbol):
        return sorted((row.path, row.line) for row in project.api.refs(symbol).results)

    assert project.api.definition("POST /cart/add/3").results[0].path == "src/Controller/Cart.php"
    assert users("POST /cart/add/3") == [
        ("bundle/routing/cart.yml", 4),
        ("page.js", 1),
        ("templates/page.html.twig", 1),
    ]
    assert users("Home.__invoke") == [("config/routes.yaml", 3), ("templates/page.html.twig", 2)]
    assert users("App.Admin.Cart.add") == []
    assert "Home" not in project.text("unused")
