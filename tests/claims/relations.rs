//! What is said of how code is declared and related: each kind true, false, and where the code does not settle it.

use groundcheck::claims::{Details, Relation, Status};
use groundcheck::{Source, Workspace};

use crate::support::{outcome_at, workspace};

const CART: &str = "import { price } from './prices';
import { log } from './log';

export interface Line { sku: string; amount: number }
export type Mode = 'open' | 'paid';
function roundTotal(total: number) { return total; }

export function addItem(cart: Line[], sku: string, amount = 1): Promise<Line | null> {
  const cost = price(sku);
  return checkStock(sku, cost);
}
function checkStock(sku: string, cost: number) { return reserveStock(sku); }
export function reserveStock(sku: string) { return null; }
export function emptyCart(cart: Line[]) { cart.forEach(dropLine); }
export function dropLine(line: Line) {}
export function legacyTotal() {}
";

const ORDER: &str = "class Base { protected String id; }
class Other {}
interface Payable { void pay(); }
class Order extends Base implements Payable {
    private Long quantity;
    public void pay() {}
}
class Rush extends Order {}
class Imported extends LibraryThing {}
class Loader extends library.Loader {}
enum Size { SMALL, LARGE }
";

const RUN: &str = "class Options:
    retries: int = 3
    label: str = 'job'


def run(verbose=False, depth=2):
    pass


def launch(**settings):
    pass
";

fn project() -> Workspace {
    workspace([
        ("src/cart.ts", CART),
        ("src/prices.ts", "export function price(sku: string) { return 1; }\n"),
        ("src/log.ts", "export function log() {}\nexport function onClickBuy() {}\n"),
        ("src/index.ts", "export * from './cart';\nexport { price } from './prices';\n"),
        ("src/page.ts", "import { addItem, emptyCart } from './cart';\naddItem([], 'a');\nemptyCart([]);\n"),
        ("src/admin.ts", "import { emptyCart } from './cart';\nemptyCart([]);\n"),
        ("src/broken.ts", "import { price } from './prices';\nfunction open() { price('a');\n"),
        ("src/Order.java", ORDER),
        ("src/tax.ts", "export function taxOf() {}\nexport default function startShop() {}\n"),
        (
            "src/bill.ts",
            "import boot, { taxOf as tax } from './tax';\nfunction makeBill() { boot(); tax(); }\n",
        ),
        ("src/state.go", "package store\n\ntype State int\nconst (\n\tIdle State = iota\n\tBusy\n)\n"),
        ("src/made.rs", "make_things!();\nuse crate::db::Pool;\nfn a() { Pool::new(); }\n"),
        (
            "src/store.go",
            "package store\n\ntype Store interface { Load() }\ntype Disk struct{}\ntype Cloud struct{}\nfunc (d Disk) Load() {}\n",
        ),
        ("web/page.html", "<button onclick=\"onClickBuy()\">\n"),
        ("app/run.py", RUN),
        (
            "tests/ties.rs",
            "#[cfg(test)]\nfn helper() {}\n#[test]\nfn a() {}\n#[tokio::test]\nasync fn b() {}\n",
        ),
        (
            "tests/cart.test.ts",
            "describe('cart', () => {\n  it('adds', () => { /a/.test('a'); });\n  test.skip('drops', () => {});\n});\n",
        ),
        (
            "tests/test_run.py",
            "class TestRun:\n    @pytest.mark.parametrize('a', [1, 2])\n    def test_one(self, a):\n        pass\n",
        ),
    ])
}

fn confirms(text: &str, relation: Relation) -> bool {
    let report = groundcheck::check_document(&Source::new("notes.md", text), Some(&project()), None);
    let claims = Details::of(&report).unwrap().claims;
    claims.iter().any(|claim| {
        claim.status == Status::Confirmed && claim.reading.as_ref().is_some_and(|it| it.relation == relation)
    })
}

/// Each text has these findings, and has the relation confirmed or not.
#[track_caller]
fn assert_each(relation: Relation, is_confirmed: bool, findings: &str, texts: &[&str]) {
    let real =
        texts.iter().map(|text| (text, confirms(text, relation), outcome_at(&project(), "notes.md", text).0));
    let wrong: Vec<_> =
        real.filter(|(_, confirmed, found)| *confirmed != is_confirmed || found != findings).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[track_caller]
fn assert_true(relation: Relation, texts: &[&str]) {
    assert_each(relation, true, "", texts);
}

#[track_caller]
fn assert_false(relation: Relation, finding: &str, texts: &[&str]) {
    assert_each(relation, false, finding, texts);
}

#[track_caller]
fn assert_open(relation: Relation, texts: &[&str]) {
    assert_each(relation, false, "", texts);
}

#[test]
fn a_file_that_only_uses_a_name_does_not_define_it() {
    assert_true(
        Relation::DefinedIn,
        &["`price()` is defined in `src/prices.ts`.", "`src/cart.ts` defines addItem and emptyCart."],
    );
    assert_false(
        Relation::DefinedIn,
        "error RELATION_WRONG",
        &["`price()` is defined in `src/cart.ts`.", "`src/page.ts` defines `addItem`."],
    );
    assert_open(
        Relation::DefinedIn,
        &[
            "`price()` is defined in `src/index.ts`.",
            "`price()` is defined in `src/broken.ts`.",
            "`Pool` is defined in `src/made.rs`.",
        ],
    );
}

#[test]
fn exports() {
    assert_true(
        Relation::ExportedFrom,
        &[
            "`src/cart.ts` exports `addItem`.",
            "`addItem` is exported from `src/index.ts`.",
            "`src/index.ts` exports `price`.",
            "| File | Details |\n|-|-|\n| `src/cart.ts` | Holds the cart. Exports: addItem, emptyCart |",
            "- `src/cart.ts` - exports `{ addItem, emptyCart }`",
        ],
    );
    assert_false(
        Relation::ExportedFrom,
        "error RELATION_WRONG",
        &["`src/cart.ts` exports `roundTotal`.", "`src/cart.ts` exports `price`."],
    );
    assert_false(
        Relation::ExportedFrom,
        "error SYMBOL_NOT_FOUND",
        &[
            "| File | Details |\n|-|-|\n| `src/cart.ts` | exports removeItem |",
            "`src/index.ts` exports `removeItem`.",
        ],
    );
    assert_open(
        Relation::ExportedFrom,
        &["- `src/cart.ts` - exports everything that the page needs", "- `src/cart.ts` - exports CSV"],
    );
}

#[test]
fn code_in_a_row_about_a_file_is_confirmed_by_that_file() {
    let row = |code| format!("| From | Via |\n|-|-|\n| `src/cart.ts` | It has `{code}` first |");
    assert_true(Relation::OccursIn, &[&row("const cost = price(sku)"), "- `src/Order.java` -- LibraryThing"]);
    assert_open(
        Relation::OccursIn,
        &[&row("const cost = price(sku) * 2"), "- `src/cart.ts` - written in TypeScript"],
    );
}

#[test]
fn imports() {
    assert_true(Relation::ImportedIn, &["`src/cart.ts` imports `price`."]);
    assert_false(Relation::ImportedIn, "warning RELATION_WRONG", &["`src/cart.ts` imports `reserveStock`."]);
    assert_true(
        Relation::Imports,
        &["`src/cart.ts` imports `src/prices.ts`.", "`src/cart.ts` imports from `./log`."],
    );
    assert_false(Relation::Imports, "warning RELATION_WRONG", &["`src/page.ts` imports `src/prices.ts`."]);
    assert_open(Relation::Imports, &["Make sure that `src/page.ts` imports `src/prices.ts`."]);
}

#[test]
fn calls() {
    assert_true(Relation::CalledIn, &["`src/cart.ts` calls `price()`."]);
    assert_false(
        Relation::CalledIn,
        "warning RELATION_WRONG",
        &["`src/cart.ts` calls `log()`.", "`legacyTotal()` is called in `src/cart.ts`."],
    );
    assert_true(
        Relation::Calls,
        &[
            "`addItem()` calls `price()`.",
            "`addItem` in `src/cart.ts` first calls `price`.",
            "`checkStock()` is called by `addItem()`.",
        ],
    );
    assert_false(
        Relation::Calls,
        "warning RELATION_WRONG",
        &["`emptyCart()` calls `price()`.", "`addItem()` is called by `checkStock()`."],
    );
    assert_open(
        Relation::Calls,
        &[
            "`addItem()` calls `reserveStock()`.",
            "`emptyCart()` calls `dropLine()`.",
            "`emptyCart()` never calls `price()`.",
            "If `emptyCart()` calls `price()`, it is slow.",
            "The caller of `emptyCart()` calls `price()`.",
            "- [ ] `emptyCart()` calls `price()`",
        ],
    );
}

#[test]
fn where_a_symbol_is_used() {
    assert_true(
        Relation::OnlyUsedIn,
        &[
            "`addItem()` is only called from `src/page.ts`.",
            "`emptyCart` is used only in `src/page.ts` and `src/admin.ts`.",
            "`checkStock` is only called by `addItem`.",
        ],
    );
    assert_false(
        Relation::OnlyUsedIn,
        "warning RELATION_WRONG",
        &["`emptyCart()` is only called from `src/page.ts`."],
    );
    assert_open(
        Relation::OnlyUsedIn,
        &["`emptyCart()` is only called from `src/page.ts` and the admin page."],
    );
    assert_true(
        Relation::IsUnused,
        &["`legacyTotal()` has no callers.", "`legacyTotal` is dead code.", "`legacyTotal` is never called."],
    );
    assert_false(
        Relation::IsUnused,
        "warning RELATION_WRONG",
        &["`addItem()` has no callers.", "`checkStock` is not used anywhere."],
    );
    assert_open(
        Relation::IsUnused,
        &["`addItem()` is never called after a payment.", "`onClickBuy` is unused."],
    );
}

#[test]
fn supertypes() {
    assert_true(Relation::Extends, &["`Order` extends `Base`.", "`Rush` is a subclass of `Base`."]);
    assert_true(Relation::Implements, &["`Rush` extends `Order` and implements `Payable`."]);
    assert_false(
        Relation::Extends,
        "error RELATION_WRONG",
        &["`Order` extends `Other`.", "`Base` inherits from `Order`."],
    );
    assert_false(Relation::Implements, "error RELATION_WRONG", &["`Other` implements `Payable`."]);
    assert_false(Relation::Implements, "warning RELATION_WRONG", &["`Cloud` implements `Store`."]);
    assert_open(Relation::Implements, &["`Disk` implements `Store`.", "`Imported` implements `Closeable`."]);
}

#[test]
fn members() {
    assert_true(
        Relation::HasMember,
        &[
            "`Order` has the fields `quantity` and `id`.",
            "The `Size` enum (SMALL, LARGE) is small.",
            "`Mode` has the values `open` and `paid`.",
            "The `amount` field of `Line` is a count.",
            "`Line` has these fields:\n\n- `sku` - the article",
            "- `src/Order.java:10` - SMALL, LARGE enum",
        ],
    );
    assert_false(
        Relation::HasMember,
        "error SYMBOL_NOT_FOUND",
        &[
            "`Line` has a `colour` field.",
            "The `Size` enum has the value `MEDIUM`.",
            "`Line` has these fields:\n\n- `colour` - of the article",
        ],
    );
    assert_open(
        Relation::HasMember,
        &[
            "`Imported` has the field `amount`.",
            "`Line` has a `Mode` field.",
            "Add these fields to `Line`:\n\n- `colour` - of it",
        ],
    );
    assert_true(Relation::HasMemberCount, &["`Size` has 2 values.", "`Line` has two fields."]);
    assert_false(Relation::HasMemberCount, "warning COUNT_WRONG", &["`Size` has 3 values."]);
}

#[test]
fn a_member_that_is_written_with_its_type() {
    assert_true(Relation::Exists, &["See `Order.quantity`.", "See `Rush.id`."]);
    assert_false(Relation::Exists, "error SYMBOL_NOT_FOUND", &["See `Size.MEDIUM`.", "See `Rush.deadline`."]);
    assert_open(Relation::Exists, &["See `Imported.deadline`.", "See `Loader.deadline`."]);
}

#[test]
fn parameters_types_and_defaults() {
    assert_true(
        Relation::HasParameter,
        &["`run()` takes a `depth` parameter.", "The `sku` parameter of `addItem()` is a key."],
    );
    assert_false(
        Relation::HasParameter,
        "warning SIGNATURE_DIFFERS",
        &["`run()` takes a `width` parameter."],
    );
    assert_open(Relation::HasParameter, &["`launch()` takes a `width` parameter."]);
    assert_true(
        Relation::HasType,
        &[
            "`Order.quantity` is a `Long` field.",
            "`addItem()` returns `Line`.",
            "## Options\n\n| Name | Type |\n|-|-|\n| `label` | `string` |",
        ],
    );
    assert_false(
        Relation::HasType,
        "warning DECLARATION_DIFFERS",
        &[
            "`Order.quantity` is of type `String`.",
            "## Options\n\n| Name | Type |\n|-|-|\n| `retries` | `bool` |",
        ],
    );
    assert_open(Relation::HasType, &["`Order.quantity` is a `number`.", "`addItem()` returns `null`."]);
    assert_true(
        Relation::HasDefault,
        &[
            "In `run()`, `depth` defaults to 2.",
            "`verbose=False` is the default.",
            "- `label`: its name. Default is `job`.",
            "`retries` (default: 3)",
        ],
    );
    assert_false(
        Relation::HasDefault,
        "warning DECLARATION_DIFFERS",
        &[
            "`run()` defaults to `depth=3`.",
            "`verbose` is `True` by default.",
            "## Options\n\n| Name | Default |\n|-|-|\n| `retries` | `5` |",
        ],
    );
    assert_open(Relation::HasDefault, &["`depth` should default to 3.", "`depth` defaults to `3` in tests."]);
}

#[test]
fn other_words_for_the_same_relations() {
    assert_false(
        Relation::Extends,
        "error RELATION_WRONG",
        &["`class Order(Other)`", "`Order extends Other`", "The class `Order` extends `Other`."],
    );
    assert_false(Relation::IsUnused, "warning RELATION_WRONG", &["Nothing calls `addItem()`."]);
    assert_false(
        Relation::OnlyUsedIn,
        "warning RELATION_WRONG",
        &["The only caller of `emptyCart()` is `src/page.ts`.", "Only `src/page.ts` calls `emptyCart()`."],
    );
    assert_false(
        Relation::ImportedIn,
        "error SYMBOL_NOT_FOUND",
        &["`src/page.ts` imports `dropLine` from `src/cart.ts`."],
    );
    assert_false(
        Relation::HasDefault,
        "warning DECLARATION_DIFFERS",
        &["The `depth` parameter of `run()` defaults to `5`.", "`run()` has a default depth of 5."],
    );
    assert_false(
        Relation::HasType,
        "warning DECLARATION_DIFFERS",
        &["The `sku` field of `Line` is a boolean."],
    );
}

#[test]
fn a_list_is_of_members_if_its_other_names_are_members() {
    assert_each(
        Relation::HasMember,
        true,
        "error SYMBOL_NOT_FOUND",
        &["`Line` has `sku` and `colour`.", "`Mode` is one of `open`, `paid` or `void`."],
    );
    assert_open(Relation::HasMember, &["`Line` has `docs` and `tests`."]);
}

#[test]
fn the_types_and_defaults_in_a_signature() {
    let in_cart = |signature| format!("`{signature}` in `src/cart.ts`");
    assert_true(
        Relation::OccursIn,
        &[&in_cart("checkStock(sku: string, cost: number)"), "`run(depth=2)` in `app/run.py`"],
    );
    assert_false(
        Relation::OccursIn,
        "warning SIGNATURE_DIFFERS",
        &[&in_cart("checkStock(sku: string, cost: boolean)")],
    );
    assert_open(Relation::OccursIn, &["`run(depth=9)` in `app/run.py`"]);
}

#[test]
fn a_name_that_an_import_renames_is_still_used() {
    assert_true(Relation::Calls, &["`makeBill()` calls `taxOf()`."]);
    assert_open(Relation::Calls, &["`makeBill()` calls `startShop()`."]);
    assert_false(Relation::IsUnused, "warning RELATION_WRONG", &["`taxOf()` is dead code."]);
    assert_open(Relation::IsUnused, &["`startShop()` has no callers."]);
}

#[test]
fn members_that_no_body_of_the_type_shows() {
    assert_true(Relation::HasMember, &["`State` has the values `Idle` and `Busy`."]);
    assert_open(Relation::Exists, &["See `Other.hashCode()`.", "See `Options.__dict__`."]);
}

#[test]
fn a_sentence_that_reports_a_mistake_does_not_make_it() {
    assert_open(Relation::Extends, &["The claim that `Order` extends `Other` is wrong."]);
    let files = workspace([("package.json", r#"{"scripts": {"build": "tsc"}}"#)]);
    assert_eq!(outcome_at(&files, "notes.md", "`npm run e2e` failed: no such script.").0, "");
    assert_eq!(outcome_at(&files, "notes.md", "`npm run e2e` failed twice.").0, "error SCRIPT_NOT_FOUND");
}

#[test]
fn a_list_that_starts_as_the_real_parameters_do_is_a_signature() {
    assert_eq!(
        outcome_at(&project(), "notes.md", "`checkStock(sku, cost, strict)` checks it.").0,
        "warning SIGNATURE_DIFFERS"
    );
    assert_eq!(outcome_at(&project(), "notes.md", "`checkStock(article, total)` checks it.").0, "");
}

#[test]
fn numbers_of_tests() {
    assert_true(
        Relation::HasTests,
        &[
            "`tests/ties.rs` has 2 tests.",
            "- `tests/cart.test.ts` (2 tests)",
            "All two tests in `tests/ties.rs` are quick.",
            "`TestRun` has 1 test.",
        ],
    );
    assert_false(
        Relation::HasTests,
        "warning COUNT_WRONG",
        &[
            "`tests/cart.test.ts` contains 3 tests.",
            "| File | Details |\n|-|-|\n| `tests/ties.rs` | 5 tests, all quick |",
        ],
    );
    assert_open(
        Relation::HasTests,
        &[
            "`tests/test_run.py` has 2 tests.",
            "`tests/ties.rs` has 3 tests for ties.",
            "`src/cart.ts` has 9 tests.",
        ],
    );
}

#[test]
fn a_name_that_is_only_implied_is_confirmed_by_a_definition_and_is_never_a_fault() {
    assert_true(
        Relation::Exists,
        &[
            "Use `emptyCart` for that.",
            "It gives an `Order`.",
            "The `retries` option helps.",
            "Look at `store.Disk`.",
        ],
    );
    assert_open(
        Relation::Exists,
        &[
            "Use `wipeCart` for that.",
            "It gives an `Invoice`.",
            "The `cost` option helps.",
            "Create `emptyCart`.",
        ],
    );
    assert_false(Relation::Exists, "warning SYMBOL_NOT_FOUND", &["The cart is cleared by `vacate()`."]);
}
