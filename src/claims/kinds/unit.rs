//! The unit after a number. Prose may give a constant in another unit of the same kind: 5 seconds for `5000`.

const TIMES: &[f64] = &[1e-9, 1e-6, 1e-3, 1.0, 60.0, 3600.0, 86_400.0];
const DECIMAL_SIZES: &[f64] = &[1.0, 1e3, 1e6, 1e9];
const BINARY_SIZES: &[f64] = &[1.0, 1024.0, 1_048_576.0, 1_073_741_824.0];

/// For each way to read it: its own size, and those of the units that the constant may be in.
#[derive(Clone, Copy)]
pub(super) struct Unit([(f64, &'static [f64]); 2]);

impl Unit {
    pub(super) fn named(word: &str) -> Option<Self> {
        let time = |at: usize| Self([(TIMES[at], TIMES); 2]);
        let size = |at: usize| Self([(DECIMAL_SIZES[at], DECIMAL_SIZES), (BINARY_SIZES[at], BINARY_SIZES)]);
        let factor = |factor: f64| Self([(factor, &[1.0]); 2]);
        Some(match word {
            "ms" | "milliseconds" => time(2),
            "s" | "sec" | "secs" | "second" | "seconds" => time(3),
            "min" | "minute" | "minutes" => time(4),
            "h" | "hour" | "hours" => time(5),
            "day" | "days" => time(6),
            "k" | "kb" | "kib" => size(1),
            "mb" | "mib" => size(2),
            "gb" | "gib" => size(3),
            "%" | "percent" => factor(0.01),
            "thousand" => factor(1e3),
            "million" => factor(1e6),
            _ => return None,
        })
    }

    /// Whether so many of this unit can be the constant.
    pub(super) fn may_be(self, given: f64, constant: f64) -> bool {
        let is_near = |converted: f64| (converted - constant).abs() <= constant.abs() * 1e-9;
        self.0.iter().any(|(own, others)| others.iter().any(|other| is_near(given * own / other)))
    }
}
