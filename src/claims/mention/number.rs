//! A number as prose writes it: `180`, `1,200`, `~5k`, `50+`, `90-110`, "six".

#[derive(Clone, Copy)]
pub(in crate::claims) struct Number {
    pub low: f64,
    /// The same as `low`, unless it is a range or a bound.
    pub high: f64,
    pub is_approximate: bool,
}

impl Number {
    pub(in crate::claims) fn is_exact(self) -> bool {
        self.low == self.high && !self.is_approximate
    }

    /// Whether it is right for a real count. An approximate one may be off by 15%, or by `least_slack`.
    pub(in crate::claims) fn admits(self, actual: usize, least_slack: f64) -> bool {
        let actual = actual as f64;
        let slack = |stated: f64| {
            if self.is_approximate { (0.15 * stated.max(actual)).max(least_slack) } else { 0.0 }
        };
        self.low - slack(self.low) <= actual && actual <= self.high + slack(self.high)
    }

    pub(super) fn spelt(word: &str) -> Option<Self> {
        const WORDS: &[&str] = &[
            "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
            "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
            "twenty",
        ];
        let value = WORDS.iter().position(|spelt| spelt.eq_ignore_ascii_case(word))? as f64;
        Some(Self { low: value, high: value, is_approximate: false })
    }

    pub(in crate::claims) fn parse(text: &str) -> Option<Self> {
        let bare = text.trim_start_matches(['~', '≈', '\\']).trim_end_matches("ish").trim_end_matches('-');
        let is_approximate = bare.len() < text.len() || bare.trim_end_matches('+').ends_with(['k', 'K']);
        let (low, high) = if let Some(least) = bare.strip_suffix('+').or(bare.strip_prefix('>')) {
            (value_of(least)?, f64::INFINITY)
        } else if let Some(most) = bare.strip_prefix('<') {
            (0.0, value_of(most)?)
        } else if let Some((low, high)) = bare.split_once(['-', '–']) {
            Some((numeral(low)?, numeral(high)?)).filter(|(low, high)| low < high)?
        } else {
            (value_of(bare)?, value_of(bare)?)
        };
        Some(Self { low, high, is_approximate })
    }
}

fn value_of(text: &str) -> Option<f64> {
    numeral(text).or_else(|| Some(Number::spelt(text)?.low))
}

fn numeral(text: &str) -> Option<f64> {
    let (digits, scale) = text.strip_suffix(['k', 'K']).map_or((text, 1.0), |digits| (digits, 1000.0));
    if !digits.starts_with(|first: char| first.is_ascii_digit())
        || !digits.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b',' | b'.'))
    {
        return None;
    }
    // `3,9` is two numbers.
    let whole_part = digits.split('.').next()?;
    if whole_part.split(',').skip(1).any(|group| group.len() != 3) {
        return None;
    }
    Some(digits.replace(',', "").parse::<f64>().ok()? * scale)
}
