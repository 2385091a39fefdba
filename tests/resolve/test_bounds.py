from marks import check_links


def test_a_bound_that_names_its_own_variable_still_decides_an_overload(make_project):
    check_links(
        make_project,
        """
        --- Sorter.java
        interface Ranked<T> {}
        class Card implements Ranked<Card> {}
        class Sorter {
            <K extends Ranked<K>> void put(K key) {} // @ranked
            void put(String key) {}
            void run(Card card) {
                put(card); // put->ranked
            }
        }
        """,
    )
