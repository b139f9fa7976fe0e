//! Objects, lists, strings and calls, also where a constant of the script stands for them.

use std::collections::HashMap;

use super::{Js, Kind};

/// The key of a member that may stand for any keys: a `...spread` that cannot be read.
pub(in crate::fsm::notation) const SPREAD: &str = "...";

/// Through how many constants a value is followed.
const MAX_HOPS: usize = 16;
/// The functions that give back their argument.
const IDENTITIES: &[&str] = &["freeze", "createStateConfig", "createAction"];

#[derive(Clone)]
pub(in crate::fsm::notation) struct Member<'a> {
    /// The key's value. A constant whose value is not known, as in `[States.Idle]`, stands for itself.
    pub key: String,
    /// Without any square brackets.
    pub written_key: Js<'a>,
    /// The key is an expression whose value is not known.
    pub is_computed: bool,
    /// The object itself has the key more than once, and this is the last.
    pub is_repeated: bool,
    /// A method, and a name alone, are their own value.
    pub value: Js<'a>,
}

impl Member<'_> {
    /// The key as the author wrote it.
    pub(in crate::fsm::notation) fn label(&self) -> String {
        if self.written_key.is_path() { self.written_key.words() } else { self.key.clone() }
    }
}

fn unescaped(text: &str) -> String {
    if !text.contains('\\') {
        return text.to_owned();
    }
    let (mut json, mut marks) = (String::from('"'), text.chars());
    while let Some(mark) = marks.next() {
        let escaped = if mark == '\\' { marks.next() } else { None };
        match escaped.unwrap_or(mark) {
            special @ ('"' | '\\') => json.extend(['\\', special]),
            letter if escaped.is_some() && "bfnrtux".contains(letter) => json.extend(['\\', letter]),
            plain => json.push(plain),
        }
    }
    serde_json::from_str(&(json + "\"")).unwrap_or_else(|_| text.to_owned())
}

impl<'a> Js<'a> {
    /// Without brackets around it, and without TypeScript's assertions after it.
    pub(in crate::fsm::notation) fn bare(mut self) -> Self {
        loop {
            let is_assertion =
                |&at: &usize| ["as", "satisfies"].contains(&self.token(at)) && self.follows_operand(at);
            let is_operator = |&at: &usize| self.kind(at) == Some(Kind::Mark) && self.token(at) != ".";
            if let Some(at) = self.outer().take_while(|at| !is_operator(at)).find(is_assertion) {
                let is_type = |at: usize| !is_operator(&at) || ["|", "&", "=>"].contains(&self.token(at));
                if self.from(at).outer().all(is_type) {
                    self = self.until(at);
                }
            }
            match self.inside("(") {
                Some(inner) if inner.len() > 0 => self = inner,
                _ if self.len() > 1 && self.before(self.end) == "!" => self = self.until(self.end - 1),
                _ => return self,
            }
        }
    }

    pub(in crate::fsm::notation) fn identifier(self) -> Option<&'a str> {
        if self.len() == 1 && self.kind(self.start) == Some(Kind::Name) { Some(self.first()) } else { None }
    }

    /// Whether it is a name, or several with dots between them.
    pub(in crate::fsm::notation) fn is_path(self) -> bool {
        let fits = |at: usize| {
            if (at - self.start).is_multiple_of(2) {
                self.kind(at) == Some(Kind::Name)
            } else {
                self.token(at) == "."
            }
        };
        self.len() % 2 == 1 && (self.start..self.end).all(fits)
    }

    /// The `a` and the `b` of an expression that ends as `a.b` does.
    pub(in crate::fsm::notation) fn property(self) -> Option<(Self, &'a str)> {
        if self.len() < 3 || ![".", "?."].contains(&self.token(self.end - 2)) {
            return None;
        }
        Some((self.until(self.end - 2), self.token(self.end - 1)))
    }

    /// The expression that it stands for, which is itself unless it names a constant or a member of one.
    pub(in crate::fsm::notation) fn resolved(self) -> Self {
        self.resolved_within(MAX_HOPS)
    }

    fn resolved_within(self, hops: usize) -> Self {
        let js = self.bare();
        let Some(hops) = hops.checked_sub(1) else { return js };
        let next = match (js.property(), js.call()) {
            (Some((object, key)), _) if js.is_path() => object.resolved_within(hops).member_value(key, hops),
            (_, Some((function, arguments))) if IDENTITIES.contains(&function) => arguments.first().copied(),
            _ => js.definition(),
        };
        next.map_or(js, |next| next.resolved_within(hops))
    }

    fn member_value(self, key: &str, hops: usize) -> Option<Self> {
        if self.first() == "enum" {
            let cases = self.from(self.start + 2).inside("{")?.list();
            let case = cases.into_iter().find(|case| case.first() == key && case.len() > 2)?;
            return Some(case.from(case.start + 2));
        }
        let members = self.members_within(hops)?;
        let last =
            members.iter().rfind(|member| member.key == key || member.key == SPREAD || member.is_computed)?;
        if last.key == key { Some(last.value) } else { None }
    }

    pub(in crate::fsm::notation) fn items(self) -> Option<Vec<Self>> {
        self.items_within(MAX_HOPS)
    }

    fn items_within(self, hops: usize) -> Option<Vec<Self>> {
        let mut items = Vec::new();
        for item in self.resolved_within(hops).inside("[")?.list() {
            let is_spread = item.first() == SPREAD && hops > 0;
            let spread = if is_spread { item.from(item.start + 1).items_within(hops - 1) } else { None };
            items.extend(spread.unwrap_or_else(|| vec![item]));
        }
        Some(items)
    }

    /// The items of a list, or else the expression itself.
    pub(in crate::fsm::notation) fn one_or_more(self) -> Vec<Self> {
        self.items().unwrap_or_else(|| vec![self])
    }

    /// The members of an object, with those of the objects that are spread into it. A later one replaces an earlier.
    pub(in crate::fsm::notation) fn members(self) -> Option<Vec<Member<'a>>> {
        self.resolved().members_within(MAX_HOPS)
    }

    fn members_within(self, hops: usize) -> Option<Vec<Member<'a>>> {
        let hops = hops.checked_sub(1)?;
        let mut members = Vec::<Member>::new();
        // For each key, its position, and whether the object itself has it.
        let mut known = HashMap::<String, (usize, bool)>::new();
        let mut last_open_spread = 0;
        for piece in self.inside("{")?.list() {
            let mut spread = None;
            if piece.first() == SPREAD {
                spread = piece.from(piece.start + 1).resolved_within(hops).members_within(hops);
            }
            let is_own = spread.is_none();
            for mut member in spread.unwrap_or_else(|| vec![piece.member(hops)]) {
                if member.key == SPREAD {
                    last_open_spread = members.len() + 1;
                }
                match known.get_mut(&member.key) {
                    Some((position, was_own)) if *position >= last_open_spread => {
                        member.is_repeated = is_own && *was_own;
                        *was_own = is_own;
                        members[*position] = member;
                    }
                    _ => {
                        known.insert(member.key.clone(), (members.len(), is_own));
                        members.push(member);
                    }
                }
            }
        }
        Some(members)
    }

    /// One member of an object, without following a spread.
    pub(in crate::fsm::notation) fn member(self, hops: usize) -> Member<'a> {
        let is_modified = self.first() == "async" && self.kind(self.start + 1) == Some(Kind::Name);
        let whole_key = self.group(self.start + usize::from(is_modified));
        let computed = whole_key.inside("[");
        let written_key = computed.unwrap_or(whole_key);
        let hops = if computed.is_some() { hops } else { 0 };
        let known = written_key.text_within(hops, false);
        let is_computed = computed.is_some() && known.is_none();
        let key = known.or_else(|| written_key.text_within(hops, true).map(|name| name.replace("\\.", ".")));
        let key = key.unwrap_or_else(|| written_key.words());
        let value = if self.token(whole_key.end) == ":" { self.from(whole_key.end + 1) } else { self };
        Member { key, written_key, is_computed, is_repeated: false, value }
    }

    pub(in crate::fsm::notation) fn get(self, key: &str) -> Option<Self> {
        self.members()?.into_iter().rfind(|member| member.key == key).map(|member| member.value)
    }

    pub(in crate::fsm::notation) fn string(self) -> Option<String> {
        self.text_within(MAX_HOPS, false)
    }

    /// A string, in which a constant whose value is not known stands for itself, with its dots escaped.
    pub(in crate::fsm::notation) fn name(self) -> Option<String> {
        self.text_within(MAX_HOPS, true)
    }

    fn text_within(self, hops: usize, takes_constants: bool) -> Option<String> {
        let js = self.resolved_within(hops);
        let inner = |part: Self| part.text_within(hops.checked_sub(1)?, takes_constants);
        if js.len() == 1 && js.kind(js.start) == Some(Kind::String) {
            return Some(unescaped(&js.first()[1..js.first().len() - 1]));
        }
        if let Some(template) = js.inside("`") {
            let part =
                |at: usize| js.group(at).inside("${").map_or_else(|| Some(unescaped(js.token(at))), inner);
            return template.outer().map(part).collect();
        }
        if let Some(plus) = js.find("+") {
            return Some(inner(js.until(plus))? + &inner(js.from(plus + 1))?);
        }
        let is_constant = js.is_path() || (js.len() == 1 && js.kind(js.start) == Some(Kind::Number));
        if takes_constants && is_constant { Some(js.words().replace('.', "\\.")) } else { None }
    }

    /// The three parts of `a ? b : c`.
    pub(in crate::fsm::notation) fn conditional(self) -> Option<[Self; 3]> {
        let question = self.find("?")?;
        let mut open = 0;
        for position in self.from(question).outer() {
            match self.token(position) {
                "?" => open += 1,
                ":" if open > 1 => open -= 1,
                ":" => {
                    return Some([
                        self.until(question),
                        self.at(question + 1, position),
                        self.from(position + 1),
                    ]);
                }
                _ => {}
            }
        }
        None
    }

    /// For a call of a named function, the last part of that name and the arguments.
    pub(in crate::fsm::notation) fn call(self) -> Option<(&'a str, Vec<Self>)> {
        let (function, arguments) = self.callee()?;
        if function.is_path() { Some((function.before(function.end), arguments.list())) } else { None }
    }

    /// For an expression that ends as `f<T>(a, b)` does, the `f` and the `a, b`.
    pub(in crate::fsm::notation) fn callee(self) -> Option<(Self, Self)> {
        if self.len() < 3 {
            return None;
        }
        let arguments = self.group(self.end - 1);
        let mut function = self.until(arguments.start);
        if function.before(function.end) == ">" {
            function = self.until(self.group(function.end - 1).start);
        }
        Some((function, arguments.inside("(")?))
    }
}
