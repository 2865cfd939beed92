//! Users' bytes: text, JSON, tables, workbooks, notebooks and zips. Nothing here knows of any game.

pub mod documents;
#[cfg(feature = "full")]
pub mod python;
pub mod rows;
#[cfg(feature = "full")]
pub mod text;
#[cfg(feature = "full")]
pub mod workbook;
