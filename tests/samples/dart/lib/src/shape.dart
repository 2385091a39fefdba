import 'dart:math' as math;

part 'square.dart';

typedef Visitor<T> = void Function(T shape);

enum Fill {
  solid(1),
  hollow(0);

  const Fill(this.opacity);
  final int opacity;
}

/// Something with an area.
sealed class Shape {
  const Shape({this.fill = Fill.solid});
  factory Shape.unit() = Circle.unit;

  final Fill fill;
  double get area;
  bool operator <(Shape other) => area < other.area;
}

mixin Labelled on Shape {
  String label() => '$runtimeType of ${area.round()}';
}

class Circle extends Shape with Labelled {
  const Circle(this.radius, {super.fill});
  const Circle.unit() : this(1);

  final double radius;

  @override
  double get area => math.pi * _squared(radius);
}
