import Shapes

func show(_ canvas: Canvas, style: Style) {
    guard let first = canvas[0] else { return }
    switch style {
    case .long(let indent) where indent > 0: print(first.describe(as: .long(indent: indent)))
    default: print([first, first + first].largest()?.area() ?? canvas.total())
    }
    canvas.add(first) { added in print(added.describe()) }
}

show(Canvas(), style: .short)
