//! The arguments that limit a check to some files, packages or tests.

/// Their value chooses tests or packages.
const SELECTING: &[&str] = &[
    "-k",
    "-m",
    "-t",
    "-g",
    "-e",
    "-p",
    "-run",
    "--grep",
    "--filter",
    "--package",
    "--test",
    "--bin",
    "--example",
    "--testNamePattern",
    "--testPathPattern",
    "--testPathPatterns",
    "--test-name-pattern",
    "--project",
    "--spec",
];
/// They choose tests with no value.
const CHOOSING_SWITCHES: &[&str] = &["--lf", "--last-failed", "--doc", "--onlyChanged", "--changed"];
/// Their value is no file or test.
const WITH_OTHER_VALUE: &[&str] = &[
    "-c", "-j", "-n", "-o", "-D", "-W", "-A", "-count", "-timeout", "-tags", "--config", "--reporter",
    "--timeout", "--tb", "--features", "--manifest-path", "--target", "--target-dir", "--workers",
    "--maxWorkers", "--format", "--import", "--require", "--max-warnings", "--test-threads", "--profile",
    "--pretty", "--cov", "--color", "--env-file", "--configuration", "--logger", "--verbosity",
    "--framework", "--outfile",
];
/// Each of these alone stands for everything.
const EVERYTHING: &[&str] =
    &[".", "./...", "run", "discover", "test", "tests", "spec", "src", "false", "true"];

/// `name` is the tool's, with its verb if it has one.
pub(super) fn selection_of(arguments: &[String], name: &str) -> Vec<String> {
    let verb = name.split_once(' ').map(|(_, verb)| verb);
    let mut selection = Vec::new();
    let mut words = arguments.iter().map(String::as_str);
    while let Some(word) = words.next() {
        let (option, joined_value) =
            word.split_once('=').map_or((word, None), |(option, value)| (option, Some(value)));
        let is_switch_of_node = name == "node" && word == "--test";
        // For pytest and tsc, `-p` names a plugin and the settings.
        let is_other = WITH_OTHER_VALUE.contains(&option) || (option == "-p" && !name.starts_with("cargo"));
        if is_other {
            _ = joined_value.or_else(|| words.next());
        } else if SELECTING.contains(&option) && !is_switch_of_node {
            selection.extend(joined_value.or_else(|| words.next()).map(str::to_owned));
        } else if CHOOSING_SWITCHES.contains(&word) || is_file_or_filter(word, verb) {
            selection.push(word.to_owned());
        }
    }
    selection
}

fn is_file_or_filter(word: &str, verb: Option<&str>) -> bool {
    !word.starts_with(['-', '+']) && Some(word) != verb && !is_everything(word)
}

fn is_everything(word: &str) -> bool {
    let folder = word.trim_end_matches('/');
    let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
    EVERYTHING.contains(&folder)
        || EVERYTHING.contains(&folder.trim_start_matches("./"))
        || word.contains('*')
        || is_number
        || word.ends_with(".sln")
}
