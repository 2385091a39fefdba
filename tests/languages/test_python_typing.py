from marks import check_links

SHOP = """
        --- shop.py
        class Cart:
            def total(self): ...  # @cart
        class Bill:
            def total(self): ...  # @bill
"""


def test_enum_members_are_instances_of_their_enum(make_project):
    check_links(
        make_project,
        SHOP
        + """
        --- use.py
        import enum
        from shop import Cart
        class Base(enum.IntEnum): ...
        class Size(Base):
            SMALL = 1
            LARGE = enum.auto()
            def total(self):  # @size
                return self.SMALL.total()  # total->size
        Size.SMALL.total()  # total->size
        Size.LARGE.total()  # total->size
        Size["SMALL"].total()  # total->size
        for size in Size:
            size.total()  # total->size
    """,
    )


def test_libraries_that_hand_back_what_they_were_given(make_project):
    check_links(
        make_project,
        SHOP
        + """
        --- use.py
        import asyncio, contextlib, functools, heapq, itertools, random
        import attrs
        from concurrent.futures import ThreadPoolExecutor
        from typing import NamedTuple, NewType
        from pydantic import BaseModel, TypeAdapter
        from shop import Cart, Bill
        def make() -> Cart: ...
        async def load() -> Cart: ...
        async def charge() -> Bill: ...
        class Order(BaseModel):
            def total(self): ...  # @order
        class Line(NamedTuple):
            def total(self): ...  # @line
        Full = NewType("Full", Cart)
        async def run(carts: list[Cart], line: Line, full: Full, pool: ThreadPoolExecutor):
            functools.lru_cache(maxsize=None)(make)().total()  # total->cart
            functools.cache(make)().total()  # total->cart
            attrs.evolve(carts[0]).total()  # total->cart
            Order.model_validate({}).total()  # total->order
            Order().model_copy().total()  # total->order
            Order().model_dump().total()  # total->external
            line._replace().total()  # total->line
            full.total()  # total->cart
            random.choice(carts).total()  # total->cart
            heapq.heappop(carts).total()  # total->cart
            (await asyncio.to_thread(make)).total()  # total->cart
            first, second = await asyncio.gather(load(), charge())
            second.total()  # total->bill
            asyncio.run(load()).total()  # total->cart
            pool.submit(make).result().total()  # total->cart
            for each in itertools.chain.from_iterable([carts]):
                each.total()  # total->cart
            for each in itertools.chain(carts, carts):
                each.total()  # total->cart
            for _, group in itertools.groupby(carts, key=lambda c: c.total()):  # total->cart
                next(group).total()  # total->cart
            with contextlib.ExitStack() as stack:
                stack.enter_context(contextlib.closing(make())).total()  # total->cart
    """,
    )


def test_what_tests_prove_of_a_value(make_project):
    check_links(
        make_project,
        SHOP
        + """
        --- use.py
        from typing import TypeGuard, TypeIs
        from shop import Cart, Bill
        def is_cart(value) -> TypeGuard[Cart]: ...
        def either(item: Cart | Bill, anything, kind: type):
            if isinstance(item, Cart):
                item.total()  # total->cart
            else:
                item.total()  # total->bill
            if is_cart(anything):
                anything.total()  # total->cart
            if issubclass(kind, Bill):
                kind.total(None)  # total->bill
            if isinstance(found := anything.first, Cart):
                found.total()  # total->cart
            while isinstance(anything, Bill):
                anything.total()  # total->bill
            if isinstance(item, Bill):
                return
            item.total()  # total->cart
        def some(items: list[Bill] | Cart):
            if isinstance(items, list):
                items[0].total()  # total->bill
        def chosen(item: Cart | Bill, other):
            match item:
                case Cart() | Bill() as both:
                    both.total()  # total->cart|bill
            if isinstance(other, Cart | Bill):
                other.total()  # total->cart|bill
    """,
    )


def test_a_declared_local_takes_after_what_is_assigned(make_project):
    check_links(
        make_project,
        SHOP
        + """
        --- use.py
        from typing import Any
        from shop import Cart, Bill
        class Big(Cart):
            def total(self): ...  # @big
        def run(flag):
            item: Cart | Bill = Cart()
            item.total()  # total->cart
            cart: Cart = Big()
            cart.total()  # total->big
            carts: list[Cart] = []
            carts[0].total()  # total->cart
            mixed = Big() if flag else Cart()
            mixed.total()  # total->cart
    """,
    )


def test_super_starts_after_the_class_that_it_names(make_project):
    check_links(
        make_project,
        """
        --- use.py
        class Top:
            def run(self): ...  # @top
        class Middle(Top):
            def run(self): ...  # @middle
        class Bottom(Middle):
            def run(self):
                super(Middle, self).run()  # run->top
                super(Bottom, self).run()  # run->middle
    """,
    )


def test_a_branch_that_is_never_taken_gives_way(make_project):
    check_links(
        make_project,
        """
        --- use.py
        import sys
        from typing import TYPE_CHECKING
        def typed(): ...  # @typed
        if not TYPE_CHECKING:
            def typed(): ...
            def alone(): ...  # @alone
        if sys.version_info >= (3, 11):
            from tomllib import load
        else:
            def load(): ...
        if sys.platform != "win32":
            def lock(): ...  # @lock
        else:
            def lock(): ...
        typed(), alone(), load(), lock()  # typed->typed alone->alone load->external lock->lock
    """,
    )


def test_a_starred_call_in_a_list(make_project):
    check_links(
        make_project,
        SHOP
        + """
        --- use.py
        from shop import Cart
        def parts(): ...  # @parts
        one = [*parts()]  # parts->parts
        two = [*Cart().total()]  # total->cart
    """,
    )


def test_a_stub_file_types_the_module_beside_it(make_project):
    check_links(
        make_project,
        SHOP
        + """
        --- fast.py
        from _native import *
        def make():  # @make
            return build()
        --- fast.pyi
        from shop import Cart, Bill
        def make() -> Cart: ...
        def native() -> Bill: ...  # @native
        --- use.py
        from fast import make, native
        make().total()  # make->make total->cart
        native().total()  # native->native total->bill
    """,
    )


def test_library_containers_of_project_types(make_project):
    check_links(
        make_project,
        SHOP
        + """
        --- use.py
        from collections import Counter, UserDict
        from typing import ItemsView
        from sqlalchemy.orm import Mapped, Session
        from shop import Cart, Bill
        class Row:
            cart: Mapped[Cart]
        class Carts(UserDict[str, Cart]): ...
        def run(row: Row, carts: Carts, seen: Counter[Cart], pairs: ItemsView[str, Bill], session: Session):
            row.cart.total()  # total->cart
            carts["a"].total()  # total->cart
            for each in seen:
                each.total()  # total->cart
            for _, bill in pairs:
                bill.total()  # total->bill
            dict(carts)["a"].total()  # total->cart
            {**carts}["a"].total()  # total->cart
    """,
    )


def test_a_unique_name_is_no_link_where_the_receiver_looks_like_a_librarys(make_project):
    check_links(
        make_project,
        """
        --- use.py
        class Rule:
            def allows(self, value): ...  # @allows
            def explain(self): ...
            def clone(self):
                return self.inner.clone()  # clone->unknown
        def own(first):
            first.explain()
            first.allows(1)  # allows->allows
        def foreign(second, third):
            second.is_any()
            second.allows(1)  # allows->unknown
            bound = third.constraint
            bound.allows(1)  # allows->unknown
    """,
    )


def test_only_typings_protocol_is_no_base(make_project):
    project = make_project("""
        --- echo.py
        import asyncio
        from typing import Protocol
        class Echo(asyncio.Protocol): ...
        class Sized(Protocol): ...
    """)
    assert project.api.supertypes("Echo").symbols[0].external == ["Protocol"]
    assert project.api.supertypes("Sized").symbols[0].external == []
