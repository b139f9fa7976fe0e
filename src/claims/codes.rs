//! The finding codes of claims, but for those of paths, lines and citations, which are shared.

use crate::report::{Code, Severity};

pub(super) const SYMBOL_NOT_FOUND: Code = Code {
    code: "SYMBOL_NOT_FOUND",
    severity: Severity::Error,
    title: "A symbol is not where it is said to be",
    explanation: "The name is nowhere in the file, or is no member of the type. `evidence.near` has a near name, \
        and `evidence.files` nearby files that do have it.",
    example: "`openPool` in `src/db/open.ts` takes a lock.",
};

pub(super) const SIGNATURE_DIFFERS: Code = Code {
    code: "SIGNATURE_DIFFERS",
    severity: Severity::Warning,
    title: "A function has other parameters",
    explanation: "The function exists, but not with parameters of these names, and the file does not call it so \
        either. Optional ones may be left out.",
    example: "`open(path, mode, flags)` in `src/db/open.ts`",
};

pub(super) const RELATION_WRONG: Code = Code {
    code: "RELATION_WRONG",
    severity: Severity::Error,
    title: "Code does not stand to other code as is said",
    explanation: "The name is there, but is not defined, exported, imported, called, extended or left unused as the \
        document says. `evidence.path` has the file that shows it.",
    example: "`lock()` is defined in `src/db/open.ts`.",
};

pub(super) const DECLARATION_DIFFERS: Code = Code {
    code: "DECLARATION_DIFFERS",
    severity: Severity::Warning,
    title: "A type or a default is another",
    explanation: "The field, parameter or function is declared with another type or default. `evidence.actual` has it.",
    example: "`Order.quantity` is a `BigDecimal` field.",
};

pub(super) const VALUE_WRONG: Code = Code {
    code: "VALUE_WRONG",
    severity: Severity::Error,
    title: "A constant has another value",
    explanation: "The code sets the constant or the enum member to one literal, and it is not this one. \
        `evidence.actual` has it.",
    example: "`MAX_RETRIES` is 5.",
};

pub(super) const LINE_COUNT_WRONG: Code = Code {
    code: "LINE_COUNT_WRONG",
    severity: Severity::Error,
    title: "A file has another length",
    explanation: "With \"~\", \"about\" and the like, 15% or 5 lines off is right. `evidence.actual` has the real \
        count.",
    example: "`src/db/open.ts` is ~180 lines.",
};

pub(super) const COUNT_WRONG: Code = Code {
    code: "COUNT_WRONG",
    severity: Severity::Error,
    title: "There is another number of things",
    explanation: "Files are counted with and without subfolders, and either is right. A wrong number of tests or \
        of members is a warning. `evidence.actual` has the real count.",
    example: "There are 6 skills in `plugin/skills/`.",
};

pub(super) const NAME_NOT_FOUND: Code = Code {
    code: "NAME_NOT_FOUND",
    severity: Severity::Error,
    title: "There is no skill, agent or command of that name",
    explanation: "They are looked for in any `skills/NAME/SKILL.md`, `agents/NAME.md` and `commands/NAME.md`, and \
        a project's own names where `groundcheck.json` says.",
    example: "Use the `deploy-all` skill.",
};

pub(super) const KIND_MISMATCH: Code = Code {
    code: "KIND_MISMATCH",
    severity: Severity::Error,
    title: "A name is of another kind",
    explanation: "It exists, but as a command where it is called a skill, or the like. `evidence.actual` has its \
        kind.",
    example: "Use the `scan` skill.",
};

pub(super) const ANCHOR_NOT_FOUND: Code = Code {
    code: "ANCHOR_NOT_FOUND",
    severity: Severity::Error,
    title: "A link leads to no heading",
    explanation: "The Markdown file has no heading and no explicit id for what follows the `#`. Only letters and \
        digits are compared, since site generators treat other characters differently. `evidence.near` has a near one.",
    example: "See [the set-up](guide.md#setup).",
};

pub(super) const QUOTATION_NOT_FOUND: Code = Code {
    code: "QUOTATION_NOT_FOUND",
    severity: Severity::Error,
    title: "A file does not have the words that are quoted from it",
    explanation: "Only letters and digits are compared, and `...` stands for any text.",
    example: "`RULES.md` says \"Keep comments to a minimum\".",
};

pub(super) const DENIAL_WRONG: Code = Code {
    code: "DENIAL_WRONG",
    severity: Severity::Error,
    title: "What is said not to be there is there",
    explanation: "The document says that a file or a definition does not exist or was deleted, and the project has it.",
    example: "I deleted `src/db/open.ts`.",
};

pub(super) const PATHS_MOSTLY_MISSING: Code = Code {
    code: "PATHS_MOSTLY_MISSING",
    severity: Severity::Warning,
    title: "Several paths that belong together are missing",
    explanation: "A tree, a list, a section or a document in which most paths are missing is probably about another \
        project, or about files that are still to be made. Paths that all lead somewhere from one other folder are \
        probably meant from there. The paths are in `evidence.paths`, and are left unchecked.",
    example: "See `app/a.ts`, `app/b.ts` and `app/c.ts`.",
};

pub(super) const INPUT_CHANGED: Code = Code {
    code: "INPUT_CHANGED",
    severity: Severity::Warning,
    title: "What a document was made from has changed",
    explanation: "The front matter lists the file under `inputs_consumed`, and its SHA-256 is no longer the one in \
        `sha256_at_creation`. That is how a plan drifts from its parent, and a trace report from its code.",
    example: "inputs_consumed: [{ path: spec.md, sha256_at_creation: 0123456789ab }]",
};

pub(super) const CLAIMS_NONE_CHECKED: Code = Code {
    code: "CLAIMS_NONE_CHECKED",
    severity: Severity::Info,
    title: "No claim was confirmed",
    explanation: "The document makes no claim of a kind that can be checked, or all that it makes are exempt. The \
        pass says no more than that nothing was refuted.",
    example: "We should make it faster.",
};

pub(super) const CLAIMS_NO_WORKSPACE: Code = Code {
    code: "CLAIMS_NO_WORKSPACE",
    severity: Severity::Warning,
    title: "There are no files to hold claims against",
    explanation: "The claims are listed as unchecked, and the verdict is inconclusive.",
    example: "await checkClaims('See `src/a.ts`.')",
};

pub(super) const SCRIPT_NOT_FOUND: Code = Code {
    code: "SCRIPT_NOT_FOUND",
    severity: Severity::Error,
    title: "A command runs a script or a target that is not declared",
    explanation: "No `package.json`, makefile, justfile or `Cargo.toml` that the command may read declares it. `evidence.near` has a near name.",
    example: "Start it with `npm run dev`.",
};

pub(super) const DEPENDENCY_NOT_FOUND: Code = Code {
    code: "DEPENDENCY_NOT_FOUND",
    severity: Severity::Warning,
    title: "The project does not depend on a package",
    explanation: "No manifest and no lock file has it.",
    example: "The project depends on `left-pad`.",
};

pub(super) const VERSION_WRONG: Code = Code {
    code: "VERSION_WRONG",
    severity: Severity::Warning,
    title: "A dependency has another version",
    explanation: "Neither the manifest nor the lock file has this version. `evidence.actual` has theirs.",
    example: "`react` 17.0.2",
};

pub(super) const COMMIT_NOT_FOUND: Code = Code {
    code: "COMMIT_NOT_FOUND",
    severity: Severity::Warning,
    title: "The repository has no such commit",
    explanation: "It is a warning, since squashing, rebasing or deleting a branch also takes commits away.",
    example: "**Commit**: 4be71c9",
};

pub(super) const ENVIRONMENT_VARIABLE_NOT_FOUND: Code = Code {
    code: "ENVIRONMENT_VARIABLE_NOT_FOUND",
    severity: Severity::Warning,
    title: "Nothing in the project has an environment variable",
    explanation: "It is a warning, since a library may read it, or code may put its name together.",
    example: "The environment variable `APP_PORT` sets the port.",
};

pub(super) const FLAG_NOT_FOUND: Code = Code {
    code: "FLAG_NOT_FOUND",
    severity: Severity::Warning,
    title: "A program of the project has no such flag",
    explanation: "It is a warning, since a library may add it, or code may put its name together.",
    example: "`tool/cli.py` accepts `--unattended`.",
};

pub(super) const ROUTE_NOT_FOUND: Code = Code {
    code: "ROUTE_NOT_FOUND",
    severity: Severity::Warning,
    title: "The project has no such route",
    explanation: "It is a warning, since a framework may add it, or code may put its path together.",
    example: "The existing `GET /invoices/{id}` endpoint returns one invoice.",
};

pub(super) const DATABASE_NAME_NOT_FOUND: Code = Code {
    code: "DATABASE_NAME_NOT_FOUND",
    severity: Severity::Warning,
    title: "The schema has no such table or column",
    explanation: "It is a warning, since a library may make it, or code may put its name together.",
    example: "The `orders` table has a `shipped_at` column.",
};

pub(super) const CLAIM_NO_LONGER_CONFIRMED: Code = Code {
    code: "CLAIM_NO_LONGER_CONFIRMED",
    severity: Severity::Warning,
    title: "A claim that was confirmed before a change no longer is",
    explanation: "Today's files alone do not refute it, since a name that is nowhere may be a library's, or still to be \
        made. But the project had it before the change. Only `--since` and `--staged` can tell.",
    example: "groundcheck check --since HEAD   # after a function that a rule file names was renamed",
};

pub(crate) const CODES: &[&Code] = &[
    &SYMBOL_NOT_FOUND,
    &SIGNATURE_DIFFERS,
    &RELATION_WRONG,
    &DECLARATION_DIFFERS,
    &VALUE_WRONG,
    &LINE_COUNT_WRONG,
    &COUNT_WRONG,
    &NAME_NOT_FOUND,
    &KIND_MISMATCH,
    &ANCHOR_NOT_FOUND,
    &QUOTATION_NOT_FOUND,
    &DENIAL_WRONG,
    &PATHS_MOSTLY_MISSING,
    &INPUT_CHANGED,
    &CLAIMS_NONE_CHECKED,
    &CLAIMS_NO_WORKSPACE,
    &SCRIPT_NOT_FOUND,
    &DEPENDENCY_NOT_FOUND,
    &VERSION_WRONG,
    &COMMIT_NOT_FOUND,
    &ENVIRONMENT_VARIABLE_NOT_FOUND,
    &FLAG_NOT_FOUND,
    &ROUTE_NOT_FOUND,
    &DATABASE_NAME_NOT_FOUND,
    &CLAIM_NO_LONGER_CONFIRMED,
];
