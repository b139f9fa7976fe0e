//! Which file a sentence is about when it names none.
//!
//! The nearest naming wins: earlier in the same item or row, a parent item or lead-in, a "**File**:" line, a heading.

use std::rc::Rc;

use crate::claims::document::{Block, BlockKind, Document, Sentence, Site};
use crate::claims::mention::{LineMention, PathMention, Shape, is_known_without_extension};
use crate::claims::statement::{Naming, Place};
use crate::code::extension;

type Files = Vec<Rc<PathMention>>;

/// A passage that names more files than this is about none of them in particular.
const MAX_FILES: usize = 6;
/// How many of the files that were named last are kept as further candidates.
const MAX_RECENT_FILES: usize = 10;
const FILE_LABELS: &[&str] =
    &["file", "files", "file(s)", "location", "locations", "path", "modify", "where", "source"];

#[derive(Clone, Default)]
pub(super) struct Context {
    /// The files that the text around the sentence is about.
    topic: Files,
    /// Nothing marks `topic` as such. It is the only file that the section has named.
    is_topic_by_default: bool,
    /// Those that were named last before it in its section, and those of the sections around it.
    recent: Files,
    /// Those of a "**File**:" line above it.
    pub labelled: Files,
}

impl Context {
    /// The place that is meant at a position with no file of its own.
    pub(super) fn place_at(&self, site: Site, lines: Option<&LineMention>) -> Place {
        let sentence = site.sentence;
        let earlier = (0..site.at).rev().find_map(|at| file_at(sentence, at));
        let in_sentence = files_in(std::slice::from_ref(sentence));
        let files = match earlier {
            Some(file) => vec![file.clone()],
            None if self.topic.is_empty() => in_sentence.clone(),
            None => self.topic.clone(),
        };
        let mut other_files = Files::new();
        for file in in_sentence.iter().take(MAX_FILES).chain(&self.topic).chain(&self.recent) {
            if !has(&files, file) && !has(&other_files, file) {
                other_files.push(file.clone());
            }
        }
        let is_by_default = earlier.is_none() && self.is_topic_by_default;
        Place {
            files: if files.len() > MAX_FILES { Vec::new() } else { files },
            other_files,
            lines: lines.cloned(),
            naming: if is_by_default { Naming::Earlier } else { Naming::Context },
            description: Vec::new(),
        }
    }
}

/// The text under one heading.
#[derive(Default)]
struct Section {
    level: usize,
    in_heading: Files,
    labelled: Files,
    /// The list that `labelled` is from. More files in the same list add to them, and any other takes their place.
    labelled_in: Option<usize>,
    /// The last first.
    recent: Files,
}

pub(super) fn of_each_sentence(document: &Document) -> Vec<Context> {
    let mut contexts = Vec::with_capacity(document.sentences.len());
    let mut sections = vec![Section::default()];
    // For each block, what a block that is nested in it is about.
    let mut topics_of_blocks: Vec<Files> = Vec::with_capacity(document.blocks.len());
    for block in &document.blocks {
        let sentences = &document.sentences[block.sentences.clone()];
        if let BlockKind::Heading { level } = block.kind {
            sections.retain(|section| section.level < level);
            sections.push(Section { level, ..Section::default() });
        }
        let inherited = block.parent.map_or(Files::new(), |parent| topics_of_blocks[parent].clone());
        // All cells of a row are about its files, also those that come before them.
        let mut topic = if block.kind == BlockKind::Row { files_in(sentences) } else { Files::new() };
        if topic.is_empty() {
            topic = inherited;
        }
        for sentence in sentences {
            contexts.push(context_in(&sections, &topic));
            let named = files_in(std::slice::from_ref(sentence));
            if let Some(section) = sections.last_mut() {
                section.note(block, sentence, &named);
            }
            if !named.is_empty() && block.kind != BlockKind::Row {
                topic = named;
            }
        }
        topic.truncate(MAX_FILES + 1);
        topics_of_blocks.push(topic);
    }
    contexts
}

fn context_in(sections: &[Section], topic_of_block: &Files) -> Context {
    let inside_out = || sections.iter().rev();
    let of_sections = inside_out().flat_map(|section| [&section.labelled, &section.in_heading]);
    // Where a section has named just one file, a later "line 40" can only be of that.
    let only_recent = sections.last().map(|section| &section.recent).filter(|recent| recent.len() == 1);
    let marked = [topic_of_block].into_iter().chain(of_sections).find(|files| !files.is_empty());
    let topic = marked.or(only_recent).filter(|files| files.len() <= MAX_FILES);
    Context {
        is_topic_by_default: marked.is_none() && topic.is_some(),
        topic: topic.cloned().unwrap_or_default(),
        recent: inside_out().flat_map(|section| &section.recent).take(MAX_RECENT_FILES).cloned().collect(),
        labelled: inside_out()
            .map(|section| &section.labelled)
            .find(|files| !files.is_empty())
            .cloned()
            .unwrap_or_default(),
    }
}

impl Section {
    fn note(&mut self, block: &Block, sentence: &Sentence, named: &Files) {
        if named.is_empty() {
            return;
        }
        if matches!(block.kind, BlockKind::Heading { .. }) {
            self.in_heading = named.clone();
        } else if is_labelled_as_file(sentence) {
            let list = block.surroundings.list;
            if list.is_none() || list != self.labelled_in || sentence.says(0, "file :") {
                self.labelled.clear();
            }
            self.labelled_in = list;
            self.labelled.extend(named.iter().cloned());
            self.labelled.truncate(MAX_FILES + 1);
        }
        self.recent.retain(|file| !has(named, file));
        self.recent.splice(0..0, named.iter().rev().cloned());
        self.recent.truncate(MAX_RECENT_FILES);
    }
}

/// "**File**: `a.ts`", or an item under "Files:".
fn is_labelled_as_file(sentence: &Sentence) -> bool {
    let is_under_label =
        sentence.labels.last().is_some_and(|label| label.words.len() == 1 && label.has_any(FILE_LABELS));
    is_under_label || (sentence.is_any(0, FILE_LABELS) && sentence.word(1) == ":")
}

/// The file at a position, if it is one that can have lines.
pub(super) fn file_at<'s>(sentence: &'s Sentence, at: usize) -> Option<&'s Rc<PathMention>> {
    sentence.path(at).filter(|mention| {
        let is_file = !extension(&mention.path).is_empty() || mention.lines.is_some();
        let is_path = mention.shape > Shape::Doubtful || mention.path.contains('/');
        (is_file && is_path && !mention.is_link_to_page()) || is_known_without_extension(mention.name())
    })
}

/// The different files that some sentences name. One more than [`MAX_FILES`] is enough to tell that they are too many.
fn files_in(sentences: &[Sentence]) -> Files {
    let mut files = Files::new();
    for file in
        sentences.iter().flat_map(|sentence| (0..sentence.len()).filter_map(|at| file_at(sentence, at)))
    {
        if files.len() <= MAX_FILES && !has(&files, file) {
            files.push(file.clone());
        }
    }
    files
}

fn has(files: &Files, file: &PathMention) -> bool {
    files.iter().any(|known| known.path == file.path)
}
