//! Why a gate is not `ok`.

use serde::{Deserialize, Serialize};

/// Why a gate is not `ok`, for a program to tell by. The wording of a gate's `reason` may change, and these do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum GateReason {
    /// The sidecar cannot be parsed as one JSON object.
    NotOneObject,
    /// A field that is required or recommended is not given.
    FieldMissing,
    /// A field is not in the schema.
    FieldUnknown,
    /// A field has a value that the schema does not allow.
    FieldInvalid,
    /// A field exists only from a later version than the envelope's.
    FieldTooNew,
    /// A digest is still the placeholder of a template.
    Placeholder,
    /// The version is below the receiver's `minVersion`.
    VersionTooOld,
    /// It is version 1, after the last day on which that had to be accepted.
    VersionExpired,
    /// An id is not a UUID.
    NotUuid,
    /// A lateral consult has a performative that the published schema does not list.
    ConsultNotAllowed,
    /// An escalation or a refusal does not give its cause as an assumption.
    AssumptionMissing,
    /// A refusal does not expect `DELEGATE` or `DECIDE` in reply.
    ExpectedReplyMissing,
    /// The payload is at none of the places where it may be.
    PayloadMissing,
    /// The host will not read the payload.
    PayloadRefused,
    /// The host has yet to read the payload.
    PayloadUnread,
    /// The envelope is for another file than the one that was asked about.
    OtherPayload,
    /// The payload's SHA-256 is not `integrity.value`.
    DigestMismatch,
    /// The payload's HMAC is not `integrity.value`.
    HmacMismatch,
    /// The envelope has an HMAC, and no key was given.
    KeyMissing,
    /// `integrity.method` is neither `sha256` nor `hmac-sha256`.
    MethodUnknown,
    /// The receiver requires an HMAC, and the envelope has a plain digest.
    HmacRequired,
    /// `artifact.sha256` holds the HMAC tag.
    TagAsDigest,
    /// `artifact.sha256` is not the payload's SHA-256.
    ArtifactDigestMismatch,
    /// `artifact.size_bytes` is not the payload's size.
    SizeMismatch,
    /// A high-trust envelope has only a plain digest.
    HighTrustWithoutHmac,
    /// A high-trust envelope has no `ise` block.
    HighTrustWithoutIse,
    /// The envelope is addressed to another agent than the receiver.
    WrongReceiver,
    /// No contracts were given, and the edge is not the built-in one.
    ContractsNotGiven,
    /// The host has yet to read the contracts.
    ContractsUnread,
    /// No contract is for the envelope's edge.
    EdgeUndeclared,
    /// The contract does not allow the performative, the kind of artifact or the `edge_origin`.
    NotAllowed,
    /// The payload lacks a section that the contract requires.
    SectionMissing,
    /// The envelope lacks a handle that the contract requires.
    HandleMissing,
    /// More tokens are used than the envelope's budget or the contract's cap.
    OverBudget,
    /// The summary is over 200 tokens.
    SummaryTooLong,
}
