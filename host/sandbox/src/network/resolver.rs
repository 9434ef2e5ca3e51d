//! Finds the addresses of a request's host, once. The request goes to those that were judged, and to no other.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use scenegate_gate::{AllowedRequest, Code, Failure, LOCALHOST};

type Lookup = dyn Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync;

/// The default asks the operating system.
#[derive(Clone, Default)]
pub struct Resolver(Option<Arc<Lookup>>);

impl Resolver {
    /// For tests.
    pub fn answering(lookup: impl Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(lookup)))
    }

    /// Those of the host's addresses that the request may go to. There is at least one.
    pub async fn addresses(&self, request: &AllowedRequest<'_>, own_ports: &[u16]) -> Result<Vec<SocketAddr>, Failure> {
        let (host, port) = (request.url().host_str().unwrap_or_default(), request.url().port_or_known_default());
        let unknown = |why: &str| Failure::new(Code::ToolFailed, format!("{host} cannot be found: {why}."));
        let found = self.look_up(host).await.map_err(|error| unknown(&error.to_string()))?;
        let (mut allowed, mut refusal) = (Vec::new(), None);
        for address in found.into_iter().map(|address| SocketAddr::new(address, port.unwrap_or_default())) {
            match request.check_address(address, own_ports) {
                Ok(()) => allowed.push(address),
                Err(failure) => drop(refusal.get_or_insert(failure)),
            }
        }
        if allowed.is_empty() { Err(refusal.unwrap_or_else(|| unknown("it has no address"))) } else { Ok(allowed) }
    }

    async fn look_up(&self, host: &str) -> io::Result<Vec<IpAddr>> {
        Ok(match (host.trim_matches(['[', ']']).parse(), &self.0) {
            (Ok(address), _) => vec![address],
            (Err(_), Some(lookup)) => lookup(host)?,
            (Err(_), None) if host == LOCALHOST => vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()],
            (Err(_), None) => tokio::net::lookup_host((host, 0)).await?.map(|address| address.ip()).collect(),
        })
    }
}
