//! The classes of characters that the rules for quotes are written in.

use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

pub(super) fn is_letter(character: char) -> bool {
    character.general_category_group() == GeneralCategoryGroup::Letter
}

pub(super) fn is_mark(character: char) -> bool {
    !character.is_ascii() && character.general_category_group() == GeneralCategoryGroup::Mark
}

pub(super) fn is_dash(character: char) -> bool {
    character.general_category() == GeneralCategory::DashPunctuation
}

pub(super) fn is_invisible(character: char) -> bool {
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator};
    matches!(character.general_category(), Control | Format | LineSeparator | ParagraphSeparator)
        || matches!(character, '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

pub(super) fn is_latin_or_number(character: char) -> bool {
    let in_latin_block = matches!(character as u32,
        0x41..=0xb4 | 0xba..=0x2b8 | 0x1d00..=0x1dbf | 0x1e00..=0x1eff | 0x212a..=0x212b | 0x2c60..=0x2c7f
        | 0xa722..=0xa7ff | 0xab30..=0xab64 | 0xfb00..=0xfb06 | 0xff21..=0xff5a);
    character.is_numeric() || (in_latin_block && character.is_alphabetic())
}

/// Whether it can be part of a word in a script that puts spaces between words. Kana and kanji cannot.
pub(super) fn is_word_character(character: char) -> bool {
    let in_greek_or_cyrillic_block =
        matches!(character as u32, 0x370..=0x52f | 0x1c80..=0x1c8f | 0x1f00..=0x1fff | 0xa640..=0xa69f);
    is_latin_or_number(character)
        || (in_greek_or_cyrillic_block && character.is_alphabetic())
        || character == '_'
        || is_mark(character)
}

/// Whether there are word characters on both sides of an offset.
pub(super) fn splits_word(text: &str, at: usize) -> bool {
    text[..at].ends_with(is_word_character) && text[at..].starts_with(is_word_character)
}
