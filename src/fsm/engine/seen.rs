//! The set of configurations reached.
//!
//! It starts as a small hash table. Once a table would be nearly as large as one bit for every
//! possible configuration, it becomes that bitmap instead.

use super::NodeId;
use super::layout::Layout;
use super::memory::{Limit, Memory};
use super::store::Store;

const EMPTY: u64 = u64::MAX;
const FIRST_TABLE_BITS: u32 = 6;
/// A bitmap is faster than a table, so it is chosen even if it is this many times (as a power of two) larger.
const BITMAP_PREFERENCE_BITS: u32 = 3;
const MAX_BITMAP_BITS: u32 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// One bit for each possible configuration.
    Bitmap,
    /// A hash table of one-word configurations.
    Words,
    /// A hash table of wider ones. A slot has the top half of the hash, and the configuration's node.
    Nodes,
}

pub(super) struct Seen {
    form: Form,
    slots: Vec<u64>,
    /// A hash shifted right by this is a slot.
    shift: u32,
    /// How many bits a configuration has, if it is one word.
    key_bits: Option<u32>,
}

impl Seen {
    pub(super) fn new(layout: &Layout) -> Self {
        let key_bits = (layout.width == 1).then_some(layout.bits_in_last_word);
        let form = if key_bits.is_some() { Form::Words } else { Form::Nodes };
        Self { form, slots: vec![EMPTY; 2], shift: u64::BITS - 1, key_bits }
    }

    /// Makes sure that there is room for more than the `len` it holds, and tells for how many.
    pub(super) fn make_room(&mut self, len: usize, memory: &mut Memory) -> Result<usize, Limit> {
        if self.form == Form::Bitmap {
            return Ok(usize::MAX);
        }
        let comfortable = self.slots.len() / 2;
        if len < comfortable {
            return Ok(comfortable - len);
        }
        match self.grow(memory) {
            Ok(()) => self.make_room(len, memory),
            // A crowded table is slow, but better than giving up.
            Err(limit) => (self.slots.len() / 8 * 7).checked_sub(len).filter(|&room| room > 0).ok_or(limit),
        }
    }

    fn grow(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        let bits = (u64::BITS - self.shift + 1).max(FIRST_TABLE_BITS);
        let bitmap_slots = self
            .key_bits
            .filter(|&key_bits| key_bits <= MAX_BITMAP_BITS.min(bits + 6 + BITMAP_PREFERENCE_BITS))
            .and_then(|key_bits| memory.filled(1 << key_bits.saturating_sub(6), 0).ok());
        let (form, slots) = match bitmap_slots {
            Some(slots) => (Form::Bitmap, slots),
            None => (self.form, memory.filled(1usize.checked_shl(bits).ok_or(Limit::Host)?, EMPTY)?),
        };
        let old = std::mem::replace(self, Self { form, slots, shift: u64::BITS - bits, ..*self });
        // Slots are in the order of their hashes' top bits, so this writes the new table from end to end.
        for &entry in old.slots.iter().filter(|&&entry| entry != EMPTY) {
            match form {
                Form::Bitmap => self.slots[(entry >> 6) as usize] |= 1 << (entry & 63),
                Form::Words | Form::Nodes => {
                    let slot =
                        self.probe(if form == Form::Words { hash_word(entry) } else { entry }, |_| false);
                    self.slots[slot] = entry;
                }
            }
        }
        memory.give_back(old.slots.len() as u64 * 8);
        Ok(())
    }

    /// Adds to the store those that are new. Both must have room for all of them.
    pub(super) fn admit(&mut self, words: &mut [u64], parents: &mut [NodeId], store: &mut Store) {
        let fresh = match self.form {
            Form::Bitmap => admit_to_bitmap(&mut self.slots, words, parents),
            Form::Words => admit_to_table(&mut self.slots, self.shift, words, parents),
            Form::Nodes => return self.admit_wide(words, parents, store),
        };
        store.extend(&words[..fresh], &parents[..fresh]);
    }

    #[inline(never)]
    fn admit_wide(&mut self, words: &[u64], parents: &[NodeId], store: &mut Store) {
        let configurations = words.chunks_exact(words.len() / parents.len());
        let first_slots =
            configurations.clone().map(|packed| self.slots[(hash_words(packed) >> self.shift) as usize]);
        // wasm has no prefetch, but loads whose values are not waited for do the same.
        std::hint::black_box(first_slots.fold(0, |sum, entry| sum ^ entry));
        for (packed, parent) in configurations.zip(parents) {
            let slot = self.slot_of_wide(packed, store);
            if self.slots[slot] == EMPTY {
                self.slots[slot] = hash_words(packed) | store.len() as u64;
                store.extend(packed, &[*parent]);
            }
        }
    }

    /// Where a configuration is in the set, if it is there.
    #[inline]
    pub(super) fn find(&self, packed: &[u64], store: &Store) -> Option<Place> {
        let word = packed[0];
        match self.form {
            Form::Bitmap => {
                let (slot, bit) = ((word >> 6) as usize, 1 << (word & 63));
                let lower = (self.slots[slot] & (bit - 1)).count_ones();
                (self.slots[slot] & bit != 0).then_some(Place::Bit { slot, lower })
            }
            Form::Words => {
                let slot = self.probe(hash_word(word), |entry| entry == word);
                (self.slots[slot] != EMPTY).then_some(Place::Slot(slot))
            }
            Form::Nodes => {
                let entry = self.slots[self.slot_of_wide(packed, store)];
                (entry != EMPTY).then_some(Place::Node(entry as NodeId))
            }
        }
    }

    /// The words of the bitmap, if that is its form.
    pub(super) fn bitmap(&self) -> Option<&[u64]> {
        (self.form == Form::Bitmap).then_some(&self.slots)
    }

    /// How many slots a [`Place::Slot`] can name.
    pub(super) fn word_slots(&self) -> usize {
        if self.form == Form::Words { self.slots.len() } else { 0 }
    }

    fn slot_of_wide(&self, packed: &[u64], store: &Store) -> usize {
        let hash = hash_words(packed);
        self.probe(hash, |entry| entry >> 32 == hash >> 32 && store.get(entry as NodeId).iter().eq(packed))
    }

    #[inline]
    fn probe(&self, hash: u64, is_wanted: impl Fn(u64) -> bool) -> usize {
        probe(&self.slots, (hash >> self.shift) as usize, is_wanted)
    }
}

/// The first slot, from this one on, that is empty or has the entry looked for.
#[inline(always)]
fn probe(slots: &[u64], mut slot: usize, is_wanted: impl Fn(u64) -> bool) -> usize {
    while slots[slot] != EMPTY && !is_wanted(slots[slot]) {
        slot = (slot + 1) & (slots.len() - 1);
    }
    slot
}

/// Most successors are repeats, which a first round drops without writing to the set.
#[inline(never)]
fn admit_to_bitmap(bitmap: &mut [u64], words: &mut [u64], parents: &mut [NodeId]) -> usize {
    let unsure = drop_repeats(words, parents, |word| bitmap[(word >> 6) as usize] >> (word & 63) & 1 == 1);
    keep_if(&mut words[..unsure], parents, |word| {
        let (bits, bit) = (&mut bitmap[(word >> 6) as usize], 1 << (word & 63));
        std::mem::replace(bits, *bits | bit) & bit == 0
    })
}

/// As for the bitmap. The first round also brings the slots for the second into the cache.
#[inline(never)]
fn admit_to_table(slots: &mut [u64], shift: u32, words: &mut [u64], parents: &mut [NodeId]) -> usize {
    let home = |word| (hash_word(word) >> shift) as usize;
    let unsure = drop_repeats(words, parents, |word| slots[home(word)] == word);
    keep_if(&mut words[..unsure], parents, |word| {
        let slot = probe(slots, home(word), |entry| entry == word);
        std::mem::replace(&mut slots[slot], word) == EMPTY
    })
}

pub(super) enum Place {
    /// In a word of the bitmap, above `lower` other set bits.
    Bit {
        slot: usize,
        lower: u32,
    },
    Slot(usize),
    Node(NodeId),
}

/// Like [`keep_if`] for the others, but first asks about 64 at a time. With no store between them whose
/// address depends on an answer, the processor can have many of the loads under way at once.
#[inline(always)]
fn drop_repeats(words: &mut [u64], parents: &mut [NodeId], is_repeat: impl Fn(u64) -> bool) -> usize {
    let mut kept = 0;
    for start in (0..words.len()).step_by(64) {
        let some = &words[start..words.len().min(start + 64)];
        let mut others = 0;
        for &word in some.iter().rev() {
            others = others << 1 | u64::from(!is_repeat(word));
        }
        while others != 0 {
            let index = start + others.trailing_zeros() as usize;
            (words[kept], parents[kept]) = (words[index], parents[index]);
            kept += 1;
            others &= others - 1;
        }
    }
    kept
}

/// Moves to the front those that `keep` accepts, with no branch, and tells how many they are.
#[inline(always)]
fn keep_if(words: &mut [u64], parents: &mut [NodeId], mut keep: impl FnMut(u64) -> bool) -> usize {
    let parents = &mut parents[..words.len()];
    let mut kept = 0;
    for index in 0..words.len() {
        let word = words[index];
        (words[kept], parents[kept]) = (word, parents[index]);
        kept += usize::from(keep(word));
    }
    kept
}

#[inline]
fn hash_word(word: u64) -> u64 {
    let mixed = word.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// The low half is clear, to leave room for a node.
#[inline]
pub(super) fn hash_words(packed: &[u64]) -> u64 {
    packed.iter().fold(0, |hash: u64, &word| hash_word(hash.rotate_left(29) ^ word)) >> 32 << 32
}
