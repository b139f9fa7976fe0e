use super::{MAILER, Project};

const PHRASINGS: &[&str] = &[
    "The `NAME` environment variable sets it.",
    "It is set by the env var `NAME`.",
    "Use the NAME env variable to change it.",
    "If the `NAME` environment variable is set, it wins.",
    "It comes from `$NAME`.",
    "It comes from `process.env.NAME`.",
    "It comes from `os.environ[\"NAME\"]`.",
    "Run `NAME=25 python -m app`.",
    "`app/mailer.py` reads `NAME`.",
    "**Environment variables:**\n\n- `NAME` - the port",
    "## Environment\n\n| Variable | Meaning |\n|---|---|\n| `NAME` | the port |",
    "| Setting | Env var |\n|---|---|\n| port | `NAME` |",
    "## Environment variables\n\n### `NAME`",
    "```sh\nexport NAME=25\n./run\n```",
    "```env\nNAME=25\n```",
];

#[test]
fn each_phrasing_is_checked() {
    for phrasing in PHRASINGS {
        MAILER
            .confirms(&[&phrasing.replace("NAME", "MAILER_PORT")])
            .warns_of(&[&phrasing.replace("NAME", "MAILER_SMTP_PORT")]);
    }
}

const CLAIM: &[&str] = &["The `APP_PORT` environment variable sets the port."];

#[test]
fn code_scripts_and_settings_are_evidence() {
    for file in [
        ("a.ts", "const port = process.env.APP_PORT;"),
        ("a.ts", "const { APP_PORT } = process.env;"),
        ("env.ts", "export const env = z.object({\n  APP_PORT: z.string(),\n});"),
        ("a.go", "package a\ntype C struct {\n\tPort int `env:\"APP_PORT\"`\n}"),
        ("a.rs", "fn a() { std::env::var(\"APP_PORT\"); }"),
        ("run.sh", "serve \"${APP_PORT:-80}\""),
        ("Dockerfile", "ENV APP_PORT 80"),
        (".env.example", "\u{feff}APP_PORT=80\r\n"),
        (".github/workflows/ci.yml", "env:\n  APP_PORT: 80"),
        ("application.properties", "server.port=${APP_PORT}"),
        ("a.py", "class S(BaseSettings):\n    model_config = dict(env_prefix='APP_')\n    port: int = 80\n"),
        ("a.py", "class S(BaseSettings):\n    app_port: int = 80\n"),
        ("a.go", "package a\nfunc a() {\n\tviper.SetEnvPrefix(\"app\")\n\tviper.GetInt(\"port\")\n}"),
    ] {
        Project(&[file]).confirms(CLAIM);
    }
}

#[test]
fn comments_and_prose_are_no_evidence() {
    for file in [
        ("a.ts", "// process.env.APP_PORT was here\n"),
        ("a.py", "def a():\n    \"\"\"Reads $APP_PORT.\"\"\"\n"),
        ("README.md", "APP_PORT=80"),
        ("a.py", "own = [key for key in os.environ if key.startswith('APP_')]"),
        ("a.ts", "const port = process.env.APP_PORTAL;"),
        ("a.py", "class S(BaseSettings):\n    model_config = dict(env_prefix='APP_')\n    host: str\n"),
    ] {
        Project(&[file]).warns_of(CLAIM);
    }
}

#[test]
fn a_name_that_may_be_built_or_is_only_mentioned_is_left_open() {
    for file in [
        ("a.ts", "const APP_PORT = 80;"),
        ("a.ts", "log('remember APP_PORT next time');"),
        (".env.example", "# APP_PORT=80"),
        ("a.ts", "const value = process.env[`APP_${key}`];"),
        ("a.py", "os.environ[f'{service}_PORT']"),
        ("application.yml", "app:\n  port: 80"),
    ] {
        Project(&[file]).leaves_open(CLAIM);
    }
    Project(&[("appsettings.json", "{\"Mail\": {\"Port\": 25}}")])
        .leaves_open(&["The `Mail__Port` environment variable sets it."])
        .warns_of(&["The `Mail__Host` environment variable sets it."]);
}

#[test]
fn variables_of_the_system_and_of_tools_are_no_fault() {
    MAILER.leaves_open(&[
        "The `HTTPS_PROXY` environment variable is respected.",
        "Run `RUST_LOG=debug cargo test`.",
        "It is installed in `$PREFIX`.",
        "```sh\nMAILER_LOCAL=1\necho $MAILER_LOCAL\n```",
    ]);
    Project(&[("a.ts", "process.env.SENTRY_RELEASE;")])
        .leaves_open(&["The `SENTRY_DSN` env var turns it on."])
        .warns_of(&["The `SENTRY_RELAESE` env var names it."]);
}
