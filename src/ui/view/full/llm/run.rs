use yew::prelude::*;

use crate::engine::{counted, excerpt, with_commas};
use crate::json::Policy;
use crate::record::Record;
use crate::ui::state::full::llm::{FormMessage, ModelForm, ModelRun, ModelRunMessage, ModelRunner};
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
        let run = self.run.as_ref().filter(|run| run.evaluation().setup.env == setup.env);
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
                {run.map(|run| run.view(form, dispatch))}
                <section class="card-box whole">{block("h2", "", "Model")}{form.view(setup, on_form)}</section>
            </>
        };
        [bar, below]
    }
}

impl ModelRun {
    fn view(&self, form: &ModelForm, dispatch: &Callback<ModelRunMessage>) -> Html {
        let (scores, env) = (&self.scores, self.evaluation().setup.env);
        let has_same_settings = form.settings(env).is_ok_and(|settings| settings == self.client.settings);
        let [prompt, completion] = scores.tokens.map(with_commas);
        let text = format!(
            "{} on {}, seed {}: {} of {} episodes, {}. {}, {prompt} tokens in and {completion} out.",
            excerpt(&self.client.settings.model),
            env.id(),
            self.evaluation().setup.seed,
            scores.episodes(),
            scores.plan.rollout_count(),
            counted(scores.errors as usize, "error"),
            counted(self.turns as usize, "turn"),
        );
        let button = |name, icon, tip, is_enabled, message| {
            Button::new(name).icon(icon).tip(tip).enabled(is_enabled).sends(dispatch, message)
        };
        let colour = |policy| series_style(env.policies.iter().take_while(|other| *other != policy).count());
        let colours: Vec<String> =
            [challenger_style()].into_iter().chain(self.evaluation().policies.iter().map(colour)).collect();
        let on_watch = dispatch.reform(|(player, episode)| ModelRunMessage::Watch { player, episode });
        html! {
            <>
                <div class="card-box status whole">
                    <div class="progress" data-testid="model-progress">
                        <span>{text}</span>
                        <progress aria-label="Episodes played by the model" max={scores.plan.rollout_count().to_string()}
                            value={scores.episodes().to_string()} />
                    </div>
                    if !self.is_running && scores.episodes() < scores.plan.rollout_count() {
                        {button("Go on", icons::PLAY, "Play what is missing, if the settings are the same", has_same_settings, ModelRunMessage::GoOn)}
                    }
                    {button("CSV", icons::DOWNLOAD, "Export the table", scores.episodes() > 0, ModelRunMessage::ExportCsv)}
                    {button("Results", icons::DOWNLOAD, "Export the rollouts", !self.results.is_empty(), ModelRunMessage::ExportResults)}
                </div>
                if scores.episodes() > 0 {
                    {table_and_verdicts(&self.report, &colours, &on_watch)}
                }
            </>
        }
    }
}
