//! Hosts and addresses as text and numbers, and the rules of a manifest. Nothing here opens a socket.

use scenegate_gate::{
    DeclaredSecret, DeclaredTool, Digest, GrantedHost, HttpRequest, Manifest, Plugin, Purpose, is_public,
};

fn load(change: impl FnOnce(&mut DeclaredTool)) -> Result<Plugin, String> {
    let (name, hosts) = ("lint.get".into(), vec!["Service.invalid".into()]);
    let mut tool = DeclaredTool { name, input_schema: "{}".into(), hosts, ..DeclaredTool::default() };
    change(&mut tool);
    Plugin::check(
        "lint",
        Digest::of(b""),
        &[],
        Manifest { name: "lint".into(), tools: vec![tool], ..Manifest::default() },
    )
}

#[test]
fn a_granted_host_has_one_spelling_which_reads_back_the_same() {
    for (written, shown) in [
        (" Service.Invalid ", "service.invalid"),
        ("https://service.invalid:443/", "service.invalid"),
        ("service.invalid:80", "service.invalid:80"),
        ("http://service.invalid:80", "http://service.invalid"),
        ("http://service.invalid:443", "http://service.invalid:443"),
        ("bücher.invalid", "xn--bcher-kva.invalid"),
        ("0x7f.1:8080", "127.0.0.1:8080"),
        ("https://[::1]:8080", "https://[::1]:8080"),
    ] {
        let host = GrantedHost::try_from(written.to_owned()).unwrap();
        assert_eq!((host.to_string().as_str(), GrantedHost::try_from(shown.to_owned())), (shown, Ok(host.clone())));
    }
    for wrong in
        ["", "*.invalid", "a.invalid/path", "me@a.invalid", "a.invalid.", "ftp://a.invalid", "a$(b).invalid", "a:99999"]
    {
        assert!(GrantedHost::try_from(wrong.to_owned()).is_err(), "{wrong}");
    }
}

#[test]
fn only_an_address_on_the_internet_is_public_however_it_is_wrapped() {
    let private = "0.1.2.3 10.1.2.3 100.64.0.1 127.9.9.9 169.254.7.7 172.31.0.1 192.168.1.1 198.19.0.1 224.0.0.1 \
                   255.255.255.255 :: ::1 ::127.0.0.1 ::ffff:10.1.2.3 64:ff9b::a01:203 2002:a01:203:: 2001::1 fd00::1 fe80::1 ff02::1";
    // Those that are set aside for documents stand in for the rest.
    let public = "192.0.2.1 203.0.113.9 ::ffff:192.0.2.1 64:ff9b::c000:201 2001:db8::1";
    for (addresses, expected) in [(private, false), (public, true)] {
        addresses
            .split_whitespace()
            .for_each(|address| assert_eq!(is_public(address.parse().unwrap()), expected, "{address}"));
    }
}

#[test]
fn a_url_is_judged_by_the_host_that_it_would_be_sent_to() {
    let plugin = load(|_| {}).unwrap();
    let is_declared = |url: &str, purpose| {
        let request = HttpRequest { method: "GET".into(), url: url.into(), ..HttpRequest::default() };
        request.check(&plugin.tools[0], purpose).is_ok()
    };
    assert!(is_declared("https://SERVICE.invalid/a", Purpose::Call));
    assert!(!is_declared("https://service.invalid/a", Purpose::Check));
    for host in [
        "service.invalid@other.invalid",
        "other.invalid\\@service.invalid",
        "other.invalid#service.invalid",
        "a.service.invalid",
        "service.invalid.",
    ] {
        assert!(!is_declared(&format!("https://{host}/"), Purpose::Call), "{host}");
    }
}

#[test]
fn a_manifest_gives_exact_hosts_tools_and_headers() {
    for host in ["*.invalid", "https://a.invalid", "a.invalid:8443", "bücher.invalid", "0x7f.1", ""] {
        assert!(load(|tool| tool.hosts = vec![host.into()]).unwrap_err().contains("the host"), "{host}");
    }
    for other in ["lint.other", "scene.list", "project.*", "project"] {
        assert!(
            load(|tool| tool.plugin_tools = vec![other.into()]).unwrap_err().contains("the plugin tool"),
            "{other}"
        );
    }
    let with_secret = |[name, host, header, prefix]: [&str; 4]| {
        let secret =
            DeclaredSecret { name: name.into(), host: host.into(), header: header.into(), prefix: prefix.into() };
        load(|tool| tool.secrets = vec![secret]).is_ok()
    };
    let sound = ["API_KEY", "service.invalid", "X-Key", "Bearer "];
    assert!(with_secret(sound));
    for (index, wrong) in [(0, "A KEY"), (1, "other.invalid"), (2, "Host"), (2, "X: y"), (3, "a\r\nb: ")] {
        let mut parts = sound;
        parts[index] = wrong;
        assert!(!with_secret(parts), "{wrong}");
    }
}
