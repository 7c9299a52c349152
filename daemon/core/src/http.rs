//! What all outgoing HTTP shares: the caller's proxy and certificates, and no redirects.

#[cfg(feature = "tls")]
use std::path::Path;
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
        let exempt =
            exempt.and_then(|(_, hosts)| reqwest::NoProxy::from_string(&exempt_hosts(hosts)));
        builder = builder
            .proxy(reqwest::Proxy::all(url).map_err(|_| misconfigured(name))?.no_proxy(exempt));
    }
    #[cfg(feature = "tls")]
    if target.scheme() == "http" {
        // The system's roots are slow to load, and a bare container has none.
        builder = builder.tls_certs_only([]);
    } else {
        let [file, folders] = ["SSL_CERT_FILE", "SSL_CERT_DIR"].map(|name| environment.get(name));
        if let Some(file) = file {
            let roots =
                certificates(Path::new(file)).ok_or_else(|| misconfigured("SSL_CERT_FILE"))?;
            builder = builder.tls_certs_merge(roots);
        }
        if let Some(folders) = folders {
            let entries =
                std::env::split_paths(folders).flat_map(std::fs::read_dir).flatten().flatten();
            let roots: Vec<_> =
                entries.filter_map(|entry| certificates(&entry.path())).flatten().collect();
            // OpenSSL passes over a folder that is missing, and many images set one that is.
            builder = builder.tls_certs_merge(roots);
        }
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

/// None unless the file holds any, as PEM.
#[cfg(feature = "tls")]
fn certificates(file: &Path) -> Option<Vec<reqwest::Certificate>> {
    const LARGEST_BUNDLE: u64 = 16 << 20;
    let pem = docket_base::read::bytes(file, LARGEST_BUNDLE).ok()?;
    reqwest::Certificate::from_pem_bundle(&pem).ok().filter(|all| !all.is_empty())
}

/// `NO_PROXY` as reqwest reads it, which knows neither `*.corp`, ports nor lists with spaces.
fn exempt_hosts(list: &str) -> String {
    let hosts = list.split([',', ' ', ';']).filter(|it| !it.is_empty()).map(|entry| {
        let host = entry
            .split_once(':')
            .filter(|(_, port)| port.parse::<u16>().is_ok() && entry.contains('.'));
        let host = host.map_or(entry, |(host, _)| host);
        host.strip_prefix("*.").unwrap_or(host)
    });
    hosts.collect::<Vec<_>>().join(",")
}

/// The next step after a connection failed with `cause`, if a setting can mend it.
pub fn advice(cause: &str) -> Option<&'static str> {
    let cause = cause.to_lowercase();
    if cause.contains("certificate") {
        return Some(
            "If your company has its own certificate authority, name its PEM file in SSL_CERT_FILE, or its folder in SSL_CERT_DIR.",
        );
    }
    ["proxy", "tunnel", "socks"]
        .iter()
        .any(|word| cause.contains(word))
        .then_some("Check HTTPS_PROXY, ALL_PROXY and NO_PROXY.")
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

#[cfg(test)]
mod tests {
    #[test]
    fn exempt_hosts_are_read_as_companies_write_them() {
        let list = "*.corp, git.example:443 10.0.0.0/8;::1,*";
        assert_eq!(super::exempt_hosts(list), "corp,git.example,10.0.0.0/8,::1,*");
    }
}
