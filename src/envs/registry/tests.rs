//! Registering a game, through the public API alone.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::testing::first_failure;
use crate::{Chance, Ending, Entry, Environment, Episode, Error, ErrorKind, NoOptions, Record, Registry, Transition};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct Bet {
    stake: f64,
}

/// A game of one step, which pays its stake divided by itself.
struct OneStep<Options, Action>(std::marker::PhantomData<fn(Options, Action)>);

impl<Options, Action> Environment for OneStep<Options, Action>
where
    Options: DeserializeOwned + JsonSchema + 'static,
    Action: Serialize + DeserializeOwned + JsonSchema + 'static,
{
    type Options = Options;
    type Action = Action;
    type Observation = Bet;
    type Game = ();

    fn new(_options: Options) -> Result<Self, Error> {
        Ok(Self(std::marker::PhantomData))
    }

    fn reset(&self, _seed: u64, _chance: &mut impl Chance) {}

    fn step(&self, _game: &mut (), action: &Action, _chance: &mut impl Chance) -> Result<Transition, Error> {
        let stake = serde_json::json!(action)["stake"].as_f64().filter(|stake| *stake >= 0.0);
        let stake = stake.ok_or_else(|| Error::new("a stake cannot be negative"))?;
        Ok(Transition { reward: stake * stake.recip(), ending: Some(Ending::Solved) })
    }

    fn observation(_episode: &Episode<Self>) -> Bet {
        Bet::default()
    }
}

type Betting = OneStep<NoOptions, Bet>;

fn refusal(entry: impl Into<Entry>) -> String {
    let error = Registry::built_in().with(entry).with(Entry::new::<Betting>("sound")).check().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidEntry);
    error.to_string()
}

#[test]
fn an_id_that_is_taken_or_cannot_stand_in_a_route_is_refused_by_name() {
    assert_eq!(refusal(Entry::new::<Betting>("catch")), "\"catch\" cannot be registered: its id is already registered");
    for id in ["", "Nim", "my-game", "a/b"] {
        assert!(
            refusal(Entry::new::<Betting>(id)).starts_with(&format!("\"{id}\" cannot be registered: an id has only"))
        );
    }
}

#[test]
fn a_schema_that_cannot_be_used_is_refused_by_name() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    enum Bare {
        Left,
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Tree {
        branches: Vec<Tree>,
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Empty {}
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Seeded {
        seed: u32,
    }
    for (entry, cause) in [
        (Entry::from(Entry::new::<OneStep<NoOptions, Bare>>("odd")), "its action must be a struct with named fields"),
        (Entry::new::<OneStep<(), Bet>>("odd").into(), "its options must be a struct with named fields"),
        (Entry::new::<OneStep<NoOptions, Tree>>("odd").into(), "its action has a type that contains itself"),
        (Entry::new::<OneStep<NoOptions, Empty>>("odd").into(), "its action must have at least one field"),
        (Entry::new::<OneStep<Seeded, Bet>>("odd").into(), "an option cannot be called \"seed\""),
    ] {
        let message = refusal(entry);
        assert!(message.starts_with(&format!("\"odd\" cannot be registered: {cause}")), "{message}");
    }
}

#[test]
fn a_policy_or_a_preset_that_cannot_be_used_is_refused_by_name() {
    let betting = || Entry::new::<Betting>("betting");
    let twice = betting().policy("bold", |_, _| Bet::default()).policy("bold", |_, _| Bet::default());
    assert!(refusal(twice).ends_with("it has two policies called \"bold\""));
    assert!(
        refusal(betting().preset("High", r#"{"limit":9}"#)).contains("the preset \"High\": unknown option \"limit\"")
    );
}

#[test]
fn an_evaluation_refuses_a_return_that_is_not_a_number_and_a_random_policy_with_nothing_to_pick() {
    let registry = Registry::new().with(Entry::new::<Betting>("betting").policy("timid", |_, _| Bet::default()));
    let setup = Record::from_json_in(&registry, r#"{"env":"betting","seed":0,"actions":[]}"#).unwrap();

    assert_eq!(first_failure(&setup, "timid"), "its return is not a finite number");
    assert!(first_failure(&setup, "random").ends_with("lists no legal action to choose from"));
}

#[test]
fn errors_have_a_kind_to_match_on() {
    let registry = Registry::built_in().with(Entry::new::<Betting>("betting"));
    let record = |options: &str, actions: &str| {
        format!(r#"{{"env":"betting","seed":0,"options":{options},"actions":{actions}}}"#)
    };
    for (json, kind) in [
        (record("{}", "[]").replace("betting", "chess"), ErrorKind::UnknownEnvironment),
        (record(r#"{"limit":9}"#, "[]"), ErrorKind::InvalidOptions),
        (record("{}", r#"[{"stake":"all"}]"#), ErrorKind::InvalidAction),
        (record("{}", r#"[{"stake":-1}]"#), ErrorKind::InvalidAction),
        (record("{}", r#"[{"stake":1},{"stake":1}]"#), ErrorKind::EpisodeOver),
        (record("{}", "7"), ErrorKind::Malformed),
        ("{".into(), ErrorKind::Malformed),
        (r#"{"format":2}"#.into(), ErrorKind::UnknownFormat),
        (record("{}", &format!("[{}0]", "0,".repeat(100_000))), ErrorKind::TooLarge),
    ] {
        let error = Record::from_json_in(&registry, &json).and_then(|record| record.replay()).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
    }
    assert_eq!(Record::from_link("#/catch?seed=x").unwrap_err().kind(), ErrorKind::Malformed);
}
