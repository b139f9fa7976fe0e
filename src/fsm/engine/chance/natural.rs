//! Natural numbers of any size, with the few operations that exact chances need. A library for them would not fit in
//! the page's first load.

use std::cmp::Ordering;

/// The digits in base 2^32, the lowest first, with no zero at the end.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Natural(Vec<u32>);

impl From<u64> for Natural {
    fn from(number: u64) -> Self {
        let mut natural = Self(vec![number as u32, (number >> 32) as u32]);
        natural.trim();
        natural
    }
}

impl Ord for Natural {
    fn cmp(&self, other: &Self) -> Ordering {
        self.limbs().cmp(&other.limbs()).then_with(|| self.0.iter().rev().cmp(other.0.iter().rev()))
    }
}

impl PartialOrd for Natural {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Natural {
    pub(super) fn limbs(&self) -> usize {
        self.0.len()
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.0.resize(self.limbs().max(other.limbs()) + 1, 0);
        let mut carry = 0;
        for (position, limb) in self.0.iter_mut().enumerate() {
            carry += u64::from(*limb) + other.limb(position);
            *limb = carry as u32;
            carry >>= 32;
        }
        self.trim();
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        let mut product = Self(vec![0; self.limbs() + other.limbs()]);
        for (shift, &factor) in self.0.iter().enumerate() {
            let mut carry = 0;
            for (position, limb) in product.0[shift..=shift + other.limbs()].iter_mut().enumerate() {
                carry += u64::from(*limb) + u64::from(factor) * other.limb(position);
                *limb = carry as u32;
                carry >>= 32;
            }
        }
        product.trim();
        product
    }

    pub(super) fn times_power_of_ten(&self, exponent: i32) -> Self {
        (0..exponent).fold(self.clone(), |product, _| product.times(&Self::from(10)))
    }

    /// Long division, one bit at a time. The remainder is dropped.
    pub(super) fn divided_by(&self, divisor: &Self) -> Self {
        let (mut quotient, mut rest) = (Self(vec![0; self.limbs()]), Self::default());
        for bit in (0..32 * self.limbs()).rev() {
            rest.append_bit((self.0[bit / 32] >> (bit % 32)) & 1);
            if rest >= *divisor {
                rest.subtract(divisor);
                quotient.0[bit / 32] |= 1 << (bit % 32);
            }
        }
        quotient.trim();
        quotient
    }

    /// The greatest common divisor, by the binary algorithm.
    pub(super) fn gcd(mut one: Self, mut other: Self) -> Self {
        let mut common_twos = 0;
        while one.limbs() > 0 && other.limbs() > 0 {
            match (one.0[0] % 2, other.0[0] % 2) {
                (0, 0) => {
                    one.halve();
                    other.halve();
                    common_twos += 1;
                }
                (0, _) => one.halve(),
                (_, 0) => other.halve(),
                _ if one > other => one.subtract(&other),
                _ => other.subtract(&one),
            }
        }
        one.add(&other);
        for _ in 0..common_twos {
            one.append_bit(0);
        }
        one
    }

    /// This divided by a number that is no smaller, to within a few roundings.
    pub(super) fn ratio_to(&self, whole: &Self) -> f64 {
        const BASE: f64 = (1u64 << 32) as f64;
        // The three highest limbs have more bits than the result.
        let leading = |number: &Self| {
            let top = number.0.iter().rev().chain(&[0; 3]).take(3);
            top.fold(0.0, |sum, &limb| sum * BASE + f64::from(limb))
        };
        (self.limbs()..whole.limbs()).fold(leading(self) / leading(whole), |ratio, _| ratio / BASE)
    }

    fn limb(&self, position: usize) -> u64 {
        self.0.get(position).map_or(0, |&limb| limb.into())
    }

    fn trim(&mut self) {
        while self.0.last() == Some(&0) {
            self.0.pop();
        }
    }

    /// `other` must be no greater.
    fn subtract(&mut self, other: &Self) {
        let mut carry = 0;
        for (position, limb) in self.0.iter_mut().enumerate() {
            carry += i64::from(*limb) - other.limb(position) as i64;
            *limb = carry as u32;
            carry >>= 32;
        }
        self.trim();
    }

    /// Doubles it, and adds 0 or 1.
    fn append_bit(&mut self, mut bit: u32) {
        for limb in &mut self.0 {
            (*limb, bit) = ((*limb << 1) | bit, *limb >> 31);
        }
        if bit == 1 {
            self.0.push(1);
        }
    }

    fn halve(&mut self) {
        let mut bit = 0;
        for limb in self.0.iter_mut().rev() {
            (*limb, bit) = ((*limb >> 1) | (bit << 31), *limb & 1);
        }
        self.trim();
    }
}
