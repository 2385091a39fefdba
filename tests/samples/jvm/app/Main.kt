@file:Suppress("unused")

package app

import shapes.*
import shapes.Shape.Square as Box

typealias Painter<T> = suspend Canvas.(item: T) -> Unit

fun greet(name: String = "you", vararg rest: Int) = "hello $name ${rest.size}"

val Shape.isLarge: Boolean get() = area() > 10

data class Layer<out T : Shape>(val shape: T, var depth: Int = 0) where T : Any

enum class Ink(val code: Char) {
    RED('r') { override fun dry() = true }, BLUE('b');

    open fun dry() = false
}

fun interface Listener { fun changed(layer: Layer<*>) }

@Deprecated("old", level = DeprecationLevel.WARNING)
open class Canvas private constructor(size: Int) : Listener by Silent {
    private val layers by lazy { mutableListOf<Layer<Shape>>() }
    var title: String? = null
        private set(value) { field = value?.trim() }

    init { require(size in 1..9) }

    constructor() : this(Defaults.SIZE)

    operator fun plus(shape: Shape) = apply { layers += Layer(shape, depth = layers.size) }
    operator fun get(index: Int) = layers[index].shape

    companion object Defaults { const val SIZE = 3 }
}

object Silent : Listener { override fun changed(layer: Layer<*>) {} }

fun main() {
    val canvas = Canvas() + Circle(2.0) + Box(1.0)
    val (shape, _) = Layer<Shape>(canvas[0])
    when (val first = canvas[1]) {
        is Circle -> first.radius
        !is Box -> return
        else -> first.side()
    }
    listOf(shape).filter(Shape::isLarge).forEach each@{ if (it !is Circle) return@each else it.area() }
    val listener = object : Listener { override fun changed(layer: Layer<*>) { greet(name = "a") } }
    try { do { listener.changed(Layer(shape as Circle)) } while (false) } catch (e: Exception) { throw e } finally { }
    for ((index, ink) in Ink.values().withIndex()) with(ink) { dry() to index }
}
