from links import links_in

MODELS = r"""--- app/Models.php
<?php
namespace App;
class Line { public function total() {} }
class Order {
    public function total() {}
    /** @return Line[] */
    public function lines() {}
}
"""
ORDER, LINE = "total -> app/Models.php#Order.total", "total -> app/Models.php#Line.total"


def test_a_variable_holds_what_the_controller_passes_through_includes_and_components(make_project):
    project = make_project(
        MODELS
        + r"""--- app/Controller.php
<?php
function show(\App\Order $order) {
    return view('shop.page', compact('order'))->with('last', new \App\Line());
}
--- resources/views/shop/page.blade.php
{{$order->total()}} {{-- {{ $order->total() }} --}} @{{ $order->total() }} me@if($order->total())
@foreach ($order->lines() as $key => $order)
  {!! $order->total() !!} @include('shop.row', ['again' => $last])
@endforeach
@php $copy = $last; @endphp
@if($copy->total())<x-price-tag :for-order="new \App\Order()" />@endif
--- resources/views/shop/row.blade.php
{{ $order->total() . $again->total() }}
--- resources/views/components/price-tag.blade.php
<?php if ($forOrder): ?> {{ $forOrder->total() }} <?php endif ?>
"""
    )
    assert "3 shop.page -> resources/views/shop/page.blade.php" in links_in(project, "app/Controller.php")
    assert links_in(project, "resources/views/shop/page.blade.php") == [
        f"1 {ORDER}",
        "2 lines -> app/Models.php#Order.lines",
        f"3 {LINE}",
        "3 shop.row -> resources/views/shop/row.blade.php",
        f"6 {LINE}",
        "6 price-tag -> resources/views/components/price-tag.blade.php",
        "6 Order -> app/Models.php#Order",
    ]
    assert links_in(project, "resources/views/shop/row.blade.php") == [f"1 {LINE}"] * 2
    assert links_in(project, "resources/views/components/price-tag.blade.php") == [f"1 {ORDER}"]
    assert not project.session().snapshot.facts("resources/views/shop/page.blade.php").problem


def test_components_and_directives_lead_to_php(make_project):
    project = make_project(
        MODELS
        + r"""--- app/Badge.php
<?php
namespace App\View\Components\Shop;
class OrderBadge extends Component {
    public \App\Order $order;
    public function render() { return view('badge'); }
}
Blade::directive('money', fn ($amount) => '');
--- resources/views/page.blade.php
<x-shop.order-badge /> @money(3) @inject('line', 'App\Line') {{ $line->total() }}
--- resources/views/badge.blade.php
{{ $order->total() }}
"""
    )
    assert links_in(project, "resources/views/page.blade.php") == [
        "1 shop.order-badge -> app/Badge.php#OrderBadge",
        "1 money -> app/Badge.php#money",
        "1 Line -> app/Models.php#Line",
        f"1 {LINE}",
    ]
    assert links_in(project, "resources/views/badge.blade.php") == [f"1 {ORDER}"]


def test_settings_and_messages_are_named_after_their_files(make_project):
    project = make_project("""
        --- config/auth.php
        <?php
        return ['method' => env('AUTH_METHOD'), 'guards' => ['method' => 3]];
        --- config/mail.php
        <?php
        return ['method' => 'smtp'];
        --- lang/en/auth.php
        <?php
        return ['method' => 'Sign in with', 'failed' => 'Try again'];
        --- lang/de/auth.php
        <?php
        return ['method' => 'Anmelden mit', 'failed' => 'Noch einmal'];
        --- lang/en.json
        {"Thank you.": "Thanks."}
        --- resources/views/login.blade.php
        {{ config('auth.method') }} {{ Config::get('auth.guards.method') }} {{ config('auth.failed') }}
        {{ trans('auth.method') }} @lang('auth.failed') {{ __('Thank you.') }}
    """)
    assert links_in(project, "resources/views/login.blade.php") == [
        "1 auth.method -> config/auth.php#method",
        "1 auth.guards.method -> config/auth.php#guards.method",
        "2 auth.method -> lang/en/auth.php#method",
        "2 auth.failed -> lang/en/auth.php#failed",
        "2 Thank you. -> lang/en.json#Thank you.",
    ]
    assert [row.line for row in project.api.refs("auth.failed").results] == [2]


def test_a_view_whose_name_is_computed_is_a_guess(make_project):
    views = {f"resources/views/login/{name}.blade.php": "" for name in ("by-mail", "by-key", "help")}
    project = make_project({**views, "resources/views/a.blade.php": "@include('login.by-' . $method)"})
    assert links_in(project, "resources/views/a.blade.php") == []
    assert links_in(project, "resources/views/a.blade.php", guesses=True) == [
        f"1 login.by- -> resources/views/login/by-{name}.blade.php" for name in ("key", "mail")
    ]


def test_each_view_in_a_list_of_choices_is_used(make_project):
    page = "@includeFirst(['own', 'plain'], ['a' => 1])\n@includeIsolated('plain')"
    project = make_project({"views/own.blade.php": "", "views/plain.blade.php": "", "views/page.blade.php": page})
    assert [row.partition("#")[0] for row in links_in(project, "views/page.blade.php")] == [
        "1 own -> views/own.blade.php",
        "1 plain -> views/plain.blade.php",
        "2 plain -> views/plain.blade.php",
    ]
