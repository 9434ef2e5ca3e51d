//! `wasi:http`: a guest's request is read whole, and handed to its supervisor. Nothing here touches the network.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use scenegate_gate::{Code, HttpRequest, HttpResponse, Limits};
use wasmtime::component::ResourceTable;
use wasmtime_wasi_http::{Error, RequestOptions, WasiBody, WasiHttpCtx, WasiHttpCtxView, WasiHttpHooks};

use crate::allowance::too_much_traffic;
use crate::errand::{Errand, Errands};

/// The URL is held until its request is sent, and written to the audit log whole.
const MAX_URL_BYTES: usize = 4 << 10;

type Task<T> = Box<dyn Future<Output = Result<T, Error>> + Send>;

pub struct Http {
    context: WasiHttpCtx,
    outbox: Outbox,
}

#[derive(Clone)]
struct Outbox {
    errands: Errands,
    limits: Limits,
    /// Of all the guest's requests, since it can start many before the first is counted against its run.
    bytes: Arc<AtomicUsize>,
}

impl Http {
    pub fn new(errands: Errands, limits: Limits) -> Self {
        Self { context: WasiHttpCtx::new(), outbox: Outbox { errands, limits, bytes: Arc::default() } }
    }

    pub fn view<'a>(&'a mut self, table: &'a mut ResourceTable) -> WasiHttpCtxView<'a> {
        WasiHttpCtxView { hooks: &mut self.outbox, table, ctx: &mut self.context }
    }
}

impl WasiHttpHooks for Outbox {
    fn set_host_header(&mut self) -> bool {
        false
    }

    /// What a stream holds is the host's memory, and a guest can have hundreds.
    fn p2_outgoing_body_chunk_size(&mut self) -> usize {
        64 << 10
    }

    /// A guest's own timeouts are passed over: `request_timeout_ms` holds.
    fn send_request(
        &mut self,
        request: http::Request<WasiBody>,
        _: Option<RequestOptions>,
        _: Task<()>,
    ) -> Task<(http::Response<WasiBody>, Task<()>)> {
        let outbox = self.clone();
        Box::new(async move { Ok((outbox.exchange(request).await?, Box::new(async { Ok(()) }) as Task<()>)) })
    }
}

impl Outbox {
    async fn exchange(&self, request: http::Request<WasiBody>) -> Result<http::Response<WasiBody>, Error> {
        let request = self.read(request).await?;
        let outcome = self.errands.ask(|reply| Errand::Request(request, reply)).await.map_err(internal)?;
        let HttpResponse { status, headers, body } = outcome.map_err(|failure| match failure.code {
            Code::Refused => Error::HttpRequestDenied,
            _ => internal(failure),
        })?;
        let head = http::Response::builder().status(status);
        let head = headers.into_iter().fold(head, |head, (name, value)| head.header(name, value));
        head.body(Full::new(Bytes::from(body)).map_err(|never| match never {}).boxed_unsync()).map_err(internal)
    }

    async fn read(&self, request: http::Request<WasiBody>) -> Result<HttpRequest, Error> {
        let (head, mut frames) = request.into_parts();
        let (method, url, mut body) = (head.method.to_string(), head.uri.to_string(), Vec::new());
        if method.len() + url.len() > MAX_URL_BYTES {
            return Err(Error::HttpRequestUriTooLong);
        }
        while let Some(frame) = frames.frame().await {
            let data = frame?.into_data().unwrap_or_default();
            if self.bytes.fetch_add(data.len(), Ordering::Relaxed) + data.len() > self.limits.network_bytes() {
                let failure = too_much_traffic(&self.limits);
                self.errands.report(failure.clone()).await.map_err(internal)?;
                return Err(internal(failure));
            }
            body.extend_from_slice(&data);
        }
        let headers = head.headers.iter().map(|(name, value)| (name.to_string(), value.as_bytes().to_vec()));
        Ok(HttpRequest { method, url, headers: headers.collect(), body })
    }
}

fn internal(why: impl ToString) -> Error {
    Error::InternalError(Some(why.to_string()))
}
