//! Check in the page. It sends generated actions, so it runs only when asked.

use super::ServerMessage;
use crate::engine::Error;
use crate::lab::check::Report;
use crate::ui::state::full::{FullEffect, Task};
use crate::ui::state::{Message, Outbox, State};
use crate::ui::work::ServerJob;

#[derive(Default)]
pub struct ServerCheck {
    /// The share of the budget that has been used, while it runs.
    pub progress: Option<f64>,
    pub outcome: Option<Result<Report, Error>>,
}

#[derive(Clone)]
pub enum CheckMessage {
    Run,
    Cancel,
    Progress(f64),
    Finished(Result<Report, Error>),
    Download,
}

impl From<CheckMessage> for Message {
    fn from(message: CheckMessage) -> Self {
        ServerMessage::Check(message).into()
    }
}

impl State {
    pub(super) fn update_check(&mut self, message: CheckMessage, out: &mut Outbox) {
        if matches!(message, CheckMessage::Run)
            && let Err(error) = self.apply_server_options(out)
        {
            return out.report("The options were refused", error);
        }
        let (Some(link), server) = (&self.setup, &mut self.full.server) else { return };
        match (message, server.connection.clone()) {
            (CheckMessage::Run, Some(connection)) => {
                server.check.progress = Some(0.0);
                out.effect(FullEffect::OnServer(
                    Task::Check,
                    Box::new(ServerJob::Check(connection, link.record.options.clone())),
                ));
            }
            (CheckMessage::Run, None) => {}
            (CheckMessage::Cancel, _) => server.stop_check(out),
            (CheckMessage::Progress(share), _) => server.check.progress = server.check.progress.map(|_| share),
            (CheckMessage::Finished(outcome), _) => {
                server.check = ServerCheck { progress: None, outcome: Some(outcome) }
            }
            (CheckMessage::Download, _) => {
                if let Some(Ok(report)) = &server.check.outcome {
                    out.download(
                        format!("{}-check.json", link.record.env.file_name()),
                        format!("{}\n", report.to_json(link.record.env.id())),
                    );
                }
            }
        }
    }
}
