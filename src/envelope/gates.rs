//! The gates, and the ledger in which a verification records them and its findings.

use super::codes::*;
use super::details::{Gate, GateStatus, Level};
use super::problem::Problem;
use super::reason::GateReason;
use crate::report::{Code, Collector, Finding};
use crate::source::Source;

/// The gates, in the order of the standard's checker, which is also the order of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum GateId {
    E1,
    E2,
    E3,
    E3Compat,
    E4,
    E5,
    E6,
    E7,
    E8,
    E9,
    I1,
    I2,
    I3,
    I4,
    I5,
    C1,
    C2,
    C3,
    C4,
    C5,
    D0,
    D1,
    D2,
    D3,
    S1,
    S2,
    S4,
    S3,
}

impl GateId {
    /// The gate's id, its usual level, its name, and the finding code for failing it.
    /// E-9 and C-5 are not in the standard.
    fn describe(self) -> (&'static str, Level, &'static str, &'static Code) {
        use Level::{Info, Must, Should};
        match self {
            Self::E1 => ("E-1", Must, "envelope_is_json", &SCHEMA_INVALID),
            Self::E2 => ("E-2", Must, "required_fields_present", &SCHEMA_INVALID),
            Self::E3 => ("E-3", Must, "envelope_version_supported", &SCHEMA_INVALID),
            Self::E3Compat => ("E-3.compat", Info, "v1x_accepted_under_v2_receiver", &SCHEMA_INVALID),
            Self::E4 => ("E-4", Must, "performative_in_enum", &SCHEMA_INVALID),
            Self::E5 => ("E-5", Must, "agent_refs_well_formed", &SCHEMA_INVALID),
            Self::E6 => ("E-6", Must, "artifact_path_relative", &SCHEMA_INVALID),
            Self::E7 => ("E-7", Should, "edge_origin_populated", &SCHEMA_INVALID),
            Self::E8 => ("E-8", Must, "trace_tier_valid", &SCHEMA_INVALID),
            Self::E9 => ("E-9", Must, "schema_valid", &SCHEMA_INVALID),
            Self::I1 => ("I-1", Must, "integrity_value_hex64", &SCHEMA_INVALID),
            Self::I2 => ("I-2", Must, "payload_resolvable", &INTEGRITY_MISMATCH),
            Self::I3 => ("I-3", Must, "integrity_match", &INTEGRITY_MISMATCH),
            Self::I4 => ("I-4", Should, "size_bytes_match", &INTEGRITY_MISMATCH),
            Self::I5 => ("I-5", Should, "hmac_recommended_at_high_trust", &INTEGRITY_MISMATCH),
            Self::C1 => ("C-1", Must, "contract_for_edge_exists", &UNDECLARED_EDGE),
            Self::C2 => ("C-2", Must, "performative_allowed_on_edge", &PERFORMATIVE_NOT_ALLOWED),
            Self::C3 => ("C-3", Must, "artifact_kind_allowed_on_edge", &ARTIFACT_KIND_NOT_ALLOWED),
            Self::C4 => ("C-4", Should, "edge_origin_consistent", &UNDECLARED_EDGE),
            Self::C5 => ("C-5", Must, "required_sections_present", &MISSING_REQUIRED_SECTION),
            Self::D0 => ("D-0", Should, "context_delta_present", &CONTEXT_OVER_BUDGET),
            Self::D1 => ("D-1", Must, "tokens_used_within_envelope_budget", &CONTEXT_OVER_BUDGET),
            Self::D2 => ("D-2", Must, "tokens_used_within_contract_budget", &CONTEXT_OVER_BUDGET),
            Self::D3 => ("D-3", Should, "summary_within_200_tokens", &CONTEXT_OVER_BUDGET),
            Self::S1 => ("S-1", Must, "ise_block_shape", &SCHEMA_INVALID),
            Self::S2 => ("S-2", Must, "ise_authz_honored", &SCHEMA_INVALID),
            Self::S4 => ("S-4", Must, "ise_verification_shape", &SCHEMA_INVALID),
            Self::S3 => ("S-3", Should, "ise_required_at_high", &SCHEMA_INVALID),
        }
    }
}

/// The state of each gate during one verification, and the findings so far.
///
/// A gate that is never recorded was skipped, and is left out of the report.
pub(super) struct Ledger<'a> {
    pub sidecar: &'a Source,
    pub is_strict: bool,
    pub findings: Collector,
    gates: [Option<Gate>; GateId::S3 as usize + 1],
}

impl<'a> Ledger<'a> {
    pub(super) fn new(sidecar: &'a Source, is_strict: bool) -> Self {
        Self { sidecar, is_strict, findings: Collector::default(), gates: Default::default() }
    }

    /// Records that a gate was reached. It is `ok` until it is broken or left open.
    pub(super) fn reach(&mut self, id: GateId) -> &mut Gate {
        self.gates[id as usize].get_or_insert_with(|| {
            let (id, level, name, _) = id.describe();
            Gate {
                id: id.into(),
                level,
                name: name.into(),
                status: GateStatus::Ok,
                reason: None,
                reason_code: None,
            }
        })
    }

    /// Whether the gate was reached and is `ok`.
    pub(super) fn holds(&self, id: GateId) -> bool {
        self.gates[id as usize].as_ref().is_some_and(|gate| gate.status == GateStatus::Ok)
    }

    pub(super) fn is_recorded(&self, id: GateId) -> bool {
        self.gates[id as usize].is_some()
    }

    /// Breaks a gate and adds a finding. The problem's message also becomes the text of the gate's reason.
    pub(super) fn breach(&mut self, id: GateId, reason: GateReason, problem: Problem) {
        let text = problem.message.replace('`', "");
        self.breach_with_text(id, reason, problem, text);
    }

    /// As [`Self::breach`], for a gate whose reason is worded differently from the finding.
    pub(super) fn breach_with_text(
        &mut self,
        id: GateId,
        reason: GateReason,
        problem: Problem,
        text: String,
    ) {
        let (name, _, _, failure) = id.describe();
        let status = self.mark_broken(id, reason, text);
        let code = if status == GateStatus::Fail { failure } else { &ENVELOPE_WARNING };
        self.add_finding(code, problem, "gate", name);
    }

    /// Breaks a gate without adding a finding. A gate that is broken twice keeps its first reason.
    pub(super) fn mark_broken(&mut self, id: GateId, reason: GateReason, text: String) -> GateStatus {
        let gate = self.reach(id);
        gate.status = if gate.level == Level::Must { GateStatus::Fail } else { GateStatus::Warn };
        if gate.reason.is_none() {
            gate.reason = Some(text);
            gate.reason_code = Some(reason);
        }
        gate.status
    }

    /// Records that a gate lacks an input, which rules out `pass`.
    pub(super) fn leave_open(&mut self, id: GateId, reason: GateReason, text: &str) {
        self.findings.leave_open();
        let gate = self.reach(id);
        gate.status = GateStatus::Inconclusive;
        gate.reason = Some(text.to_owned());
        gate.reason_code = Some(reason);
    }

    /// Adds a note, which breaks no gate even in strict mode.
    pub(super) fn note(&mut self, topic: &str, problem: Problem) {
        self.add_finding(&ENVELOPE_NOTE, problem, "topic", topic);
    }

    /// Adds a note, or in strict mode breaks the gate.
    pub(super) fn note_or_breach(&mut self, topic: &str, id: GateId, reason: GateReason, problem: Problem) {
        if self.is_strict { self.breach(id, reason, problem) } else { self.note(topic, problem) }
    }

    /// Adds a finding whose evidence is the one member `key: value`.
    pub(super) fn add_finding(&mut self, code: &Code, problem: Problem, key: &str, value: &str) {
        let sidecar = self.sidecar;
        self.findings.add(code, || {
            Finding::new(code, problem.message, problem.help).at(sidecar, problem.span).with(key, value)
        });
    }

    /// The code that stands for all the gates that failed.
    pub(super) fn failure(&self) -> Option<&'static Code> {
        BY_PRIORITY.into_iter().find(|code| self.findings.has_listed(code))
    }

    pub(super) fn finish(self) -> (Collector, Vec<Gate>) {
        (self.findings, self.gates.into_iter().flatten().collect())
    }
}
