//! What the checks of one run learn about the project, kept so that no thread has to learn it again.

/// A handle that can be sent to other threads. It is right only for as long as the files stay the same.
#[derive(Clone, Default)]
#[doc(hidden)]
pub struct ProjectCache {}
