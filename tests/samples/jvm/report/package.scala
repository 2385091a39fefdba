package object report {
  type Rows = List[Row]

  implicit class ShapeOps(shape: shapes.Shape) {
    def row: Row = Row("shape", shape.area)
  }
}
