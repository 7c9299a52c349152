//! Words of deferral in their other senses.

use super::Cue;

pub const PATTERNS: &[(Cue, &str)] = &[(
    Cue::OtherSense,
    "go|goes|going|went|gone|fall|falls|falling|fell|drop|drops|dropped _? out of scope
        variable|guard|pointer|reference|lock|object|CODE is|be|gets out of scope
        scope of the|a|this|that lock|closure|function|loop|block|variable|transaction|method|CODE
        later in|on in? this|the|that function|method|file|loop|code|test|block|flow|call|body
        or|and later @edge|version*|release*; later today|tonight|tomorrow|by; later this _
        followup commit|commits|question*|comment*|message*|email|call|request*|query|review
        is|was a|the _? followup pr? to|of|from|on|for @reference|my|your|LINK|pr
        as a followup to|of|on; this is the followup; this followup
        thanks|thank you? for the|this|your? _? followup; followup with you|him|her|them|USER
        ^ followup to|of|on @reference; ^ followup , i|we @worked|confirmed|checked|tested|have
        next commit|push|revision|patchset; my|your|his|her own pr; take over and .. pr
        conflict* with .. pr; pr description|title; close|closing this .. pr
        new pr since|because|instead; tracked upstream
        depends|based|built|stacked|rebased on .. pr
        remember|mind|careful|so _? for|in future pr
        discussed|mentioned|said|noted|seen|explained|suggested|commented in|on .. pr
        needed|required|preparation|prep|groundwork|prepares for .. pr|followup
        used in|by .. pr|followup; issue|ticket first .. next time; iteration of the
        separate branch of; defer @it? to you|your|USER|the|them|him|her|others|whatever|whoever
        eventually consistent; future proof*; nonblocking io|call|mode|socket|read|write
        remove|removed|delete|drop|resolve|resolved .. todo; make|raise|create|add|made a bug
        it|this|that|which @modal? @really? create|raise|make|created|raised a issue|issues
        user|users|they|caller|callers @modal .. later|future
        break|need|happen .. in the? future; ^|just|wanted|want to followup on|to
        ^ quick|one|a? followup , why|what|how|is|does|this|it
        followup thought|note|answer|reply|prompt|turn; leaves|leave room for future _
        same|similar|comment|see|saw|seen .. on|with|as .. other|another|your pr
        your new|other|next pr; belongs|belonged|meant|intended to|for another|a different? pr
        issue|ticket|bug .. with .. reproduc*|repro|steps|logs
        still see|happens .. ,? open|file a issue; known|documented|upstream issue ,? ISSUE
        should not be in this pr; runs|run|running|spawn*|execut* .. in|on|as .. task|step|pass
        create a new? task for each|every; create|creating a new? task here|per|that|with
        tracked|handled|stored separately from
        will .. once|when|after we|you|i agree|decide|approve|confirm|settle|get|hear|finish|know
        will @really? test|check|try|look|review|verify|run|push|reply|respond .. later
        will @really? rebase|squash|merge|push .. once|after|when .. @edge; in mind for next time
        defer this|that|the call|load|loading|execution|import
        followup with the _? team|author|owner|owners|maintainer*|folks; followup offline
        this pr|change is a followup; seen|saw|noticed .. in other|another pr
        there is another pr
        clean|squash|update|fix|reword up? the commit|commits|history|description|title|message later
        user|users|caller|callers|bot|script|workflow|action @modal? @file|creates|opens .. @ticket|pr
        @file a @ticket automatically; name|variable|it is not in scope
        wait for the|a promise|lock|result; help|helps|helpful|useful with|for a? future _
        anticipation of future _; doubt .. revisit; you can .. later if
        needed|required|used by .. pr|followup; for later use|reference|retrieval
        to|on the list of _ @edge; different issue from|than
        retry|retries|retried|effect|run|runs|overwrit* .. next iteration|cycle|pass|round
        once|when|after i rebase|squash|push
        when|once|after we|i get|receive|have a error|response; pr will|would|may|might conflict
        run|runs|happens|executes|published|deployed .. after the merge|release
        rerun|retry|restart|retrigger .. later
        sure|unsure|wonder|wondering|see|check|know|ask|idk|even|curious if; if that is the case
        remember|mind|careful|avoid|follow|know .. in the? future; keep .. in mind .. future
        forgot|meant|neglected to go|come back; come back to bite|hurt|haunt
        will|me @really? take|have a _? look .. later; will make|push the|this|these change|changes later
        will update|fix|change|do @it? later today|tonight|tomorrow
        for|against future changes; protect*|guard|guards|robust|safe|prone .. future
        bite|bites|hurt|confuse|confusing|surprise|surprises|trouble|problems|headaches .. later|future
        ^ @worked with|in|during the? refactor|rewrite
        later|future version|versions of; followup pr|patch does|did|has|uses|sets
        leave|leaving|keep|keeping this|the comment|thread|conversation open|unresolved
        the later name|one|option|case; ci|failure|failures|flake|flaky .. not .. related to this pr
        will merge|approve .. once|when|after|as .. @ready; get back to you|USER
        lead|leads|leading|due|related|similar to another|different issue; all|any future pr
        make|be sure .. in the? future; make|be sure .. next time; will go back and @work !later",
)];
