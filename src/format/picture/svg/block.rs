//! A drawing of known size, and the ways to put such drawings together.

use html_escape::encode_text;

pub const INK: &str = "#23211c";
pub const FAINT_INK: &str = "#5d584c";

/// SVG markup that fills a rectangle from the origin.
#[derive(Clone, Default)]
pub struct Block {
    pub width: f64,
    pub height: f64,
    pub markup: String,
}

/// A way to set text.
#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub is_bold: bool,
    pub colour: &'static str,
}

impl Font {
    pub const fn plain(size: f64) -> Self {
        Self { size, is_bold: false, colour: FAINT_INK }
    }

    pub const fn bold(size: f64) -> Self {
        Self { size, is_bold: true, colour: INK }
    }

    /// The viewer chooses the typeface, so this is an estimate that errs on the wide side.
    pub fn width(self, text: &str) -> f64 {
        let ems = text.chars().map(|c| match c {
            ' ' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' | '.' | ',' | ':' | '-' => 0.36,
            'm' | 'w' | 'M' | 'W' | '\u{2e80}'.. => 1.0,
            'A'..='Z' | '<'..='>' => 0.76,
            _ => 0.6,
        });
        ems.sum::<f64>() * self.size * if self.is_bold { 1.1 } else { 1.0 }
    }

    pub fn line(self, text: &str) -> Block {
        self.anchored(text, "middle", 0.5)
    }

    /// A line that starts exactly at its left edge.
    pub fn flush_left(self, text: &str) -> Block {
        self.anchored(text, "start", 0.0)
    }

    fn anchored(self, text: &str, anchor: &str, share: f64) -> Block {
        let Self { size, is_bold, colour } = self;
        let width = self.width(text);
        let (x, weight) = (width * share, if is_bold { "bold" } else { "normal" });
        let text = oddcoin_model::words::left_to_right(text);
        let text = encode_text(&text);
        let markup = format!(
            "<text x='{x:.1}' y='{size}' text-anchor='{anchor}' font-size='{size}' \
             font-weight='{weight}' fill='{colour}'>{text}</text>\n"
        );
        Block { width, height: 1.3 * size, markup }
    }

    /// Centred lines, broken at spaces to fit `width`.
    pub fn paragraph(self, text: &str, width: f64) -> Block {
        let lines = fill(text.split(' '), width, self.width(" "), |word| self.width(word));
        Block::column(lines.iter().map(|words| self.line(&words.join(" "))), 0.0)
    }
}

/// Breaks items into lines that fit `width`, with a `gap` between neighbours.
pub fn fill<T>(
    items: impl IntoIterator<Item = T>,
    width: f64,
    gap: f64,
    width_of: impl Fn(&T) -> f64,
) -> Vec<Vec<T>> {
    let (mut lines, mut used) = (Vec::<Vec<T>>::new(), 0.0);
    for item in items {
        let needed = width_of(&item);
        used += gap + needed;
        match lines.last_mut() {
            Some(line) if used <= width => line.push(item),
            _ => {
                lines.push(vec![item]);
                used = needed;
            }
        }
    }
    lines
}

impl Block {
    pub fn blank(width: f64, height: f64) -> Self {
        Self { width, height, markup: String::new() }
    }

    /// Draws `other` on top with its corner at (`x`, `y`), and grows to hold it.
    pub fn put(&mut self, other: &Self, x: f64, y: f64) {
        self.width = self.width.max(x + other.width);
        self.height = self.height.max(y + other.height);
        match format!("{x:.1} {y:.1}").as_str() {
            "0.0 0.0" => self.markup += &other.markup,
            by => self.markup += &format!("<g transform='translate({by})'>{}</g>", other.markup),
        }
    }

    /// Draws a line along an SVG path.
    pub fn stroke(&mut self, path: &str, width: f64) {
        self.markup +=
            &format!("<path d='{path}' fill='none' stroke='{INK}' stroke-width='{width}'/>\n");
    }

    /// Fills and outlines an SVG path.
    pub fn shape(&mut self, path: &str, fill: &str) {
        self.markup +=
            &format!("<path d='{path}' fill='{fill}' stroke='{INK}' stroke-width='1.5'/>\n");
    }

    /// Side by side, with their middles level.
    pub fn row(blocks: impl IntoIterator<Item = Self>, gap: f64) -> Self {
        let blocks: Vec<_> = blocks.into_iter().collect();
        let mut row = Self::blank(0.0, largest(blocks.iter().map(|block| block.height)));
        let mut x = 0.0;
        for block in &blocks {
            row.put(block, x, (row.height - block.height) / 2.0);
            x += block.width + gap;
        }
        row
    }

    /// One below the other, centred.
    pub fn column(blocks: impl IntoIterator<Item = Self>, gap: f64) -> Self {
        let blocks: Vec<_> = blocks.into_iter().collect();
        let mut column = Self::blank(largest(blocks.iter().map(|block| block.width)), 0.0);
        let mut y = 0.0;
        for block in &blocks {
            column.put(block, (column.width - block.width) / 2.0, y);
            y += block.height + gap;
        }
        column
    }

    /// Cells of one size, filled downwards, in as many columns as make it about `aspect` times as
    /// wide as high. A short list stays in one column.
    pub fn list(cells: &[Self], aspect: f64) -> Self {
        const FEWEST_ROWS: usize = 6;
        let width = largest(cells.iter().map(|cell| cell.width)) + 36.0;
        let height = largest(cells.iter().map(|cell| cell.height)) + 7.0;
        let rows = (cells.len() as f64 * width / height / aspect).sqrt() as usize;
        let columns = cells.len().div_ceil(rows.max(FEWEST_ROWS));
        let rows = cells.len().div_ceil(columns.max(1));
        let mut list = Self::default();
        for (position, cell) in cells.iter().enumerate() {
            list.put(cell, (position / rows) as f64 * width, (position % rows) as f64 * height);
        }
        list
    }

    /// In the middle of a rounded rectangle of the given size.
    pub fn framed(&self, (width, height): (f64, f64), radius: f64, paint: &str) -> Self {
        let markup =
            format!("<rect width='{width:.1}' height='{height:.1}' rx='{radius}' {paint}/>\n");
        let mut frame = Self { width, height, markup };
        frame.put(self, (width - self.width) / 2.0, (height - self.height) / 2.0);
        frame
    }

    /// The size with a margin all round.
    pub fn padded(&self, margin: f64) -> (f64, f64) {
        (self.width + 2.0 * margin, self.height + 2.0 * margin)
    }

    pub fn scaled(&self, factor: f64) -> Self {
        let markup = format!("<g transform='scale({factor:.2})'>{}</g>", self.markup);
        Self { width: self.width * factor, height: self.height * factor, markup }
    }
}

pub fn largest(lengths: impl IntoIterator<Item = f64>) -> f64 {
    lengths.into_iter().fold(0.0, f64::max)
}
