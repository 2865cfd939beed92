#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| openenv_playground::fuzz::feed(input));
