package shop

/* outer /* nested */ class InComment */
const val LIMIT = 10
typealias Listener = (String) -> Unit

val banner = """class InString { ${"}"} """
val String.initial: Char
    get() = this[0]

data class Item(val sku: String, var count: Int = 1, plain: Int)

enum class State(val code: Int) {
    OPEN(1),
    CLOSED(2);

    fun isDone() = this == CLOSED
}

fun interface Rule {
    fun check(item: Item): Boolean
}

sealed class Basket<in T : Any> private constructor() : Base(), Rule {
    private val items by lazy {
        val local = 1
        listOf(local)
    }

    init {
        val once = 1
    }

    companion object {
        @JvmStatic
        fun empty() = 0
    }

    object Closed
}

suspend inline fun <reified T> List<T>.second(): T =
    drop(1)
        .first()

fun `adds an item`() {
    fun local() {}
}
