//! What must hold for every built-in game's editor.

use proptest::prelude::*;
use proptest::sample::Index;

use super::contract_tests::for_every_entry;
use crate::engine::json::Options;
use crate::envs::registry::layout::Place;
use crate::files::text::decode;
use crate::lab::learn::{Algorithm, Memory, Settings};
use crate::record::Record;

#[test]
fn any_painting_is_played_as_painted_or_refused_as_unsolvable() {
    let strokes = |_| (any::<u64>(), prop::collection::vec((any::<Index>(), any::<Index>(), 0..12u8), 0..40));
    for_every_entry(100, strokes, |env, (seed, strokes)| {
        let Some(mapping) = env.mapping.filter(|_| env.editor.is_some()) else { return };
        let mut layout = (mapping.layout)(&env.reset(seed, &Options::default()).unwrap()).unwrap();
        for (brush, place, dice) in strokes {
            let [least, _, step] = mapping.sizes;
            match dice {
                0 => layout.resize([0, 1].map(|axis| least[axis] + step[axis] * place.index(6) as u8)),
                _ => layout.paint(*brush.get(mapping.brushes), *place.get(&layout.places().collect::<Vec<Place>>())),
            }
        }
        match env.reset(seed, &(mapping.options)(&layout).into()) {
            Ok(episode) => {
                layout.walls.sort_unstable();
                layout.pits.sort_unstable();
                assert_eq!((mapping.layout)(&episode), Some(layout));
            }
            Err(error) => assert!(error.to_string().contains("reach"), "{error}"),
        }
    });
}

#[test]
fn a_map_finds_each_cells_row_of_the_table() {
    for_every_entry(
        8,
        |_| any::<u64>(),
        |env, seed| {
            let Some(mapping) = env.mapping else { return };
            let record = Record::new(env, seed, Options::default());
            let (layout, world) =
                ((mapping.layout)(&env.reset(seed, &record.options).unwrap()).unwrap(), record.world().unwrap());
            let memory = Memory::blank(&world, Algorithm::Sarsa, Settings::default());
            let names = record.training(memory, 0).unwrap().state_names();
            assert_eq!(mapping.headings.len(), world.action_names.len());
            for place @ [row, column] in layout.places() {
                assert_eq!(names[(mapping.state)(&layout, place, false)], format!("({row}, {column})"));
            }
        },
    );
}

#[test]
fn any_file_gives_a_playable_list_or_an_error() {
    let bytes = |_| {
        prop_oneof![prop::collection::vec(any::<u8>(), 0..40), "[a-cÉß ,;\"\r\n0]{0,30}".prop_map(String::into_bytes)]
    };
    for_every_entry(600, bytes, |env, bytes| {
        let Some(option) = env.list_option else { return };
        if let Ok(Ok(list)) = decode(&bytes).map(|decoded| option.read(&decoded.text, &Default::default()).list) {
            let mut options = Options::default();
            options.set(env.list_name().unwrap(), list.entries);
            assert!(env.reset(0, &options).is_ok());
        }
    });
}
