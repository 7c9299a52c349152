//! What a concern is about, from which follow its rating and what leaving it costs.

use std::sync::LazyLock;

use docket_proto::{Dimension, Severity};

use super::text::pattern::Lexicon;
use super::text::prose::Sentence;
use super::text::words::Word;
use super::vocabulary::CLASSES;

/// The gravest comes first, and wins a tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Security,
    DataLoss,
    Crash,
    Race,
    Leak,
    WrongResult,
    Layering,
    Tests,
    Validation,
    Errors,
    Speed,
    Duplication,
    Naming,
    DeadCode,
    Docs,
    Structure,
}

/// Words that settle a topic, and words that hint at it.
const SIGNS: [(Topic, &str, &str); 16] = [
    (
        Topic::Security,
        "vulnerab*|exploit*|xss|csrf|ssrf|attacker*|unauthenticated|unauthorized
        sql|command|shell|code injection; path|directory traversal; side channel; timing attack
        security issue|risk|hole|problem|concern
        leak*|logs|expos* .. secret*|password*|token*|credential*",
        "security|insecure|unsanitized|unescaped|plaintext",
    ),
    (
        Topic::DataLoss,
        "data loss; corrupt*; lose|loses|losing|lost .. data|writes|updates|events|messages
        silently drop*|discard*|overwrit*|truncat*",
        "",
    ),
    (
        Topic::Crash,
        "crash*|panics|segfault*|npe|overflows|underflow*
        will|can|could|may|would|might panic|overflow|throw
        null|nil pointer|deref*; out of bounds|memory; undefined behavi*; is ub; use after free
        divi* by zero; infinite loop|recursion; integer|buffer|stack overflow",
        "panic|overflow|hangs|uninitialized|unbounded",
    ),
    (Topic::Race, "race|races|racy|deadlock*|toctou; not thread safe", "concurrent*|atomic*"),
    (Topic::Leak, "leak|leaks|leaked|leaking; never closed|freed|released; grows without", ""),
    (
        Topic::WrongResult,
        "a|real|existing|this bug; ^ bug; buggy|incorrectly|wrongly; regression !test|tests
        off by one
        is|are|be|looks|seems _? wrong|incorrect|broken
        wrong|incorrect|stale result*|value*|order|data
        does|will not work|handle; will|would|can|could fail|break; returns the? wrong
        drops|loses|skips|misses|ignores|overwrites .. when|if|whenever|unless
        fails|breaks|throws|hangs .. when|if|whenever|unless
        fails|breaks on|for|with; the wrong _
        never called|checked|awaited|set|reset|fires|expires|stops
        double charg*|count*|creat*|free*; charged|counted|sent|applied twice",
        "wrong|incorrect|broken|breaks|fails|bug|bugs|never|ignored|ignores|twice; edge case*",
    ),
    (
        Topic::Layering,
        "layering; tight|tightly coupl*; couples .. to
        circular|cyclic dep*|import*; separation of concerns
        should not depend|import|know; leaky abstraction; layer violation; wrong layer",
        "coupling|coupled|decoupl*|layer|layers|architectur*|abstraction|encapsulat*",
    ),
    (
        Topic::Tests,
        "add*|write|need*|missing|no|without|deserves|have|get _? _? test|tests|testcase*
        untested|flaky|coverage; not tested|covered; unit|regression|integration|e2e test*
        test case*",
        "test|tests|testing|assertion*|mock*|fixture*",
    ),
    (
        Topic::Validation,
        "validat*|sanitiz*|unchecked|unvalidated; bounds|null|nil|range|sanity|length check*
        type safe*",
        "check|checks|guard|verify|invalid|assert|limit|cap|timeout|precondition*|invariant*|cast",
    ),
    (
        Topic::Errors,
        "error handling|message*|context; swallow*
        handle|ignor*|wrap|propagat*|log _? _? error*|exception*|failure*",
        "error|errors|exception*|unwrap|retry|retries",
    ),
    (
        Topic::Speed,
        "performance|perf|quadratic|slow|slower|faster|inefficient|expensive|optimi*|speedup
        hot path|loop",
        "cache|cached|caching|allocat*|efficient*|overhead|latency|batch*|copies",
    ),
    (
        Topic::Duplication,
        "duplicat*|dedup*|dupe|dry; copy past*; same code|logic; single source",
        "reuse|repeated|repeats|shared|helper|consolidat*|unify|common",
    ),
    (
        Topic::Naming,
        "renam*|naming|misnamed; better|clearer|descriptive|confusing|misleading name; call it",
        "name|names|named|consisten*|inconsisten*|convention*",
    ),
    (
        Topic::DeadCode,
        "unused|leftover*|obsolete|unreachable; dead code; commented out; no longer used|needed",
        "remove|removed|removing|delete|redundant|unnecessary|rid|deprecat*",
    ),
    (
        Topic::Docs,
        "document*|undocumented|docs|docstring*|readme|typo*|changelog
        add|adding a? _? comment; doc comment*|string*; stale|outdated|misleading|useless comment*
        comment is|says|should",
        "explain*|wording|doc|mention|clarify",
    ),
    (
        Topic::Structure,
        "decoupl*|refactor*|extract*|simplif*|readab*|hardcod*; hard cod*; magic number*",
        "move|moved|moving|split|cleaner|cleanup|constant|inline|simpler
        indent*|format*|style|newline",
    ),
];

const SURE: u32 = 3;
const HINT: u32 = 1;
/// How many sentences of a concern may report a defect.
const DEFECT_REACH: usize = 4;

static LEXICON: LazyLock<Lexicon<(Topic, u32)>> = LazyLock::new(|| {
    let weighed = |(topic, sure, hints)| [((topic, SURE), sure), ((topic, HINT), hints)];
    Lexicon::new(CLASSES, SIGNS.into_iter().flat_map(weighed))
});

/// Words of a defect, about something other than what the code does.
static NO_REPORT: LazyLock<Lexicon<()>> = LazyLock::new(|| {
    let patterns = "ci|travis|linter|lint|job|pipeline|build .. fail*|break*|broken
        comment|comments|name|docs|doc|wording|message|link|indentation is|are _? wrong|incorrect|broken
        the wrong module|file|place|folder|directory|name|word|commit|branch|pr|thread|section
        performance|perf|speed regression; i|we|you @modal? am|was|are|were|be _? wrong
        ^ is it|this|that a bug; bug fix|report|tracker; assert|abort and crash*";
    Lexicon::new(CLASSES, [((), patterns)])
});

impl Topic {
    /// The title counts again, as it holds the point of the concern.
    pub fn of(title: &Sentence, concern: &[Sentence], path: &str) -> Option<Self> {
        let mut scores = SIGNS.map(|(topic, ..)| (topic, 0));
        for (position, sentence) in [title].into_iter().chain(concern).enumerate() {
            for (score, weight) in scores.iter_mut().zip(weights(sentence)) {
                // A defect makes a finding urgent, so it takes plain words, said early, to claim one.
                let is_stray = score.0.is_defect() && (weight < SURE || position > DEFECT_REACH);
                score.1 += if is_stray { 0 } else { weight * if position == 0 { 2 } else { 1 } };
            }
        }
        // What is wrong with a name or a comment is no wrong behaviour.
        let is_about_words =
            [Self::Naming, Self::Docs].iter().any(|&t| scores[t as usize].1 > SURE);
        if is_about_words && scores[Self::WrongResult as usize].1 <= 3 * SURE {
            scores[Self::WrongResult as usize].1 = 0;
        }
        let weighed = scores.into_iter().filter_map(|(topic, score)| match topic.is_defect() {
            true => (score >= SURE).then_some((topic, score * 2)),
            false => (score > 0).then_some((topic, score)),
        });
        let topic = weighed.rev().max_by_key(|entry| entry.1).map(|entry| entry.0);
        match (topic, Self::of_file(path)) {
            (Some(Self::Security), _) | (_, None) => topic,
            (Some(topic), Some(Self::Tests)) if topic >= Self::Duplication => Some(topic),
            (_, of_file) => of_file,
        }
    }

    pub fn is_in(sentence: &Sentence) -> bool {
        LEXICON.find(&sentence.words).next().is_some()
    }

    pub fn is_defect_in(sentence: &Sentence) -> bool {
        SIGNS
            .iter()
            .zip(weights(sentence))
            .any(|(sign, weight)| sign.0.is_defect() && weight == SURE)
    }

    /// What is wrong in a test or a manual is a fault of the tests or the docs.
    fn of_file(path: &str) -> Option<Self> {
        let path = path.to_ascii_lowercase();
        let mut parts = path.split(['/', '.', '_', '-']);
        if [".md", ".mdx", ".rst", ".adoc"].iter().any(|ending| path.ends_with(ending)) {
            Some(Self::Docs)
        } else {
            parts.any(|part| matches!(part, "test" | "tests" | "spec")).then_some(Self::Tests)
        }
    }

    pub fn is_defect(self) -> bool {
        self <= Self::Layering
    }

    pub fn severity(self) -> Severity {
        match self {
            Self::Security | Self::DataLoss => Severity::Critical,
            _ if self <= Self::Speed => Severity::Warning,
            _ => Severity::Info,
        }
    }

    pub fn dimension(self) -> Dimension {
        match self {
            Self::Security | Self::DataLoss | Self::Crash => Dimension::Bugs,
            Self::Race | Self::Leak | Self::WrongResult => Dimension::Bugs,
            Self::Layering => Dimension::Arch,
            Self::Tests => Dimension::Tests,
            Self::Validation | Self::Errors => Dimension::Defense,
            Self::Duplication | Self::Naming | Self::Structure => Dimension::Cohesion,
            Self::DeadCode | Self::Docs => Dimension::Slop,
            Self::Speed => Dimension::Unknown,
        }
    }

    /// The topic that stands for a dimension which a reviewer named.
    pub fn typical_of(dimension: Dimension) -> Option<Self> {
        use Topic::*;
        let typical = [WrongResult, Layering, Tests, Validation, Structure, DeadCode];
        typical.into_iter().find(|topic| topic.dimension() == dimension)
    }
}

/// The strongest sign of each topic in a sentence.
fn weights(sentence: &Sentence) -> [u32; SIGNS.len()] {
    let mut weights = [0; SIGNS.len()];
    let is_no_report = NO_REPORT.find(&sentence.words).next().is_some();
    for hit in LEXICON.find(&sentence.words) {
        let (topic, weight) = hit.value;
        if !(topic.is_defect() && (is_no_report || is_denied(&sentence.words[..hit.words.start]))) {
            weights[topic as usize] = weights[topic as usize].max(weight);
        }
    }
    weights
}

/// "Not a bug", "no leak".
fn is_denied(before: &[Word]) -> bool {
    let clause = before.iter().rev().take(3).take_while(|word| !word.is_boundary());
    clause.into_iter().any(|word| word.is_any(&["not", "no", "never"]))
}
