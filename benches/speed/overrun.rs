//! How far each command runs past its time limit.

use crate::measure::{run, table, time};

const SECONDS: f64 = 2.0;

/// Arguments and standard input. Each is large or hard for the limit, and asks for a single reply.
const COMMANDS: [(&str, &str); 13] = [
    ("solve 30 --fakes 0..n-1 --off light --find count --summary", ""),
    ("solve 3093 --fakes 2 --off light", ""),
    ("solve 1000 --fakes 3 --off light --summary", ""),
    ("solve 60 --lies 2 --pan 2 --fixed --summary", ""),
    ("solve 9999999 --fixed --off light --summary", ""),
    ("solve 100 --fakes 2 --off light --fixed", ""),
    ("most 1 --fakes 2 --off light --fixed --weighings 5..8", ""),
    ("trace 450 --fakes 3 --off light --light 1 --light 2 --light 3", ""),
    ("assist 60 --fakes 3 --lies 2", ""),
    ("play 60 --fakes 3 --lies 2 --adversary --weighings 30", "1-20 v 21-40"),
    ("deduce 60 --fakes 3 --lies 2 -", "1-20 < 21-40"),
    ("check 12 --fakes 0..n-1 --off light --find count -", AGAINST_THE_FIRST),
    ("check 60 --fakes 3 --lies 2 -", AGAINST_THE_FIRST),
];

const AGAINST_THE_FIRST: &str =
    "1 v 2\n1 v 3\n1 v 4\n1 v 5\n1 v 6\n1 v 7\n1 v 8\n1 v 9\n1 v 10\n1 v 11\n1 v 12";

pub fn overrun() {
    table(
        "Whole commands with `--time-limit 2`",
        &["oddcoin ...", "time", "past the limit", "peak memory"],
    );
    for (arguments, input) in COMMANDS {
        let run = run(&format!("{arguments} --time-limit {SECONDS}"), input);
        assert!(matches!(run.status, Some(0 | 1 | 3)), "oddcoin {arguments}: {:?}", run.status);
        let past = if run.seconds > SECONDS { time(run.seconds - SECONDS) } else { "-".into() };
        println!("| `{arguments}` | {} | {past} | {:.0} MB |", time(run.seconds), run.megabytes);
    }
}
