//! What happens to a file that has been read: it holds records, a model's results, an agent or a list.

use gloo::file::File;

use super::bridge::ToLab;
use super::files::RecordFile;
use super::model::Model;
use super::notice::{Notice, Problem};
use crate::engine::{Error, excerpt};
use crate::envs::Entry;
use crate::record::{AgentFile, Link, MAX_RECORD_BYTES, Timeline, View, check_size};

impl Model {
    pub(super) fn open_file(&mut self, file: File, text: Result<String, String>) {
        let name = excerpt(&file.name());
        let problem = |error| Problem::new(format!("{name} cannot be opened"), error);
        let opened = text.map_err(|cause| problem(Error::new(cause))).and_then(|text| {
            if has_key(&text, "\"record\"") && has_key(&text, "\"conversation\"") {
                ToLab::OpenResults(file).send();
                return Ok(());
            }
            check_size("it", file.size(), MAX_RECORD_BYTES).map_err(problem)?;
            if AgentFile::is_meant(&text) {
                let agent = AgentFile::read(&text).map_err(problem)?;
                let own_world =
                    Link::with_agent(View::Play, &agent.home, agent.agent.clone()).map_err(problem)?.write();
                let way_on = Some(("Play it in its own world".into(), own_world));
                return self.open_agent(agent, file).map_err(|error| Problem { way_on, ..problem(error) });
            }
            if self.takes_as_list(&file.name(), &text) {
                self.switch(View::Edit);
                ToLab::Open(file).send();
                return Ok(());
            }
            self.file = Some(RecordFile::read(&name, &text).map_err(problem)?);
            self.open_record(0);
            Ok(())
        });
        opened.unwrap_or_else(|problem| self.report(problem));
    }

    fn takes_as_list(&self, name: &str, text: &str) -> bool {
        let name = name.to_ascii_lowercase();
        let is_plain = [".txt", ".csv", ".tsv"].iter().any(|extension| name.ends_with(extension));
        let is_wanted = self.place().is_some_and(|(env, view)| {
            env.takes_list
                && (is_plain || view == View::Edit || env.list_json_key.is_some_and(|key| text.contains(key)))
        });
        is_wanted && !text.contains("\"env\"")
    }

    fn open_agent(&mut self, agent: AgentFile, file: File) -> Result<(), Error> {
        let here = self.link().unwrap_or_else(|| Link::to(View::Play, agent.home.clone()));
        agent.check_world(&here.record)?;
        match here.view {
            View::Learn => ToLab::Open(file.clone()).send(),
            View::Compare => {
                let extras = here.extras.into_iter().filter(|(name, _)| name != "policies").collect();
                self.go(&Link { extras, ..Link::with_agent(View::Compare, &here.record, agent.agent)? }.write());
            }
            View::Play | View::Edit => self.go(&Link::with_agent(View::Play, &here.record, agent.agent)?.write()),
        }
        self.inform(format!("Opened {}", excerpt(&file.name())));
        Ok(())
    }

    pub(super) fn open_record(&mut self, position: usize) {
        let Some(file) = &mut self.file else { return };
        let Some((title, record)) = file.select(position) else { return };
        let problem =
            |error, env: Option<&Entry>| Problem::new(format!("{title} cannot be opened"), error).with_fresh(env);
        self.notice = Some(match record.as_ref().map(|record| (record.env, Timeline::open(record))) {
            Ok((_, Ok(timeline))) => {
                self.open_as_new_entry(timeline);
                Notice::Information(format!("Opened {title}"))
            }
            Ok((env, Err(broken))) => {
                Notice::Problem(Problem { playable: broken.playable, ..problem(broken.error, Some(env)) })
            }
            Err(error) => Notice::Problem(problem(error.clone(), None)),
        });
    }
}

/// Without parsing a file that may be large, or cut short. Inside a JSON string, the quotes would be escaped.
fn has_key(json: &str, quoted_key: &str) -> bool {
    json.split(quoted_key).skip(1).any(|after| after.trim_start().starts_with(':'))
}
