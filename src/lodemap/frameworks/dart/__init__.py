"""The frameworks of Dart."""
