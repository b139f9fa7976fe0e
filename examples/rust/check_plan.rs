//! Checks a plan against files that are in memory: `cargo run --example check_plan`.

use groundcheck::{File, Source, Workspace, check_document};

fn main() {
    let mut files = Workspace::default();
    files
        .set("src/pool.ts", File::Content("const size = 3;\n".into()))
        .expect("the path is inside the project");
    let report = check_document(&Source::new("plan.md", "See `src/pool.ts:40`."), Some(&files), None);
    for finding in &report.findings {
        println!("{}: {}", finding.code, finding.message);
    }
}
