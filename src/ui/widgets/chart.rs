//! What the charts share. Marks are placed in percentages and labels are plain text, so they fit any box and font.

use yew::prelude::*;

use crate::engine::decimal;

#[derive(Clone, Copy)]
pub struct Scale {
    pub least: f64,
    pub most: f64,
}

impl Scale {
    /// A scale that covers `values` with a margin, and has some width even if they are all the same.
    pub fn around(values: impl Iterator<Item = f64>) -> Self {
        let (least, most) =
            values.fold((f64::MAX, f64::MIN), |(least, most), value| (least.min(value), most.max(value)));
        let (least, most) = if least > most { (0.0, 1.0) } else { (least, most) };
        let margin = if most - least > 1e-9 { (most - least) / 16.0 } else { most.abs().max(1.0) / 2.0 };
        Self { least: least - margin, most: most + margin }
    }

    /// The position of `value`, from 0 to 100. Values beyond the scale are clamped to its ends.
    pub fn place(self, value: f64) -> f64 {
        (100.0 * (value - self.least) / (self.most - self.least)).clamp(0.0, 100.0)
    }

    /// Round values, at most six, each with its place and its text.
    pub fn ticks(self) -> Vec<(f64, String)> {
        let span = self.most - self.least;
        let power = 10f64.powf((span / 5.5).log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|multiple| multiple * power)
            .into_iter()
            .find(|step| span / step <= 5.5)
            .unwrap_or(10.0 * power);
        let values = ((self.least / step - 1e-9).ceil() as i64..=(self.most / step + 1e-9).floor() as i64)
            .map(|count| count as f64 * step);
        values
            .map(|value| {
                (self.place(value), if value.abs() < 1e6 { decimal(value, 9) } else { format!("{value:.1e}") })
            })
            .collect()
    }
}

/// `class` is `across` or `up`.
pub fn axis(class: &'static str, ticks: Vec<(f64, String)>) -> Html {
    let tick = |(place, text): (f64, String)| html! { <span style={format!("--at:{place:.2}%")}>{text}</span> };
    html! { <div class={classes!("axis", class)} aria-hidden="true">{for ticks.into_iter().map(tick)}</div> }
}

/// An SVG area of 100 by 100 units, stretched to its box, with y going down.
pub fn plot(content: Html) -> Html {
    html! { <svg class="plot" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">{content}</svg> }
}

/// Sets `--series` to the colour of the series at this position.
pub fn series_style(position: usize) -> String {
    format!("--series:var(--series-{})", position % 7)
}
