//! A report as headings, sentences and tables, laid out once for both text and Markdown.
//!
//! Every string marks code with backticks. Users' text must go in through `words::code`.

#[derive(Default)]
pub struct Document {
    pub blocks: Vec<Block>,
}

pub enum Block {
    /// Levels count from 1.
    Heading(usize, String),
    Paragraph(String),
    /// Depths count from 0.
    Bullet(usize, String),
    Table(Table),
    /// Lines in a fixed-width font, which hold none of the user's text.
    Diagram(String),
}

pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
}

pub struct Column {
    pub title: String,
    pub is_numeric: bool,
}

impl Document {
    pub fn heading(&mut self, level: usize, text: impl Into<String>) {
        self.blocks.push(Block::Heading(level, text.into()));
    }

    pub fn paragraph(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    pub fn bullet(&mut self, depth: usize, text: impl Into<String>) {
        self.blocks.push(Block::Bullet(depth, text.into()));
    }

    /// A title that starts with `>` marks a column of numbers. Empty columns are left out.
    pub fn table(&mut self, titles: &[&str], mut rows: Vec<Vec<String>>) {
        let filled = |at: &usize| rows.iter().any(|row| !row[*at].is_empty());
        let kept: Vec<usize> = (0..titles.len()).filter(filled).collect();
        for row in &mut rows {
            *row = kept.iter().map(|&at| std::mem::take(&mut row[at])).collect();
        }
        let column = |&at: &usize| Column {
            title: titles[at].trim_start_matches('>').to_owned(),
            is_numeric: titles[at].starts_with('>'),
        };
        let columns = kept.iter().map(column).collect();
        if !rows.is_empty() {
            self.blocks.push(Block::Table(Table { columns, rows }));
        }
    }

    /// Writes each block, with a blank line between all but neighbouring bullets.
    pub fn write(&self, write_block: impl Fn(&Block) -> String) -> String {
        let mut out = String::new();
        let mut after_bullet = false;
        for block in &self.blocks {
            let is_bullet = matches!(block, Block::Bullet(..));
            if !(out.is_empty() || is_bullet && after_bullet) {
                out.push('\n');
            }
            out += &write_block(block);
            out.push('\n');
            after_bullet = is_bullet;
        }
        out
    }
}
