// Prints each call that Scala 2.11's type checker binds: path, line, column, name and right targets.
// Usage: scalac -d CLASSES ScalaCalls.scala; java -cp CLASSES:SCALA_JARS ScalaCalls PROJECT
import java.io.File
import scala.tools.nsc.{Global, Settings}
import scala.tools.nsc.reporters.StoreReporter

object ScalaCalls {
  def sources(folder: File): Seq[File] =
    folder.listFiles.toSeq.flatMap(file => if (file.isDirectory) sources(file) else Seq(file).filter(_.getName.endsWith(".scala")))

  def main(arguments: Array[String]): Unit = {
    val project = new File(arguments(0)).getCanonicalFile
    val settings = new Settings
    settings.usejavacp.value = true
    settings.stopAfter.value = List("typer")
    val global = new Global(settings, new StoreReporter)
    import global._
    val run = new Run
    run.compile(sources(project).map(_.getPath).toList)

    def path(at: Position) = at.source.path.stripPrefix(project.getPath + "/")
    def isWritten(at: Position, name: String) =
      at.isDefined && (name +: Seq("`" + name)).exists(at.source.content.startsWith(_, at.point))
    def callee(tree: Tree): Tree = tree match {
      case TypeApply(function, _) => callee(function)
      case other => other
    }

    val rows = for {
      unit <- run.units.toList
      Apply(function, _) <- unit.body.collect { case call: Apply if !call.exists(_.isErroneous) => call }
      named = callee(function) if named.isInstanceOf[RefTree] && named.symbol.isMethod && !named.symbol.isConstructor
      method = named.symbol
      name = method.decodedName if isWritten(named.pos, name)
      isOwn = method.pos.isDefined if !isOwn || isWritten(method.pos, name)
    } yield {
      val column = named.pos.point - named.pos.source.lineToOffset(named.pos.line - 1)
      Seq(path(named.pos), named.pos.line, column, name, if (isOwn) path(method.pos) + ":" + method.pos.line else "-")
    }
    rows.distinct.foreach(row => println(row.mkString("\t")))
  }
}
