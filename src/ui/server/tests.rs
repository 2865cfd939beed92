//! Someone's own server in the page. A built-in game stands in for it.

use serde_json::{Value, json};

use super::shape::{Shape, shape_of};
use super::{Server, ServerMessage};
use crate::backend::remote::testing::StandIn;
use crate::record::View;
use crate::ui::check::CheckMessage;
use crate::ui::compare::CompareMessage;
use crate::ui::play::{PlayMessage, PlayerChoice};
use crate::ui::shell::{Command, Effect, Host, Message, Modes, State};
use crate::ui::tests::{PAGE_URL, Page, host};

const LINK: &str = "#/remote?url=localhost:8000&seed=5";

fn page_at(server: &StandIn, link: &str) -> Page {
    let mut page = Page::open(link);
    page.server = Some(server.clone());
    page
}

fn connected(server: &StandIn, more: &str) -> Page {
    let mut page = page_at(server, &format!("{LINK}{more}"));
    page.send(ServerMessage::Connect);
    page
}

fn walk(page: &mut Page, directions: &str) {
    for name in directions.split(' ') {
        page.send(PlayMessage::Act(json!({"action": name}).to_string()));
    }
}

fn result(page: &Page) -> Value {
    page.play().timeline.now().result()
}

#[test]
fn a_link_sends_nothing_until_connect_and_then_plays_as_the_game_does() {
    let server = StandIn::new("grid_world");
    let more = r#"&options={"slip":0.5}&actions={"action":"DOWN"},{"action":"RIGHT"}"#;
    let mut page = page_at(&server, &format!("{LINK}{more}"));
    assert!(page.state.play.is_none() && server.habits.requests.get() == 0);
    page.send(ServerMessage::Connect);
    assert_eq!(result(&page), result(&Page::open("#/grid_world?seed=5&slip=0.5&actions=DOWN,RIGHT")));

    let sent = server.habits.requests.get();
    page.visit(&format!(r#"{LINK}&actions={{"action":"UP"}}"#));
    assert!(page.state.play_in_view().is_none() && server.habits.requests.get() == sent);
}

#[test]
fn an_address_typed_in_the_small_build_is_connected_to_by_the_full_one() {
    let mut small = Page::open_with(host(true), Modes::default(), "");
    small.send(Message::OpenServer(" localhost:8000 ".into())).send(Message::FullBuildLoaded(Ok(())));
    let Some(Effect::HandOver(handover)) = small.unhandled.pop() else { panic!("it did not hand over") };
    let (state, effects) = State::take_over(host(false), Modes::default(), *handover);
    let mut page = Page::of((state, Vec::new()), small.history);
    page.server = Some(StandIn::new("catch"));
    page.held = effects
        .into_iter()
        .filter_map(|effect| if let Effect::Feature(effect) = effect { Some(effect) } else { None })
        .collect();
    assert_eq!(page.release().play().timeline.now().legal_actions().len(), 3);
}

#[test]
fn a_branch_is_replayed_from_the_seed_and_back_returns_to_the_other() {
    let mut page = connected(&StandIn::new("grid_world"), "");
    walk(&mut page, "DOWN DOWN RIGHT");
    page.send(PlayMessage::Seek(1));
    walk(&mut page, "DOWN");
    assert_eq!((page.actions().as_str(), page.progress().step_count), ("DOWN DOWN RIGHT", 2));
    walk(&mut page, "UP");
    assert_eq!(result(&page), result(&Page::open("#/grid_world?seed=5&actions=DOWN,DOWN,UP")));
    assert_eq!(page.back().actions(), "DOWN DOWN RIGHT");
}

#[test]
fn clicks_made_while_the_server_works_are_played_in_order() {
    let mut page = connected(&StandIn::new("grid_world"), "");
    page.is_holding = true;
    walk(&mut page, "DOWN RIGHT DOWN");
    assert_eq!(page.actions(), "");
    assert_eq!(page.release().actions(), "DOWN RIGHT DOWN");
}

#[test]
fn a_server_that_ignores_the_seed_refuses_a_branch_and_its_episode_goes_on() {
    let server = StandIn::new("2048");
    server.habits.ignores_seed.set(true);
    server.habits.has_one_session.set(true);
    let mut page = connected(&server, "");
    assert!(page.state.features.server.has_one_session);
    page.pick_policy("random")
        .send(PlayMessage::TogglePlayback)
        .wait(2)
        .send(PlayMessage::Seek(0))
        .send(PlayMessage::TakeOver);
    assert!(page.notice().contains("does not replay from a seed"), "{}", page.notice());
    assert_eq!(page.play().timeline.step_count(), 3);
    page.send(PlayMessage::Seek(3)).send(PlayMessage::StepForward);
    let before = result(&page);
    assert_eq!(page.progress().step_count, 4);

    let reloaded = page.reloaded();
    assert!(result(&reloaded) == before && reloaded.state.features.server.connection.is_none());
}

#[test]
fn a_lost_server_leaves_the_episode_which_can_be_saved_and_goes_on_after_connect() {
    let server = StandIn::new("grid_world");
    let mut page = connected(&server, "");
    walk(&mut page, "DOWN");
    server.habits.lost_after.set(Some(0));
    walk(&mut page, "DOWN");
    assert!(page.notice().starts_with("The server was lost: the connection was lost"));
    assert_eq!((page.actions().as_str(), page.progress().total_reward), ("DOWN", -0.1));

    let (name, text) = page.send(Message::Download).downloads.remove(0);
    let mut offline = Page::open("");
    assert_eq!((name.as_str(), result(offline.open_file(&name, text))), ("localhost_8000-5.json", result(&page)));
    walk(&mut offline, "DOWN");
    assert!(offline.notice().contains("press Connect"));

    server.habits.lost_after.set(None);
    walk(page.send(ServerMessage::Connect), "RIGHT");
    assert_eq!(page.actions(), "DOWN RIGHT");
}

#[test]
fn leaving_frees_the_session_and_a_full_server_is_named() {
    let server = StandIn::new("catch");
    server.habits.has_one_session.set(true);
    let mut first = connected(&server, "");
    let trouble = connected(&server, "").state.features.server.trouble.unwrap();
    assert!(trouble.to_string().starts_with("the server is full"));
    first.visit("#/");
    assert_eq!(server.habits.open_sockets.get(), 0);
}

#[test]
fn a_plain_address_is_refused_by_an_https_page_unless_it_is_relayed() {
    let link = "#/remote?url=ws://192.0.2.7:8000";
    let refused = Page::open(link).send(ServerMessage::Connect).state.features.server.trouble.clone();
    assert!(refused.unwrap().to_string().contains("mixed content"));
    let relaying = Host { server_url: Some(PAGE_URL.into()), offers: "http://192.0.2.7:8000".into(), ..host(false) };
    let mut page = Page::open_with(relaying, Modes::default(), link);
    page.server = Some(StandIn::new("catch"));
    assert_eq!(page.send(ServerMessage::Connect).play().timeline.env().id(), "http://192.0.2.7:8000");
}

#[test]
fn the_form_sends_typed_values_and_keeps_what_was_refused() {
    let mut page = connected(&StandIn::new("word_game"), r#"&options={"word":"cat"}"#);
    let submit = |page: &mut Page, text: &str| {
        page.send(ServerMessage::Type("guess".into(), text.into())).send(ServerMessage::SubmitAction);
        page.state.features.server.form.fields(page.play().timeline.env()).remove(0).text
    };
    assert_eq!(submit(&mut page, "two"), "two");
    assert!(page.notice().starts_with("The action was refused"));
    assert_eq!((submit(&mut page, "a"), page.notice()), (String::new(), String::new()));
    assert_eq!(result(&page)["observation"]["masked_word"], "_a_");
}

#[test]
fn code_and_a_model_play_on_the_server_and_each_move_is_sent_once() {
    let mut page = connected(&StandIn::new("grid_world"), "");

    page.write_code("DOWN").send(PlayMessage::SetPlayer(PlayerChoice::Code)).send(PlayMessage::StepForward);
    page.name_model(r#"{"action": "RIGHT"}"#)
        .send(PlayMessage::SetPlayer(PlayerChoice::Model))
        .send(PlayMessage::StepForward);
    assert_eq!(result(&page), result(&Page::open("#/grid_world?seed=5&actions=DOWN,RIGHT")));
    assert_eq!(page.play().timeline.now().own_state()["step_count"], 2);
}

#[test]
fn compare_waits_for_run_and_scores_random_code_and_a_model_in_one_session() {
    let server = StandIn::new("grid_world");
    server.habits.has_one_session.set(true);
    let mut page = connected(&server, r#"&options={"size":2,"max_steps":4}"#);
    let sent = server.habits.requests.get();
    page.send(Message::Switch(View::Compare)).send(CompareMessage::ToggleCode).write_code("UP");
    assert_eq!(server.habits.requests.get(), sent);
    let report = page.send(CompareMessage::Run).run().report.clone();
    assert_eq!((report.episodes(), report.policies[1].mean_return), (100, -0.4));
    assert_eq!(report.policies[0].success_rate, None);
    page.send(CompareMessage::Watch { player: "random".into(), episode: report.policies[0].best_episode });
    assert_eq!(page.progress().total_reward, report.policies[0].max_return);

    page.send(Message::Switch(View::Compare)).send(CompareMessage::ToggleModel).name_model(r#"{"action": "DOWN"}"#);
    let players = |page: &mut Page| {
        let policies = &page.send(CompareMessage::Run).run().report.policies;
        policies.iter().map(|own| format!("{} {}", own.policy, own.episodes)).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(players(&mut page), "stand-in 5, random 5, your_code 5");
    assert_eq!(players(page.send(CompareMessage::Toggle("random".into()))), "stand-in 5, your_code 5");
}

#[test]
fn reset_options_that_were_typed_before_model_was_ticked_are_played() {
    let mut page = connected(&StandIn::new("grid_world"), "");
    page.send(Message::Switch(View::Compare)).send(ServerMessage::TypeOptions(r#"{"max_steps": 3}"#.into()));
    page.send(CompareMessage::ToggleModel).name_model(r#"{"action": "UP"}"#).send(CompareMessage::Run);
    assert_eq!(page.run().report.policies[0].mean_return, -0.3);
    assert_eq!(crate::lab::eval::conditions(&page.run().plan.setup), "seed 0, max_steps 3");
}

#[test]
fn check_waits_for_run_and_its_finding_opens_in_play() {
    let server = StandIn::new("blackjack");
    server.habits.ignores_seed.set(true);
    let mut page = page_at(&server, "#/remote/check?url=localhost:8000");
    page.send(ServerMessage::Connect);
    assert!(server.habits.requests.get() < 30);
    let report = page.send(CheckMessage::Run).state.features.check.outcome.clone().unwrap().unwrap();
    let [(check, finding)] = report.findings().collect::<Vec<_>>()[..] else { panic!("{}", report.to_json("")) };
    assert_eq!(check.advice().id, "seed");
    assert_eq!(*page.send(Command::show(&finding.record)).play().timeline.record(), finding.record);
}

#[test]
fn a_value_s_shape_is_told_from_the_value_and_no_address_is_a_picture() {
    let shape =
        |name, value: Value| shape_of(name, &value, &json!({"screen_shape": [8, 8, 3], "huge_shape": [u64::MAX, 2]}));
    let texts = |row: [&str; 2]| row.map(String::from).to_vec();
    assert_eq!(shape("a", json!([[0, 1.0], ["X", null]])), Shape::Grid(vec![texts(["0", "1"]), texts(["X", ""])]));
    assert_eq!(
        shape("a", json!([{"role": "user", "content": "hi"}])),
        Shape::Conversation(vec![("user".into(), "hi".into())])
    );
    assert_eq!(shape("a", json!("#.\n.#")), Shape::Lines("#.\n.#".into()));
    assert!(
        matches!(shape("screen", vec![9; 192].into()), Shape::Pictures(all) if all[0].starts_with("data:image/bmp;base64,Qk"))
    );
    let svg = format!("data:image/svg+xml;base64,{}", "PHN2".repeat(20));
    for value in [json!("https://example.org/a.png"), json!(svg), json!([[1], [2, 3]]), json!([[], []]), json!([1, 2])]
    {
        assert_eq!(shape("huge", value.clone()), Shape::Plain, "{value}");
    }
}

#[test]
fn a_server_that_restarts_as_another_is_noticed_and_its_report_is_out_of_date() {
    let server = StandIn::new("catch");
    let mut page = page_at(&server, "#/remote/check?url=localhost:8000");
    let is_stale = |page: &Page| {
        page.state.features.check.is_out_of_date(&page.state.link().unwrap().record, &page.state.features)
    };
    page.send(ServerMessage::Connect).send(CheckMessage::Run).tick();
    let sent = server.habits.requests.get();
    assert!(
        page.tick().state.features.server.connection.is_some()
            && !is_stale(&page)
            && server.habits.requests.get() == sent
    );

    server.habits.successor.set(Some("word_game"));
    let Server { connection, trouble, .. } = &page.tick().state.features.server;
    assert!(connection.is_none() && trouble.as_ref().unwrap().to_string().contains("other schemas"));
    page.server = Some(StandIn::new("word_game"));
    assert!(is_stale(page.send(ServerMessage::Connect)));
    assert!(page.state.link().unwrap().record.env.schemas().action["properties"]["guess"].is_object());
}

#[test]
fn an_episode_is_out_of_date_once_its_server_has_come_back_as_another() {
    let mut page = connected(&StandIn::new("grid_world"), "");
    let is_stale = |page: &Page| page.state.features.server.has_changed_under(page.play());
    assert!(!is_stale(page.send(ServerMessage::Disconnect).send(ServerMessage::Connect)));
    page.server = Some(StandIn::new("catch"));
    assert!(is_stale(page.send(ServerMessage::Disconnect).send(ServerMessage::Connect)));
    assert!(!is_stale(page.send(PlayMessage::Reset)));
}
