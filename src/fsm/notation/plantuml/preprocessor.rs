//! PlantUML's preprocessor is not run. Wherever it could change the machine, that rules out `pass`.

use super::Reader;
use crate::fsm::notation::words::is_word_character;
use crate::util::wording::quoted;

const HELP: &str = "Check what `plantuml -preproc` makes of the file.";

/// The words of a text, each with any `$` or `%` before it.
fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|mark| !is_word_character(mark) && mark != '$' && mark != '%').filter(|name| !name.is_empty())
}

impl<'a> Reader<'_, 'a, '_> {
    /// Reads a line that starts with `!`.
    pub(super) fn directive(&mut self, line: &'a str) {
        let mut words = names(line).filter(|word| !["unquoted", "final", "global", "local"].contains(word));
        let first = words.next().unwrap_or_default();
        match first {
            "define" | "definelong" | "procedure" | "function" => self.macros.extend(words.next()),
            "if" | "ifdef" | "ifndef" | "while" | "foreach" => {
                let message = format!("`!{first}` is not run, so all that stands in it is read once");
                self.diagram.add_not_held(line, message, HELP);
            }
            _ if first.starts_with("include") || first == "import" => {
                self.has_include = true;
                let message = format!("{} is not followed, and may add states and arrows", quoted(line));
                self.diagram.add_not_held(line, message, HELP);
            }
            "pragma" | "theme" => {}
            _ if line.contains('=') => _ = self.macros.insert(first),
            _ => {}
        }
    }

    /// Rules out `pass` if an id, a label or an action has a macro in it.
    pub(super) fn check_macros(&mut self, text: &str) {
        if let Some(name) = names(text).find(|name| self.macros.contains(name)) {
            let message = format!("the macro {} is not expanded", quoted(name));
            self.diagram.add_not_held(name, message, HELP);
        }
    }

    /// Whether a line that is no statement may become one. If so, it rules out `pass`.
    pub(super) fn calls_macro(&mut self, line: &str) -> bool {
        let is_call = line.ends_with(')') && (self.has_include || line.starts_with('%'));
        let has_macro = is_call || names(line).any(|name| self.macros.contains(name));
        if has_macro {
            self.diagram.add_not_held(line, "this line has a macro, and is not read".to_owned(), HELP);
        }
        has_macro
    }
}
