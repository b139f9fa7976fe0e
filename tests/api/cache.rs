//! What one document's check leaves behind saves the next one work, and never changes its report.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Mutex;

use groundcheck::api::{Run, RunState};
use groundcheck::{Entry, File, FileError, FileSystem, ProjectCache, ProjectFiles, Workspace};
use serde_json::{Value, json};

use crate::support::*;

const MODULES: usize = 40;

/// Enough files and claims for every index to be made. The documents' paths come with it.
fn project() -> (Workspace, Vec<String>) {
    let mut files = workspace(&[
        (
            "package.json",
            r#"{"bin":{"shop":"a.js"},"scripts":{"build":"x"},"dependencies":{"left-pad":"1.0.0"}}"#,
        ),
        ("examples/demo/package.json", r#"{"dependencies":{"right-pad":"1.0.0"}}"#),
        ("examples/demo/notes.md", "`package.json` depends on `right-pad`."),
        ("db/schema.sql", "CREATE TABLE order_items (id int);"),
        ("groundcheck.json", r#"{"ignore":["generated/**"]}"#),
        (".gitignore", "dist/\n"),
        ("guide.md", "# Getting started\n"),
    ]);
    let mut add = |path: &str, text: String| files.set(path, File::Content(text.into_bytes())).unwrap();
    add(
        "src/big.ts",
        (0..900).map(|n| format!("export function step{n}(a) {{\n  return a;\n}}\n")).collect(),
    );
    let mut documents = vec!["examples/demo/notes.md".to_owned()];
    for n in 0..MODULES {
        let code = format!(
            "export const LIMIT_{n} = {n};\nexport function openPool() {{}}\nprocess.env.SHOP_KEY_{n};\n\
             app.get('/orders{n}', list);\nprogram.option('--depth-{n}');\n"
        );
        add(&format!("src/m{n}/index.ts"), code);
        add(&format!("src/m{n}/parts/index.ts"), String::new());
        let claims = [
            format!("See `m{n}/index.ts`, `src/m{n}/indx.ts` and [the start](../guide.md#geting-started)."),
            format!("`step{n}()` (`src/big.ts:{}`) adds. `stpe{n}()` in `src/big.ts` adds.", 3 * n + 1),
            format!("`LIMIT_{n}` is 7. `openPool()` opens it."),
            format!("It reads the environment variable `SHOP_KEYS_{n}`. It serves `GET /order{n}`."),
            format!("Run `shop --dept-{n}` and `npm run biuld`. The table `order_item` has it."),
            "`package.json` depends on `right-pad`.".to_owned(),
        ];
        let path = format!("notes/doc{n}.md");
        add(&path, claims.join("\n\n"));
        documents.push(path);
    }
    (files, documents)
}

/// Gives what the run asks for from `contents`.
fn report(document: &str, files: &Rc<ProjectFiles>, contents: &Workspace) -> Value {
    let request = json!({ "verb": "checkClaims", "input": { "path": document } });
    let mut run = Run::from_value(request, Vec::new(), Rc::clone(files));
    loop {
        match run.step() {
            RunState::Done(answer) => return json!(answer.report),
            RunState::NeedsFiles(paths) => {
                for path in paths {
                    run.provide(&path, contents.get(&path).clone());
                }
            }
            _ => {}
        }
    }
}

fn unread(files: &Workspace) -> Workspace {
    let mut listing = Workspace::default();
    for path in files.paths() {
        listing.set(path, File::Unread).unwrap();
    }
    listing
}

#[test]
fn a_report_is_the_same_whatever_was_checked_before() {
    let (files, documents) = project();
    let alone = |document: &String| report(document, &ProjectFiles::in_snapshot(&files).into(), &files);
    let expected: Vec<Value> = documents.iter().map(alone).collect();
    let findings = expected[MODULES]["findings"].to_string();
    for near in
        ["`step39`", "index.ts", "#getting-started", "SHOP_KEY_39", "/orders39", "--depth-39", "`build`"]
    {
        assert!(findings.contains(near), "{near} is not suggested in {findings}");
    }

    let listing = unread(&files);
    let hosts: [&dyn Fn() -> ProjectFiles<'static>; 3] =
        [&|| ProjectFiles::in_snapshot(&files), &|| ProjectFiles::in_snapshot(&listing), &|| {
            ProjectFiles::in_snapshot(&files).at_commit(&listing)
        }];
    for host in hosts {
        let cache = ProjectCache::default();
        let sharing = [0, 1].map(|_| Rc::new(host().with_cache(&cache)));
        let positions = 0..documents.len();
        for at in positions.clone().rev().chain(positions) {
            assert_eq!(report(&documents[at], &sharing[at % 2], &files), expected[at], "{}", documents[at]);
        }
    }
}

#[test]
fn a_snapshot_keeps_nothing_of_the_contents_that_an_earlier_run_was_given() {
    let with = |scripts: &str| workspace(&[("a.md", "Run `npm run build`."), ("package.json", scripts)]);
    let (before, after) = (with(r#"{"scripts":{"build":"x"}}"#), with(r#"{"scripts":{"test":"x"}}"#));
    let listing = unread(&before);
    let status = |contents| {
        report("a.md", &ProjectFiles::in_snapshot(&listing).into(), contents)["details"]["claims"][0]["status"].clone()
    };
    assert_eq!([status(&before), status(&after)], ["confirmed", "refuted"]);
}

/// Counts how often each file is read, and each folder listed.
struct Counting<'a> {
    files: &'a Workspace,
    counts: &'a Mutex<HashMap<String, usize>>,
}

impl Counting<'_> {
    fn count(&self, path: &str) {
        *self.counts.lock().unwrap().entry(path.to_owned()).or_default() += 1;
    }
}

impl FileSystem for Counting<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, FileError> {
        self.count(path);
        self.files.read(path)
    }

    fn list(&self, folder: &str) -> Result<Vec<(String, Entry)>, FileError> {
        self.count(folder);
        self.files.list(folder)
    }

    fn entry(&self, path: &str) -> Result<Entry, FileError> {
        self.files.entry(path)
    }

    fn real_path(&self, path: &str) -> Result<String, FileError> {
        self.files.real_path(path)
    }
}

#[test]
fn threads_with_one_cache_list_and_read_the_project_once() {
    let (files, documents) = project();
    let (cache, counts) = (ProjectCache::default(), Mutex::default());
    for half in documents.chunks(MODULES / 2) {
        let check_half = || {
            let project = ProjectFiles::on_disk(Counting { files: &files, counts: &counts }, "");
            let project = Rc::new(project.with_cache(&cache));
            for document in half {
                report(document, &project, &files);
            }
        };
        std::thread::scope(|scope| scope.spawn(check_half).join().unwrap());
    }
    let counts = counts.into_inner().unwrap();
    for path in ["src", "src/big.ts", "src/m7/index.ts", "package.json"] {
        assert_eq!(counts[path], 1, "{path}");
    }
}
