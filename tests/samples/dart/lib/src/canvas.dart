import 'package:shapes/src/shape.dart';

final scratch = Canvas<Shape>();

class Canvas<T extends Shape> {
  final _shapes = <T>[];

  void add(T shape) => _shapes.add(shape);

  void visit(Visitor<T> visitor) {
    for (final shape in _shapes) {
      visitor(shape);
    }
  }

  Future<(T, int)> largest() async => (_shapes.reduce((a, b) => a < b ? b : a), _shapes.length);
}

extension Describing on Shape {
  String describe() => switch (this) {
    Circle(:final radius) when radius > 1 => 'large circle',
    Labelled labelled => labelled.label(),
    _ => 'shape',
  };
}
