public struct Circle: Shape {
    public typealias Unit = Double
    @Positive public var radius: Double = 1
    public var name: String { describe(as: $radius) }
    public func area() -> Double { radius * radius * .pi }
    public static func + (left: Circle, right: Circle) -> Circle { .init(radius: left.radius + right.radius) }
}

public final class Canvas {
    private var circles = [Circle]()
    public init() {}
    public subscript(index: Int) -> Circle? { circles.indices.contains(index) ? circles[index] : nil }
    public func add(_ circle: Circle, then done: ((Circle) -> Void)? = nil) {
        circles.append(circle)
        done?(circle)
    }
    public func total() -> Double { circles.map { $0.area() }.reduce(0, +) + Double(circles.map(\.name).count) }
}

extension Array where Element: Shape {
    public func largest() -> Element? { self.max { $0.area() < $1.area() } }
}
