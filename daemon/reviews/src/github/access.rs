//! Where a host's API is, and which of the caller's tokens belongs to it.

use std::cell::LazyCell;

use docket_core::git::caller_command;
use docket_core::http::is_loopback;
use docket_core::job::Job;
use docket_proto::{Environment, Error, ErrorCode, Result};
use url::Url;

use super::address::{GITHUB_COM, without_secrets};
use super::memory::Memory;

const CLOUD_VARIABLES: [&str; 2] = ["GH_TOKEN", "GITHUB_TOKEN"];
const SERVER_VARIABLES: [&str; 2] = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Endpoint {
    pub graphql: Url,
    /// The host whose token may be sent here.
    pub token_host: String,
}

/// Has no `Debug`, so that it cannot reach a log.
#[derive(Clone)]
pub struct Token {
    pub secret: String,
    /// Where it came from, for messages.
    pub origin: String,
}

impl Token {
    /// A server or a proxy may quote it in an error, and a person may paste it into a comment.
    pub fn hidden_in(&self, text: &str) -> String {
        // A shorter one is a placeholder for a test server, and may well be part of other words.
        const SHORTEST_SECRET: usize = 12;
        if self.secret.len() < SHORTEST_SECRET {
            return text.into();
        }
        text.replace(&self.secret, "[token]")
    }
}

fn is_cloud(host: &str) -> bool {
    host == GITHUB_COM || host.ends_with(".ghe.com")
}

impl Endpoint {
    pub fn of(host: &str, environment: &Environment) -> Result<Self> {
        let rest = match environment.get("GITHUB_API_URL") {
            Some(url) => url.to_owned(),
            None if is_cloud(host) => format!("https://api.{host}"),
            None => format!("https://{host}/api/v3"),
        };
        let refuse = |why: &str| {
            let message = format!("the API address {} {why}", without_secrets(&rest));
            let hint = "Set GITHUB_API_URL to a URL like https://HOST/api/v3, or unset it.";
            Error::new(ErrorCode::Config, message, hint)
        };
        let mut graphql = Url::parse(&rest).map_err(|_| refuse("is not a URL"))?;
        if graphql.scheme() != "https" && !(graphql.scheme() == "http" && is_loopback(&graphql)) {
            return Err(refuse("is not HTTPS, which only this machine may do without"));
        }
        if !graphql.username().is_empty() || graphql.password().is_some() {
            return Err(refuse("holds a login"));
        }
        let base = graphql.path().trim_end_matches('/');
        let base = base.strip_suffix("/v3").or(base.strip_suffix("/graphql")).unwrap_or(base);
        graphql.set_path(&format!("{base}/graphql"));
        graphql.set_query(None);

        // A server on this machine stands in for the remote's host. Any other is its own.
        let named = graphql.authority();
        let token_host = match named.strip_prefix("api.").filter(|site| is_cloud(site)) {
            _ if is_loopback(&graphql) => host,
            site => site.unwrap_or(named),
        };
        Ok(Self { token_host: token_host.into(), graphql })
    }

    /// The path of a REST route such as `/user`.
    pub fn rest_path(&self, route: &str) -> String {
        let base = self.graphql.path().trim_end_matches("/graphql");
        format!("{base}{}{route}", if base.ends_with("/api") { "/v3" } else { "" })
    }

    /// A hook's environment often has no token, so a background job may use an earlier caller's.
    pub fn token(&self, job: &Job) -> Result<Token> {
        let (host, environment, memory) =
            (&self.token_host, &job.environment, job.memory::<Memory>());
        let login = LazyCell::new(|| stored_login(host, environment));
        let token = self
            .token_from_variables(environment, || login.is_some())
            .inspect(|given| memory.remember(self, given))
            .or_else(|| memory.last_token(self).filter(|_| job.is_background()))
            .or_else(|| login.clone());
        let token = token.ok_or_else(|| {
            let variable = match is_cloud(host) {
                true => CLOUD_VARIABLES[0].into(),
                false => format!("GH_HOST to {host} and {}", SERVER_VARIABLES[0]),
            };
            let hint = format!(
                "Run `gh auth login --hostname {host}`, or set {variable} to a token that can \
                 read the repository. `--offline` needs none."
            );
            Error::new(ErrorCode::NoToken, format!("found no token for {host}"), hint)
        })?;
        if !token.secret.bytes().all(|byte| byte.is_ascii_graphic()) {
            let message =
                format!("the token from {} holds characters that no token has", token.origin);
            return Err(Error::new(ErrorCode::BadToken, message, "Copy the token again."));
        }
        Ok(token)
    }

    /// A remote can name any host, so the Enterprise variables go only to one that the user has named.
    fn token_from_variables(
        &self,
        environment: &Environment,
        is_logged_in: impl Fn() -> bool,
    ) -> Option<Token> {
        let is_host = |name: &str| name.eq_ignore_ascii_case(&self.token_host);
        let names = match environment.get("GH_HOST") {
            _ if is_cloud(&self.token_host) => CLOUD_VARIABLES,
            Some(own) if is_host(own) => SERVER_VARIABLES,
            None if environment.get("GITHUB_API_URL").is_some() || is_logged_in() => {
                SERVER_VARIABLES
            }
            _ => return None,
        };
        names.into_iter().find_map(|name| {
            Some(Token { secret: environment.get(name)?.into(), origin: name.into() })
        })
    }
}

fn stored_login(host: &str, environment: &Environment) -> Option<Token> {
    let mut command = caller_command("gh", environment);
    // gh would answer with these, though they were just found to be another host's.
    for name in CLOUD_VARIABLES.into_iter().chain(SERVER_VARIABLES) {
        command.env_remove(name);
    }
    let output = command.args(["auth", "token", "--hostname", host]).output().ok()?;
    let secret = String::from_utf8(output.stdout).ok()?.trim().to_owned();
    (output.status.success() && !secret.is_empty())
        .then(|| Token { secret, origin: "`gh auth token`".into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The GraphQL URL, and the variable whose token goes there.
    fn route(host: &str, extra: &[(&str, &str)]) -> Result<(String, Option<String>)> {
        let tokens = [("GITHUB_TOKEN", "a"), ("GH_TOKEN", "b"), ("GH_ENTERPRISE_TOKEN", "c")];
        let environment: Environment = tokens.iter().chain(extra).copied().collect();
        let endpoint = Endpoint::of(host, &environment)?;
        let token = endpoint.token_from_variables(&environment, || host.starts_with("git."));
        Ok((endpoint.graphql.into(), token.map(|token| token.origin)))
    }

    #[test]
    fn each_product_has_its_own_url_and_token() {
        for (host, url, variable) in [
            ("github.com", "https://api.github.com/graphql", "GH_TOKEN"),
            ("acme.ghe.com", "https://api.acme.ghe.com/graphql", "GH_TOKEN"),
            ("git.example:8443", "https://git.example:8443/api/graphql", "GH_ENTERPRISE_TOKEN"),
        ] {
            assert_eq!(route(host, &[]).unwrap(), (url.into(), Some(variable.into())));
        }
    }

    #[test]
    fn a_token_goes_only_to_its_own_host() {
        let overridden = route("github.com", &[("GITHUB_API_URL", "https://git.example/api/v3/")]);
        let expected =
            ("https://git.example/api/graphql".into(), Some("GH_ENTERPRISE_TOKEN".into()));
        assert_eq!(overridden.unwrap(), expected);
        assert_eq!(route("other.example", &[("GH_HOST", "git.example")]).unwrap().1, None);
        assert_eq!(route("stranger.example", &[]).unwrap().1, None);
        assert!(route("named.example", &[("GH_HOST", "Named.example")]).unwrap().1.is_some());
    }

    #[test]
    fn plain_http_is_for_loopback_only() {
        let with_url = |url| route("github.com", &[("GITHUB_API_URL", url)]);
        assert_eq!(with_url("http://127.0.0.1:8").unwrap().0, "http://127.0.0.1:8/graphql");
        for bad in
            ["http://git.example", "http://127.0.0.1.example", "git.example", "https://u:p@h"]
        {
            assert_eq!(with_url(bad).unwrap_err().code, ErrorCode::Config, "{bad}");
        }
    }
}
