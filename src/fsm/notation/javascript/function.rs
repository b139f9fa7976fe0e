//! Functions, in all the ways in which they are written.

use super::{Js, Kind};

#[derive(Clone)]
pub(in crate::fsm::notation) struct Function<'a> {
    /// The name or the pattern of each, with its type and its default.
    pub parameters: Vec<Js<'a>>,
    /// An expression, or a block with its braces.
    pub body: Js<'a>,
}

impl<'a> Js<'a> {
    /// An arrow function, a `function` or a method.
    pub(in crate::fsm::notation) fn function(self) -> Option<Function<'a>> {
        let js = self.resolved();
        if js.kind(js.start) == Some(Kind::Name) && js.token(js.start + 1) == "=>" && js.len() > 2 {
            return Some(Function { parameters: vec![js.group(js.start)], body: js.from(js.start + 2) });
        }
        let open = js.find("(")?;
        let is_head = |at: usize| matches!(js.kind(at), Some(Kind::Name | Kind::String | Kind::Open));
        if !js.until(open).outer().all(is_head) {
            return None;
        }
        let (parameters, rest) = (js.group(open).inside("(")?.list(), js.from(js.group(open).end));
        if !["=>", ":", "{"].contains(&rest.first()) {
            return None;
        }
        let body = match rest.find("=>") {
            Some(arrow) => rest.from(arrow + 1),
            None => Some(js.group(js.end - 1)).filter(|body| body.first() == "{")?,
        };
        Some(Function { parameters, body })
    }
}

impl<'a> Function<'a> {
    /// The statements of its block. One with a block of its own may come in several pieces.
    pub(in crate::fsm::notation) fn statements(&self) -> Option<Vec<Js<'a>>> {
        let (mut statements, mut rest) = (Vec::new(), self.body.inside("{")?);
        while rest.len() > 0 {
            let mut end = rest.start + 1;
            if rest.first() != ";" {
                end = rest.expression_at(rest.start).end;
                statements.push(rest.until(end));
            }
            rest = rest.from(end);
        }
        Some(statements)
    }

    /// What it returns, if that is one expression which every call gets to.
    pub(in crate::fsm::notation) fn result(&self) -> Option<Js<'a>> {
        let [result] = self.results()[..] else { return None };
        let Some(statements) = self.statements() else { return Some(result) };
        if statements.last()?.start + 1 != result.start {
            return None;
        }
        // On a line of its own, the `return` may still be the body of an `if` or a loop that has no braces.
        let before = result.group(result.start - 2);
        let is_governed = before.first() == "else"
            || (before.first() == "(" && ["if", "for", "while"].contains(&before.before(before.start)));
        if is_governed { None } else { Some(result) }
    }

    /// Each expression that it may return. That of a bare `return` is empty.
    pub(in crate::fsm::notation) fn results(&self) -> Vec<Js<'a>> {
        let body = self.body;
        if body.inside("{").is_none() {
            return vec![body];
        }
        let (mut results, mut position) = (Vec::new(), body.start);
        while position < body.end {
            position = match body.token(position) {
                "return" => {
                    let statement = body.expression_at(position);
                    results.push(statement.from(position + 1));
                    statement.end
                }
                // What a function inside it returns is not its own result.
                "(" => body.group(position).end,
                "=>" => body.group(position + 1).end.max(position + 1),
                _ => position + 1,
            };
        }
        results
    }
}
