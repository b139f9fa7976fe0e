//! The targets of a makefile. What only running it would tell becomes a pattern.

use std::collections::HashMap;

use super::{Include, Targets};

/// Stands for any text, in make's own patterns and for a variable whose value is not known.
const ANY: &str = "%";
/// A few lines can double a value again and again.
const MAX_EXPANDED_BYTES: usize = 2000;

pub(in crate::claims) fn targets(text: &str) -> Targets {
    let text = text.replace("\\\r\n", " ").replace("\\\n", " ");
    let mut targets = Targets::default();
    let mut variables = HashMap::from([("CURDIR", ".".to_owned())]);
    let mut is_in_definition = false;
    for line in text.lines().filter(|line| !line.starts_with('\t')) {
        let line = line.split('#').next().unwrap_or_default().trim();
        let (first, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        match first {
            "define" => is_in_definition = true,
            "endef" => is_in_definition = false,
            "ifeq" | "ifneq" | "ifdef" | "ifndef" | "else" | "vpath" => {}
            "include" | "-include" | "sinclude" => {
                for path in expanded(rest, &variables).split_whitespace() {
                    let paths = vec![path.to_owned()];
                    targets.includes.push(Include {
                        paths,
                        prefix: String::new(),
                        is_optional: first != "include",
                    });
                }
            }
            _ => match split_at_operator(line) {
                Some((name, operator)) if operator.trim_start_matches(':').starts_with('=') => {
                    assign(&mut variables, name, operator.trim_start_matches([':', '=']));
                }
                // A template's rule is there only if something calls it, and has that call's arguments in its name.
                Some((names, _)) if is_in_definition => {
                    targets
                        .patterns
                        .extend(expanded(names, &variables).split_whitespace().map(str::to_owned));
                }
                Some((names, prerequisites)) => {
                    add_rule(&mut targets, &expanded(names, &variables), prerequisites)
                }
                None if line.contains("$(eval") && line.contains(':') => {
                    targets.patterns.push(ANY.to_owned())
                }
                None => {}
            },
        }
    }
    targets
}

fn add_rule(targets: &mut Targets, names: &str, prerequisites: &str) {
    for name in names.split_whitespace() {
        match name {
            ".DEFAULT" => targets.patterns.push(ANY.to_owned()),
            // Make accepts such a name even if it has no rule.
            ".PHONY" => targets.patterns.extend(prerequisites[1..].split_whitespace().map(str::to_owned)),
            _ if name.contains(ANY) => targets.patterns.push(name.to_owned()),
            _ => targets.names.push(name.to_owned()),
        }
    }
}

/// `left` is what stands before the `=`, such as `export NAME +`.
fn assign<'t>(variables: &mut HashMap<&'t str, String>, left: &'t str, value: &str) {
    let Some(name) = left.trim_end_matches(['+', '?', '!']).split_whitespace().next_back() else { return };
    let value = if left.ends_with('!') { ANY.to_owned() } else { expanded(value.trim(), variables) };
    // Each branch of a conditional may set it, so all values count.
    let known = variables.entry(name).or_default();
    if !known.is_empty() {
        known.push(' ');
    }
    *known += &value;
}

/// A line up to its first `:` or `=` outside brackets, and from there on.
fn split_at_operator(line: &str) -> Option<(&str, &str)> {
    let mut depth = 0_usize;
    let mut previous = ' ';
    let at = line.find(|mark| {
        match mark {
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let is_escaped = std::mem::replace(&mut previous, mark) == '\\';
        depth == 0 && !is_escaped && matches!(mark, ':' | '=')
    })?;
    Some(line.split_at(at))
}

fn expanded(text: &str, variables: &HashMap<&str, String>) -> String {
    let mut result = String::new();
    let mut rest = text;
    while let Some((before, reference)) = rest.split_once('$') {
        let (name, after) = split_reference(reference);
        result += before;
        match (variables.get(name), name.split_once('=')) {
            (Some(value), _) if result.len() + value.len() <= MAX_EXPANDED_BYTES => result += value,
            // `$(SOURCES:.c=.o)` is some names that end in `.o`.
            (None, Some((_, ending))) if ending.starts_with('.') => result.extend([ANY, ending]),
            _ => result += ANY,
        }
        rest = after;
    }
    (result + rest).replace("\\:", ":")
}

/// After a `$`: what is in the brackets, and what follows them.
fn split_reference(text: &str) -> (&str, &str) {
    if !text.starts_with(['(', '{']) {
        return text.split_at(text.ceil_char_boundary(1));
    }
    let mut depth = 0;
    let end = text.find(|mark| {
        depth += i64::from(matches!(mark, '(' | '{')) - i64::from(matches!(mark, ')' | '}'));
        depth == 0
    });
    end.map_or((text, ""), |end| (&text[1..end], &text[end + 1..]))
}
