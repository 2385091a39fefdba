public protocol Shape {
    associatedtype Unit
    var name: String { get }
    func area() -> Double
}

public extension Shape {
    func describe(as style: Style = .short) -> String { "\(name): \(area())" }
}

public enum Style {
    case short
    case long(indent: Int)
}

@propertyWrapper public struct Positive<Value> {
    public var wrappedValue: Value
    public var projectedValue: Style { .long(indent: 2) }
    public init(wrappedValue: Value) { self.wrappedValue = wrappedValue }
}
