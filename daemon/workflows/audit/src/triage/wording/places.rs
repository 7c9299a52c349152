//! Words for where the work will happen, or where it will not.

use super::Cue;

pub const PATTERNS: &[(Cue, &str)] = &[
    (
        Cue::FollowUp,
        "in|as|for|into|to|with|via @det? _? followup
        followup @pull|@ticket|@effort|item|items|material|candidate|fix|incoming|coming
        be|is|worth|needs|deserves|do|doing|open|create|send|make|prepare a|the _? followup
        will|can|could|should|us|me @really? followup
        happy|going|plan|need|want|free to followup
        ^|, a|possible|potential|optional? followup @end; a followup @modal|is; followup to come
        a|for|as|in follow on @end|@pull|@ticket|@effort; follow on @pull|@ticket|@effort
        like|makes|make a _? followup @end; ^ good|nice|great|easy followup @end
        followup it is
        will|can|us follow @it up; following up in|with|separately; here is the followup
        leave|leaving|left|save|keep .. followup @end",
    ),
    (
        Cue::OtherPull,
        "in|into|for|as|to|on|via|of|by|under|through|until @det? @other _? _? @pull
        in|into|for|as|to|on a new|second|fresh|small _? @pull
        in another|separate|different pull; in some other pr
        send|submit a separate|another change
        will|going|can|us .. in|with the pr that|which|where|after|for
        will|going .. in|with the|a !same|current|original _ pr !description
        in|into|as @det? @other _? pull; do|fix|address|handle @it in a pr; in other pr
        pr of its own; be|is|deserves|warrants|needs|worth|merits|requires @det? @other _? @pull
        open|create|send|submit|make|do|raise|prepare|up|file|push|with @det? @other|new _? @pull
        in|into|as|under a|its|their? @other issue|ticket|story
        next|future|later|subsequent|separate @pull will|can|could|should; pr is? incoming|coming
        up|down the stack ,? see|in; later in the|this stack|series; see the next @pull
        in|into|as|for|up @det? @other _? change|changes|refactor|refactoring|cleanup|effort
        ^|, @det? @other|other @pull @end|please|then|maybe|material|though|of|@modal
        in|into|for|as|to a|the? cleanup|refactor|refactoring|child|companion|downstream|new @pull
        @pull on top @end|of; stack a _? @pull; @pull right? after|afterwards @end|this|that
        its|their own _ and @pull; a @pull to follow; ^ tests|docs|pr|fix to follow @end
        send|mail|upload|post a _? cl|diff|changeset for|to|that; in a couple|few|series of? pr
        @work @it in|with|into the pr that|which|where|for; @pull on its own; one more pr
        in a sequel; ^ @other @pull _? $; will .. with|into the _ _ pr !description
        merge|land .. and .. in a new one
        open|send|create|make|raise a second|new|separate one with|for|to|after
        at|by the end of the|this series|stack; last|later @pull of|in the|this series|stack
        require|requires|need|needs|warrant|deserve|prefer|consider|from|have @det? @other ,? _? pr
        separate|subsequent|standalone|dedicated|future ,? _? pr; separate _ and pr
        have|consider|need|prefer a cleanup|refactor|refactoring|new|second pr
        in|for|to the pr on? top|after; not in|for this .. next|another one @end",
    ),
    (
        Cue::OtherEffort,
        "in|into|as|for|on @det? @other _? pass|iteration|iterations|round|task|step|branch
        in|as a second step; in the|a next|separate one @end; in|for|as part|phase|stage 2|two|3
        in|for a future|later|subsequent update|revision; in a future commit
        as @det? @other piece? of? work; in|on|during|with the|a? _? refactor|rewrite|redesign
        will|going|can|should .. part|with|by|during of? the|a|our _? _? @overhaul
        go|goes|going away with|in|after|once .. @overhaul|new; a _? cleanup pass|round
        ^ the? next step is|will|would; will be replaced|superseded by|with the new|upcoming
        in|as|for a|the? second|next|later phase|stage|batch; is phase|stage|part 2|two
        with|in the next batch|set|wave|series; as a? enhancement|improvement @end; is a v2|v3 _
        will .. as part of the|a|my|our _? _? work|effort|project|epic
        noted for the|a _? @overhaul; warrants|deserves|needs a|its own? rfc|proposal
        will be @mended by|with the new|upcoming _; in|as a second pass|round|iteration",
    ),
    (
        Cue::NotThisPull,
        "not _? _? for|in|of this|the current? pr|patch; ^|, not this pr
        not _? related|specific|relevant|due to this pr; not as? part of this change
        not do|doing|address*|fix*|tackl* @it? here|now; ^|, not now
        not need|have|want to .. in|for|into|of this pr|change|patch; no need .. in|for this pr
        not need|have to .. now|immediately|today @end; no need to .. now @end
        not really|necessarily? related|specific to this|your change|changes|patch
        outside|independent|independently of? this|the pr; rather than in this pr
        skip|leave|keep|leaving|keeping @it? out|for|of|from of? this pr
        keep this|the pr|one|diff|change _? focused|small|simple|minimal|scoped|smaller
        not _? _? grow|bloat|expand|complicate|clutter this|the pr|diff; ^|, not in this one
        too big|much|large|invasive|involved .. for this pr|change|patch
        not going? to? _ @it? here|now? in this pr|change|patch; not for this one @end
        not going? to? touch*|chang*|refactor*|tackl*|get to? @it here
        ^|,|but not today|here @end
        not .. mix|bundle|lump|pile|fold|squeeze|sneak .. this pr|change|patch|one
        keep|keeping this|the pr|change|diff to|about|on|limited|strictly|purely
        limit|limiting|contain|reduce|restrict the scope of this|the pr|change
        more|bigger|larger .. than .. take|do|tackle|want .. here|now|pr
        outside|beyond this|the ticket|story|task; not part of this|the ticket|story|task
        not necessarily|necessary|required|needed .. this pr; not have|need to be here|now
        not as? part of this fix|one|work; not in|for this iteration|round|pass|version|release
        not for v1|now|mvp; left|leaving @it? out of this; not necessarily here|now
        not need to @mend @it now|here|yet; keep|keeping .. out of this|the|a _? pr|one|change
        not this pr job|problem|concern; ^|,|but|though|so|just maybe|probably? not here|now $
        not _? _? for|in this ticket|rfc|rfd|mr|changeset|diff
        keep|leave @it as is in|for this pr",
    ),
    (
        Cue::OutOfScope,
        "out|outside|beyond of? the|this? pr? scope; not in|within|the the? scope; scope creep
        orthogonal|unrelated|tangential to this|the pr|change|patch
        is|are a bigger|larger|broader|wider|bit? bigger|larger|broader|wider @effort|lift
        is|like a separate|different|bigger|larger|broader issue|concern|task|discussion|topic|@effort !type|id|kind|name
        is its own _? task|project|effort|discussion; a topic|discussion|problem for another
        not in the? scope of|for this; beyond|outside what this pr",
    ),
    (
        Cue::PreExisting,
        "predates|predate|preexisting; a existing bug|issue|problem|limitation
        not introduced|caused by|in this|your; already .. before this pr|change
        is|was the? existing behavi*|code|logic; was _? like|that this|that|way before|already
        only|just moved|copied @it @end|here|over",
    ),
    (
        Cue::NonBlocking,
        "not _? _? block|blocking|gate this|on|merging|merge|you|for|but|though|@end
        not _? _? block|blocking|gate the pr|merge|release; not _? a|merge blocker; no blocker
        not _? _? hold @it? up|off; no need to block
        nonblocking @end|but|nit|comment|suggestion|for|though
        not _? _? hold up|off this|the; not _? _? hold this|the pr up",
    ),
    (
        Cue::Separately,
        "address|fix|tackle|do|discuss|investigate|consider|land .. separately !from
        i|we am|are handling|doing|addressing|fixing .. separately !from
        i|we|us|me will|can|could? @really? @work|send|submit|followup .. separately !from
        tracking|tracked|filing @it? separately
        write|open|start up? a separate proposal|rfc|discussion
        @modal|to be @worked|tracked|looked|discussed|considered .. separately !from
        @mend|fixing|addressing @it? on its own
        will|can|should @mend @it? independently|elsewhere; will|can|us .. @mend .. upstream
        take @it up separately; best|better|easier done|handled|fixed|addressed on its own",
    ),
    (
        Cue::Todo,
        "add|added|adding|leave|left|leaving|put|drop|dropped|with _? _? a|some _? todo
        add|added|adding|leave|left|leaving|as|marked|a todo @end|comment*|note|for|here|to|so
        todo added|left; a note|comment|reminder .. to|we @mend .. later|future
        put|added|left|dropped a todo; comment|note to|so|as .. remember|remind*|forget",
    ),
    (
        Cue::FileTicket,
        "@file up? a|another new|separate|followup|tracking|github|gh|linear? @ticket
        @file a _? _? issue|ticket for|to|about|and|so
        worth|deserves|needs a|its own? _? issue|ticket; track @it? in|as|with a _? @ticket
        track @it? separately; add|added @it? to the? _? issue|ticket|epic; good first issue
        to|on|in the|our|my backlog; add|added|adding @it? to my|our list
        @file|@filed @it? up? as a? _? _? ticket|issue|bug|story|task
        @file a? _? _? _? ticket|jira; get a @ticket going|filed|open|opened
        us|we|will|please ticket @it; please track @end|@it
        have a @ticket open? for|about|tracking @it|already
        move|take|discuss|continue @it|the discussion? to|in|into a new|separate? issue|ticket
        open|file|create something to track; to|in backlog; tracked|tracking @it? internally
        track* @it? in|on jira|linear|asana|trello; open|start a discussion
        in|to|on the|our _? tracker|board @end|for|so|and
        backlog item|ticket|task|entry|story; to|into|in another|separate issue|ticket
        have a|another separate|followup|open|existing @ticket; add|added @it to the|our _? roadmap",
    ),
    (
        Cue::OpenPull,
        "open|opening|send|submit|create|make|raise|up|prepare|do a draft|quick|small? pr|patch
        accept|take|review|welcome a _? pr|patch that|for|to|which
        pr|patches|contributions are? welcome
        send the pr|patch|fix
        open|send|submit|create|make|raise|prepare a !new _ pr to|for|that|which|@end
        will|can create|send|submit|open|prepare a? fix|patch for them|those|these",
    ),
    (
        Cue::Tracked,
        "tracked|tracking|captured|track @it? _? _? in|by|at|as|under|here|with .. ,? @reference
        tracked|tracking ,? @reference; @reference to track; @reference tracks; ^ ISSUE $
        filed|opened|created|raised|logged|submitted a|the? @ticket|pr|followup? as? ,? @reference
        @filed up? a|the? _? @ticket .. ,? @reference|LINK; @filed up? a _? issue|ticket
        followup|tracking|todo @ticket|pr? here|in|is|at? ,? @reference
        ^ issue|ticket ,? @reference; working on @it in @reference
        addressing|fixing|handling|doing @it? in @reference; being @worked in|by @reference
        issue|ticket created|filed|opened; under|in this ticket ,? @reference
        a issue|ticket open? for @it here? ,? @reference
        moved|added|split @it? out? to @reference
        will @really? be? @work|@worked _? _? _? in|under|with|by|of @reference
        spun|split|broke|broken|pulled|extracted @it? off|out? to|into|as @reference
        wrote|written|noted|recorded @it? up|down in|as|at NUMBER|ISSUE
        added @it? to the|a? _? list|checklist|issue in|at|on? ,? @reference
        drafted|opened|raised|created|sent|submitted|started|made|put up? a _? pr .. ,? PULL|NUMBER
        pr for @it is? up|here|open? ,? @reference; ^|, deferred|following up? to|in @reference
        a open? issue|ticket open? for|about|tracking @it already? ,? @reference
        coming|comes|come in|with @reference; @reference will @work|take|resolve
        ^ @reference covers @it; move|moving|moved .. discussion to @reference
        reported upstream ,? ISSUE",
    ),
    (Cue::Link, "^ PULL $; ^ USER ,? PULL|ISSUE $; ^ here it? is? ,? PULL|ISSUE $"),
    (
        Cue::LoosePlace,
        "followup|backlog|roadmap|todo|separately|ticket; @other|new|other _? pr|pull|patch|issue
        @other _? change|changes|commit|task|branch|discussion; send|open|submit|raise .. pr
        for|within this pr|change|patch; scope of|for|here; this pr is _? about|for|only|focused
        will|can|should|could .. upstream|@reference
        worth|need|needs .. discussion|investigation; a|new|another|other|that|second _? _? pr
        a|new|separate _? issue|ticket @end|for|to|about; part of the|a|my|our; upstream
        elsewhere; sequel; their side|end; someone else; batch|bundle|group|combine @it with
        with the other|rest; @mend|@mended .. @reference; workstream; on its own; schedule @it
        proper|real fix
        in|as|for|into a|the|my second|another|big|bigger|proper|next|later _? @effort|@overhaul|one
        stacked; save|saving @it for",
    ),
];
