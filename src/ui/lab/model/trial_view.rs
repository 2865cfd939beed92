use yew::prelude::*;

use super::ModelForm;
use super::trial::{ModelTrial, Run, TrialMessage};
use crate::engine::{counted, excerpt};
use crate::lab::compare::Entrant;
use crate::lab::with_commas;
use crate::record::Record;
use crate::ui::lab::chart::series_style;
use crate::ui::lab::compare::{guest_style, table_and_verdicts};
use crate::ui::lab::controls::warning;
use crate::ui::widgets::{Button, block, group, icons, label, on_input};

impl ModelTrial {
    /// The bar that starts it, and what goes below.
    pub fn view(&self, setup: &Record, policies: Vec<Entrant>, form: &ModelForm) -> [Html; 2] {
        let run = self.run.as_ref().filter(|run| run.setup.env == setup.env);
        let bound = self.plan(setup, "", Vec::new()).map(|trial| trial.rollout_count() * trial.most_turns);
        let is_running = run.is_some_and(Run::is_running);
        let toggle = match is_running {
            true => {
                Button::new("Stop").icon(icons::CLOSE).class("primary run").sends(&self.dispatch, TrialMessage::Stop)
            }
            false => (Button::new("Start").icon(icons::PLAY).class("primary run").enabled(bound.is_ok()))
                .sends(&self.dispatch, TrialMessage::Start(setup.clone(), policies)),
        };
        let oninput = on_input(&self.dispatch, Box::new(TrialMessage::SetEpisodes));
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
                {run.map(|run| self.run_view(run, form))}
                <section class="card-box whole">{block("h2", "", "Model")}{form.view(setup)}</section>
            </>
        };
        [bar, below]
    }

    fn run_view(&self, run: &Run, form: &ModelForm) -> Html {
        let (trial, env) = (&run.trial, run.setup.env);
        let has_same_settings = form.settings(env).is_ok_and(|settings| settings == *run.settings());
        let [prompt, completion] = trial.tokens.map(with_commas);
        let text = format!(
            "{} on {}, seed {}: {} of {} episodes, {}. {}, {prompt} tokens in and {completion} out.",
            excerpt(&run.settings().model),
            env.id(),
            run.setup.seed,
            trial.episodes(),
            trial.rollout_count(),
            counted(trial.errors as usize, "error"),
            counted(run.turns as usize, "turn"),
        );
        let button = |name, icon, tip, is_enabled, message| {
            Button::new(name).icon(icon).tip(tip).enabled(is_enabled).sends(&self.dispatch, message)
        };
        let colour = |player| series_style(env.players(None).iter().take_while(|other| *other != player).count());
        let colours: Vec<String> = [guest_style()].into_iter().chain(run.players().map(colour)).collect();
        let on_watch = self.dispatch.reform(|(entrant, episode)| TrialMessage::Watch { entrant, episode });
        html! {
            <>
                <div class="card-box status whole">
                    <div class="progress" data-testid="model-progress">
                        <span>{text}</span>
                        <progress aria-label="Episodes played by the model" max={trial.rollout_count().to_string()}
                            value={trial.episodes().to_string()} />
                    </div>
                    if !run.is_running() && trial.episodes() < trial.rollout_count() {
                        {button("Go on", icons::PLAY, "Play what is missing, if the settings are the same", has_same_settings, TrialMessage::GoOn)}
                    }
                    {button("CSV", icons::DOWNLOAD, "Export the table", trial.episodes() > 0, TrialMessage::ExportCsv)}
                    {button("Results", icons::DOWNLOAD, "Export the rollouts", !run.results.is_empty(), TrialMessage::ExportResults)}
                </div>
                if trial.episodes() > 0 {
                    {table_and_verdicts(&run.report, &colours, &on_watch)}
                }
            </>
        }
    }
}
