use super::Project;

const TOOL: Project = Project(&[
    (
        "tool/cli.py",
        "import argparse, subprocess\np = argparse.ArgumentParser()\np.add_argument('-n', '--dry-run')\n\
         # p.add_argument('--quiet')\nsubprocess.run(['git', 'push', '--force'])\n",
    ),
    ("pyproject.toml", "[project.scripts]\nship = \"tool.cli:main\"\n"),
    ("scripts/release.sh", "case $1 in\n  -t|--tag) tag=1 ;;\nesac\n"),
]);

#[test]
fn each_phrasing_is_checked() {
    for phrasing in [
        "`tool/cli.py` accepts `FLAG`.",
        "The `FLAG` option of `tool/cli.py` changes nothing.",
        "The `FLAG` flag changes nothing.",
        "Pass the `FLAG` flag to change nothing.",
        "`ship` supports `FLAG`.",
        "## Options\n\n- `-n, FLAG`: change nothing",
        "## Options\n\n### `FLAG`",
        "| Flag | Meaning |\n|---|---|\n| `FLAG=<when>` | change nothing |",
        "Run `ship FLAG`.",
        "Run `python -m tool.cli FLAG`.",
        "```sh\n$ uv run ship <name> \\\n    FLAG\nship --output of the command\n```",
        "```sh\npython tool/cli.py FLAG\n```",
    ] {
        TOOL.confirms(&[&phrasing.replace("FLAG", "--dry-run")])
            .warns_of(&[&phrasing.replace("FLAG", "--unattended"), &phrasing.replace("FLAG", "--quiet")]);
    }
}

#[test]
fn a_flag_belongs_to_its_own_program() {
    TOOL.confirms(&["Run `./scripts/release.sh --tag`."])
        .warns_of(&["Run `./scripts/release.sh --dry-run`.", "`tool/cli.py` accepts `--tag`."])
        .leaves_open(&["Run `ship --tag`.", "Run `ship --help`.", "Run `ship -- --anything`."]);
}

#[test]
fn flags_of_other_programs_make_no_claim() {
    TOOL.leaves_open(&[
        "Run `git push --dry-run`.",
        "Run `npm publish --unattended`.",
        "The `--dry-run` flag of git changes nothing.",
        "Pass the `--unattended` flag to `acme install`.",
        "```sh\nrsync --dry-run a b\n```\n\nThe `--dry-run` flag changes nothing.",
        "The `--force` flag overwrites it.",
        "The colour is `--brand-blue`.",
    ]);
    Project(&[("lib.py", "x = 1")]).leaves_open(&["The `--unattended` flag asks nothing."]);
}

#[test]
fn each_library_declares_flags() {
    for (path, text) in [
        ("a.py", "@click.option('--dry-run/--no-dry-run')\ndef a(dry_run): pass\n"),
        ("a.py", "import typer\n@app.command()\ndef a(name: str, dry_run: bool = False): pass\n"),
        ("a.py", "if '--dry-run' in sys.argv: pass\n"),
        ("a.rs", "struct A {\n    #[arg(short, long)]\n    dry_run: bool,\n}"),
        ("a.rs", "struct A {\n    #[arg(long = \"dry-run\")]\n    pretend: bool,\n}"),
        ("a.rs", "fn a() { Arg::new(\"x\").long(\"dry-run\"); }"),
        ("a.rs", "fn a() { match arg { \"--dry-run\" => {} } }"),
        ("a.go", "package a\nfunc a() { cmd.Flags().BoolVarP(&x, \"dry-run\", \"n\", false, \"help\") }"),
        ("a.go", "package a\nvar x = flag.Bool(\"dry-run\", false, \"help\")"),
        ("a.go", "package a\nvar x = &cli.BoolFlag{Name: \"dry-run\"}"),
        ("a.ts", "program.option('-n, --dry-run', 'help');"),
        ("a.ts", "yargs(argv).option('dry-run', {});"),
        ("a.ts", "parseArgs({ options: { 'dry-run': { type: 'boolean' } } });"),
        ("a.js", "const dry = process.argv.includes('--dry-run');"),
        ("a.rb", "opts.on('-n', '--[no-]dry-run') { }"),
        ("A.java", "class A { @Option(names = {\"-n\", \"--dry-run\"}) boolean x; }"),
        ("A.cs", "class A { object x = new Option<bool>(\"--dry-run\"); }"),
        ("a.c", "struct option all[] = { {\"dry-run\", no_argument, 0, 'n'} };"),
        ("a.sh", "if [ \"$1\" = \"--dry-run\" ]; then :; fi"),
    ] {
        Project(&[(path, text)])
            .confirms(&[&format!("`{path}` accepts `--dry-run`."), "The `--dry-run` flag changes nothing."])
            .warns_of(&[&format!("`{path}` accepts `--no-write`.")]);
    }
}

#[test]
fn a_negated_flag_needs_a_library_that_makes_it() {
    let claim = &["`a.py` accepts `--no-color`."];
    Project(&[("a.py", "p.add_argument('--color', action=argparse.BooleanOptionalAction)")]).confirms(claim);
    Project(&[("a.py", "p.add_argument('--color')")]).warns_of(claim);
    Project(&[("a.ts", "yargs(argv).option('color', {});")]).leaves_open(&["`a.ts` accepts `--no-color`."]);
}

#[test]
fn a_script_may_hand_its_flags_on() {
    Project(&[("test.sh", "pytest \"$@\"")]).leaves_open(&["Run `./test.sh --verbose`."]);
    Project(&[("a.py", "p.add_argument('--all')\np.parse_known_args()")])
        .leaves_open(&["`a.py` accepts `--fast`."]);
}

#[test]
fn manifests_and_layout_name_the_programs() {
    let rust = "struct A {\n    #[arg(long)]\n    fast: bool,\n}";
    let go = "package main\nvar x = flag.Bool(\"fast\", false, \"\")";
    for (files, command) in [
        ([("package.json", "{\"bin\": {\"ship\": \"a.js\"}}"), ("a.js", "cli.option('--fast')")], "npx ship"),
        ([("Cargo.toml", "[package]\nname = \"ship\""), ("src/main.rs", rust)], "cargo run --release --"),
        ([("Cargo.toml", "[package]\nname = \"cargo-ship\""), ("src/main.rs", rust)], "cargo ship"),
        ([("go.mod", "module a.example/ship/v2"), ("main.go", go)], "ship"),
        ([("go.mod", "module a.example/b"), ("cmd/ship/main.go", go)], "go run ./cmd/ship"),
    ] {
        Project(&files)
            .confirms(&[&format!("```sh\n{command} --fast\n```")])
            .warns_of(&[&format!("```sh\n{command} --slow\n```")]);
    }
}

#[test]
fn a_flag_of_one_subcommand_does_not_confirm_that_of_another() {
    let declaring = |name| format!("package cmd\nfunc a() {{ c.Flags().Bool(\"{name}\", false, \"\") }}");
    Project(&[
        ("go.mod", "module a.example/ship"),
        ("main.go", "package main"),
        ("cmd/root.go", &declaring("verbose")),
        ("cmd/push.go", &declaring("force")),
        ("cmd/pull.go", &declaring("rebase")),
    ])
    .confirms(&["Run `ship push --force`.", "Run `ship push --verbose`."])
    .leaves_open(&["Run `ship push --rebase`."]);
}

#[test]
fn an_entry_point_has_the_flags_of_the_module_that_it_imports() {
    Project(&[("run.py", "from cli import main\nmain()\n"), ("cli.py", "p.add_argument('--fast')")])
        .confirms(&["Run `python run.py --fast`."])
        .warns_of(&["`run.py` accepts `--slow`."]);
}
