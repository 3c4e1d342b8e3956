//! The grammar of a clause that states an intent, the same in both languages:
//!
//! ```text
//! clause = lead* action          好的，| 我 现在 来 | 修改…        Now | let me also | run…
//! ```
//!
//! The leads say who acts and how soon, in any order. The action is a verb of work, which in Chinese may follow its
//! object or its tool ("把配置改掉", "用 grep 搜索") and must not be marked as done ("修改了").

use super::word_list::WordList;
use super::words;

#[derive(Clone, Copy)]
enum Lead {
    LetMe,
    We,
    Will,
    I,
    Now,
    Next,
    Filler,
}

/// The first list that matches wins, so "让我们" comes before "让我", and "i'm going to" before "i'm".
static LEADS: [(Lead, &WordList); 7] = [
    (Lead::We, &words::WE),
    (Lead::LetMe, &words::LET_ME),
    (Lead::Will, &words::WILL),
    (Lead::I, &words::I),
    (Lead::Now, &words::NOW),
    (Lead::Next, &words::NEXT),
    (Lead::Filler, &words::FILLERS),
];

/// The kinds of lead that a clause has.
#[derive(Clone, Copy)]
struct Leads(u8);

impl Leads {
    /// Also returns the text after them. They may be set off by commas.
    fn strip_from(mut text: &str) -> (Self, &str) {
        let mut kinds = 0;
        while let Some((lead, rest)) = LEADS
            .iter()
            .find_map(|(lead, list)| Some((*lead, list.strip_from(text)?)))
        {
            kinds |= 1 << lead as u8;
            text = rest.trim_start_matches([',', ' ']);
        }
        (Self(kinds), text)
    }

    fn has(self, lead: Lead) -> bool {
        self.0 & 1 << lead as u8 != 0
    }
}

pub enum Intent {
    /// "Let me run it", "我现在来运行".
    Immediate,
    /// "I'll run it", "我会运行": it may as well be a promise or part of a plan.
    Future,
    /// "Let's run it", "接下来运行": it may as well be addressed to the user.
    Impersonal,
}

/// The first intent in a normalized sentence, and the offset of its clause.
pub fn first_intent(sentence: &str) -> Option<(Intent, usize)> {
    let mut start = 0;
    for clause in sentence.split([',', ':']) {
        // English also joins clauses with a word or a dash alone.
        let spaces = clause.bytes().enumerate().filter(|&(_, byte)| byte == b' ');
        let joints = spaces.filter_map(|(at, _)| words::JOINTS.strip_from(&clause[at + 1..]));
        for part in [clause.trim_start()].into_iter().chain(joints) {
            let at = start + clause.len() - part.len();
            if let Some(intent) = intent_of(&sentence[at..]) {
                return Some((intent, at));
            }
        }
        start += clause.len() + 1;
    }
    None
}

pub fn starts_with_action(text: &str) -> bool {
    words::ACTIONS.strip_from(text).is_some() || starts_with_gerund(text)
}

/// The intent of the clause that `text` begins with.
fn intent_of(text: &str) -> Option<Intent> {
    let (leads, rest) = Leads::strip_from(text);
    let is_english = text[..text.len() - rest.len()].is_ascii();
    let action = rest.split([',', ':']).next()?;
    if is_english {
        english_intent(leads, action)
    } else {
        // In "我继续。" the last lead is itself the verb.
        let goes_on = text.trim_end_matches('.').ends_with("我继续");
        chinese_intent(leads, action).filter(|_| goes_on || is_action(action))
    }
}

fn english_intent(leads: Leads, action: &str) -> Option<Intent> {
    if leads.has(Lead::LetMe) {
        // Nearly any verb is work after "let me".
        return words::SPEECH
            .strip_from(action)
            .is_none()
            .then_some(Intent::Immediate);
    }
    let is_now = leads.has(Lead::Now) || action.trim_end_matches('.').ends_with(" now");
    if leads.has(Lead::Will) || leads.has(Lead::We) {
        return is_action(action).then_some(match (leads.has(Lead::Will), is_now) {
            (true, true) => Intent::Immediate,
            (false, false) => Intent::Impersonal,
            _ => Intent::Future,
        });
    }
    let is_under_way = is_now || action.ends_with("...") || action.ends_with('…');
    let intent = if leads.has(Lead::I) {
        Intent::Future
    } else {
        Intent::Impersonal
    };
    (is_under_way && starts_with_gerund(action)).then_some(intent)
}

/// Chinese has no tense, so "我" alone is not enough: some word must say that the action is still to come.
fn chinese_intent(leads: Leads, action: &str) -> Option<Intent> {
    let is_now = leads.has(Lead::Now);
    let is_soon = is_now || leads.has(Lead::Next);
    if leads.has(Lead::LetMe) || leads.has(Lead::I) && is_now {
        Some(Intent::Immediate)
    } else if leads.has(Lead::I) {
        (is_soon || leads.has(Lead::Will) || words::BRIEFLY.occur_in(action))
            .then_some(Intent::Future)
    } else if leads.has(Lead::We) && is_now {
        Some(Intent::Future)
    } else {
        (is_soon && !has_other_predicate(action)).then_some(Intent::Impersonal)
    }
}

fn is_action(text: &str) -> bool {
    if words::LOOK_ALIKES.strip_from(text).is_some() {
        return false;
    }
    // "把" has no other use than to put the object before a verb.
    if text.starts_with('把') {
        return !is_done(text);
    }
    let after_verb = words::ACTIONS.strip_from(text).or_else(|| {
        let phrase = words::PREPOSITIONS.strip_from(text)?;
        words::ACTIONS.find_in(phrase).map(|(_, after)| after)
    });
    after_verb.is_some_and(|after| words::NOT_A_VERB.strip_from(after).is_none()) && !is_done(text)
}

/// A Chinese action up to a word such as "看看". In "看看改了什么" the "了" belongs to what is looked at, not to the action.
fn own_part(text: &str) -> &str {
    words::BRIEFLY
        .find_in(text)
        .map_or(text, |(before, _)| before)
}

fn has_other_predicate(text: &str) -> bool {
    words::ACTIONS
        .strip_from(own_part(text))
        .is_some_and(|object| words::PREDICATES.occur_in(object))
}

/// Whether "了" marks the action as done.
fn is_done(text: &str) -> bool {
    let own = own_part(text);
    own.match_indices('了').any(|(at, mark)| {
        let after = &text[at + mark.len()..];
        !own[..at].ends_with(['为', '除']) && !after.starts_with(['解', '哪', '什'])
    })
}

/// "checking", "writing", "running".
fn starts_with_gerund(text: &str) -> bool {
    let word = text.split(|it: char| !it.is_ascii_alphabetic()).next();
    let Some(stem) = word
        .and_then(|it| it.strip_suffix("ing"))
        .filter(|it| it.len() > 2)
    else {
        return false;
    };
    [stem, &format!("{stem}e"), &stem[..stem.len() - 1]]
        .iter()
        .any(|verb| words::ACTIONS.strip_from(verb).is_some())
}
