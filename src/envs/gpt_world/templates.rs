//! The eight fixed boards of GPT-World, whose sizes and wall counts also shape the generated ones.
//! The layouts are those of Sasha Rush's GPTWorld and of its adaptation in alexmaraval/prime-envs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Difficulty {
    All,
    Easy,
    Medium,
    Hard,
}

pub struct Template {
    pub id: &'static str,
    pub difficulty: Difficulty,
    pub boundary: [u8; 2],
    pub key: [u8; 2],
    pub flag: [u8; 2],
    pub walls: &'static [[u8; 2]],
}

/// Generated board sets depend on the order of these templates.
#[rustfmt::skip]
pub static TEMPLATES: [Template; 8] = [
    Template { id: "easy_notebook", difficulty: Difficulty::Easy, boundary: [3, 3], key: [1, 1], flag: [2, 2],
        walls: &[] },
    Template { id: "easy_wall", difficulty: Difficulty::Easy, boundary: [3, 3], key: [1, 1], flag: [2, 2],
        walls: &[[2, 0]] },
    Template { id: "medium_notebook", difficulty: Difficulty::Medium, boundary: [5, 5], key: [3, 1], flag: [4, 4],
        walls: &[[1, 1]] },
    Template { id: "medium_detour", difficulty: Difficulty::Medium, boundary: [5, 7], key: [2, 2], flag: [4, 4],
        walls: &[[1, 1], [3, 3]] },
    Template { id: "hard_notebook", difficulty: Difficulty::Hard, boundary: [8, 15], key: [3, 1], flag: [7, 13],
        walls: &[[2, 2], [1, 1], [5, 3], [1, 11], [5, 5], [6, 6], [6, 10], [2, 6], [4, 12]] },
    Template { id: "evil_notebook", difficulty: Difficulty::Hard, boundary: [8, 15], key: [5, 1], flag: [7, 13],
        walls: &[[2, 2], [3, 3], [4, 2], [1, 1], [2, 4], [7, 11], [5, 3], [1, 11], [5, 5], [6, 6], [6, 10], [2, 6], [4, 12]] },
    Template { id: "hard_zigzag", difficulty: Difficulty::Hard, boundary: [7, 11], key: [4, 2], flag: [6, 10],
        walls: &[[1, 1], [1, 3], [2, 4], [3, 5], [4, 6], [5, 7]] },
    Template { id: "hard_channel", difficulty: Difficulty::Hard, boundary: [7, 13], key: [2, 2], flag: [6, 12],
        walls: &[[1, 1], [2, 4], [3, 3], [3, 5], [4, 6], [5, 5], [5, 7], [6, 8], [4, 10]] },
];
