import Foundation
protocol Priced: Named { func price() -> Int
  var label: String { get } }
enum Size { case small, large(Int) }
typealias Items = [Item]
class Cart<T>: Base, Priced {
    private var items: [Item] = []
    let owner: User?
    init(owner: User?) { self.owner = owner }
    override func add(_ item: Item, times count: Int = 1) -> Cart {
        let copy = Item(name: "a")
        for item in items { item.show() }
        if let user = owner { user?.greet() }
        guard let (a, b) = pair() else { return .init() }
        items.map { x in super.log(x) }
        switch s { case .large(let n): use(n) }
        let z = try await Box<Int>(1) + a.f(2)
    }
}
extension Cart { static func empty() {} }
