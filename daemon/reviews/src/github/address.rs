//! Which repository a remote or a `--repo` argument names.

use std::path::Path;

use docket_core::git::caller_command;
use docket_core::job::Job;
use docket_core::stamp::Stamp;
use docket_proto::{Error, ErrorCode, Result};
use docket_text::abridged;
use url::Url;

use super::memory::Memory;

pub const GITHUB_COM: &str = "github.com";
/// Never offered a token, whatever variables are set.
const OTHER_FORGES: [&str; 6] = [
    "gitlab.com",
    "bitbucket.org",
    "codeberg.org",
    "dev.azure.com",
    "ssh.dev.azure.com",
    "git.sr.ht",
];
/// Of a host, an owner or a repository.
const LONGEST_NAME: usize = 255;
const NAME_IT: &str = "Name the repository with `--repo OWNER/NAME`.";

#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    /// In lower case, with the port of an HTTPS remote that names one.
    pub host: String,
    pub owner: String,
    pub name: String,
}

impl Address {
    pub fn from_remote(job: &Job, url: &str) -> Result<Self> {
        Self::parse_remote(url, |alias| ssh_host_name(job, alias)).ok_or_else(|| {
            let message = format!("the remote {} is not a GitHub repository", without_secrets(url));
            Error::new(ErrorCode::NoRemote, message, NAME_IT)
        })
    }

    /// Reads `OWNER/NAME`, `HOST/OWNER/NAME` or a URL.
    pub fn from_argument(argument: &str, default_host: impl FnOnce() -> String) -> Result<Self> {
        let address = match argument.trim_end_matches('/').split('/').collect::<Vec<_>>()[..] {
            [host, owner, name] if !host.is_empty() => Self::new(host, &format!("{owner}/{name}")),
            _ if argument.contains(':') => Self::parse_remote(argument, |_| None),
            _ => Self::new(&default_host(), argument),
        };
        address.ok_or_else(|| {
            let message =
                format!("{} does not name a GitHub repository", without_secrets(argument));
            Error::new(
                ErrorCode::Usage,
                message,
                format!("Write `--repo OWNER/NAME` or `--repo HOST/OWNER/NAME`, each part in {LONGEST_NAME} bytes at most."),
            )
        })
    }

    fn parse_remote(remote: &str, resolve_alias: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let over_ssh = |alias: &str, path| {
            let is_known = alias.eq_ignore_ascii_case(GITHUB_COM) || !is_host(alias);
            let real = if is_known { None } else { resolve_alias(alias) };
            Self::new(real.as_deref().unwrap_or(alias), path)
        };
        if !remote.contains("://") {
            let (login, path) = remote.split_once(':')?;
            // One letter is a Windows drive.
            return over_ssh(login.rsplit('@').next().filter(|host| host.len() > 1)?, path);
        }
        let url = Url::parse(remote).ok()?;
        match (url.scheme(), url.host_str()?, url.port()) {
            ("https", host, Some(port)) => Self::new(&format!("{host}:{port}"), url.path()),
            ("https" | "http" | "git", host, _) => Self::new(host, url.path()),
            ("ssh" | "git+ssh" | "ssh+git", host, _) => over_ssh(host, url.path()),
            _ => None,
        }
    }

    fn new(host: &str, path: &str) -> Option<Self> {
        let host = match host.to_ascii_lowercase() {
            host if host == "ssh.github.com" || host == "www.github.com" => GITHUB_COM.into(),
            host => host,
        };
        let (owner, name) = path.trim_matches('/').split_once('/')?;
        let has_suffix = name.to_ascii_lowercase().ends_with(".git");
        let name = if has_suffix { &name[..name.len() - ".git".len()] } else { name };
        let is_valid = is_host(&host) && is_name(owner) && is_name(name);
        (is_valid && !OTHER_FORGES.contains(&host.as_str())).then(|| Self {
            host,
            owner: owner.into(),
            name: name.into(),
        })
    }

    /// One spelling for all that GitHub treats alike.
    pub fn key(&self) -> String {
        format!("{}/{self}", self.host).to_ascii_lowercase()
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.owner, self.name)
    }
}

fn is_name(text: &str) -> bool {
    !matches!(text, "" | "." | "..")
        && text.len() <= LONGEST_NAME
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

/// Also guarantees that `ssh` and `gh` cannot take it for an option.
fn is_host(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphanumeric()) && text.split(':').all(is_name)
}

/// What the user's SSH configuration makes of a host alias. `ssh -G` connects to nothing.
fn ssh_host_name(job: &Job, alias: &str) -> Option<String> {
    let (memory, alias) = (job.memory::<Memory>(), alias.to_owned());
    let known = &memory.ssh_hosts;
    let config = Path::new(job.environment.get("HOME").unwrap_or_default()).join(".ssh/config");
    let stamp = Stamp::of(&config);
    if let Some((_, host)) = known.get(&alias).filter(|(then, _)| then.vouches_for(&stamp)) {
        return Some(host);
    }
    let output = caller_command("ssh", &job.environment).args(["-G", &alias]).output().ok()?;
    let settings = String::from_utf8(output.stdout).ok()?;
    let host = settings.lines().find_map(|line| line.strip_prefix("hostname "))?;
    known.put(alias, (stamp, host.into()));
    Some(host.into())
}

/// A URL as it may be shown: without the login, which can be a token, and without a query.
pub fn without_secrets(url: &str) -> String {
    let scheme = url.split_once("://").filter(|(scheme, _)| !scheme.contains([':', '@', '?', '#']));
    let start = scheme.map_or(0, |(scheme, _)| scheme.len() + "://".len());
    let after_login = url.rfind('@').map_or(start, |at| at + 1);
    // With a `?` before an `@`, either may be part of a secret, so nothing between is safe.
    let shown = url.get(after_login..url.find(['?', '#']).unwrap_or(url.len())).unwrap_or("…");
    abridged(&format!("{}{shown}", &url[..start]), 3 * LONGEST_NAME)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz;

    fn key(remote: &str) -> Option<String> {
        let aliases = |alias: &str| (alias == "work").then(|| "ssh.github.com".to_owned());
        Address::parse_remote(remote, aliases).map(|address| address.key())
    }

    #[test]
    fn every_spelling_of_a_remote_is_one_repository() {
        for remote in [
            "https://github.com/acme/widgets",
            "https://GitHub.com/Acme/Widgets.GIT/",
            "https://user:secret@www.github.com:443/acme/widgets.git",
            "http://github.com/acme/widgets",
            "git://github.com/acme/widgets.git",
            "git@github.com:acme/widgets.git",
            "org-12@github.com:/acme/widgets",
            "ssh://git@github.com/acme/widgets",
            "ssh://git@ssh.github.com:443/acme/widgets.git",
            "git+ssh://git@github.com/acme/widgets",
            "work:acme/widgets",
            "ssh://work/acme/widgets",
        ] {
            assert_eq!(key(remote).as_deref(), Some("github.com/acme/widgets"), "{remote}");
        }
    }

    #[test]
    fn only_an_https_port_is_the_api_port() {
        assert_eq!(key("https://git.example:8443/a/b").unwrap(), "git.example:8443/a/b");
        assert_eq!(key("ssh://git@git.example:2222/a/b").unwrap(), "git.example/a/b");
    }

    #[test]
    fn other_remotes_name_nothing() {
        for remote in [
            "/srv/git/widgets",
            "../widgets",
            "C:/acme/widgets",
            "file:///acme/widgets",
            "https://gitlab.com/acme/widgets",
            "https://github.com/acme",
            "https://github.com/a/b/c",
            "-oProxyCommand=x:a/b",
            "git@github.com:a/b\"c",
        ] {
            assert_eq!(key(remote), None, "{remote}");
        }
    }

    #[test]
    fn an_argument_may_name_its_host() {
        let read = |text| Address::from_argument(text, || "git.example".into()).map(|it| it.key());
        assert_eq!(read("A/b").unwrap(), "git.example/a/b");
        assert_eq!(read("github.com/a/b").unwrap(), "github.com/a/b");
        assert_eq!(read("https://github.com/a/b").unwrap(), "github.com/a/b");
        assert_eq!(read("widgets").unwrap_err().code, ErrorCode::Usage);
    }

    #[test]
    fn a_shown_url_has_no_login() {
        assert_eq!(without_secrets("https://x:se/cr@et@host/a?token=t"), "https://host/a");
        assert_eq!(without_secrets("https://host/a?user=a@b&token=t"), "https://…");
    }

    const PIECES: &str = "https://|ssh://|git://|file://|://|git@|@|github.com|work|gitlab.com|:|:443|\
                          /|/|/|acme|acme/widgets|.|..|.git|.GIT|-o|?|#|%2F|[::1]|\\| |\n|é|İ";

    proptest! {
        #![proptest_config(fuzz::config(2000))]

        #[test]
        fn any_remote_names_nothing_or_a_repository_that_reads_back(text in fuzz::text(PIECES, 9)) {
            let as_argument = Address::from_argument(&text, || GITHUB_COM.into()).ok();
            for key in key(&text).into_iter().chain(as_argument.map(|address| address.key())) {
                prop_assert!(!key.starts_with('-'), "{}", key);
                prop_assert!(key.split('/').all(|part| !matches!(part, "" | "." | "..")), "{}", key);
                prop_assert!(Address::from_argument(&key, String::new).is_ok(), "{}", key);
            }
        }

        #[test]
        fn no_spelling_shows_a_secret(a in fuzz::text(PIECES, 4), b in fuzz::text(PIECES, 4)) {
            for url in [format!("https://{a}SECRET{b}@host/"), format!("{a}?{b}SECRET{a}")] {
                prop_assert!(!without_secrets(&url).contains("SECRET"), "{}", url);
            }
        }
    }
}
