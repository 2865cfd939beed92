//! Compares saved results, example by example. The command and the page show the same findings.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::learning::{Circumstances, Group, Learning, LearningTally};
use super::statistics::Evidence;
use super::table::{number, pass_rates, plain};
use super::tally::pairs;
use super::{Cell, Estimate, Gap, Report, Seat, Tally};
use crate::backend::remote::{IGNORES_SEED, is_task_name};
use crate::engine::json::{Object, Options, members, shown, to_json};
use crate::engine::{Error, amount, counted, excerpt};
use crate::envs::registry::{Handle, INDEX};
use crate::lab::llm::RolloutResult;
use crate::lab::player::SuccessRule;

const MOST_RUNS: usize = 12;
const MOST_LISTED_EXAMPLES: usize = 5;

/// What makes two examples the same: the seed, the starting position where the evaluation sets one, and the first
/// observation where a server gave it.
type Start = (u64, String, Option<u64>);

/// What a comparison needs to know of one results file.
#[derive(Clone)]
pub struct SavedRun {
    pub name: String,
    pub env: Handle,
    pub model: String,
    /// All that shaped the run apart from the model, by name.
    settings: Object,
    /// Each example's number in the file, and its scored rollouts.
    examples: BTreeMap<Start, Group>,
    /// It is of the whole file, whatever examples the others have.
    pub learning: Learning,
    /// The groups that `learning` sums up, each with its seed.
    pub groups: Vec<(u64, Group)>,
    is_judged_by_return: bool,
    failed: usize,
    /// Forfeits on a server that were saved before there was a floor.
    unpriced: usize,
    heeds_seed: bool,
    damaged: Vec<Error>,
}

pub struct Comparison {
    pub runs: Vec<SavedRun>,
    /// Each run's figures on the examples that all the runs have.
    report: Report,
    shared_examples: usize,
    /// Each later run against the first.
    pub contrasts: Vec<Contrast>,
    pub warnings: Vec<String>,
}

pub struct Contrast {
    /// The run's position in the comparison.
    pub run: usize,
    pub mean_return: PairedGap,
    pub success_rate: Option<PairedGap>,
    pub widest_gaps: Vec<ExampleGap>,
}

#[derive(Clone, Copy)]
pub struct PairedGap {
    pub estimate: Estimate,
    /// The gap that luck alone can make.
    noise: f64,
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
            Some(run) if run.examples.is_empty() && run.unpriced == 0 => Err(Error::new("every rollout in it failed")),
            Some(run) if run.examples.is_empty() => {
                Err(Error::new("its forfeits have no floor; resume its run to add that"))
            }
            Some(run) => Ok(Self { damaged, ..run }.with_learning()),
        }
    }

    fn with_learning(self) -> Self {
        let (mut tally, examples) = (LearningTally::default(), self.whole_examples());
        examples.values().for_each(|group| tally.add(group));
        let mut all = examples.values().flat_map(|group| group.rollouts.values());
        let learning = tally.figures(Circumstances {
            heeds_seed: self.heeds_seed,
            has_verdicts: all.any(|scored| scored.score.is_solved.is_some()),
            is_judged_by_return: self.is_judged_by_return,
        });
        let is_group = |group: &Group| learning.groups.all().is_some() && group.rollouts.len() > 1;
        let mut groups: Vec<_> =
            examples.into_iter().filter(|(_, group)| is_group(group)).map(|(start, group)| (start.0, group)).collect();
        groups.sort_by_key(|(_, group)| group.example);
        Self { learning, groups, ..self }
    }

    /// The examples as the run played them, whatever tasks their rollouts met.
    fn whole_examples(&self) -> BTreeMap<Start, Group> {
        let mut whole = BTreeMap::new();
        for ((seed, position, _), Group { example, rollouts }) in self.examples.clone() {
            whole
                .entry((seed, position, None))
                .or_insert(Group { example, ..Group::default() })
                .rollouts
                .extend(rollouts);
        }
        whole
    }

    fn like(name: &str, result: &RolloutResult) -> Self {
        let (env, model) = (result.record.env.clone(), result.settings.model.clone());
        let settings = settings_of(result);
        Self {
            name: name.into(),
            env,
            model,
            settings,
            examples: BTreeMap::new(),
            learning: Learning::default(),
            groups: Vec::new(),
            is_judged_by_return: SuccessRule::read(&result.success_rule).is_ok_and(|rule| rule.is_about_return()),
            failed: 0,
            unpriced: 0,
            heeds_seed: !result.caveats.iter().any(|caveat| caveat == IGNORES_SEED),
            damaged: Vec::new(),
        }
    }

    /// `places` holds the seed and the number of each rollout so far.
    fn add(&mut self, result: &RolloutResult, places: &mut BTreeSet<(u64, u64)>) -> Result<(), Error> {
        let record = &result.record;
        if (&record.env, &result.settings.model, &settings_of(result)) != (&self.env, &self.model, &self.settings) {
            return Err(Error::new(
                "this rollout is of another run than the first, so keep each run in a file of its own",
            ));
        }
        let Some(scored) = result.scored(None)? else {
            self.failed += 1;
            return Ok(());
        };
        if scored.gave_up && scored.floor.is_none() && !record.env.has_rules() {
            self.unpriced += 1;
            return Ok(());
        }
        if !places.insert((record.seed, result.rollout)) {
            return Err(Error::new("this rollout is in the file twice"));
        }
        let position = record.env.example_option.and_then(|name| record.options.get(name));
        let start = (record.seed, position.map(|position| position.to_string()).unwrap_or_default(), scored.task);
        let group = self.examples.entry(start).or_insert(Group { example: result.example, ..Group::default() });
        group.rollouts.insert(result.rollout, scored);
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
        if self.unpriced > 0 {
            warnings.push(format!(
                "{name} has {} without a floor, which the scores leave out. Resuming its run adds the floor.",
                counted(self.unpriced, "forfeit")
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
    let env = &result.record.env;
    let mut options: Options = env.without_defaults(result.record.options.clone());
    // An option that picks a task differs from example to example.
    let picks_task = |name: &str| !env.has_rules() && (is_task_name(name) || [INDEX, "split"].contains(&name));
    options.retain(&|name, _| Some(name) != env.example_option && !picks_task(name));
    let options = options.to_object().into_iter().map(|(name, value)| (format!("the option {name}"), value));
    let mut settings = members(to_json(&result.settings));
    settings.retain(|name, value| !["model", "sampling_args"].contains(&name.as_str()) && !value.is_null());
    settings.extend(
        (!result.success_rule.is_empty()).then(|| ("the rule for success".into(), result.success_rule.as_str().into())),
    );
    settings.into_iter().chain(result.settings.sampling_args.clone()).chain(options).collect()
}

impl Comparison {
    /// The first run is the one that the others are measured against.
    pub fn new(mut runs: Vec<SavedRun>) -> Result<Self, Error> {
        // With nothing to pair, the figures are those that the run itself gave.
        if let [only] = &mut runs[..] {
            only.examples = only.whole_examples();
        }
        let Some(first) = runs.first().filter(|_| runs.len() <= MOST_RUNS) else {
            return Err(Error::new(format!("a comparison takes 1 to {MOST_RUNS} results files")));
        };
        if let Some(other) = runs.iter().find(|run| run.env != first.env) {
            let [one, another] = [first, other].map(|run| format!("{} is of {}", run.name, run.env.id()));
            return Err(Error::new(format!("the results are of different environments: {one}, and {another}")));
        }
        let starts: Vec<&Start> =
            first.examples.keys().filter(|start| runs.iter().all(|run| run.examples.contains_key(start))).collect();
        if starts.is_empty() {
            return Err(Error::new(
                "the files have no example in common, since their seeds or the tasks that they met differ. Make each \
                 run with the same seed and options",
            ));
        }
        let tally = tally_of(&runs, &starts);
        let warnings = runs.iter().flat_map(|run| run.warnings(first, starts.len())).collect();
        let (report, contrasts) =
            (Report::new(&tally, starts.len() as u64, &[]), contrasts(&tally.closed(), &runs, &starts));
        Ok(Self { report, contrasts, shared_examples: starts.len(), warnings, runs })
    }

    pub fn heading(&self) -> String {
        let examples = counted(self.shared_examples, "example");
        format!("{}, {}{examples}", self.runs[0].env.id(), if self.runs.len() > 1 { "paired on " } else { "" })
    }

    /// A row of headings, then a row for each run.
    pub fn table(&self) -> Vec<Vec<Cell>> {
        let headings = [
            ("file", ""),
            ("model", ""),
            ("rollouts", ""),
            ("success rate", "95% interval"),
            ("mean return", "95% interval"),
        ];
        let rows = self.runs.iter().zip(&self.report.policies).map(|(run, own)| {
            let about = [&run.name, &excerpt(&run.model), &own.episodes.to_string()].map(|text| plain(text));
            let success = own.success().map_or(plain("not known"), Estimate::as_percentage);
            about.into_iter().chain([success, own.total_reward().as_number()]).collect()
        });
        [headings.map(|(name, note)| (name.into(), note.into())).into()].into_iter().chain(rows).collect()
    }

    /// A line of pass@k for each run that has several rollouts of an example.
    pub fn pass_rates(&self) -> impl Iterator<Item = String> {
        let repeated = self.runs.iter().zip(&self.report.policies).filter(|(_, own)| !own.pass_at_k.is_empty());
        repeated.map(|(run, own)| format!("{}: {}", run.name, pass_rates(&own.pass_at_k)))
    }

    /// The finding, and the figures behind it.
    pub fn verdict(&self, Contrast { run, mean_return: returns, success_rate: wins, .. }: &Contrast) -> Cell {
        let (first, other) = (&self.runs[0].name, &self.runs[*run].name);
        let Estimate { value, interval: [low, high] } = returns.estimate;
        let finding = if returns.noise == 0.0 {
            format!("{other} and {first} earned the same on every example.")
        } else if returns.is_beyond_noise() {
            format!("{other} {} {first} by more than noise.", if value > 0.0 { "beats" } else { "trails" })
        } else if low > 0.0 || high < 0.0 {
            format!("{other} and {first} differ on too few examples to call.")
        } else {
            format!("{other} and {first} are too close to call.")
        };
        let sign = |gap: &PairedGap| if gap.estimate.value > 0.0 { "+" } else { "" };
        let (gap, range) = returns.estimate.as_number();
        let mut figures = format!("Its mean return differs by {}{gap} ({range})", sign(returns));
        if let Some(wins) = wins {
            let (gap, range) = wins.estimate.as_percentage();
            figures += &format!(
                ", and its success rate by {}{} ({range})",
                sign(wins),
                amount(gap.trim_end_matches('%'), "point")
            );
            if wins.estimate.value * value < 0.0 {
                figures += ". So return and success rank the two differently";
            }
        }
        (finding, figures + ".")
    }

    pub fn to_json(&self) -> Value {
        let runs = self.runs.iter().zip(&self.report.policies).map(|(run, own)| {
            let mut figures = members(json!({
                "file": run.name,
                "model": run.model,
                "rollouts": own.episodes,
                "errors": run.failed,
                "success_rate": own.success_rate,
                "success_rate_interval": own.success_rate_interval,
                "mean_return": own.mean_return,
                "mean_return_interval": own.mean_return_interval,
                "pass_at_k": if own.pass_at_k.is_empty() { json!(own.success_rate.map(|rate| json!({"1": rate}))) } else { json!(own.pass_at_k) },
            }));
            figures.extend(run.learning.to_json());
            figures
        });
        let gap = |gap: &PairedGap| json!({"difference": gap.estimate.value, "interval": gap.estimate.interval, "is_beyond_noise": gap.is_beyond_noise()});
        let differences = self.contrasts.iter().map(|contrast| {
            let examples = contrast.widest_gaps.iter().map(|ExampleGap { seed, numbers, mean_returns: [baseline, own] }| {
                json!({"example": numbers[0], "seed": seed, "baseline_mean_return": baseline, "mean_return": own})
            });
            json!({
                "file": self.runs[contrast.run].name, "baseline": self.runs[0].name, "mean_return": gap(&contrast.mean_return),
                "success_rate": contrast.success_rate.as_ref().map(gap), "most_different": examples.collect::<Value>(),
            })
        });
        json!({
            "env": self.runs[0].env.id(), "examples": self.shared_examples, "runs": runs.collect::<Value>(),
            "differences": differences.collect::<Value>(), "warnings": self.warnings,
        })
    }
}

fn tally_of(runs: &[SavedRun], starts: &[&Start]) -> Tally {
    let most_rollouts =
        |run: &SavedRun| starts.iter().map(|start| run.examples[start].rollouts.len() as u64).max().unwrap_or(1);
    // Two files may have one name, and a report tells its players apart by theirs.
    let mut tally = Tally::new(
        runs.iter().enumerate().map(|(position, run)| Seat::new(&position.to_string(), most_rollouts(run))).collect(),
    );
    tally.heeds_seed = runs.iter().all(|run| run.heeds_seed);
    for (example, start) in (0..).zip(starts) {
        for (player, run) in runs.iter().enumerate() {
            for (number, scored) in
                (example * tally.seats[player].rollouts..).zip(run.examples[start].rollouts.values())
            {
                tally.add(player, number, &Ok(scored.clone()));
            }
        }
    }
    tally
}

fn contrasts(tally: &Tally, runs: &[SavedRun], starts: &[&Start]) -> Vec<Contrast> {
    let with_first = || {
        tally
            .pairs
            .iter()
            .zip(pairs(runs.len()))
            .filter(|(_, (first, _))| *first == 0)
            .map(|(pair, (_, run))| (pair, run))
    };
    let (of_returns, of_wins): (Vec<Evidence>, Vec<Evidence>) =
        with_first().map(|(pair, _)| (pair.returns.evidence(pair.shared), pair.wins.evidence(pair.shared))).unzip();
    let two_values = |run: usize| tally.players[run].two_values(tally.lowest_return());
    // A pair's gaps are the first run's figures less the other's.
    let paired = |Estimate { value, interval: [low, high] }, Gap { noise, .. }| PairedGap {
        estimate: Estimate { value: 0.0 - value, interval: [0.0 - high, 0.0 - low] },
        noise,
    };
    let gaps = Gap::of_each(&of_returns).into_iter().zip(Gap::of_each(&of_wins));
    with_first()
        .zip(gaps)
        .map(|((pair, run), (returns, wins))| {
            let width = two_values(0).filter(|own| Some(*own) == two_values(run)).map(|[low, high]| high - low);
            Contrast {
                run,
                mean_return: paired(pair.returns.estimate(pair.shared, width), returns),
                success_rate: tally.has_verdicts().then(|| paired(pair.wins.estimate(pair.shared, Some(1.0)), wins)),
                widest_gaps: widest_gaps([&runs[0], &runs[run]], starts),
            }
        })
        .collect()
}

impl PairedGap {
    pub fn is_beyond_noise(&self) -> bool {
        let Estimate { value, interval: [low, high] } = self.estimate;
        value.abs() > self.noise && (low > 0.0 || high < 0.0)
    }
}

impl ExampleGap {
    pub fn written_returns(&self) -> [String; 2] {
        self.mean_returns.map(|mean| number(mean, 3))
    }
}

fn widest_gaps(runs: [&SavedRun; 2], starts: &[&Start]) -> Vec<ExampleGap> {
    let gap = |start: &&Start| {
        let examples = runs.map(|run| &run.examples[*start]);
        ExampleGap {
            seed: start.0,
            numbers: examples.map(|group| group.example),
            mean_returns: examples.map(|group| group.sample().map_or(0.0, |sample| sample.mean)),
        }
    };
    let width = |gap: &ExampleGap| (gap.mean_returns[1] - gap.mean_returns[0]).abs();
    let mut gaps: Vec<ExampleGap> = starts.iter().map(gap).filter(|gap| width(gap) > 0.0).collect();
    gaps.sort_by(|one, other| width(other).total_cmp(&width(one)));
    gaps.truncate(MOST_LISTED_EXAMPLES);
    gaps
}
