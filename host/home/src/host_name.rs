use std::net::Ipv6Addr;

use serde::Deserialize;

/// An entry of `allowed_hosts`: one exact name, with no port.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(try_from = "String")]
pub struct HostName(String);

impl TryFrom<String> for HostName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_label = |label: &str| {
            !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        let bracketed = name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        if name.split('.').all(is_label) || bracketed.is_some_and(|address| address.parse::<Ipv6Addr>().is_ok()) {
            return Ok(Self(name.to_ascii_lowercase()));
        }
        Err(format!(
            "{name:?} cannot be in allowed_hosts. Give a name such as \"host.docker.internal\", with no scheme, port \
             or wildcard"
        ))
    }
}

impl HostName {
    pub fn matches(&self, host: &str) -> bool {
        self.0.eq_ignore_ascii_case(host)
    }
}
