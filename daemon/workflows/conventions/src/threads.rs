//! Observations that cite a review thread. However it is worded, a thread counts once.
//!
//! A candidate's evidence names its threads, but a rejection deletes the candidate, and so does the
//! plugin's approval. A log therefore says what text each thread went to. It is written ahead of
//! the candidates, and believed only while a person's decision on that text stands, so neither a
//! crash nor a lifted rejection leaves a thread that can never count.

use std::collections::HashMap;
use std::path::Path;

use docket_core::job::Job;
use docket_proto::Result;
use docket_proto::conventions::{Citation, Effect, KnownRule, Observed, Standing};
use serde_json::{Value, json};

use super::evidence::SNIPPET_LIMIT;
use super::observe;
use super::rules::changelog::Changelog;
use super::rules::entry::{self, ACTIVE, Entry, Key, RETIRED, TEXT_LIMIT};
use super::rules::gather::{CheckedObservation, Decided};
use super::rules::view;
use super::store::Store;
use super::store::format::{self, ANTI_PATTERNS, CANDIDATES, CONVENTIONS};

const THREAD_LOG: &str = "docket-threads.jsonl";

#[derive(Clone, Debug)]
pub struct ThreadObservation {
    /// The habit. Threads with one text count towards one candidate.
    pub text: String,
    /// The thread's identity, and its link.
    pub url: String,
    /// The pull request's number, which stands for the session.
    pub pull: u64,
    pub file: Option<String>,
    pub line: Option<u64>,
    pub snippet: String,
    /// Who proposed the text. A reader can tell that one thread makes two points.
    pub reader: Option<String>,
}

/// Records all of `threads` under one lock, and tells what each did, in their order.
///
/// Where threads of one text were counted before under another, the new ones follow them there.
pub fn observe(job: &Job, root: &Path, threads: &[ThreadObservation]) -> Result<Vec<Observed>> {
    check(threads)?;
    if threads.is_empty() {
        return Ok(Vec::new());
    }
    let store = Store::created(job, root)?;
    store.recover()?;
    let history = StoreHistory::of(&store)?;
    let observed = store.update(CANDIDATES, format::array, |candidates| {
        let observed = history.record(candidates, threads, &store.now);
        let counted = threads.iter().zip(&observed).filter(|(_, it)| it.effect != Effect::Repeated);
        let lines = counted.map(|(thread, it)| json!({ "url": thread.url, "text": it.text }));
        store.append_synced(THREAD_LOG, &lines.collect::<Vec<_>>())?;
        Ok(observed)
    })?;
    observe::follow_up(&store, &observed)?;
    Ok(observed)
}

/// What [`observe`] would tell, with nothing written.
pub fn preview(job: &Job, root: &Path, threads: &[ThreadObservation]) -> Result<Vec<Observed>> {
    check(threads)?;
    let (history, mut candidates) = match Store::existing(job, root)? {
        Some(store) => (StoreHistory::of(&store)?, store.entries(CANDIDATES)?),
        None => Default::default(),
    };
    Ok(history.record(&mut candidates, threads, ""))
}

fn check(threads: &[ThreadObservation]) -> Result<()> {
    threads.iter().try_for_each(|thread| entry::checked_text(&thread.text, TEXT_LIMIT).map(drop))
}

#[derive(Default)]
struct StoreHistory {
    conventions: Vec<Value>,
    changelog: Changelog,
    thread_log: Vec<Value>,
}

impl StoreHistory {
    fn of(store: &Store) -> Result<Self> {
        Ok(Self {
            conventions: store.entries(CONVENTIONS)?,
            changelog: store.changelog()?,
            thread_log: store.read(THREAD_LOG, format::lines)?,
        })
    }

    fn record(
        &self,
        candidates: &mut Vec<Value>,
        threads: &[ThreadObservation],
        now: &str,
    ) -> Vec<Observed> {
        let decided = Decided { conventions: &self.conventions, changelog: &self.changelog };
        let mut counted = self.counted(candidates, &decided);
        let mut earlier_wordings = HashMap::new();
        for thread in threads {
            let key = Key::of(&thread.text);
            if let Some(earlier) = counted.get(&thread.url).and_then(|it| it.first())
                && thread.reader.is_none()
                && !earlier_wordings.contains_key(&key)
                && decided.settles(&key).is_none()
                && !candidates.iter().any(|candidate| candidate.has_key(&key))
            {
                earlier_wordings.insert(key, earlier.clone());
            }
        }
        let record = |thread: &ThreadObservation| {
            let is_repeated =
                |text: &&String| thread.reader.is_none() || Key::of(text) == Key::of(&thread.text);
            if let Some(text) = counted.get(&thread.url).into_iter().flatten().rfind(is_repeated) {
                return Observed::builder().effect(Effect::Repeated).text(text.clone()).build();
            }
            let text = earlier_wordings.get(&Key::of(&thread.text)).unwrap_or(&thread.text);
            let observed = decided.record(candidates, &as_observation(thread, text), now);
            counted.entry(thread.url.clone()).or_default().push(observed.text.clone());
            observed
        };
        threads.iter().map(record).collect()
    }

    /// By link, the texts that each thread has counted towards.
    fn counted(&self, candidates: &[Value], decided: &Decided) -> HashMap<String, Vec<String>> {
        let mut counted = HashMap::<_, Vec<String>>::new();
        let mut add = |url, text: &str| {
            let texts = counted.entry(url).or_default();
            texts.extend((!texts.iter().any(|it| it == text)).then(|| text.into()));
        };
        for line in &self.thread_log {
            if let (Some(url), Some(text)) = (line.string("url"), line.text()) {
                let key = Key::of(self.changelog.successor(text));
                let settled = decided.settles(&key).map(|(_, text)| text);
                let text = settled.or_else(|| Some(&self.changelog.decision(&key)?.text));
                text.into_iter().for_each(|text| add(url.clone(), text));
            }
        }
        for entry in self.conventions.iter().chain(candidates) {
            let Some(text) = entry.text() else { continue };
            let evidence = [entry, &entry["from_candidate"]].into_iter().flat_map(view::citations);
            evidence.filter_map(|cited| cited.url).for_each(|url| add(url, text));
        }
        counted
    }
}

/// By a thread's link, the texts that it has counted towards.
pub type TextsByThread = HashMap<String, Vec<String>>;

/// What the store knows: each rule, and by link the texts that each thread has counted towards.
pub fn known(job: &Job, root: &Path) -> Result<(Vec<KnownRule>, TextsByThread)> {
    let Some(store) = Store::existing(job, root)? else { return Ok(Default::default()) };
    let (history, candidates) = (StoreHistory::of(&store)?, store.entries(CANDIDATES)?);
    let (conventions, anti_patterns) = (&history.conventions, store.entries(ANTI_PATTERNS)?);
    let rules = conventions.iter().chain(&anti_patterns).map(|it| {
        (
            it.text(),
            if it.stage(ACTIVE) == RETIRED { Standing::Rejected } else { Standing::Approved },
        )
    });
    let rejected =
        history.changelog.rejections().into_iter().map(|it| (Some(&*it.text), Standing::Rejected));
    let all =
        rules.chain(rejected).chain(candidates.iter().map(|it| (it.text(), Standing::Candidate)));
    let all = all.filter_map(|(text, standing)| {
        Some(KnownRule::builder().text(text?.into()).standing(standing).build())
    });
    let decided = Decided { conventions, changelog: &history.changelog };
    Ok((entry::distinct(all, |it| Key::of(&it.text)), history.counted(&candidates, &decided)))
}

fn as_observation(thread: &ThreadObservation, text: &str) -> CheckedObservation {
    let citation = Citation::builder()
        .maybe_file(thread.file.clone())
        .maybe_line(thread.line)
        .snippet(docket_text::abridged(&thread.snippet, SNIPPET_LIMIT))
        .url(thread.url.clone());
    let session = format!("pr-{}", thread.pull);
    CheckedObservation {
        text: text.trim().into(),
        session,
        evidence: vec![citation.build()],
        reader: thread.reader.clone(),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::Arc;

    use Effect::*;
    use docket_core::index::Index;
    use docket_core::job::{Caller, Services};
    use docket_core::settings::KnownSection;
    use docket_proto::conventions::{Ruling, RulingParams, UnrejectParams};
    use docket_proto::{Environment, Home};
    use tempfile::TempDir;

    use super::super::review;
    use super::*;

    const SECTIONS: &[KnownSection] = &[KnownSection::of::<crate::Settings>()];

    struct Project(TempDir, Job);

    impl Project {
        /// With threads 1 to 3 counted towards "Old", which is ready for review.
        fn new() -> Self {
            let folder = tempfile::tempdir().unwrap();
            fs::create_dir(folder.path().join(".git")).unwrap();
            let home = Home::open(&folder.path().join("state")).unwrap();
            let index = Index::open(&folder.path().join("index.redb"), 1).unwrap();
            let services = Arc::new(Services::new(home, index, SECTIONS));
            let (environment, progress) = (Environment::default(), tokio::sync::mpsc::channel(1).0);
            let job = Job::new(services, Caller::Client, environment, progress, Default::default());
            let project = Self(folder, job);
            assert_eq!(project.learn("Old", &[1, 2, 2, 3]), [Created, Counted, Repeated, Promoted]);
            project
        }

        fn learn(&self, text: &str, pulls: &[u64]) -> Vec<Effect> {
            let thread = |&pull: &u64| ThreadObservation {
                text: text.into(),
                url: format!("https://github.com/acme/widgets/pull/{pull}#discussion_r1"),
                pull,
                file: Some("src/a.rs".into()),
                line: None,
                snippet: "Please".into(),
                reader: None,
            };
            let threads: Vec<_> = pulls.iter().map(thread).collect();
            let effects = |all: Vec<Observed>| all.iter().map(|it| it.effect).collect::<Vec<_>>();
            let foreseen = effects(preview(&self.1, self.0.path(), &threads).unwrap());
            assert_eq!(effects(observe(&self.1, self.0.path(), &threads).unwrap()), foreseen);
            foreseen
        }

        fn decide(&self, ruling: Ruling, new_text: Option<String>) {
            let params = RulingParams::builder().root(self.0.path().into()).text("Old".into());
            review::decide(&self.1, &params.ruling(ruling).maybe_new_text(new_text).build())
                .unwrap();
        }
    }

    #[test]
    fn a_new_wording_joins_the_candidate_that_has_its_threads() {
        let project = Project::new();
        assert_eq!(project.learn("New", &[4, 1]), [Counted, Repeated]);
        let store = Store::created(&project.1, project.0.path()).unwrap();
        let [candidate] = &store.entries(CANDIDATES).unwrap()[..] else { panic!("not one") };
        assert_eq!(candidate.sessions(), ["pr-1", "pr-2", "pr-3", "pr-4"]);
        assert_eq!(candidate.list("evidence").len(), 4);
    }

    #[test]
    fn an_approval_holds_its_threads() {
        let project = Project::new();
        project.decide(Ruling::Approve, Some("Edited".into()));
        assert_eq!(project.learn("New", &[1, 4]), [Repeated, Reinforced]);
        assert_eq!(project.learn("Newer", &[2, 4]), [Repeated, Repeated]);
    }

    #[test]
    fn a_rejection_holds_its_threads_until_it_is_lifted() {
        let project = Project::new();
        project.decide(Ruling::Reject, None);
        assert_eq!(project.learn("New", &[1, 4]), [Repeated, Suppressed]);
        assert_eq!(project.learn("Newer", &[4, 5]), [Repeated, Suppressed]);
        let lift = UnrejectParams::builder().root(project.0.path().into()).text("Old".into());
        review::unreject(&project.1, &lift.build()).unwrap();
        assert_eq!(project.learn("New", &[1, 4]), [Created, Counted]);
    }
}
