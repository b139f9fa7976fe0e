//! Whether an endpoint has a path, once the prefixes that it is mounted below are put before its own.

use super::registration::{Mounted, Registration, Role, Segment};
use crate::util::identifier::letters_and_digits;
use crate::workspace::split;

/// Many files and routers have these names, so they do not tell which is mounted.
pub(super) const COMMON_NAMES: &[&str] = &[
    "index", "mod", "init", "urls", "routes", "route", "router", "views", "app", "bp", "blueprint", "r",
    "handler", "new", "js", "ts",
];
/// Routers can mount each other in a circle.
const MAX_MOUNTS_FOLLOWED: usize = 50;

/// How well an endpoint fits a path, from the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    None,
    /// Its path is the end of the claimed one, and nothing was seen to mount it below the first so many parts.
    BelowUnknownPrefix(usize),
    /// It would serve the path through a wildcard or a parameter, or the claim leaves out its prefix.
    Possible,
    Exact,
}

pub(super) fn fit(endpoint: &Registration, claimed: &[Segment], mounts: &[&Registration]) -> Fit {
    let own = &endpoint.segments[..];
    let has_literal = |segments: &[Segment]| segments.iter().any(|segment| segment.literal().is_some());
    if let Some((Segment::Wildcard, fixed)) = own.split_last() {
        let is_above =
            has_literal(fixed) && claimed.windows(fixed.len()).any(|part| compare(fixed, part) > Fit::None);
        return if is_above { Fit::Possible } else { Fit::None };
    }
    if own.len() > claimed.len() {
        let end = &own[own.len() - claimed.len()..];
        return if has_literal(end) && compare(end, claimed) == Fit::Exact {
            Fit::Possible
        } else {
            Fit::None
        };
    }
    let mut best = Fit::None;
    // Each with the start of the claimed path that it must end, and how well the rest has fitted.
    let mut pending = vec![(endpoint, claimed, Fit::Exact)];
    for _ in 0..MAX_MOUNTS_FOLLOWED {
        let Some((registration, wanted, so_far)) = pending.pop() else { break };
        let length = registration.segments.len().min(wanted.len());
        let (above, end) = wanted.split_at(wanted.len() - length);
        let left_out = registration.segments.len() - length;
        let so_far = so_far.min(compare(&registration.segments[left_out..], end));
        if so_far == Fit::None {
            continue;
        }
        let is_distinctive = has_literal(own) || !std::ptr::eq(registration, endpoint) && has_literal(end);
        if left_out > 0 {
            best = best.max(if is_distinctive { Fit::Possible } else { Fit::None });
            continue;
        }
        let waiting = pending.len();
        pending.extend(
            mounts.iter().filter(|mount| holds(mount, registration)).map(|mount| (*mount, above, so_far)),
        );
        if pending.len() > waiting {
            continue;
        }
        let is_named_in_path = || {
            above
                .iter()
                .filter_map(Segment::literal)
                .any(|part| letters_and_digits(&registration.file).contains(&letters_and_digits(part)))
        };
        if above.is_empty() && (is_distinctive || so_far == Fit::Exact) {
            best = best.max(so_far);
        } else if !above.is_empty() && (is_distinctive || is_named_in_path()) {
            best = best.max(Fit::BelowUnknownPrefix(above.len()));
        }
    }
    best
}

/// For two lists of the same length.
fn compare(declared: &[Segment], claimed: &[Segment]) -> Fit {
    let fit_of_part = |(declared, claimed): (&Segment, &Segment)| match (declared, claimed) {
        _ if declared == claimed => Fit::Exact,
        // `/orders/42` gives a value for the parameter, and `/orders/export` may be meant as a route of its own.
        (Segment::Parameter, Segment::Literal(value)) if value.starts_with(char::is_numeric) => Fit::Exact,
        (Segment::Literal(one), Segment::Literal(other)) if !one.eq_ignore_ascii_case(other) => Fit::None,
        (Segment::Literal(_), Segment::Parameter) => Fit::None,
        _ => Fit::Possible,
    };
    declared.iter().zip(claimed).map(fit_of_part).min().unwrap_or(Fit::Exact)
}

fn holds(mount: &Registration, registration: &Registration) -> bool {
    let names = match &mount.role {
        Role::Mount(Mounted::Named(names)) if !std::ptr::eq(mount, registration) => names,
        Role::Mount(Mounted::Everything) => return matches!(registration.role, Role::Endpoint(_)),
        _ => return false,
    };
    let mut holders = registration.holders.iter().filter(|holder| names.contains(holder));
    if mount.file == registration.file {
        return holders.any(|holder| !mount.holders.contains(holder));
    }
    let module = module_name(&registration.file);
    // `orders_router` is that of the module `orders`.
    let is_named_after_module = |name: &String| {
        name.strip_prefix(&module).is_some_and(|rest| rest.is_empty() || COMMON_NAMES.contains(&rest))
    };
    holders.any(|holder| !COMMON_NAMES.contains(&&**holder)) || names.iter().any(is_named_after_module)
}

/// What tells a file or an imported module from others: `orders` for `orders.routes.ts` and for `orders/urls.py`.
pub(super) fn module_name(path: &str) -> String {
    let (folder, name) = split(path);
    let stem = letters_and_digits(name.split('.').next().unwrap_or(name));
    // In Python, `index` is a module like any other.
    let is_common = COMMON_NAMES.contains(&&*stem) && name != "index.py";
    if is_common && split(folder).1.contains(char::is_alphabetic) {
        letters_and_digits(split(folder).1)
    } else {
        stem
    }
}
