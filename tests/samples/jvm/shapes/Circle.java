package shapes;

@SuppressWarnings(value = {"unused", "serial"})
public final class Circle implements Shape {
    private double[] radii = {1, 2}, spare[];

    public Circle() { this(1); }
    public Circle(double radius) { radii[0] = radius; }

    public double area() { return 3 * radii[0] * radii[0]; }
    public double getRadius() { return radii[0]; }

    String describe(Object thing, Size size) throws Exception {
        if (!(thing instanceof Shape shape)) return Circle.class.getName();
        try (var reader = new java.io.StringReader("x")) {
            for (var each : Size.values()) each.label();
            new Runnable() { public void run() { Circle.this.area(); } }.run();
        } catch (IllegalStateException | Error failure) {
            throw (RuntimeException) failure.getCause();
        }
        outer: for (int i = 0; i < 2; i++) switch (size) { case SMALL: break outer; default: }
        return switch (shape) {
            case Square(var side) when side > 1 -> "big";
            case Circle circle -> { yield app.MainKt.greet(circle.area() > 1 ? "a" : "b"); }
            default -> "";
        };
    }
}
