//! Words for where a speaker stands on the work.

use super::Cue;

pub const PATTERNS: &[(Cue, &str)] = &[
    (
        Cue::Promise,
        "i|we @really? will !not; ^|,|but|and|so will !not; let us|me; i|we am|are? going to
        plan|planning|planned|intend|about to|on; will be @worked; i would rather|prefer
        am|currently _? working|looking|doing; ^|, leaving|deferring|doing|tracking|punting
        happy|glad to; i|we would like|prefer to; i|we plan|intend
        will be @mended|taken|added|done; my|our plan is
        i|we am|are saving|leaving|keeping|planning|hoping
        i|we have? decided|agreed to; i|we am|are? hoping|aiming to",
    ),
    (
        Cue::Leave,
        "@fine as|to|for|in|with|if; feel free; i|we|you|@it|which @really? can|could !not
        can|could @really? be|go|come|wait|happen; ^|,|but|or can|could @work|followup",
    ),
    (
        Cue::Wish,
        "should|ought|please|worth|suggest|recommend|deserves|belongs|better|best; need|needs to
        would be nice|good|great|cleaner|useful|helpful; would like|love; would sooner",
    ),
    (
        Cue::Mend,
        "@mend|@mended|fixing|addressing|improving|refactoring; get rid; look into; make @it _",
    ),
    (
        Cue::Purpose,
        "so that? we|it|they|you|i|users can|could|may|will|do; in case
        allow|allows|lets|enables us|for|to
        make|makes|making .. easier|easy|harder|hard|possible|straightforward|simpler
        easier|easy|harder|hard|flexible|room|ready to|for|if; avoid|prevent .. future|later
        might|may|could need; might|may|could|will break|forget|cause|bite|confuse|regress; can always; hence
        warning says; may|might go away",
    ),
    (
        Cue::Condition,
        "if|unless|whenever !you|available|possible|any|so
        in case; as|when|where needed|necessary|required
        should we|it|that ever; if you insist; if you feel strongly",
    ),
    (
        Cue::Either,
        "here|now or in|as|later|separately|a; this pr ,? or; or never; or not at all
        or in this; either way|is
        in this pr or; this pr or a|in|as",
    ),
    (
        Cue::Keep,
        "keep|leave|leaving|keeping|left|kept .. as is; @fine .. for now; stick with|to",
    ),
    (
        Cue::Logistics,
        "split|splitting|break|breaking up? this|the|your pr|commits|series; pr first|instead
        split|break|pull|move|moving|extract|separate|put .. commit|commits; cherry pick*
        split|splitting|break|pull|extract @it out|off|up? in|into|to|as a|its|two|separate _? _? pr
        rebase|rebased|rebasing|squash|supersede*|reopen; close|closing this; merge|merged .. first
        keep the scope; drop|remove|revert .. from this pr; take over; open|create a pr if you",
    ),
    (
        Cue::Personal,
        "i|we|you|someone|somebody @really? @modal|am|are|need|want|plan; let us|me
        ^|,|but|and will|can|could @work",
    ),
    (Cue::Imminent, "today|tonight|tomorrow|tmrw|shortly|asap; in a bit|minute|moment|sec"),
    (
        Cue::Description,
        "^ it|this|that|they|these is|are _? @worked|called|run|reset|tested|used|computed|executed
        ^ it|this|that runs|happens|uses|returns|does; ^ we do|run|call|use|handle
        ^ in the next step|pass|iteration ,? we|it @work",
    ),
    (
        Cue::Offer,
        "if you|that|u .. want|like|prefer|agree|think|rather|ok|mind; mind if
        if i; if you|we have|get|find time
        if it|that is ok|alright|fine|acceptable",
    ),
    (
        Cue::Hedge,
        "maybe|perhaps|might|may|possibly|potentially|hopefully|wonder|guess|suppose",
    ),
    (
        Cue::Past,
        "was|were !thinking|planning|hoping|going|wondering; had|did|already|previously|earlier|pushed|saw
        i|we have? @really? @worked|merged|left|commented|mentioned|opened|created|started
        i|we have? @really? *ed|got|took|wrote|ran|forgot|found|sent !to; pr .. 了",
    ),
    (
        Cue::Agreement,
        "good|nice|great|fair|valid|excellent catch|point|idea|call|suggestion|find|spot|observation
        makes|make sense; ^|, i|we? @really|totally? agree|agreed; you are _? right|correct
        ^ fair|true|noted|valid|real|acknowledged|ack|indeed|right|correct @edge|enough|but
        will do|fix|change|update|address|add|remove; sounds good|reasonable|great; ^ sgtm|sg
        that is _? true|right|fair|correct",
    ),
    (
        Cue::Assent,
        "^ USER? ,? ok|yes|yeah|yep|yup|sure|👍|thanks|great|cool|alright|perfect|awesome
        got it",
    ),
    (
        Cue::Done,
        "^|, ✅|ok|all|now|USER|and|thanks? @worked; i|we have? just|now|also|already? @worked
        is|are|been|be now|already? done|fixed|addressed|resolved|implemented now|@edge
        is|are|was|were|been now|already? done|fixed|addressed|resolved|implemented in|by|with
        did it|this|that|so; ^ @reference fixes|addresses|does|implements|resolves
        made the|this|that change; should be fixed|good|done now
        went ahead; ended up _ it|this; ^|, i? pushed; ^|, landed|merged in",
    ),
    (
        Cue::Refusal,
        "is|was _? deliberate|intentional|intended; by design; on purpose; will not fix|change|do
        rather|prefer to? keep|not|leave @it|the|@edge; i _? disagree; not _? worth @it|the
        not going to; not think .. need|needed|necessary|worth|should; as intended|designed
        not a bug|problem; no plan|plans to; ^ no thanks; ^ deliberate|intentional|intended|yagni
        ^|, no need @edge; do not bother; ^ nah|nope @edge
        not plan|planning|intend to|on",
    ),
    (
        Cue::Withdrawal,
        "never mind; i misread|misunderstood; ignore|disregard|scratch me|this|that|my
        i was wrong|mistaken|confused; my mistake|bad; i withdraw|retract; i take @it back
        no longer needed|necessary|relevant|applies|applicable; i stand corrected",
    ),
    (
        Cue::DoItNow,
        "do|fix|address @it here|now @edge|instead|rather|then|please|after
        in this pr instead|after
        do|done|fix|fixed|address|addressed @it? in this|same @edge|pr|one; before merging|merge
        before we merge; no followup; might as well
        will|us|please|should @really? @work @it? in this pr; is|are included|in now @edge
        prefer @it in this pr; ^ here please
        will directly|also|just|actually address|fix|handle .. in this pr
        should|us @really? @work @it here $; pr is|seems|feels|would be? like? a? bit? overkill",
    ),
];
