//! Pieces of a log, which may be cut anywhere, to its lines in UTF-8.

use memchr::memchr2;

/// A longer line or row is not read.
pub(in crate::fsm::replay) const MAX_LINE_BYTES: usize = 16 << 20;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy)]
pub(in crate::fsm::replay) struct Line<'a> {
    pub number: u64,
    /// Without its line end. Of a line that is too long, only somewhat more than the limit is kept.
    pub bytes: &'a [u8],
    /// Only the last line can lack one, and may then be cut short.
    pub has_end: bool,
}

impl Line<'_> {
    /// The fence of a Markdown code block counts as blank too.
    pub(super) fn is_blank(self) -> bool {
        let text = self.bytes.trim_ascii();
        let is_fence =
            text.strip_prefix(b"```").is_some_and(|language| language.iter().all(u8::is_ascii_alphabetic));
        (text.is_empty() || is_fence) && self.bytes.len() <= MAX_LINE_BYTES
    }
}

type Visit<'a> = &'a mut dyn FnMut(Line);

#[derive(Clone, Copy, Default)]
enum Encoding {
    /// The first two bytes will tell.
    #[default]
    Unknown,
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

#[derive(Default)]
pub(in crate::fsm::replay) struct Lines {
    encoding: Encoding,
    /// The bytes that cannot be decoded without the next piece.
    undecoded: Vec<u8>,
    unfinished: Vec<u8>,
    count: u64,
    is_after_carriage_return: bool,
}

impl Lines {
    pub(in crate::fsm::replay) fn push(&mut self, piece: &[u8], visit: Visit) {
        if let Encoding::Utf8 = self.encoding {
            return self.split(piece, visit);
        }
        let mut bytes = std::mem::take(&mut self.undecoded);
        bytes.extend(piece);
        self.encoding = match (self.encoding, &bytes[..]) {
            (Encoding::Unknown, [0xff, 0xfe, ..]) => Encoding::Utf16(u16::from_le_bytes),
            (Encoding::Unknown, [0xfe, 0xff, ..]) => Encoding::Utf16(u16::from_be_bytes),
            (Encoding::Unknown, [_, _, ..]) => Encoding::Utf8,
            (encoding, _) => encoding,
        };
        match self.encoding {
            Encoding::Unknown => self.undecoded = bytes,
            Encoding::Utf8 => self.split(&bytes, visit),
            Encoding::Utf16(unit) => {
                let (text, used) = decode_utf16(&bytes, unit);
                self.undecoded = bytes[used..].to_vec();
                self.split(text.as_bytes(), visit);
            }
        }
    }

    pub(in crate::fsm::replay) fn finish(mut self, visit: Visit) {
        match self.encoding {
            Encoding::Utf16(_) if !self.undecoded.is_empty() => self.unfinished.extend("\u{fffd}".as_bytes()),
            _ => self.unfinished.append(&mut self.undecoded),
        }
        if !self.unfinished.is_empty() {
            visit(line(self.count + 1, &self.unfinished, false));
        }
    }

    fn split(&mut self, mut piece: &[u8], visit: Visit) {
        while let Some(&first) = piece.first() {
            if std::mem::take(&mut self.is_after_carriage_return) && first == b'\n' {
                piece = &piece[1..];
                continue;
            }
            let Some(end) = memchr2(b'\n', b'\r', piece) else { return self.keep(piece) };
            self.count += 1;
            if self.unfinished.is_empty() && end <= MAX_LINE_BYTES {
                visit(line(self.count, &piece[..end], true));
            } else {
                self.keep(&piece[..end]);
                visit(line(self.count, &self.unfinished, true));
                self.unfinished.clear();
            }
            self.is_after_carriage_return = piece[end] == b'\r';
            piece = &piece[end + 1..];
        }
    }

    fn keep(&mut self, part: &[u8]) {
        let room = MAX_LINE_BYTES + 1 - self.unfinished.len();
        self.unfinished.extend(&part[..part.len().min(room)]);
    }
}

/// Files that were joined each bring their byte order mark, so any line may start with one.
fn line(number: u64, mut bytes: &[u8], has_end: bool) -> Line<'_> {
    while bytes.len() <= MAX_LINE_BYTES
        && let Some(rest) = bytes.strip_prefix(BYTE_ORDER_MARK)
    {
        bytes = rest;
    }
    Line { number, bytes, has_end }
}

/// The text, and how many of the bytes it took. Half a character at the end is left.
fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, usize) {
    let (mut pairs, _) = bytes.as_chunks();
    if let [whole @ .., last] = pairs
        && (0xd800..0xdc00).contains(&unit(*last))
    {
        pairs = whole;
    }
    let characters = char::decode_utf16(pairs.iter().map(|&pair| unit(pair)));
    let text = characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    (text, 2 * pairs.len())
}
