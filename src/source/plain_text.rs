//! Tells a document in plain text from the lists, logs and data that are also named `.txt`.

use super::file_type::lower_case_name;

/// Words of a file's name that show it to be read or written by a program, or to be a legal text.
const DATA_WORDS: &[&str] = &[
    "requirements", "constraints", "cmakelists", "cmakecache", "robots", "humans", "llms", "license",
    "licence", "licenses", "copying", "copyright", "notice", "notices", "ofl", "eula", "patents", "authors",
    "log", "logs", "output", "stdout", "stderr", "expected", "golden", "approved", "snapshot", "wordlist",
    "words", "stopwords", "dictionary", "vocab", "boilerplate",
];
/// Words of a file's name that show it to be a document, however it is laid out.
const DOCUMENT_WORDS: &[&str] = &[
    "readme", "plan", "notes", "todo", "design", "review", "spec", "architecture", "contributing", "hacking",
];
const DATA_FOLDERS: &[&str] = &[
    "test", "tests", "testdata", "test_data", "test-data", "testfiles", "test_output", "fixtures", "fixture",
    "snapshots", "golden", "corpus", "data", "datasets", "resources", "logs", "licenses", "templates",
    "well-known", "vendor", "third_party",
];
/// Nobody writes a longer document by hand.
const MAX_DOCUMENT_BYTES: usize = 1 << 20;

/// `path` is from the project's root.
pub(crate) fn is_named_as_data(path: &str) -> bool {
    let name = lower_case_name(path);
    let is_data_folder = |folder: &str| {
        DATA_FOLDERS.contains(&&*folder.trim_matches(['_', '.']).to_lowercase())
            || folder.ends_with(".egg-info")
            || folder.ends_with("Tests")
    };
    let is_in_data_folder = path.split('/').rev().skip(1).any(is_data_folder);
    !name.starts_with("readme")
        && (is_in_data_folder || (has_word(&name, DATA_WORDS) && !has_word(&name, DOCUMENT_WORDS)))
}

fn has_word(name: &str, words: &[&str]) -> bool {
    name.split(|mark: char| !mark.is_alphabetic()).any(|word| words.contains(&word))
}

/// Whether the text is mainly sentences, or its name says that it is a document.
pub(crate) fn reads_as_prose(path: &str, text: &str) -> bool {
    if text.len() > MAX_DOCUMENT_BYTES || text.starts_with("#!") || text.contains(['\0', '\x1b']) {
        return false;
    }
    let name = lower_case_name(path);
    if has_word(&name, DOCUMENT_WORDS) || !name.contains('.') {
        return true;
    }
    let lines =
        || text.split(['\n', '\r']).map(str::trim).filter(|line| line.contains(char::is_alphanumeric));
    let count = lines().count();
    let sentences = lines().filter(|line| is_sentence(line)).count();
    let log_entries = lines().filter(|line| is_log_entry(line)).count();
    sentences > 0 && 4 * sentences >= count && 5 * log_entries < count
}

/// Whether a line has several plain words in a row, or words around code.
fn is_sentence(line: &str) -> bool {
    const WORDS_IN_A_ROW: usize = 4;
    // A list that a program reads has its sentences in comments.
    if line.starts_with("//") || line.starts_with('#') || line.contains('\t') {
        return false;
    }
    // Chinese and Japanese have no spaces.
    if line.contains('。') || (line.matches('`').count() >= 2 && line.contains(' ')) {
        return true;
    }
    let is_word = |word: &&str| {
        let word = word.trim_end_matches([',', '.', ':', ';', '?', '!']);
        !word.is_empty() && word.chars().all(|letter| letter.is_alphabetic() || letter == '\'')
    };
    let words: Vec<&str> = line.split(' ').collect();
    let is_short_sentence = line.starts_with(char::is_uppercase)
        && line.ends_with('.')
        && words.iter().any(is_word)
        && words.len() > 1;
    is_short_sentence || words.windows(WORDS_IN_A_ROW).any(|run| run.iter().all(is_word))
}

/// Whether a line starts with a time, a level, a test's result or a commit's hash.
fn is_log_entry(line: &str) -> bool {
    const STARTS: &[&str] =
        &["INFO", "DEBUG", "WARN", "ERROR", "TRACE", "PASS", "FAIL", "ok ", "at ", "npm ", "✓", "✔"];
    let line = line.trim_start_matches('[');
    let has_time = line.as_bytes().windows(8).take(40).any(|part| {
        part.iter()
            .enumerate()
            .all(|(at, byte)| if at % 3 == 2 { *byte == b':' } else { byte.is_ascii_digit() })
    });
    let first_word = line.split(' ').next().unwrap_or_default();
    let is_hash = first_word.len() >= 7 && first_word.bytes().all(|byte| byte.is_ascii_hexdigit());
    has_time || is_hash || STARTS.iter().any(|start| line.starts_with(start))
}
