//! One reader for each test runner.
//!
//! A reader goes through the lines with cheap checks of how each starts. It takes a line for a summary only if the
//! whole line has the runner's form, and it needs no other line for that, since `grep` may have left only the one.

mod bun;
mod cargo;
mod ctest;
mod dart;
mod deno;
mod dotnet;
mod exunit;
mod go;
mod gradle;
mod jest;
mod junit;
mod maven;
mod minitest;
mod mocha;
mod node;
mod phpunit;
mod playwright;
mod pytest;
mod rspec;
mod swift;
mod tap;
mod unittest;
mod vitest;

use super::collector::Collector;
use super::lines::Line;

pub(super) const READERS: &[fn(&[Line<'_>], &mut Collector)] = &[
    bun::read,
    cargo::read,
    ctest::read,
    dart::read,
    deno::read,
    dotnet::read,
    exunit::read,
    go::read,
    gradle::read,
    jest::read,
    junit::read,
    maven::read,
    minitest::read,
    mocha::read,
    node::read,
    phpunit::read,
    playwright::read,
    pytest::read,
    rspec::read,
    swift::read,
    tap::read,
    unittest::read,
    vitest::read,
];
