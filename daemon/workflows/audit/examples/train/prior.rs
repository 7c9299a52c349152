//! What each feature is believed to be worth before any label is seen, in log-odds.
//!
//! A sign that is not listed here is a word, and starts at nothing.

use docket_audit::triage::model::Cue::*;
use docket_audit::triage::model::Feature::{self, *};

use docket_audit::triage::model::Ruling;
use docket_audit::weights::Weights;

const BELIEFS: &[(f32, &[Feature])] = &[
    (3.5, &[Says(FollowUp), Says(OtherPull), Says(Tracked), Says(Labelled)]),
    (3.0, &[Says(FileTicket), Says(Ahead)]),
    (2.5, &[Says(NotThisPull), Says(AfterMerge), Says(NextRelease), Says(Todo), Says(FutureWork)]),
    (2.0, &[Says(OutOfScope), Says(Separately), Says(OtherEffort), Says(Postpone)]),
    (1.5, &[Says(Revisit), Says(Later), Says(OpenPull), Says(NonBlocking), Says(NextTouch)]),
    (1.0, &[Says(PreExisting), Says(Someday), Says(Once), Says(IfNeeded), Says(Promise)]),
    (
        0.7,
        &[
            Says(ForNow),
            Says(LoosePlace),
            Says(Leave),
            VaguelySays(Promise),
            PlaceNamed,
            Seconded,
            ThenLinked,
        ],
    ),
    (0.7, &[VaguelySays(Mend), Says(Link)]),
    (0.4, &[Says(Wish), VaguelySays(Leave), VaguelySays(Wish), Beside(Agreement), Granted]),
    (0.4, &[Echoed, Concrete, ByRaiser, Says(Keep), ThenAgreed, LastWord]),
    (0.0, &[Says(Offer), Says(Hedge), VaguelySays(Hedge), Beside(Assent), Beside(Done)]),
    (0.3, &[Says(Personal), VaguelySays(Personal), Closing, Beside(Wish), Beside(Mend)]),
    (0.0, &[Beside(Promise), Beside(Leave)]),
    (-0.5, &[Passing, ThenCommitted]),
    (-1.0, &[Says(Imminent), Citation]),
    (0.0, &[Says(LooseTime), Says(Soon), Short, Opening, Alone]),
    (
        -0.5,
        &[
            Question,
            Flat,
            Says(Logistics),
            Says(Either),
            ThenPartDone,
            Long,
            Buried,
            VaguelySays(Past),
            Beside(Refusal),
            Beside(DoItNow),
        ],
    ),
    (-1.0, &[Says(Condition), Says(Past), ByBot, ThenRefused, ThenWithdrawn, ThenDoneNow]),
    (-1.5, &[VaguelySays(Purpose), VaguelySays(Condition), Says(Description), ThenDone]),
    (0.0, &[ByAuthor, ToBot, Ruled(Ruling::Certain), Ruled(Ruling::Open), Ruled(Ruling::Possible)]),
    (0.0, &[Ruled(Ruling::Plain), Ruled(Ruling::Doubtful)]),
    (-0.3, &[WithSuggestion, LooksBack]),
    (-3.5, &[Always]),
];

pub fn weights() -> Weights {
    let named = |weight: f32| move |feature: &Feature| (format!("{feature:?}"), weight);
    Weights(BELIEFS.iter().flat_map(|(weight, all)| all.iter().map(named(*weight))).collect())
}
