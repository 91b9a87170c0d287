//! Reads what a line of a recipe does with the coins after a result, or at the start.

use itertools::Itertools;
use oddcoin_model::error::Result;
use oddcoin_model::puzzle::CoinRanges;
use oddcoin_model::strategy::recipe::{Fate, Label, Next, Part, Situation, Sorting, Source, Spot};
use rustc_hash::FxHashMap;

use super::rounds::{pile_named, source};
use super::tokens::{Kind, Line};
use crate::coach::typed;
use crate::{Answer, Outcome, Puzzle, Reading, Weight};

/// The situations of a text, in the order of its lines.
pub(super) struct Situations {
    pub all: Vec<Situation>,
    /// The position of each, by its name in lower case.
    pub positions: FxHashMap<String, u32>,
}

/// What a line can speak of.
pub(super) enum Subject<'a> {
    /// The puzzle's coins. This collects the sets that the line lists.
    Start(&'a mut Vec<CoinRanges>),
    /// The parts of a situation, after this outcome.
    After(&'a Situation, &'a Outcome),
}

/// Some parts that a line has named, and the genuine coins that it adds to them.
#[derive(Default)]
struct Selection {
    parts: Vec<usize>,
    fillers: u64,
}

pub(super) struct Reader<'a, 't> {
    pub puzzle: &'a Puzzle,
    pub line: Line<'t>,
    pub subject: Subject<'a>,
    pub situations: &'a Situations,
}

impl Reader<'_, '_> {
    /// Reads the rest of the line. The position of the next situation is that in the text.
    pub fn sorting(mut self) -> Result<Sorting> {
        let (mut fates, mut kept) = (FxHashMap::default(), Vec::new());
        let (mut counted, mut next) = (None::<u32>, None);
        loop {
            let first = self.line.position();
            let mut assign = |line: &Line, selection: &Selection, fate: Option<Fate>| {
                if selection.fillers > 0 && fate.is_some() {
                    return Err(line.refuse_from(
                        first,
                        "genuine coins can only be added to a pile that is kept",
                    ));
                }
                match selection.parts.iter().all(|&part| fates.insert(part, fate).is_none()) {
                    true => Ok(()),
                    false => {
                        Err(line.refuse_from(first, "the line speaks of some of these coins twice"))
                    }
                }
            };
            if let Some(end) = self.next()? {
                if next.replace(end).is_some() {
                    return Err(self.line.refuse_from(first, "the line says twice how to go on"));
                }
            } else if self.line.take("keep") {
                loop {
                    let (first, selection) = (self.line.position(), self.selection()?);
                    let name = self.line.take("as").then(|| {
                        self.line.name().ok_or_else(|| self.line.expected("the name of a pile"))
                    });
                    assign(&self.line, &selection, None)?;
                    kept.push((selection, name.transpose()?, self.line.clone(), first));
                    if !self.line.take(",") {
                        break;
                    }
                }
            } else if self.line.take("count") {
                if counted.replace(self.line.number(0, "the number of fakes")?).is_some() {
                    return Err(self.line.refuse_from(
                        first,
                        "a line may have only one count; join the coins with `and`",
                    ));
                }
                self.line.expect("fake|fakes among", "`fakes among`")?;
                let selection = self.selection()?;
                assign(&self.line, &selection, Some(Fate::Counted))?;
            } else if self.line.take("ignore") {
                let selection = self.selection()?;
                assign(&self.line, &selection, Some(Fate::Ignored))?;
            } else if !self.line.take("the rest is|are genuine") {
                let (selection, fate) = (self.selection()?, self.claim()?);
                assign(&self.line, &selection, Some(fate))?;
            }
            if !self.line.take(".|;") || self.line.peek().is_none() {
                break;
            }
        }
        self.line.finish("a full stop or `;`")?;
        let next = next.unwrap_or(Next::Stop(None));
        let piles = next.situation().map_or(&[][..], |it| &self.situations.all[it].piles);
        let mut sizes = vec![0; piles.len()];
        for (selection, name, line, first) in kept {
            let own_name = selection
                .parts
                .iter()
                .map(|&it| self.pile_name(it))
                .all_equal_value()
                .ok()
                .flatten();
            let pile = match name.or(own_name.filter(|_| piles.len() > 1)) {
                _ if piles.is_empty() => {
                    Err("a line that keeps coins has to end in `Go to` a situation".to_owned())
                }
                Some(name) => pile_named(piles, name)
                    .ok_or(format!("the next situation has no pile `{name}`; name one with `as`")),
                None if piles.len() == 1 => Ok(0),
                None => Err("the next situation has several piles; name one with `as`".to_owned()),
            };
            let pile = pile.map_err(|cause| line.refuse_from(first, cause))?;
            sizes[pile as usize] += selection.fillers + self.coins(&selection.parts);
            fates.extend(selection.parts.into_iter().map(|part| (part, Some(Fate::Pile(pile)))));
        }
        if let Some((pile, coins)) =
            piles.iter().zip(sizes).find(|(pile, coins)| *coins != u64::from(pile.size))
        {
            return Err(self.line.refuse(format!(
                "the next situation has {} {}, and this line keeps {coins} for that pile",
                pile.size, pile.name
            )));
        }
        let parts = match &self.subject {
            Subject::Start(sets) => sets.len(),
            Subject::After(situation, _) => situation.parts.len(),
        };
        // A verdict such as `some coin is fake` claims nothing of the coins that its line does not mention.
        let rest = if matches!(next, Next::Stop(Some(_))) { Fate::Ignored } else { Fate::Genuine };
        let fates = (0..parts).map(|part| fates.get(&part).copied().flatten().unwrap_or(rest));
        Ok(Sorting { fates: fates.collect(), counted: counted.unwrap_or(0), next })
    }

    /// Reads `go to` a situation, or a verdict that names no coins, if one comes next.
    fn next(&mut self) -> Result<Option<Next>> {
        let (line, goal) = (&mut self.line, self.puzzle.goal());
        let verdict = if line.take("go to") {
            let (first, name) = (
                line.position(),
                line.name().ok_or_else(|| line.expected("the name of a situation"))?,
            );
            let known = self
                .situations
                .positions
                .get(&name.to_lowercase())
                .map(|&it| Some(Next::Situation(it)));
            return known
                .ok_or_else(|| line.refuse_from(first, format!("there is no situation {name}")));
        } else if line.take("the total is") {
            let way = Weight::ALL.into_iter().find(|&it| line.take(crate::words::direction(it)));
            Answer::Direction(way.ok_or_else(|| line.expected("`light`, `even` or `heavy`"))?)
        } else if line.take("some coin is fake") {
            Answer::AnyFake(true)
        } else if line.take("no coin is fake") || line.take("none is fake") {
            Answer::AnyFake(false)
        } else {
            return Ok(None);
        };
        match verdict.goal() == goal {
            true => Ok(Some(Next::Stop(Some(verdict)))),
            false => Err(line.refuse("the puzzle does not ask for that; a line that names no more fakes says `the rest are genuine`")),
        }
    }

    /// Reads words such as `is light`.
    fn claim(&mut self) -> Result<Fate> {
        const WORDS: [(&str, Fate); 5] = [
            ("light", Fate::Fake(Label::Light)),
            ("heavy", Fate::Fake(Label::Heavy)),
            ("fake", Fate::Fake(Label::Fake)),
            ("genuine", Fate::Genuine),
            ("cleared", Fate::Cleared),
        ];
        self.line.expect("is|are", "`is` or `are`, or `keep` in front of these coins")?;
        if self.line.take("off by") {
            return Ok(Fate::Fake(Label::OffBy(self.line.number(i32::MIN, "a number")?)));
        }
        let known = WORDS.iter().find(|it| self.line.take(it.0)).map(|it| it.1);
        known.ok_or_else(|| {
            self.line.expected("`light`, `heavy`, `fake`, `genuine`, `cleared` or `off by`")
        })
    }

    fn pile_name(&self, part: usize) -> Option<&str> {
        let Subject::After(situation, _) = self.subject else { return None };
        let Source::Pile(pile) = situation.parts[part].source else { return None };
        Some(&situation.piles[pile as usize].name)
    }

    fn coins(&self, parts: &[usize]) -> u64 {
        let count = |&part: &usize| match &self.subject {
            Subject::Start(sets) => sets[part].len(),
            Subject::After(situation, _) => situation.parts[part].count,
        };
        parts.iter().map(count).map(u64::from).sum()
    }

    /// Reads phrases such as `the 4 maybe-light that rose`, with `and` between them.
    fn selection(&mut self) -> Result<Selection> {
        let mut selection = Selection::default();
        loop {
            let first = self.line.position();
            if self.line.has_number() {
                selection.fillers +=
                    u64::from(self.line.number(1_u32, "a number of genuine coins")?);
                self.line.expect("genuine", "`genuine`, or `the` in front of the number")?;
            } else if let Subject::Start(sets) = &mut self.subject {
                let token = self
                    .line
                    .token(Kind::Coins)
                    .ok_or_else(|| self.line.expected("coins in brackets, such as `[1-4]`"))?;
                let coins = typed::read_coins(self.puzzle, &token.text[1..token.text.len() - 1]);
                let coins =
                    coins.map_err(|error| self.line.refuse_at(token.span, error.message()))?;
                selection.parts.push(sets.len());
                sets.push(
                    coins
                        .chunk_by(|a, b| a + 1 == *b)
                        .map(|it| it[0]..it[0] + it.len() as u32)
                        .collect(),
                );
            } else if let Subject::After(situation, outcome) = self.subject {
                self.line.expect("the", "some coins, such as `the 3 that rose`")?;
                let stated = self
                    .line
                    .has_number()
                    .then(|| self.line.number(1_u64, "a number of coins"))
                    .transpose()?;
                let (source, place) =
                    (source(&mut self.line, &situation.piles)?, self.place(outcome)?);
                let is_meant = |it: &Part| {
                    source.map_or(it.source != Source::Heap, |from| from == it.source)
                        && place(it.spot)
                };
                let parts = situation.parts.iter().positions(is_meant).collect_vec();
                match self.coins(&parts) {
                    0 => return Err(self.line.refuse_from(first, "there are no such coins")),
                    coins if stated.is_some_and(|it| it != coins) => {
                        return Err(self
                            .line
                            .refuse_from(first, format!("the number of these coins is {coins}")));
                    }
                    _ => selection.parts.extend(parts),
                }
            }
            if !self.line.take("and") {
                return Ok(selection);
            }
        }
    }

    /// Reads words such as `that rose`, and returns a test for the spots that they mean. Without such words,
    /// every spot is meant.
    fn place(&mut self, outcome: &Outcome) -> Result<Box<dyn Fn(Option<Spot>) -> bool>> {
        let (first, line) = (self.line.position(), &mut self.line);
        let number = |line: &mut Line, words| {
            line.take(words).then(|| line.number(1_u32, "a number")).transpose()
        };
        let is_off = line.take("that stayed off");
        let has_moved = [("that rose", 0), ("that sank", 1)]
            .into_iter()
            .find(|it| line.take(it.0))
            .map(|it| it.1);
        let pan = match (has_moved, &outcome[..]) {
            (Some(pan), [Reading::Tilt(Weight::Light)]) => Some(pan),
            (Some(pan), [Reading::Tilt(Weight::Heavy)]) => Some(1 - pan),
            (Some(_), _) => {
                return Err(line.refuse_from(first, "no pan rises or sinks with this result"));
            }
            _ if line.take("on the left") => Some(0),
            _ if line.take("on the right") => Some(1),
            _ => number(line, "on pan")?.map(|it| it - 1),
        };
        line.take("that was|were weighed|tested");
        let (scale, copies) =
            (number(line, "of|on scale")?.map(|it| it - 1), number(line, "taken")?);
        if copies.is_some() {
            line.expect("time|times", "`times`")?;
        }
        let is_anywhere = line.position() == first;
        let fits = |wanted: Option<u32>, own| wanted.is_none_or(|it| it == own);
        Ok(Box::new(move |spot| match spot {
            None => is_anywhere || is_off && pan.or(scale).or(copies).is_none(),
            Some(it) => {
                !is_off && fits(pan, it.pan) && fits(scale, it.scale) && fits(copies, it.copies)
            }
        }))
    }
}
