//! A board as pixels, for Gymnasium's `rgb_array`. A game places shapes in units of its own, such as cells.

use std::sync::LazyLock;

use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, Transform};
use ttf_parser::{Face, OutlineBuilder};

use crate::engine::Environment;

/// The width and the height of every picture. Video codecs want a multiple of 16.
pub const PICTURE_SIDE: usize = 480;
const MARGIN: f32 = 20.0;
const CAPTION_HEIGHT: f32 = 28.0;

static FONT: LazyLock<Face> =
    LazyLock::new(|| Face::parse(epaint_default_fonts::HACK_REGULAR, 0).expect("the built-in font is valid"));
/// The width of every character of the font, and the height of a capital, as shares of its size.
const ADVANCE: f32 = 0.602;
const CAPITAL: f32 = 0.729;

pub trait Pictured: Environment {
    /// Draws what the player sees.
    fn draw(&self, game: &Self::Game) -> Picture;
}

/// An x, which grows to the right, and a y, which grows downwards.
pub type Point = [f32; 2];

/// Red, green and blue, as in CSS.
#[derive(Clone, Copy)]
pub struct Colour(pub u32);

/// The page's light theme.
impl Colour {
    pub const PAPER: Self = Self(0xffffff);
    pub const CELL: Self = Self(0xe8eaf3);
    pub const INK: Self = Self(0x181a2a);
    pub const MUTED: Self = Self(0x8d92a8);
    pub const WALL: Self = Self(0x3d4259);
    pub const PLAYER: Self = Self(0x4048d6);
    pub const GOOD: Self = Self(0x12733f);
    pub const BAD: Self = Self(0xb6242e);
    pub const GOLD: Self = Self(0xffc53d);
}

pub struct Picture {
    pixels: Pixmap,
    /// From the game's units to pixels.
    transform: Transform,
}

/// The centre of a cell, where cells are one unit wide.
pub fn centre_of(row: u8, column: u8) -> Point {
    [f32::from(column) + 0.5, f32::from(row) + 0.5]
}

impl Picture {
    /// An empty board of this size, centred and as large as fits.
    pub fn new(width: f32, height: f32) -> Self {
        let mut pixels = Pixmap::new(PICTURE_SIDE as u32, PICTURE_SIDE as u32).expect("the side is not 0");
        pixels.fill(Color::WHITE);
        let (across, down) = (PICTURE_SIDE as f32, PICTURE_SIDE as f32 - CAPTION_HEIGHT);
        let scale = ((across - 2.0 * MARGIN) / width).min((down - 2.0 * MARGIN) / height);
        let transform = Transform::from_scale(scale, scale)
            .post_translate((across - scale * width) / 2.0, (down - scale * height) / 2.0);
        Self { pixels, transform }
    }

    /// A board of empty cells.
    pub fn grid(rows: u8, columns: u8) -> Self {
        let mut picture = Self::new(columns.into(), rows.into());
        for row in 0..rows {
            for column in 0..columns {
                picture.tile(centre_of(row, column), Colour::CELL);
            }
        }
        picture
    }

    /// Fills a cell.
    pub fn tile(&mut self, centre: Point, colour: Colour) {
        self.block(centre, [0.94, 0.94], colour);
    }

    /// Fills a cell and marks it, so that colour is not the only signal.
    pub fn marked_tile(&mut self, centre: Point, mark: &str, colour: Colour) {
        self.tile(centre, colour);
        self.text(centre, 0.6, mark, Colour::PAPER);
    }

    /// The player's piece. Its rim keeps it visible on any cell.
    pub fn player(&mut self, centre: Point) {
        self.disc(centre, 0.35, Colour::PAPER);
        self.disc(centre, 0.3, Colour::PLAYER);
    }

    /// A rectangle with round corners.
    pub fn block(&mut self, [x, y]: Point, [width, height]: [f32; 2], colour: Colour) {
        let (left, right, top, bottom) = (x - width / 2.0, x + width / 2.0, y - height / 2.0, y + height / 2.0);
        let (mut path, radius) = (PathBuilder::new(), 0.14 * width.min(height));
        path.move_to(left, top + radius);
        path.quad_to(left, top, left + radius, top);
        path.line_to(right - radius, top);
        path.quad_to(right, top, right, top + radius);
        path.line_to(right, bottom - radius);
        path.quad_to(right, bottom, right - radius, bottom);
        path.line_to(left + radius, bottom);
        path.quad_to(left, bottom, left, bottom - radius);
        self.fill(path, self.transform, colour);
    }

    pub fn disc(&mut self, [x, y]: Point, radius: f32, colour: Colour) {
        let mut path = PathBuilder::new();
        path.push_circle(x, y, radius);
        self.fill(path, self.transform, colour);
    }

    /// A hexagon that stands on a corner.
    pub fn hexagon(&mut self, [x, y]: Point, radius: f32, colour: Colour) {
        let mut path = PathBuilder::new();
        path.move_to(x, y + radius);
        for corner in 1..6u8 {
            let (sin, cos) = (f32::from(corner) * std::f32::consts::FRAC_PI_3).sin_cos();
            path.line_to(x + radius * sin, y + radius * cos);
        }
        self.fill(path, self.transform, colour);
    }

    /// A playing card, 1 wide and 1.4 tall. One without a rank lies face down.
    pub fn card(&mut self, [x, y]: Point, rank: Option<&str>) {
        self.block([x, y], [1.0, 1.4], Colour::WALL);
        self.block([x, y], [0.94, 1.34], Colour::PAPER);
        match rank {
            Some(rank) => self.text([x, y], 0.6, rank, Colour::INK),
            None => self.block([x, y], [0.8, 1.2], Colour::PLAYER),
        }
    }

    /// One centred line.
    pub fn text(&mut self, [x, y]: Point, size: f32, text: &str, colour: Colour) {
        let left = x - size * ADVANCE * text.chars().count() as f32 / 2.0;
        let scale = size / f32::from(FONT.units_per_em());
        for (place, character) in text.chars().enumerate() {
            let mut outline = Outline(PathBuilder::new());
            FONT.outline_glyph(FONT.glyph_index(character).unwrap_or_default(), &mut outline);
            let origin = self.transform.pre_translate(left + size * ADVANCE * place as f32, y + size * CAPITAL / 2.0);
            self.fill(outline.0, origin.pre_scale(scale, -scale), colour);
        }
    }

    /// Writes `caption` under the board, and returns each pixel's red, green and blue, row by row.
    pub fn finish(mut self, caption: &str) -> Vec<u8> {
        self.transform = Transform::identity();
        let side = PICTURE_SIDE as f32;
        self.text([side / 2.0, side - (CAPTION_HEIGHT + MARGIN) / 2.0], 18.0, caption, Colour::WALL);
        self.pixels.data().chunks_exact(4).flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect()
    }

    fn fill(&mut self, path: PathBuilder, transform: Transform, colour: Colour) {
        // A space has no outline.
        let Some(path) = path.finish() else { return };
        let (mut paint, [_, red, green, blue]) = (Paint::default(), colour.0.to_be_bytes());
        paint.set_color_rgba8(red, green, blue, u8::MAX);
        self.pixels.fill_path(&path, &paint, FillRule::Winding, transform, None);
    }
}

struct Outline(PathBuilder);

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
