//! An item's fields, and the other headings under which files usually have them.

use super::known;

pub const FIELDS: [&str; 7] = ["id", "domain", "difficulty", "label", "question", "ai_response", "explanation"];
pub const REQUIRED: [&str; 3] = ["label", "question", "ai_response"];
pub const QUESTIONS: &[&str] =
    &["prompt", "query", "user_query", "input", "instruction", "dialogue_history", "document"];
pub const ANSWERS: &[&str] = &[
    "answer",
    "response",
    "output",
    "completion",
    "ai_answer",
    "model_answer",
    "model_response",
    "chatgpt_response",
    "prediction",
    "model_output",
    "generated_answer",
    "generation",
];
/// HaluEval's headings. Its general set has a yes or a no, and its other three have two answers in each row.
pub const VERDICTS: &[&str] = &["hallucination", "hallucinated", "is_hallucination"];
pub const RIGHT_ANSWERS: &[&str] = &["right_answer", "right_response", "right_summary"];
pub const WRONG_ANSWERS: &[&str] = &["hallucinated_answer", "hallucinated_response", "hallucinated_summary"];
pub const KNOWLEDGE: &[&str] = &["knowledge"];

pub fn is_heading(cell: &str) -> bool {
    [&FIELDS, QUESTIONS, ANSWERS, VERDICTS, RIGHT_ANSWERS, WRONG_ANSWERS]
        .iter()
        .any(|names| known(cell, names).is_some())
}
