//! The classes of words that patterns share.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::text::pattern::Classes;
use super::text::words::Word;

/// Verbs for work on code, in their plain form.
const WORK: &str = "\
    abstract accept add address adjust adopt align allow annotate apply assert audit automate \
    avoid batch benchmark bound build bump cache call cap catch centralize change check choose clarify \
    clean cleanup clear close collapse combine compute consolidate convert copy correct cover \
    create deal declare decouple dedupe deduplicate define delete deprecate detect determine disable do \
    document drop eliminate emit enable encapsulate enforce ensure escape expand explain explore \
    export expose extend extract factor fail figure filter finish fix flatten fold free \
    generalise generalize generate get give guard handle harden hide hoist implement import \
    improve include incorporate index initialize inline integrate introduce investigate land limit lint lock \
    log look make mark mention merge migrate mock move normalize note optimise optimize paginate \
    parameterize parse pass pick pin polish port prefer prefix prevent print propagate provide \
    pull put raise reconsider reduce refactor refine reject release remove rename reorder \
    reorganize rephrase replace report require reset resolve restore restrict restructure rethink \
    retry return reuse reverse revert revise revisit reword rework rewrite run sanitize separate \
    set share shorten simplify skip sort specify speed spell split standardize stop store \
    streamline support surface swap switch tackle take test throw tidy tighten track treat trim \
    try tune turn tweak unify update upgrade use validate verify warn wire work wrap write";

const WORKED: &str = "\
    added addressed adjusted applied changed cleaned consolidated converted corrected covered \
    dealt deleted documented done dropped extended extracted fixed generalized handled \
    implemented improved inlined investigated made migrated moved optimised optimized refactored \
    removed renamed reordered rephrased replaced resolved reverted revised revisited reworded \
    reworked rewritten rewrote simplified solved split switched tackled tidied unified updated";

/// Those verbs for work that seldom tell what a program does.
const MEND: &str = "\
    address adjust automate centralize change clarify clean cleanup consolidate deal decouple \
    dedupe deduplicate deprecate document drop expand explore extend extract fix generalise \
    generalize harden implement improve incorporate introduce investigate iterate migrate optimise \
    optimize polish port reconsider refactor refine remove rename reorganize replace restructure \
    rethink revise rework rewrite simplify solve standardize streamline support switch tackle tidy \
    tighten tune tweak unify upgrade";

const MENDED: &str = "\
    addressed cleaned consolidated deprecated documented expanded extended extracted fixed \
    generalized implemented improved investigated migrated optimised optimized refactored refined \
    removed renamed replaced revisited reworked rewritten simplified solved tackled tidied unified";

pub const CLASSES: &Classes = &[
    ("work", WORK),
    ("worked", WORKED),
    ("mend", MEND),
    ("mended", MENDED),
    ("overhaul", "migration rewrite refactor refactoring redesign overhaul rework cleanup revamp"),
    ("edge", "^ , $"),
    ("end", "^ , $ but though however because anyway"),
    ("we", "i we you someone somebody"),
    ("it", "it this that these those them"),
    ("modal", "will can could should would may might shall must"),
    ("det", "a the some my our your its their his her one"),
    (
        "other",
        "separate separated another different subsequent next future later followup dedicated \
         upcoming own further standalone following stacked independent coming forthcoming sep",
    ),
    ("pull", "pr patch patches changeset changesets cl cls diff diffs"),
    ("ticket", "issue issues ticket tickets task story jira card bug"),
    ("effort", "refactor refactoring cleanup effort pass iteration iterations round work change"),
    ("milestone", "release releases version versions sprint milestone major minor phase cycle"),
    ("ready", "lands landed merged merges released ready available ships shipped stable fixed"),
    ("reference", "NUMBER PULL ISSUE"),
    (
        "file",
        "open file create raise log make submit write add cut opening filing creating raising logging",
    ),
    ("filed", "opened filed created raised logged submitted made added cut"),
    ("fine", "fine ok good alright acceptable happy cool enough great lgtm"),
    (
        "really",
        "really probably also just definitely always maybe perhaps still then actually certainly \
         likely possibly easily now ideally even already indeed all anyway first simply instead \
         eventually later prob potentially both",
    ),
];

/// Words that say nothing of what is to be changed.
const EMPTY: &str = "\
    a about all also and any anything are as at be better bit but by can change changes comments \
    could do else few followup for from further good have here i idea in is it its just like me \
    more my nit nits not now of on one only or other our out pr remaining rest same should so \
    some something stuff suggestions that the them then there these they thing things this those \
    to too two up us was way we will with would you your";

pub fn is_empty(word: &Word) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| EMPTY.split_whitespace().collect());
    word.is_boundary() || WORDS.contains(&*word.text)
}

/// The plain form of a verb for work, given that form or the one in -ing.
pub fn plain_verb(word: &str) -> Option<&'static str> {
    static VERBS: LazyLock<HashSet<&str>> = LazyLock::new(|| WORK.split_whitespace().collect());
    let known = |form: &str| VERBS.get(form).copied();
    known(word).or_else(|| {
        let stem = word.strip_suffix("ing")?;
        let (last, _) = stem.char_indices().next_back()?;
        let undoubled = || stem[..last].ends_with(&stem[last..]).then(|| known(&stem[..last]))?;
        known(stem).or_else(|| known(&format!("{stem}e"))).or_else(undoubled)
    })
}
