//! The real binary on whole repositories, with the real git.

mod baseline;
mod changes;
mod fixes;
mod init;
mod output;
mod own_commit;
mod selection;
mod support;
