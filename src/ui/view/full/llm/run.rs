use yew::prelude::*;

use crate::engine::{amount, counted, excerpt, with_commas};
use crate::json::Policy;
use crate::record::Record;
use crate::ui::state::full::llm::{FormMessage, ModelForm, ModelRun, ModelRunMessage, ModelRunner, RunCommand};
use crate::ui::view::full::chart::series_style;
use crate::ui::view::full::compare::results::{challenger_style, table_and_verdicts};
use crate::ui::view::full::controls::warning;
use crate::ui::view::widgets::{Button, block, group, icons, label, on_input};

impl ModelRunner {
    /// The bar that starts the model's run, and the content that goes below it.
    pub fn view(
        &self,
        setup: &Record,
        policies: Vec<Policy>,
        form: &ModelForm,
        dispatch: &Callback<ModelRunMessage>,
        on_form: &Callback<FormMessage>,
    ) -> [Html; 2] {
        let run = self.shown(setup, &policies);
        let is_other =
            |other: &&ModelRun| other.evaluation().setup.env == setup.env && run.is_none_or(|run| run.id != other.id);
        let others: Vec<Html> =
            self.runs.iter().rev().filter(is_other).map(|other| self.earlier_row(other, setup, dispatch)).collect();
        let bound = self.plan(setup.clone(), Vec::new()).map(|plan| plan.rollout_count() * plan.most_turns());
        let is_running = run.is_some_and(|run| run.is_running);
        let toggle = match is_running {
            true => Button::new("Stop").icon(icons::CLOSE).class("primary run").sends(dispatch, ModelRunMessage::Stop),
            false => (Button::new("Start").icon(icons::PLAY).class("primary run").enabled(bound.is_ok()))
                .sends(dispatch, ModelRunMessage::Start(setup.clone(), policies)),
        };
        let oninput = on_input(dispatch, Box::new(ModelRunMessage::SetEpisodes));
        let count =
            html! { <input id="model-episodes" inputmode="numeric" value={self.episodes_text.clone()} {oninput} /> };
        let cost = match bound {
            Ok(most) => html! {
                <p class="bound" data-testid="most-requests">
                    {"At most "}<b>{with_commas(most)}</b>{" requests, and retries. A lower step limit lowers that."}
                </p>
            },
            Err(error) => warning("", &error, Html::default()),
        };
        let bar = group(
            "div",
            "card-box status",
            [toggle, group("div", "number", [label("model-episodes".into(), "", "Episodes"), count]), cost],
        );
        let below = html! {
            <>
                <div class="whole" hidden={self.trouble.is_none()}>
                    {self.trouble.as_ref().map(|trouble| trouble.view("A problem with the model: "))}
                </div>
                {run.map(|run| self.run_view(run, setup, form, dispatch)).unwrap_or_default()}
                if !others.is_empty() {
                    <section class="card-box whole" data-testid="earlier-runs">{block("h2", "", "Earlier runs")}{for others}</section>
                }
                <section class="card-box whole">{block("h2", "", "Model")}{form.view(setup, on_form)}</section>
            </>
        };
        [bar, below]
    }

    fn run_view(&self, run: &ModelRun, setup: &Record, form: &ModelForm, dispatch: &Callback<ModelRunMessage>) -> Html {
        let (scores, env, on_command) = (&run.scores, setup.env, &commands_for(run, dispatch));
        let has_same_settings = form.settings(env).is_ok_and(|settings| settings == run.settings);
        let button = |name, icon, tip, is_enabled, command: RunCommand| {
            Button::new(name).icon(icon).tip(tip).enabled(is_enabled).sends(on_command, command)
        };
        let colour = |policy| series_style(env.policies.iter().take_while(|other| *other != policy).count());
        let colours: Vec<String> =
            [challenger_style()].into_iter().chain(run.evaluation().policies.iter().map(colour)).collect();
        let on_watch = on_command.reform(|(player, episode)| RunCommand::Watch { player, episode });
        html! {
            <>
                <div class="card-box status whole">
                    <div class="progress" data-testid="model-progress">
                        <span>{summary(run, setup)}</span>
                        <progress aria-label="Episodes played by the model" max={scores.plan.rollout_count().to_string()}
                            value={scores.episodes().to_string()} />
                    </div>
                    if !run.is_running && scores.episodes() < scores.plan.rollout_count() {
                        {button("Go on", icons::PLAY, "Play what is missing, if the settings are the same", has_same_settings, RunCommand::GoOn)}
                    }
                    {button("CSV", icons::DOWNLOAD, "Export the table", scores.episodes() > 0, RunCommand::ExportCsv)}
                    {button("Results", icons::DOWNLOAD, "Export the rollouts", !run.results.is_empty(), RunCommand::ExportResults)}
                    {self.discard_button(run, on_command)}
                </div>
                if scores.episodes() > 0 {
                    {table_and_verdicts(&run.report, &colours, &on_watch)}
                }
            </>
        }
    }

    fn earlier_row(&self, run: &ModelRun, setup: &Record, dispatch: &Callback<ModelRunMessage>) -> Html {
        let on_command = &commands_for(run, dispatch);
        let is_busy = self.runs.iter().any(|run| run.is_running);
        let show =
            Button::new("Show").icon(icons::EYE).enabled(!is_busy).sends(on_command, RunCommand::Show(setup.clone()));
        group(
            "div",
            "earlier-run",
            [block("span", "note", summary(run, setup)), show, self.discard_button(run, on_command)],
        )
    }

    fn discard_button(&self, run: &ModelRun, on_command: &Callback<RunCommand>) -> Html {
        let name = if self.doomed.as_ref() == Some(&run.id) { "Discard for good" } else { "Discard" };
        Button::new(name).icon(icons::CLOSE).enabled(!run.is_running).sends(on_command, RunCommand::Discard)
    }
}

fn commands_for(run: &ModelRun, dispatch: &Callback<ModelRunMessage>) -> Callback<RunCommand> {
    let id = run.id.clone();
    dispatch.reform(move |command| ModelRunMessage::With(id.clone(), command))
}

/// `setup` is the one in view.
fn summary(run: &ModelRun, setup: &Record) -> String {
    let (scores, own) = (&run.scores, &run.evaluation().setup);
    let [prompt, completion] = [run.usage.prompt_tokens, run.usage.completion_tokens].map(with_commas);
    let causes = if scores.errors() > 0 { format!(" ({})", scores.failures.in_words()) } else { String::new() };
    let caveat = run.caveat().map(|caveat| format!(" {caveat}")).unwrap_or_default();
    format!(
        "{} on {}, seed {}{}: {} of {}, {}{causes}. {}, {prompt} tokens in and {completion} out.{caveat}",
        excerpt(&run.settings.model),
        own.env.id(),
        own.seed,
        if own.options == setup.options { "" } else { ", with other options" },
        scores.episodes(),
        amount(&scores.plan.rollout_count().to_string(), "episode"),
        counted(scores.errors() as usize, "error"),
        counted(run.usage.turns as usize, "turn"),
    )
}
