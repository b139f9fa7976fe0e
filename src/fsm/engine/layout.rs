//! Where the state and each variable lie in the words of a packed configuration.

use super::ranges::ValueRange;
use crate::fsm::guard::Interval;
use crate::fsm::model::StateId;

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
}

pub(super) struct Layout {
    /// Always the lowest bits of the first word.
    pub state: Field,
    pub variables: Vec<Field>,
    /// How many words a configuration takes.
    pub width: usize,
    /// How many bits of the last word are in use.
    pub bits_in_last_word: u32,
}

impl Layout {
    pub(super) fn new(state_count: usize, ranges: &[ValueRange]) -> Self {
        let (mut word, mut used) = (0, 0);
        let mut place = |range: Interval| {
            let bits = u64::BITS - range.high.abs_diff(range.low).leading_zeros();
            if used + bits > BITS_PER_WORD {
                (word, used) = (word + 1, 0);
            }
            used += bits;
            Field { word, shift: used - bits, mask: ((1 << bits) - 1) << (used - bits), range }
        };
        let state = place(Interval { low: 0, high: state_count as i64 - 1 });
        let variables = ranges.iter().map(|range| place(range.stored)).collect();
        Self { state, variables, width: word + 1, bits_in_last_word: used }
    }

    #[inline]
    pub(super) fn state_of(&self, packed: &[u64]) -> StateId {
        (packed[0] & self.state.mask) as StateId
    }

    pub(super) fn pack(&self, state: StateId, values: &[i64]) -> Vec<u64> {
        let mut packed = vec![0; self.width];
        packed[0] = state as u64;
        for (field, &value) in self.variables.iter().zip(values) {
            packed[field.word] |= field.encode(value);
        }
        packed
    }
}
