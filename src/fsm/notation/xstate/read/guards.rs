//! Guards: `and`, `or`, `not` and `stateIn`, those with a name, and functions.

use super::terms::{Scope, Value};
use super::{Reader, label, look_up};
use crate::fsm::notation::chart::ROOT;
use crate::fsm::notation::javascript::{Js, Kind};
use crate::fsm::notation::xstate::statechart::Test;

/// How deep guards are followed into each other. One that is deeper is an unknown.
const MAX_DEPTH: usize = 16;

/// The tokens of some code, so that neither spaces, comments nor the kind of quotes set two apart. A function's
/// parameters are called after what they are given.
fn identity(js: Js, scope: &Scope) -> String {
    let mut identity = String::new();
    for position in js.start..js.end {
        let token = js.group(position);
        let is_name = js.kind(position) == Some(Kind::Name) && ![".", "?."].contains(&js.before(position));
        match scope.origin(token) {
            Some(origin) if is_name => identity += origin,
            _ if js.kind(position) == Some(Kind::String) => identity += &format!("{:?}", token.string()),
            _ => identity += js.token(position),
        }
        identity.push(' ');
    }
    identity
}

impl<'a> Reader<'a, '_> {
    pub(super) fn guard(&mut self, js: Js<'a>, depth: usize) -> Test {
        let can_go_on = depth < MAX_DEPTH && js.spend(js.len());
        if can_go_on && let Some(test) = self.built_in(js, depth) {
            return test;
        }
        let params = js.get("params");
        let Some((name, definition)) = look_up(&self.guards, js) else { return self.inline_guard(js) };
        let definition = definition.filter(|definition| definition.spend(definition.len()));
        if let Some(definition) = definition
            && can_go_on
            && (definition.string().is_some() || definition.get("type").is_some())
        {
            return self.guard(definition, depth + 1);
        }
        if can_go_on && let Some(test) = definition.and_then(|definition| self.built_in(definition, depth)) {
            return test;
        }
        let mut identity = format!("named {name}");
        let mut shown = label(js.get("type").unwrap_or(js)).unwrap_or(name);
        // XState 4 gives a guard all the keys beside its `type`.
        for member in js.members().unwrap_or_default().iter().filter(|member| member.key != "type") {
            identity += &format!(" {}: {}", member.key, self::identity(member.value, &Scope::default()));
        }
        if let Some(params) = params {
            shown = format!("{shown} {}", params.words());
        }
        let body = definition.and_then(|definition| self.body(definition, self.params(params)));
        Test::Code { identity, name: shown, body }
    }

    fn built_in(&mut self, js: Js<'a>, depth: usize) -> Option<Test> {
        let (function, arguments) = js.resolved().call()?;
        match (function, &arguments[..]) {
            ("not", &[part]) => Some(Test::Not(Box::new(self.guard(part, depth + 1)))),
            ("and" | "or", &[list]) => {
                let parts = list.items()?.into_iter().map(|part| self.guard(part, depth + 1)).collect();
                Some(if function == "and" { Test::All(parts) } else { Test::Any(parts) })
            }
            ("stateIn", &[state]) => Some(self.is_in(ROOT, state, 0)),
            _ => None,
        }
    }

    fn inline_guard(&self, js: Js<'a>) -> Test {
        let (mut name, mut same) = (js.words(), identity(js, &Scope::default()));
        if !js.is_path()
            && let Some(function) = js.function()
        {
            let scope = Scope::of(&function, &[self.arguments()]);
            // With a default value among the parameters, the body does not say all.
            if !function.parameters.iter().any(|parameter| parameter.has(&["="]) || parameter.has(&["..."])) {
                same = identity(function.body, &scope);
            }
            if js.before(function.body.start) == "=>" {
                name = function.body.words();
            }
        }
        // Chance decides anew each time.
        if js.has(&["random"]) {
            same += &js.start.to_string();
        }
        Test::Code { identity: same, name, body: self.body(js, Value::UNKNOWN) }
    }

    fn body(&self, guard: Js<'a>, params: Value) -> Option<Box<Test>> {
        let function = guard.function()?;
        let scope = Scope::of(&function, &[self.arguments(), params]);
        Some(Box::new(test(function.result()?, &scope, MAX_DEPTH / 2)))
    }
}

/// Splits a condition at `&&`, `||` and `!`, so that the parts that are understood can be told from the others.
fn test(js: Js, scope: &Scope, depth: usize) -> Test {
    let js = js.bare();
    let binds_less = ["?", "??", "=>", "=", ","].iter().any(|mark| js.find(mark).is_some());
    if depth > 0 && !binds_less {
        for (mark, join) in [("||", Test::Any as fn(_) -> _), ("&&", Test::All)] {
            let parts = js.split(mark);
            if parts.len() > 1 {
                return join(parts.into_iter().map(|part| test(part, scope, depth - 1)).collect());
            }
        }
        if js.first() == "!" && js.from(js.start + 1).inside("(").is_some() {
            return Test::Not(Box::new(test(js.from(js.start + 1), scope, depth - 1)));
        }
    }
    Test::Part(js.words(), scope.term(js))
}
