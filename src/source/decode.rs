//! Bytes to text.

use super::ParseError;
use crate::limits::MAX_INPUT_BYTES;
use crate::util::wording;

const SAVE_AS_UTF8: &str = "Save the file as UTF-8.";

/// The text without its byte order mark. With an error, the text is as much as could be decoded.
pub(super) fn decode(mut bytes: Vec<u8>) -> (String, Option<ParseError>) {
    if bytes.len() > MAX_INPUT_BYTES {
        let message =
            format!("the input is larger than the limit of {}", wording::bytes(MAX_INPUT_BYTES as u64));
        return stop_after(String::new(), message, "Split it into smaller inputs.");
    }
    match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            stop_after(String::new(), "the input is UTF-32, which is not read".into(), SAVE_AS_UTF8)
        }
        [0xff, 0xfe, ..] => utf16(&bytes[2..], u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(&bytes[2..], u16::from_be_bytes),
        [0, _, ..] | [_, 0, ..] => {
            let message =
                "the input starts with a zero byte: it is binary, or UTF-16 with no byte order mark";
            stop_after(String::new(), message.into(), SAVE_AS_UTF8)
        }
        _ => {
            // A tool that adds a mark to a file that has one leaves two.
            let marks = bytes.chunks(3).take_while(|chunk| *chunk == "\u{feff}".as_bytes()).count();
            bytes.drain(..marks * 3);
            utf8(bytes)
        }
    }
}

fn utf8(bytes: Vec<u8>) -> (String, Option<ParseError>) {
    match String::from_utf8(bytes) {
        Ok(text) => (text, None),
        Err(error) => {
            let (valid, rest) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
            let message =
                format!("byte 0x{:02X} is not UTF-8; the file may be in an older encoding", rest[0]);
            (
                String::from_utf8_lossy(error.as_bytes()).into_owned(),
                Some(ParseError::new(valid.len()..valid.len(), message, SAVE_AS_UTF8)),
            )
        }
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, Option<ParseError>) {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().map(|&pair| unit(pair))) {
        match character {
            Ok(character) => text.push(character),
            Err(_) => {
                return stop_after(text, "the UTF-16 text has half a character here".into(), SAVE_AS_UTF8);
            }
        }
    }
    if !odd_byte.is_empty() {
        return stop_after(text, "the UTF-16 text breaks off inside a character".into(), SAVE_AS_UTF8);
    }
    (text, None)
}

fn stop_after(text: String, message: String, help: &str) -> (String, Option<ParseError>) {
    let error = ParseError::new(text.len()..text.len(), message, help);
    (text, Some(error))
}

pub(crate) fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}
