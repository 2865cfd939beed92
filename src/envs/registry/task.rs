//! The tasks that an environment lists, each of which a reset can ask for.

use crate::engine::json::Options;
use crate::engine::{Error, listed, quoted};

/// OpenEnv's name for a task's position in its split.
pub const INDEX: &str = "index";
const MOST_NAMED: usize = 30;

/// A task, or a split that has too many to list.
#[derive(Clone, PartialEq)]
pub struct Task {
    pub name: String,
    pub split: Option<String>,
    /// What a reset is given, to play it.
    pub options: Options,
    /// How many positions [`INDEX`] has, if it stands for a whole split.
    pub size: Option<u64>,
}

impl Task {
    /// The options of its episode with this number. A split's episodes are spread evenly over it, and meet each of its
    /// tasks before any comes again.
    pub fn options_for(&self, number: u64) -> Options {
        let mut options = self.options.clone();
        if let Some(size) = self.size {
            let golden = (size as f64 * 0.618_034) as u64;
            let stride = (golden..).find(|stride| common_divisor(*stride, size) == 1).unwrap_or(1);
            let index = u128::from(number) * u128::from(stride) % u128::from(size);
            options.set(INDEX, serde_json::Value::from(index as u64).into());
        }
        options
    }

    /// Whether `options` leave no other task open.
    pub fn is_picked_by(&self, options: &Options) -> bool {
        self.options.iter().all(|(name, value)| options.get(name) == Some(value))
    }
}

fn common_divisor(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { common_divisor(other, one % other) }
}

/// The options of the episode with this number, where the episodes take the tasks in turn.
pub fn task_options(tasks: &[Task], episode: u64) -> Options {
    let Some(position) = episode.checked_rem(tasks.len() as u64) else { return Options::default() };
    tasks[position as usize].options_for(episode / tasks.len() as u64)
}

/// Those of `tasks` that are in `split` and have one of these `names`. Either may be left out.
pub fn named_tasks(tasks: &[Task], names: &[String], split: Option<&str>) -> Result<Vec<Task>, Error> {
    let unknown = |noun: &str, name: &str, mut known: Vec<&str>| {
        known.dedup();
        let more = if known.len() > MOST_NAMED { ", and more" } else { "" };
        let known = match listed(known.into_iter().take(MOST_NAMED)) {
            all if all.is_empty() => format!("no {noun}s were found. If its reset takes one, give it with -a"),
            all => format!("the {noun}s are {all}{more}"),
        };
        Error::new(format!("unknown {noun} {}; {known}", quoted(name)))
    };
    let open: Vec<Task> =
        tasks.iter().filter(|task| split.is_none() || task.split.as_deref() == split).cloned().collect();
    if let Some(split) = split.filter(|_| open.is_empty()) {
        return Err(unknown("split", split, tasks.iter().filter_map(|task| task.split.as_deref()).collect()));
    }
    let mut picked = if names.is_empty() { open.clone() } else { Vec::new() };
    for name in names {
        let found: Vec<Task> = open.iter().filter_map(|task| task.named(name)).collect();
        if found.is_empty() {
            return Err(unknown("task", name, open.iter().map(|task| task.name.as_str()).collect()));
        }
        let new: Vec<Task> = found.into_iter().filter(|task| !picked.contains(task)).collect();
        picked.extend(new);
    }
    Ok(picked)
}

impl Task {
    /// A name may leave out its split. One task of a large split is named by its position, as in `test/12`.
    fn named(&self, name: &str) -> Option<Self> {
        let within = |name: &'_ str| name.strip_prefix(&format!("{}/", self.split.as_ref()?)).map(String::from);
        if self.name == name || within(&self.name).as_deref() == Some(name) {
            return Some(self.clone());
        }
        let index: u64 =
            within(name).as_deref().unwrap_or(name).parse().ok().filter(|index| Some(*index) < self.size)?;
        let mut options = self.options.clone();
        options.set(INDEX, serde_json::Value::from(index).into());
        Some(Self { name: format!("{}/{index}", self.name), options, size: None, split: self.split.clone() })
    }
}
