//! The coins' names. Numbered coins and spares are never stored, so a billion cost nothing.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::Coin;

#[derive(Clone, Debug)]
pub(super) struct Names {
    coins: u32,
    spares: u32,
    /// Empty if the coins are numbered.
    listed: Vec<String>,
    positions: FxHashMap<String, Coin>,
}

impl Names {
    pub fn numbered(coins: u32, spares: u32) -> Self {
        Self { coins, spares, listed: Vec::new(), positions: FxHashMap::default() }
    }

    /// Names the next coin, unless the name is taken.
    pub fn push(&mut self, name: String) -> bool {
        if self.positions.contains_key(&name) || self.spare(&name).is_some() {
            return false;
        }
        self.positions.insert(name.clone(), self.coins);
        self.listed.push(name);
        self.coins += 1;
        true
    }

    pub fn coins(&self) -> u32 {
        self.coins
    }

    pub fn spares(&self) -> u32 {
        self.spares
    }

    pub fn is_numbered(&self) -> bool {
        self.listed.is_empty()
    }

    pub fn name(&self, coin: Coin) -> Cow<'_, str> {
        match (coin.checked_sub(self.coins), self.listed.get(coin as usize)) {
            (Some(spare), _) => format!("G{}", u64::from(spare) + 1).into(),
            (None, Some(name)) => name.into(),
            (None, None) => (coin + 1).to_string().into(),
        }
    }

    pub fn coin(&self, name: &str) -> Option<Coin> {
        let coin = if self.is_numbered() {
            position(name, self.coins)
        } else {
            self.positions.get(name).copied()
        };
        coin.or_else(|| self.spare(name))
    }

    fn spare(&self, name: &str) -> Option<Coin> {
        Some(self.coins + position(name.strip_prefix('G')?, self.spares)?)
    }
}

/// The position from 0 of a plainly written number from 1 to `count`.
fn position(number: &str, count: u32) -> Option<u32> {
    let plain = !number.starts_with(['0', '+']);
    number.parse::<u32>().ok().filter(|&n| plain && n <= count).map(|n| n - 1)
}
