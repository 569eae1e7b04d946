//! The addresses of HTTP hooks.

use super::filter::wildcard_matches;

/// Whether JavaScript's `new URL` accepts it, as far as a hand-written address can go wrong.
pub(super) fn is_valid(url: &str) -> bool {
    let Some((scheme, rest)) = url.trim().split_once(':') else { return false };
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    let needs_host = ["http", "https", "ws", "wss", "ftp"].contains(&&*scheme.to_lowercase());
    is_scheme && (!needs_host || has_host(rest.trim_start_matches(['/', '\\'])))
}

fn has_host(rest: &str) -> bool {
    let authority = rest.split(['/', '\\', '?', '#']).next().unwrap_or_default();
    let address = authority.rsplit('@').next().unwrap_or_default();
    let (host, port) = match address.strip_prefix('[').and_then(|ipv6| ipv6.split_once(']')) {
        Some((host, port)) => (host, port.trim_start_matches(':')),
        None => address.split_once(':').unwrap_or((address, "")),
    };
    !host.is_empty()
        && !host.contains([' ', '<', '>', '[', ']', '^', '|'])
        && (port.is_empty() || port.parse::<u16>().is_ok())
}

/// Whether an entry of `allowedHttpHookUrls` covers `url`.
pub(super) fn is_allowed_by(pattern: &str, url: &str) -> bool {
    wildcard_matches(&with_plain_host(pattern), &with_plain_host(url))
}

/// Host names compare without case or a closing dot.
fn with_plain_host(url: &str) -> String {
    let host_start = url.find("://").map_or(0, |at| at + 3);
    let host_end = url[host_start..].find([':', '/']).map_or(url.len(), |at| host_start + at);
    let (site, rest) = url.split_at(host_end);
    site.trim_end_matches('.').to_lowercase() + rest
}
