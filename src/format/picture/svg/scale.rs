//! Scales with coins on them, and the small signs for what they show.

use oddcoin_model::closed::ScaleKind::*;

use super::block::{Block, Font, INK, fill, largest};
use crate::{Coin, Puzzle, Reading, Weighing, Weight, words};

/// The coins of a fuller pan are written as ranges on one block.
const MOST_DRAWN: usize = 15;
const COIN: f64 = 32.0;
const GOLD: &str = "fill='#f7d674' stroke='#7a5a10' stroke-width='1.5'";
const METAL: &str = "#d9d5c9";

/// The scales of one round, side by side.
pub fn round(puzzle: &Puzzle, round: &[Weighing]) -> Block {
    let pans = || 0..puzzle.scales().pans_of_each();
    loaded(
        puzzle,
        round.iter().map(|it| (it.scale, pans().map(|pan| load(puzzle, it.pan(pan))).collect())),
    )
}

/// Some words on a pan, in place of single coins.
pub fn heap(words: &str) -> Block {
    let text = Block::column(words.split(" + ").map(|term| Font::bold(14.0).line(term)), 0.0);
    text.framed(text.padded(6.0), 8.0, GOLD)
}

/// Scales side by side, each with its number and with what lies on its pans.
pub fn loaded(puzzle: &Puzzle, scales: impl Iterator<Item = (u32, Vec<Block>)>) -> Block {
    let scales = scales.map(|(number, loads)| {
        let scale = match puzzle.scales().kind.closed() {
            Balance if loads.len() == 2 => balance(&loads),
            Balance => display(&numbered(loads), "the lightest pan"),
            Difference => display(&loads, "left − right"),
            Digital => display(&loads, "weight"),
            Detector => display(&loads, "a fake?"),
            Counter => display(&loads, "fakes"),
        };
        let number = (puzzle.scales().count > 1)
            .then(|| Font::plain(14.0).line(&format!("Scale {}", number + 1)));
        Block::column([scale].into_iter().chain(number), 3.0)
    });
    Block::row(scales, 24.0)
}

/// What lies on one pan, heaped with its fullest rows at the bottom.
fn load(puzzle: &Puzzle, coins: &[Coin]) -> Block {
    let bags: Vec<_> = coins.chunk_by(|a, b| a == b).collect();
    if bags.len() > MOST_DRAWN {
        let (ranges, font) = (words::coins(puzzle, coins).to_string(), Font::bold(16.0));
        let text = font.paragraph(&ranges, (font.width(&ranges) * 40.0).sqrt().max(110.0));
        return text.framed(text.padded(8.0), 8.0, GOLD);
    }
    let coins = bags.iter().map(|bag| {
        let name = Font::bold(17.0).line(&words::spelt_out(&puzzle.name(bag[0])));
        let width = if name.width < COIN - 6.0 { COIN } else { name.width + 14.0 };
        let coin = name.framed((width, COIN), COIN / 2.0, GOLD);
        let taken = (bag.len() > 1).then(|| Font::plain(15.0).line(&format!(" {}×", bag.len())));
        Block::row(taken.into_iter().chain([coin]), 1.0)
    });
    let coins: Vec<_> = coins.collect();
    let in_a_row = (coins.len() as f64).sqrt().ceil();
    let width = in_a_row * (largest(coins.iter().map(|coin| coin.width)) + 2.0);
    let rows = fill(coins.into_iter().rev(), width, 2.0, |coin| coin.width);
    Block::column(rows.into_iter().rev().map(|row| Block::row(row.into_iter().rev(), 2.0)), 1.0)
}

/// Dishes of one size with their loads, and the middle of each.
fn dishes(loads: &[Block]) -> (Block, Vec<f64>) {
    const GAP: f64 = 22.0;
    let width = largest(loads.iter().map(|load| load.width)).max(2.0 * COIN + 2.0) + 8.0;
    let rim = largest(loads.iter().map(|load| load.height)).max(COIN) + 1.5;
    let mut dishes = Block::blank(loads.len() as f64 * (width + GAP) - GAP, rim + 9.0);
    let middles = loads.iter().enumerate().map(|(position, load)| {
        let x = position as f64 * (width + GAP);
        dishes.put(load, x + (width - load.width) / 2.0, rim - 1.5 - load.height);
        let bottom = width - 32.0;
        dishes.shape(
            &format!("M{x:.1} {rim:.1}h{width:.1}q-4 9-16 9h-{bottom:.1}q-12 0-16-9z"),
            METAL,
        );
        x + width / 2.0
    });
    let middles = middles.collect();
    (dishes, middles)
}

fn numbered(loads: Vec<Block>) -> Vec<Block> {
    let number = |pan: u32| Font::plain(13.0).line(&format!("pan {pan}"));
    (1..).zip(loads).map(|(pan, load)| Block::column([number(pan), load], 2.0)).collect()
}

fn balance(loads: &[Block]) -> Block {
    let (mut balance, middles) = dishes(loads);
    let (left, right, top) = (middles[0], middles[1], balance.height);
    balance.stroke(&format!("M{left:.1} {top:.1}v9H{right:.1}v-9"), 3.0);
    balance.shape(&format!("M{:.1} {:.1}l13 20h-26z", (left + right) / 2.0, top + 10.0), INK);
    balance.height += 31.0;
    balance
}

/// A scale with a display.
fn display(loads: &[Block], shows: &str) -> Block {
    let (mut scale, middles) = dishes(loads);
    let top = scale.height;
    middles.iter().for_each(|middle| scale.stroke(&format!("M{middle:.1} {top:.1}v6"), 3.0));
    let paint = format!("fill='{METAL}' stroke='{INK}' stroke-width='1.5'");
    let body = Font::bold(13.0).line(shows).framed((scale.width, 28.0), 6.0, &paint);
    scale.put(&body, 0.0, top + 6.0);
    scale
}

/// A tilted beam for each balance, and the reading of each other scale.
pub fn signs(puzzle: &Puzzle, readings: &[Reading]) -> Block {
    let sign = |reading: &Reading| match *reading {
        Reading::Tilt(tilt) if puzzle.scales().pans == 2 => beam(tilt),
        _ => Font::plain(17.0).line(&format!("{reading}:")),
    };
    Block::row(readings.iter().map(sign), 8.0)
}

fn beam(tilt: Weight) -> Block {
    let left = [6, 12, 18][tilt as usize];
    let right = 24 - left;
    let mut beam = Block::blank(38.0, 24.0);
    beam.stroke(&format!("M2 {left}L36 {right}"), 3.0);
    beam.shape("M19 14l5 8h-10z", INK);
    beam
}
