import 'package:shapes/shapes.dart';
import 'package:shapes/shapes.dart' as shapes show Circle;

Future<void> main() async {
  final canvas = Canvas<Shape>()
    ..add(const shapes.Circle(2, fill: Fill.hollow))
    ..add(Square(side: 3));
  canvas.visit((shape) {
    if (shape is! Square) return;
    print(shape.inner().label());
  });
  final (largest, _) = await canvas.largest();
  print(largest.describe());
}
