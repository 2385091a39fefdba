import pytest
from marks import check_links

PUBSPEC = """
        --- pubspec.yaml
        name: shop
"""


def test_imports_are_not_passed_on_but_exports_are(make_project):
    check_links(make_project, PUBSPEC + """
        --- lib/metric.dart
        int length() => 1; // @metric-length
        int weight() => 1; // @metric-weight
        int _secret() => 1;
        --- lib/imperial.dart
        int length() => 2; // @imperial-length
        int weight() => 2;
        int volume() => 2;
        --- lib/units.dart
        export 'metric.dart' hide length;
        export 'again.dart';
        import 'imperial.dart';
        --- lib/again.dart
        export 'units.dart';
        export 'imperial.dart' show length;
        --- bin/main.dart
        import 'package:shop/units.dart';
        import 'package:shop/metric.dart' as metric show length; // length=>metric-length
        import 'package:http/http.dart' as http;
        void main() {
          length(); weight(); // length->imperial-length weight->metric-weight
          volume(); _secret(); // volume->external _secret->external
          metric.length(); // length->metric-length
          http.weight(); // weight->external
        }
        """)


def test_parts_share_their_librarys_names_and_imports(make_project):
    check_links(make_project, PUBSPEC + """
        --- lib/tax.dart
        int rate() => 1; // @rate
        --- lib/cart.dart
        library shop.cart;
        import 'tax.dart' as tax;
        part 'src/lines.dart';
        part 'src/total.dart';
        int _own() => _count(); // @own _count->count
        --- lib/src/lines.dart
        part of '../cart.dart';
        int _count() => _own() + total(); // @count _own->own total->total
        --- lib/src/total.dart
        part of shop.cart;
        int total() => tax.rate() + _count(); // @total rate->rate _count->count
        --- lib/till.dart
        import '../../cart.dart';
        int pay() => total() + _count(); // total->total _count->external
        """)


def test_a_package_uri_leads_to_the_package_of_that_name(make_project):
    check_links(make_project, """
        --- apps/till/pubspec.yaml
        name: till
        dependencies:
          money:
            path: ../../shared/money
        --- apps/till/lib/format.dart
        String pretty() => ''; // @own
        --- apps/till/lib/path.dart
        String join() => '';
        --- apps/money/pubspec.yaml
        name: money
        --- apps/money/lib/format.dart
        String pretty() => '';
        --- shared/money/pubspec.yaml
        name: "money"
        --- shared/money/lib/format.dart
        String pretty() => ''; // @shared
        --- apps/till/test/till_test.dart
        import 'package:money/format.dart';
        import 'package:path/path.dart';
        import 'package:till/format.dart' as own;
        void main() {
          pretty(); join(); // pretty->shared join->external
          own.pretty(); // pretty->own
        }
        """)


@pytest.mark.parametrize("pubspec", ["name:till", "name: till\n<<<<<<< HEAD\n: [", "name: till\nodd: !!int ''"])
def test_with_a_damaged_pubspec_the_nearest_package_of_a_name_is_meant(make_project, pubspec):
    project = make_project({
        "apps/till/pubspec.yaml": pubspec,
        "apps/till/lib/till.dart": "import 'package:money/format.dart';\nvoid main() => pretty();\n",
        **{f"{folder}/money/pubspec.yaml": "name: money\n" for folder in ("apps", "old")},
        **{f"{folder}/money/lib/format.dart": "void pretty() {}\n" for folder in ("apps", "old")},
    })
    assert [row.target_path for row in project.api.export_calls()] == ["apps/money/lib/format.dart"]


def test_a_function_for_another_platform_is_a_guess_beside_the_default(make_project):
    project = check_links(make_project, """
        --- stub.dart
        void save() {} // @default
        --- web.dart
        void save() {}
        --- main.dart
        import 'stub.dart' if (dart.library.js_interop) 'web.dart';
        void main() { save(); } // save->default
        """)
    assert [(row.path, row.line) for row in project.api.callers("web.dart#save").guesses] == [("main.dart", 2)]


def test_own_members_hide_the_librarys_names_which_hide_inherited_members(make_project):
    check_links(make_project, """
        --- a.dart
        void log() {} // @top
        void open() {}
        class Base {
          void log() {}
          void close() {} // @close
          static void print() {}
        }
        class Door extends Base {
          void open() {} // @open
          static void make() {} // @make
          void use(void Function() make2) {
            log(); open(); close(); // log->top open->open close->close
            make(); make2(); print(''); // make->make make2->local print->external
          }
        }
        """)


def test_constructors_of_every_form(make_project):
    project = check_links(make_project, """
        --- box.dart
        class Item { void sell() {} } // @item @sell
        class Box<T> {
          Box(this.content); // @plain
          Box.of(T content) : this(content); // @of Box->plain
          factory Box.empty(T spare) = Crate<T>.filled; // @empty filled->filled
          final T content;
          bool get empty => true; // @is-empty
        }
        class Crate<T> extends Box<T> {
          Crate(super.content); // Box->plain
          Crate.filled(T content) : super.of(content); // @filled of->of
        }
        typedef ItemBox = Box<Item>;
        enum Size {
          small(1), // Size->size
          large.named(); // named->named
          const Size(int n); // @size
          const Size.named(); // @named
          void fit() {} // @fit
        }
        --- use.dart
        import 'box.dart';
        import 'box.dart' as b;
        void use(item) {
          Box(Item()).content.sell(); // Box->plain Item->item sell->sell
          const b.Box.of(Item()).content.sell(); // of->of sell->sell
          new Crate(Item()).content.sell(); // sell->sell
          final made = Box<Item>(item).content.sell(); // Box->plain sell->sell
          b.Box<Item>.empty(item).empty; // empty->empty empty=>is-empty
          ItemBox(item).content.sell(); // ItemBox->plain sell->sell
          [item].map(Box.new); // new=>plain
          Size.values.first.fit(); // fit->fit
        }
        """)
    assert [row.line for row in project.api.callers("Box.of").results] == [11, 5]


def test_primary_constructors_and_the_short_forms_beside_them(make_project):
    project = check_links(make_project, """
        --- a.dart
        class Item { void sell() {} } // @sell
        sealed class Event;
        class const Sold._(final Item item, {required var int count}) extends Event; // @sold
        class Shelf<T>(
          T first, // the final one is not kept
          final List<T> rest, { // @rest
          int size = 1,
        }) {
          final top = first;
          this : assert(size > 0) { Item().sell(); } // sell->sell
          new of(T one) : this(one, []); // @of
          factory empty() => throw 1; // @empty
        }
        class Till {
          const factory(Item item) = Till.open; // @till
          const new open(Item item); // @open
        }
        enum Size(final Item sample) { small(Item()) }
        void use(Item item) {
          Sold._(item, count: 1).item.sell(); // _->sold count=>sold sell->sell
          Shelf(item, []).rest.first.sell(); // rest=>rest sell->sell
          Shelf.of(item).top.sell(); Shelf.empty(); // of->of sell->sell empty->empty
          Till(item); Till.open(item); // Till->till open->open
          Size.small.sample.sell(); // sell->sell
        }
        """)
    outline = project.api.outline("a.dart")
    assert not outline.notes
    assert [row.name for row in outline.results if row.kind == "field"] == [
        "Sold.item", "Sold.count", "Shelf.rest", "Shelf.top", "Size.sample"
    ]


def test_mixins_come_before_the_superclass_and_the_last_comes_first(make_project):
    check_links(make_project, """
        --- a.dart
        abstract class Named { void name(); void id(); } // @named
        class Base { void run() {} void stop() {} void name() {} } // @base
        mixin First on Base { void run() {} void stop() { super.stop(); } } // @first stop->base
        mixin Last { void run() {} } // @last
        abstract class Job extends Base with First, Last implements Named {}
        class Alias = Base with Last;
        void use(Job job, Alias alias) {
          job.run(); job.stop(); job.name(); job.id(); // run->last stop->first name->base id->named
          alias.run(); // run->last
        }
        """)


def test_extensions_apply_by_the_receivers_type_where_they_are_imported(make_project):
    check_links(make_project, """
        --- pot.dart
        class Pot { void fill() {} } // @fill
        class Teapot extends Pot {}
        extension Care on Pot {
          void rinse() { this.fill(); dry(); } // @pot-rinse fill->fill dry->dry
          void dry() {} // @dry
          void fill() {}
          static void buy() {} // @buy
        }
        extension TeaCare on Teapot { void rinse() {} } // @teapot-rinse
        extension Many<T> on List<T> { T get second => this[1]; } // @second
        extension on String { void shout() {} }
        extension Words on String { String get loud => this; } // @loud
        enum Setting<T> { size(1), title<String>(''); const Setting(T start); }
        extension Sizes on Setting<int> { void store() {} } // @store-int
        extension Titles on Setting<String> { void store() {} } // @store-text
        extension Failure on Result { void error() {} }
        extension type Id(Pot pot) { void show() { pot.dry(); } } // @id dry->dry
        --- use.dart
        import 'pot.dart';
        void use(Pot pot, Teapot teapot, List<Teapot> all) {
          pot.rinse(); // rinse->pot-rinse
          all.second.rinse(); // second=>second rinse->teapot-rinse
          Care(teapot).rinse(); Care.buy(); // rinse->pot-rinse buy->buy
          ' a'.trim().loud.shout(); // loud=>loud shout->external
          Setting.size.store(); // store->store-int
          Setting.title.store(); // store->store-text
          Setting.values.first.store(); Result.error(); // store->unknown error->external
          Id(pot).show(); // Id->id show->id
        }
        --- hidden.dart
        import 'pot.dart' hide TeaCare;
        void use(Teapot teapot) { teapot.rinse(); teapot.fill(); } // rinse->pot-rinse fill->fill
        """)


def test_an_extension_of_a_librarys_class_is_not_taken_for_another_librarys_member(make_project):
    check_links(make_project, """
        --- a.dart
        import 'package:flutter/material.dart';
        extension on ColorScheme { void warning() {} } // @warning
        extension on Widget { void padded() {} } // @padded
        extension on Page { void show() { messenger().show(); } } // show->unknown
        class Settings {}
        extension on Settings { void map() {} }
        void list() => ThemeMode.values.map(); // map->unknown
        extension on Offset { void move() {} void toPoint() {} } // @offset
        void use(ColorScheme scheme, Logger logger, Rect rect, BuildContext context) {
          rect.center.toPoint(); rect.owner.move(); // toPoint->offset move->unknown
          Theme.of(context).colorScheme.warning(); // warning->warning
          scheme.warning(); Text('a').padded(); // warning->warning padded->padded
          logger.warning(); // warning->unknown
        }
        """)


SHAPES = """
        --- shapes.dart
        sealed class Shape { void draw() {} } // @shape
        class Circle extends Shape { void draw() {} double get radius => 1; } // @circle
        class Square extends Shape { void draw() {} Circle get inner => Circle(); } // @square
        sealed class Result<T> {}
        class Success<T> extends Result<T> { late T value; } // @value
        --- use.dart
        import 'shapes.dart';
"""


def test_tests_promote_variables_and_private_fields(make_project):
    check_links(make_project, SHAPES + """
        class Canvas {
          final Shape _own = Circle();
          final Shape open = Circle();
          void paint(Shape a, Shape b, Circle c, bool flag) {
            if (a is Circle) { a.draw(); } // draw->circle
            else { a.draw(); } // draw->shape
            flag && a is Square && (() { a.draw(); return true; })(); // draw->square
            a is Circle || flag ? a.draw() : null; // draw->shape
            a is! Circle ? null : a.draw(); // draw->circle
            if (c is Shape) c.draw(); // draw->circle
            if (_own is Circle) _own.draw(); // draw->circle
            if (open is Circle) open.draw(); // draw->shape
            if (!(a is Square) || b is! Circle) return;
            a.draw(); // draw->square
            [c].forEach((a) => a.draw()); // draw->circle
            b.draw(); // draw->circle
            b = a;
            b.draw(); // draw->shape
          }
        }
        """)


def test_patterns_and_records_keep_types(make_project):
    check_links(make_project, SHAPES + """
        (Circle, {Square outer}) pair() => (Circle(), outer: Square());
        void use(Shape shape, Result<Circle> result, List<Square> all, Map<String, Circle> named) {
          final (first, :outer) = pair();
          first.draw(); // draw->circle
          outer.draw(); // draw->square
          pair().$1.draw(); // draw->circle
          if (result case Success(:final value)) value.draw(); // value=>value draw->circle
          if (all case [final one, ...]) one.draw(); // draw->square
          for (final MapEntry(value: each) in named.entries) { each.draw(); } // draw->circle
          for (final (_, each) in all.indexed) { each.draw(); } // draw->square
          switch (shape) {
            case Square(inner: var held) when held.radius > 1: // inner=>square radius=>circle
              shape.draw(); // draw->square
            case Circle():
            case Square():
              shape.draw(); // draw->shape
          }
          (switch (shape) { Circle c => c, Square s => s.inner }).draw(); // draw->circle
        }
        """)


def test_branches_and_collections_have_their_common_type(make_project):
    check_links(make_project, SHAPES + """
        void use(bool flag, Circle? maybe, List<Circle> more) {
          (flag ? Circle() : Square()).draw(); // draw->shape
          (maybe ?? (throw 1)).draw(); // draw->circle
          maybe?.draw(); maybe!.draw(); // draw->circle
          [Circle(), if (flag) Square()].first.draw(); // draw->shape
          [...more, for (final s in [Square()]) s.inner][0].draw(); // draw->circle
          ({...more}).lookup(1)!.draw(); // draw->circle
          ({...{'a': Square()}}).values.first.draw(); // draw->square
          ({'a': Square()})['a']?.draw(); // draw->square
        }
        """)


def test_closures_cascades_and_futures_keep_types(make_project):
    check_links(make_project, SHAPES + """
        typedef Visit<T> = void Function(T shape);
        R apply<T, R>(T value, {required R Function(T) to}) => to(value);
        Future<Square> load() async => Square();
        abstract class Painter { Square paint(Circle shape); }
        class Brush implements Painter {
          paint(shape) { shape.draw(); return load() as dynamic; } // draw->circle
        }
        Future<void> use(Stream<Circle> circles, FutureOr<Square> soon, Visit<Circle> visit) async {
          Square()
            ..draw() // draw->square
            ..inner.draw(); // draw->circle
          apply(Square(), to: (s) => s.inner).draw(); // inner=>square draw->circle
          apply(Square(), to: (s) => s..draw()).draw(); // draw->square
          (await load()).draw(); (await soon).draw(); // draw->square
          load().then((s) async => s.inner).then((c) => c.draw()); // draw->circle
          await for (final c in circles) { c.draw(); } // draw->circle
          visit = (c) => c.draw(); // draw->circle
          Brush().paint(Circle()).draw(); // draw->square
          try {} on Square catch (e) { e.draw(); } // draw->square
        }
        """)


def test_dot_shorthands_mean_members_of_the_expected_type(make_project):
    check_links(make_project, """
        --- a.dart
        enum Tone { warm, cold } // @tone
        enum Tap { warm, cold } // @tap
        class Pad { Pad.all(int n); Pad(); } // @pad
        void paint(Tone tone, {List<Tap> taps = const [], Pad? pad}) {}
        Future<Tap> use(Tap tap) async {
          paint(.warm, pad: .all(1)); // warm=>tone all->pad
          paint(Tone.cold, taps: [.warm], pad: .new()); // warm=>tap new->pad
          if (tap == .cold) return .warm; // cold=>tap warm=>tap
          return switch (tap) { .warm => .cold, _ => tap }; // warm=>tap cold=>tap
        }
        """)


def test_operators_accessors_and_named_arguments_name_their_members(make_project):
    check_links(make_project, """
        --- a.dart
        class Money {
          Money({required this.cents, int scale = 1}); // cents=>cents
          final int cents; // @cents
          final int scale = 1;
          Money operator +(Money other) => this; // @plus
          Money operator -() => this; // @minus
          void operator []=(int at, int digit) {} // @store
          set label(String text) {} // @setter
          String get label => ''; // @getter
        }
        class Euros extends Money { Euros({required super.cents}); } // cents=>cents
        void use(Money a) {
          (a + a).label = ''; // +->plus label=>setter
          print((-a).label); // unary-->minus label=>getter
          a[0] = 1; // []=->store
          Euros(cents: 1); // cents=>cents
        }
        """)


def test_calling_an_object_calls_its_method_call(make_project):
    project = check_links(make_project, """
        --- a.dart
        class User { void greet() {} } // @greet
        class Login { User call(String name) => User(); } // @login
        class Logout { void call(String name) {} }
        class Page {
          void submit(Login other, void Function(String) done, unknown) {
            _login('a').greet(); // call->login _login->field greet->greet
            other('b'); // call->login
            done('c'); unknown('d');
          }
          final _login = Login(); // @field
        }
        """)
    assert [row.line for row in project.api.export_calls() if row.name == "call"] == [6, 7]


def test_flutter_and_its_state_packages_hand_back_the_projects_types(make_project):
    check_links(make_project, """
        --- cart.dart
        import 'package:flutter_bloc/flutter_bloc.dart';
        import 'package:flutter_riverpod/flutter_riverpod.dart';
        class Cart { void clear() {} } // @cart
        class Log { void clear() {} }
        class CartCubit extends Cubit<Cart> { void clear() { state.clear(); } } // @cubit clear->cart
        class CartNotifier extends Notifier<Cart> { void clear() {} } // @notifier
        final cartProvider = NotifierProvider(CartNotifier.new);
        final shown = Consumer(builder: (context, ref, _) {
          ref.watch(cartProvider).clear(); // clear->cart
          ref.read(cartProvider.notifier).clear(); // clear->notifier
        });
        --- page.dart
        import 'package:flutter/material.dart';
        import 'package:flutter_bloc/flutter_bloc.dart';
        import 'package:get_it/get_it.dart';
        import 'cart.dart';
        class Page extends StatefulWidget { final Cart cart = Cart(); }
        class _PageState extends State<Page> {
          final text = TextEditingController();
          Widget build(BuildContext context) {
            widget.cart.clear(); // clear->cart
            text.clear(); setState(() {}); // clear->external setState->external
            GetIt.I<Cart>().clear(); // clear->cart
            return Column(children: [
              FutureBuilder(future: Future.value(Cart()), builder: (_, shot) => shot.data!.clear()), // clear->cart
              BlocBuilder<CartCubit, Cart>(builder: (_, state) => state.clear()), // clear->cart
              ListView.builder(itemBuilder: (context, i) => context.read<CartCubit>().clear()), // clear->cubit
            ]);
          }
        }
        """)


def test_freezed_classes_have_their_properties_without_the_generated_file(make_project):
    check_links(make_project, """
        --- order.dart
        import 'package:freezed_annotation/freezed_annotation.dart';
        part 'order.freezed.dart';
        class Cart { void clear() {} } // @cart
        class Log { void clear() {} }
        @freezed
        abstract class Order with _$Order { const factory Order({required Cart cart, Log? log}) = _Order; }
        void use(Order order) { order.copyWith(log: null).cart.clear(); } // clear->cart
        """)


def test_what_an_unknown_library_makes_of_the_projects_types_is_not_external(make_project):
    project = make_project("""
        --- a.dart
        import 'package:refena/refena.dart';
        class Settings { void save() {} }
        final settings = ServiceProvider<Settings>((ref) => Settings());
        void use(Ref ref) {
          ref.notifier(settings).save();
          ref.file('a').save();
        }
        """)
    answer = project.api.callers("Settings.save")
    assert [row.line for row in (*answer.results, *answer.guesses)] == [5]


@pytest.mark.parametrize(("dependency", "command"), [("test", "dart test"), ("flutter_test", "flutter test")])
def test_a_change_selects_the_test_files_that_reach_it(make_project, dependency, command):
    project = make_project(f"""
        --- pubspec.yaml
        name: shop
        dev_dependencies:
          {dependency}: any
        --- lib/cart.dart
        int total() => 1;
        int count() => 1;
        --- test/helpers.dart
        import 'package:shop/cart.dart';
        int twice() => total() * 2;
        --- test/total_test.dart
        import 'helpers.dart';
        void main() {{ test('total', () => twice()); }}
        --- test/count_test.dart
        import 'package:shop/cart.dart';
        void main() {{ test('count', () => count()); }}
        """, git=True)
    project.commit()
    project.write({"lib/cart.dart": "int total() => 2;\nint count() => 1;\n"})
    assert f"{command} test/total_test.dart\n" in project.cli("changes")


WIDGET = """
    --- lib/tile.dart
    class Tile {
      const Tile({required this.title, this.width = 1});
      Tile.blank() : title = '', width = 0;
      final String title;
      final int width;
    }
    class Wide extends Tile { Wide({required super.title}); }
    --- lib/use.dart
    import 'tile.dart' show Tile, Wide;
    String use(Tile tile) {
      final Tile(:title) = Wide(title: 'a');
      return '$title ${Tile(title: 'b', width: 2).title} ${Tile.blank()}';
    }
"""


@pytest.mark.parametrize(("old", "new", "expected"), [
    ("Tile.title", "label", {"title": "label", ":label)": ":title)", "(:title)": "(label: title)", "$label": "$title"}),
    ("lib/tile.dart#Tile", "Card", {"Tile": "Card"}),
    ("Tile.blank", "empty", {"blank": "empty"}),
])
def test_rename_follows_constructors_labels_and_patterns(make_project, old, new, expected):
    project = make_project(WIDGET)
    wanted = {path: (project.root / path).read_text() for path in ("lib/tile.dart", "lib/use.dart")}
    for before, after in expected.items():
        wanted = {path: text.replace(before, after) for path, text in wanted.items()}
    project.cli("rename", old, new, "--write")
    assert {path: (project.root / path).read_text() for path in wanted} == wanted


def test_check_finds_calls_that_no_longer_fit(make_project):
    project = make_project(WIDGET, git=True)
    project.commit()
    tile = project.root / "lib/tile.dart"
    tile.write_text(tile.read_text().replace("this.width = 1", "required this.width"))
    found = project.api.check().results
    assert [(row.path, row.line) for row in found] == [("lib/tile.dart", 7)]
