//! Tests that read the source: no goal, scale or key may fall under a wildcard.

mod exhaustive;
mod positions;
mod source;
