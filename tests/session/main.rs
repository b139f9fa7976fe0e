//! Answers against session logs, through the core's one entry. Each test runs on a log of Claude Code and on one of Codex.

mod commands;
mod commits;
mod counts;
mod files;
mod outputs;
mod reasons;
mod report;
mod runs;
mod scripts;
mod support;
mod wording;
