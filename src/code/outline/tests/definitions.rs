//! The definitions, imports and calls of each language.

use super::check;

#[test]
fn typescript() {
    check(
        "a.tsx",
        "
import React, { type FC, a as b } from 'react'
const { c } = require('./c')
export { d } from './d'
@Component()
export class A<T> extends ns.B<T> implements C {
  #size: Map<string, T> = new Map<string, T>()
  constructor(private db: Db, plain = 1) {}
  async *all({ a }: E, ...rest: T[]): Stream<{ a: 1 }> {
    const local = 1
  }
}
type State =
  | 'on'
  | 'off'
type Props = Base & { title?: string; close(): void }
enum Color { Red = 'r', Green }
const LIMITS = { port: a ??
  1, ...more } as const
export const View: FC = (props) => <ui.Box onClick={() => go()} />
let [first, { key: second = 2 }] = pair
",
        "
import react: React FC a b
import ./c: c
import ./d: d
4-11 Public Class @Component() A < B C
6-6 Private Field A.#size: Map<string, T> = new Map<string, T>()
7-7 Public Function A.constructor(db: Db, plain? = 1)
7-7 Private Field A.db: Db
8-10 Public Function A.all(: E, rest?: T[]): Stream<{ a: 1 }>
9-9 Local Constant local = 1
12-14 Private TypeAlias State: | 'on' | 'off'
15-15 Private TypeAlias Props: Base & { title?: string; close(): void } < Base …
15-15 Public Field Props.title: string
15-15 Public Function Props.close(): void
16-16 Private Enum Color
16-16 Public EnumMember Color.Red = 'r'
16-16 Public EnumMember Color.Green
17-18 Private Constant LIMITS = { port: a ?? 1, ...more } as const …
17-18 Public Field LIMITS.port = a ?? 1
19-19 Public Function View(props)
20-20 Private Variable first
20-20 Private Variable second
calls: require Component Map ui.Box go",
    );
}

#[test]
fn commonjs() {
    check(
        "a.js",
        "
class A { constructor() { this.size = 1; this.size = 2 } }
A.prototype.grow = function (by) {}
exports.make = () => new A
module.exports = { A, run() {} }
",
        "
1-1 Public Class A
1-1 Public Function A.constructor()
1-1 Public Field A.size = 1
2-2 Public Function A.grow(by)
3-3 Public Function make()
4-4 Public Function run()
calls: A",
    );
}

#[test]
fn script_of_a_component() {
    check(
        "a.vue",
        r#"
<template><Row @click="save(1)">const no = 1</Row></template>
<script setup lang="ts">
const count = ref(0)
</script>
"#,
        "
3-3 Private Constant count = ref(0)
calls: Row save ref",
    );
}

#[test]
fn python() {
    check(
        "a.py",
        r#"
from ..db import (a, b as c)
MAX: Final[int] = 3
@dataclass
class A(m.Base[T], metaclass=ABCMeta):
    def __init__(self, a, /, b: dict[str, int] = {}, *rest) -> None:
        self._size: int = f"{size(a)}"
        x, y = 1, 2
        x = 3

    # This is not part of it.
    @staticmethod
    def make(a): pass
class Color(str, Enum):
    RED = "r"
if ready: twice = lambda a: a * 2
"#,
        r#"
import ..db: a b c
2-2 Public Constant MAX: Final[int] = 3
3-12 Public Class @dataclass A < Base
5-8 Public Function A.__init__(a, b?: dict[str, int] = {}, rest?): None
6-6 Private Field A._size: int = f"{size(a)}"
7-7 Local Variable x
7-7 Local Variable y
11-12 Public Function @staticmethod A.make(a)
13-14 Public Enum Color < str Enum
14-14 Public EnumMember Color.RED = "r"
15-15 Public Function twice(a) = lambda a: a * 2
calls: size"#,
    );
}

#[test]
fn rust() {
    check(
        "a.rs",
        "
use crate::{db::{self, open as o}, all::*};
#[derive(Debug)]
pub struct A<'a> { pub(crate) map: &'a Map<u8, u8>, size: u8 }
pub enum E { B = 1, C { x: u8 } }
impl<T> fmt::Display for A<T> where T: X {
    fn fmt(&self, f: &mut F<'_>) -> Result { let mut n = parse::<u8>(); write!(f) }
}
trait T: Send + a::Sync { const N: usize; }
macro_rules! m { () => { fn no() {} } }
thread_local! { static DEPTH: u8 = 0; }
",
        "
import crate::all: *
import crate::db: db open o
2-3 Public Struct #[derive(Debug)] A
3-3 Restricted Field A.map: &'a Map<u8, u8>
3-3 Private Field A.size: u8
4-4 Public Enum E
4-4 Public EnumMember E.B = 1
4-4 Public EnumMember E.C
4-4 Public Field C.x: u8
5-7 Private Extension A < Display
6-6 Public Function A.fmt(f: &mut F<'_>): Result
6-6 Local Variable n = parse::<u8>()
8-8 Private Interface T < Send Sync
8-8 Private Constant T.N: usize
9-9 Private Macro m
10-10 Private Constant DEPTH: u8 = 0
calls: parse write thread_local",
    );
}

#[test]
fn go() {
    check(
        "a.go",
        r#"
import ( "fmt"; x "a/b" )
const (
	On State = iota
	Off
)
type A[T any] struct {
	*pkg.Base
	X, where int `json:"x"`
	list []T
}
type I interface { io.Reader; Do(a, b string, c ...int) (int, error) }
func (a *A[T]) Run(int) interface{} {
	n, _ := fmt.Println()
}
"#,
        r#"
import fmt: fmt
import a/b: b x
3-3 Public Constant On: State = iota
4-4 Public Constant Off: State
6-10 Public Struct A < Base
8-8 Public Field `json:"x"` A.X: int
8-8 Restricted Field `json:"x"` A.where: int
9-9 Restricted Field A.list: []T
11-11 Public Interface I < Reader
11-11 Public Function I.Do(a: string, b: string, c?: ...int): (int, error)
12-14 Public Function A.Run(: int): interface{}
13-13 Local Variable n
calls: fmt.Println"#,
    );
}

#[test]
fn java() {
    check(
        "a.java",
        r#"
import static a.B.c;
@Data public class A<T extends No> extends B<T> implements C, D {
  private static final Map<K, V> M = new HashMap<>(), N = null;
  public <K> List<K> get(@Named("a") final String a, int... b) throws E { return f(a); }
  enum Color { RED("r"), GREEN; Color() {} }
  record Point(int x) {}
}
"#,
        r#"
import a.B: c
2-7 Public Class @Data A < B C D …
3-3 Private Constant A.M: Map<K, V> = new HashMap<>()
3-3 Private Constant A.N: Map<K, V> = null
4-4 Public Function A.get(a: String, b?: int): List<K>
5-5 Restricted Enum A.Color
5-5 Public EnumMember Color.RED = "r"
5-5 Public EnumMember Color.GREEN
5-5 Restricted Function Color.Color()
6-6 Restricted Class A.Point(x: int)
6-6 Public Field Point.x: int
calls: HashMap Named f"#,
    );
}

#[test]
fn c_sharp() {
    check(
        "a.cs",
        r#"
using System.IO;
namespace App;
public partial class A<T>(int size) : B(size), IC where T : new() {
  [Key] public string Name { get; set; } = "a";
  public static bool operator <(A a, A b) { return true; }
  #region it's
  internal async Task<(int, int)> Go(out int a, params int[] b) { using var c = new C { D = 1 }; }
  #endregion
  void IC.Close() => Stop();
}
enum E : byte { X = 1 }
"#,
        r#"
import System.IO: *
2-2 Public Module App
3-10 Public Class A(size: int) < B IC …
4-4 Public Field [Key] A.Name: string = "a"
7-7 Restricted Function A.Go(a: int, b?: int[]): Task<(int, int)>
7-7 Local Variable c = new C { D = 1 }
9-9 Private Function A.Close(): void
11-11 Restricted Enum E
11-11 Public EnumMember E.X = 1
calls: B C Stop"#,
    );
}

#[test]
fn kotlin() {
    check(
        "a.kt",
        "
import a.B as C
data class A(private val a: Int = 1, b: String?) : B(b), I by x {
  companion object { const val MAX = 1 }
  val size: Int
    get() = 3
  fun go(vararg a: Int): Int =
    if (a) run { 1 }
    else 2
}
internal fun List<T>.second() {}
enum class E { X(1), Y; fun f() {} }
",
        "
import a: B C
2-9 Public Class A(a?: Int = 1, b: String?) < B I
2-2 Private Field A.a: Int = 1
3-3 Public Constant A.MAX = 1
4-5 Public Field A.size: Int
6-8 Public Function A.go(a?: Int): Int
10-10 Restricted Function List.second()
11-11 Public Enum E
11-11 Public EnumMember E.X = 1
11-11 Public EnumMember E.Y
11-11 Public Function E.f()
calls: B run",
    );
}

#[test]
fn swift() {
    check(
        "a.swift",
        r#"
import Foundation
public final class A<T>: B, C where T: D {
  public private(set) var size: Int? = 1 { didSet { save() } }
  init?(from a: Decoder, _ b: Int = 1) throws { guard let c = a else { return } }
  class func all(in a: Int...) async -> [Int] { a.map { $0 } }
}
enum E: String { case a = "x", `default` }
public extension A: F { func f() {} }
"#,
        r#"
import Foundation: *
2-6 Public Class A < B C
3-3 Public Field A.size: Int? = 1
4-4 Restricted Function A.init(from a: Decoder, _ b?: Int = 1)
4-4 Local Variable c
5-5 Restricted Function A.all(in a?: Int...): [Int]
7-7 Restricted Enum E < String
7-7 Restricted EnumMember E.a = "x"
7-7 Restricted EnumMember E.default
8-8 Public Extension A < F
8-8 Public Function A.f()
calls: save a.map"#,
    );
}

#[test]
fn php() {
    check(
        "a.php",
        r#"
<?php
use App\Db as Store;
final class A extends \App\B implements C {
  use Logs;
  const MAX = 1;
  protected ?int $size = null;
  function __construct(private readonly Db $db, int ...$rest) { $a = "{$db->name()}"; }
}
enum E: string { case On = 'on'; }
if (true) { function f(): void {} }
"#,
        r#"
import App: Db Store
3-8 Public Class A < B C Logs
5-5 Public Constant A.MAX = 1
6-6 Restricted Field A.size: ?int = null
7-7 Public Function A.__construct(db: Db, rest?: int)
7-7 Private Field A.db: Db
7-7 Local Variable a = "{$db->name()}"
9-9 Public Enum E
9-9 Public EnumMember E.On = 'on'
10-10 Public Function f(): void
calls: $db.name"#,
    );
}

#[test]
fn ruby() {
    check(
        "a.rb",
        "
require 'app/db'
module M
  class A < Lib::B
    include C
    NAMES = %w[def end].freeze
    attr_reader :size
    def initialize(a, b = 1, key:, other: 2)
      @name = a if b
      items.each do |item| puts item end
    end
    def self.ok? = true
    alias eql? ==
    private
    def hidden
      ::Other.run while busy?
    end
  end
end
",
        "
import app/db: *
2-18 Public Module M
3-17 Public Class M.A < B C
5-5 Public Constant A.NAMES = %w[def end].freeze
6-6 Public Field A.size
7-10 Public Function A.initialize(a, b? = 1, key, other? = 2)
8-8 Private Field A.name = a
11-11 Public Function A.ok?()
12-12 Public Function A.eql?
14-16 Private Function A.hidden()
calls: require include freeze attr_reader items.each puts private Other.run busy?",
    );
}

#[test]
fn c() {
    check(
        "a.c",
        "
#include <sys/types.h>
#define MAX(a, b) larger(a, b) // c
typedef struct { int size, *next; } Node;
typedef int (*Visit)(void *);
enum { ON = 1 << 2,
#ifdef MORE
  OFF
#endif
};
static const char *name(void);
#if WIDE
API int run(long a) {
#else
API int run(int a) {
#endif
  int b = name();
}
",
        "
import sys/types.h: *
2-2 Public Macro MAX(a, b) = larger(a, b)
3-3 Public Struct Node
3-3 Public Field Node.size: int
3-3 Public Field Node.next
4-4 Public TypeAlias Visit: int (*Visit)(void *)
5-5 Public EnumMember ON = 1 << 2
7-7 Public EnumMember OFF
10-10 Private Function name(): const char *
12-17 Public Function run(a: long): int
16-16 Local Variable b: int = name()
calls: larger name",
    );
}

#[test]
fn c_plus_plus() {
    check(
        "a.cpp",
        "
namespace app {
template <class T> class API A final : public ns::B<T> {
  int size GUARDED_BY(lock);
 public:
  explicit A(int a = 1) : size{a} {}
  bool operator<(const A&) const { return true; }
  virtual std::vector<T>& all(const char *, ...) const = 0;
};
}
template <class T> void A<T>::run() {}
extern template void no<int>();
using Id = unsigned;
",
        "
1-9 Public Module app
2-8 Public Class app.A < B
3-3 Private Field A.size: int
5-5 Public Function A.A(a?: int = 1)
7-7 Public Function A.all(: const char *, ?): std::vector<T>&
10-10 Public Function A.run(): void
12-12 Public TypeAlias Id: unsigned
calls: GUARDED_BY",
    );
}

#[test]
fn dart() {
    check(
        "a.dart",
        "
class A extends B with C {
  final int size;
  Future<void> go(int a, {required int b, int c = 1}) async {}
}
",
        "
1-4 Public Class A < B C
2-2 Public Field A.size: int
3-3 Public Function A.go(a: int, b: int, c?: int = 1): Future<void>
calls:",
    );
}

#[test]
fn elixir() {
    check(
        "a.ex",
        "
defmodule App.A do
  # def no
  def valid?(a) do
    a
  end
end
",
        "
1-6 Public Module A
3-5 Public Function A.valid?
calls:",
    );
}

#[test]
fn shell() {
    check(
        "a.sh",
        "
NAME=a
build-all() {
  cat <<EOF
no() {
EOF
}
",
        "
1-1 Public Variable NAME
2-6 Public Function build-all
calls:",
    );
}
