//! `go.mod`.

use super::Dependency;

pub(super) fn dependencies(text: &str) -> Option<Vec<Dependency>> {
    let mut all = Vec::new();
    // The directive whose brackets are open.
    let mut block = None;
    for line in text.lines() {
        let code = line.split("//").next().unwrap_or_default();
        let words: Vec<&str> = block.into_iter().chain(code.split_whitespace()).collect();
        match words[..] {
            [directive, "("] => block = Some(directive),
            [_, ")"] => block = None,
            ["go", version] => all.push(Dependency::new("go", &format!(">={version}"))),
            ["require", module, version] | ["replace", module, .., "=>", _, version] => {
                all.push(Dependency::new(module.trim_matches('"'), version));
            }
            _ => {}
        }
    }
    Some(all)
}
