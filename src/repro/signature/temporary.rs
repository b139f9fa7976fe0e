//! Recognises the names that `mktemp` and its kin make.

use std::borrow::Cow;

const TEMPORARY_FOLDERS: &[&str] = &["tmp", ".tmp", "temp", ".temp", "Temp", "T"];

/// `mktemp` wants three random characters, and every library takes at least six.
const MIN_RANDOM_CHARS: usize = 6;

/// A word with each temporary file or folder in it replaced.
pub(super) fn without_temporary_names(word: &str) -> Cow<'_, str> {
    let is_path = word.contains(['/', '\\']);
    if !is_path && !has_temporary_prefix(word) {
        return Cow::Borrowed(word);
    }
    let mut scrubbed = String::new();
    let mut parent = "";
    for piece in word.split_inclusive(['/', '\\']) {
        let name = piece.trim_end_matches(['/', '\\']);
        let is_folder = name.len() < piece.len();
        let is_temporary = has_temporary_prefix(name)
            || (is_folder && TEMPORARY_FOLDERS.contains(&parent))
            || name.strip_prefix("pytest-").is_some_and(|run| run.parse::<u32>().is_ok())
            || has_random_ending(name);
        scrubbed.push_str(if is_temporary { "<temp>" } else { name });
        scrubbed.push_str(&piece[name.len()..]);
        parent = name;
    }
    Cow::Owned(scrubbed)
}

/// `tmp.Xk29aBq0zz`, `tmpk2_9abq0.json`, `.tmpXk29aB` or `temp-Xk29aB`, and not `templates` or `tmp_directory`.
fn has_temporary_prefix(name: &str) -> bool {
    let name = name.trim_start_matches('.');
    let Some(rest) = ["tmp", "temp-", "temp_", "temp."].iter().find_map(|prefix| name.strip_prefix(prefix))
    else {
        return false;
    };
    let random = rest.trim_start_matches(['-', '.']).split('.').next().unwrap_or_default();
    let is_word =
        rest.starts_with('_') && random.len() != 8 && !random.contains(|part: char| part.is_ascii_digit());
    random.len() >= MIN_RANDOM_CHARS
        && !is_word
        && random.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}

/// `cart-Xk29aB`, `run_1767225600000` or `job-9f86d081`, and not `user-service2` or `case-000017`.
fn has_random_ending(name: &str) -> bool {
    let Some((_, ending)) = name.rsplit_once(['-', '_', '.']) else { return false };
    let bytes = ending.as_bytes();
    if bytes.len() < MIN_RANDOM_CHARS || !bytes.iter().all(u8::is_ascii_alphanumeric) {
        return false;
    }
    let is_timestamp = bytes.len() >= 9 && bytes.iter().all(u8::is_ascii_digit);
    let has_letter_after_digit =
        bytes.windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic());
    // Longer names in camel case are common, and libraries that mix cases take six characters.
    let has_inner_capital = bytes.len() == MIN_RANDOM_CHARS && bytes[1..].iter().any(u8::is_ascii_uppercase);
    is_timestamp || has_letter_after_digit || has_inner_capital
}
