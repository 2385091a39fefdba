library;

export 'src/canvas.dart' hide scratch;
export 'src/shape.dart';
