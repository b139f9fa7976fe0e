//! Tells that a file lacks a text without going through the file: a Bloom filter of every four bytes in a row.

const GRAM_BYTES: usize = 4;
const MIN_BITS: usize = 512;

/// It has one or two bits for each byte of the file. Code repeats itself, so most of them stay clear.
pub(super) struct TextFilter(Box<[u64]>);

/// The hashes of a text that is looked for.
pub(super) struct Grams(Vec<u32>);

impl Grams {
    pub(super) fn of(text: &str) -> Self {
        Self(hashes(text.as_bytes()).collect())
    }
}

impl TextFilter {
    pub(super) fn of(bytes: &[u8]) -> Self {
        let mut filter = Self(vec![0; bytes.len().max(MIN_BITS).next_power_of_two() / 64].into());
        for hash in hashes(bytes) {
            let (word, bit) = filter.place_of(hash);
            filter.0[word] |= bit;
        }
        filter
    }

    /// It is never false for a text that the file has.
    pub(super) fn may_have(&self, text: &Grams) -> bool {
        text.0.iter().map(|&hash| self.place_of(hash)).all(|(word, bit)| self.0[word] & bit != 0)
    }

    fn place_of(&self, hash: u32) -> (usize, u64) {
        ((hash / 64) as usize & (self.0.len() - 1), 1 << (hash % 64))
    }
}

fn hashes(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.windows(GRAM_BYTES).filter_map(<[u8]>::first_chunk).map(|gram| {
        // Fibonacci hashing: the upper half of the product depends on every byte.
        (u64::from(u32::from_le_bytes(*gram)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_admits_every_part_of_the_text_and_few_others() {
        let text: String = (0..40).map(|number| format!("const limit{number} = {number};\n")).collect();
        let filter = TextFilter::of(text.as_bytes());
        for start in 0..text.len() {
            for end in start..text.len().min(start + 12) {
                assert!(filter.may_have(&Grams::of(&text[start..end])));
            }
        }
        let admitted = (0..1000).filter(|number| filter.may_have(&Grams::of(&format!("absent{number}"))));
        assert!(admitted.count() < 10);
    }
}
