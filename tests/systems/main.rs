//! Systems of machines, through the public interface.

mod differential;
mod random;
mod reference;
mod replay;
mod support;
