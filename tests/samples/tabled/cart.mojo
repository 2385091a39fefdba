from .util import log

alias LIMIT = 3

trait Priced:
    fn price(self) -> Int:
        ...

@value
struct Cart[T: AnyType, size: Int = 3](Priced):
    var count: Int

    fn __init__(out self, count: Int):
        self.count = count

    fn price(self) raises -> Int:
        var total: Int = log(self.count)
        @parameter
        if size > 1:
            total += 1
        return total^

fn f(mut cart: Cart, owned name: String):
    cart.price()
