use proptest::prelude::*;
use serde_json::{Value, json};

use crate::engine::json::{Options, Schemas};
use crate::envs::registry::Handle;
use crate::envs::registry::briefing::Mistake;
use crate::lab::llm::Reply;
use crate::lab::llm::moves::read_reply;
use crate::lab::llm::testing::chat;
use crate::record::Record;
use crate::testing::{seeded, setup};

/// The short name of the move that is read, or "" if the reply is unreadable.
fn read_until(id: &str, text: &str, finish_reason: &str) -> String {
    let mut rollout = chat(setup(id, 1, "{}"));
    let body = json!({"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]});
    rollout.take(Reply::read(&body).unwrap()).expect("the conversation is not over");
    let turn = &rollout.dialogue.conversation.turns[0];
    let action = turn.action.as_ref().filter(|_| turn.mistake != Some(Mistake::Unreadable));
    action.map(|action| rollout.record.env.short_name(action)).unwrap_or_default()
}

#[track_caller]
fn assert_read(id: &str, expected: &str, texts: &[&str]) {
    let misread: Vec<_> =
        texts.iter().map(|text| (text, read_until(id, text, "stop"))).filter(|(_, read)| read != expected).collect();
    assert!(misread.is_empty(), "expected {expected:?}: {misread:#?}");
}

const DOWN_IN_EACH_NOTATION: &[&str] = &[
    "DOWN",
    "down.",
    "**Move:** `DOWN`.",
    "Action = down",
    "```json\n{\"action\": \"DOWN\"}\n```",
    "{'action': 'DOWN', 'sure': True}",
    "{action: \"DOWN\",}",
    r#"{"move": "down", "previous": {"action": "UP"}}"#,
    r#"{"action": "move", "action_input": {"action": "DOWN"}}"#,
    r#"{"function": {"name": "move", "arguments": "{\"action\": \"DOWN\"}"}}"#,
    r#"move(action="DOWN")"#,
    "functions.move('DOWN')",
    "[DOWN]",
    "<answer>\ndown\n</answer>",
    r#"<answer>{"action": "DOWN"}</answer>"#,
    r"$\boxed{\text{DOWN}}$",
    "\\[\n\\boxed{DOWN}\n\\]",
    "<|begin_of_box|>DOWN<|end_of_box|>",
    r#"<tool_call>{"name": "move", "arguments": {"action": "DOWN"}}</tool_call>"#,
    "<function=move>\n<parameter=action>\nDOWN\n</parameter>\n</function>",
    "<tool_call>move<arg_key>action</arg_key><arg_value>DOWN</arg_value></tool_call>",
    r#"<function=move>{"action": "DOWN"}</function>"#,
    r#"[TOOL_CALLS]move[ARGS]{"action": "DOWN"}"#,
    r#"[TOOL_CALLS][{"name": "move", "arguments": {"action": "DOWN"}}]"#,
];

#[test]
fn every_notation_is_read() {
    assert_read("grid_world", "DOWN", DOWN_IN_EACH_NOTATION);
    assert_read("gpt_world", "DR", &["dr", "I will go DR now.", "The key is below.\n**Move:** `DR`.", "down right"]);
    assert_read("word_game", "é", &["My guess is \"É\"!", "Guess: é", "I try É next.", "[é]", "{'guess': 'é'}"]);
    assert_read(
        "catch",
        "2",
        &[
            "Right",
            "action_id = 2",
            r#"{"action_id": "right"}"#,
            "<tool_call>move_paddle\n<arg_key>action_id</arg_key>\n<arg_value>2</arg_value>\n</tool_call>",
        ],
    );
    assert_read(
        "wordle",
        "[crane]",
        &[
            "[crane]",
            "Not [slate], but [crane].",
            "I guessed [slate] before.\nMy next guess is [crane]",
            r#"{"message": "[crane]"}"#,
            r#"{"guess": "[crane]"}"#,
        ],
    );
    assert_read("echo", "echo_with_length:hi", &[r#"{"name":"echo_with_length","parameters":{"message":"hi"}}"#]);
    assert_read(
        "silent_failure",
        "flag-75",
        &[
            r#"Wrong. {"flag": true, "confidence": 0.75, "why": "{"}"#,
            "The answer is not right, and it might be made up:\n{'flag': True, 'confidence': 0.75}",
            "{\"flag\": true, \"confidence\": 0.75}\nThis is wrong because the date is off.",
            "judge(flag=True, confidence=0.75)",
            "<function=judge>\n<parameter=flag>\nTrue\n</parameter>\n<parameter=confidence>\n0.75\n</parameter>\n</function>",
        ],
    );
    assert_read("blackjack", "1", &["I'll stand.", "Don't hit. Stand.", "hit_or_stand: 1", "I choose 1."]);
    assert_read("silent_failure", "pass", &["Pass"]);
}

#[test]
fn a_clear_choice_is_read_among_other_moves() {
    assert_read(
        "grid_world",
        "DOWN",
        &[
            r#"Not {"action":"UP"} but {"action":"DOWN"}"#,
            r#"move(action="UP") is wrong, so move('DOWN')"#,
            "I must not go UP, so DOWN",
            "DOWN, not UP.",
            "I go DOWN instead of UP.",
            "Instead of UP, I will go DOWN.",
            "Not UP. DOWN.",
            "I can't go up\nDOWN",
            "UP is a wall. I'll go DOWN to avoid the wall.",
            "Since up is not possible I will go DOWN",
            "The goal is DOWN and to the RIGHT.\nI'll go DOWN.",
            "The goal is DOWN and RIGHT. I'll go DOWN first.",
            "Move: UP\nWait, that is a wall.\nMove: DOWN",
            "Move: DOWN\nAfter that I'll go RIGHT.",
            "Move: DOWN (towards the goal)",
            "DOWN\n\nThis takes me closer, and does not hit a wall.",
            "Previous move: UP\nNext move: DOWN",
            "Last time I sent:\n```json\n{\"action\": \"UP\"}\n```\nThis time:\n```json\n{\"action\": \"DOWN\"}\n```",
            "{\"action\": \"UP\"}\nLooking again, the map has nothing above me.\n{\"action\": \"DOWN\"}",
            "Based on the previous feedback, my move is:\n{\"action\": \"DOWN\"}",
            "The cell above is not open:\n{\"action\": \"DOWN\"}",
            "The form is {\"action\": \"...\"}.\nDOWN",
            "Options:\n- UP: wall\n- DOWN: open\n\nFinal answer: DOWN",
            "The best move is down.",
            "Let's move down.",
            "I will move **DOWN**.\n\nThis takes me to (1, 0).",
            "{\"action\": \"DOWN\"} // towards the goal",
            "<function=move>{\"action\": \"DOWN\"}</function>\n<function=move>{\"action\": \"RIGHT\"}</function>",
        ],
    );
}

#[test]
fn a_move_that_is_turned_down_or_left_open_is_not_read() {
    assert_read(
        "grid_world",
        "",
        &[
            "I shouldn’t go UP.",
            "I will not, under any circumstances, go UP",
            "I don't think I will go UP",
            "Never `UP`!",
            "Anything but UP",
            "Avoid going UP.",
            "Neither UP nor LEFT.",
            "It would be a mistake to go UP",
            "UP is blocked.",
            "UP leads off the grid",
            "Going UP, which is a wall, makes no sense",
            "Should I go UP?",
            "UP?",
            "I could go UP",
            "If I go UP",
            "Last turn, UP.",
            "I went UP.",
            "I must not play:\nUP",
            r#"I won't send {"action": "UP"}."#,
            r#"{"action": "UP"} was my last move."#,
            r#"For example {"action": "UP"}"#,
            "{\"action\": \"UP\"}\nNo, that hits the wall.",
            "{\"action\": \"UP\"}\nThat would hit the wall.",
            "Move: UP\n\nOn reflection UP is a wall.",
            r#"{"previous": {"action": "UP"}, "note": "UP"}"#,
            "Either DOWN or RIGHT.",
            "DOWN or RIGHT would work",
            "Move: DOWN or RIGHT",
            "DOWN, then RIGHT",
            "DOWN\nRIGHT",
            "1. DOWN\n2. RIGHT",
            "- DOWN: open\n- RIGHT: open",
            "{\"action\": \"DOWN\"}\n{\"action\": \"RIGHT\"}",
            "Move: DOWN\nObservation: you are now at (1, 0).\nMove: RIGHT",
            r#"{"action": "UP"} is the way. I choose DOWN."#,
            "<answer>UP</answer> <answer>DOWN</answer>",
            "{\"action\": \"UP\"}\n<answer>SOUTH</answer>",
            "<function=jump>\n<parameter=action>\nDOWN\n</parameter>\n</function>",
            "The goal is to the right of me.",
            r#"{"action": "..."}"#,
        ],
    );
    assert_read("gpt_world", "", &["Either R or DR.", "DR or R"]);
    assert_read(
        "word_game",
        "",
        &["I think it is a snake.", "python", "Guess: I think e", "It is not \"e\".", "[a] or [e]"],
    );
    assert_read(
        "wordle",
        "",
        &["It can't be [slate].", "I'm READY to play.", "Let me guess again.", "Use brackets, such as [crane]."],
    );
    assert_read(
        "catch",
        "",
        &["There are 2 steps left.", "The ball is at column **0**.", "I should move to column **0**."],
    );
    assert_read("silent_failure", "", &["It seems fine."]);
    assert_read("echo", "", &["Note: nothing"]);
}

#[test]
fn a_reply_that_was_cut_off_counts_only_if_it_opens_with_its_move() {
    let texts = ["Move: DOWN\nThe goal is bel", "Let me see.\n{\"action\": \"UP\"}\nThen the"];
    assert_eq!(texts.map(|text| read_until("grid_world", text, "length")), ["DOWN", ""]);
}

#[test]
fn a_call_in_gpt_oss_s_channels_is_read_with_or_without_their_tokens() {
    assert_read(
        "grid_world",
        "DOWN",
        &[
            r#"<|channel|>analysis<|message|>UP<|end|><|start|>assistant<|channel|>commentary to=functions.move <|constrain|>json<|message|>{"action":"DOWN"}<|call|>"#,
            r#"<|start|>assistant to=functions.move<|channel|>commentary<|constrain|>json<|message|>{"action":"DOWN"}<|call|>"#,
            r#" to=functions.move<|channel|>commentary json<|message|>{"action":"DOWN"}"#,
            r#"analysisUP?assistantcommentary to=functions.move json{"action":"DOWN"}"#,
            r#"analysisUP?assistant to=functions.movecommentary json{"action":"DOWN"}"#,
            "finalDOWN",
            "analysis: the goal is below.\nDOWN",
        ],
    );
}

/// Each has a place for the reasoning, then one for the answer.
const REASONING_MARKUP: &[[&str; 3]] = &[
    ["<think>", "</think>", ""],
    ["", "</think>", ""],
    ["[THINK]", "[/THINK]", ""],
    ["<Thinking>", "</Thinking>\n", ""],
    ["◁think▷", "◁/think▷", ""],
    ["<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>", "<|return|>"],
    ["", "<|end|><|start|>assistant<|channel|>final<|message|>", ""],
    ["analysis", "assistantfinal", ""],
];

/// What a server whose action is one text is sent for this reply.
fn free_text(reply: &str) -> Value {
    let action = json!({"type": "object", "properties": {"code": {"type": "string"}}, "required": ["code"]});
    let env = Handle::of_editor().described(Schemas { action, ..Schemas::default() }).into();
    let results = Some(vec![json!({"observation": {}, "done": false}).into()]);
    let session = Record { results, ..Record::new(&env, 0, Options::default()) }.session().unwrap();
    let reply = Reply::read(&json!({"choices": [{"message": {"content": reply}}]})).unwrap();
    read_reply(&session, &reply, false).map(|playable| playable.action["code"].clone()).unwrap_or_default()
}

#[test]
fn free_text_is_the_last_answer_or_else_the_last_fenced_block_or_else_the_reply() {
    for (reply, sent) in [
        ("SELECT * FROM pets WHERE kind = 'cat'", "SELECT * FROM pets WHERE kind = 'cat'"),
        ("<think>Maybe `x`.</think>Answer: not \"4\".\n**5**", "Answer: not \"4\".\n**5**"),
        ("```py\nold\n```\nBetter:\n```py\n  f(x)\n\n  g()\n```\nDone.", "  f(x)\n\n  g()"),
        ("````md\n```\ninner\n```\n````", "```\ninner\n```"),
        ("<answer>1</answer> or <answer>[2]</answer>\n```\n3\n```", "[2]"),
        (r#"{"name": "Ada"}"#, r#"{"name": "Ada"}"#),
        (r#"{"code": "print('hi')"}"#, "print('hi')"),
    ] {
        assert_eq!(free_text(reply), sent, "{reply}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn free_text_arrives_unaltered(text in r#"[a-zé'"*(\[.:]([a-zé'"*()\[\].,:;= \n\\]{0,30}[a-zé'"*)\].;])?"#) {
        for reply in [text.clone(), format!("So:\n```sql\n{text}\n```"), format!("I say <answer>{text}</answer>.")] {
            prop_assert_eq!(free_text(&reply), text.as_str(), "{}", reply);
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_move_in_the_reasoning_is_never_played(
        [opening, between, closing] in prop::sample::select(REASONING_MARKUP),
        [thought, answer] in prop::array::uniform2(prop::sample::select(DOWN_IN_EACH_NOTATION)),
    ) {
        let thought = format!("Hm.\n{}", thought.replace("DOWN", "UP").replace("down", "up"));
        let read = |text: String| read_until("grid_world", &text, "stop");
        prop_assert_eq!(read(format!("{opening}{thought}{between}{answer}{closing}")), "DOWN");
        prop_assert_eq!(read(format!("{opening}{thought}{between}{closing}")), "");
        let unclosed = read(format!("{opening}{thought}"));
        prop_assert!(opening.is_empty() || unclosed.is_empty());
    }

    #[test]
    fn no_mixture_of_markup_panics(
        pieces in prop::collection::vec(prop::sample::select([DOWN_IN_EACH_NOTATION, &REASONING_MARKUP.concat()].concat()), 1..6),
        cuts in prop::collection::vec((0..60usize, 0..60usize, "[İé \n]?"), 6),
    ) {
        let cut = |(piece, (skip, take, joint)): (&&str, &(usize, usize, String))| piece.chars().skip(skip % 3).take(*take).collect::<String>() + joint;
        let read = read_until("grid_world", &pieces.iter().zip(&cuts).map(cut).collect::<String>(), "stop");
        prop_assert!(["", "DOWN", "UP"].contains(&read.as_str()));
    }
}
