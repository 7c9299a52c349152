//! Words for when the work will happen.

use super::Cue;

pub const PATTERNS: &[(Cue, &str)] = &[
    (
        Cue::AfterMerge,
        "after|once|when this|the|it pr|one? is|has|gets? been? merged|lands|merges|landed
        after the? merge|merging !of|sort; post merge|release|launch; after the fact nit
        right after this; after|once we merge|land|ship|release
        after the _? _? release|launch|freeze !of; will|can|should|us|could .. after this pr|one
        after this pr|one ,? i|we will|can|should; once|after this is|gets|goes in
        merge|land this|it first ,? and? then; merge|land|ship .. and .. after @end
        post mvp|ga|beta; merge|land|ship|get .. and .. later|afterwards|iterate
        on top of this pr; fix|fixing forward; will|can @mend .. on|in main|master|trunk
        get this in first
        merge|merging|land|landing|ship|shipping .. ,? i|we? will @mend|followup
        will|can|us @mend .. after @end; merge|land|ship .. and come|circle back
        after v1|v2|v3|ga|mvp|launch|release @end
        after the _? holidays|deadline|demo|cut|migration; as soon as this is in|merged
        merge|merging .. and .. will .. after @end; get this merged|landed first
        will|us @work @it right|straight after @end
        @modal|postponed|deferred .. after the? rc|beta|ga|freeze|release|launch @end
        after|once you merge|land this; postponed|deferred|done|addressed until? after this pr|one
        merge|merging|ship|shipping|land|landing this|it as is for now; will merge now",
    ),
    (
        Cue::Later,
        "@modal|us|to .. @work|@worked|discuss|decide|consider|think|come|see .. later|afterwards
        i|we will|can|could|should .. later @end|on
        @modal .. @work|@worked .. after that|this @end; for|until later @end|on
        ^|, maybe|perhaps? later @end; @modal later @work; can|must|will wait @end|until|till
        can|has|have|must to? wait for|until; later on? ,? @we @modal
        at a later point|time|stage|date; for another day|time
        in the coming|next few? days|weeks|months; before the? release|launch|ga @end
        can|could iterate; @modal .. @mend|@mended .. later|subsequently; we|i @mend @it? later
        in due course|time; will get around|round to; we will get to @it @end; cross that bridge
        will come next|later|after|afterwards; come|go back and|to @work; i|we will get there
        before we stabili*|launch|ship|release|enable; in a couple|few of? days|weeks|months
        the plan|idea|goal is to eventually|later|ultimately; my|our plan is to
        @mend|do|discuss @it another time|day; next thing .. work|do; queue @it up
        at another|different time|point|stage|date; at a different time
        @mend|readd|revisit .. .. later @end|on|as|if|when|once
        can|could|will come|happen|follow later; a later addition|step|concern|problem
        add|bring|put @it? back .. later",
    ),
    (
        Cue::Soon,
        "will|should|can .. @work|@worked .. soon|next|shortly @end",
    ),
    (
        Cue::Someday,
        "@modal|us|to|worth|consider .. in the? near? future
        in the? near? future ,? @we|it @modal; eventually|someday|sometime; over time @end
        at some point|stage; down the line|road; one|some day; in the long run|term
        long|longer term; when|if i|we have|get|find some|the|more|a? time|chance|bandwidth
        @mend|@mended .. in the? near? future; in the? future we|i; in some time",
    ),
    (
        Cue::FutureWork,
        "future|later work|enhancement*|optimi*|improvement*|cleanup*|refactor*|task|consideration
        ^ future|todo ,; for the future; note to self|myself; tech|technical debt; action item
        is|are planned; planned for; on the|our roadmap; to|on my|our|the todo|to do? list
        so|before we|i do? not? forget; as a reminder; not lose track; made|make a note
        keep track of this|that|it @end
        on|to my|our _? radar|list|plate|agenda; future us|me @end; i|we owe you? a
        we|i plan|intend to @mend|lift; something to @mend|consider|think; remind me to
        is a p2|p3|p4; long|longer term ,? i|we @really? plan|will|intend
        will|would|should|could be a _? future|later _ @end",
    ),
    (
        Cue::NextRelease,
        "in|for|until|to|with @det? next|future|later|upcoming|subsequent _? _? @milestone !of
        will|can|us .. next sprint|quarter|cycle|milestone|release @end
        wait|save|hold|leave .. for|until|till v2|v3|v4|v5|v6; in|for v2|v3 @end",
    ),
    (
        Cue::Postpone,
        "postpone|postponing|postponed|punt|punting|punted|shelve|shelving|backburner|descope*
        defer|deferring|park|parking|table|tabling @it; ^|, deferred|deferring @end|to|for|until
        will|us|can|to defer @end|for|until; put a pin in; kick* @it|the can? down the road
        leave|leaving|left|save @it? for|to a|another|later|someone|whoever; put @it off
        back burner
        left|leaving|skip|skipping|skipped that|those|these for now; put .. on hold",
    ),
    (
        Cue::Revisit,
        "come|circle back to @it; circle back; hold|holding off; on hold
        revisit|revisited|revisiting|reevaluate|reassess; swing|loop|get back to it|this",
    ),
    (
        Cue::ForNow,
        "for now; for the moment; for the time being; in the meantime; stopgap; as a first step
        temporary solution|fix|workaround
        is temporary; in the short term; short term @end|this|fix|solution; start small",
    ),
    (
        Cue::Once,
        "will|can|could|should|us|to @really? be? @work|@worked .. once|after .. @ready
        once|when .. @ready ,? i|we will|can|could|should; until .. @ready
        will|can|could|should @really? be? @work|@worked .. after|with @reference
        will .. away|disappear once|when|after|with
        pending|blocked|waiting|wait on|for|by @reference
        i|we will .. once it|that|this|the|we|everything|all
        @mend|@mended .. once|when|after .. is|gets|are|get added|implemented|supported|released|merged
        will|can|should .. as soon as .. support*|@ready; @mend .. once|when|after upstream
        @mend .. once|when we drop|stop|upgrade|migrate|move|switch|bump|support|implement
        will|us @really? be? @work|@worked .. once|after|when we|i|@reference
        can|could|should|to @really? be? @mend|@mended|add|do|done .. once|after|when we|i|@reference
        once|after|when @reference is|gets|goes in; @mend|do @it once the|we|that|this
        and @mend @it when|once we
        @mend|readd .. once|when|after we *ed|extract|add|have|get|finish|land|remove
        once|after merged|landed ,? i|we @modal",
    ),
    (
        Cue::IfNeeded,
        "if it|this|that gets|becomes|proves|turns|causes|ever .. ,? i|we will|can|could",
    ),
    (
        Cue::NextTouch,
        "if|when|time i|we|you .. retouch|touch|repush; next time",
    ),
    (
        Cue::LooseTime,
        "later|future|afterwards|subsequently|upcoming|soon; next !to|line
        temporary|temporarily|interim; at the|this moment|point|time|stage; not .. right? now|yet
        plan|plans|planning|planned to|on|is; working on; in progress; going|moving forward
        first|initial version|iteration|pass|step|implementation|cut; as is
        known limitation|issue; nice to have; low|not a? priority
        bigger|larger|big|major|broader _? @effort; look into
        eventually|ultimately|meanwhile|currently|until|someday; next week|month|year
        at least for; out of time; bandwidth; ideal world; good enough; live with
        will @really? be? @mend|@mended|get .. when|once|after|before|during|then; v2; phase
        altogether; down the _; first cut|draft; it is next|coming; not forget; dust settles
        will|us|going .. after|afterwards|tomorrow @end; will|us .. in|for the next @end
        we can|could|should|will .. once; we will|should .. when we
        going to deprecate|remove|replace|rewrite; not here|now @end; is coming; for when we
        i|we will .. when|once|after|until|whenever; us .. when|once|after|until",
    ),
];
