//! One run of one tool, from the wait for a free place to its reply.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use scenegate_gate::{Answer, Code, Failure, Limits, PluginRun, Policy, Progress, check_value_count};
use serde_json::Value;
use tokio::sync::{OwnedSemaphorePermit, watch};
use tokio::time::{sleep, timeout};

use crate::allowance::Allowance;
use crate::errand::Errand;
use crate::launch::{Launch, Provisions};
use crate::ledger::Ledger;
use crate::loader::Runs;
use crate::stderr::Stderr;
use crate::supervisor::{Event, Supervised};
use crate::{EditorPort, Loaded, Sandbox};

const QUICK: Duration = Duration::from_millis(1);

impl Sandbox {
    /// Runs the tool in a fresh instance. Dropping the future stops it.
    ///
    /// Mounts count only for a tool that declares `reads-project-files`.
    pub async fn run(
        &self,
        (loaded, run): (&Loaded, &PluginRun),
        policy: &Policy,
        mut provisions: Provisions,
        allowance: &mut Allowance,
        port: &mut impl EditorPort,
        progress: Option<watch::Sender<Progress>>,
    ) -> Result<Answer, Failure> {
        let tool = run.tool();
        let runs = loaded.runs.get(tool.name()).filter(|_| tool.digest == loaded.plugin.digest);
        let runs = runs
            .ok_or_else(|| Failure::new(Code::Refused, "The gate's decision is for another version of this plugin."))?;
        let limits = policy.limits;
        let [own_place, _place] = self.wait_for_place(runs, tool.name(), allowance.depth, &limits).await?;
        provisions.mounts.retain(|_| tool.declared.reads_project_files);
        let started = Instant::now();
        let ticker = (provisions.mounts.is_empty() && runs.are_quick.load(Ordering::Relaxed)).then_some(&self.ticker);
        let launch = Launch {
            component: loaded.component.clone(),
            provisions,
            memory_bytes: allowance.memory_bytes,
            limits,
            stderr: Stderr::new(progress),
            ticker: self.ticker.clone(),
        };
        let (name, arguments) = (tool.name().to_owned(), serde_json::to_string(run.arguments()).unwrap_or_default());
        let mut guest = Supervised::start(
            loaded.component.engine(),
            &limits,
            allowance.own_time,
            ticker,
            move |channels| async move {
                // Held by the thread, so that a tool that is stuck in the operating system can strand only its own few.
                let _own_place = own_place;
                parse_result(&launch.run(channels, name, arguments).await?)
            },
        );
        let note_pace = || runs.are_quick.store(started.elapsed() < QUICK, Ordering::Relaxed);
        if ticker.is_some() {
            note_pace();
        }

        let (mut ledger, pauses) = (Ledger::new(run, policy), port.pauses());
        let serve = async {
            loop {
                let event = guest.next().await;
                allowance.own_time = guest.own_time_left;
                // The guest can be gone only if the run is ending, so a reply that cannot be sent is no loss.
                match event {
                    Event::Ended(ending) => return ending,
                    Event::Errand(Errand::Call(call, reply)) => {
                        let _ = reply.send(ledger.call(port, call, allowance).await);
                        guest.own_time_left = allowance.own_time;
                    }
                    Event::Errand(Errand::Request(request, reply)) => {
                        let response = ledger.request(port, &request, allowance).await;
                        guest.charge_for_computing();
                        let _ = reply.send(response);
                    }
                    Event::Errand(Errand::Report(failure, reply)) => {
                        ledger.note_withheld(&failure);
                        let _ = reply.send(());
                    }
                }
            }
        };
        let ending = tokio::select! {
            // The Editor call that shutdown fails must be recorded first, since it knows whether it was delivered.
            biased;
            ending = serve => ending,
            () = time_passes(limits.run_timeout(), pauses) => {
                let message = format!("The run was stopped after {:?} (run_timeout_ms).", limits.run_timeout());
                Err(Failure::new(Code::LimitExceeded, message))
            }
            failure = self.stopping() => Err(failure),
        };
        note_pace();
        ledger.close(port, ending)
    }

    /// The tool's own place comes first, so that calls queued for one slow tool take no place from the others.
    async fn wait_for_place(
        &self,
        runs: &Runs,
        tool: &str,
        depth: usize,
        limits: &Limits,
    ) -> Result<[OwnedSemaphorePermit; 2], Failure> {
        let places = async {
            let own = runs.places.clone().acquire_owned().await.ok()?;
            Some([own, self.places.get(depth)?.clone().acquire_owned().await.ok()?])
        };
        tokio::select! {
            biased;
            places = timeout(limits.command_timeout(), places) => places.ok().flatten().ok_or_else(|| {
                Failure::new(Code::Busy, format!("{tool} did not start: too many runs are under way. Try again later."))
            }),
            failure = self.stopping() => Err(failure),
        }
    }
}

/// Ends once `left` has passed outside the pauses.
async fn time_passes(mut left: Duration, mut pauses: watch::Receiver<bool>) {
    loop {
        let since = Instant::now();
        tokio::select! {
            () = sleep(left) => return,
            true = async { pauses.wait_for(|is_paused| *is_paused).await.is_ok() } => {}
        }
        left = left.saturating_sub(since.elapsed());
        if pauses.wait_for(|is_paused| !is_paused).await.is_err() {
            return sleep(left).await;
        }
    }
}

fn parse_result(result: &str) -> Result<Value, Failure> {
    check_value_count(result.as_bytes())
        .map_err(|why| Failure::new(Code::LimitExceeded, format!("The plugin's result {why}.")))?;
    serde_json::from_str(result)
        .map_err(|error| Failure::new(Code::ToolFailed, format!("The plugin's result is not valid JSON: {error}.")))
}
