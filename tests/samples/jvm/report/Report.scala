package report

import scala.collection.mutable
import shapes.{Circle => Disc, _}

sealed trait Named { self: Product =>
  def name: String
  def shout(): String = s"$name! ${productArity}"
}

case class Row(name: String, area: Double = 0) extends Named {
  def this() = this("none")
  def +(other: Row): Row = copy(area = area + other.area)
}

object Row {
  def apply(shape: Shape): Row = shape.row
  def unapply(text: String): Option[(String, Double)] = None
}

enum Format(val suffix: String):
  case Plain extends Format("txt")
  case Table(columns: Int) extends Format("csv")

extension (rows: Rows)
  def total: Row = rows.foldLeft(new Row())(_ + _)

given Ordering[Row] with
  def compare(a: Row, b: Row): Int = a.area compare b.area

@deprecated("old", "1")
class Report[+A <: Shape](shapes: A*)(implicit format: Format) extends AnyRef with Cloneable {
  private val seen = mutable.Map.empty[String, Row]
  lazy val (first, rest) = (new Disc(1), shapes.toList)

  def rows: Rows = for (shape <- rest if shape.area > 0; row = Row(shape)) yield row

  def render(limit: Int)(show: Row => String): String = rows match {
    case whole @ (head :: _) if whole.size < limit => seen(head.name) = head; show(whole.total)
    case List(Row(name, _), others @ _*) => name
    case _ => try rows.map(_.shout()).mkString catch { case e: Exception => throw e } finally ()
  }

  val named = new Named with Product { def name = first.asInstanceOf[Shape].row.name }
}
