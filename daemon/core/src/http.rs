//! What all outgoing HTTP shares: the caller's proxy and certificates, and no redirects.

use std::time::Duration;

use docket_proto::{Environment, Error, ErrorCode, Result};
use url::{Host, Url};

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// Built from the caller's environment, never the daemon's.
pub fn client(
    target: &Url,
    environment: &Environment,
    silence: Duration,
) -> Result<reqwest::Client> {
    let misconfigured = |name: &str| {
        Error::new(
            ErrorCode::Config,
            format!("cannot use {name}"),
            "Correct the variable, or unset it.",
        )
    };
    let first_set = |names: &[&'static str]| {
        names.iter().find_map(|&name| Some((name, environment.get(name)?)))
    };
    let mut builder = reqwest::Client::builder()
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .connect_timeout(silence / 2)
        .read_timeout(silence);

    let proxy = first_set(&["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"]);
    if let Some((name, url)) = proxy.filter(|_| !is_loopback(target)) {
        let exempt = first_set(&["no_proxy", "NO_PROXY"]);
        let exempt = exempt.and_then(|(_, hosts)| reqwest::NoProxy::from_string(hosts));
        builder = builder
            .proxy(reqwest::Proxy::all(url).map_err(|_| misconfigured(name))?.no_proxy(exempt));
    }
    #[cfg(feature = "tls")]
    if target.scheme() == "http" {
        // The system's roots are slow to load, and a bare container has none.
        builder = builder.tls_certs_only([]);
    } else if let Some((name, path)) = first_set(&["SSL_CERT_FILE"]) {
        let roots = std::fs::read(path)
            .ok()
            .and_then(|pem| reqwest::Certificate::from_pem_bundle(&pem).ok());
        builder = builder.tls_certs_merge(roots.ok_or_else(|| misconfigured(name))?);
    }
    builder.build().map_err(|cause| {
        let message = format!("cannot set up HTTPS: {}", root_cause(&cause));
        Error::new(
            ErrorCode::Config,
            message,
            "Install the system's CA certificates, or set SSL_CERT_FILE.",
        )
    })
}

pub fn causes<'a>(
    error: &'a (dyn std::error::Error + 'static),
) -> impl Iterator<Item = &'a (dyn std::error::Error + 'static)> {
    std::iter::successors(Some(error), |error| error.source())
}

/// The outer errors only repeat the URL, or add a backtrace.
pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let text = causes(error).last().unwrap_or(error).to_string();
    text.lines().next().unwrap_or_default().to_owned()
}
