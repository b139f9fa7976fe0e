//! Runs TLC on the TLA+ of a model, and holds its answers against ours. The tests of systems use this file too.

use std::path::{Path, PathBuf};
use std::process::Command;

use groundcheck::fsm::{self, ConvertDetails, ConvertOptions, Details, Target};
use groundcheck::{Finding, Report, Source};

/// TLC's exit codes.
const DEADLOCK: i32 = 11;
const BROKEN_INVARIANT: i32 = 12;
const BROKEN_PROPERTY: i32 = 13;
const FAILED_ASSERTION: i32 = 14;

/// `npm test` cannot install TLC, so `TLA2TOOLS` must name its jar. If not, this says that the test is skipped.
pub(crate) fn is_installed() -> bool {
    let is_installed = std::env::var_os("TLA2TOOLS").is_some();
    if !is_installed {
        eprintln!("skipped: TLA2TOOLS does not name tla2tools.jar");
    }
    is_installed
}

pub(crate) fn convert(name: &str, source: &str) -> Report {
    fsm::convert(&Source::new(name, source), &ConvertOptions::new(Target::Tla))
}

/// A module that is saved as its opening comment says.
struct Module {
    folder: PathBuf,
    name: String,
    text: String,
}

impl Module {
    fn save(text: String, folder: &Path) -> Self {
        let name = text.split(' ').nth(2).unwrap().to_owned();
        assert!(text.contains(&format!("Save it as {name}.tla.")), "{text}");
        std::fs::write(folder.join(format!("{name}.tla")), &text).unwrap();
        // Without this file in the user's home, TLC looks up a host to send statistics to.
        std::fs::create_dir_all(folder.join(".tlaplus")).unwrap();
        std::fs::write(folder.join(".tlaplus/esc.txt"), "NO_STATISTICS\n").unwrap();
        Self { folder: folder.to_owned(), name, text }
    }

    /// The lines of a configuration in the opening comment.
    fn configuration(&self, suffix: &str) -> Vec<&str> {
        let Some((_, rest)) = self.text.split_once(&format!("save this as {}{suffix}.cfg:\n\n", self.name))
        else {
            return Vec::new();
        };
        rest.lines().take_while(|line| !line.is_empty()).map(str::trim).collect()
    }

    /// The id of the invariant that a definition is for, which is in the comment above it.
    fn invariant_of(&self, definition: &str) -> &str {
        let (before, _) = self.text.split_once(&format!("\n{definition} ==")).unwrap();
        let title = before.lines().last().unwrap().trim_start_matches("\\* ");
        title.split(" for ").next().unwrap()
    }

    /// TLC's exit code, and what it prints.
    fn run(&self, configuration: &[&str]) -> (i32, String) {
        std::fs::write(self.folder.join("run.cfg"), configuration.join("\n")).unwrap();
        let scratch = self.folder.join("scratch");
        std::fs::create_dir_all(&scratch).unwrap();
        let output = Command::new("java")
            .args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m", "-Djava.io.tmpdir=scratch"])
            .arg(format!("-Duser.home={}", self.folder.display()))
            .arg("-cp")
            .arg(std::path::absolute(std::env::var_os("TLA2TOOLS").unwrap()).unwrap())
            .args(["tlc2.TLC", "-metadir", "scratch/states", "-config", "run.cfg", &self.name])
            .current_dir(&self.folder)
            .output()
            .unwrap();
        std::fs::remove_dir_all(scratch).unwrap();
        (output.status.code().unwrap(), String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Whether TLC ends with one of these codes. Any other error fails the test.
    fn finds(&self, configuration: &[&str], codes: &[i32]) -> (bool, String) {
        let (code, printed) = self.run(configuration);
        assert!(code == 0 || codes.contains(&code), "exit code {code}: {printed}\n{}", self.text);
        (code != 0, printed)
    }
}

fn is_one_of(finding: &Finding, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| finding.code.starts_with(prefix))
}

/// A step or a condition that has no result, which is more than a variable out of its bounds.
pub(crate) fn is_fault(finding: &Finding) -> bool {
    is_one_of(finding, &["A5_INDEX", "A5_DIVISION"])
        || (is_one_of(finding, &["A5_"]) && finding.evidence.get("channel").is_some())
}

/// Asks TLC all that it can be asked, and gives the answers, such as `deadlock true`.
pub(crate) fn compare(name: &str, source: &str, folder: &Path) -> Vec<String> {
    let (report, converted) =
        (fsm::check(Source::new(name, source), fsm::Options::default()), convert(name, source));
    let text = ConvertDetails::of(&converted).unwrap().text;
    let module =
        Module::save(text.unwrap_or_else(|| panic!("{:?} for {source}", converted.findings)), folder);
    let has = |is_wanted: &dyn Fn(&Finding) -> bool| report.findings.iter().any(is_wanted);
    let mut answers = Vec::new();
    let mut agree = |question: &str, (tlc, printed): (bool, String), ours: bool| {
        assert_eq!(tlc, ours, "{question} of {source}\n{}\n{printed}", module.text);
        answers.push(format!("{question} {ours}"));
    };
    let safety = module.configuration("");
    let search = Vec::from_iter(safety.iter().copied().filter(|line| line.starts_with(['S', 'V'])));
    let whole_search = [&search[..], &["CHECK_DEADLOCK FALSE"]].concat();

    // TLC stops at a fault, so that is all that can be compared.
    if has(&is_fault) {
        if has(&|finding| is_fault(finding) && !finding.message.starts_with("invariant")) {
            let (code, printed) = module.run(&whole_search);
            let has_stopped =
                code == FAILED_ASSERTION || printed.contains("Error: The behavior up to this point is:");
            agree("fault", (has_stopped, printed), true);
        }
        return answers;
    }

    let (has_deadlock, mut printed) = module.finds(&search, &[DEADLOCK]);
    let ours = has(&|finding| is_one_of(finding, &["S2_"]) && finding.path.is_some());
    agree("deadlock", (has_deadlock, printed.clone()), ours);
    let has_history = ["fired", "forbidden", "transaction_"]
        .iter()
        .any(|name| module.text.contains(&format!("\n  {name}")));
    if !has_history {
        if has_deadlock {
            printed = module.finds(&whole_search, &[]).1;
        }
        let count = format!(" {} distinct states found, 0 ", Details::of(&report).unwrap().configurations);
        agree("same size", (printed.replace(',', "").contains(&count.replace(',', "")), printed), true);
    }

    // That a transaction can be closed is not exported, and that finding may hide a farther one that is.
    let is_stranded = |finding: &Finding| finding.message.contains("transaction is open");
    let kinds: [(&str, &str, &[&str]); 3] = [
        ("out of bounds", "INVARIANT InBounds", &["A5_OVERFLOW", "A5_UNDERFLOW"]),
        ("unsafe", "INVARIANT Inv_", &["S7_", "A10_", "A11_"]),
        ("not monotonic", "PROPERTY Monotonic_", &["S8_"]),
    ];
    for (question, start, codes) in kinds {
        let lines = Vec::from_iter(safety.iter().copied().filter(|line| line.starts_with(start)));
        let ours = has(&|finding| is_one_of(finding, codes) && !is_stranded(finding));
        if lines.is_empty() {
            assert!(!ours, "{question} is not asked of {source}\n{}", module.text);
        } else if ours || question != "unsafe" || !has(&is_stranded) {
            let configuration = [&whole_search[..], &lines].concat();
            agree(question, module.finds(&configuration, &[BROKEN_INVARIANT, BROKEN_PROPERTY]), ours);
        }
    }

    let (properties, opening): (Vec<_>, Vec<_>) =
        module.configuration("_liveness").into_iter().partition(|line| line.starts_with("PROPERTY"));
    let id_of = |line: &str| module.invariant_of(&line["PROPERTY ".len()..]);
    for copies in properties.chunk_by(|one, other| id_of(one) == id_of(other)) {
        let is_it = |finding: &Finding| {
            finding.code == "A9_LEADS_TO_VIOLATION" && finding.evidence["invariant"]["id"] == id_of(copies[0])
        };
        agree(
            "leads-to broken",
            module.finds(&[&opening[..], copies].concat(), &[BROKEN_PROPERTY]),
            has(&is_it),
        );
    }
    assert!(!properties.is_empty() || !has(&|finding| is_one_of(finding, &["A9_LEADS"])), "{}", module.text);
    answers
}

/// Each of some answers must have been given, or the models were too tame to show anything.
pub(crate) fn assert_all_came_up(answers: &[String], wanted: &[&str]) {
    for answer in wanted {
        let count = answers.iter().filter(|given| given == answer).count();
        eprintln!("{answer}: {count}");
        assert!(count > 0, "{answer} never came up");
    }
}
