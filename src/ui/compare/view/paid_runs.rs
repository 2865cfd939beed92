//! What a model's runs have cost, and the ways to go on with one or to discard it.

use yew::prelude::*;

use crate::engine::{counted, excerpt, with_commas};
use crate::lab::eval::conditions;
use crate::record::Record;
use crate::ui::compare::{Compare, CompareMessage, Run};
use crate::ui::saved::{Kind, Saved, SavedMessage};
use crate::ui::shell::Dispatch;
use crate::ui::widgets::{Button, block, group, icons};

impl Compare {
    pub(super) fn paid_bar(&self, run: &Run, dispatch: &Dispatch) -> Html {
        let Some(paid) = &run.paid else { return Html::default() };
        let is_model_done = run.report.counts.first().is_some_and(|model| model.scored == model.planned);
        let is_whole = is_model_done && run.report.is_complete();

        let (name, tip) = if is_whole {
            ("Score again", "Judge the same rollouts by the rule in view. The model is asked nothing")
        } else {
            ("Go on", "Play what is missing, with this run's own settings. No reply is asked for twice")
        };
        let go_on = Button::new(name).icon(icons::PLAY).tip(tip);
        let results = Button::new("Results")
            .icon(icons::DOWNLOAD)
            .tip("Export the model's rollouts")
            .enabled(!paid.results.is_empty());
        html! {
            <div class="card-box status whole">
                <div class="progress" data-testid="model-progress"><span>{summary(run)}</span></div>
                if !run.is_running() && (!is_whole || run.plan.scoring != self.setup.scoring) {
                    {go_on.sends(dispatch, CompareMessage::GoOn)}
                }
                {results.sends(dispatch, CompareMessage::ExportResults)}
                {discard_button(run, dispatch)}
            </div>
        }
    }

    /// The model's runs on this environment, but for the one that is shown.
    pub(super) fn earlier_runs(&self, record: &Record, saved: &Saved, dispatch: &Dispatch) -> Html {
        let shown = self.shown(record);
        let is_other =
            |run: &&Run| run.plan.setup.env == record.env && shown.is_none_or(|shown| shown.id() != run.id());
        let row = |run: &Run| {
            let show = Button::new("Show").icon(icons::EYE).enabled(!shown.is_some_and(Run::is_running));
            let parts = [
                block("span", "note", format!("{} It had {}.", summary(run), conditions(&run.plan.setup))),
                show.sends(dispatch, CompareMessage::Show(run.id().into())),
                discard_button(run, dispatch),
            ];
            group("div", "earlier-run", parts)
        };
        let discarded =
            saved.all_deleted(Kind::Run).filter(|(_, work)| work.env == record.env.id()).map(|(id, work)| {
                let undo =
                    Button::new("Undo").icon(icons::UNDO).class("once").sends(dispatch, SavedMessage::Undo(id.into()));
                group(
                    "div",
                    "earlier-run",
                    [block("span", "note", format!("Discarded: {}, {}.", work.name, work.summary)), undo],
                )
            });
        let rows: Vec<Html> = discarded.chain(self.paid_runs.all.iter().rev().filter(is_other).map(row)).collect();
        html! {
            if !rows.is_empty() {
                <section class="card-box whole" data-testid="earlier-runs">{block("h2", "", "Earlier runs")}{for rows}</section>
            }
        }
    }
}

fn discard_button(run: &Run, dispatch: &Dispatch) -> Html {
    let can_discard = !run.is_running() && run.paid.as_ref().is_some_and(|paid| paid.usage.turns > 0);
    Button::new("Discard")
        .icon(icons::CLOSE)
        .class("once")
        .enabled(can_discard)
        .sends(dispatch, SavedMessage::Delete(run.id().into()))
}

fn summary(Run { plan, report, paid, .. }: &Run) -> String {
    let (Some(settings), Some(paid)) = (&plan.model, paid) else { return String::new() };
    let [scored, errors] = report.counts.first().map_or([0, 0], |model| [model.scored, model.errors()]);
    let [prompt, completion] = [paid.usage.prompt_tokens, paid.usage.completion_tokens].map(with_commas);
    format!(
        "{}: {scored} of {}, {}. {}, {prompt} tokens in and {completion} out.",
        excerpt(&settings.model),
        counted(plan.episodes as usize, "episode"),
        counted(errors as usize, "error"),
        counted(paid.usage.turns as usize, "turn"),
    )
}
