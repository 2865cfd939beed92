//! The flags of `eval` and `train` that are about an environment that runs elsewhere, and the connection to it.

use std::io;

use crate::backend::remote::{Connection, Usage};
use crate::engine::MAX_STEPS;
use crate::native::cli::remote::ReachArguments;
use crate::native::cli::tell;
use crate::native::target::Target;
use crate::record::Record;

#[derive(clap::Args)]
#[command(next_help_heading = "A server, or your own Python")]
pub struct ServerArguments {
    /// The most sessions that the random policy or an agent plays at once, if the server has room: 32 if left out
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    sessions: Option<u16>,
    /// Cut an episode off after this many steps: 1,000 if left out
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_STEPS)))]
    max_steps: Option<u32>,
    #[command(flatten)]
    pub reach: ReachArguments,
}

impl ServerArguments {
    pub fn usage(&self) -> Usage {
        let usual = Usage::USUAL;
        Usage {
            most_sessions: self.sessions.map_or(usual.most_sessions, usize::from),
            step_limit: self.max_steps.unwrap_or(usual.step_limit),
            wait_seconds: self.reach.reach().reply_seconds,
            ..usual
        }
    }

    /// For a server, gives `setup` the handle that the server describes, and tells what the server cannot do.
    pub async fn connect(&self, target: &Target, setup: &mut Record) -> io::Result<Option<Connection>> {
        let Some(connection) = target.connect(&setup.options, &self.reach.reach(), &tell).await? else {
            if self.sessions.is_some() || self.max_steps.is_some() {
                return Err(io::Error::other(
                    "--sessions and --max-steps are for a server. A game's step limit is one of its options",
                ));
            }
            return Ok(None);
        };
        setup.env = connection.server.env.clone();
        connection.try_seed(&setup.options).await?;
        for caveat in &connection.caveats() {
            tell(caveat);
        }
        Ok(Some(connection))
    }
}
