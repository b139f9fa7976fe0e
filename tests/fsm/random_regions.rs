//! A diagram's regions, checked as machines, do what its flat model does, which has a state for each combination.

use fastrand::Rng;
use groundcheck::Report;
use groundcheck::fsm::Target;

use crate::support::*;

struct Drawing {
    rng: Rng,
    lines: Vec<String>,

    states: Vec<String>,
}

impl Drawing {
    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.rng.usize(..options.len())]
    }

    fn label(&mut self) -> String {
        let event = self.pick(&["", "a", "b", "c", "d"]);
        let guard = self.pick(&["", "", "", "[n == 0]", "[n > 0]", "[else]", "[in(S1)]"]);
        format!("{event} {guard} {}", self.pick(&["", "", "/ n = 0", "/ n = 1", "/ n = 2"]))
    }

    /// Draws the inside of a region or of a composite state.
    fn scope(&mut self, depth: usize) {
        let first = self.states.len();
        let names = Vec::from_iter((first..first + self.rng.usize(2..4)).map(|number| format!("S{number}")));
        self.states.extend(names.iter().cloned());
        self.lines.push(format!("[*] --> {}", names[0]));
        for name in &names {
            self.lines.push(format!("state {name} {{"));
            if depth < 2 && self.rng.usize(..2 + 2 * depth) == 0 {
                self.scope(depth + 1);
                if self.rng.usize(..4) > 0 {
                    self.lines.push("--".to_owned());
                    self.scope(depth + 1);
                }
            }
            self.lines.push("}".to_owned());
            if self.rng.usize(..5) == 0 {
                let occasion = self.pick(&["entry", "exit"]);
                self.lines.push(format!("{name} : {occasion} / m = {}", self.rng.usize(..3)));
            }
            for _ in 0..self.rng.usize(1..3) {
                let target = names.get(self.rng.usize(..=names.len())).map_or("[*]", String::as_str);
                let label = self.label();
                self.lines.push(format!("{name} --> {target} : {label}"));
            }
        }
    }
}

fn diagram(seed: u64) -> String {
    let mut drawing = Drawing { rng: Rng::with_seed(seed), lines: Vec::new(), states: Vec::new() };
    drawing.scope(0);
    for number in 0..drawing.rng.usize(..3) {
        let [from, to] = [(); 2].map(|()| drawing.states[drawing.rng.usize(..drawing.states.len())].clone());
        drawing.lines.push(format!("{from} --> {to} : jump{number}"));
    }
    let declared = "%% groundcheck: var n 0..2 = 0; var m 0..2 = 0; always n != 2 || m != 2";
    format!("stateDiagram-v2\n{declared}\n{}\n", drawing.lines.join("\n"))
}

fn summary(report: &Report) -> (u64, bool, Option<usize>) {
    let broken = report.findings.iter().find(|finding| finding.code == "S7_INVARIANT_VIOLATION");
    let has_deadlock =
        report.findings.iter().any(|finding| finding.code.starts_with("S2_") && finding.path.is_some());
    (details(report).configurations, has_deadlock, broken.map(|finding| events(finding).len()))
}

#[test]
fn regions_reach_what_their_flat_model_reaches() {
    let mut with_regions = 0;
    for seed in seeds(300) {
        let text = diagram(seed);
        let options = serde_json::json!({ "only": ["S2", "S7"] });
        let [system, flat] =
            [text.clone(), convert(&text, Target::Json)].map(|text| check_text_with(&text, options.clone()));
        assert_eq!(summary(&system), summary(&flat), "seed {seed}:\n{text}");
        with_regions += u32::from(text.contains("\n--\n"));
    }
    assert!(with_regions > 100);
}
