//! Costs, which are added up as the decimals that the author wrote: 0.1 and 0.2 make exactly 0.3.

use std::fmt;

/// A number that is not negative, in units of 10^-[`Cost::DECIMALS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::fsm) struct Cost(u128);

impl Cost {
    pub(in crate::fsm) const DECIMALS: u32 = 20;
    /// The largest cost or budget of a model. Sums go on for a good way beyond it.
    pub(in crate::fsm) const MAX_WRITTEN: u64 = (1 << 53) - 1;
    pub(in crate::fsm) const ZERO: Self = Self(0);
    pub(in crate::fsm) const ONE: Self = Self(10u128.pow(Self::DECIMALS));

    pub(in crate::fsm) fn whole(number: u64) -> Self {
        Self(Self::ONE.0.saturating_mul(number.into()))
    }

    /// `None` if the number is negative, too large, or has too many decimals.
    pub(in crate::fsm) fn of(number: f64) -> Option<Self> {
        if !(0.0..=Self::MAX_WRITTEN as f64).contains(&number) {
            return None;
        }
        let (digits, exponent) = decimal(number);
        let zeros = u32::try_from(exponent + Self::DECIMALS as i32).ok()?;
        Some(Self(u128::from(digits) * 10u128.pow(zeros)))
    }

    /// A sum that is too large to hold stays above every budget.
    pub(in crate::fsm) fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    pub(in crate::fsm) fn to_json(self) -> serde_json::Value {
        serde_json::from_str(&self.to_string()).unwrap_or_default()
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (whole, fraction) = (self.0 / Self::ONE.0, self.0 % Self::ONE.0);
        let text = format!("{whole}.{fraction:0width$}", width = Self::DECIMALS as usize);
        out.write_str(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// The shortest decimal that reads as this number, which is not negative: its digits, and their power of ten.
pub(in crate::fsm) fn decimal(number: f64) -> (u64, i32) {
    let mut buffer = ryu_js::Buffer::new();
    let text = buffer.format(number);
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    let significant = digits.trim_end_matches('0');
    let zeros = (digits.len() - significant.len()) as i32;
    (significant.parse().unwrap_or(0), exponent.parse().unwrap_or(0) + zeros - fraction.len() as i32)
}
