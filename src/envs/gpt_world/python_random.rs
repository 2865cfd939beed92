//! The draws of Python's `random.Random(seed)`, on which the original's board sets depend.

use rand_mt::Mt;

pub struct PythonRandom(Mt);

impl PythonRandom {
    pub fn new(seed: u64) -> Self {
        let words = [seed as u32, (seed >> 32) as u32];
        let significant = if words[1] == 0 { 1 } else { 2 };
        Self(Mt::new_with_key(words[..significant].iter().copied()))
    }

    /// `randrange(count)`, for a count from 1 to 2^32 - 1.
    pub fn below(&mut self, count: usize) -> usize {
        let count = count as u32;
        loop {
            let top_bits = self.0.next_u32() >> count.leading_zeros();
            if top_bits < count {
                return top_bits as usize;
            }
        }
    }

    /// `sample(range(count), 3)`. Python picks its method by the size of the population.
    pub fn three_distinct(&mut self, count: usize) -> [usize; 3] {
        const LARGEST_POOL: usize = 21;
        let mut drawn = [0; 3];
        if count <= LARGEST_POOL {
            let mut pool: [usize; LARGEST_POOL] = std::array::from_fn(|position| position);
            for (draw, slot) in drawn.iter_mut().enumerate() {
                let position = self.below(count - draw);
                *slot = pool[position];
                pool[position] = pool[count - draw - 1];
            }
        } else {
            for draw in 0..3 {
                drawn[draw] = self.below(count);
                while drawn[..draw].contains(&drawn[draw]) {
                    drawn[draw] = self.below(count);
                }
            }
        }
        drawn
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
