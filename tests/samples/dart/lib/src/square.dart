part of 'shape.dart';

double _squared(double side) => side * side;

class Square extends Shape {
  Square({required this.side}) : super(fill: .hollow);

  double side;

  @override
  double get area => _squared(side);

  Circle inner() => Circle(side / 2);
}
