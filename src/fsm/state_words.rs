//! What the names in a sketch say about the part that a state or a label has in it.

/// How a name says that a machine ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// The work is done, or the thing's life is over.
    Completion,
    /// Someone called it off or turned it down.
    Refusal,
    /// It went wrong. Such a state often lacks a way back by mistake.
    Failure,
}

/// These keep their meaning at the start of a longer name, as in `CompletedWithErrors`.
const FINISHED: &str = "done complete completed finished success succeeded successful ended final finalized \
    finalised terminal terminated closed archived deleted removed destroyed disposed purged retired expired \
    resolved settled merged fulfilled delivered published refunded ready exited stopped completado completada \
    finalizado finalizada concluido concluído concluida concluída terminado terminé abgeschlossen fertig \
    завершен завершён";
/// These end a machine only as the last word: `ORDER_SHIPPED` does, and `end_of_turn` does not.
const ACHIEVED: &str = "end exit finish stop shutdown completion ok passed approved accepted confirmed verified \
    validated paid shipped sent received released deployed live active activated loaded processed applied \
    committed executed saved stored recorded posted promoted consumed redeemed used granted won hired graduated \
    signed installed imported exported uploaded downloaded indexed synced reconciled converted sold returned \
    revoked superseded deprecated obsolete decommissioned erased evicted gameover available deregistered victory acknowledged fixed \
    filled disbursed generated anonymized anonymised repaid";
const REFUSED: &str = "cancelled canceled cancel rejected reject declined denied refused withdrawn abandoned \
    aborted dropped discarded dismissed skipped ignored void voided vetoed killed banned deactivated disabled \
    inactive unsubscribed optedout invalidated replaced duplicate lapsed forfeited reversed reverted rolledback wontfix \
    noshow waived defaulted writtenoff disconnected churned cancelado cancelada rechazado rechazada rejeitado annulé abgebrochen abgelehnt";
const FAILED: &str = "failed failure fail error errored fatal crashed timeout timedout dead deadletter \
    deadlettered dlq exhausted invalid forbidden unauthorized notfound bounced undeliverable lost defeat halted \
    empty faulted fallido falhou fehlgeschlagen";
/// Words that say that more is to come, as in `REFUND_PENDING` and `ready_for_review`.
const UNFINISHED: &str = "pending awaiting await waiting wait retry retrying retryable recoverable recovery \
    temporary transient requested needs hold stuck almost half pre for to not review";
const WAITING: &str = "retry retrying backoff stuck stalled hung blocked deadlock limbo orphaned wait waiting awaiting \
    pending parked hold held paused suspended frozen overdue stale retryable recovering quarantined escalated \
    jammed wedged stranded trap trapped broken disputed review";

/// Scripts without spaces between their words are searched for these.
const UNSPACED: [(&str, Ending); 3] = [
    ("失败 失敗 错误 錯誤 超时 エラー 실패", Ending::Failure),
    ("取消 拒绝 拒絕 驳回 作废 キャンセル 却下 취소", Ending::Refusal),
    ("完成 完了 成功 结束 結束 終了 关闭 归档 删除 过期 완료 종료", Ending::Completion),
];

/// Whether a word is in a list that has spaces between its words.
pub(super) fn is_listed(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// The words of `PAYMENT_FAILED`, `paymentFailed` or `Error500`, in lower case and without digits.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for character in name.chars() {
        if !character.is_alphabetic() || (character.is_uppercase() && follows_lower_case) {
            spaced.push(' ');
        }
        if character.is_alphabetic() {
            spaced.extend(character.to_lowercase());
        }
        follows_lower_case = character.is_lowercase();
    }
    let is_filler = |word: &&str| is_listed(word, "state status st s ui page screen view");
    spaced.split_whitespace().filter(|word| !is_filler(word)).map(str::to_owned).collect()
}

fn ending_of_word(word: &str) -> Option<Ending> {
    let lists = [(FINISHED, Ending::Completion), (REFUSED, Ending::Refusal), (FAILED, Ending::Failure)];
    lists.into_iter().find(|(list, _)| is_listed(word, list)).map(|(_, ending)| ending)
}

/// How a state ends a machine, if it has one of the usual names for that.
pub(super) fn ending(name: &str) -> Option<Ending> {
    if !name.is_ascii() && !name.contains(['未', '待', '中']) {
        let is_in_name = |(list, _): &(&str, Ending)| list.split(' ').any(|word| name.contains(word));
        if let Some((_, ending)) = UNSPACED.into_iter().find(is_in_name) {
            return Some(ending);
        }
    }
    let words = words_of(name);
    let (first, last) = (words.first()?, words.last()?);
    let last_two = words[words.len().saturating_sub(2)..].concat();
    if words.len() > 1 && (ending_of_word(&last_two).is_some() || last_two == "gameover") {
        return ending_of_word(&last_two).or(Some(Ending::Completion));
    }
    if words.iter().any(|word| is_listed(word, UNFINISHED)) {
        return None;
    }
    let by_first = if last.ends_with("ing") { None } else { ending_of_word(first) };
    match ending_of_word(last) {
        // `failed_final` is a failure.
        Some(Ending::Completion) => by_first.or(Some(Ending::Completion)),
        None if is_listed(last, ACHIEVED) => by_first.or(Some(Ending::Completion)),
        by_last => by_last.or(by_first),
    }
}

/// Whether a name is more like that of a state than of a service, a file or a person.
pub(super) fn sounds_like_state(name: &str) -> bool {
    const USUAL: &str = "idle init initial start new draft open active inactive ready busy done end error success \
        failure complete off review live paid sent wait retry todo backlog progress hold";
    let is_usual = |word: &String| word.ends_with("ed") || word.ends_with("ing") || is_listed(word, USUAL);
    // Nothing can be told from `A`, `S1`, or a name in another script.
    name.len() <= 2 || !name.is_ascii() || words_of(name).iter().any(is_usual)
}

/// Whether a name is that of a state that is meant to be left again.
pub(super) fn is_waiting(name: &str) -> bool {
    words_of(name).iter().any(|word| is_listed(word, WAITING))
}

/// Whether a name is that of a state that waits, or in which something has gone wrong.
pub(super) fn is_trouble(name: &str) -> bool {
    words_of(name).iter().any(|word| is_listed(word, WAITING) || is_listed(word, FAILED))
}

/// Whether a label tells of a step in words, or says who takes it, and so is not the name of an event.
pub(super) fn is_description(label: &str) -> bool {
    const AGENTS: &str = "user admin system operator owner reviewer agent worker server client customer manual \
        manually auto automatic automatically optional terminal final";
    label.contains(' ') || !label.is_ascii() || is_listed(&label.to_lowercase(), AGENTS)
}

/// Whether a name such as "(terminal)" or "final state" would pass for a remark that something is an end.
pub(super) fn tells_of_an_end(name: &str) -> bool {
    let is_phrase = name.contains([' ', '(', '[']);
    let lower = name.to_lowercase();
    is_phrase
        && lower
            .split(|mark: char| !mark.is_alphabetic())
            .any(|word| is_listed(word, "terminal final absorbing end"))
}
