//! Finds what a person means by an id, a comment's number or a link.

use docket_proto::{Classification, Confidence, Error, ErrorCode, Evidence, EvidenceKind, Result};
use docket_reviews::pull::{Pull, references};

use crate::candidate::Spot;
use crate::finding::{self, Checked};
use crate::indexed::Indexed;
use crate::marker;
use crate::naming::Naming;
use crate::triage::Triage;

const ONCE_LISTED: &str =
    "It is no longer listed: a later reply, or resolving the thread, ended it.";

/// People paste a thread's link or its comment's number as readily as an id.
pub fn as_id(spelling: &str) -> String {
    let spelling = spelling.trim();
    let comment: Option<u64> = link(spelling).map(|(_, comment)| comment).or(spelling.parse().ok());
    comment.map_or_else(|| spelling.to_lowercase(), |comment| format!("r{comment}"))
}

/// The pull request and the comment.
fn link(spelling: &str) -> Option<(u64, u64)> {
    references::find(spelling, None).first().and_then(|it| Some((it.number, it.comment?)))
}

impl Indexed<'_> {
    /// The listed finding that `spelling` names.
    pub fn find(&self, spelling: &str) -> Result<Option<Checked>> {
        self.find_or(spelling, |_, _| Ok(None))
    }

    /// Likewise, or else the comment that it names, as a possible deferral.
    pub fn find_or_pick(&self, spelling: &str) -> Result<Option<Checked>> {
        self.find_or(spelling, |pull, spot| self.pick(pull, spot))
    }

    /// Likewise, if that comment was a finding once. An id never just stops answering.
    pub fn find_or_recall(&self, spelling: &str) -> Result<Option<Checked>> {
        self.find_or(spelling, |pull, spot| {
            let Spot::Thread { index, .. } = spot else { return Ok(None) };
            let config = self.view_of(pull.number)?.config;
            let settling = marker::settling(&pull.threads[index], config);
            let as_read = marker::without_markers(pull);
            if settling.is_none() && !Triage::new(&config.triage).was_listed(&as_read, index) {
                return Ok(None);
            }
            let Some(mut checked) = self.pick(pull, spot)? else { return Ok(None) };
            let finding = &mut checked.finding;
            let (classification, text) = match settling {
                Some((classification, marker)) => {
                    (classification, format!("A marker settled it: \"{}\".", marker.body.trim()))
                }
                None if finding.classification == Classification::Valid => {
                    (Classification::Stale, ONCE_LISTED.into())
                }
                None => (finding.classification, ONCE_LISTED.into()),
            };
            (finding.classification, finding.verdict_confidence) =
                (classification, Confidence::Medium);
            finding
                .evidence
                .insert(0, Evidence::builder().kind(EvidenceKind::Reply).text(text).build());
            Ok(Some(checked))
        })
    }

    fn find_or(
        &self,
        spelling: &str,
        unlisted: impl FnOnce(&Pull, Spot) -> Result<Option<Checked>>,
    ) -> Result<Option<Checked>> {
        if link(spelling).is_none()
            && let Some(found) = self.listed(&as_id(spelling))?
        {
            return Ok(Some(found));
        }
        let Some((pull, spot)) = self.locate(spelling)? else { return Ok(None) };
        let mut ids = vec![Naming::of(&pull).id(spot)];
        // A link does not say which line of a review or comment it means.
        if let Some((start, _)) = ids[0].split_once('-').filter(|_| link(spelling).is_some()) {
            let (start, all) =
                (format!("{start}-"), self.view_of(pull.number)?.of_pull(pull.number)?);
            ids = all
                .iter()
                .filter_map(|it| it.finding.ids().find(|id| id.starts_with(&start)))
                .map(String::from)
                .collect();
        }
        match &ids[..] {
            [] => unlisted(&pull, spot),
            [id] => self.listed(id)?.map_or_else(|| unlisted(&pull, spot), |found| Ok(Some(found))),
            several => {
                let message = format!("{} findings were said at {spelling}", several.len());
                Err(Error::new(
                    ErrorCode::UnknownFinding,
                    message,
                    format!("Give one's id: {}", several.join(", ")),
                ))
            }
        }
    }

    /// Any indexed comment. Without a link, this reads every pull request.
    fn locate(&self, spelling: &str) -> Result<Option<(Pull, Spot)>> {
        let id = as_id(spelling);
        let comment: Option<u64> = id.strip_prefix('r').and_then(|number| number.parse().ok());
        let is_of_kind = |spot: &Spot| match spot {
            Spot::Thread { .. } => {
                !["#issuecomment-", "#pullrequestreview-"].iter().any(|it| spelling.contains(it))
            }
            Spot::Review { .. } => spelling.contains("#pullrequestreview-"),
            Spot::Comment { .. } => spelling.contains("#issuecomment-"),
            Spot::Description { .. } => false,
        };
        let pulls = match link(spelling) {
            Some((number, _)) if !self.views.is_empty() => vec![(number, self.view_of(number)?)],
            _ => self.pulls()?,
        };
        for (number, view) in pulls {
            self.job.check_wanted()?;
            let Some(pull) = view.whole_pull(number)? else { continue };
            let holds_it = |spot: &Spot| spot.conversation(&pull).iter().any(|it| it.id == comment);
            let spot = match comment {
                Some(_) => Spot::all(&pull, 1).filter(is_of_kind).find(holds_it),
                None => Naming::of(&pull).spot(&id),
            };
            if let Some(spot) = spot {
                return Ok(Some((pull, spot)));
            }
        }
        Ok(None)
    }

    fn pick(&self, pull: &Pull, spot: Spot) -> Result<Option<Checked>> {
        let id = Naming::of(pull).id(spot);
        let contexts = Vec::from_iter(self.view_of(pull.number)?.context(pull.number, &[&id])?);
        let mut found = finding::check(self.job, self.checkout, &contexts)?.concat();
        found.retain(|checked| checked.finding.id == id);
        self.ledger.apply(&mut found)?;
        Ok(found.pop())
    }
}
