package shapes;

import java.util.*;
import static java.util.stream.Collectors.toList;

public sealed interface Shape extends Comparable<Shape> permits Circle, Shape.Square {
    double UNIT = 1.0;

    double area();

    @Override
    default int compareTo(Shape other) { return Double.compare(area(), other.area()); }

    static <T extends Shape & Cloneable> List<Double> areas(Collection<? extends T> all, Shape... more) {
        return all.stream().filter(each -> each.area() > UNIT).map(Shape::area).collect(toList());
    }

    record Square(double side) implements Shape {
        public Square { assert side > 0 : "flat"; }
        public double area() { return side * side; }
    }

    enum Size {
        SMALL(1) { @Override String label() { return "s"; } }, LARGE(9);
        private final int limit;
        Size(int limit) { this.limit = limit; }
        String label() { return name() + limit; }
    }
}
