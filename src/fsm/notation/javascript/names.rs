//! What the names of a script stand for, as far as that can be told without running it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::{Js, Kind};

const ASSIGNMENTS: &[&str] =
    &["=", "+=", "-=", "*=", "/=", "%=", "**=", "|=", "&=", "^=", "&&=", "||=", "??=", "++", "--"];
/// How many names, dots and indices of an assignment's target are looked at.
const MAX_TARGET_PARTS: usize = 32;

/// Its ranges are of tokens.
struct Binding {
    scope: Range<usize>,
    /// `None` for a parameter, and for whatever else has no value that is written out.
    value: Option<Range<usize>>,
    is_constant: bool,
}

#[derive(Default)]
pub(super) struct Names {
    bindings: HashMap<String, Vec<Binding>>,
    /// The names that are assigned to, apart from where they are declared.
    assigned: HashSet<String>,
    /// The `a` of each `a.b = …`.
    changed_objects: HashSet<String>,
    /// The `b` of each `a.b = …`, with its position.
    changed_properties: HashMap<String, usize>,
}

/// Whether an arrow is that of `x => …`, and not that of `(x): Type => …`.
fn follows_parameter(all: Js, arrow: usize) -> bool {
    let name = arrow.wrapping_sub(1);
    all.kind(name) == Some(Kind::Name) && (all.before(name) != ":" || all.before(name - 1) != ")")
}

impl Names {
    pub(super) fn of(all: Js) -> Self {
        let mut names = Self::default();
        let mut scopes = vec![all];
        // The `=` of each declaration.
        let mut initializers = HashSet::new();
        for position in 0..all.end {
            while scopes.last().is_some_and(|scope| scope.end <= position) {
                scopes.pop();
            }
            let scope = scopes.last().copied().unwrap_or(all);
            let is_named = all.kind(position + 1) == Some(Kind::Name);
            match all.token(position) {
                _ if all.before(position) == "." => {}
                "const" | "let" | "var"
                    if all.before(position) != "as" && all.token(position + 1) != "enum" =>
                {
                    names.declare(scope, position, &mut initializers);
                }
                "function" | "enum" if is_named => {
                    let mut rest = all.from(position).outer().take(MAX_TARGET_PARTS);
                    let body = rest.find(|&at| all.token(at) == "{" && all.before(at) != ":");
                    let value = body.map(|body| position..all.group(body).end);
                    names.bind(all.token(position + 1), scope, value, false);
                }
                "Object" if all.token(position + 2) == "assign" => {
                    names.changed_objects.insert(all.token(position + 4).to_owned());
                }
                "{" => scopes.push(all.group(position)),
                "(" => {
                    let group = all.group(position);
                    let is_control = ["if", "while", "switch", "for"].contains(&all.before(position));
                    if !is_control && ["=>", "{", ":"].contains(&all.token(group.end)) {
                        names.bind_pattern(group, all.expression_at(position));
                    }
                    // What a `for` declares here holds in its body.
                    scopes.push(if is_control { group.until(all.group(group.end).end) } else { group });
                }
                "=>" if follows_parameter(all, position) => {
                    names.bind(all.before(position), all.expression_at(position), None, false);
                }
                mark if ASSIGNMENTS.contains(&mark) && !initializers.contains(&position) => {
                    names.note_assignment(all, position);
                }
                _ => {}
            }
        }
        names
    }

    fn bind(&mut self, name: &str, scope: Js, value: Option<Range<usize>>, is_constant: bool) {
        let binding = Binding { scope: scope.start..scope.end, value, is_constant };
        self.bindings.entry(name.to_owned()).or_default().push(binding);
    }

    /// Binds the names of some parameters, or of a destructuring, to values that are not known.
    fn bind_pattern(&mut self, pattern: Js, scope: Js) {
        let mut position = pattern.start + 1;
        while position < pattern.end {
            if pattern.kind(position) == Some(Kind::Name) {
                // After a colon, a name in braces is bound, and any other is a type.
                let is_type = pattern.before(position) == ":"
                    && pattern.token(position).starts_with(char::is_uppercase);
                if !is_type && pattern.before(position) != "." {
                    self.bind(pattern.token(position), scope, None, false);
                }
            }
            position = match pattern.token(position) {
                "=" => pattern.expression_at(position).end,
                "(" => pattern.group(position).end,
                _ => position + 1,
            };
        }
    }

    /// Reads `const a = 1, b = 2`.
    fn declare(&mut self, scope: Js, keyword: usize, initializers: &mut HashSet<usize>) {
        let mut start = keyword + 1;
        loop {
            let declarator = scope.expression_at(start);
            let equals = declarator.outer().take(MAX_TARGET_PARTS).find(|&at| scope.token(at) == "=");
            initializers.extend(equals);
            if scope.kind(start) == Some(Kind::Name) {
                let value = equals.map(|equals| equals + 1..declarator.end);
                self.bind(scope.token(start), scope, value, scope.token(keyword) == "const");
            } else if scope.spend(scope.group(start).len()) {
                self.bind_pattern(scope.group(start), scope);
            }
            if scope.token(declarator.end) != ","
                || ["const", "let", "var"].contains(&scope.token(declarator.end + 1))
            {
                return;
            }
            start = declarator.end + 1;
        }
    }

    fn note_assignment(&mut self, all: Js, mark: usize) {
        let mut end = mark;
        let is_prefix = ["++", "--"].contains(&all.token(mark)) && all.kind(mark + 1) == Some(Kind::Name);
        if all.follows_operand(mark) {
            self.note_target(all, end);
        }
        if is_prefix {
            end += 2;
            while all.token(end) == "." {
                end += 2;
            }
            self.note_target(all, end.min(all.end));
        }
    }

    /// Notes the target of an assignment, which ends before a token.
    fn note_target(&mut self, all: Js, end: usize) {
        let mut start = all.group(end - 1).start;
        if all.before(start) == "." || all.token(start) == "[" {
            let key = if all.token(start) == "[" { all.token(start + 1) } else { all.token(start) };
            self.changed_properties.insert(key.trim_matches(['"', '\'']).to_owned(), start);
        }
        for _ in 0..MAX_TARGET_PARTS {
            if start == 0 || (all.before(start) != "." && ![".", "["].contains(&all.token(start))) {
                break;
            }
            start = all.group(start - 1).start;
        }
        let set = if start + 1 == end { &mut self.assigned } else { &mut self.changed_objects };
        set.insert(all.token(start).to_owned());
    }
}

impl Js<'_> {
    /// The value of a name, if that is written out and nothing in the script changes it.
    pub(in crate::fsm::notation) fn definition(self) -> Option<Self> {
        let (names, name) = (&self.code.script.names, self.identifier()?);
        let bindings = names.bindings.get(name)?;
        if !self.spend(bindings.len()) || names.changed_objects.contains(name) {
            return None;
        }
        let in_scope = || bindings.iter().filter(|binding| binding.scope.contains(&self.start));
        let innermost = in_scope().min_by_key(|binding| binding.scope.len())?;
        let is_alone = in_scope().filter(|binding| binding.scope == innermost.scope).count() == 1;
        let value = innermost.value.as_ref()?;
        let is_fixed = innermost.is_constant || !names.assigned.contains(name);
        if is_alone && is_fixed && self.spend(value.len()) {
            Some(self.at(value.start, value.end))
        } else {
            None
        }
    }

    /// Whether the script assigns to a variable of this name, in whatever scope.
    pub(in crate::fsm::notation) fn is_assigned(self) -> bool {
        self.code.script.names.assigned.contains(self.first())
    }

    /// Where the script assigns to a property of this name, of whatever object.
    pub(in crate::fsm::notation) fn assignment_to_property(self, name: &str) -> Option<Self> {
        self.code.script.names.changed_properties.get(name).map(|&position| self.group(position))
    }
}
