//! A report in words and cells, the same for the page and the command, and as CSV.

use serde_json::Value;

use super::{Difference, Estimate, PolicyReport, Report};
use crate::engine::{amount, decimal};
use crate::json::Object;
use crate::record::Record;

/// A figure, and a note on it such as its interval.
pub type Cell = (String, String);

impl Report {
    /// A row of headings, then a row for each policy.
    pub fn table(&self) -> Vec<Vec<Cell>> {
        let fixed =
            [("policy", ""), ("success rate", "95% interval"), ("mean return", "95% interval"), ("mean steps", "")];
        let own =
            self.metric_columns().map(|(name, is_solved_only)| (name, if is_solved_only { "solved only" } else { "" }));
        let headings = fixed.into_iter().chain(own).map(|(name, note)| (name.into(), note.into())).collect();
        let rows = self.policies.iter().map(|policy| {
            let plain = |text: String| (text, String::new());
            let own = (self.metric_columns())
                .map(|(name, _)| plain(policy.shown_mean(name).map_or("none".into(), |mean| decimal(mean, 3))));
            let fixed = [
                plain(policy.policy.clone()),
                policy.success().as_percentage(),
                policy.total_reward().as_number(),
                plain(decimal(policy.mean_steps, 2)),
            ];
            fixed.into_iter().chain(own).collect()
        });
        [headings].into_iter().chain(rows).collect()
    }

    /// Whether each episode's return is nothing but its win, so that the mean return repeats the success rate.
    pub fn is_return_the_win(&self) -> bool {
        self.policies.iter().all(|policy| policy.mean_return_interval == policy.success_rate_interval)
    }

    /// As [`Report::table`], without the measures that only repeat an earlier one.
    pub fn table_without_repeats(&self) -> Vec<Vec<Cell>> {
        let fixed: [fn(&PolicyReport) -> f64; 3] =
            [|own| own.success_rate, |own| own.mean_return, |own| own.mean_steps];
        let is_repeat = |name: &str| {
            let means = || self.policies.iter().map(|policy| (policy, policy.shown_mean(name).unwrap_or(f64::NAN)));
            // Figures of 0 and 1 agree too easily by chance.
            means().any(|(_, mean)| mean != 0.0 && mean != 1.0)
                && fixed.iter().any(|figure| means().all(|(policy, mean)| (figure(policy) - mean).abs() < 1e-6))
        };
        let own = self.metric_columns().map(|(name, _)| is_repeat(name));
        let repeats: Vec<bool> = [false, false, self.is_return_the_win(), false].into_iter().chain(own).collect();
        let kept = |row: Vec<Cell>| {
            row.into_iter().zip(&repeats).filter(|(_, repeats)| !**repeats).map(|(cell, _)| cell).collect()
        };
        self.table().into_iter().map(kept).collect()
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
        let rows = self.policies.iter().map(|policy| {
            let numbers = [
                ("episodes", policy.episodes as f64),
                ("success_rate", policy.success_rate),
                ("success_rate_low", policy.success_rate_interval[0]),
                ("success_rate_high", policy.success_rate_interval[1]),
                ("mean_return", policy.mean_return),
                ("mean_return_low", policy.mean_return_interval[0]),
                ("mean_return_high", policy.mean_return_interval[1]),
                ("min_return", policy.min_return),
                ("max_return", policy.max_return),
                ("mean_steps", policy.mean_steps),
            ];
            let own = self.metric_columns().map(|(name, is_solved_only)| {
                let suffix = if is_solved_only { "_when_solved" } else { "" };
                (format!("{name}{suffix}"), policy.shown_mean(name).map(|mean| mean.to_string()).unwrap_or_default())
            });
            let cells = [("policy".to_owned(), as_text(&policy.policy))].into_iter();
            let cells = cells.chain(numbers.map(|(name, number)| (name.to_owned(), number.to_string()))).chain(own);
            let cells =
                cells.chain(policy.pass_at_k.iter().map(|(k, chance)| (format!("pass_at_{k}"), chance.to_string())));
            cells.chain(setup.iter().map(|(name, text)| (name.to_string(), as_text(text)))).unzip()
        });
        let (headings, rows): (Vec<Vec<String>>, Vec<Vec<String>>) = rows.unzip();
        csv_of_rows(headings.iter().take(1).chain(&rows))
    }
}

/// The rows must be of one length, and users' text in them must have passed [`as_text`].
pub fn csv_of_rows<'a>(rows: impl Iterator<Item = &'a Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing rows of one length to memory cannot fail.
    rows.for_each(|row| drop(writer.write_record(row)));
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
            return (decimal(self.value, 6), "every time".into());
        }
        let places = places_for(high - low).clamp(least_places, least_places + 2);
        (decimal(self.value, places), format!("{} to {}", decimal(low, places), decimal(high, places)))
    }
}

/// The number of decimals that shows two significant digits of `size`.
fn places_for(size: f64) -> usize {
    (0..6).find(|&places| size * f64::from(10u32.pow(places)) >= 10.0).unwrap_or(6) as usize
}

impl Difference {
    /// The finding, and the figures behind it.
    pub fn verdict(&self) -> Cell {
        let Self { leader, trailer, mean_return: returns, success_rate: wins } = self;
        if returns.noise == 0.0 {
            return (format!("{leader} and {trailer} are level."), "They earned the same in every episode.".into());
        }
        let finding = match returns.is_beyond_noise {
            true => format!("{leader} beats {trailer} by more than noise."),
            false => format!("{leader} and {trailer} are too close to call."),
        };
        let figures = |gap: f64, noise: f64| [gap, noise].map(|figure| decimal(figure, places_for(noise)));
        let [gap, noise] = figures(returns.gap, returns.noise);
        let mut detail = format!("The gap in mean return is {gap}, and luck alone can make {noise}.");
        if wins.noise > 0.0 && (wins.gap, wins.noise) != (returns.gap, returns.noise) {
            let [gap, noise] = figures(100.0 * wins.gap, 100.0 * wins.noise);
            detail += &format!(" In success rate it is {}, and luck can make {noise}.", amount(&gap, "point"));
        }
        (finding, detail)
    }
}
