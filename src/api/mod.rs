//! The one way into the core: a [`Request`] starts a [`Run`], which asks for files, tells its progress, and ends with
//! a report. Every host only translates to and from this.
//!
//! ```
//! use groundcheck::api::{Check, Input, Run};
//! use groundcheck::{File, ProjectFiles, Verdict, Workspace};
//!
//! let mut files = Workspace::default();
//! files.set("src/pool.ts", File::Content("const size = 3;\n".into())).unwrap();
//! let mut request = Check::default();
//! request.input = Input::bytes("See `src/pool.ts:40`.").named("plan.md");
//! let answer = Run::new(request, ProjectFiles::in_snapshot(&files)).finish();
//! assert_eq!(answer.report.verdict, Verdict::Fail);
//! ```

mod any_kind;
pub(crate) mod checkers;
mod context;
pub(crate) mod detect;
mod detect_json;
pub(crate) mod explain;
pub(crate) mod find_inputs;
mod input;
mod logs;
pub(crate) mod present;
pub(crate) mod rejection;
mod request;
mod run;
#[cfg(feature = "schema")]
pub(crate) mod schema;
mod selection;
mod selection_by_content;
#[cfg(feature = "session")]
mod session_totals;
pub(crate) mod subjects;

pub use any_kind::{Check, CheckOptions};
#[cfg(feature = "claims")]
pub use checkers::claims::{CheckClaims, ListFiles};
#[cfg(feature = "envelope")]
pub use checkers::envelope::{FindEnvelopes, SealEnvelope, VerifyEnvelope};
#[cfg(feature = "fsm")]
pub use checkers::fsm::{CheckModel, ConvertModel};
#[cfg(feature = "gate")]
pub use checkers::gate::CheckToolCall;
#[cfg(feature = "record")]
pub use checkers::record::{
    CheckRecord, ListPending, PendingOptions, ReadConversation, SaveRecord, SearchRecords,
};
#[cfg(all(feature = "fsm", not(first_load)))]
pub use checkers::replay::ReplayLog;
#[cfg(feature = "repro")]
pub use checkers::repro::CheckReproduction;
#[cfg(feature = "session")]
pub use checkers::session::{AuditSessions, AuditSessionsOptions, CheckSession};
#[cfg(feature = "trace")]
pub use checkers::trace::{AppendTrace, AuditTrace, PlanPaths, RankLines, RepairTrace, ResumeTrace};
pub use find_inputs::{FindInputs, FoundInputs, SkipReason, SkippedFiles};
pub use input::Input;
pub use request::Request;
pub use run::{Answer, Run, RunState};
#[cfg(feature = "session")]
pub use session_totals::{ClaimTotals, LogTotals, SessionTotals};
