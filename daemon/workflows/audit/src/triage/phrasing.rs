//! Words one sentence as a title, if it would make sense to somebody who never saw the review.

use std::sync::LazyLock;

use super::clause::Clause;
use super::request;
use super::text::capitalised;
use super::text::pattern::Lexicon;
use super::text::prose::Sentence;
use super::text::words::CODE;
use super::topic::Topic;
use super::vocabulary::{self, CLASSES};

/// A title is cut to this length where the sentence has a joint for it.
const USUAL: usize = 80;
pub const LONGEST: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    /// Says how the code should be.
    Wish,
    /// Says what is the matter with it.
    Fault,
    /// About the review or the people in it, or not a whole thought.
    Unfit,
    /// Cannot open a statement that stands alone.
    Leaning,
    /// Stands for something that the sentence does not name.
    Pointer,
}

const SIGNS: [(Sign, &str); 5] = [
    (
        Sign::Wish,
        "should|must|ought|needs|deserves; need to|a; could|can @really? be @worked|made|shared|cached
        would|could|might be better|cleaner|clearer|simpler|helpful|useful; better name
        could|would make sense",
    ),
    (
        Sign::Fault,
        "missing|lacks|lack|unused|never|wrong|incorrect|broken|slow|confusing|misleading|ugly|twice
        redundant|inconsistent|duplicated|hacky|outdated|stale|unclear|fragile|brittle|unnecessary
        messy|ignored|ignores|silently|unbounded|hardcoded; too _; no longer; ^ no _
        has|have|is|are no !reason|need|point|way|problem
        does|do|is|are not check*|handle*|cover*|test*|validate*|support*|match|work|document*",
    ),
    (
        Sign::Unfit,
        "i|my|me|you|your|thanks|thank|pr|please|followup|👍|stuff|curiosity|COMMIT|PULL|NUMBER|opinion
        this|that|the|first|second|last commit; ^ do|see|read|look|keep|leave|say|go|continue
        ^ note that; ^ _ and|or _; ^ @work @work @it @edge|because; ^ same|similarly|ditto|likewise; fine|ok|okay; rebase|squash
        read|look|looks|be|is|are|was|say|assume|want|just|long|therefore|including|that|such $
        should|could|would|can|will|not|more|very|how|what|why|if|than|introduced|mentioned $
        address|fix|handle|change|improve|tackle|solve|add|remove|test @it and|when|once|if|@edge
        ^ mark @it as? resolved; ^ no matter|need|action|rush|strong|objection*|idea|worries; no rush; todo; later|future $; circle back
        ^ let|note|debate|stick|start|deal|deserves|reproduce|therefore|thus|hence|things|run|live
        for the moment; right now; move forward; be done|happen $; would happen; in future
        ^ this|it can|could|should|will be done|fixed|addressed|handled; need to do @it
        ^ @work it is; ^ @work this that; ^ @work very|directly|easily; ^ should not? is
        we should|could; this one; those|these changes; and|or @work $; ^ this|it will? need|needs a rework
        ^ @work the? _ nits|comments|suggestions|feedback; ^ make the change|changes @edge",
    ),
    (
        Sign::Leaning,
        "^ if|when|whenever|since|because|as|unless|although|though|while|otherwise|but|or|so|that
        ^ in|on|at|by|for|from|with|without|to|of|due|based|after|before|about|like|once|given|not
        ^ which|who|what|why|how|where|is|are|was|do|does|did|would|could|should|can|will|might|may
        ^ seems|looks|sounds|definitely|true|yes|here|made|make|having|either|both|only|even|ought
        ^ it is|would|could|might|seems be? _? _? to|if|that; ^ we !do|never|have|lack|need
        ^ this|that|it also? means|shows|happens; ^ this|that|it is because|a result",
    ),
    (
        Sign::Pointer,
        "it|them|they|their|here|there|above|below|one; ^ this|these|those
        this|these|those|that @edge|is|are|to|in|into|out|as|for|and|with|on|@modal
        ^ @work to|into|in|out|from",
    ),
];

static LEXICON: LazyLock<Lexicon<Sign>> = LazyLock::new(|| Lexicon::new(CLASSES, SIGNS));

pub struct Phrasing {
    pub title: String,
    /// Only for comparing one with another.
    pub worth: i32,
    /// It asks for a change, rather than states a fault.
    pub asks: bool,
    /// It has words enough to be understood away from what it answers.
    pub is_full: bool,
}

/// `is_complaint` vouches for a sentence that has no word of complaint in it.
pub fn of(sentence: &Sentence, file: Option<&str>, is_complaint: bool) -> Option<Phrasing> {
    let order = request::asked(sentence).and_then(|clause| of_clause(&clause, file, false));
    order.or_else(|| of_clause(&request::stated(sentence), file, is_complaint))
}

fn of_clause(clause: &Clause, file: Option<&str>, is_complaint: bool) -> Option<Phrasing> {
    let text = clause.written(USUAL).or_else(|| clause.written(LONGEST))?;
    // The title is judged as it will be read, without what was cut from it.
    let written = Sentence::new(&text, 1);
    let signs: Vec<_> = LEXICON.find(&written.words).map(|hit| hit.value).collect();
    let has = |sign| signs.contains(&sign);
    let (substance, points) = (clause.substance(), has(Sign::Pointer));
    // "Cache the index" is enough beside a file, or as an item on a list.
    let is_placed = file.is_some() || clause.is_whole_sentence();
    let least = if clause.is_order() && !points && is_placed { 1 } else { 2 };
    let is_clipped = text.starts_with("'s ")
        || text.split(['[', '(']).next().is_some_and(|head| head.contains([']', ')']));
    if has(Sign::Unfit)
        || is_clipped
        || substance < least
        || (points && file.is_none() && !has_name(&written))
    {
        return None;
    }
    let worth = if clause.is_order() {
        let is_work = vocabulary::plain_verb(&written.words[1].text).is_some();
        22 - 6 * i32::from(substance < 2) - 4 * i32::from(!is_work)
    } else if written.is_question() {
        // "Should it be cached?" proposes a change, and "Why is it cached?" does not.
        let proposes = written.words[1].is_any(&["should", "could", "can"]);
        proposes.then_some(14)?
    } else if has(Sign::Leaning) || clause.is_in_question() || substance < 2 + usize::from(points) {
        return None;
    } else if has(Sign::Wish) {
        19
    } else if has(Sign::Fault) || Topic::is_defect_in(&written) {
        16
    } else {
        (is_complaint && written.word_count() >= 4).then_some(12)?
    };
    let asks = clause.is_order() || has(Sign::Wish);
    let is_full = substance >= 3 + usize::from(points) || (substance == 2 && has_name(&written));
    let title = placed(clause, capitalised(&text), file, points)?;
    Some(Phrasing { title, worth: worth - 4 * i32::from(points), asks, is_full })
}

fn has_name(title: &Sentence) -> bool {
    title.words.iter().any(|word| word.text == CODE)
}

/// Adds the file, unless the words are exact without it. None if it is needed and does not fit.
fn placed(clause: &Clause, text: String, file: Option<&str>, points: bool) -> Option<String> {
    let is_exact = !points && clause.substance() >= if clause.has_any(&[CODE]) { 4 } else { 7 };
    let Some(file) = file.filter(|file| !is_exact && !text.contains(file)) else {
        return Some(text);
    };
    let has_place =
        clause.has_any(&["in", "to", "into", "here", "from", "that", "if", "as", "so", "and"]);
    let placed = match clause.is_order() && !has_place {
        true => format!("{text} in {file}"),
        false => format!("{text} ({file})"),
    };
    if placed.chars().count() <= LONGEST { Some(placed) } else { (!points).then_some(text) }
}
