import pytest
from links import links_in

SCHEMA = """--- db/1.sql
CREATE TABLE orders (id INT, due_at DATE);
CREATE TABLE "Users" (id INT, name TEXT);
--- db/2.sql
ALTER TABLE shop.orders ADD COLUMN user_id INT, ADD CONSTRAINT name CHECK (id > 0);
"""


def in_schema(project, path):
    return [
        row.replace(" db/1.sql#", " ").replace(" db/2.sql#", " ") for row in links_in(project, path) if " db/" in row
    ]


@pytest.mark.parametrize(
    ("path", "before", "joint", "after"),
    [
        ("a.py", 'run(f"', '{x} " "', '")'),
        ("a.ts", "run(`", "${name} ", "`)"),
        ("a.go", "package a; var q = `", "` + name + ` ", "`"),
        ("A.java", 'class A { String q = "', '\\n" + name + " ', '"; }'),
        ("a.cs", 'class A { string q = @"', " ", '"; }'),
        ("a.php", '<?php run("', " $name ", '");'),
        ("a.rb", 'run("', " #{name} ", '")'),
        ("a.rs", 'fn a() { run("', " ", '"); }'),
    ],
)
def test_sql_in_a_string_names_tables_and_columns(make_project, path, before, joint, after):
    sql = f"SELECT o.id, name FROM orders o {joint}JOIN users AS u ON u.id = user_id WHERE due_at = :name"
    project = make_project(f"{SCHEMA}--- {path}\n{before}{sql}{after}\n")
    assert in_schema(project, path) == [
        "1 id -> orders.id",
        "1 name -> users.name",
        "1 orders -> orders",
        "1 users -> users",
        "1 id -> users.id",
        "1 user_id -> orders.user_id",
        "1 due_at -> orders.due_at",
    ]


def test_readers_and_writers_are_told_apart_and_prose_is_neither(make_project):
    project = make_project(f'''{SCHEMA}--- a.py
def a():
    """SELECT a due_at FROM orders."""
    run("UPDATE orders SET due_at = now() WHERE id = 1")
    run("INSERT INTO orders (id, due_at) VALUES (1, 2)")
    run("DELETE FROM orders WHERE due_at < 1")  # SELECT due_at FROM orders
    print("Please select the due_at of orders")
''')
    assert [(row.line, row.role) for row in project.api.refs("orders.due_at").results] == [
        (3, "write"),
        (4, "write"),
        (5, "read"),
    ]


@pytest.mark.parametrize(
    ("path", "model"),
    [
        ("m.py", 'class Order(Base):\n  due = Column("due_at")\n  __tablename__ = "orders"'),
        ("m.py", 'class Order(models.Model):\n  due = DateField(db_column="due_at")\n'
                 '  class Meta: db_table = "orders"\nimport django'),
        ("m.go", 'package m; type Order struct {\nDue int `gorm:"column:due_at"`; }'),
        ("M.cs", '[Table("orders")] class Order {\n[Column("due_at")] public int due { get; set; } }'),
        ("m.ts", 'import "drizzle-orm"; export const Order = pgTable("orders", {\ndue: date("due_at").notNull() })'),
        ("M.java", 'import jakarta.persistence.*; @Entity @Table(name = "orders") class Order {\n'
                   '@Column(name = "due_at") int due; }'),
        ("m.ts", 'import "typeorm"; @Entity("orders") class Order {\n@Column({ name: "due_at" }) due: Date }'),
        ("m.prisma", 'model Order {\n  due DateTime @map("due_at")\n  @@map("orders")\n}'),
    ],
)  # fmt: skip
def test_a_model_is_joined_to_its_table_both_ways(make_project, path, model):
    project = make_project(f'{SCHEMA}--- {path}\n{model}\n--- q.go\npackage q; var q = "SELECT due_at FROM orders"\n')
    due = "Due" if path.endswith(".go") else "due"
    assert in_schema(project, path) == ["1 Order -> orders", f"2 {due} -> orders.due_at"]
    reached = [row for row in links_in(project, "q.go") if path in row]
    assert reached == [f"1 due_at -> {path}#Order.{due}", f"1 orders -> {path}#Order"]


@pytest.mark.parametrize(
    ("path", "model", "table", "field"),
    [
        ("shop/models.py", "import django\nclass LineItem(models.Model):\n user = ForeignKey(U)",
         "shop_lineitem", "user"),
        ("shop/models/a.py", "import django\nclass LineItem(models.Model):\n user_id = Field()",
         "shop_lineitem", "user_id"),
        ("m.py", "\nclass LineItem(db.Model):\n user_id = db.Column(db.Integer)", "line_item", "user_id"),
        ("m.py", "\nclass LineItem(SQLModel, table=True):\n user_id: int", "lineitem", "user_id"),
        ("m.go", "package m\ntype LineItem struct { gorm.Model\nUserID uint }", "line_items", "UserID"),
        ("m.go", 'package m\ntype LineItem struct {\nUserID uint }\n'
                 'func (*LineItem) TableName() string { return "li" }', "li", "UserID"),
        ("m.ts", 'import "drizzle-orm"\nexport const LineItem = pgTable("li", {\nuserId: integer() })', "li", "userId"),
    ],
)  # fmt: skip
def test_names_that_a_model_does_not_state_follow_its_framework(make_project, path, model, table, field):
    project = make_project(
        {
            path: model,
            "other/models.py": "import django\nclass LineItem(models.Model):\n user_id = Field()",
            "db/1.sql": f"CREATE TABLE {table} (user_id INT);",
            "q.rb": f'run("SELECT user_id FROM {table}")',
        }
    )
    assert in_schema(project, path) == [f"2 LineItem -> {table}", f"3 {field} -> {table}.user_id"]
    reached = [row for row in links_in(project, "q.rb") if "db/" not in row]
    assert reached == [f"1 user_id -> {path}#LineItem.{field}", f"1 {table} -> {path}#LineItem"]
    assert [row.path for row in project.api.refs(f"{path}#LineItem").results if row.path != path] == ["q.rb"]
    assert {row.path for row in project.api.refs(f"db/1.sql#{table}").results} == {path, "q.rb"}


def test_entity_framework_joins_sets_and_entities_to_the_tables_of_its_migrations(make_project):
    project = make_project("""
        --- Models.cs
        class Item {} class Brand {} class Tag {}
        --- Shop.cs
        class Shop : DbContext {
            public DbSet<Item> Items { get; set; }
            public DbSet<Brand> Brands { get; set; }
            void Configure(EntityTypeBuilder<Item> item) { item.ToTable("Catalog"); }
            void Make(ModelBuilder model) { model.Entity<Tag>(tag => { tag.ToTable("Labels"); }); }
        }
        --- First.cs
        class First { void Up(MigrationBuilder m) {
            m.CreateTable(name: "Catalog", columns: table => new { Price = table.Column<int>(type: "int") });
            m.CreateTable(name: "Brands", columns: table => new { Id = table.Column<int>() });
            m.AddColumn<int>(name: "Stock", table: "Catalog");
        } }
        --- q.py
        run("SELECT Price, Stock FROM Catalog")
        run("SELECT 1 FROM Brands, Labels")
    """)
    assert [row for row in links_in(project, "Shop.cs") if "First.cs" in row] == [
        "2 Items -> First.cs#Catalog",
        "3 Brands -> First.cs#Brands",
        "4 Catalog -> First.cs#Catalog",
    ]
    assert sorted(links_in(project, "q.py")) == [
        "1 Catalog -> First.cs#Catalog",
        "1 Catalog -> Models.cs#Item",
        "1 Price -> First.cs#Catalog.Price",
        "1 Stock -> First.cs#Stock",
        "2 Brands -> First.cs#Brands",
        "2 Brands -> Models.cs#Brand",
        "2 Labels -> Models.cs#Tag",
    ]
    assert [(row.path, row.line) for row in project.api.refs("First.cs#Catalog").results] == [
        ("Shop.cs", 2),
        ("Shop.cs", 4),
        ("q.py", 1),
    ]


def test_entity_framework_joins_configured_properties_to_their_columns(make_project):
    project = make_project("""
        --- Item.cs
        class Item { public int Cost { get; set; } int _code; public int Stock { get; set; } }
        --- Shop.cs
        class Shop { void Configure(EntityTypeBuilder<Item> item) {
            item.ToTable("Catalog");
            item.Property(x => x.Cost).IsRequired().HasColumnName("unit_price");
            item.Property<int>("_code").HasColumnName("sku");
            item.Property(x => x.Stock).IsRequired();
        } }
        --- First.cs
        class First { void Up(MigrationBuilder m) { m.AddColumn<int>(name: "unit_price", table: "Catalog"); } }
        --- q.py
        run("SELECT unit_price, sku, Stock, Cost FROM Catalog")
    """)
    assert [row for row in links_in(project, "Shop.cs") if "First.cs" in row] == ["3 unit_price -> First.cs#unit_price"]
    assert sorted(links_in(project, "q.py")) == [
        "1 Catalog -> Item.cs#Item",
        "1 Stock -> Item.cs#Item.Stock",
        "1 sku -> Item.cs#Item._code",
        "1 unit_price -> First.cs#unit_price",
        "1 unit_price -> Item.cs#Item.Cost",
    ]
    assert "q.py" in {row.path for row in project.api.refs("Item.Cost").results}


def test_a_migration_in_a_string_creates_tables(make_project):
    project = make_project("""
        --- migrate.go
        package db
        var first = `CREATE TABLE feeds (
            id numeric(9, 2), -- a comment, with a comma
            title text default 'a, b',
            primary key (id));
            ALTER TABLE feeds ADD COLUMN etag text;`
        --- q.py
        run("SELECT id, title, etag, b, comma FROM feeds")
    """)
    assert links_in(project, "q.py") == [
        "1 id -> migrate.go#feeds.id",
        "1 title -> migrate.go#feeds.title",
        "1 etag -> migrate.go#etag",
        "1 feeds -> migrate.go#feeds",
    ]


def test_active_records_attributes_are_the_columns_of_the_schema(make_project):
    project = make_project("""
        --- db/schema.rb
        create_table "line_items" do |t|
          t.integer "price"
          t.index ["price"], name: "by_price"
        end
        --- line_item.rb
        class LineItem < ApplicationRecord
          def free = price.zero?
        end
        LineItem.new.price = 1
    """)
    assert [row for row in links_in(project, "line_item.rb") if "schema" in row] == [
        "1 LineItem -> db/schema.rb#line_items",
        "2 price -> db/schema.rb#line_items.price",
        "4 price= -> db/schema.rb#line_items.price",
    ]


def test_another_tables_column_of_the_same_name_is_no_mention(make_project):
    project = make_project("""
        --- db/schema.rb
        create_table "users" do |t|
          t.string "reason"
        end
        create_table "domains" do |t|
          t.string "reason"
        end
        --- domain.rb
        class Domain < ApplicationRecord
          def ban(other)
            self.reason = "spam" unless reason?
            other.reason = "spam"
          end
        end
    """)
    answer = project.api.refs("users.reason")
    assert [row.line for row in (*answer.results, *answer.guesses, *answer.mentions)] == [4]


def test_a_doubt_about_every_file_is_stated_once(make_project):
    project = make_project("""
        --- schema.sql
        CREATE TABLE orders (total int);
        --- a.py
        READ = "SELECT total FROM orders"
        --- b.py
        WRITE = "UPDATE orders SET total = 0"
    """)
    assert project.text("refs", "orders.total").splitlines()[1:6] == [
        "[each: matched by a string or key]",
        "a.py",
        '  1 READ: READ = "SELECT total FROM orders" [read]',
        "b.py",
        '  1 WRITE: WRITE = "UPDATE orders SET total = 0" [write]',
    ]


def test_eloquents_attributes_are_the_columns_of_its_migrations(make_project):
    project = make_project("""
        --- m.php
        <?php Schema::create('books', function (Blueprint $table) {
            $table->string('title')->default('none');
            $table->index('slug');
        });
        --- Book.php
        <?php class Book extends Model {
            function label() { return $this->title . $this->slug . DB::table('books'); }
        }
    """)
    assert [row for row in links_in(project, "Book.php") if "m.php" in row] == [
        "1 Book -> m.php#books",
        "2 title -> m.php#books.title",
        "2 books -> m.php#books",
    ]


def test_prismas_queries_name_models_and_fields_and_give_rows(make_project):
    project = make_project("""
        --- schema.prisma
        model User {
          name  String
          posts Post[]
        }
        model Post {
          name String
        }
        --- a.ts
        async function rename(name) {
          const users = await prisma.user.findMany({ take: 1, where: { posts: { some: { name: { not: "" } } } } })
          await tx.post.update({ data: { name } }), cache.user.delete({ where: { name } })
          return users[0].posts[0].name
        }
    """)
    assert [row.replace("schema.prisma#", "") for row in links_in(project, "a.ts")] == [
        "2 user -> User",
        "2 posts -> User.posts",
        "2 name -> Post.name",
        "3 post -> Post",
        "3 name -> Post.name",
        "4 posts -> User.posts",
        "4 name -> Post.name",
    ]
    assert [(row.line, row.role) for row in project.api.refs("schema.prisma#Post").results if row.path == "a.ts"] == [
        (3, "write")
    ]
    steps = project.api.trace("rename", "schema.prisma#Post").results
    assert [(step.line, step.target) for step in steps] == [(3, "Post"), (2, "Post.name")]


def test_a_mappers_method_runs_its_statement(make_project):
    project = make_project(f"""{SCHEMA}--- OrderMapper.java
interface OrderMapper {{ int postpone(); int other(); }}
--- OrderMapper.xml
<?xml version="1.0"?>
<mapper namespace="shop.OrderMapper">
  <sql id="late">due_at &lt; now()</sql>
  <update id="postpone">
    update orders <set><if test="id != null">due_at = #{{id}}</if></set> where <include refid="late"/>
  </update>
</mapper>
""")
    assert links_in(project, "OrderMapper.java") == ["1 postpone -> OrderMapper.xml#postpone"]
    assert links_in(project, "OrderMapper.xml") == [
        "5 orders -> db/1.sql#orders",
        "5 due_at -> db/1.sql#orders.due_at",
        "5 late -> OrderMapper.xml#late",
    ]


def test_a_migration_s_copy_of_a_model_serves_only_that_migration(make_project):
    model = "import sqlalchemy\nclass Order(Base):\n    __tablename__ = 'orders'\n"
    query = "run('SELECT * FROM orders')\n"
    project = make_project({"models.py": model, "alembic/a.py": model + query, "report.py": query})
    assert [row.path for row in project.api.refs("alembic/a.py#Order").results] == ["alembic/a.py"]
    assert [row.path for row in project.api.refs("models.py#Order").results] == ["alembic/a.py", "report.py"]
