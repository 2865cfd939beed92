//! One client's session, exactly as the server would hold it.

use pyo3::prelude::*;

use super::find;
use crate::backend::openenv::{Offer, Reset, ServerSession, parse_object};
use crate::engine::Error;
use crate::engine::batch::entropy;
use crate::engine::json::Options;
use crate::engine::json::check::unknown_member;
use crate::record::Record;

#[pyclass(name = "Session", module = "openenv_playground._native")]
pub struct PySession(ServerSession);

#[pymethods]
impl PySession {
    #[new]
    fn new(id: &str, options: &str) -> PyResult<Self> {
        let (env, options) = find(id, options)?;
        env.reset(0, &options)?;
        let mut session = ServerSession::new(Offer::in_process(&env, options, entropy));
        session.record = Some(Record::new(&env, 0, Options::default()));
        Ok(Self(session))
    }

    /// The server only lists an unknown option in the metadata. Here it is an error, as a wrong keyword is in Python.
    fn reset(&mut self, py: Python<'_>, data: &str) -> PyResult<String> {
        let (data, env) = (parse_object(data.as_bytes())?, self.0.offer.env.clone());
        if let Some(name) =
            data.keys().find(|name| !["seed", "episode_id"].contains(&name.as_str()) && env.option(name).is_none())
        {
            return Err(unknown_member(name, &env.schemas().options, "option").into());
        }
        Ok(py.detach(|| self.0.reset(Reset::read(data)?))?.to_string())
    }

    fn step(&mut self, action: &str) -> PyResult<String> {
        Ok(self.0.step(parse_object(action.as_bytes())?)?.to_string())
    }

    fn state(&self) -> String {
        self.0.state().to_string()
    }

    fn schema(&self) -> String {
        self.0.offer.schema().to_string()
    }

    fn link(&self) -> PyResult<String> {
        let record = self.0.record.as_ref().filter(|_| self.0.episode_id().is_some());
        Ok(record.ok_or_else(|| Error::new("there is no episode yet, so reset first"))?.to_link())
    }
}
