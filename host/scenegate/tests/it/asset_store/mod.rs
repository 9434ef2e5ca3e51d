//! `scenegate store` against a mock on loopback, and `.unitypackage` files through the gateway.

mod importing;
mod mock;
mod store;
#[path = "../../../../project/tests/it/unitypackage.rs"]
mod unitypackage;

fn package_with(pathname: &str) -> Vec<u8> {
    unitypackage::Package::new().asset(&"a".repeat(32), pathname, Some("content")).bytes()
}
