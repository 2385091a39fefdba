import 'package:a/b.dart' as b;
typedef Handler = int Function(int);
enum Size { small, large }
const limit = 3;
mixin Logs on Base { void log(); }
class Cart extends Base with Logs implements Priced {
  final Item first;
  Cart(this.first) : super(1);
  Cart.empty();
  factory Cart.of(int n) => Cart(n);
  int get total => 1;
  @override
  Future<int> add(Item item, {int times = 1}) async {
    final copy = Item(name: 'a');
    Item other = new Item.named();
    for (var each in items) { each?.show().more<int>(); }
    this.log(); super.add(1); copy..show();
    items.map((x) => x);
  }
}
extension Tidy on Cart { void tidy() {} }
