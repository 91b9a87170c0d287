//! A small puzzle as plain data, and what its keys mean. Coins are numbered from 0 here.

use std::collections::BTreeSet;
use std::fmt;

use itertools::Itertools;

/// Without bags, unknown sizes are tried from 1 up to this: enough for two fakes of each sort.
const LARGEST_SIZE: i64 = 3;

/// The offset of each coin.
pub type Offsets = Vec<i64>;

#[derive(Clone, Debug)]
pub struct Sort {
    pub fewest: usize,
    pub most: usize,
    pub off: Vec<i64>,
    pub among: Option<Vec<usize>>,
}

#[derive(Clone, Debug)]
pub enum Source {
    Sorts(Vec<Sort>),
    UnknownSizes(Vec<Sort>),
    Shuffled,
    Rows(Vec<Offsets>),
}

/// The keys of a puzzle file. It prints as one.
#[derive(Clone, Debug)]
pub struct Plain {
    pub coins: usize,
    pub genuine: usize,
    pub find: &'static str,
    /// One weight for all coins, or one for each, or none.
    pub weight: Vec<i64>,
    pub not_light: Vec<usize>,
    pub not_heavy: Vec<usize>,
    pub source: Source,
    pub kind: &'static str,
    pub lies: usize,
    pub scales: usize,
    pub broken: usize,
    pub together: bool,
    pub fixed: bool,
    pub pan: Option<i64>,
    pub uses: Option<u8>,
    pub take: i64,
}

impl Plain {
    /// One coin is light or heavy.
    pub fn classic(coins: usize) -> Self {
        Self {
            coins,
            genuine: 0,
            find: "fakes-and-direction",
            weight: vec![],
            not_light: vec![],
            not_heavy: vec![],
            source: Source::Sorts(vec![Sort { fewest: 1, most: 1, off: vec![-1, 1], among: None }]),
            kind: "balance",
            lies: 0,
            scales: 1,
            broken: 0,
            together: false,
            fixed: false,
            pan: None,
            uses: None,
            take: 1,
        }
    }

    pub fn weight_of(&self, coin: usize) -> i64 {
        *self.weight.get(coin).or(self.weight.first()).unwrap_or(&1_000_000)
    }

    pub fn cases(&self) -> Vec<Offsets> {
        let all = match &self.source {
            Source::Rows(rows) => rows.clone(),
            Source::Sorts(sorts) => self.place(sorts, &vec![1; sorts.len()]),
            Source::UnknownSizes(sorts) => {
                self.sizes(sorts).iter().flat_map(|sizes| self.place(sorts, sizes)).collect()
            }
            Source::Shuffled => (self.weight.iter().permutations(self.coins))
                .map(|order| order.into_iter().zip(&self.weight).map(|(a, b)| a - b).collect())
                .collect(),
        };
        let allowed = all.into_iter().filter(|case| {
            self.not_light.iter().all(|&coin| case[coin] >= 0)
                && self.not_heavy.iter().all(|&coin| case[coin] <= 0)
        });
        allowed.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// A size for each sort, in every ratio that a weighing can tell from the others.
    fn sizes(&self, sorts: &[Sort]) -> Vec<Vec<i64>> {
        let grid = |largest| sorts.iter().map(|_| 1..=largest).multi_cartesian_product();
        if self.take == 1 {
            return grid(LARGEST_SIZE).collect();
        }
        // A balance shows the sign of a sum of sizes, each taken at most so often. The sign turns
        // at fractions of such numbers, and between two of those lies one of at most twice them.
        let most_taken = sorts.iter().map(|sort| sort.most as i64 * self.take).collect_vec();
        let signs = |sizes: &Vec<i64>| {
            let sums = most_taken.iter().map(|&most| -most..=most).multi_cartesian_product();
            let sum = |taken: Vec<i64>| taken.iter().zip(sizes).map(|(n, by)| n * by).sum::<i64>();
            sums.map(sum).map(i64::signum).collect_vec()
        };
        grid(2 * most_taken.iter().max().unwrap()).unique_by(signs).collect()
    }

    fn place(&self, sorts: &[Sort], sizes: &[i64]) -> Vec<Offsets> {
        let mut cases = vec![vec![0; self.coins]];
        for (sort, size) in sorts.iter().zip(sizes) {
            let among = sort.among.clone().unwrap_or_else(|| (0..self.coins).collect());
            let picks = among.into_iter().powerset();
            let picks = picks.filter(|pick| (sort.fewest..=sort.most).contains(&pick.len()));
            let mut placed = Vec::new();
            for (pick, case, off) in itertools::iproduct!(picks, &cases, &sort.off) {
                if pick.iter().all(|&coin| case[coin] == 0) {
                    let offset = |coin| if pick.contains(&coin) { off * size } else { case[coin] };
                    placed.push((0..self.coins).map(offset).collect());
                }
            }
            cases = placed;
        }
        cases
    }

    /// Every answer that is right in a case, each as some numbers that stand for it.
    pub fn answers(&self, case: &[i64]) -> Vec<Vec<i64>> {
        let fakes = || case.iter().positions(|&off| off != 0).map(|coin| coin as i64);
        match self.find {
            "fakes-and-direction" => vec![case.iter().map(|off| off.signum()).collect()],
            "fakes" => vec![fakes().collect()],
            "direction" => vec![vec![case.iter().sum::<i64>().signum()]],
            "count" => vec![vec![fakes().count() as i64]],
            "any-fake" => vec![vec![fakes().count().min(1) as i64]],
            "one-fake" => fakes().map(|coin| vec![coin]).collect(),
            "one-genuine" => {
                case.iter().positions(|&off| off == 0).map(|c| vec![c as i64]).collect()
            }
            "weights" => vec![case.to_vec()],
            other => panic!("no goal is called {other}"),
        }
    }

    /// What an honest scale shows, given how many of each coin lie on the left less the right.
    pub fn reading(&self, load: &[i64], case: &[i64]) -> i64 {
        let weight = |coin| self.weight_of(coin) + case.get(coin).unwrap_or(&0);
        let difference: i64 = load.iter().enumerate().map(|(coin, net)| net * weight(coin)).sum();
        if self.kind == "balance" { difference.signum() } else { difference }
    }
}

fn names(coins: &[usize]) -> Vec<usize> {
    coins.iter().map(|coin| coin + 1).collect()
}

impl fmt::Display for Plain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { coins, genuine, find, kind, lies, scales, broken, together, .. } = self;
        writeln!(f, "coins = {coins}\ngenuine = {genuine}\nfind = {find:?}")?;
        match self.weight[..] {
            [] => {}
            [each] if !matches!(self.source, Source::Shuffled) => writeln!(f, "weight = {each}")?,
            _ => writeln!(f, "weight = {:?}", self.weight)?,
        }
        writeln!(f, "not_light = {:?}", names(&self.not_light))?;
        writeln!(f, "not_heavy = {:?}", names(&self.not_heavy))?;
        match &self.source {
            Source::Sorts(sorts) => write!(f, "{}", sorts.iter().format(""))?,
            Source::UnknownSizes(sorts) => {
                write!(f, "sizes = \"unknown\"\n{}", sorts.iter().format(""))?;
            }
            Source::Shuffled => writeln!(f, "shuffled = true")?,
            Source::Rows(rows) => writeln!(f, "cases = {rows:?}")?,
        }
        writeln!(f, "[scale]\nkind = {kind:?}\nlies = {lies}\ncount = {scales}")?;
        writeln!(f, "broken = {broken}\ntogether = {together}")?;
        writeln!(f, "[rules]\nfixed = {}\ntake = {}", self.fixed, self.take)?;
        self.pan.iter().try_for_each(|pan| writeln!(f, "pan = {pan}"))?;
        self.uses.iter().try_for_each(|uses| writeln!(f, "uses = {uses}"))
    }
}

impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "[[fakes]]\ncount = [{}, {}]\noff = {:?}", self.fewest, self.most, self.off)?;
        self.among.iter().try_for_each(|among| writeln!(f, "among = {:?}", names(among)))
    }
}

#[test]
fn bags_get_each_critical_ratio_and_one_from_each_gap() {
    let sorts = [-1, 1].map(|off| Sort { fewest: 1, most: 1, off: vec![off], among: None });
    // With up to 3 from a bag, the critical ratios are 1/3, 1/2, 2/3, 1, 3/2, 2 and 3.
    for (take, critical) in [(2, 3), (3, 7)] {
        assert_eq!(Plain { take, ..Plain::classic(2) }.sizes(&sorts).len(), 2 * critical + 1);
    }
}
