//! Why a claim is neither confirmed nor refuted by a finding of its own.

use serde::{Deserialize, Serialize};

/// A stable name for the reason why a claim is unchecked, or why a state machine is refuted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum ReasonCode {
    // The words do not claim that it is so now.
    Planned,
    SaidAbsent,
    Guess,
    Example,
    Changelog,
    MarkedIgnored,
    ProposedCode,
    ProposedSignature,
    WantedValue,
    WantedSize,
    WantedCount,

    // It is not clear what the words are about.
    NoFileNamed,
    OtherCode,
    TreeLabel,
    PartialSize,
    CombinedSize,
    PartialCount,
    CommonFileName,
    CommonFolderName,
    RuntimeFile,
    ProjectNamePrefix,

    // It may be true of something outside the project's files.
    OutsideWorkspace,
    UncheckedFolder,
    BuildOutput,
    SettingsIgnored,
    GitIgnored,
    Submodule,
    OtherLanguage,
    ToolFolder,
    OtherProject,
    Prompt,
    LinkedElsewhere,
    SitePage,
    LibrarySymbol,
    LibraryType,
    BuiltInName,
    InstalledName,

    // The code does not settle it.
    TypeNotInFile,
    NotAMember,
    MaybeInherited,
    ValueNotSet,
    ValueNotLiteral,

    // Something that the check needs is lacking.
    NoWorkspace,
    FileNotRead,
    NotOneFile,
    BadFrontMatter,
    NoDigest,
    NoModel,

    // It is a state machine that did not pass.
    MachineSuperseded,
    MachineIncomplete,
    MachineFailed,

    // New codes go last, since programs may have cast the earlier ones to numbers.
    ReadersProject,
    TestData,
    AmongMissingPaths,
    RelativeToOtherFile,
    GeneratedPage,
    RelationNotSeen,
    ArgumentsDiffer,
    FileUnclear,
    UnknownName,
    MaybeGenerated,
    NotReadCleanly,
    SeveralMeanings,
    FolderUnclear,
    NoManifest,
    VersionUnclear,
    MaybeBuiltAtRunTime,
    OtherProgram,
    NoHistory,
    OtherRevision,
    OtherVersion,
    IndirectDependency,
    TypeNotComparable,
    MachineNotRead,
}

impl ReasonCode {
    /// The reason in words, as a claim's `reason` has it. They complete "it is unchecked, since".
    pub fn text(self) -> &'static str {
        match self {
            Self::Planned => "it is still to be made",
            Self::SaidAbsent => "it is said not to be there",
            Self::Guess => "it is declared a guess",
            Self::Example => "it is only an example",
            Self::Changelog => "a changelog tells of earlier versions",
            Self::MarkedIgnored => "it is marked to be ignored",
            Self::ProposedCode => "the block shows code that is proposed",
            Self::ProposedSignature => "the signature is one that is proposed",
            Self::WantedValue => "it is a value that is wanted or supposed",
            Self::WantedSize => "it is a size that is wanted",
            Self::WantedCount => "it is a number that is wanted",
            Self::NoFileNamed => "no file is named next to it",
            Self::OtherCode => "the block is not code of that file",
            Self::TreeLabel => "it may be a label, or a name with a space",
            Self::PartialSize => "it may be the size of a part or of a change",
            Self::CombinedSize => "it may be the size of several files",
            Self::PartialCount => "it may count only some of them, or something other than files",
            Self::CommonFileName => "any project may have a file of that name",
            Self::CommonFolderName => "any project may have a folder of that name",
            Self::RuntimeFile => "a name with no folder may be of something that a program makes or reads",
            Self::ProjectNamePrefix => "its first part may be the project's own name",
            Self::OutsideWorkspace => "it is outside the workspace",
            Self::UncheckedFolder => {
                "it is in a folder whose content is not checked: ignored, linked, or a submodule that is not checked out"
            }
            Self::BuildOutput => "it is build output, or is installed",
            Self::SettingsIgnored => "the settings ignore it",
            Self::GitIgnored => "git ignores it",
            Self::Submodule => "it is in a submodule that is not checked out",
            Self::OtherLanguage => "the workspace has no file in that language",
            Self::ToolFolder => "it is in a tool's folder that this workspace does not have",
            Self::OtherProject => "a folder that starts in none of the workspace may be another project's",
            Self::Prompt => "a prompt names the files of the project that it is run in",
            Self::LinkedElsewhere => "the document links to it elsewhere",
            Self::SitePage => "it may be a page of a site that is built",
            Self::LibrarySymbol => "it is a library's",
            Self::LibraryType => "its type is not defined in the workspace, so it may be a library's",
            Self::BuiltInName => "agent hosts have one of that name built in",
            Self::InstalledName => "it may be installed from outside the workspace",
            Self::TypeNotInFile => "the file has the name, but not its type",
            Self::NotAMember => "the name is in a file that uses the type, but not as its member",
            Self::MaybeInherited => "the type may have it from elsewhere",
            Self::ValueNotSet => "no code sets it, so it may be a variable of the environment or a library's",
            Self::ValueNotLiteral => "the code does not set it to one literal of that type",
            Self::NoWorkspace => "there is no workspace",
            Self::FileNotRead => "a file that it needs has not been read",
            Self::NotOneFile => "it names a folder, an ignored file, or too many files",
            Self::BadFrontMatter => "the front matter is not YAML",
            Self::NoDigest => "it has no `sha256_at_creation`",
            Self::NoModel => "no model backs it",
            Self::MachineSuperseded => "it is the machine before the change",
            Self::MachineIncomplete => "it could not be checked to the end",
            Self::MachineNotRead => "it is not written in a way that can be read as a machine",
            Self::MachineFailed => "the model check found an error",
            Self::ReadersProject => "a guide speaks of the files in its reader's project",
            Self::TestData => "the document is a template, data for a test, or another project's",
            Self::AmongMissingPaths => "most paths around it are missing too, and one warning stands for all",
            Self::RelativeToOtherFile => "it may be relative to a file other than the document",
            Self::GeneratedPage => "a part of the page is generated, and may have that heading",
            Self::RelationNotSeen => "the file has the name, but was not seen to define or use it as is said",
            Self::ArgumentsDiffer => "the name is there, but was not seen with these arguments",
            Self::UnknownName => "no source file has it, but it may be a library's or still to be made",
            Self::FileUnclear => "it is not clear which of the files nearby is meant",
            Self::MaybeGenerated => "a macro, an included file or generated code may declare it",
            Self::NotReadCleanly => "the file that would settle it could not be read in full",
            Self::SeveralMeanings => "the project has several things of that name",
            Self::FolderUnclear => "it is not clear in which folder the command is run",
            Self::NoManifest => "the project has no manifest that would declare it",
            Self::VersionUnclear => "the manifest allows several versions, and no lock file settles it",
            Self::MaybeBuiltAtRunTime => "code may put the name together when it runs",
            Self::OtherVersion => "the words may be about another version than the project's",
            Self::IndirectDependency => "only a lock file has it, so another package may be what needs it",
            Self::OtherProgram => "it may be another program's",
            Self::NoHistory => "the project's whole history is not at hand",
            Self::OtherRevision => "it is of another branch, tag or commit",
            Self::TypeNotComparable => "the declared type is written otherwise, and may mean the same",
        }
    }
}
