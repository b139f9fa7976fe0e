//! The words of one command as options and operands.

use crate::claims::statement::Spanned;

pub(super) type Word = Spanned<String>;

pub(super) struct Arguments<'w> {
    pub operands: Vec<&'w Word>,
    options: Vec<CommandOption<'w>>,
}

struct CommandOption<'w> {
    name: &'w str,
    value: Option<Word>,
    /// How many operands come before it.
    position: usize,
}

impl<'w> Arguments<'w> {
    /// `takes_value` are the options whose value may be the next word. What follows `--` is another program's.
    pub(super) fn of(words: &'w [Word], takes_value: &[&str]) -> Self {
        let mut arguments = Self { operands: Vec::new(), options: Vec::new() };
        let mut words = words.iter().take_while(|word| word.value != "--");
        while let Some(word) = words.next() {
            if !word.value.starts_with(['-', '+']) {
                arguments.operands.push(word);
                continue;
            }
            let (name, value) = match word.value.split_once('=') {
                Some((name, value)) => (name, Some(part_of(word, value))),
                None if takes_value.contains(&&*word.value) => (&*word.value, words.next().cloned()),
                None => (&*word.value, None),
            };
            arguments.options.push(CommandOption { name, value, position: arguments.operands.len() });
        }
        arguments
    }

    /// Empty past the last one.
    pub(super) fn operand(&self, position: usize) -> &'w str {
        self.operands.get(position).map_or("", |word| &word.value)
    }

    /// Forgets the options after an operand, which most tools pass on to the script that it names.
    pub(super) fn end_options_at(&mut self, position: usize) {
        self.options.retain(|option| option.position <= position);
    }

    pub(super) fn has(&self, names: &[&str]) -> bool {
        self.options.iter().any(|option| names.contains(&option.name))
    }

    pub(super) fn values(&self, names: &[&str]) -> Vec<&Word> {
        let options = self.options.iter().filter(|option| names.contains(&option.name));
        options.filter_map(|option| option.value.as_ref()).collect()
    }
}

/// `part` is a slice of the word's text. It has the word's own place if the document writes that in another way.
pub(super) fn part_of(word: &Word, part: &str) -> Word {
    let start = word.span.start + (part.as_ptr().addr() - word.value.as_ptr().addr());
    let span =
        if word.span.len() == word.value.len() { start..start + part.len() } else { word.span.clone() };
    Word { value: part.to_owned(), span }
}

/// Whether a word is a name as it stands, and no pattern, variable or placeholder.
pub(super) fn is_name(word: &str) -> bool {
    const PLACEHOLDERS: &[&str] = &[
        "foo", "bar", "baz", "x", "xx", "xxx", "xyz", "name", "script", "scripts", "command", "cmd",
        "target", "task", "recipe", "something", "script-name", "scriptName", "package-name", "crate-name",
        "crate_name", "test_name", "test-name", "pkg", "crate",
    ];
    let is_spelt_out = word.chars().all(|mark| mark.is_ascii_alphanumeric() || "-_:.@/".contains(mark));
    let last_part = word.rsplit([':', '/']).next().unwrap_or(word);
    is_spelt_out
        && word.contains(|letter: char| letter.is_ascii_lowercase())
        && word.ends_with(|last: char| last.is_ascii_alphanumeric())
        && !word.contains("..")
        && !PLACEHOLDERS.contains(&last_part)
        && !["my-", "my_", "your-", "your_", "some-", "some_"]
            .iter()
            .any(|start| last_part.starts_with(start))
}
