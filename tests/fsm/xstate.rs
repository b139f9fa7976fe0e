//! What is read of XState's source code. `tests/hosts/xstate.test.ts` compares its meaning with the real package.

use groundcheck::{Report, Verdict};

use crate::support::check_bytes;

fn check(source: &str) -> Report {
    check_bytes(source.to_owned())
}

/// The verdict, and the codes of the errors and of `MODEL_NOT_HELD`.
fn outcome(source: &str) -> String {
    let report = check(source);
    let is_grave = |finding: &&groundcheck::Finding| {
        finding.severity == groundcheck::Severity::Error || finding.code == "MODEL_NOT_HELD"
    };
    let mut codes = Vec::from_iter(report.findings.iter().filter(is_grave).map(|finding| &*finding.code));
    codes.dedup();
    if report.verdict == Verdict::Pass { "pass".to_owned() } else { codes.join(" ") }
}

const ENTERED: &str = "S7_INVARIANT_VIOLATION";

/// A machine that counts on `TICK` while `n < 2`, and enters `bad` on `TRY` if a guard holds.
fn counter(prelude: &str, action: &str, guard: &str, options: &str) -> String {
    format!(
        "// groundcheck: never bad
        {prelude}
        const m = createMachine({{ context: {{ n: 0, mode: 'off', limit: 2 }}, initial: 'a', states: {{
          a: {{ on: {{
            TICK: {{ guard: ({{ context }}) => context.n < 2, actions: {action} }},
            TRY: {{ guard: {guard}, target: 'bad' }}, END: 'end' }} }},
          bad: {{ type: 'final' }}, end: {{ type: 'final' }} }} }}, {{ {options} }})"
    )
}

const COUNT: &str = "assign({ n: ({ context }) => context.n + 1 })";
const ABOVE_TWO: &str = "({ context }) => context.n > 2";

#[test]
fn guards_over_the_context_are_understood_however_they_are_written() {
    let prelude = "const TWO = 1 + 1; const LIMITS = { most: 2 } as const; enum Mode { Off = 'off' }
        function above(context: C, most: number): boolean { return context.n > most }";
    let options = "guards: { over({ context }, { most }) { return context.n > most; }, alias: { type: 'over', params: { most: LIMIT } } }";
    for guard in [
        "({ context }) => context.n > LIMIT",
        "({ context: { n } }: Args<A, B>): boolean => n > LIMIT",
        "args => { const { context: c } = args\n const over = c.n > LIMIT\n console.log(over)\n return over }",
        "function ({ context }) { return !(context.n <= LIMIT); }",
        "({ context, event }) => event.isUrgent && context.n > LIMIT",
        "({ context }) => above(context, LIMIT)",
        "({ context }) => context.mode === Mode.Off && LIMIT < context.n!",
        "{ type: 'over', params: { most: LIMIT } }",
        "{ type: 'over', params: () => ({ most: LIMIT }) }",
        "and(['other', 'alias'])",
    ] {
        for (limit, wanted) in [("2", "pass"), ("TWO", "pass"), ("LIMITS.most", "pass"), ("1", ENTERED)] {
            let source =
                counter(prelude, COUNT, guard, options).replace("LIMITS", "@").replace("LIMIT", limit);
            assert_eq!(outcome(&source.replace('@', "LIMITS")), wanted, "{guard} with {limit}");
        }
    }
}

#[test]
fn assignments_are_understood_however_they_are_written() {
    let options = format!(
        "actions: {{ count: {COUNT}, add: assign(({{ context }}, by) => ({{ n: context.n + by }})), shared }}"
    );
    for action in [
        "'count'",
        "[{ type: 'count' }, log('x'), sendParent({ type: 'X' }), ({ context }) => save(context.n)]",
        "{ type: 'add', params: 1 }",
        "shared",
        "'shared'",
        "assign<C, E>({ n({ context }) { return 1 + context.n; }, other: ({ event }) => event.data })",
        "assign(({ context }) => { const n = context.n + 1; return { ...context, n }; })",
        "assign(({ context }) => context.n > 5 ? {} : { n: Math.min(context.n + 1, context.limit) })",
    ] {
        let source = |guard| counter(&format!("const shared = {COUNT};"), action, guard, &options);
        assert_eq!(outcome(&source(ABOVE_TWO)), "pass", "{action}");
        assert_eq!(outcome(&source("({ context }) => context.n === 2")), ENTERED, "{action}");
    }
}

#[test]
fn a_field_that_anything_unclear_may_write_is_not_known() {
    let count = format!("actions: {{ count: {COUNT}, stub: () => {{}} }}");
    for (prelude, action, options) in [
        ("", "'elsewhere'", ""),
        ("", "imported", ""),
        ("", "makeAction('n')", ""),
        ("", "'stub'", &*count),
        ("", "enqueueActions(({ enqueue }) => { enqueue.assign({ n: 5 }); })", ""),
        ("", "assign({ n: ({ event }) => event.n })", ""),
        ("", "assign({ n: ({ context }) => context.n + 0.5 })", ""),
        ("", "assign({ n: ({ context }) => context.n + '1' })", ""),
        ("", "assign({ n: ({ context }) => context.limit, limit: ({ event }) => event.limit })", ""),
        ("", "assign(({ event }) => ({ n: 0, ...event.patch }))", ""),
        ("", "assign(({ event }) => ({ [event.key]: 5 }))", ""),
        ("", "assign(({ event }) => event.patch)", ""),
        ("", "assign(({ event }) => { if (event.big) return { n: 5 }; return { n: 0 }; })", ""),
        ("", "assign(() => { const patch = { n: 0 }; patch['n'] += 5; return patch; })", ""),
        ("", "assign(() => { let n = 0; for (const x of xs) n++; return { n }; })", ""),
        ("", "assign(({ context: c, event }) => { c[event.key] = 5; return c; })", ""),
        ("", "({ context }) => { context.n += 5; }", ""),
        ("", "({ context }) => { Object.assign(context, saved); }", ""),
        ("", "({ context: c }) => bump(c)", ""),
        ("let step = 0; step = 5;", "assign({ n: () => step })", ""),
        ("const log = () => assign({ n: 5 });", "log()", ""),
        ("const run = () => m.provide({ actions: { count: other } });", "'count'", &*count),
        ("const run = () => m.provide(implementations);", "'count'", &*count),
        ("", "'count'", &format!("actions: {{ count: {COUNT}, ...more }}")),
    ] {
        assert_eq!(
            outcome(&counter(prelude, action, ABOVE_TWO, options)),
            ENTERED,
            "{prelude} {action} {options}"
        );
    }
    let source = counter("", COUNT, ABOVE_TWO, "");
    let context = "{ n: 0, mode: 'off', limit: 2 }";
    for (other, wanted) in [
        ("({ input }) => ({ n: 0, mode: input.mode })", "pass"),
        ("({ input }) => ({ ...input, n: 0 })", "pass"),
        ("({ input }) => ({ n: input.n })", ENTERED),
        ("({ input }) => ({ n: 0, ...input })", ENTERED),
    ] {
        assert_eq!(outcome(&source.replace(context, other)), wanted, "{other}");
    }
    // A parameter hides the constant of the same name.
    let made = counter(
        "const MAX = 2; export const make = (MAX) => {",
        COUNT,
        "({ context }) => context.n > MAX",
        "",
    );
    assert_eq!(outcome(&format!("{made} }}")), ENTERED);
}

#[test]
fn a_counter_that_is_never_raised_keeps_a_state_out_of_reach() {
    let source = "// groundcheck: can-reach abandoned
        setup({ guards: { spent: ({ context }) => context.tries >= 3 }, actions: { count: assign({ tries: ({ context }) => context.tries + 1 }) } })
        .createMachine({ context: { tries: 0 }, initial: 'pushing', states: {
          pushing: { on: { FAIL: [{ guard: 'spent', target: 'abandoned' }, { target: 'resting' }] } },
          resting: { after: { 500: 'pushing' } }, abandoned: { type: 'final' } } })";
    assert!(outcome(source).contains("A9_CANNOT_REACH"));
    let counted = source.replace("resting: {", "resting: { entry: 'count',");
    assert_eq!(outcome(&counted), "pass");
    assert_eq!(outcome(&format!("{counted} // groundcheck: always tries <= 3")), "pass");
    assert_eq!(outcome(&format!("{counted} // groundcheck: always context.tries < 3")), ENTERED);
    assert_eq!(outcome(&format!("{counted} // groundcheck: var tries 0..2")), "A5_OVERFLOW");
    assert_eq!(outcome(&format!("{counted} // groundcheck: var tries 0..3 = 1")), "MODEL_INVALID");
    let opaque = check(&format!(
        "{} // groundcheck: always tries <= 3",
        counted.replace("entry: 'count'", "entry: 'other'")
    ));
    assert!(opaque.findings[0].message.contains("`tries` cannot be followed"), "{opaque:?}");
}

#[test]
fn a_field_with_no_end_of_values_does_not_keep_the_search_from_ending() {
    for (up, guard, configurations) in [
        ("context.n + 1", "context.n > 3", 6),
        ("context.n + 1", "context.on", 1),
        ("context.n + context.n + 1", "context.n > 3", 2),
        ("context.n + 1", "context.n % 3 === 2", 2),
    ] {
        let report = check(&format!(
            "createMachine({{ context: {{ n: 0, on: false, ticks: 0 }}, initial: 'a', states: {{ a: {{ on: {{
              UP: {{ actions: assign(({{ context }}) => ({{ n: {up}, ticks: context.ticks + 1 }})) }},
              GO: {{ guard: ({{ context }}) => {guard}, target: 'b' }} }} }}, b: {{ on: {{ BACK: 'a' }} }} }} }})"
        ));
        let details = serde_json::to_value(&report).unwrap()["details"].take();
        assert_eq!(
            (report.verdict, &details["configurations"]),
            (Verdict::Pass, &configurations.into()),
            "{up}, {guard}"
        );
    }
}

#[test]
fn two_guards_are_one_unknown_only_if_they_are_the_same() {
    for (first, second, wanted) in [
        (
            "function ({ context }) { return context.a.every((f) => f.ok); }",
            "function ({ context }) { return context.b.every((f) => f.ok); }",
            ENTERED,
        ),
        ("({ context: x }) => x.ok", "({ event: x }) => x.ok", ENTERED),
        ("({ event }) => event.a === 'x y'", "({ event }) => event.a === 'x  y'", ENTERED),
        ("{ type: 'is', params: 'a' }", "{ type: 'is', params: 'b' }", ENTERED),
        ("{ type: 'is', key: 'a' }", "{ type: 'is', key: 'b' }", ENTERED),
        ("'yes'", "'also'", ENTERED),
        ("'ready'", "() => ready", ENTERED),
        ("() => Math.random() < 0.5", "() => Math.random() < 0.5", ENTERED),
        ("'yes'", "{ type: 'yes' }", "pass"),
        ("'isOk'", "isOk", "pass"),
        ("({ event }) => event.a === 'x'", "({ context, event: e }) => e.a /* again */ === \"x\"", "pass"),
    ] {
        let source = format!(
            "// groundcheck: never b
            setup({{ guards: {{ yes: () => true, also: () => true, isOk }} }}).createMachine({{ initial: 'a', states: {{
              a: {{ on: {{ GO: [{{ guard: {first}, target: 'c' }}, {{ guard: {second}, target: 'b' }}, 'c'] }} }},
              b: {{ type: 'final' }}, c: {{ type: 'final' }} }} }})"
        );
        assert_eq!(outcome(&source), wanted, "{first} and {second}");
    }
}

const GOOD: &str =
    "createMachine({ initial: 'a', states: { a: { on: { GO: 'z' } }, z: { type: 'final' } } })";
const STUCK: &str =
    "({ initial: 'a', states: { a: { on: { GO: 'b', END: 'z' } }, b: {}, z: { type: 'final' } } })";

#[test]
fn a_call_is_found_whatever_stands_around_it() {
    for (before, after) in [
        ("const url = 'https://x/y', m = createMachine", ""),
        ("const t = `a ${b ? `c` : '`'} d`, m = createMachine", ""),
        ("const q = '\"', r = /[/'`]/, half = a / 2, m = createMachine", " / 2"),
        ("const p = <p>Don't see http://x.y</p>, m = createMachine", ""),
        ("const m = a\n  * createMachine", ""),
        ("class A {\n#m = createMachine", "}"),
        ("const m = Machine", ""),
        ("import { createMachine as make } from 'xstate'; make", ""),
        ("xstate.createMachine<Map<A, B>, (a: A) => void>", ""),
        ("createMachine /* why */ ", ""),
        ("/**\n * ```ts\n * use(m)\n * ```\n */\ncreateMachine", ""),
        ("const help = `\n~~~\nrun\n~~~\n`; createMachine", ""),
        ("createMachine({ invoke: { src: createMachine", ", onDone: {} } })"),
    ] {
        assert_eq!(outcome(&format!("{GOOD};\n{before}{STUCK}{after}")), "S2_NO_TRANSITIONS", "{before}");
    }
    for (before, after) in [
        ("// createMachine", ""),
        ("/*\ncreateMachine", "*/"),
        ("`\ncreateMachine", "`"),
        ("\"createMachine", "\""),
    ] {
        assert_eq!(outcome(&format!("{GOOD};\n{before}{STUCK}{after}")), "pass", "{before}");
    }
}

#[test]
fn constants_and_spreads_of_the_file_are_followed() {
    let source = "enum S { A = 'a', B = 'b' }
        const ID = 'm', end = { type: 'final' } as const
        const cancel = { CANCEL: `#${ID}.z` }
        const more = { [S.B]: { on: { ...cancel } }, z: end }
        const config = { id: ID, initial: S.A, states: { a: { on: { GO: S.B, ...cancel } }, ...more } }
        export default createMachine(config)";
    assert_eq!(outcome(source), "pass");
    assert_eq!(outcome(&source.replace("{ on: { ...cancel } }", "{}")), "S2_NO_TRANSITIONS");
    assert_eq!(outcome(&source.replace("const more", "const other")), "MODEL_INVALID");
}

#[test]
fn what_xstate_refuses_is_refused_unless_it_is_for_version_4() {
    let states = "initial: 'a', states: { a: {}, 'b.c': { type: 'final' }, z: { type: 'final' } }";
    for (call, keys, wanted) in [
        ("setup({}).createMachine", "on: { GO: '.z' }", "pass"),
        ("setup({}).createMachine", "on: { GO: 'z' }", "MODEL_INVALID"),
        ("createMachine", "on: { GO: { target: 'z', guard: 'g' } }", "MODEL_INVALID"),
        ("createMachine", "on: { GO: 'z' }", "MODEL_NOT_HELD"),
        ("createMachine", "on: { GO: { target: 'z', cond: 'g' } }", "pass"),
        ("Machine", "on: { GO: 'z' }", "pass"),
        ("setup({}).createMachine", "on: { GO: { target: '.z', cond: 'g' } }", "MODEL_INVALID"),
        ("setup({}).createMachine", "on: { '': '.z' }", "MODEL_INVALID"),
        ("setup({}).createMachine", "on: { GO: '.b.c' }", "MODEL_INVALID"),
        ("setup({}).createMachine", "on: { GO: '.b\\\\.c' }", "pass"),
        ("createMachine", "options: { maxIterations: 9 }, on: { GO: '#(machine).z' }", "pass"),
    ] {
        assert_eq!(outcome(&format!("{call}({{ {keys}, {states} }})")), wanted, "{call} {keys}");
    }
}

#[test]
fn version_4_gives_the_context_first_and_leaves_a_state_for_its_own_name() {
    let source = "// groundcheck: never b
        Machine({ context: { n: 0 }, initial: 'a', states: { b: { type: 'final' }, c: { type: 'final' }, a: {
          entry: assign({ n: (ctx) => ctx.n + 1 }),
          on: { AGAIN: { target: 'a' }, GO: [{ target: 'b', cond: ({ n }) => n > 1 }, { target: 'c' }] } } } })";
    assert_eq!(outcome(source), ENTERED);
    assert_eq!(outcome(&source.replace("target: 'a'", "target: 'a', internal: true")), "pass");
    let regions = "// groundcheck: always !in(b.idle) || !in(a.y)
        Machine({ type: 'parallel', states: {
          a: { initial: 'x', on: { GO: 'a.y' }, states: { x: {}, y: { on: { BACK: 'x' } } } },
          b: { initial: 'idle', states: { idle: { on: { GO: 'busy' } }, busy: {} } } } })";
    assert_eq!(outcome(regions), "pass");
}

#[test]
fn routes_wildcards_and_forbidden_events_are_as_in_xstate() {
    for (outer, inner, other, wanted) in [
        ("", "", "id: 'b', route: {},", ENTERED),
        ("", "", "route: {},", "pass"),
        ("on: { X: 'b' },", "", "", ENTERED),
        ("on: { X: 'b' },", "X: undefined", "", "pass"),
        ("on: { 'x.y': 'b' },", "'x.*': {}", "", "pass"),
        ("on: { xy: 'b' },", "'x.*': {}", "", ENTERED),
        ("after: { 5: 'b' },", "", "", ENTERED),
        ("after: { 5: 'b' },", "'*': {}", "", "pass"),
    ] {
        let source = format!(
            "// groundcheck: never b
            createMachine({{ id: 'm', initial: 'a', states: {{ b: {{ {other} type: 'final' }}, z: {{ type: 'final' }},
              a: {{ {outer} initial: 'i', states: {{ i: {{ on: {{ END: '#m.z', {inner} }} }} }} }} }} }})"
        );
        assert_eq!(outcome(&source), wanted, "{outer} {inner} {other}");
    }
}

#[test]
fn a_raised_event_comes_before_all_others_but_after_eventless_transitions() {
    for (entry, more, wanted) in [
        ("raise({ type: 'ON' })", "", "pass"),
        ("raise(() => ({ type: 'ON', at: now() }))", "", "pass"),
        ("[raise({ type: 'OFF' }), raise({ type: 'ON' })]", "", ENTERED),
        ("raise({ type: 'ON' })", "always: 'b',", ENTERED),
        ("raise({ type: 'ON' }, { delay: 5 })", "", ENTERED),
        ("raise(({ event }) => event)", "", "S7_INVARIANT_VIOLATION MODEL_NOT_HELD"),
        (
            "enqueueActions(({ enqueue }) => enqueue.raise({ type: 'ON' }))",
            "",
            "S7_INVARIANT_VIOLATION MODEL_NOT_HELD",
        ),
    ] {
        let source = format!(
            "// groundcheck: never b
            createMachine({{ initial: 'a', states: {{ a: {{ entry: {entry}, {more} on: {{ ON: 'c', OFF: 'b' }} }},
              b: {{ type: 'final' }}, c: {{ type: 'final' }} }} }})"
        );
        assert_eq!(outcome(&source), wanted, "{entry} {more}");
    }
    let twice = "[raise({ type: 'GO' }), raise({ type: 'GO' })]";
    assert_eq!(
        outcome(&format!("createMachine({{ on: {{ GO: {{ actions: {twice} }} }} }})")),
        "MODEL_NOT_HELD"
    );
    let paid = "// groundcheck: before PAY -> paid
        createMachine({ initial: 'a', states: { a: { entry: raise({ type: 'PAY' }), on: { PAY: 'paid' } }, paid: { type: 'final' } } })";
    assert_eq!(outcome(paid), "pass");
}

#[test]
fn history_returns_to_what_was_left() {
    let source = |history: &str, property: &str| {
        format!(
            "// groundcheck: {property}
            createMachine({{ initial: 'off', states: {{ off: {{ on: {{ ON: 'on.last' }} }}, on: {{ initial: 'a', states: {{
              last: {{ {history} }}, a: {{ on: {{ NEXT: 'b' }} }},
              b: {{ initial: 'x', states: {{ x: {{ on: {{ NEXT: 'y' }} }}, y: {{ on: {{ OFF: '#(machine).off' }} }} }} }} }} }} }} }})"
        )
    };
    assert_eq!(outcome(&source("type: 'history'", "can-reach off -> on.b.x")), "pass");
    assert_eq!(outcome(&source("history: 'deep'", "can-reach off -> on.b.x")), "A9_CANNOT_REACH");
    assert_eq!(outcome(&source("type: 'history'", "never on.a")), ENTERED);
    assert_eq!(outcome(&source("type: 'history', target: 'b'", "never on.a")), "pass");
    assert_eq!(outcome(&source("type: 'history', target: 'last'", "never on.a")), "MODEL_INVALID");
}

#[test]
fn a_field_may_have_the_name_of_a_state_a_guard_or_a_string() {
    let source = "// groundcheck: never failed
        createMachine({ context: { busy: false, step: 'idle' }, initial: 'idle', states: {
          idle: { on: { GO: [{ guard: 'busy', target: 'busy' }, { guard: 'idle', target: 'busy' }] } },
          busy: { entry: assign({ busy: true, step: 'busy' }), always: [
            { guard: ({ context }) => context.busy && context.step !== 'idle', target: 'done' }, 'failed'] },
          done: { type: 'final' }, failed: { type: 'final' } } })";
    assert_eq!(outcome(source), "pass");
    assert_eq!(outcome(&source.replace("step: 'busy'", "step: 'idle'")), ENTERED);
}

#[test]
fn a_call_that_cannot_be_read_is_reported() {
    for code in
        ["createMachine(config)", "createMachine({ /* … */ })", "createMachine({ states: { a: {} } })"]
    {
        let report = check(&format!("```ts\n{GOOD}\n```\n\n```ts\nconst m = {code}\n```\n"));
        assert_eq!(report.count_of("MODEL_NOT_READ"), 1, "{code}");
    }
    let hidden = check(&format!("{GOOD}; const p = <p>`</p>; createMachine{STUCK}"));
    assert_eq!((hidden.verdict, hidden.count_of("MODEL_NOT_READ")), (Verdict::Inconclusive, 1));
}

#[test]
fn a_declaration_is_about_the_outer_machine() {
    let source = format!(
        "createMachine({{ initial: 'p', states: {{ p: {{ invoke: {{ src: {GOOD}, onDone: 'q' }} }}, q: {{}} }} }})
        // groundcheck: terminal q"
    );
    assert_eq!(outcome(&source), "pass");
}

#[test]
fn named_actions_may_use_a_resource() {
    let source = "// groundcheck: resource file -> open, close
        createMachine({ initial: 'a', states: { a: { entry: 'open', exit: 'close', on: { GO: 'z' } }, z: { type: 'final' } } })";
    assert_eq!(outcome(source), "pass");
    let leaking = source.replace("exit: 'close', on: {", "on: { SHUT: { target: 'z', actions: 'close' },");
    assert!(outcome(&leaking).contains("A4_TERMINAL_WITH_RESOURCE"));
}

#[test]
fn code_in_a_quote_or_a_list_reads_as_any_other() {
    let code = format!("```ts\ncreateMachine{}\n```", STUCK.replace(", ", ",\n"));
    for (first, margin) in [("> ", "> "), ("- ", "  "), ("\u{feff}", "")] {
        let text = format!("{first}{}\r\n", code.replace('\n', &format!("\r\n{margin}")));
        assert_eq!(outcome(&text), "S2_NO_TRANSITIONS", "{text}");
    }
}
