//! `wasi:keyvalue`: one bucket, which is the run's draft of its plugin's store.

use scenegate_gate::{Code, Failure};
use wasmtime::component::Resource;

use crate::bindings::keyvalue::store::{Bucket, Error, KeyResponse};
use crate::bindings::keyvalue::{atomics, batch, store};
use crate::errand::Errands;
use crate::state_draft::{Entries, Entry, StateAccess};

type Reply<T> = wasmtime::Result<Result<T, Error>>;

pub struct State {
    pub access: StateAccess,
    pub errands: Errands,
}

impl State {
    async fn with<T>(&mut self, work: impl FnOnce(&mut Entries) -> Result<T, Failure>) -> Reply<T> {
        let refused = |why: &str| Err(Failure::new(Code::Refused, why));
        let outcome = match &self.access {
            StateAccess::Open(draft) => work(&mut draft.entries()),
            StateAccess::Undeclared => refused("The tool may not open the store: it does not declare keeps-state."),
            StateAccess::Closed(why) => refused(why),
        };
        let failure = match outcome {
            Ok(done) => return Ok(Ok(done)),
            Err(failure) => failure,
        };
        let error = if failure.code == Code::Refused { Error::AccessDenied } else { Error::Other(failure.to_string()) };
        self.errands.report(failure).await?;
        Ok(Err(error))
    }
}

impl store::Host for State {
    async fn open(&mut self, identifier: String) -> Reply<Resource<Bucket>> {
        // Libraries that were written for other hosts ask for "default".
        if !["", "default"].contains(&identifier.as_str()) {
            return Ok(Err(Error::NoSuchStore));
        }
        self.with(|_| Ok(Resource::new_own(0))).await
    }
}

impl store::HostBucket for State {
    async fn get(&mut self, _: Resource<Bucket>, key: String) -> Reply<Option<Vec<u8>>> {
        self.with(|entries| Ok(entries.get(&key).map(<[u8]>::to_vec))).await
    }

    async fn set(&mut self, _: Resource<Bucket>, key: String, value: Vec<u8>) -> Reply<()> {
        self.with(|entries| entries.set(key, Some(value))).await
    }

    async fn delete(&mut self, _: Resource<Bucket>, key: String) -> Reply<()> {
        self.with(|entries| entries.set(key, None)).await
    }

    async fn exists(&mut self, _: Resource<Bucket>, key: String) -> Reply<bool> {
        self.with(|entries| Ok(entries.get(&key).is_some())).await
    }

    async fn list_keys(&mut self, _: Resource<Bucket>, _cursor: Option<u64>) -> Reply<KeyResponse> {
        self.with(|entries| Ok(KeyResponse { keys: entries.keys(), cursor: None })).await
    }

    async fn drop(&mut self, _: Resource<Bucket>) -> wasmtime::Result<()> {
        Ok(())
    }
}

impl atomics::Host for State {
    async fn increment(&mut self, _: Resource<Bucket>, key: String, delta: u64) -> Reply<u64> {
        self.with(|entries| entries.increment(key, delta)).await
    }
}

impl batch::Host for State {
    async fn get_many(&mut self, _: Resource<Bucket>, keys: Vec<String>) -> Reply<Vec<Option<Entry>>> {
        self.with(|entries| entries.get_many(keys)).await
    }

    async fn set_many(&mut self, _: Resource<Bucket>, pairs: Vec<Entry>) -> Reply<()> {
        self.with(|entries| pairs.into_iter().try_for_each(|(key, value)| entries.set(key, Some(value)))).await
    }

    async fn delete_many(&mut self, _: Resource<Bucket>, keys: Vec<String>) -> Reply<()> {
        self.with(|entries| keys.into_iter().try_for_each(|key| entries.set(key, None))).await
    }
}
