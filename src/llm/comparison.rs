//! Compares saved results, example by example. The command and the page show the same findings.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::RolloutResult;
use crate::backend::Entry;
use crate::engine::{Error, amount, counted, decimal, excerpt};
use crate::eval::{Cell, Estimate, Example, Examples, PairedGap, pass_rates};
use crate::json::{Object, Options, members, shown, to_json};

const MOST_RUNS: usize = 12;
const MOST_LISTED_EXAMPLES: usize = 5;

/// What makes two examples the same: the seed, and the starting position where the evaluation sets one.
type Start = (u64, String);

/// What a comparison needs to know of one results file.
#[derive(Clone)]
pub struct SavedRun {
    pub name: String,
    pub env: &'static Entry,
    pub model: String,
    /// All that shaped the run apart from the model, by name.
    settings: Object,
    /// Each example's number in the file, and its finished rollouts.
    examples: BTreeMap<Start, (u64, Example)>,
    failed: usize,
    damaged: Vec<Error>,
}

pub struct Comparison {
    pub runs: Vec<SavedRun>,
    /// Each run's rollouts of the examples that all the runs have.
    pub shared: Vec<Examples>,
    /// Each later run against the first.
    pub contrasts: Vec<Contrast>,
    pub warnings: Vec<String>,
}

pub struct Contrast {
    /// The run's position in the comparison.
    pub run: usize,
    pub mean_return: PairedGap,
    pub success_rate: PairedGap,
    pub widest_gaps: Vec<ExampleGap>,
}

/// The pairs hold the first run's figure, then the other's.
pub struct ExampleGap {
    pub seed: u64,
    pub numbers: [u64; 2],
    pub mean_returns: [f64; 2],
}

impl SavedRun {
    /// A damaged line, such as the last after a kill, is left out with a warning.
    pub fn read(
        name: String,
        results: impl Iterator<Item = (usize, Result<RolloutResult, Error>)>,
    ) -> Result<Self, Error> {
        let (mut run, mut damaged, mut places) = (None, Vec::new(), BTreeSet::new());
        for (line, result) in results {
            let at_line = |error: Error| error.at(&format!("line {line}"));
            match result {
                Ok(result) => {
                    run.get_or_insert_with(|| Self::like(&name, &result)).add(&result, &mut places).map_err(at_line)?
                }
                Err(error) => damaged.push(at_line(error)),
            }
        }
        match run {
            None => Err(damaged.into_iter().next().unwrap_or_else(|| Error::new("it is empty"))),
            Some(run) if run.examples.is_empty() => Err(Error::new("every rollout in it failed")),
            Some(run) => Ok(Self { damaged, ..run }),
        }
    }

    fn like(name: &str, result: &RolloutResult) -> Self {
        let (env, model) = (result.record.env, result.settings.model.clone());
        let settings = settings_of(result);
        Self { name: name.into(), env, model, settings, examples: BTreeMap::new(), failed: 0, damaged: Vec::new() }
    }

    /// `places` holds the seed and the number of each rollout so far.
    fn add(&mut self, result: &RolloutResult, places: &mut BTreeSet<(u64, u64)>) -> Result<(), Error> {
        let record = &result.record;
        if (record.env, &result.settings.model, &settings_of(result)) != (self.env, &self.model, &self.settings) {
            return Err(Error::new(
                "this rollout is of another run than the first, so keep each run in a file of its own",
            ));
        }
        let Some(total_reward) = result.metric("reward") else {
            self.failed += 1;
            return Ok(());
        };
        if !places.insert((record.seed, result.rollout)) {
            return Err(Error::new("this rollout is in the file twice"));
        }
        let position = record.env.example_option.and_then(|name| record.options.get(name));
        let start = (record.seed, position.map(|position| position.to_string()).unwrap_or_default());
        let (_, example) = self.examples.entry(start).or_insert((result.example, Example::default()));
        example.add(total_reward, result.metric("solved") == Some(1.0));
        Ok(())
    }

    fn warnings(&self, first: &Self, shared: usize) -> Vec<String> {
        let (name, unshared) = (&self.name, self.examples.len() - shared);
        let names: BTreeSet<&String> = first.settings.keys().chain(self.settings.keys()).collect();
        let value = |run: &Self, setting| run.settings.get(setting).map_or("the default".into(), shown);
        let differing = names.into_iter().filter(|setting| first.settings.get(*setting) != self.settings.get(*setting));
        let mut warnings: Vec<String> = differing
            .map(|setting| {
                let [theirs, own] = [first, self].map(|run| value(run, setting));
                format!("The settings differ: {} is {theirs} in {}, and {own} in {name}.", excerpt(setting), first.name)
            })
            .collect();
        if self.failed > 0 {
            warnings.push(format!(
                "{name} has {} that failed, which the scores leave out.",
                counted(self.failed, "rollout")
            ));
        }
        if unshared > 0 {
            warnings.push(format!(
                "{name} has {} that another file lacks, which the scores leave out.",
                counted(unshared, "example")
            ));
        }
        let damage =
            |first| format!("{name} has {} that cannot be read, such as {first}.", counted(self.damaged.len(), "line"));
        warnings.extend(self.damaged.first().map(damage));
        warnings
    }
}

fn settings_of(result: &RolloutResult) -> Object {
    let env = result.record.env;
    let mut options: Options = env.without_defaults(result.record.options.clone());
    options.retain(&|name, _| Some(name) != env.example_option);
    let options = options.to_object().into_iter().map(|(name, value)| (format!("the option {name}"), value));
    let mut settings = members(to_json(&result.settings));
    settings.retain(|name, value| !["model", "sampling_args"].contains(&name.as_str()) && !value.is_null());
    settings.into_iter().chain(result.settings.sampling_args.clone()).chain(options).collect()
}

impl Comparison {
    /// The first run is the one that the others are measured against.
    pub fn new(runs: Vec<SavedRun>) -> Result<Self, Error> {
        let Some(first) = runs.first().filter(|_| (2..=MOST_RUNS).contains(&runs.len())) else {
            return Err(Error::new(format!("a comparison takes 2 to {MOST_RUNS} results files")));
        };
        if let Some(other) = runs.iter().find(|run| run.env != first.env) {
            let [one, another] = [first, other].map(|run| format!("{} is of {}", run.name, run.env.id()));
            return Err(Error::new(format!("the results are of different environments: {one}, and {another}")));
        }
        let starts: Vec<&Start> =
            first.examples.keys().filter(|start| runs.iter().all(|run| run.examples.contains_key(start))).collect();
        if starts.is_empty() {
            return Err(Error::new(
                "the files have no example in common, since their seeds or starting positions differ. Make each run \
                 with the same seed and options",
            ));
        }
        let of_run = |run: &SavedRun| Examples((0..).zip(starts.iter().map(|start| run.examples[start].1)).collect());
        let shared: Vec<Examples> = runs.iter().map(of_run).collect();
        let contrasts = (1..runs.len()).map(|run| {
            let [mean_return, success_rate] = shared[run].gaps_from(&shared[0]);
            Contrast { run, mean_return, success_rate, widest_gaps: widest_gaps([first, &runs[run]], &starts) }
        });
        let warnings = runs.iter().flat_map(|run| run.warnings(first, starts.len())).collect();
        Ok(Self { contrasts: contrasts.collect(), shared, warnings, runs })
    }

    pub fn heading(&self) -> String {
        let examples = counted(self.shared[0].count() as usize, "example");
        format!("{}, paired on {examples}", self.runs[0].env.id())
    }

    /// A row of headings, then a row for each run.
    pub fn table(&self) -> Vec<Vec<Cell>> {
        let plain = |text: String| (text, String::new());
        let headings = [
            ("file", ""),
            ("model", ""),
            ("rollouts", ""),
            ("success rate", "95% interval"),
            ("mean return", "95% interval"),
        ];
        let rows = self.runs.iter().zip(&self.shared).map(|(run, examples)| {
            let about = [run.name.clone(), excerpt(&run.model), examples.rollouts().to_string()].map(plain);
            about.into_iter().chain([examples.success().as_percentage(), examples.total_reward().as_number()]).collect()
        });
        [headings.map(|(name, note)| (name.into(), note.into())).into()].into_iter().chain(rows).collect()
    }

    /// A line of pass@k for each run that has several rollouts of an example.
    pub fn pass_rates(&self) -> impl Iterator<Item = String> {
        let repeated =
            self.runs.iter().zip(&self.shared).filter(|(_, examples)| examples.rollouts() > examples.count());
        repeated.map(|(run, examples)| format!("{}: {}", run.name, pass_rates(&examples.pass_at_k())))
    }

    /// The finding, and the figures behind it.
    pub fn verdict(&self, Contrast { run, mean_return: returns, success_rate: wins, .. }: &Contrast) -> Cell {
        let (first, other) = (&self.runs[0].name, &self.runs[*run].name);
        let Estimate { value, interval: [low, high] } = returns.estimate;
        let finding = match () {
            () if returns.noise == 0.0 => format!("{other} and {first} earned the same on every example."),
            () if returns.is_beyond_noise() && value > 0.0 => format!("{other} beats {first} by more than noise."),
            () if returns.is_beyond_noise() => format!("{other} trails {first} by more than noise."),
            () if low > 0.0 || high < 0.0 => format!("{other} and {first} differ on too few examples to call."),
            () => format!("{other} and {first} are too close to call."),
        };
        let [(return_gap, return_range), (win_gap, win_range)] =
            [returns.estimate.as_number(), wins.estimate.as_percentage()];
        let sign = |gap: &PairedGap| if gap.estimate.value > 0.0 { "+" } else { "" };
        let figures = format!(
            "Its mean return differs by {}{return_gap} ({return_range}), and its success rate by {}{} ({win_range}).",
            sign(returns),
            sign(wins),
            amount(win_gap.trim_end_matches('%'), "point"),
        );
        (finding, figures)
    }

    pub fn to_json(&self) -> Value {
        let runs = self.runs.iter().zip(&self.shared).map(|(run, examples)| {
            let (success, returns) = (examples.success(), examples.total_reward());
            json!({
                "file": run.name, "model": run.model, "rollouts": examples.rollouts(), "errors": run.failed,
                "success_rate": success.value, "success_rate_interval": success.interval,
                "mean_return": returns.value, "mean_return_interval": returns.interval, "pass_at_k": examples.pass_at_k(),
            })
        });
        let gap = |gap: &PairedGap| json!({"difference": gap.estimate.value, "interval": gap.estimate.interval, "is_beyond_noise": gap.is_beyond_noise()});
        let differences = self.contrasts.iter().map(|contrast| {
            let examples = contrast.widest_gaps.iter().map(|ExampleGap { seed, numbers, mean_returns: [baseline, own] }| {
                json!({"example": numbers[0], "seed": seed, "baseline_mean_return": baseline, "mean_return": own})
            });
            json!({
                "file": self.runs[contrast.run].name, "baseline": self.runs[0].name, "mean_return": gap(&contrast.mean_return),
                "success_rate": gap(&contrast.success_rate), "most_different": examples.collect::<Value>(),
            })
        });
        json!({
            "env": self.runs[0].env.id(), "examples": self.shared[0].count(), "runs": runs.collect::<Value>(),
            "differences": differences.collect::<Value>(), "warnings": self.warnings,
        })
    }
}

impl ExampleGap {
    pub fn written_returns(&self) -> [String; 2] {
        self.mean_returns.map(|mean| decimal(mean, 3))
    }
}

fn widest_gaps(runs: [&SavedRun; 2], starts: &[&Start]) -> Vec<ExampleGap> {
    let gap = |start: &&Start| {
        let examples = runs.map(|run| run.examples[*start]);
        ExampleGap {
            seed: start.0,
            numbers: examples.map(|(number, _)| number),
            mean_returns: examples.map(|(_, example)| example.mean_return()),
        }
    };
    let width = |gap: &ExampleGap| (gap.mean_returns[1] - gap.mean_returns[0]).abs();
    let mut gaps: Vec<ExampleGap> = starts.iter().map(gap).filter(|gap| width(gap) > 0.0).collect();
    gaps.sort_by(|one, other| width(other).total_cmp(&width(one)));
    gaps.truncate(MOST_LISTED_EXAMPLES);
    gaps
}
