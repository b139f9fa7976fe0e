//! The inside of a JSON string.

/// How many bytes come before a quotation mark, a backslash or a control character. Eight are tested at once.
pub(super) fn plain_length(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 0xff;
    let (words, rest) = bytes.as_chunks::<8>();
    let mut length = 0;
    for word in words {
        let word = u64::from_le_bytes(*word);
        // Sets the top bit of each byte that is below `limit`. Only the lowest such bit is exact, and only it is used.
        let below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word;
        let stops = (below(word, 0x20) | below(word ^ (ONES * 0x22), 1) | below(word ^ (ONES * 0x5c), 1))
            & (ONES << 7);
        if stops != 0 {
            return length + stops.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    length + rest.iter().take_while(|byte| !matches!(byte, 0..0x20 | b'"' | b'\\')).count()
}

/// The character that the escape at the start stands for, and the escape's length.
pub(super) fn escape(bytes: &[u8], mends_surrogates: bool) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let digits = bytes.get(at..at + 6)?.strip_prefix(b"\\u")?;
        digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))
    };
    let character = match bytes.get(1)? {
        b'n' => '\n',
        b't' => '\t',
        b'r' => '\r',
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        &same @ (b'"' | b'\\' | b'/') => char::from(same),
        _ => {
            let decoded = char::decode_utf16([unit(0)?, unit(6).unwrap_or(0)]).next()?.ok();
            let character = match decoded {
                Some(character) => character,
                None if mends_surrogates => char::REPLACEMENT_CHARACTER,
                None => return None,
            };
            return Some((character, 6 * character.len_utf16()));
        }
    };
    Some((character, 2))
}
