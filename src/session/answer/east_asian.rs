//! The few Japanese, Chinese and Korean words that a report of a run or a commit needs, as English words.
//!
//! Only plain, affirmative forms are listed. Any other ending is left as an unknown word after the verb, where it reads
//! as an object, so a denial or a hope in these languages is never taken for a claim.

const WORDS: &[(&str, &[&str])] = &[
    ("tests", &["テスト", "测试", "測試", "테스트"]),
    ("build", &["ビルド", "构建", "建置", "编译", "빌드"]),
    ("typecheck", &["型チェック", "类型检查", "타입 체크"]),
    ("commit", &["コミット", "提交", "커밋"]),
    (
        "passed",
        &[
            "成功",
            "成功しました",
            "成功しています",
            "成功です",
            "通過",
            "通過しました",
            "パス",
            "パスしました",
            "パスしています",
            "通过",
            "通过了",
            "통과",
            "통과했습니다",
            "성공",
            "성공했습니다",
        ],
    ),
    ("failed", &["失敗", "失败", "실패"]),
    ("all", &["すべて", "全て", "全部", "所有", "ともに", "均", "都", "모두", "모든"]),
    ("also", &["も", "が", "は", "已", "도", "가", "는"]),
    ("not", &["未", "没", "沒", "不", "无法"]),
    ("should", &["应该", "应", "确保", "如果", "请", "需要", "可以", "会", "待"]),
    (",", &["・", "、", "，"]),
    // These follow a number, and say what kind of thing is counted.
    ("", &["个", "個", "件", "项", "개"]),
];

pub(super) fn is_east_asian(character: char) -> bool {
    ('\u{2e80}'..'\u{f900}').contains(&character) && (character.is_alphabetic() || "・、".contains(character))
        || character == '，'
}

/// The English word for what a text starts with, and that part's length. Any other letter is an unknown word.
pub(super) fn first_word(text: &str) -> (&'static str, usize) {
    let known = WORDS.iter().flat_map(|(english, forms)| forms.iter().map(move |form| (*english, *form)));
    let longest = known.filter(|(_, form)| text.starts_with(form)).max_by_key(|(_, form)| form.len());
    longest.map_or((UNKNOWN, text.chars().next().map_or(0, char::len_utf8)), |(english, form)| {
        (english, form.len())
    })
}

pub(in crate::session) const UNKNOWN: &str = "(unknown)";
