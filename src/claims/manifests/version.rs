//! Versions and ranges of them, as manifests and people write them: `1.2.3`, `^1.2`, `>=1.2,<2`, `18+`, `4.x`.

/// Its numbers, without a suffix such as `-beta.1`. There is at least one.
#[derive(Clone)]
pub(in crate::claims) struct Version(Vec<u64>);

/// Major, minor and patch, and one more that some have. Those that are not written are 0.
type Point = [u64; 4];

impl Version {
    pub(in crate::claims) fn parse(text: &str) -> Option<Self> {
        let mut numbers = Vec::new();
        for part in text.trim_start_matches(['v', 'V', '=']).split('.').take(Point::default().len()) {
            let digits = part.split(|mark: char| !mark.is_ascii_digit()).next()?;
            let Ok(number) = digits.parse() else { break };
            numbers.push(number);
            if digits.len() < part.len() {
                break;
            }
        }
        if numbers.is_empty() { None } else { Some(Self(numbers)) }
    }

    fn point(&self) -> Point {
        std::array::from_fn(|at| self.0.get(at).copied().unwrap_or(0))
    }

    /// The first version that differs in one of so many leading numbers.
    fn next(&self, length: usize) -> Point {
        let length = length.clamp(1, self.0.len());
        let mut point = Self(self.0[..length].to_vec()).point();
        point[length - 1] = point[length - 1].saturating_add(1);
        point
    }
}

/// The versions from `least` up to `end`, which is not among them.
#[derive(Clone, Copy)]
pub(in crate::claims) struct VersionRange {
    least: Point,
    end: Point,
}

impl VersionRange {
    const ANY: Self = Self { least: [0; 4], end: [u64::MAX; 4] };

    /// Each alternative of a requirement such as `^17 || ^18`. One that gives no version, such as `*`, allows any.
    pub(in crate::claims) fn alternatives(requirement: &str) -> Vec<Self> {
        let alternatives = requirement.split('|').filter(|part| !part.is_empty() || requirement.is_empty());
        alternatives.map(|text| Self::parse(text).unwrap_or(Self::ANY)).collect()
    }

    /// A version with no operator stands for all that start with its numbers.
    pub(in crate::claims) fn parse(text: &str) -> Option<Self> {
        let mut range = Self::ANY;
        let mut rest = text.trim();
        while !rest.is_empty() {
            let operand = rest.trim_start_matches(['<', '>', '=', '^', '~', '!', '≥', '-', ' ']);
            let operator = rest[..rest.len() - operand.len()].trim();
            let (written, after) = operand.split_once([' ', ',']).unwrap_or((operand, ""));
            rest = after.trim_start_matches([' ', ',']);
            let version = Version::parse(written)?;
            let length = version.0.len();
            let (least, end) = match operator {
                ">=" | ">" | "≥" => (version.point(), range.end),
                "<" => (range.least, version.point()),
                "<=" | "-" => (range.least, version.next(length)),
                "!=" => (range.least, range.end),
                "^" => {
                    let zeros = version.0.iter().take_while(|&&number| number == 0).count();
                    (version.point(), version.next(zeros + 1))
                }
                "~" => (version.point(), version.next(2)),
                "~=" | "~>" => (version.point(), version.next(length - 1)),
                _ if written.ends_with('+') => (version.point(), range.end),
                _ => (version.point(), version.next(length)),
            };
            range = Self { least, end };
        }
        Some(range)
    }

    pub(in crate::claims) fn contains(&self, version: &Version) -> bool {
        (self.least..self.end).contains(&version.point())
    }

    /// Whether it has the least version of another range, which is the one that a manifest names.
    pub(in crate::claims) fn contains_least_of(&self, other: &Self) -> bool {
        other.least != Self::ANY.least && (self.least..self.end).contains(&other.least)
    }

    pub(in crate::claims) fn overlaps(&self, other: &Self) -> bool {
        self.least < other.end && other.least < self.end
    }

    /// Whether it is a minimum, such as `3.8+`, of an earlier major or minor version than the other's.
    pub(in crate::claims) fn is_lower_minimum_than(&self, other: &Self) -> bool {
        let numbers = if self.least[1] == 0 { 1 } else { 2 };
        self.end == Self::ANY.end && self.least[..numbers] < other.least[..numbers]
    }
}
