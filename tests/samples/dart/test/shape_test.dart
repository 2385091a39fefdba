import 'package:shapes/shapes.dart';
import 'package:test/test.dart';

void main() {
  test('a square holds a circle', () {
    expect(Square(side: 2).inner().area, Shape.unit().area);
  });
}
