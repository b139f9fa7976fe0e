//! Keeps code out of the module that the page loads first, which must be small.
//!
//! Where a part is left out, that module traps, so no report can come of half the work. The page then fetches the
//! whole module, and asks again.

/// Call this where a part starts that the page can wait for. In every other build it does nothing.
/// The compiler drops what follows, but not past an `await`, where a future can resume.
#[inline(always)]
pub(crate) fn needs_whole_module() {
    if cfg!(first_load) {
        trap();
    }
}

/// The same for a future, whose code is dropped with it.
#[cfg(feature = "fsm")]
pub(crate) fn in_whole_module<T>(future: impl Future<Output = T>) -> impl Future<Output = T> {
    #[cfg(first_load)]
    let future = {
        drop(future);
        async { trap() }
    };
    future
}

/// Unlike a panic, it prints nothing.
fn trap() -> ! {
    std::process::abort()
}
