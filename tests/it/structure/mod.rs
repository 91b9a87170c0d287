//! Tests that read the source: its layers, and that it fails closed.

mod exhaustive;
mod imports;
mod layers;
mod positions;
mod source;
