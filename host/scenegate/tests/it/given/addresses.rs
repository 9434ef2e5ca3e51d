//! Where a granted name may lead. No name is looked up: the resolver is the test's, and gives only loopback.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use scenegate_gate::{
    DeclaredTool, Failure, Grant, Grants, HttpRequest, HttpResponse, Limits, Manifest, Plugin, Purpose,
};
use scenegate_sandbox::Allowance;
use scenegate_sandbox::network::{Network, Resolver, Secrets};

use super::*;

const NAME: &str = "service.invalid";
const LOOPBACK: Ipv4Addr = Ipv4Addr::LOCALHOST;

fn fetch(url: &str, hosts: &[String], leads_to: IpAddr, own_ports: &[u16]) -> Result<HttpResponse, Failure> {
    let tool = DeclaredTool {
        name: "ping.get".into(),
        input_schema: "{}".into(),
        hosts: vec![NAME.into()],
        ..DeclaredTool::default()
    };
    let manifest = Manifest { name: "ping".into(), tools: vec![tool], ..Manifest::default() };
    let plugin = Plugin::check("ping", Digest::of(b""), &[], manifest).unwrap();
    let grant: Grant = serde_json::from_value(json!({"sha256": plugin.digest, "hosts": hosts})).unwrap();
    let grants = Grants::default().with(&BTreeMap::from([("ping".into(), grant)]));

    let request = HttpRequest { method: "GET".into(), url: url.into(), ..HttpRequest::default() };
    let allowed = request.check(&plugin.tools[0], Purpose::Call)?.allow(&grants)?;
    let (resolver, secrets) = (&Resolver::answering(move |_| Ok(vec![leads_to])), &Secrets::default());
    let network = Network { resolver, own_ports, secrets, time_limit: Duration::from_secs(60) };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(network.send(&allowed, &mut Allowance::new(&Limits::default())))
}

#[test]
fn a_name_leads_to_a_private_address_only_if_the_grant_spells_that_out_too() {
    let (server, other) = (Server::start(), Server::start());
    let url = format!("http://{NAME}:{}", server.port);
    for leads_to in [IpAddr::from(LOOPBACK), LOOPBACK.to_ipv6_mapped().into()] {
        let refusal = fetch(&url, &[url.clone(), other.url("")], leads_to, &[]).unwrap_err();
        assert_mentions(&refusal, &format!("`scenegate allow grant ping --host 127.0.0.1:{}`", server.port));
        let hosts = [url.clone(), server.url("")];
        assert_mentions(&fetch(&url, &hosts, leads_to, &[server.port]).unwrap_err(), "the gateway's own");
    }
    assert_eq!(server.take().len(), 0);

    let hosts = [url.clone(), format!("127.0.0.1:{}", server.port)];
    assert_eq!(fetch(&url, &hosts, LOOPBACK.into(), &[]).unwrap().body, b"hello");
    assert_mentions(&server.take().concat(), &format!("host: {NAME}:{}", server.port));
}

#[test]
fn a_name_without_a_scheme_is_granted_for_https_alone() {
    let server = Server::start();
    let hosts = [format!("{NAME}:{}", server.port), server.url("")];
    let plain = fetch(&format!("http://{}/", hosts[0]), &hosts, LOOPBACK.into(), &[]).unwrap_err();
    assert_mentions(&plain, &format!("has not been granted http://{}", hosts[0]));
    // This server speaks no TLS.
    assert_mentions(&fetch(&format!("https://{}/", hosts[0]), &hosts, LOOPBACK.into(), &[]).unwrap_err(), "failed");
    assert_eq!(server.take().len(), 0);
}
