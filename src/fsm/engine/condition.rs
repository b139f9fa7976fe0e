//! Guards compiled to tests on packed words, each of which says where to go next. Only what is more than a variable
//! against a constant is left to be evaluated.

use super::layout::{Field, Layout, Packed};
use crate::fsm::expression::Expression;
use crate::fsm::guard::{Guard, GuardComparison, Interval, Op};

/// Whether some bits of one word lie in a range: one subtraction and one comparison.
#[derive(Clone, Copy)]
pub(super) struct Test {
    pub word: usize,
    pub mask: u64,
    pub low: u64,
    pub span: u64,
}

impl Test {
    const ALWAYS: Self = Self { word: 0, mask: 0, low: 0, span: 0 };

    pub(super) fn within(field: &Field, values: Interval) -> Self {
        let low = field.encode(values.low);
        Self { word: field.word, mask: field.mask, low, span: field.encode(values.high) - low }
    }

    #[inline]
    pub(super) fn passes(&self, packed: &[u64]) -> bool {
        (packed[self.word] & self.mask).wrapping_sub(self.low) <= self.span
    }

    /// The range wraps round, so what lies outside it is a range too.
    fn negated(self) -> Self {
        Self { low: self.low + self.span + 1, span: !self.span - 1, ..self }
    }

    /// One test for both, if there is one: equalities on different fields, or ranges of the same field.
    fn and(self, other: Self) -> Option<Self> {
        if self.word != other.word {
            return None;
        }
        if self.span == 0 && other.span == 0 && self.mask & other.mask == 0 {
            return Some(Self { mask: self.mask | other.mask, low: self.low | other.low, ..self });
        }
        let (low, high) = (self.low.max(other.low), (self.low + self.span).min(other.low + other.span));
        (self.mask == other.mask && low <= high).then(|| Self { low, span: high - low, ..self })
    }
}

/// A compiled guard: the branch to start at, or a constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct CompiledGuard(u32);

impl CompiledGuard {
    pub(super) const TRUE: Self = Self(u32::MAX);
    pub(super) const FALSE: Self = Self(u32::MAX - 1);
    /// Where a guard ends if it has a fault.
    pub(super) const FAULT: Self = Self(u32::MAX - 2);
    /// From this number on, a branch is one of the expressions.
    const FIRST_EXPRESSION: u32 = 1 << 31;
}

#[derive(Clone, Copy)]
struct Branch {
    test: Test,
    yes: CompiledGuard,
    no: CompiledGuard,
}

struct ExpressionBranch {
    expression: Expression,
    yes: CompiledGuard,
    no: CompiledGuard,
}

/// The branches of all the guards of a model.
#[derive(Default)]
pub(super) struct CompiledGuards {
    branches: Vec<Branch>,
    expressions: Vec<ExpressionBranch>,
}

impl CompiledGuards {
    /// Follows the branches to their end, which is `TRUE`, `FALSE` or `FAULT`.
    #[inline]
    pub(super) fn follow(&self, mut condition: CompiledGuard, packed: Packed) -> CompiledGuard {
        loop {
            while let Some(branch) = self.branch(condition) {
                condition = if branch.test.passes(packed.words) { branch.yes } else { branch.no };
            }
            if condition.0 >= CompiledGuard::FAULT.0 {
                return condition;
            }
            condition = self.after_expression(condition, packed);
        }
    }

    #[inline(never)]
    fn after_expression(&self, condition: CompiledGuard, packed: Packed) -> CompiledGuard {
        let branch = &self.expressions[(condition.0 - CompiledGuard::FIRST_EXPRESSION) as usize];
        match branch.expression.evaluate(&packed) {
            Ok(0) => branch.no,
            Ok(_) => branch.yes,
            Err(_) => CompiledGuard::FAULT,
        }
    }

    /// The condition as one test, if it is no more than that.
    pub(super) fn single_test(&self, condition: CompiledGuard) -> Option<Test> {
        match self.branch(condition) {
            None => (condition == CompiledGuard::TRUE).then_some(Test::ALWAYS),
            Some(&Branch { test, yes: CompiledGuard::TRUE, no: CompiledGuard::FALSE }) => Some(test),
            Some(&Branch { test, yes: CompiledGuard::FALSE, no: CompiledGuard::TRUE }) => {
                Some(test.negated())
            }
            Some(_) => None,
        }
    }

    pub(super) fn compile(&mut self, layout: &Layout, guard: &Guard) -> CompiledGuard {
        self.guard(layout, guard, true, CompiledGuard::TRUE, CompiledGuard::FALSE)
    }

    #[inline]
    fn branch(&self, condition: CompiledGuard) -> Option<&Branch> {
        self.branches.get(condition.0 as usize)
    }

    /// Goes on to `yes` if the guard is `truth`, and else to `no`.
    fn guard(
        &mut self,
        layout: &Layout,
        guard: &Guard,
        truth: bool,
        yes: CompiledGuard,
        no: CompiledGuard,
    ) -> CompiledGuard {
        match guard {
            Guard::Compare(comparison) => self.comparison(layout, comparison.being(truth), yes, no),
            Guard::Not(part) => self.guard(layout, part, !truth, yes, no),
            Guard::Expression(expression) => {
                let (yes, no) = if truth { (yes, no) } else { (no, yes) };
                self.expressions.push(ExpressionBranch { expression: expression.clone(), yes, no });
                CompiledGuard(CompiledGuard::FIRST_EXPRESSION + self.expressions.len() as u32 - 1)
            }
            Guard::All(parts) | Guard::Any(parts) if matches!(guard, Guard::All(_)) == truth => {
                parts.iter().rfold(yes, |rest, part| self.guard(layout, part, truth, rest, no))
            }
            Guard::All(parts) | Guard::Any(parts) => {
                parts.iter().rfold(no, |rest, part| self.guard(layout, part, !truth, rest, yes))
            }
        }
    }

    fn comparison(
        &mut self,
        layout: &Layout,
        comparison: GuardComparison,
        yes: CompiledGuard,
        no: CompiledGuard,
    ) -> CompiledGuard {
        let field = &layout.variables[comparison.variable];
        let Some(values) = comparison.narrow(field.range) else { return no };
        if comparison.truth_over(field.range) == Some(true) {
            return yes;
        }
        if comparison.op == Op::NotEqual && values.contains(comparison.value) {
            return self.comparison(layout, comparison.being(false), no, yes);
        }
        let test = Test::within(field, values);
        let next = self.branch(yes).filter(|next| next.no == no);
        let merged = next.and_then(|next| Some(Branch { test: test.and(next.test)?, ..*next }));
        self.branches.push(merged.unwrap_or(Branch { test, yes, no }));
        CompiledGuard(self.branches.len() as u32 - 1)
    }
}

/// A condition that a check asks about, compiled for the configurations of one search.
pub(in crate::fsm) struct Predicate<'a> {
    layout: &'a Layout,
    branches: CompiledGuards,
    start: CompiledGuard,
}

impl<'a> Predicate<'a> {
    pub(super) fn new(layout: &'a Layout, guard: &Guard) -> Self {
        let mut branches = CompiledGuards::default();
        let start = branches.compile(layout, guard);
        Self { layout, branches, start }
    }

    /// `None` if it has a fault.
    #[inline]
    pub(in crate::fsm) fn truth(&self, words: &[u64]) -> Option<bool> {
        let end = self.branches.follow(self.start, Packed { layout: self.layout, words });
        (end != CompiledGuard::FAULT).then_some(end == CompiledGuard::TRUE)
    }

    #[inline]
    pub(in crate::fsm) fn holds(&self, words: &[u64]) -> bool {
        self.truth(words) == Some(true)
    }

    /// For a goal: where it has a fault, nothing is known, and so no run is taken to have missed it.
    #[inline]
    pub(super) fn may_hold(&self, words: &[u64]) -> bool {
        self.truth(words) != Some(false)
    }
}
