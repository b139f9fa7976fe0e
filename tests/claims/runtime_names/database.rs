use super::{Project, long};

const SHOP: Project = Project(&[(
    "db/schema.sql",
    "CREATE TABLE IF NOT EXISTS public.\"orders\" (\n  id INT,\n  net_total DECIMAL(8, 2), -- shipped_at is planned\n\
     PRIMARY KEY (id)\n);\ncreate table users (id int, last_seen date);\n",
)]);

#[test]
fn each_phrasing_of_a_column_is_checked() {
    for phrasing in [
        "The `orders` table has a `NAME` column.",
        "The `NAME` column of the `orders` table is set once.",
        "The orders table has the column `NAME`.",
        "It is kept in `orders.NAME`.",
        "Columns of `orders`:\n\n- `NAME` - when\n\nThe `orders` table is small.",
        "### `orders`\n\n| Column | Type |\n|---|---|\n| `NAME` | date |",
    ] {
        for (name, expected) in [("net_total", false), ("shipped_at", true), ("last_seen", true)] {
            let outcome = SHOP.outcome_at("notes.md", &phrasing.replace("NAME", name));
            assert_eq!(outcome.contains("warning"), expected, "{phrasing} with {name}");
            assert!(expected || outcome == "confirmed", "{phrasing}");
        }
    }
}

#[test]
fn a_table_is_checked() {
    SHOP.confirms(&[
        "It is in the `orders` table.",
        "## Tables\n\n- `users` - who",
        "The `last_seen` column is a date.",
    ])
    .warns_of(&["It is in the `invoices` table.", "The `shipped_at` column is a date."]);
}

#[test]
fn other_tables_and_plans_make_no_fault() {
    SHOP.leaves_open(&[
        "See the `invoices` table below.",
        "The `PRICES` table is in the code.",
        "It is in the `dependencies` table of the TOML file.",
        "Add a `shipped_at` column to `orders`.",
        "The `Status` column shows it.",
        "It is `config.max_size`.",
        "The `schema_migrations` table has the version.",
    ]);
    Project(&[("a.ts", "const x = 1;")]).leaves_open(&["It is in the `invoices` table."]);
}

#[test]
fn migrations_are_applied_in_order() {
    Project(&[
        (
            "migrations/V1.sql",
            "CREATE TABLE orders (id INT, note TEXT, sum INT); CREATE TABLE carts (id INT);",
        ),
        (
            "migrations/V2.sql",
            "ALTER TABLE orders ADD COLUMN paid INT, ADD gift INT;\n-- +goose Down\nDROP TABLE orders;",
        ),
        (
            "migrations/V10.sql",
            "ALTER TABLE orders DROP COLUMN gift; ALTER TABLE orders RENAME sum TO total; DROP TABLE carts;",
        ),
    ])
    .confirms(&["The `orders.paid` column is set.", "The `orders.total` column is set."])
    .warns_of(&[
        "The `orders.gift` column is set.",
        "The `orders.sum` column is set.",
        "It is in the `carts` table.",
    ]);
}

#[test]
fn each_library_declares_tables() {
    for file in [
        ("db.py", "db.execute('''CREATE TABLE orders (\n  id INTEGER,\n  paid_at TEXT\n)''')"),
        ("schema.prisma", "model Order {\n  paidAt DateTime @map(\"paid_at\")\n  @@map(\"orders\")\n}"),
        (
            "schema.ts",
            "export const orders = pgTable('orders', {\n  paidAt: timestamp('paid_at').notNull(),\n});",
        ),
        ("models.py", "class Order(Base):\n    __tablename__ = 'orders'\n    paid_at = Column(DateTime)\n"),
        (
            "shop/models.py",
            "class Order(models.Model):\n    paid_at = models.DateField()\n    class Meta:\n        db_table = 'orders'\n",
        ),
        (
            "db/schema.rb",
            "create_table \"orders\" do |t|\n  t.datetime \"paid_at\"\n  t.index [\"paid_at\"]\nend",
        ),
        ("db/migrate/1.rb", "def change\n  add_column :orders, :paid_at, :datetime\nend"),
        ("migrations/1.exs", "create table(:orders) do\n  add :paid_at, :date\nend"),
        (
            "alembic/1.py",
            "def upgrade():\n    op.create_table(\n        'orders',\n        sa.Column('paid_at', sa.Date()),\n    )\n",
        ),
        (
            "migrations/1.php",
            "<?php\nSchema::create('orders', function ($table) {\n    $table->date('paid_at');\n});",
        ),
        ("Order.java", "@Entity\n@Table(name = \"orders\")\nclass Order {\n  private Date paidAt;\n}"),
        (
            "Migrations/1.cs",
            "b.CreateTable(\n    name: \"orders\",\n    columns: table => new\n    {\n        paid_at = table.Column<int>()\n    });",
        ),
    ] {
        Project(&[file])
            .confirms(&["It is in the `orders` table.", "The `orders.paid_at` column is set."])
            .warns_of(&["It is in the `invoices` table.", "The `orders.shipped_at` column is set."]);
    }
}

#[test]
fn a_table_may_have_columns_from_elsewhere() {
    let claim = &["The `orders.created_at` column is set."];
    Project(&[
        ("models.py", "class Order(Stamped, Base):\n    __tablename__ = 'orders'\n"),
        ("base.py", "class Stamped:\n    created_at = Column(DateTime)\n"),
    ])
    .leaves_open(claim);
    Project(&[(
        "db.py",
        "run('CREATE TABLE orders (id INT)')\nfor name in ['created_at']:\n    run(f'ALTER TABLE orders ADD COLUMN {name}')\n",
    )])
    .leaves_open(claim);
}

#[test]
fn a_long_document_is_warned_only_of_a_name_that_looks_like_a_tables() {
    SHOP.warns_of(&[&long("It is in the `order_lines` table.")])
        .leaves_open(&[&long("It is in the `summary` table.")]);
}
