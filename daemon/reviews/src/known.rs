//! The repositories that `--all-repos` covers, each with one clone.

use std::path::{Path, PathBuf};

use docket_base::PathExt;
use docket_core::index::{LAST, Read, Table};
use docket_core::job::Job;
use docket_core::router::Router;
use docket_proto::{
    AddRepoParams, DEMO_MARK, Error, ErrorCode, ForgetRepoParams, KnownRepo, Repos, ReposParams,
    Result, ViewerParams,
};

use crate::collection::Collection;
use crate::repository::{address, collections};

/// By its root, each clone that was added before its repository was indexed, with that one's name.
const ADDED: Table<&str, String> = Table::new("added_clones");

pub fn routes(router: &mut Router) {
    router.on(|job: &Job, _: &ReposParams| all(job).map(repos)).on(add).on(forget).on(viewer);
}

fn repos(repositories: Vec<KnownRepo>) -> Repos {
    Repos::builder().repositories(repositories).build()
}

/// In the order of their names. A demo counts only while there is no real one.
pub fn all(job: &Job) -> Result<Vec<KnownRepo>> {
    let (reader, mut known) = (job.index.read()?, Vec::<KnownRepo>::new());
    for collection in Collection::all(&reader)? {
        let Some(root) = collection.last_clone(&reader)? else { continue };
        let own = job.checkout(&root).and_then(|checkout| collections(job, &checkout, None));
        let is_own = own.is_ok_and(|own| own.iter().any(|own| own.id == collection.id));
        let repo = collection.address().filter(|_| !is_own);
        // A clone's list holds its import as well as its repository.
        if !known.iter().any(|other| (&other.root, &other.repo) == (&root, &repo)) {
            let name = collection.name.clone().unwrap_or_else(|| root.display().to_string());
            let entry = KnownRepo::builder().name(name).root(root).maybe_repo(repo);
            known.push(entry.coverage(collection.coverage()).build());
        }
    }
    for (root, name) in reader.scan(ADDED, ""..=LAST, |root, name| (PathBuf::from(root), name))? {
        if !known
            .iter()
            .any(|it| it.name.eq_ignore_ascii_case(&name) || (it.root == root && it.repo.is_none()))
        {
            known.push(KnownRepo::builder().name(name).root(root).build());
        }
    }
    // Invented findings must not get into a team's report.
    let is_demo = |it: &KnownRepo| it.root.join(DEMO_MARK).exists();
    if !known.iter().all(is_demo) {
        known.retain(|it| !is_demo(it));
    }
    known.sort_by_cached_key(|it| it.name.to_lowercase());
    Ok(known)
}

fn add(job: &Job, params: &AddRepoParams) -> Result<Repos> {
    let checkout = job.checkout(&params.root)?;
    let name = match collections(job, &checkout, None)?.first() {
        Some(indexed) => indexed.note_clone(&job.index, &checkout.root).map(|()| None)?,
        None => Some(address(job, &checkout, None)?.to_string()),
    };
    if let Some(name) = &name {
        job.index.write(|writer| writer.put(ADDED, &checkout.root.to_string_lossy(), name))?;
    }
    let is_it = |it: &KnownRepo| {
        (it.root == checkout.root && it.repo.is_none()) || Some(&it.name) == name.as_ref()
    };
    Ok(repos(all(job)?.into_iter().filter(is_it).collect()))
}

/// Its threads stay, so that coming back costs no sync.
fn forget(job: &Job, ForgetRepoParams { root, name, .. }: &ForgetRepoParams) -> Result<Repos> {
    let folder = root.join(name);
    let folder = folder.real_path().unwrap_or(folder);
    let is_meant = |own: &str, root: &Path| own.eq_ignore_ascii_case(name) || root == folder;
    let meant: Vec<_> = all(job)?.into_iter().filter(|it| is_meant(&it.name, &it.root)).collect();
    if meant.is_empty() {
        let message = format!("no known repository or clone is called {name}");
        return Err(Error::new(ErrorCode::NotFound, message, "`docket repos` lists them."));
    }
    job.index.write(|writer| {
        for collection in Collection::all(writer)? {
            let root = collection.last_clone(writer)?;
            let is_its = |it: &KnownRepo| {
                Some(&it.root) == root.as_ref()
                    && collection.name.as_ref().is_none_or(|own| *own == it.name)
            };
            if meant.iter().any(is_its) {
                collection.forget_clone(writer)?;
            }
        }
        let added = writer.scan(ADDED, ""..=LAST, |root, name| (root.to_owned(), name))?;
        let is_gone = |(root, name): &&(String, String)| {
            meant.iter().any(|it| it.root == Path::new(root) || it.name.eq_ignore_ascii_case(name))
        };
        added.iter().filter(is_gone).try_for_each(|(root, _)| writer.remove(ADDED, root))
    })?;
    Ok(repos(meant))
}

fn viewer(job: &Job, params: &ViewerParams) -> Result<String> {
    let checkout = job.checkout(&params.root).ok();
    let own = checkout.as_ref().map(|it| collections(job, it, None)).transpose()?;
    let synced = own.into_iter().flatten().chain(Collection::all(&job.index.read()?)?);
    let set = checkout.and_then(|it| it.setting("github.user"));
    set.or(synced.filter_map(|it| it.upkeep.viewer).next()).ok_or_else(|| {
        let hint = "Run `docket sync` once, or name it with `--owner LOGIN`.";
        Error::new(ErrorCode::Usage, "docket does not know your GitHub login yet", hint)
    })
}
