// The public face of the npm package.

export type * from '../generated/types.js';
export { type RunOptions, run } from './call.js';
export { type CheckOptions, type CheckReport, check, detect } from './check.js';
export { type CheckClaimsOptions, type ClaimsReport, checkClaims, listFiles, type RegistryReport } from './claims.js';
export {
  type Conversation,
  type ConversationReport,
  type ReadConversationOptions,
  readConversation,
} from './conversation.js';
export {
  type EnvelopeReport,
  findEnvelopes,
  type SealEnvelopeOptions,
  type SealReport,
  sealEnvelope,
  type VerifyEnvelopeOptions,
  verifyEnvelope,
} from './envelope.js';
export { type CheckToolCallOptions, checkToolCall, type GateReport } from './gate.js';
export type { Content, Input } from './input.js';
export { init, type WasmSource } from './instance.js';
export {
  type CheckModelOptions,
  type ConvertModelOptions,
  type ConvertReport,
  checkModel,
  convertModel,
  type ModelReport,
} from './model.js';
export {
  type CheckRecordOptions,
  checkRecord,
  type RecordReport,
  type SaveRecordOptions,
  type SearchRecordsOptions,
  type SearchReport,
  saveRecord,
  searchRecords,
} from './record.js';
export { type EventLog, type ReplayLogOptions, type ReplayReport, replayLog } from './replay.js';
export { type AnyReport, explain, formatReport, outline } from './reports.js';
export { type CheckReproductionOptions, checkReproduction, type ReproductionReport } from './reproduction.js';
export { type CheckSessionOptions, checkSession, type SessionLog, type SessionReport } from './session.js';
export type { Control } from './slices.js';
export { type Story, storyOf } from './story.js';
export {
  type AppendReport,
  type AppendTraceOptions,
  type AuditTraceOptions,
  appendTrace,
  auditTrace,
  type PathsReport,
  type PlanPathsOptions,
  planPaths,
  type RankReport,
  type RepairReport,
  rankLines,
  repairTrace,
  resumeTrace,
  type TestRun,
  type TraceOptions,
  type TraceReport,
} from './trace.js';
export { type FileReader, type Files, Workspace } from './workspace.js';
