"""Java, Kotlin and Scala: one family, because they share packages and call each other."""
