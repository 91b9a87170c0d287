//! All the English that is read beside the keywords of the plain grammar.
//!
//! Each constant lists phrases, parted by `|`. A phrase counts only at the place where a rule asks
//! for its list, so no word is harmless everywhere: `then` may open a step, but not stand in a pan.

use super::lexer::{Kind, Token};

/// Declares the lists, and `ALL` as the list of them.
macro_rules! phrases {
    ($($(#[$doc:meta])* $name:ident = $phrases:literal;)*) => {
        $($(#[$doc])* pub(super) const $name: &str = $phrases;)*
        const ALL: &[&str] = &[$($name),*];
    };
}

phrases! {
    /// May open a step. It says only that the step comes next, as its place does too.
    NEXT = "first|then|next|now|finally|lastly|and then";
    /// May stand before a verb.
    DOER = "i|we|you|i would|i will|we will|i'd|i'll|we'll|let's";
    WEIGH = "weigh|weighed|test|tested|try|check|measure|drinks|drinks from|drank|drank from";
    COMPARE = "compare|compared";
    PUT = "put|place|placed";
    TAKE = "take|took";
    FROM = "from|of";
    NOUN = "coin|coins|ball|balls|marble|marbles|bag|bags|bottle|bottles";
    /// May follow the coins of a pan.
    KNOWN_GOOD = "( known good )|( good )|( genuine )";
    /// May stand before a coin that is the verdict.
    IT_IS = "it is|it's|it must be|it has to be|answer|the answer is";
    MIRROR = "do the same with heavy and light swapped|the same with heavy and light swapped|\
        do the same with light and heavy swapped|the same with light and heavy swapped";

    IF = "if|when|else if|elif|otherwise if|otherwise , if";
    OTHERWISE = "otherwise|else|if not";
    RESULT = "result|outcome|reading";
    /// The subject of a condition that speaks of the scale as a whole.
    SCALE = "it|it's|its|they|they're|that|these|both|scale|scales|pans|sides|two sides|two pans|\
        both sides|both pans|the balance|test|rat|mouse|prisoner";
    LEFT = "left|left - hand|left hand";
    RIGHT = "right|right - hand|right hand";
    PAN = "pan|side";
    ON = "on|in";
    IS = "is|are|was|were|goes|go|went|stays|stay|stayed";
    NOT = "not|do not|does not|did not|don't|doesn't|didn't|isn't|aren't|wasn't|weren't";
    EVEN = "balance|balances|balanced|in balance|even|equal|equals|level|weigh the same";
    /// Means an even balance only while it cannot mean "as before".
    SAME = "same|the same|weighs the same|weighed the same";
    UNEVEN = "unbalanced|uneven|unequal";
    TIPS = "tips|tip|tipped|tilts|tilt|tilted";
    TOWARDS = "to|toward|towards";
    SAME_WAY = "the same way";
    OTHER_WAY = "the other way|the opposite way";
    HEAVIER = "heavier|down|lower|sinks|sink|sank|drops|dropped|falls|fell|weighs more|weigh more";
    LIGHTER = "lighter|up|higher|rises|rise|rose|weighs less|weigh less";
    THAN = "than|as|to|with";
    SHOWS = "reads|read|shows|showed|weighs|weighed";
    GRAMS = "g|gram|grams";
    YES = "yes|positive|true|beeps|dies|died";
    NO = "no|negative|false|survives|survived|lives|lived";

    /// Words that number the weighings of a text.
    TURN = "step|weighing|round|trial|measurement|comparison|rat|mouse|prisoner";
    /// Words that number the branches of a text.
    CASE = "case|subcase|outcome|branch";
    RANK = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth";
}

/// The keywords of the plain grammar, and the words that single rules spell out.
const KEYWORDS: &str = "against all and are but counterfeit fake fakes genuine group heavy \
    impossible light mirror none nothing odd on one other some suspect suspects the there through \
    tie total v versus vs weights";

/// A title is made of these words alone. They cannot tell anybody to do anything, which is not
/// true of words in general: `Do the opposite` names no coin, side or result either.
const TITLE: &str = "hello|hi|hi all|hi everyone|here is|here's|here are|this is|my|our|the|to|for|\
    of|with|in|and|a solution|a strategy|a plan|solution|strategy|plan|method|approach|answer|\
    attempt|procedure|notes|log|results|puzzle|problem|riddle|homework|exercise|classic|weighing|\
    weighings|balance puzzle|fake coin|counterfeit coin|coin|coins|ball|balls|marbles|bags|bottles";
/// A title may count these, as in `12 coins`.
const COUNTED: &str = "coin|coins|ball|balls|marbles|bags|bottles|weighings";
const COUNTS: &str = "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen";
/// A title may number these, as in `Exercise 3`.
const NUMBERED: &str = "puzzle|problem|homework|exercise";
const SIGN_OFF: &str = "hope that helps|hope this helps|hope it helps|i hope that helps|\
    i hope this helps|thanks|thank you|many thanks|thanks for reading|thanks in advance|cheers|\
    regards|best regards|best wishes|good luck|enjoy|have fun|done|qed|the end|that's it|\
    that is it|that's all|that is all|is this right|is this correct|bye";

/// A token's text as the lists spell it.
fn folded(token: &Token) -> impl Iterator<Item = char> {
    token.text.chars().map(|c| if c == '’' { '\'' } else { c.to_ascii_lowercase() })
}

fn says(token: &Token, word: &str) -> bool {
    folded(token).eq(word.chars())
}

/// A quick test that rules out most tokens before the phrases are tried one by one.
fn may_be_in(token: &Token, phrases: &str) -> bool {
    !token.is_number() && phrases.contains(&folded(token).collect::<String>())
}

/// Whether the tokens are this phrase. A coin's name is never taken for a phrase of one word.
fn is_phrase(tokens: &[Token], phrase: &str) -> bool {
    tokens.iter().zip(phrase.split(' ')).all(|(token, word)| says(token, word))
        && !matches!(tokens, [word] if word.is_name)
}

/// The length of the longest phrase that fits the tokens which `part` gives for its length.
fn longest<'t>(phrases: &str, part: impl Fn(usize) -> Option<&'t [Token<'t>]>) -> usize {
    let lengths = phrases.split('|').filter_map(|phrase| {
        let length = 1 + phrase.bytes().filter(|&byte| byte == b' ').count();
        is_phrase(part(length)?, phrase).then_some(length)
    });
    lengths.max().unwrap_or(0)
}

/// Takes one of the phrases off the front, and says whether there was one.
pub(super) fn take(tokens: &mut &[Token], phrases: &str) -> bool {
    let all = *tokens;
    let is_word = all.first().is_some_and(|it| may_be_in(it, phrases));
    let length = if is_word { longest(phrases, |length| all.get(..length)) } else { 0 };
    *tokens = &all[length..];
    length > 0
}

/// Takes one of the phrases off the end, and says whether there was one.
pub(super) fn take_last(tokens: &mut &[Token], phrases: &str) -> bool {
    let all = *tokens;
    let has_word = all.last().is_some_and(|it| may_be_in(it, phrases));
    let part = |length| all.get(all.len().checked_sub(length)?..);
    let length = if has_word { longest(phrases, part) } else { 0 };
    *tokens = &all[..all.len() - length];
    length > 0
}

/// Takes a sign such as `,` off the front, and says whether it was there.
pub(super) fn take_sign(tokens: &mut &[Token], sign: &str) -> bool {
    tokens.first().is_some_and(|it| it.text == sign) && tokens.split_off_first().is_some()
}

pub(super) fn starts(mut tokens: &[Token], phrases: &str) -> bool {
    take(&mut tokens, phrases)
}

pub(super) fn is(mut tokens: &[Token], phrases: &str) -> bool {
    take(&mut tokens, phrases) && tokens.is_empty()
}

/// Whether some rule knows a word.
pub(super) fn is_known(token: &Token) -> bool {
    let lists = ALL.iter().chain([&KEYWORDS]).filter(|list| may_be_in(token, list));
    lists.flat_map(|list| list.split(['|', ' '])).any(|word| says(token, word))
}

/// Whether a sentence is a title.
pub(super) fn is_title(tokens: &[Token]) -> bool {
    is_made_of(tokens, |rest| match *rest {
        [count, after @ ..] if count.is_number() || starts(rest, COUNTS) => {
            *rest = after;
            take_sign(rest, "-");
            take(rest, COUNTED)
        }
        [_, number, after @ ..] if number.is_number() && starts(rest, NUMBERED) => {
            *rest = after;
            true
        }
        _ => take(rest, TITLE),
    })
}

/// Whether a sentence is a sign-off.
pub(super) fn is_sign_off(tokens: &[Token]) -> bool {
    is_made_of(tokens, |rest| take(rest, SIGN_OFF))
}

/// Whether the tokens are nothing but phrases that `take_phrase` accepts, and marks between them.
fn is_made_of(mut tokens: &[Token], take_phrase: impl Fn(&mut &[Token]) -> bool) -> bool {
    let is_mark = |it: &&Token| {
        matches!(it.kind, Kind::Colon | Kind::Stop | Kind::Dash) || matches!(it.text, "," | "?")
    };
    while take_phrase(&mut tokens) {
        tokens = &tokens[tokens.iter().take_while(is_mark).count()..];
        if tokens.is_empty() {
            return true;
        }
    }
    false
}
