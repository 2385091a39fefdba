package shop
import a.B
interface Priced { int price() }
enum Size { SMALL }
class Cart extends Base implements Priced {
    List<Item> items = []
    String name
    Cart(x) { }
    def add(Item item, times = 1) {
        def copy = new Item(name: 'a')
        items.each { x -> x.show() }
        println "a ${total()}"
        this.log item
        for (e in items) { helper(e) }
    }
    static int total() { 1 }
}
def helper(a) { a }
task('x') { doLast { helper 1 } }
