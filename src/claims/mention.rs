//! What a token names: a path, a symbol, lines or a number.

use super::document::Form;
use super::exempt::not_path::{Likeness, likeness};
use super::written::Written;
use crate::code::{Lines, parse_line_number};
use crate::util::identifier::is_name_character;

#[derive(Clone)]
pub(super) enum Mention {
    None,
    Path(Box<PathRef>),
    Symbol(Box<Symbol>),
    /// A code span that is neither.
    Snippet,
    /// Lines of no file, or of one that is not next to them.
    Lines(Vec<Lines>, Vec<Written>),
    Number(Number),
}

#[derive(Clone)]
pub(super) struct PathRef {
    /// With `/` between its parts, and else as it is written.
    pub path: String,
    pub likeness: Likeness,
    pub lines: Vec<Lines>,
    /// As in `db.ts::open`.
    pub symbol: Option<Symbol>,
    pub form: Form,
    /// Where the document has the path and the lines. Empty if that is not known, and then there is no fix.
    pub written: Vec<Written>,
}

#[derive(Clone)]
pub(super) struct Symbol {
    pub name: String,
    /// What stands before `::` or `.`, the outermost first.
    pub owners: Vec<String>,
    /// It is written with `::`.
    pub is_scoped: bool,
    /// What follows its opening bracket.
    pub arguments: Option<String>,
    /// It is written with a keyword such as `fn`.
    pub is_declared: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Number {
    pub low: f64,
    /// The same, unless it is a range or has a `+`.
    pub high: f64,
    pub is_rough: bool,
}

impl Mention {
    pub(super) fn of(form: Form, text: &str) -> Self {
        let text = text.trim();
        let is_plain_word = form == Form::Word
            && !text.bytes().skip(1).any(|byte| !byte.is_ascii_lowercase())
            && text.starts_with(char::is_alphabetic);
        if form == Form::Mark || text.len() > 1000 {
            return Self::None;
        }
        if is_plain_word {
            return spelt_number(text)
                .map_or(Self::None, |it| Self::Number(Number { low: it, high: it, is_rough: false }));
        }
        let found = number(text).filter(|_| form != Form::Link).map(Self::Number).or_else(|| {
            let marked = text
                .strip_prefix(['L', ':'])
                .or(text.strip_prefix("#L"))
                .and_then(line_ranges)
                .filter(|_| form != Form::Link && text.len() > 2);
            let path = || PathRef::parse(text, form).map(|path| Self::Path(path.into()));
            let symbol = || {
                Symbol::parse(text)
                    .filter(|symbol| form == Form::Code || (form == Form::Word && symbol.looks_like_code()))
            };
            marked
                .map(|lines| Self::Lines(lines, Vec::new()))
                .or_else(path)
                .or_else(|| Some(Self::Symbol(symbol()?.into())))
        });
        found.unwrap_or(if form == Form::Code { Self::Snippet } else { Self::None })
    }
}

/// `40`, `40-52`, `40:7`, `3,9`, `L40-L52`, `40C2-L52C9`.
pub(super) fn line_ranges(text: &str) -> Option<Vec<Lines>> {
    let lines = |(first, last): (&str, Option<&str>)| {
        let (first, last) = (parse_line_number(first)?, parse_line_number(last.unwrap_or(first))?);
        Some(Lines { first, last: last.max(first) })
    };
    split_ranges(text)?.into_iter().map(lines).collect()
}

/// For each range in a text, the digits of its first line, and of its last if that is given.
pub(super) fn split_ranges(text: &str) -> Option<Vec<(&str, Option<&str>)>> {
    text.split(',').map(split_range).collect()
}

fn split_range(text: &str) -> Option<(&str, Option<&str>)> {
    let ends = text
        .split_once(['-', '–'])
        .or(text.split_once(".."))
        .or(text.split_once('~').filter(|(first, _)| !first.is_empty()));
    match ends {
        // In `40:7-12`, the range is of columns.
        Some((first, last)) if first.contains(':') && !last.contains(':') => {
            Some((line_digits(first)?, None))
        }
        Some((first, last)) => Some((line_digits(first)?, Some(line_digits(last)?))),
        None => Some((line_digits(text)?, None)),
    }
}

/// The 40 of `40`, `L40`, `~40`, `40+`, `40:7` or `40C7`.
fn line_digits(text: &str) -> Option<&str> {
    let mut parts = text.trim().trim_start_matches(['L', '~']).trim_end_matches('+').split([':', 'C']);
    if parts.clone().all(|part| parse_line_number(part).is_some()) { parts.next() } else { None }
}

/// The parts of `db.ts:40`, `db.ts#L40` or `db.ts::open`.
pub(super) struct PlaceParts<'t> {
    pub path: &'t str,
    /// All that follows the path.
    rest: &'t str,
    /// The end of the rest, after the marks that lead into it: lines, a symbol or a heading's anchor.
    pub place: &'t str,
}

pub(super) fn split_place(text: &str, form: Form) -> PlaceParts<'_> {
    let drive = usize::from(matches!(text.as_bytes(), [_, b':', b'\\' | b'/', ..])) * 2;
    let end = text[drive..]
        .find(|mark| mark == ':' || mark == '#' || (mark == '?' && form == Form::Link))
        .map_or(text.len(), |end| drive + end);
    let (path, rest) = text.split_at(end);
    let place = rest.rsplit_once('#').map_or(rest.trim_start_matches(':'), |(_, fragment)| fragment);
    PlaceParts { path, rest, place }
}

fn spelt_number(text: &str) -> Option<f64> {
    const WORDS: &[&str] = &[
        "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
        "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
        "twenty",
    ];
    WORDS.iter().position(|word| word.eq_ignore_ascii_case(text)).map(|number| number as f64)
}

fn number(text: &str) -> Option<Number> {
    let exact = |text: &str| {
        let (digits, scale) = text.strip_suffix(['k', 'K']).map_or((text, 1.0), |digits| (digits, 1000.0));
        let is_grouped = digits
            .split(',')
            .skip(1)
            .all(|group| group.split('.').next().is_some_and(|group| group.len() == 3));
        let is_numeral = is_grouped
            && digits.starts_with(|first: char| first.is_ascii_digit())
            && digits.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b',' | b'.'));
        if is_numeral {
            Some(digits.replace(',', "").parse::<f64>().ok()? * scale)
        } else {
            spelt_number(text)
        }
    };
    let bare = text.trim_start_matches(['~', '≈', '\\']);
    let is_rough =
        bare.len() < text.len() || bare.trim_end_matches('+').ends_with(['k', 'K']) || bare.ends_with("ish");
    let (low, high) = match (
        bare.strip_suffix('+').or(bare.strip_prefix('>')),
        bare.strip_prefix('<'),
        bare.split_once(['-', '–']),
    ) {
        (Some(least), ..) => (exact(least)?, f64::INFINITY),
        (_, Some(most), _) => (0.0, exact(most)?),
        (.., Some((low, high))) if high != "ish" => Some((exact(low)?, exact(high)?))
            .filter(|(low, high)| low < high && bare.starts_with(char::is_numeric))?,
        _ => exact(bare.trim_end_matches("ish").trim_end_matches('-')).map(|value| (value, value))?,
    };
    Some(Number { low, high, is_rough })
}

impl PathRef {
    /// Whether lines that stand next to it are its own. Those after "caching/scoring" are not.
    pub(super) fn may_have_lines(&self) -> bool {
        let is_word_list =
            self.form == Form::Word && self.likeness == Likeness::IfThere && !self.path.contains('.');
        self.lines.is_empty() && !self.path.ends_with('/') && !is_word_list
    }

    pub(super) fn parse(text: &str, form: Form) -> Option<Self> {
        let decoded = if form == Form::Link { percent_decoded(text) } else { text.to_owned() };
        let PlaceParts { path, rest, place } = split_place(&decoded, form);
        let path = path.replace('\\', "/");
        let lines = line_ranges(place.trim_end_matches(':'))
            .filter(|_| !rest.contains('#') || place.starts_with('L'));
        let is_code = crate::code::is_source(&path);
        let symbol = Symbol::parse(place.split('[').next()?)
            .filter(|_| lines.is_none() && is_code && form != Form::Link && !place.starts_with(' '));
        if rest.starts_with(':') && lines.is_none() && symbol.is_none() {
            return None;
        }
        let likeness = likeness(&path, form, lines.is_some())?;
        Some(Self { path, likeness, lines: lines.unwrap_or_default(), symbol, form, written: Vec::new() })
    }
}

fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let byte = part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(byte.unwrap_or(b'%'));
        bytes.extend(part[if byte.is_some() { 2 } else { 0 }..].bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Symbol {
    /// `open`, `open(path)`, `Db::open`, `db.open()`, `pub fn open(path: &str) -> Db`, `Box<T>`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        const KEYWORDS: &[&str] = &[
            "pub", "pub(crate)", "export", "async", "fn", "def", "function", "func", "class", "struct",
            "enum", "trait", "interface", "type", "const", "static",
        ];
        let mut rest = text;
        while let Some((_, after)) = rest.split_once(' ').filter(|(keyword, _)| KEYWORDS.contains(keyword)) {
            rest = after;
        }
        // Go writes a method as `(*Db).Open` or `(db *Db) Open`.
        let receiver = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let method = receiver.and_then(|(owner, name)| {
            Some(format!("{}.{}", owner.rsplit([' ', '*']).next()?, name.strip_prefix(['.', ' '])?))
        });
        let is_declared = rest.len() < text.len();
        let rest = method.as_deref().unwrap_or(rest);
        let (chain, tail) = rest.split_at(
            rest.find(|character| !is_name_character(character) && !":.#".contains(character))
                .unwrap_or(rest.len()),
        );
        let tail = if tail.starts_with('<') && tail.contains('>') {
            &tail[tail.split('(').next()?.rfind('>')? + 1..]
        } else {
            tail.trim_start_matches('!')
        };
        let arguments = tail.strip_prefix('(').filter(|list| closes_last(list));
        let mut owners: Vec<String> = chain
            .trim_start_matches('.')
            .split("::")
            .flat_map(|part| part.split(['.', '#']))
            .map(str::to_owned)
            .collect();
        let is_name =
            |part: &String| part.starts_with(|first: char| !first.is_ascii_digit()) && !part.contains(':');
        let is_whole = (tail.is_empty() || arguments.is_some()) && owners.iter().all(is_name);
        let name = owners.pop().filter(|_| is_whole)?;
        Some(Self {
            name,
            owners,
            is_scoped: chain.contains("::"),
            arguments: arguments.map(str::to_owned),
            is_declared,
        })
    }

    /// Whether it is no ordinary word, even outside a code span.
    pub(super) fn looks_like_code(&self) -> bool {
        let is_camel = self.name.starts_with(char::is_lowercase)
            && self.name.get(2..).is_some_and(|rest| rest.contains(char::is_uppercase))
            && !self.name.ends_with("OS");
        self.is_scoped
            || self.arguments.as_deref() == Some(")")
            || is_camel
            || self.name.trim_matches('_').contains('_')
    }
}

/// Whether only a return type follows the bracket that closes an argument list.
fn closes_last(list: &str) -> bool {
    let mut depth = 1;
    let close = list.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    close
        .map(|close| list[close + 1..].trim())
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(':') || rest.starts_with("->"))
}
