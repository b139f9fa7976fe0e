//! Keeps code out of the module that the page loads first, which must be small.

/// Call this where a part starts that the page can wait for. In every other build it does nothing.
///
/// In the first module it is a trap, so the compiler drops all that follows, and no report can come of half the work.
/// The page then fetches the whole module, and asks again.
#[inline(always)]
pub(crate) fn needs_whole_module() {
    if cfg!(first_load) {
        std::process::abort();
    }
}
