import json

import pytest

from lodemap.errors import UsageError

SHOP = '''
    --- shop/refunds.py
    from shop.money import to_cents

    def refund_order(order):
        """Refund a paid order."""
        return refund_amount(order) + to_cents(order.fee)

    def refund_amount(order):
        return to_cents(order.paid)
    --- shop/money.py
    def to_cents(value):
        return round(value * 100)
    --- shop/shipping.py
    def ship(parcel):
        """Größe: hand the parcel over."""
    --- tests/test_refunds.py
    from shop.refunds import refund_order

    def test_gives_all_back():
        assert refund_order(paid)

    def test_a_namesake(refund_order):
        refund_order()
'''


def test_context_has_definitions_their_calls_tests_memories_and_answers(make_project):
    project = make_project(SHOP)
    memory = project.api.remember("Never use floats", about="to_cents")
    project.api.remember("Parcels go by rail")
    project.api.cache_put("How do I refund an order?", "Call refund_order.")
    assert project.text("context", "refund an order").splitlines() == [
        "shop/refunds.py:3-5 refund_order -> calls refund_amount, to_cents",
        "  3 def refund_order(order):",
        '  4     """Refund a paid order."""',
        "  5     return refund_amount(order) + to_cents(order.fee)",
        "shop/refunds.py:7-8 refund_amount -> calls to_cents",
        "  7 def refund_amount(order):",
        "  8     return to_cents(order.paid)",
        "shop/money.py:1-2 to_cents",
        "  1 def to_cents(value):",
        "  2     return round(value * 100)",
        "Tests:",
        "  tests/test_refunds.py:3 test_gives_all_back uses refund_order",
        f"note {memory.id} {memory.created[:10]} about shop/money.py#to_cents",
        "  Never use floats",
        "Cached answers to similar questions:",
        "Q: How do I refund an order?",
        "  Call refund_order.",
    ]


def test_a_narrow_question_gets_a_small_answer(make_project):
    assert make_project(SHOP).text("context", "ship a parcel", "--budget", 50_000) == (
        'shop/shipping.py:1-2 ship\n  1 def ship(parcel):\n  2     """Größe: hand the parcel over."""\n'
    )


def test_no_budget_is_ever_exceeded(make_project):
    project = make_project(SHOP)
    project.write({"shop/long.py": "def refund_every_order():\n" + "    größe(订单)\n" * 200})
    project.api.remember("To refund an order:\n" + "a\n" * 400)
    sizes = []
    for budget in range(300, 6000, 271):
        text = project.text("context", "refund an order", "--budget", budget)
        packed = project.text("context", "refund an order", "--budget", budget, "--json")
        assert max(len(text.encode()), len(packed.encode())) <= budget
        assert len(text.encode()) > budget - 150 or "Cut to the budget" not in text or budget < 2000
        sizes.append(len(text))
        if budget == 571:
            assert json.loads(packed)["notes"] == ["Cut to the budget; a larger one shows more."]
            assert json.loads(packed)["results"][0]["name"] == "refund_order"
    assert sizes[-1] > 5 * sizes[1]


def test_a_path_confines_the_code_and_nothing_found_is_said(make_project):
    project = make_project(SHOP)
    assert [row.name for row in project.api.context("refund an order", path="shop/refunds.py").results] == [
        "refund_order",
        "refund_amount",
    ]
    assert (
        project.text("context", "zebra stripes")
        == "No code matches the task. Try other words, or `map` for an overview.\n"
    )
    with pytest.raises(UsageError, match="at least 300"):
        project.api.context("refund", budget=10)


def test_no_tests_leaves_them_out_of_the_hits_and_the_list(make_project):
    project = make_project(SHOP)
    assert "tests/" in project.text("context", "tests for refund order")
    answer = project.api.context("tests for refund order", no_tests=True)
    assert (answer.results[0].name, answer.tests) == ("refund_order", [])
    assert {row.path for row in answer.results} == {"shop/refunds.py", "shop/money.py"}


def test_a_use_inside_a_helper_of_a_test_names_the_test(make_project):
    project = make_project(SHOP)
    test = "from shop.shipping import ship\ndef test_it():\n    class Fake:\n        def go(self): ship(1)\n"
    project.write({"tests/test_shipping.py": test})
    assert [(test.name, test.uses) for test in project.api.context("parcel").tests] == [("test_it", "ship")]


def test_a_block_of_imports_is_no_result_and_other_callees_have_their_places(make_project):
    project = make_project(SHOP)
    project.write("""
        --- shop/invoices.py
        from shop.money import to_cents
        from ledger import invoice_ledger, ledger_invoice
        from ledger.invoice import Ledger

        def post(invoice):
            return to_cents(invoice)
    """)
    assert project.text("context", "ledger invoice").splitlines() == [
        "shop/invoices.py:5-6 post",
        "  5 def post(invoice):",
        "  6     return to_cents(invoice)",
        "  calls to_cents (shop/money.py:1)",
    ]


def test_adding_a_field_gives_the_model_and_all_that_carries_its_fields(make_project):
    project = make_project("""
        --- db/models.py
        class Address:
            street: str
            zip_code: str
            city: str
            country: str

        class Parcel:
            weight: int
        --- api/schemas.py
        class AddressOut:
            street: str
            zip_code: str
            city: str
        --- web/AddressForm.tsx
        export function Form({ street, zipCode, city }) {}
        --- web/weather.ts
        export function forecast(city) {}
    """)
    answer = project.api.context("add a phone field to addresses")
    assert (answer.results[0].name, answer.results[0].why) == ("Address", "model")
    assert sorted((row.path, row.name, row.fields) for row in answer.carriers) == [
        ("api/schemas.py", "AddressOut", 3),
        ("web/AddressForm.tsx", "Form", 3),
    ]
    assert project.api.context("validate addresses").carriers == []


def test_a_field_is_added_to_the_present_schema_and_its_routes_and_not_to_a_migration(make_project):
    project = make_project("""
        --- db/drizzle/0000_first.sql
        CREATE TABLE bookmarks (title text, archived integer, summary text, note text);
        --- db/schema.ts
        export const bookmarks = sqliteTable("bookmarks", {
          title: text("title"),
          archived: integer("archived", { mode: "boolean" }),
          summary: text("summary"),
        });
        --- server.ts
        import express from "express";
        const app = express();
        app.get("/bookmarks/:id", (request, response) => {});
        app.patch("/bookmarks/:id", (request, response) => {});
        app.delete("/bookmarks/:id", (request, response) => {});
        app.get("/bookmarks/:id/tags", (request, response) => {});
        --- web/bookmark.ts
        export function card({ title, archived, summary }) {}
        --- web/bookmark.css
        .title, .archived, .summary {}
        --- web/locales/bookmark.json
        {"title": "Titel", "archived": "Archiviert", "summary": "Inhalt"}
    """)
    assert project.text("context", "add a rating field to bookmarks").splitlines() == [
        "db/schema.ts:1-5 bookmarks (model)",
        '  1 export const bookmarks = sqliteTable("bookmarks", {',
        '  2   title: text("title"),',
        '  3   archived: integer("archived", { mode: "boolean" }),',
        '  4   summary: text("summary"),',
        "  ...",
        "Routes:",
        "  server.ts:4 PATCH /bookmarks/:id",
        "  server.ts:3 GET /bookmarks/:id",
        "Also have fields of bookmarks:",
        "  web/bookmark.ts:1 card (3)",
    ]


def test_a_model_whose_fields_are_in_its_table_is_shown_beside_that(make_project):
    project = make_project("""
        --- db/schema.rb
        create_table "stories" do |t|
          t.string "title"
          t.string "url"
          t.integer "score"
        end
        --- app/models/story.rb
        class Story < ApplicationRecord
        end
    """)
    assert [row.name for row in project.api.context("add a language column to stories").results] == ["stories", "Story"]
