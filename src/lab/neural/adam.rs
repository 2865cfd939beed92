//! Adam (Kingma and Ba, 2015), on a gradient whose norm is capped.

use ndarray::ArrayView1;

use super::network::Network;

const DECAYS: [f32; 2] = [0.9, 0.999];
const EPSILON: f32 = 1e-5;
const LARGEST_NORM: f32 = 0.5;
/// Without it, the moments of a rare feature would fade to subnormal numbers, which some processors are very slow at.
const LEAST_SLOPE: f32 = 1e-15;

#[derive(Default)]
pub struct Adam {
    /// For each layer, the moving means of the slopes and of their squares.
    moments: [[Vec<f32>; 2]; 5],
    steps: i32,
}

impl Adam {
    pub fn step(&mut self, network: &mut Network, gradient: &Network, rate: f32) {
        let squares = gradient.layers().map(|slopes| ArrayView1::from(slopes).dot(&ArrayView1::from(slopes)));
        let cap = (LARGEST_NORM / (squares.iter().sum::<f32>().sqrt() + 1e-6)).min(1.0);
        self.steps = self.steps.saturating_add(1);
        let [mean_correction, square_correction] = DECAYS.map(|decay| 1.0 / (1.0 - decay.powi(self.steps)));
        let layers = network.layers_mut().into_iter().zip(gradient.layers());
        for ((weights, slopes), [means, squares]) in layers.zip(&mut self.moments) {
            means.resize(weights.len(), 0.0);
            squares.resize(weights.len(), 0.0);
            for ((weight, slope), (mean, square)) in weights.iter_mut().zip(slopes).zip(means.iter_mut().zip(squares)) {
                let slope = cap * slope + LEAST_SLOPE;
                *mean += (1.0 - DECAYS[0]) * (slope - *mean);
                *square += (1.0 - DECAYS[1]) * (slope * slope - *square);
                *weight -= rate * mean_correction * *mean / ((square_correction * *square).sqrt() + EPSILON);
            }
        }
    }
}
