//! Where each variable lies in the words of a packed configuration.

use super::ranges::ValueRange;
use crate::fsm::expression::Values;
use crate::fsm::guard::Interval;
use crate::fsm::model::VariableId;

/// The top bit of a word stays clear, so that a table can use a full word to mean "empty".
const BITS_PER_WORD: u32 = 63;

/// Some bits of one word. They hold the value less `range.low`.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub word: usize,
    pub shift: u32,
    /// The bits, in place.
    pub mask: u64,
    pub range: Interval,
}

impl Field {
    #[inline]
    pub(super) fn read(&self, packed: &[u64]) -> i64 {
        ((packed[self.word] & self.mask) >> self.shift) as i64 + self.range.low
    }

    /// A value of the range, in place.
    #[inline]
    pub(super) fn encode(&self, value: i64) -> u64 {
        ((value - self.range.low) as u64) << self.shift
    }

    #[inline]
    pub(super) fn write(&self, packed: &mut [u64], value: i64) {
        debug_assert!(self.range.contains(value), "a field has room for every value that a step can leave");
        packed[self.word] = packed[self.word] & !self.mask | self.encode(value);
    }
}

/// A packed configuration, with what it takes to read it.
#[derive(Clone, Copy)]
pub(in crate::fsm) struct Packed<'a> {
    pub(super) layout: &'a Layout,
    pub(super) words: &'a [u64],
}

impl Values for Packed<'_> {
    /// The value as stored, which for a folded counter may stand for all those beyond it.
    #[inline]
    fn value_of(&self, variable: VariableId) -> i64 {
        self.layout.variables[variable].read(self.words)
    }
}

pub(super) struct Layout {
    /// The first is the first machine's state, in the lowest bits of the first word.
    pub variables: Vec<Field>,
    /// How many words a configuration takes.
    pub width: usize,
    /// How many bits of the last word are in use.
    pub bits_in_last_word: u32,
}

impl Layout {
    pub(super) fn new(ranges: &[ValueRange]) -> Self {
        let (mut word, mut used) = (0, 0);
        let mut place = |range: Interval| {
            let bits = u64::BITS - range.high.abs_diff(range.low).leading_zeros();
            if used + bits > BITS_PER_WORD {
                (word, used) = (word + 1, 0);
            }
            used += bits;
            Field { word, shift: used - bits, mask: ((1 << bits) - 1) << (used - bits), range }
        };

        let variables = ranges.iter().map(|range| place(range.stored)).collect();
        Self { variables, width: word + 1, bits_in_last_word: used }
    }

    pub(super) fn pack(&self, values: &[i64]) -> Vec<u64> {
        let mut packed = vec![0; self.width];
        for (field, &value) in self.variables.iter().zip(values) {
            field.write(&mut packed, value);
        }
        packed
    }
}
