//! A network with two hidden layers of rectified units. Its first output is the value, and the others are the actions' logits.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView1, ArrayView2, Axis};

use crate::engine::{Input, Stream};

pub const HIDDEN: usize = 64;
/// The position of the value among the outputs. Action `a` has the output `a + 1`.
pub const VALUE: usize = 0;

/// Gradients have this shape too.
#[derive(Clone, PartialEq, Debug)]
pub struct Network {
    /// A row for each feature. Few features are on at once, so this layer adds rows and multiplies no matrices.
    pub input: Array2<f32>,
    /// A row for each unit of the first layer.
    pub hidden: Array2<f32>,
    pub hidden_bias: Array2<f32>,
    /// A row for each output.
    pub output: Array2<f32>,
    pub output_bias: Array2<f32>,
}

/// What each layer gave, with a row for each observation.
pub struct Activations {
    first: Array2<f32>,
    second: Array2<f32>,
    pub outputs: Array2<f32>,
}

impl Network {
    /// It knows no feature and no action yet.
    pub fn new(stream: &mut Stream) -> Self {
        let mut network = Self::zeros(0, HIDDEN, 1);
        network.hidden.mapv_inplace(|_| he_weight(HIDDEN, stream));
        network
    }

    pub fn zeros(features: usize, units: usize, outputs: usize) -> Self {
        Self {
            input: Array2::zeros((features, units)),
            hidden: Array2::zeros((units, units)),
            hidden_bias: Array2::zeros((1, units)),
            output: Array2::zeros((outputs, units)),
            output_bias: Array2::zeros((outputs, 1)),
        }
    }

    pub fn zeros_like(&self) -> Self {
        Self::zeros(self.input.nrows(), self.hidden.nrows(), self.output.nrows())
    }

    /// Makes room for the features and the actions that have come up. A new action starts with a logit of 0.
    pub fn grow(&mut self, features: usize, actions: usize, mut new_weight: impl FnMut() -> f32) {
        add_rows(&mut self.input, features, &mut new_weight);
        add_rows(&mut self.output, actions + 1, &mut || 0.0);
        add_rows(&mut self.output_bias, actions + 1, &mut || 0.0);
    }

    pub fn layers(&self) -> [&[f32]; 5] {
        [&self.input, &self.hidden, &self.hidden_bias, &self.output, &self.output_bias].map(flat)
    }

    pub fn layers_mut(&mut self) -> [&mut [f32]; 5] {
        [&mut self.input, &mut self.hidden, &mut self.hidden_bias, &mut self.output, &mut self.output_bias]
            .map(flat_mut)
    }

    pub fn forward(&self, observations: &[&[Input]]) -> Activations {
        let (count, units) = (observations.len(), self.hidden.nrows());
        let mut first = Array2::zeros((count, units));
        for (sums, inputs) in flat_mut(&mut first).chunks_exact_mut(units).zip(observations) {
            for &(feature, value) in *inputs {
                add_scaled(sums, value, &flat(&self.input)[feature as usize * units..][..units]);
            }
        }
        rectify(flat_mut(&mut first));
        let mut second = repeated(flat(&self.hidden_bias), count);
        general_mat_mul(1.0, &first, &self.hidden, 1.0, &mut second);
        rectify(flat_mut(&mut second));
        let mut outputs = repeated(flat(&self.output_bias), count);
        general_mat_mul(1.0, &second, &self.output.t(), 1.0, &mut outputs);
        Activations { first, second, outputs }
    }

    /// The gradient of a loss, given its slope by each of the outputs.
    pub fn backward(&self, observations: &[&[Input]], seen: &Activations, by_output: &Array2<f32>) -> Self {
        let (mut gradient, units) = (self.zeros_like(), self.hidden.nrows());
        general_mat_mul(1.0, &by_output.t(), &seen.second, 0.0, &mut gradient.output);
        sum_rows(flat_mut(&mut gradient.output_bias), by_output);
        let by_second = slopes_before(by_output, self.output.view(), &seen.second);
        general_mat_mul(1.0, &seen.first.t(), &by_second, 0.0, &mut gradient.hidden);
        sum_rows(flat_mut(&mut gradient.hidden_bias), &by_second);
        let by_first = slopes_before(&by_second, self.hidden.t(), &seen.first);
        let rows = flat_mut(&mut gradient.input);
        for (slopes, inputs) in flat(&by_first).chunks_exact(units).zip(observations) {
            for &(feature, value) in *inputs {
                add_scaled(&mut rows[feature as usize * units..][..units], value, slopes);
            }
        }
        gradient
    }

    /// The outputs for one observation. Unlike the matrix products, this rounds alike on every machine.
    pub fn outputs(&self, inputs: &[Input]) -> Vec<f32> {
        let units = self.hidden.nrows();
        let (mut first, mut second) = (vec![0.0; units], flat(&self.hidden_bias).to_vec());
        for &(feature, value) in inputs {
            add_scaled(&mut first, value, &flat(&self.input)[feature as usize * units..][..units]);
        }
        for (unit, weights) in first.iter().zip(flat(&self.hidden).chunks_exact(units)) {
            add_scaled(&mut second, unit.max(0.0), weights);
        }
        rectify(&mut second);
        let output = |(weights, bias): (&[f32], &f32)| {
            weights.iter().zip(&second).map(|(weight, unit)| weight * unit).sum::<f32>() + bias
        };
        flat(&self.output).chunks_exact(units).zip(flat(&self.output_bias)).map(output).collect()
    }

    /// Multiplies every value that it gives.
    pub fn scale_values(&mut self, factor: f32) {
        self.output.row_mut(VALUE).mapv_inplace(|weight| weight * factor);
        self.output_bias[[VALUE, 0]] *= factor;
    }
}

/// A weight of a unit with this many inputs, as He et al. (2015) draw it.
pub fn he_weight(inputs: usize, stream: &mut Stream) -> f32 {
    (2.0 * stream.fraction() as f32 - 1.0) * (6.0 / inputs as f32).sqrt()
}

pub fn add_rows(matrix: &mut Array2<f32>, rows: usize, new: &mut impl FnMut() -> f32) {
    while matrix.nrows() < rows {
        let row: Vec<f32> = (0..matrix.ncols()).map(|_| new()).collect();
        matrix.push(Axis(0), ArrayView1::from(&row)).expect("the row has the matrix's width");
    }
}

pub fn flat(matrix: &Array2<f32>) -> &[f32] {
    matrix.as_slice().expect("every matrix lies row by row")
}

pub fn flat_mut(matrix: &mut Array2<f32>) -> &mut [f32] {
    matrix.as_slice_mut().expect("every matrix lies row by row")
}

fn repeated(row: &[f32], count: usize) -> Array2<f32> {
    Array2::from_shape_vec((count, row.len()), row.repeat(count)).expect("it has that many numbers")
}

#[inline]
pub fn add_scaled(sums: &mut [f32], factor: f32, terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}

fn sum_rows(sums: &mut [f32], matrix: &Array2<f32>) {
    for row in flat(matrix).chunks_exact(sums.len()) {
        add_scaled(sums, 1.0, row);
    }
}

fn rectify(units: &mut [f32]) {
    for unit in units {
        *unit = if *unit > 0.0 { *unit } else { 0.0 };
    }
}

/// Takes the slopes `after` a layer back through its weights, and through the rectifier that gave `units`.
fn slopes_before(after: &Array2<f32>, weights: ArrayView2<f32>, units: &Array2<f32>) -> Array2<f32> {
    let mut slopes = Array2::zeros(units.dim());
    general_mat_mul(1.0, after, &weights, 0.0, &mut slopes);
    for (slope, &unit) in flat_mut(&mut slopes).iter_mut().zip(flat(units)) {
        *slope = if unit > 0.0 { *slope } else { 0.0 };
    }
    slopes
}
