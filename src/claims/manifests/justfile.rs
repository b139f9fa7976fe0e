//! The recipes, aliases and modules of a justfile.

use super::{Include, Targets, quoted_texts};

pub(in crate::claims) fn recipes(text: &str) -> Targets {
    let mut targets = Targets::default();
    // The lines of a recipe are indented.
    for line in text
        .lines()
        .filter(|line| line.starts_with(|first: char| first.is_alphabetic() || "@_".contains(first)))
    {
        let (head, tail) = line.split_once(':').unwrap_or((line, ""));
        let words: Vec<&str> = head.trim_start_matches('@').split_whitespace().collect();
        let has_colon = head.len() < line.len();
        let path = quoted_texts(line).next();
        match words[..] {
            ["alias", name] if tail.starts_with('=') => targets.names.push(name.to_owned()),
            ["set", "fallback"] => targets.patterns.push("%".to_owned()),
            [keyword @ ("import" | "import?"), _, ..] if !has_colon => {
                let paths = path.into_iter().map(str::to_owned).collect();
                targets.includes.push(Include {
                    paths,
                    prefix: String::new(),
                    is_optional: keyword == "import?",
                });
            }
            [keyword @ ("mod" | "mod?"), name, ..] if !has_colon => {
                targets.names.push(name.to_owned());
                let start = path.unwrap_or(name);
                let endings = [".just", "/mod.just", "/justfile", "/Justfile", "/.justfile", ""];
                let paths = endings.iter().map(|ending| [start, ending].concat()).collect();
                targets.includes.push(Include {
                    paths,
                    prefix: format!("{name}::"),
                    is_optional: keyword == "mod?",
                });
            }
            [name, ref parameters @ ..] if has_colon && !tail.starts_with('=') => {
                targets.names.push(name.to_owned());
                if parameters.is_empty() {
                    targets.without_parameters.push(name.to_owned());
                }
            }
            _ => {}
        }
    }
    targets
}
