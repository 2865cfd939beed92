//! Users' bytes: text, JSON, tables, workbooks, notebooks and zips. Nothing here knows of any game.

pub mod documents;
#[cfg(all(feature = "full", any(feature = "web", test, fuzzing)))]
pub mod python;
pub mod rows;
#[cfg(feature = "full")]
pub mod text;
#[cfg(feature = "full")]
pub mod workbook;
