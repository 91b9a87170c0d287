//! A puzzle file, read and put in words.

use oddcoin::{Puzzle, ScaleKind, format};
use serde::Serialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::guide::Guide;
use crate::view::{self, ReadingView};
use crate::{Refusal, Result};

/// What it takes to introduce a puzzle and to draw its scales.
#[derive(Serialize, Tsify)]
pub struct Description {
    statement: String,
    /// What is likely to be a slip.
    remarks: Vec<String>,
    #[tsify(type = r#""balance" | "digital" | "difference" | "detector" | "counter""#)]
    kind: ScaleKind,
    scales: u32,
    /// Whether the scales are used at once.
    together: bool,
    /// Of each scale.
    pans: usize,
    /// How often each coin may lie on the scales at once.
    take: u32,
    /// All that a scale can show, unless that is a number or too much to choose from.
    signs: Vec<ReadingView>,
    guide: Guide,
}

/// Reads a puzzle file.
#[wasm_bindgen]
pub fn describe(toml: &str) -> Result<Ts<Description>> {
    let puzzle = Puzzle::from_toml(toml).map_err(|error| Refusal {
        key: error.place().and_then(|place| key_at(toml, place.span.start)),
        ..error.into()
    })?;
    let description = Description {
        statement: format::statement(&puzzle),
        remarks: puzzle.remarks(),
        pans: puzzle.scales().pans_of_each(),
        kind: puzzle.scales().kind,
        scales: puzzle.scales().count,
        together: puzzle.scales().together,
        take: puzzle.rules().take,
        signs: view::readings(&puzzle, &view::signs(&puzzle)),
        guide: Guide::of(&puzzle),
    };
    Ok(description.into_ts()?)
}

/// The dotted path of the key whose value holds this byte of the file.
fn key_at(toml: &str, byte: usize) -> Option<String> {
    let (span, root) = (0..0, DeValue::Table(DeTable::parse(toml).ok()?.into_inner()));
    Some(path_to(&Spanned::new(span, root), byte)?.join("."))
}

fn path_to(value: &Spanned<DeValue>, byte: usize) -> Option<Vec<String>> {
    let through = |step: String, inner| Some([vec![step], path_to(inner, byte)?].concat());
    match value.get_ref() {
        DeValue::Table(table) => {
            table.iter().find_map(|(key, inner)| through(key.get_ref().to_string(), inner))
        }
        DeValue::Array(items) if items.iter().any(|item| item.get_ref().is_table()) => {
            items.iter().enumerate().find_map(|(at, inner)| through(at.to_string(), inner))
        }
        _ => value.span().contains(&byte).then(Vec::new),
    }
}
