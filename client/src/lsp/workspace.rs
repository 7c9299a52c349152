//! The open files, and when each is checked again.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use gen_lsp_types::{
    DidChangeTextDocumentParams, MessageType, PublishDiagnosticsParams, TextDocumentItem, Uri,
};

use super::check::{Check, CheckOutcome};
use super::document::Document;
use super::follow::{Follower, FollowerWakeUp};
use super::location::FileLocation;
use super::{Event, editor};

/// The pause in typing after which a file is checked.
const TYPING_PAUSE: Duration = Duration::from_millis(100);
const CHECKS_AT_ONCE: usize = 4;

pub struct Workspace {
    pub folders: Vec<PathBuf>,
    files: HashMap<Uri, OpenFile>,
    being_checked: HashSet<Uri>,
    followed: HashSet<PathBuf>,
    told: HashSet<(Option<PathBuf>, String)>,
    last_revision: u64,
    events: Sender<Event>,
}

pub struct OpenFile {
    pub document: Document,
    pub location: FileLocation,
    revision: u64,
    /// The revision that the editor has diagnostics for.
    published: Option<u64>,
    due: Option<Instant>,
}

impl Workspace {
    pub fn new(folder: PathBuf, events: Sender<Event>) -> Self {
        Self {
            folders: vec![folder],
            files: HashMap::new(),
            being_checked: HashSet::new(),
            followed: HashSet::new(),
            told: HashSet::new(),
            last_revision: 0,
            events,
        }
    }

    pub fn file(&self, uri: &Uri) -> Option<&OpenFile> {
        self.files.get(uri)
    }

    pub fn open(&mut self, TextDocumentItem { uri, text, version, .. }: TextDocumentItem) {
        let Some(location) = FileLocation::of(&uri, &self.folders) else { return };
        self.last_revision += 1;
        let document = Document { text, version, marks: Vec::new() };
        let (revision, due) = (self.last_revision, Some(Instant::now()));
        self.files.insert(uri, OpenFile { document, location, revision, published: None, due });
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        let uri = &params.text_document.text_document_identifier.uri;
        let Some(file) = self.files.get_mut(uri) else { return };
        params.content_changes.into_iter().for_each(|change| file.document.apply(change));
        self.last_revision += 1;
        file.document.version = params.text_document.version;
        (file.revision, file.due) = (self.last_revision, Some(Instant::now() + TYPING_PAUSE));
    }

    /// A skill's defects also depend on the files beside it, and on other skills.
    pub fn saved(&mut self, saved: &Uri) {
        self.recheck(|uri, location| uri == saved || location.skill.is_some());
    }

    pub fn close(&mut self, uri: Uri) {
        if self.files.remove(&uri).is_some() {
            publish(PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() });
        }
    }

    pub fn close_all(&mut self) {
        self.files.clear();
    }

    /// Places these files anew, as a project may have been made around one, and checks them.
    pub fn recheck(&mut self, is_touched: impl Fn(&Uri, &FileLocation) -> bool) {
        for (uri, file) in self.files.iter_mut().filter(|(uri, it)| is_touched(uri, &it.location)) {
            file.due.get_or_insert_with(Instant::now);
            if let Some(location) = FileLocation::of(uri, &self.folders) {
                file.location = location;
            }
        }
    }

    /// Starts the checks that are due, and says when the next one is.
    pub fn start_checks(&mut self) -> Option<Instant> {
        while self.being_checked.len() < CHECKS_AT_ONCE {
            let idle = self.files.iter_mut().filter(|(uri, _)| !self.being_checked.contains(uri));
            let waiting = idle.filter(|(_, file)| file.due.is_some());
            let (uri, file) = waiting.min_by_key(|(_, file)| file.due)?;
            if file.due.take_if(|due| *due <= Instant::now()).is_none() {
                return file.due;
            }
            let (location, text) = (file.location.clone(), file.document.text.clone());
            let check = Check { uri: uri.clone(), revision: file.revision, location, text };
            self.being_checked.insert(uri.clone());
            if let Some(root) = &check.location.project
                && self.followed.insert(root.clone())
            {
                self.follow(Follower::new(root.clone()));
            }
            self.in_background(|| Event::Checked(check.run()));
        }
        None
    }

    pub fn checked(&mut self, CheckOutcome { uri, revision, marks, warnings }: CheckOutcome) {
        self.being_checked.remove(&uri);
        let Some(project) = self.files.get(&uri).map(|it| it.location.project.clone()) else {
            return;
        };
        self.warn_once(project.as_deref(), &warnings);

        // Lines of an older text would be wrong, and a check of the newer one is due.
        let file = self.files.get_mut(&uri).filter(|file| file.revision == revision);
        let Some((OpenFile { document, published, .. }, marks)) = file.zip(marks) else { return };
        let before = std::mem::take(&mut document.marks);
        document.set_marks(marks);
        if published.replace(revision) != Some(revision) || document.marks != before {
            let diagnostics = document.marks.iter().map(|it| document.diagnostic(it)).collect();
            publish(PublishDiagnosticsParams { uri, version: Some(document.version), diagnostics });
        }
    }

    pub fn woken(&mut self, FollowerWakeUp { follower, outcome }: FollowerWakeUp) {
        let is_inside = |location: &FileLocation| location.project.as_ref() == Some(&follower.root);
        if !self.files.values().any(|file| is_inside(&file.location)) {
            self.followed.remove(&follower.root);
            return;
        }
        match outcome {
            Ok(clock) => {
                self.warn_once(Some(&follower.root), &clock.warnings);
                self.recheck(|_, location| is_inside(location));
            }
            Err(error) if follower.keeps_failing() => {
                let warning = format!("Findings may be out of date: {}", editor::explain(&error));
                self.warn_once(Some(&follower.root), &[warning]);
            }
            Err(error) => editor::log(&editor::explain(&error)),
        }
        self.follow(follower);
    }

    fn follow(&self, follower: Follower) {
        self.in_background(|| Event::FollowerWakeUp(follower.wait()));
    }

    fn in_background(&self, work: impl FnOnce() -> Event + Send + 'static) {
        let events = self.events.clone();
        std::thread::spawn(move || drop(events.send(work())));
    }

    fn warn_once(&mut self, project: Option<&Path>, warnings: &[String]) {
        for warning in warnings {
            if self.told.insert((project.map(PathBuf::from), without_counts(warning))) {
                let name = project.and_then(Path::file_name);
                let name = name.map(|name| format!(" ({})", name.display())).unwrap_or_default();
                editor::tell(MessageType::Warning, &format!("docket{name}: {warning}"));
            }
        }
    }
}

fn publish(params: PublishDiagnosticsParams) {
    editor::notify("textDocument/publishDiagnostics", params);
}

/// Counts differ from file to file and all through a sync, yet the warning is the same.
fn without_counts(warning: &str) -> String {
    let is_count = |word: &&str| !word.contains(char::is_alphabetic);
    warning.split(' ').filter(|word| !is_count(word)).map(|it| it.trim_end_matches('s')).collect()
}
