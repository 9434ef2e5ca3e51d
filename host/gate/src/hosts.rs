//! Hosts, as a tool declares them and as an operator grants them.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::names::quote;

const HTTPS_PORT: u16 = 443;
const HTTP_PORT: u16 = 80;
pub const LOCALHOST: &str = "localhost";

/// One entry of a grant's `hosts`: one name or address, on one port.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct GrantedHost {
    host: Host,
    port: u16,
    schemes: Schemes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Schemes {
    Https,
    Http,
    /// A private address that was written with no scheme.
    Either,
}

impl TryFrom<String> for GrantedHost {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let text = text.trim();
        let has_scheme = text.contains("://");
        let url = Url::parse(&if has_scheme { text.into() } else { format!("https://{text}") }).ok();
        let is_only_a_host = |url: &Url| url.as_str() == format!("{}/", url.origin().ascii_serialization());
        let mut granted = url.filter(is_only_a_host).as_ref().and_then(Self::of_url).ok_or_else(|| {
            format!(
                "{} is not a host. Write one exact name or address, with no path or wildcard: \"api.example.com\", \
                 \"api.example.com:8443\" or \"http://127.0.0.1:8080\"",
                quote(text)
            )
        })?;
        if !has_scheme && granted.is_private() {
            granted.schemes = Schemes::Either;
        }
        Ok(granted)
    }
}

impl GrantedHost {
    /// The narrowest entry that covers a request. `None` unless it is for an ordinary host, over HTTP or HTTPS.
    pub fn of_url(url: &Url) -> Option<Self> {
        let schemes = match url.scheme() {
            "https" => Schemes::Https,
            "http" => Schemes::Http,
            _ => return None,
        };
        let host = url.host().map(|host| host.to_owned()).filter(is_ordinary)?;
        Some(Self { host, port: url.port_or_known_default()?, schemes })
    }

    /// Whether this is an entry for the host that a tool has declared.
    pub fn is_for(&self, declared: &str) -> bool {
        self.name().eq_ignore_ascii_case(declared)
    }

    /// With no scheme or port.
    pub fn name(&self) -> String {
        self.host.to_string()
    }

    pub fn covers(&self, other: &Self) -> bool {
        (&self.host, self.port) == (&other.host, other.port) && [other.schemes, Schemes::Either].contains(&self.schemes)
    }

    /// Whether an operator who names this means `other` too. A name alone means every port.
    pub fn means(&self, other: &Self) -> bool {
        self.covers(other) || other.covers(self) || (self.is_bare() && self.host == other.host)
    }

    /// Whether it was written as a name alone.
    pub(crate) fn is_bare(&self) -> bool {
        self.port == HTTPS_PORT && self.schemes != Schemes::Http
    }

    /// Whether it gives this very address. A name gives none, since whoever owns it says where it leads.
    pub(crate) fn spells_out(&self, address: SocketAddr) -> bool {
        let given = address.ip().to_canonical();
        self.port == address.port()
            && self.address().map_or(self.is_localhost() && given.is_loopback(), |own| own == given)
    }

    /// Whether it is itself an address that a granted name can lead to only with its help.
    pub fn is_private(&self) -> bool {
        self.is_localhost() || self.address().is_some_and(|address| !is_public(address))
    }

    fn is_localhost(&self) -> bool {
        self.host == Host::Domain(LOCALHOST)
    }

    fn address(&self) -> Option<IpAddr> {
        match self.host {
            Host::Domain(_) => None,
            Host::Ipv4(address) => Some(address.into()),
            Host::Ipv6(address) => Some(address.to_canonical()),
        }
    }
}

impl fmt::Display for GrantedHost {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scheme, usual_port) = match self.schemes {
            Schemes::Http => ("http://", HTTP_PORT),
            Schemes::Https if self.is_private() => ("https://", HTTPS_PORT),
            Schemes::Https | Schemes::Either => ("", HTTPS_PORT),
        };
        let port = if self.port == usual_port { String::new() } else { format!(":{}", self.port) };
        write!(formatter, "{scheme}{}{port}", self.host)
    }
}

impl From<GrantedHost> for String {
    fn from(host: GrantedHost) -> Self {
        host.to_string()
    }
}

/// A tool must write a host as it is sent, so that the person who reads it sees where requests go.
pub(crate) fn check_declared(host: &str) -> Result<(), String> {
    match Host::parse(host) {
        Ok(parsed) if is_ordinary(&parsed) && parsed.to_string().eq_ignore_ascii_case(host) => Ok(()),
        _ => Err(format!("the host {}: give an exact ASCII name or address, with no scheme or port", quote(host))),
    }
}

/// A URL's host may hold much that a shell would act on.
fn is_ordinary(host: &Host) -> bool {
    let is_label = |label: &str| {
        !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    match host {
        Host::Domain(name) => name.len() <= 253 && name.split('.').all(is_label),
        Host::Ipv4(_) | Host::Ipv6(_) => true,
    }
}

/// Whether an address is on the internet, and not on this machine or its own networks.
pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let is_set_aside = matches!(
        address.octets(),
        // "This network"; carriers' and VPNs' shared space; protocol assignments; benchmarks; multicast and beyond.
        [0, ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..] | [224..=255, ..]
    );
    !(is_set_aside || address.is_private() || address.is_loopback() || address.is_link_local())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let embedded = |high: u16, low: u16| is_public_v4(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)));
    match address.segments() {
        // NAT64 and 6to4 lead to the IPv4 address that they hold. Teredo hides its own.
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => embedded(high, low),
        [0x2001, 0, ..] => false,
        [first, ..] => first & 0xe000 == 0x2000,
    }
}
