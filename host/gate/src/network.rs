//! The gate's word on a tool's HTTP request. Only an [`AllowedRequest`] can be sent.

use std::net::SocketAddr;

use url::Url;

use crate::names::{grant_command, quote};
use crate::{Code, DeclaredSecret, Failure, Grant, GrantedHost, Grants, PluginTool, Risk, SecretGrant, is_public};

const READING_METHODS: [&str; 2] = ["GET", "HEAD"];
/// `CONNECT` would open a tunnel, and `TRACE` exists to echo a request's headers.
const OTHER_METHODS: [&str; 5] = ["POST", "PUT", "PATCH", "DELETE", "OPTIONS"];
/// Many servers take these for the method.
const METHOD_HEADERS: [&str; 3] = ["x-http-method-override", "x-http-method", "x-method-override"];

/// Why a tool runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Call,
    /// A plan is being made, or made again before it is applied.
    Plan,
    /// `scenegate check`
    Check,
}

/// A request, as a tool made it.
#[derive(Clone, Debug, Default)]
pub struct HttpRequest {
    pub method: String,
    pub url: String,
    /// With names in lower case.
    pub headers: Vec<(String, Vec<u8>)>,
    pub body: Vec<u8>,
}

#[derive(Clone, Debug, Default)]
pub struct HttpResponse {
    pub status: u16,
    pub headers: Vec<(String, Vec<u8>)>,
    pub body: Vec<u8>,
}

/// A request that keeps to its tool's manifest and to its run's purpose. It still needs the operator's grant.
pub struct DeclaredRequest<'a> {
    tool: &'a PluginTool,
    request: &'a HttpRequest,
    purpose: Purpose,
    url: Url,
    host: GrantedHost,
}

pub struct AllowedRequest<'a> {
    declared: DeclaredRequest<'a>,
    /// All that its build is granted, among which a private address must be.
    granted_hosts: Vec<&'a GrantedHost>,
    secrets: Vec<(&'a DeclaredSecret, &'a SecretGrant)>,
}

impl HttpRequest {
    pub fn only_reads(&self) -> bool {
        READING_METHODS.contains(&self.method.as_str())
            && !self.headers.iter().any(|(name, _)| METHOD_HEADERS.contains(&name.as_str()))
    }

    /// The first half of the gate's word, which no grant changes.
    pub fn check<'a>(&'a self, tool: &'a PluginTool, purpose: Purpose) -> Result<DeclaredRequest<'a>, Failure> {
        let (name, method) = (tool.name(), self.method.as_str());
        let url = Url::parse(&self.url).ok().filter(|url| url.username().is_empty() && url.password().is_none());
        let Some((host, url)) = url.and_then(|url| Some((GrantedHost::of_url(&url)?, url))) else {
            return refuse(format!(
                "{name} may not request {}: it is not a plain HTTP or HTTPS URL.",
                quote(&self.url)
            ));
        };
        if !tool.declared.hosts.iter().any(|declared| host.is_for(declared)) {
            return refuse(format!("{name} may not reach {}, which is not among its hosts.", host.name()));
        }
        if !READING_METHODS.contains(&method) && !OTHER_METHODS.contains(&method) {
            return refuse(format!("{name} may not use the method {}. No tool may.", quote(method)));
        }
        match purpose {
            Purpose::Check => refuse(format!("{name} may not reach {host}: a check has no network.")),
            Purpose::Plan if !self.only_reads() => refuse(format!("{name} may only GET and HEAD in a plan.")),
            Purpose::Call | Purpose::Plan => Ok(DeclaredRequest { tool, request: self, purpose, url, host }),
        }
    }
}

impl<'a> DeclaredRequest<'a> {
    /// The second half. A refusal gives the command that would grant what is missing.
    pub fn allow(self, grants: &'a Grants) -> Result<AllowedRequest<'a>, Failure> {
        let (tool, host) = (self.tool, &self.host);
        let covering = Vec::from_iter(grants.holding_for(tool).filter(|grant| grant.covers(host)));
        if covering.iter().all(|grant| self.missing_switch(grant).is_some()) {
            let missing = covering.first().and_then(|grant| self.missing_switch(grant));
            return refuse(missing.unwrap_or_else(|| missing_host(tool, grants, &host.to_string())));
        }
        let mut secrets = Vec::new();
        for declared in tool.declared.secrets.iter().filter(|secret| host.is_for(&secret.host)) {
            let found =
                grants.holding_for(tool).find_map(|grant| Some((grant, grant.secret_for(&declared.name, host)?)));
            let Some((grant, secret)) = found else {
                return refuse(missing_secret(tool, &declared.name, &host.to_string()));
            };
            // A studio's switches do not widen what the user's secret is used for.
            if let Some(missing) = self.missing_switch(grant) {
                return refuse(missing);
            }
            secrets.push((declared, secret));
        }
        let granted_hosts = grants.holding_for(tool).flat_map(|grant| &grant.hosts).collect();
        Ok(AllowedRequest { granted_hosts, secrets, declared: self })
    }

    fn missing_switch(&self, grant: &Grant) -> Option<String> {
        let only_reads = self.tool.declared.access == Risk::ReadOnly && !grant.any_method;
        let (why, flag) = match self.purpose {
            Purpose::Plan if !grant.in_plans => ("may make no request in a plan, which nobody confirms", "--in-plans"),
            _ if only_reads && !self.request.only_reads() => {
                ("is read-only, so it may only GET and HEAD", "--any-method")
            }
            _ => return None,
        };
        Some(with_remedy(self.tool, why, &format!("{} {flag}", host_flag(&self.host.to_string()))))
    }
}

impl Grant {
    fn covers(&self, wanted: &GrantedHost) -> bool {
        self.hosts.iter().any(|granted| granted.covers(wanted))
    }

    /// A bare name takes its scheme and port from the same table's `hosts`, and never from another's.
    fn secret_for(&self, name: &str, wanted: &GrantedHost) -> Option<&SecretGrant> {
        self.secrets.get(name).filter(|SecretGrant { host, .. }| {
            host.covers(wanted) || (host.is_bare() && host.is_for(&wanted.name()) && self.covers(wanted))
        })
    }
}

impl AllowedRequest<'_> {
    pub fn request(&self) -> &HttpRequest {
        self.declared.request
    }

    /// The one that was judged, and so the one to send.
    pub fn url(&self) -> &Url {
        &self.declared.url
    }

    /// Those that must be added to it.
    pub fn secrets(&self) -> &[(&DeclaredSecret, &SecretGrant)] {
        &self.secrets
    }

    /// Whether it may go to an address that its host was found to have. `own_ports` are the gateway's.
    pub fn check_address(&self, address: SocketAddr, own_ports: &[u16]) -> Result<(), Failure> {
        let (tool, ip) = (self.declared.tool, address.ip().to_canonical());
        if ip.is_unspecified() || (ip.is_loopback() && own_ports.contains(&address.port())) {
            let why = if ip.is_unspecified() { "is no one machine's address" } else { "is the gateway's own" };
            return refuse(format!("{} may not reach {address}, which {why}. No grant changes that.", tool.name()));
        }
        if is_public(ip) || self.granted_hosts.iter().any(|granted| granted.spells_out(address)) {
            return Ok(());
        }
        let why = format!("may not reach {}, which leads to the private address {ip}", self.declared.host);
        refuse(with_remedy(tool, &why, &host_flag(&SocketAddr::new(ip, address.port()).to_string())))
    }
}

impl Grants {
    /// For each thing that a tool declares and lacks, a sentence with the command that would give it.
    pub fn missing_for(&self, tool: &PluginTool) -> Vec<String> {
        let holding = || self.holding_for(tool);
        let has_host = |host: &String| holding().flat_map(|grant| &grant.hosts).any(|granted| granted.is_for(host));
        let lacking_secret = |secret: &DeclaredSecret| {
            let mut hosts = holding().flat_map(|grant| &grant.hosts).filter(|host| host.is_for(&secret.host));
            let goes_to = |host: &GrantedHost| {
                let is_for_it = |given: &SecretGrant| host.covers(&given.host);
                holding().any(|grant| {
                    grant.secret_for(&secret.name, host).is_some()
                        || grant.secrets.get(&secret.name).is_some_and(is_for_it)
                })
            };
            let host = match hosts.next() {
                Some(first) => (!goes_to(first) && !hosts.any(goes_to)).then(|| first.to_string()),
                None => {
                    let mut given = holding().filter_map(|grant| grant.secrets.get(&secret.name));
                    (!given.any(|given| given.host.is_for(&secret.host))).then(|| secret.host.clone())
                }
            };
            Some(missing_secret(tool, &secret.name, &host?))
        };
        let hosts =
            tool.declared.hosts.iter().filter(|host| !has_host(host)).map(|host| missing_host(tool, self, host));
        let mut missing = Vec::from_iter(hosts.chain(tool.declared.secrets.iter().filter_map(lacking_secret)));
        if let Some(lapse) = self.lapse_for(tool).filter(|_| !missing.is_empty()) {
            missing = vec![lapse];
        }
        missing.extend(self.why_no_state(tool.plugin()).filter(|_| tool.declared.keeps_state));
        missing
    }

    /// Why a grant of hosts or secrets is not for this tool's build, with the command that would move it there.
    pub fn lapse_for(&self, tool: &PluginTool) -> Option<String> {
        lapse(tool, self, "")
    }
}

fn missing_host(tool: &PluginTool, grants: &Grants, host: &str) -> String {
    let (why, flags) = (format!("has not been granted {host}"), host_flag(host));
    lapse(tool, grants, &format!(" {flags}")).unwrap_or_else(|| with_remedy(tool, &why, &flags))
}

fn missing_secret(tool: &PluginTool, name: &str, host: &str) -> String {
    let flags = format!("{} --secret {name} --env VARIABLE", host_flag(host));
    with_remedy(tool, &format!("has not been granted the secret {name} for {host}"), &flags)
}

fn lapse(tool: &PluginTool, grants: &Grants, more_flags: &str) -> Option<String> {
    let plugin = tool.plugin();
    let lapse = grants.of(plugin).filter(|grant| grant.gives_network()).find_map(|grant| grant.lapse(tool.build()))?;
    let command = grant_command(plugin, &format!("--sha256 {}{more_flags}", tool.digest));
    Some(format!(
        "The grant of {plugin} does not hold: {lapse}. An operator who has read `scenegate plugin inspect {plugin}` \
         can run {command}."
    ))
}

/// A shell would take an IPv6 address's brackets for a pattern.
fn host_flag(host: &str) -> String {
    if host.contains('[') { format!("--host \"{host}\"") } else { format!("--host {host}") }
}

fn with_remedy(tool: &PluginTool, why: &str, flags: &str) -> String {
    format!("{} {why}. The operator can run {}.", tool.name(), grant_command(tool.plugin(), flags))
}

fn refuse<T>(message: String) -> Result<T, Failure> {
    Err(Failure::new(Code::Refused, message))
}
