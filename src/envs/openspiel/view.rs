//! A game's picture beside its `info_state`. Pointing at an entry lights up what it stands for.

use yew::prelude::*;

use super::{Action, OpenSpiel, Spiel};
use crate::engine::Episode;
use crate::engine::json::Options;
use crate::engine::view::shapes::{self, Point};
use crate::engine::view::{Scene, View};

/// The most entries of `info_state` to draw. Any others are only counted.
const MOST_ENTRIES: usize = 600;
/// On a phone, more entries than this cannot be read beside the picture, so the two take turns.
const MOST_ENTRIES_BESIDE: usize = 100;
const ENTRY_SIZE: i32 = 100;

pub trait SpielView: Spiel {
    const STYLE: &'static str;
    const HINT: &'static str;
    /// For each action: its key, as in `KeyboardEvent.key`, and the direction of its arrow, if it has one.
    const CONTROLS: &'static [(&'static str, Option<i32>)];

    /// `lit` is the entry of `info_state` that is pointed at.
    fn picture(scene: &Scene<OpenSpiel<Self>>, lit: Option<usize>) -> Html;
    fn sections(&self) -> Vec<Section>;
    /// What an entry of `info_state` means, or would mean if it were 1.
    fn meaning(&self, entry: usize) -> String;
}

/// Consecutive entries that are drawn as one grid.
pub struct Section {
    pub title: &'static str,
    pub entries: usize,
    pub columns: usize,
}

impl<G: SpielView> View for OpenSpiel<G> {
    const STYLE: &'static str = G::STYLE;
    const HINT: &'static str = G::HINT;

    fn board(scene: &Scene<Self>) -> Html {
        if scene.is_card() {
            return G::picture(scene, None);
        }
        let (rules, game) = (scene.episode.rules(), scene.episode.game());
        let entries = rules.spiel.info_state(&game.position, rules.seat);
        let lit = scene.dial().filter(|&entry| entry < entries.len());
        let meaning = lit.map(|entry| (entry, rules.spiel.meaning(entry)));
        beside_tensor(G::picture(scene, lit), &entries, &rules.spiel.sections(), meaning)
    }

    fn controls(scene: &Scene<Self>) -> Html {
        let legal = scene.episode.rules().spiel.legal(&scene.episode.game().position);
        let button = |id: u8| {
            let (name, (_, degrees)) = (G::ACTIONS[usize::from(id)], G::CONTROLS[usize::from(id)]);
            let note =
                scene.planned::<(u8, String)>().iter().find(|(rated, _)| *rated == id).map(|(_, note)| note.as_str());
            let (label, content) = button_face(id, name, degrees, note);
            scene.button(&id.into(), if legal.contains(id) { "" } else { "unlisted" }, label, content)
        };
        (0..G::ACTIONS.len() as u8).map(button).collect()
    }

    fn describe(episode: &Episode<Self>) -> String {
        let names = episode.legal_actions().into_iter().map(|action| G::ACTIONS[action.action_id as usize]);
        format!(
            "Legal: {}.",
            Some(names.collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty()).unwrap_or("none".into())
        )
    }

    fn action_word(short_name: &str) -> Option<&'static str> {
        G::ACTIONS.get(short_name.parse::<usize>().ok()?).copied()
    }

    fn takes_option(name: &str, _options: &Options) -> bool {
        let usual = || G::new(&G::PARAMETERS.iter().map(|parameter| parameter.default).collect::<Vec<_>>());
        match name {
            "game_params" => !G::PARAMETERS.is_empty(),
            "agent_player" | "opponent_policy" => usual().is_ok_and(|game| game.players() > 1),
            "script" => usual().is_ok_and(|game| game.players() > 1 || game.draws().ids > 0),
            _ => true,
        }
    }

    /// An action answers to its own key, and to the digit of its id.
    fn action_for_key(key: &str) -> Option<Action> {
        let is_for = |(id, (own, _)): &(usize, &(&str, _))| own.eq_ignore_ascii_case(key) || key.parse() == Ok(*id);
        G::CONTROLS.iter().enumerate().find(is_for).map(|(id, _)| (id as u8).into())
    }
}

fn button_face(id: u8, name: &'static str, degrees: Option<i32>, note: Option<&str>) -> (String, Html) {
    let label = format!("{id} {name}{}", note.map(|note| format!(" {note}")).unwrap_or_default());
    let content = html! {
        <>
            <kbd class="id">{id.to_string()}</kbd>{" "}{degrees.map(shapes::arrow)}<span>{name}</span>{" "}<small>
            {note.unwrap_or_default().to_owned()}</small>
        </>
    };
    (label, content)
}

fn beside_tensor(picture: Html, entries: &[f64], sections: &[Section], meaning: Option<(usize, String)>) -> Html {
    let (lit, shown) = (meaning.as_ref().map(|(entry, _)| *entry), entries.len().min(MOST_ENTRIES));
    let reading = match meaning {
        Some((entry, meaning)) => format!("[{entry}] = {}: {meaning}", entries[entry]),
        None if shown < entries.len() => format!("The first {shown} of {} entries. Point at one.", entries.len()),
        None => format!("{} entries. Point at one.", entries.len()),
    };
    html! {
        <div class={if entries.len() > MOST_ENTRIES_BESIDE { "spiel by-turns" } else { "spiel" }}>
            <div class="spiel-picture">{picture}</div>
            <div class="tensor" data-testid="info-state">
                <code>{"info_state"}</code>
                <div>{tensor(&entries[..shown], sections, lit)}</div>
                <p class="note" aria-hidden="true">{&reading}</p>
                <input class="unseen" type="range" aria-label="Entry of info_state" aria-valuetext={reading.clone()}
                    data-dial=""
                    max={(entries.len() - 1).to_string()} value={lit.unwrap_or(0).to_string()} />
            </div>
            <label class="board-toggle"><input type="checkbox" />{"Show info_state"}</label>
        </div>
    }
}

fn tensor(entries: &[f64], sections: &[Section], lit: Option<usize>) -> Html {
    let width = ENTRY_SIZE * sections.iter().map(|section| section.columns).max().unwrap_or(1) as i32;
    let title_height = (width / 11).max(75);
    let (mut places, mut titles, mut top): (Vec<Point>, Vec<Html>, i32) = (Vec::new(), Vec::new(), 0);
    for &Section { title, entries: count, columns } in sections {
        if !title.is_empty() {
            titles.push(shapes::label((0, top + title_height * 3 / 4), title.into()));
            top += title_height;
        }
        let count = count.min(entries.len() - places.len());
        places.extend(
            (0..count)
                .map(|entry| (ENTRY_SIZE * (entry % columns) as i32, top + ENTRY_SIZE * (entry / columns) as i32)),
        );
        top += ENTRY_SIZE * count.div_ceil(columns) as i32;
    }

    let square = "m5 5h90v90h-90z";
    let squares = places.iter().zip(entries).enumerate().map(|(entry, ((x, y), &value))| {
        html! {
            <path class={if value == 0.0 { "cell" } else { "on" }} d={format!("M{x} {y}{square}")}
                data-dial={entry.to_string()} />
        }
    });
    let is_numbered = |value: f64| value != 0.0 || entries.len() <= 60;
    let numbers = places.iter().zip(entries).filter(|(_, value)| is_numbered(**value)).map(|(&(x, y), &value)| {
        let text = value.to_string();
        let class = if value == 0.0 { "off" } else { ["", "", "", "long", "longer"][text.len().min(4)] };
        html! { <g {class}>{shapes::label((x + 50, y + 50), text)}</g> }
    });
    let layers = vec![
        html! { <g class="titles" font-size={(title_height * 7 / 10).to_string()}>{titles}</g> },
        squares.collect(),
        html! { <g class="labels digits">{for numbers}</g> },
        shapes::repeated("lit", square, lit.and_then(|entry| places.get(entry).copied()).as_slice()),
    ];
    shapes::canvas((0, 0), (width, top), layers)
}
