//! The tests of a file, by the conventions of the usual test frameworks.

use super::CodeFile;
use super::outline::{Call, Definition, DefinitionKind, Language, Span, Visibility};
use crate::util::identifier::names_in;

const TEST_ANNOTATIONS: &[&str] = &[
    "test", "Test", "rstest", "test_case", "Fact", "Theory", "TestMethod", "TestCase", "ParameterizedTest",
    "RepeatedTest", "TestFactory",
];
const TEST_CALLS: &[&str] = &["it", "test", "specify", "scenario"];
const TEST_MACROS: &[&str] = &["TEST", "TEST_F", "TEST_P", "TEST_CASE", "SCENARIO", "BOOST_AUTO_TEST_CASE"];
/// With one of these, a runner makes several tests of one.
const MULTIPLYING: &[&str] = &[
    "parametrize", "parameterized", ".each", "forEach", "t.Run(", "subTest", "rstest", "test_case",
    "proptest!", "macro_rules!", "Theory", "TestCase(", "ParameterizedTest", "RepeatedTest", "TestFactory",
    "dataProvider", "DataProvider", "TEST_P(", "arguments:", "it_behaves_like", "params=", "for (const",
];

pub(crate) struct Tests {
    /// How many are written out.
    pub count: usize,
    /// A runner may report more, since some are parameterised or made in a loop.
    pub may_run_as_more: bool,
}

impl CodeFile<'_> {
    pub(crate) fn tests_in(&self, part: &Span) -> Tests {
        let outline = self.outline();
        let text = &self.text[part.clone()];
        let count = if outline.language == Some(Language::C) {
            let starts_test = |line: &&str| {
                names_in(line)
                    .next()
                    .is_some_and(|first| TEST_MACROS.contains(&first) && line.trim_start().starts_with(first))
            };
            text.lines().filter(starts_test).count()
        } else {
            let functions = outline
                .definitions
                .iter()
                .filter(|it| part.contains(&it.name_start) && self.is_test_function(it));
            let calls =
                outline.calls.iter().filter(|it| part.contains(&it.name.start) && self.is_test_call(it));
            functions.count() + calls.count()
        };
        Tests { count, may_run_as_more: MULTIPLYING.iter().any(|sign| text.contains(sign)) }
    }

    fn is_test_function(&self, definition: &Definition) -> bool {
        let name = &*definition.name;
        // Only the annotation's own name counts, since `#[cfg(test)]` marks no test.
        let marks_test = |span: &Span| {
            let head = self.text[span.clone()].split('(').next().unwrap_or_default();
            names_in(head).next_back().is_some_and(|last| TEST_ANNOTATIONS.contains(&last))
        };
        let is_named_as_test = match self.outline().language {
            Some(Language::Go) => name.starts_with("Test") && name != "TestMain",
            Some(Language::Python | Language::Ruby | Language::Php | Language::Swift) => {
                name.starts_with("test")
            }
            _ => false,
        };
        let is_fixture =
            definition.annotations.iter().any(|span| self.text[span.clone()].contains("fixture"));
        definition.kind == DefinitionKind::Function
            && definition.visibility != Visibility::Local
            && ((is_named_as_test && !is_fixture) || definition.annotations.iter().any(marks_test))
    }

    /// `it('opens', …)` or `test.skip('opens', …)`, but not `pattern.test(text)` or `test.describe(…)`.
    fn is_test_call(&self, call: &Call) -> bool {
        let name = &self.text[call.name.clone()];
        let is_test = match &call.receiver {
            Some(receiver) => {
                TEST_CALLS.contains(&&self.text[receiver.clone()])
                    && matches!(name, "only" | "skip" | "todo" | "each" | "concurrent" | "serial" | "failing")
            }
            None => TEST_CALLS.contains(&name) && !self.text[..call.name.start].ends_with('.'),
        };
        let has_title = self.text[call.name.end..]
            .trim_start_matches(['(', ' ', '\n', '\r', '\t'])
            .starts_with(['"', '\'', '`']);
        is_test && (has_title || name == "each")
    }
}
