/// The place of one set bit: the one at the position, from the lowest, that `pick` chooses below their count.
/// Without a loop or a branch, whose mispredictions would be half the cost of random play.
#[inline]
pub fn pick_bit(bits: u64, pick: impl FnOnce(u32) -> u32) -> u8 {
    const ONES: u64 = 0x0101_0101_0101_0101;
    const HIGHS: u64 = 0x80 * ONES;
    static BITS_OF_BYTE: [[u8; 8]; 256] = {
        let (mut table, mut byte) = ([[0; 8]; 256], 1);
        while byte < 256 {
            // The lowest bit, then those of the byte without it.
            let later = u64::from_le_bytes(table[byte & (byte - 1)]);
            table[byte] = (later << 8 | byte.trailing_zeros() as u64).to_le_bytes();
            byte += 1;
        }
        table
    };

    let in_pairs = bits - (bits >> 1 & (0x55 * ONES));
    let in_nibbles = (in_pairs & (0x33 * ONES)) + (in_pairs >> 2 & (0x33 * ONES));
    // Each byte counts the bits in it and below it.
    let running = ((in_nibbles + (in_nibbles >> 4)) & (0x0f * ONES)).wrapping_mul(ONES);
    let position = u64::from(pick((running >> 56) as u32));
    let is_passed = (((position * ONES) | HIGHS) - running) & HIGHS;
    let shift = (!is_passed & HIGHS).trailing_zeros() & 56;
    let within = position - (running << 8 >> shift & 0xff);
    shift as u8 + BITS_OF_BYTE[(bits >> shift & 0xff) as usize][within as usize & 7]
}
