//! A batch whose results are numpy arrays. Each call returns new ones, so that a caller may keep them.

use std::sync::OnceLock;

use numpy::{
    Element, IxDyn, PyArray1, PyArray3, PyArrayDyn, PyArrayMethods, PyReadonlyArray1, PyReadwriteArrayDyn, dtype,
    get_array_module,
};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyType;

use super::find;
use crate::backend::{LocalSession, Session};
use crate::engine::batch::{AnyBatch, Order, Outputs, PICTURE_SIDE, Plan, Saved, Threads};
use crate::engine::{Error, Numbers, Space, listed, with_commas};
use crate::envs::built_in;
use crate::record::Record;

const MOST_EPISODES: i128 = 1 << 20;
const MOST_THREADS: i128 = 1024;
/// The most numbers in one call's observations, which is 2 GB of them.
const MOST_NUMBERS: usize = 1 << 28;

/// The observations, rewards, terminations, truncations and masks. There are no masks if every action is always legal.
type Results<'py> = [Bound<'py, PyAny>; 5];

/// The game's id, its options, the numbers of environments and of threads, and the time limit.
type Arguments = (String, String, i128, i128, Option<u32>);

#[pyclass(module = "openenv_playground._native")]
pub struct Batch {
    batch: Box<dyn AnyBatch>,
    arguments: Arguments,
    setup: Record,
    count: usize,
    space: Space,
    has_been_reset: bool,
}

fn zeros<'py, T: Element>(py: Python<'py>, shape: &[usize]) -> PyReadwriteArrayDyn<'py, T> {
    PyArrayDyn::zeros(py, IxDyn(shape), false).readwrite()
}

/// With several threads, a large array is left for them to clear.
fn blank<'py, T: Element>(py: Python<'py>, shape: &[usize], threads: i128) -> PyResult<PyReadwriteArrayDyn<'py, T>> {
    if threads == 1 || shape.iter().product::<usize>() < 1 << 18 {
        return Ok(zeros(py, shape));
    }
    let array = get_array_module(py)?.call_method1("empty", (shape, dtype::<T>(py)))?;
    Ok(array.cast_into::<PyArrayDyn<T>>()?.readwrite())
}

fn handed_over<'py, T: Element>(array: PyReadwriteArrayDyn<'py, T>) -> Bound<'py, PyAny> {
    array.as_any().clone()
}

fn within(name: &str, given: i128, most: i128) -> Result<usize, Error> {
    let refusal = || Error::new(format!("{name} must be from 1 to {}, not {given}", with_commas(most as u64)));
    (1..=most).contains(&given).then_some(given as usize).ok_or_else(refusal)
}

/// Other Python threads run during `work`, and the function that it is given fails once Ctrl-C has been pressed.
fn interruptibly(
    py: Python<'_>,
    work: impl Send + FnOnce(&dyn Fn() -> Result<(), Error>) -> Result<(), Error>,
) -> PyResult<()> {
    let signal = OnceLock::new();
    let may_go_on = || {
        Python::attach(|py| py.check_signals()).map_err(|raised| Error::new(signal.get_or_init(|| raised).to_string()))
    };
    py.detach(|| work(&may_go_on)).map_err(|error| signal.into_inner().unwrap_or_else(|| error.into()))
}

#[pymethods]
impl Batch {
    #[new]
    fn new(id: &str, options: &str, count: i128, threads: i128, time_limit: Option<u32>) -> PyResult<Self> {
        let arguments = (id.into(), options.into(), count, threads, time_limit);
        let (env, options) = find(id, options)?;
        let (count, threads) =
            (within("num_envs", count, MOST_EPISODES)?, within("num_threads", threads, MOST_THREADS)?);
        let plan = Plan { count, threads: Threads::start(threads)?, time_limit };
        let episode = env.reset(0, &options)?;
        let batch = env.batch.and_then(|new| new(&episode, env.shared_id(), plan)).ok_or_else(|| {
            let known = listed(built_in().iter().filter(|env| env.batch.is_some()).map(|env| env.id()));
            Error::new(format!("the actions of {} are free text; those with a finite set are {known}", env.id()))
        })?;
        let space = batch.space();
        within("num_envs, for observations this large,", count as i128, (MOST_NUMBERS / space.width()) as i128)?;
        Ok(Self { batch, arguments, setup: Record::new(&env, 0, options), count, space, has_been_reset: false })
    }

    #[staticmethod]
    fn note_fork() {
        crate::engine::batch::note_fork();
    }

    /// The kind of Gymnasium space, and its sizes.
    fn space(&self) -> (&'static str, Vec<usize>) {
        match &self.space {
            Space::Discrete(count) => ("Discrete", vec![*count]),
            Space::MultiDiscrete(counts) => ("MultiDiscrete", counts.clone()),
            Space::Flags(count) => ("Box", vec![*count]),
        }
    }

    fn action_names(&self) -> Vec<String> {
        self.batch.action_names().into()
    }

    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seeds: Option<Vec<Option<u64>>>,
        chosen: Option<PyReadonlyArray1<bool>>,
    ) -> PyResult<Results<'py>> {
        let chosen = chosen.map(|chosen| chosen.as_array().to_vec());
        if let Some(seeds) = &seeds {
            self.check_length("seeds", seeds.len())?;
        }
        if let Some(chosen) = &chosen {
            self.check_reset()?;
            self.check_length("flags in reset_mask", chosen.len())?;
        }
        let results = self.obey(py, Order::Reset { seeds: seeds.as_deref(), chosen: chosen.as_deref() })?;
        self.has_been_reset = true;
        Ok(results)
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<i64>,
        autoreset: bool,
    ) -> PyResult<Results<'py>> {
        let actions = actions.as_slice()?;
        self.check_reset().and(self.check_length("actions", actions.len()))?;
        self.obey(py, Order::Step { actions, autoreset })
    }

    /// Steps a batch of one, and returns plain numbers where it can.
    fn step_one<'py>(&mut self, py: Python<'py>, action: i64) -> PyResult<Results<'py>> {
        self.check_reset().and(self.check_length("actions", 1))?;
        let (mut cell, mut reward, mut terminated, mut truncated) = ([0], [0.0], [false], [false]);
        let (width, actions) = ([self.space.width()], [self.batch.action_names().len()]);
        let mut whole = matches!(self.space, Space::MultiDiscrete(_)).then(|| zeros(py, &width));
        let mut real = matches!(self.space, Space::Flags(_)).then(|| zeros(py, &width));
        let mut mask = self.batch.has_masks().then(|| zeros(py, &actions));
        let observations = match (&mut whole, &mut real) {
            (Some(whole), _) => Numbers::Whole(whole.as_slice_mut()?),
            (_, Some(real)) => Numbers::Real(real.as_slice_mut()?),
            _ => Numbers::Whole(&mut cell),
        };
        let masks = mask.as_mut().map(|mask| mask.as_slice_mut()).transpose()?.unwrap_or_default();
        let outputs = Outputs {
            observations,
            masks,
            rewards: &mut reward,
            terminated: &mut terminated,
            truncated: &mut truncated,
        };
        self.batch.obey(Order::Step { actions: &[action], autoreset: false }, outputs, &|| Ok(()))?;
        Ok([
            whole.map(handed_over).or(real.map(handed_over)).map_or_else(|| cell[0].into_bound_py_any(py), Ok)?,
            reward[0].into_bound_py_any(py)?,
            terminated[0].into_bound_py_any(py)?,
            truncated[0].into_bound_py_any(py)?,
            mask.map(handed_over).into_bound_py_any(py)?,
        ])
    }

    /// The position as a language model is shown it.
    fn text(&self, index: i128) -> PyResult<String> {
        Ok(LocalSession { env: self.setup.env.clone(), episode: self.batch.episode(self.checked(index)?) }.position())
    }

    fn picture<'py>(&self, py: Python<'py>, index: i128) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let index = self.checked(index)?;
        PyArray1::from_vec(py, py.detach(|| self.batch.picture(index))).reshape([PICTURE_SIDE, PICTURE_SIDE, 3])
    }

    fn link(&self, index: i128) -> PyResult<String> {
        let index = self.checked(index)?;
        let (seed, actions) = (self.batch.episode(index).progress().seed, self.batch.actions(index)?);
        Ok(Record { seed, actions, ..self.setup.clone() }.to_link())
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> PyResult<Self> {
        let batch = self.batch.duplicate()?;
        Ok(Self { space: batch.space(), batch, arguments: self.arguments.clone(), setup: self.setup.clone(), ..*self })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, Arguments, Option<Vec<Saved>>)> {
        let saved = self.has_been_reset.then(|| self.batch.save()).transpose()?;
        Ok((py.get_type::<Self>(), self.arguments.clone(), saved))
    }

    fn __setstate__(&mut self, py: Python<'_>, saved: Vec<Saved>) -> PyResult<()> {
        self.check_length("pickled episodes", saved.len())?;
        let batch = &mut self.batch;
        interruptibly(py, |may_go_on| batch.load(&saved, may_go_on))?;
        self.has_been_reset = true;
        Ok(())
    }
}

impl Batch {
    fn obey<'py>(&mut self, py: Python<'py>, order: Order) -> PyResult<Results<'py>> {
        let (count, rows) = ([self.count], [self.count, self.space.width()]);
        let (.., threads, _) = self.arguments;
        let shape: &[usize] = if matches!(self.space, Space::Discrete(_)) { &count } else { &rows };
        let mut real = matches!(self.space, Space::Flags(_)).then(|| blank(py, shape, threads)).transpose()?;
        let mut whole = real.is_none().then(|| blank(py, shape, threads)).transpose()?;
        let mask_shape = [self.count, self.batch.action_names().len()];
        let mut masks = self.batch.has_masks().then(|| blank(py, &mask_shape, threads)).transpose()?;
        let (mut rewards, mut terminated, mut truncated) =
            (blank(py, &count, threads)?, zeros(py, &count), zeros(py, &count));
        let outputs = Outputs {
            observations: match &mut real {
                Some(real) => Numbers::Real(real.as_slice_mut()?),
                None => {
                    Numbers::Whole(whole.as_mut().map(|whole| whole.as_slice_mut()).transpose()?.unwrap_or_default())
                }
            },
            masks: masks.as_mut().map(|masks| masks.as_slice_mut()).transpose()?.unwrap_or_default(),
            rewards: rewards.as_slice_mut()?,
            terminated: terminated.as_slice_mut()?,
            truncated: truncated.as_slice_mut()?,
        };
        let batch = &mut self.batch;
        interruptibly(py, |may_go_on| batch.obey(order, outputs, may_go_on))?;
        Ok([
            whole.map(handed_over).or(real.map(handed_over)).into_bound_py_any(py)?,
            handed_over(rewards),
            handed_over(terminated),
            handed_over(truncated),
            masks.map(handed_over).into_bound_py_any(py)?,
        ])
    }

    fn check_reset(&self) -> Result<(), Error> {
        self.has_been_reset.then_some(()).ok_or_else(|| Error::new("there is no episode yet, so reset first"))
    }

    fn check_length(&self, what: &str, length: usize) -> Result<(), Error> {
        let refusal = || {
            Error::new(format!("the number of {what} must be {}, one for each environment, not {length}", self.count))
        };
        (length == self.count).then_some(()).ok_or_else(refusal)
    }

    fn checked(&self, index: i128) -> Result<usize, Error> {
        let refusal = || Error::new(format!("the index must be from 0 to {}, not {index}", self.count - 1));
        self.check_reset().and(usize::try_from(index).ok().filter(|index| *index < self.count).ok_or_else(refusal))
    }
}
