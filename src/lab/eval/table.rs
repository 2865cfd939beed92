//! A report in words and cells, the same for the page and the command, and as CSV.

use serde_json::Value;

use super::{Counts, Difference, Estimate, Gap, PolicyReport, Report};
use crate::engine::json::Object;
use crate::engine::{amount, decimal, excerpt, with_commas};
use crate::record::Record;

/// A figure, and a note on it such as its interval.
pub type Cell = (String, String);

enum Measure<'a> {
    Success,
    Return,
    Scored,
    GaveUp,
    Steps,
    /// A metric, and whether it covers solved episodes only.
    Own(&'a str, bool),
}

impl Measure<'_> {
    fn heading(&self) -> Cell {
        let (name, note) = match *self {
            Self::Success => ("success rate", "95% interval"),
            Self::Return => ("mean return", "95% interval"),
            Self::Scored => ("scored", ""),
            Self::GaveUp => ("gave up", ""),
            Self::Steps => ("mean steps", ""),
            Self::Own(name, is_solved_only) => (name, if is_solved_only { "solved only" } else { "" }),
        };
        (name.into(), note.into())
    }

    fn cell(&self, policy: &PolicyReport, counts: &Counts) -> Cell {
        match self {
            Self::Success => policy.success().map_or(plain("none"), Estimate::as_percentage),
            Self::Return if policy.return_interval().is_none() => (number(policy.mean_return, 6), "one episode".into()),
            Self::Return => policy.total_reward().as_number(),
            Self::Scored => plain(&counts.scored_share()),
            Self::GaveUp => plain(&with_commas(counts.gave_up)),
            Self::Steps => plain(&decimal(policy.mean_steps, 2)),
            Self::Own(name, _) => plain(&policy.shown_mean(name).map_or("none".into(), |mean| number(mean, 3))),
        }
    }
}

pub fn plain(text: &str) -> Cell {
    (text.into(), String::new())
}

/// To at most this many decimals. A number that is too large or too small for that is written as `3.4e38` is.
pub fn number(value: f64, places: usize) -> String {
    if value.abs() < 1e15 && (value.abs() >= 1e-6 || value == 0.0) {
        return decimal(value, places);
    }
    let text = format!("{value:.3e}");
    let (digits, power) = text.split_once('e').unwrap_or_default();
    format!("{}e{power}", digits.trim_end_matches('0').trim_end_matches('.'))
}

impl Report {
    /// A row of headings, then a row for each policy. A measure that no player has is left out.
    pub fn table(&self) -> Vec<Vec<Cell>> {
        self.table_of(&self.measures())
    }

    /// A row of headings, then a row for each task and player. It is empty unless there are several tasks.
    pub fn table_of_tasks(&self) -> Vec<Vec<Cell>> {
        if self.tasks.len() < 2 || self.policies.is_empty() {
            return Vec::new();
        }
        let mut measures = self.measures();
        measures.retain(|measure| !matches!(measure, Measure::Own(..) | Measure::Scored));
        let headings = ["task", "policy", "scored"].map(plain).into_iter().chain(measures.iter().map(Measure::heading));
        let mut rows = vec![headings.collect::<Vec<_>>()];
        for task in &self.tasks {
            for (figures, counts) in task.figures.iter().zip(&task.counts) {
                let scored = if counts.errors() > 0 { counts.scored_share() } else { with_commas(counts.scored) };
                let cell = |measure: &Measure| figures.as_ref().map_or(plain("none"), |own| measure.cell(own, counts));
                let names = [plain(&excerpt(&task.name)), plain(&counts.policy), plain(&scored)];
                rows.push(names.into_iter().chain(measures.iter().map(cell)).collect());
            }
        }
        if self.counts.len() == 1 {
            rows.iter_mut().for_each(|row| drop(row.remove(1)));
        }
        rows
    }

    /// Whether each episode's return is nothing but its win, so that the mean return repeats the success rate.
    pub fn is_return_the_win(&self) -> bool {
        self.policies.iter().all(|policy| Some(policy.mean_return_interval) == policy.success_rate_interval)
    }

    /// As [`Report::table`], without the measures that only repeat an earlier one.
    pub fn table_without_repeats(&self) -> Vec<Vec<Cell>> {
        let fixed: [fn(&PolicyReport) -> Option<f64>; 3] =
            [|own| own.success_rate, |own| Some(own.mean_return), |own| Some(own.mean_steps)];
        let is_repeat = |name: &str| {
            let means = || self.policies.iter().map(|policy| (policy, policy.shown_mean(name).unwrap_or(f64::NAN)));
            // Figures of 0 and 1 agree too easily by chance.
            means().any(|(_, mean)| mean != 0.0 && mean != 1.0)
                && fixed.iter().any(|figure| {
                    means().all(|(policy, mean)| figure(policy).is_some_and(|own| (own - mean).abs() < 1e-6))
                })
        };
        let mut measures = self.measures();
        measures.retain(|measure| match measure {
            Measure::Return => !self.is_return_the_win(),
            Measure::Own(name, _) => !is_repeat(name),
            _ => true,
        });
        self.table_of(&measures)
    }

    fn measures(&self) -> Vec<Measure<'_>> {
        let fixed = [
            (Measure::Success, self.policies.iter().any(|policy| policy.success_rate.is_some())),
            (Measure::Return, true),
            (Measure::Scored, self.counts.iter().any(|counts| counts.errors() > 0)),
            (Measure::GaveUp, self.counts.iter().any(|counts| counts.gave_up > 0)),
            (Measure::Steps, true),
        ];
        let own = self.metric_columns().map(|(name, is_solved_only)| Measure::Own(name, is_solved_only));
        fixed.into_iter().filter(|(_, is_shown)| *is_shown).map(|(measure, _)| measure).chain(own).collect()
    }

    fn table_of(&self, measures: &[Measure]) -> Vec<Vec<Cell>> {
        let headings = [plain("policy")].into_iter().chain(measures.iter().map(Measure::heading)).collect();
        let rows = self.scorers().map(|(policy, counts)| {
            [plain(&policy.policy)]
                .into_iter()
                .chain(measures.iter().map(|measure| measure.cell(policy, counts)))
                .collect()
        });
        [headings].into_iter().chain(rows).collect()
    }

    fn scorers(&self) -> impl Iterator<Item = (&PolicyReport, &Counts)> {
        self.policies.iter().zip(self.counts.iter().filter(|counts| counts.scored > 0))
    }

    /// The first player's own metrics, each with whether it covers solved episodes only. A model comes first, and
    /// has metrics that the policies beside it lack.
    fn metric_columns(&self) -> impl Iterator<Item = (&str, bool)> {
        self.policies.iter().take(1).flat_map(PolicyReport::own_metrics)
    }

    /// The report as CSV, with a row for each policy. Each row also names the environment, seed and options.
    pub fn csv_of(&self, setup: &Record) -> String {
        let options = Value::from(setup.options.to_object()).to_string();
        self.csv(&[("env", setup.env.id().into()), ("seed", setup.seed.to_string()), ("options", options)])
    }

    /// `setup` holds the name and value of each column that is the same in every row.
    pub(super) fn csv(&self, setup: &[(&str, String)]) -> String {
        let rows = self.scorers().map(|(policy, counts)| {
            let numbers = [
                ("episodes", Some(policy.episodes as f64)),
                ("success_rate", policy.success_rate),
                ("success_rate_low", policy.success_rate_interval.map(|[low, _]| low)),
                ("success_rate_high", policy.success_rate_interval.map(|[_, high]| high)),
                ("mean_return", Some(policy.mean_return)),
                ("mean_return_low", policy.return_interval().map(|[low, _]| low)),
                ("mean_return_high", policy.return_interval().map(|[_, high]| high)),
                ("min_return", Some(policy.min_return)),
                ("max_return", Some(policy.max_return)),
                ("mean_steps", Some(policy.mean_steps)),
            ];
            let written = |number: Option<f64>| number.map(|number| number.to_string()).unwrap_or_default();
            let own = self.metric_columns().map(|(name, is_solved_only)| {
                let suffix = if is_solved_only { "_when_solved" } else { "" };
                (as_text(&format!("{name}{suffix}")), written(policy.shown_mean(name)))
            });
            let cells = [("policy".to_owned(), as_text(&policy.policy))].into_iter();
            let cells = cells.chain(numbers.map(|(name, number)| (name.to_owned(), written(number)))).chain(own);
            let pass_rates = self.policies[0]
                .pass_at_k
                .keys()
                .map(|k| (format!("pass_at_{k}"), written(policy.pass_at_k.get(k).and_then(Value::as_f64))));
            let cells =
                cells.chain(pass_rates).chain(setup.iter().map(|(name, text)| (name.to_string(), as_text(text))));
            cells
                .chain(
                    [("errors", counts.errors()), ("gave_up", counts.gave_up)]
                        .map(|(name, count)| (name.into(), count.to_string())),
                )
                .unzip()
        });
        let (headings, rows): (Vec<Vec<String>>, Vec<Vec<String>>) = rows.unzip();
        csv_of_rows(headings.iter().take(1).chain(&rows))
    }
}

/// The rows must be of one length, and users' text in them must have passed [`as_text`].
pub fn csv_of_rows<'a>(rows: impl Iterator<Item = &'a Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing rows of one length to memory cannot fail.
    for row in rows {
        let _ = writer.write_record(row);
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// Keeps a spreadsheet from running the text as a formula.
pub fn as_text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

/// Such as `pass@1 40.0%, pass@2 55.0%`.
pub fn pass_rates(pass_at_k: &Object) -> String {
    let each =
        pass_at_k.iter().map(|(k, chance)| format!("pass@{k} {}%", decimal(100.0 * chance.as_f64().unwrap_or(0.0), 1)));
    each.collect::<Vec<_>>().join(", ")
}

impl Estimate {
    pub fn as_percentage(self) -> Cell {
        let scaled = Self { value: 100.0 * self.value, interval: self.interval.map(|end| 100.0 * end) };
        let (value, interval) = scaled.written(1);
        (value + "%", interval)
    }

    pub fn as_number(self) -> Cell {
        self.written(2)
    }

    /// The value and its interval, with enough decimals for two digits of the interval's width.
    fn written(self, least_places: usize) -> Cell {
        let [low, high] = self.interval;
        if low == high {
            return (number(self.value, 6), "every time".into());
        }
        let places = places_for(high - low).max(least_places);
        let places = if self.value.abs() < 0.001 { places } else { places.min(least_places + 2) };
        // Sums of decimals leave crumbs, which are not worth writing as powers of ten beside a wide interval.
        let write =
            |figure: f64| if figure.abs() < (high - low) / 1000.0 { "0".into() } else { number(figure, places) };
        (write(self.value), format!("{} to {}", write(low), write(high)))
    }
}

/// The number of decimals that shows two significant digits of `size`.
fn places_for(size: f64) -> usize {
    (0..8).find(|&places| size * f64::from(10u32.pow(places)) >= 10.0).unwrap_or(8) as usize
}

impl Difference {
    /// The finding, and the figures behind it.
    pub fn verdict(&self) -> Cell {
        let Self { leader, trailer, mean_return: returns, success_rate: wins, .. } = self;
        if returns.noise == 0.0 {
            return (format!("{leader} and {trailer} are level."), "They earned the same in every episode.".into());
        }
        let finding = if returns.is_beyond_noise {
            format!("{leader} beats {trailer} by more than noise.")
        } else {
            format!("{leader} and {trailer} are too close to call.")
        };
        let figures = |gap: f64, noise: f64| [gap, noise].map(|figure| number(figure, places_for(noise)));
        let [gap, noise] = figures(returns.gap, returns.noise);
        let mut detail = format!("The gap in mean return is {gap}, and luck alone can make {noise}.");
        let says_more = |wins: &Gap| wins.noise > 0.0 && (wins.gap, wins.noise) != (returns.gap, returns.noise);
        if let Some(wins) = wins.filter(says_more) {
            let [gap, noise] = figures(100.0 * wins.gap.abs(), 100.0 * wins.noise);
            let way = if wins.gap < 0.0 { " the other way" } else { "" };
            detail += &format!(" In success rate it is {}{way}, and luck can make {noise}.", amount(&gap, "point"));
        }
        (finding, detail)
    }
}
