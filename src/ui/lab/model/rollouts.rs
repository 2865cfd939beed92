//! Saved rollouts, to page through beside the board.

use yew::prelude::*;

use super::transcript;
use crate::engine::{Error, counted, excerpt};
use crate::lab::decimal;
use crate::model::{Rollout, RolloutResult, read_results};
use crate::record::MAX_RECORDS_IN_PAGE;
use crate::ui::bridge::ToPage;
use crate::ui::guest::Seat;
use crate::ui::lab::controls::warning;
use crate::ui::widgets::{Button, Choice, block, icons, label, menu};

pub struct Rollouts {
    name: String,
    /// By example, then by rollout. Never empty.
    results: Vec<RolloutResult>,
    /// What was left out of the file.
    damage: Option<String>,
    /// A `termination_reason`.
    filter: Option<String>,
    position: usize,
    /// The one at `position`, replayed.
    open: Option<Rollout>,
}

#[derive(Clone)]
pub enum RolloutsMessage {
    Filter(Option<String>),
    Open(usize),
}

impl Rollouts {
    /// A damaged line, such as the last after a kill, does not affect the others.
    pub fn read(name: String, text: &str) -> Result<Self, Error> {
        let (mut results, mut faults) = (Vec::new(), Vec::new());
        for (line, result) in read_results(text.lines().flat_map(|line| line.split('\r')).map(String::from)) {
            match result.and_then(|result| result.to_rollout().map(|_| result)) {
                Ok(result) => results.push(result),
                Err(error) => faults.push(error.at(&format!("line {line}"))),
            }
            if results.len() > MAX_RECORDS_IN_PAGE {
                return Err(Error::new(format!("it holds more than {MAX_RECORDS_IN_PAGE} rollouts")));
            }
        }
        if results.is_empty() {
            return Err(faults.into_iter().next().unwrap_or_else(|| Error::new("it is empty")));
        }
        let damage = faults.first().map(|first| format!("{}, such as {first}", counted(faults.len(), "line")));
        Ok(Self { damage, ..Self::new(name, results) })
    }

    pub fn new(name: String, mut results: Vec<RolloutResult>) -> Self {
        results.sort_by_key(|result| (result.example, result.rollout));
        Self { name, results, damage: None, filter: None, position: 0, open: None }
    }

    pub fn open_example(&mut self, example: u64) {
        self.open(self.results.iter().position(|result| result.example == example).unwrap_or(0));
    }

    pub fn update(&mut self, message: RolloutsMessage) {
        match message {
            RolloutsMessage::Filter(reason) => {
                self.filter = reason;
                self.open(self.listed().first().copied().unwrap_or(0));
            }
            RolloutsMessage::Open(position) => self.open(position),
        }
    }

    fn open(&mut self, position: usize) {
        let Some(result) = self.results.get(position) else { return };
        (self.position, self.open) = (position, result.to_rollout().ok());
        ToPage::Browse(result.record.to_json()).send();
    }

    fn listed(&self) -> Vec<usize> {
        let passes =
            |position: &usize| self.filter.iter().all(|reason| self.results[*position].termination_reason == *reason);
        (0..self.results.len()).filter(passes).collect()
    }

    pub fn view(&self, seat: &Seat, dispatch: &Callback<RolloutsMessage>) -> Html {
        let (Some(open), result) = (&self.open, &self.results[self.position]) else { return Html::default() };
        let turns = open.turns_within(&seat.so_far());
        let all = open.conversation.turns.len();
        let place = match seat.record == open.record {
            true => format!("Turn {turns} of {all} by {}.", excerpt(&result.settings.model)),
            false => "You have branched off this rollout.".into(),
        };
        html! {
            <section class="card-box guest" aria-label="Saved rollouts">
                <div class="guest-head">
                    {block("h2", "", self.name.clone())}{transcript::tokens(&open.conversation, turns)}
                    <div class="pager">{self.filter_menu(dispatch)}{self.pager(dispatch)}</div>
                </div>
                <div key={self.position} class="guest-frame">{transcript::view(open.record.env, &open.conversation, turns)}</div>
                <div class="guest-foot">
                    {self.damage.as_ref().map(|damage| warning("Left out: ", damage, Html::default()))}
                    {result.error.as_ref().map(|error| warning("Not scored: ", error, Html::default()))}
                    <p class="note" role="status" data-testid="rollout-status">{place}</p>
                </div>
            </section>
        }
    }

    fn filter_menu(&self, dispatch: &Callback<RolloutsMessage>) -> Html {
        let mut reasons: Vec<&String> = self.results.iter().map(|result| &result.termination_reason).collect();
        reasons.sort();
        let counts = reasons.chunk_by(|one, other| one == other).map(|same| (Some(same[0].clone()), same.len()));
        let filters: Vec<_> = [(None, self.results.len())].into_iter().chain(counts).collect();
        let selected = filters.iter().position(|(reason, _)| *reason == self.filter).unwrap_or(0);
        let choices = filters.into_iter().map(|(reason, count)| {
            let name = reason.as_deref().map_or("all".into(), excerpt);
            Choice {
                label: format!("{name} ({count})").into(),
                value: name.into(),
                message: RolloutsMessage::Filter(reason),
            }
        });
        html! { <>{label("outcome".into(), "unseen", "Outcome")}{menu("outcome".into(), choices.collect(), selected, dispatch)}</> }
    }

    fn pager(&self, dispatch: &Callback<RolloutsMessage>) -> Html {
        let listed = self.listed();
        let at = listed.iter().position(|position| *position == self.position).unwrap_or(0);
        let has_tries = self.results.iter().any(|result| result.rollout > 0);
        let choices = listed.iter().map(|&position| {
            let result = &self.results[position];
            let which =
                if has_tries { format!("{}.{}", result.example, result.rollout) } else { result.example.to_string() };
            let total = result.metric("reward").map(|total| format!(", {}", decimal(total, 3))).unwrap_or_default();
            let label = format!("#{which} {}{total}", excerpt(&result.termination_reason)).into();
            Choice { value: which.into(), label, message: RolloutsMessage::Open(position) }
        });
        let button = |name, icon, to: Option<&usize>| {
            let button = Button::new(name).icon(icon).tip(name).class("icon-only").enabled(to.is_some());
            button.sends(dispatch, RolloutsMessage::Open(to.copied().unwrap_or(0)))
        };
        html! {
            <>
                {label("rollout".into(), "unseen", "Rollout")}{menu("rollout".into(), choices.collect(), at, dispatch)}
                {button("Previous rollout", icons::BACK, listed[..at].last())}
                {button("Next rollout", icons::FORWARD, listed.get(at + 1))}
            </>
        }
    }
}
