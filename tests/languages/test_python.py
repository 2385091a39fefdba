from marks import check_links


def test_imports_follow_packages_aliases_and_stars(make_project):
    check_links(
        make_project,
        """
        --- src/shop/__init__.py
        from .cart import total as cart_total
        from .units import *
        --- src/shop/cart.py
        def total(): ...  # @cart
        --- src/shop/units.py
        __all__ = ["grams"]
        def grams(): ...  # @grams
        def total(): ...  # @units
        --- tools/plugins/extra.py
        def total(): ...  # @extra
        --- tests/test_shop.py
        import shop, shop.units as u
        from shop import cart_total, grams
        from tools.plugins import extra
        from json import dumps

        def test():
            cart_total()  # cart_total->cart
            grams()  # grams->grams
            shop.cart.total()  # total->cart
            u.total()  # total->units
            extra.total()  # total->extra
            dumps(1)  # dumps->external
    """,
    )


def test_a_module_named_like_a_standard_one_hides_it_only_beside_scripts(make_project):
    check_links(
        make_project,
        """
        --- pkg/__init__.py
        --- pkg/json.py
        def dumps(value): ...  # @own
        --- pkg/user.py
        import json
        from . import json as own
        json.dumps(1)  # dumps->external
        own.dumps(1)  # dumps->own
    """,
    )


def test_a_folder_that_is_itself_the_package(make_project):
    check_links(
        make_project,
        """
        --- __init__.py
        --- text.py
        def shout(): ...  # @shout
        --- other.py
        def shout(): ...
        --- main.py
        from project.text import shout
        shout()  # shout->shout
    """,
    )


def test_bare_names_are_never_methods(make_project):
    check_links(
        make_project,
        """
        --- a.py
        def check(): ...  # @function
        class Rows:
            def filter(self, test): ...  # @method
            def check(self):
                check()  # check->function
                filter(None, [])  # filter->external
                self.filter(None)  # filter->method
            def each(self, check):
                check()  # check->local
                [].append(self)  # append->external
            def append(self, row): ...
    """,
    )


def test_method_order_and_super(make_project):
    check_links(
        make_project,
        """
        --- a.py
        class Base:
            def save(self): ...  # @base
            def load(self): ...
        class Left(Base):
            def save(self):  # @left
                super().save()  # save->base
        class Right(Base):
            def load(self): ...  # @right
        class Both(Left, Right):
            def run(self):
                self.save()  # save->left
                self.load()  # load->right
    """,
    )


TYPES = """
        --- kinds.py
        class Cat:
            def speak(self): ...  # @cat
        class Dog:
            def speak(self): ...  # @dog
"""


def test_annotations_and_generics(make_project):
    check_links(
        make_project,
        TYPES
        + """
        --- a.py
        from typing import Callable, Generic, Optional, Self, TypeVar
        from kinds import Cat, Dog
        T = TypeVar("T")
        Pets = dict[str, list[Cat]]

        class Box(Generic[T]):
            def __init__(self, item: T):
                self.item = item
            def again(self) -> Self: ...
        class Kennel(Box[Dog]):
            def lock(self): ...  # @lock

        def first[U](items: list[U]) -> U: ...
        def make(kind: type[T]) -> T: ...
        def visit(action: Callable[[Dog], None]): ...

        def use(quoted: "Optional[Cat]", pets: Pets, pair: tuple[Cat, Dog], kennel: Kennel):
            quoted.speak()  # speak->cat
            first(pets["a"]).speak()  # speak->cat
            pair[1].speak()  # speak->dog
            Box(Cat()).item.speak()  # speak->cat
            kennel.again().lock()  # lock->lock
            kennel.item.speak()  # speak->dog
            make(Dog).speak()  # speak->dog
            visit(lambda pet: pet.speak())  # speak->dog
            for name, cats in pets.items():
                [cat.speak() for cat in cats]  # speak->cat
    """,
    )


def test_fields_properties_and_untyped_results(make_project):
    check_links(
        make_project,
        TYPES
        + """
        --- a.py
        from contextlib import contextmanager
        from kinds import Cat, Dog

        class Home:
            def __init__(self):
                self.cat = None
            def adopt(self):
                self.cat = Cat()
            @property
            def dog(self):
                return Dog()
            @dog.setter
            def dog(self, value): ...
            def __enter__(self):
                return self
            async def call(self):
                return self.dog
            def pets(self):
                yield self.cat

        @contextmanager
        def borrowed():
            yield Dog()

        async def use():
            with Home() as home, borrowed() as dog:
                home.cat.speak()  # speak->cat
                (await home.call()).speak()  # speak->dog
                dog.speak()  # speak->dog
            for pet in home.pets():
                pet.speak()  # speak->cat
    """,
    )


def test_assignments_and_tests_decide_by_position(make_project):
    check_links(
        make_project,
        TYPES
        + """
        --- a.py
        from kinds import Cat, Dog

        def use(pet, flag):
            if isinstance(pet, Cat):
                pet.speak()  # speak->cat
            if isinstance(flag.pet, Dog):
                flag.pet.speak()  # speak->dog
            match pet:
                case Dog():
                    pet.speak()  # speak->dog
            if not isinstance(pet, Dog):
                return
            pet.speak()  # speak->dog
            pet = Cat()
            pet.speak()  # speak->cat
            if flag:
                pet = Dog()
            pet.speak()  # speak->cat|dog
    """,
    )


def test_overloads_choose_the_result_and_link_to_the_body(make_project):
    check_links(
        make_project,
        TYPES
        + """
        --- a.py
        from typing import overload
        from kinds import Cat, Dog
        @overload
        def find(key: int) -> Cat: ...
        @overload
        def find(key: str) -> Dog: ...
        def find(key): ...  # @body

        find(1).speak()  # find->body speak->cat
        find("a").speak()  # find->body speak->dog
    """,
    )


def test_a_constant_that_holds_a_function_leads_to_it(make_project):
    check_links(
        make_project,
        """
        --- a.py
        class Registry:
            def register(self): ...  # @method
        def shout(): ...  # @shout
        register = Registry().register
        yell = shout  # @yell
        --- b.py
        from a import register, yell, shout
        register()  # register->method
        yell()  # yell->yell|shout
        print(shout)  # shout=>shout
    """,
    )


def test_untyped_parameters_take_what_callers_pass(make_project):
    check_links(
        make_project,
        TYPES
        + """
        --- a.py
        from kinds import Cat, Dog
        class Walker:
            def __init__(self, animal):
                self.animal = animal
            def walk(self):
                self.animal.speak()  # speak->dog
        def stroke(animal):
            animal.speak()  # speak->cat
        def nobody_calls(animal):
            animal.speak()  # speak->unknown
        Walker(Dog())
        stroke(animal=Cat())
    """,
    )


def test_a_mixin_finds_members_in_the_class_that_uses_it(make_project):
    check_links(
        make_project,
        TYPES
        + """
        --- a.py
        from kinds import Cat
        class Twice:
            def twice(self):
                self.speak()  # speak->cat
        class Echo(Twice, Cat): ...
    """,
    )


def test_django_as_a_library_carries_models_through_querysets(make_project):
    check_links(
        make_project,
        """
        --- shop/models.py
        from django.db import models
        class BookQuerySet(models.QuerySet):
            def cheap(self):  # @cheap
                return self.filter(price=1)  # filter->external
        class Author(models.Model):
            def show(self): ...  # @author
        class Book(models.Model):
            author = models.ForeignKey(Author, related_name="books")
            objects = BookQuerySet.as_manager()
            def show(self): ...  # @book
        class Decoy:
            def filter(self, **options): ...
            def cheap(self): ...
        --- shop/views.py
        from django.shortcuts import get_object_or_404
        from .models import Author, Book
        Book.objects.filter(id=1).cheap().first().show()  # filter->external cheap->cheap show->book
        Book.objects.get(id=1).author.show()  # show->author
        for book in get_object_or_404(Author).books.all():
            book.show()  # show->book
    """,
    )


def test_pytest_passes_the_nearest_fixture(make_project):
    check_links(
        make_project,
        TYPES
        + """
        --- tests/conftest.py
        import pytest
        from kinds import Cat, Dog
        @pytest.fixture
        def pet():
            yield Cat()
        @pytest.fixture(name="guard")
        def make_guard():
            return Dog()
        --- tests/test_a.py
        def test_a(pet, guard):
            pet.speak()  # speak->cat
            guard.speak()  # speak->dog
        --- tests/test_b.py
        import pytest
        from kinds import Dog
        @pytest.fixture
        def pet():
            return Dog()
        def test_b(pet):
            pet.speak()  # speak->dog
    """,
    )


def test_cycles_of_imports_bases_and_values_end(make_project):
    check_links(
        make_project,
        """
        --- a.py
        from b import *
        from b import B, loop
        class A(B):
            def own(self): ...  # @own
        x = y
        y = x
        def again():
            return again()
        A().own()  # own->own
        loop()  # loop->unknown
        x.anything()  # anything->unknown
        again().anything()  # anything->unknown
        --- b.py
        from a import *
        from a import A, loop
        class B(A): ...
    """,
    )


def test_what_a_library_gives_for_a_class_of_the_project_is_not_taken_for_the_librarys(make_project):
    check_links(
        make_project,
        """
        --- app.py
        import requests
        from sqlalchemy import select
        from elsewhere import db
        class User:
            def greet(self): ...
        class Robot:
            def greet(self): ...
        def run():
            db.session.get(User, 1).greet() # get->external greet->unknown
            query = select(User).limit(1)
            db.session.scalar(query).greet() # greet->unknown
            requests.get("/").greet() # greet->external
        """,
    )
