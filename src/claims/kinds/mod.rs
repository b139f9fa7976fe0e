//! Each kind of claim: how it is phrased, and what makes it true.

mod attribution;
mod citation;
mod count;
mod fence;
mod input;
mod length;
mod line;
mod member;
pub(super) mod name;
mod path;
mod quantity;
mod symbol;
mod tree;
mod unit;
mod value;

use super::exempt::guess;
use super::fixes::reconcile_shared_places;
use super::judge::Judge;

pub(super) fn judge_all(judge: &mut Judge) {
    let document = judge.document;
    let catalog = name::Catalog::new(judge.facts);
    input::claims(judge);
    document.fences.iter().for_each(|fence| tree::plan(judge, fence));
    document.fences.iter().for_each(|fence| fence::claims(judge, fence));
    for sentence in &document.sentences {
        judge.is_among_guesses =
            guess::opens_guesses(sentence) || (judge.is_among_guesses && !sentence.opens_block);
        // The more a kind says of a mention, the earlier it takes it.
        length::claims(judge, sentence, &catalog);
        count::claims(judge, sentence, &catalog);
        value::claims(judge, sentence);
        name::claims(judge, sentence, &catalog);
        for attribution in attribution::attributions(judge, sentence) {
            citation::claims(judge, sentence, &attribution);
        }
        member::claims(judge, sentence);
        line::claims(judge, sentence);
        path::claims(judge, sentence);
    }
    judge.is_among_guesses = false;
    document.fences.iter().for_each(|fence| tree::claims(judge, fence, &catalog));
    reconcile_shared_places(judge);
}
