//! Turns what format 1 kept into works. Their ids follow from the old entries, so doing it twice adds nothing.

use super::{Kind, Storage, Work, episodes};
use crate::engine::json::hash_of;
use crate::record::Record;
use crate::ui::{code, compare, learn, lessons, lists};

#[derive(Default)]
pub struct Migration {
    /// Each with its id.
    pub works: Vec<(String, Work)>,
    /// Each slot, and what to put into it.
    pub slots: Vec<(String, String)>,
    /// The old entries that are of no more use.
    pub keys: Vec<String>,
}

impl Migration {
    pub fn of(storage: &Storage) -> Self {
        let mut migration = Self::default();
        let old = &storage.old_entries;
        for (key, text) in old {
            if key.split_once(':').and_then(|(kind, name)| migration.add(kind, name, text, old)).is_some() {
                migration.keys.push(key.clone());
            }
        }
        // Lists and models' runs stay where they are, as parts.
        for (key, text) in &storage.database {
            if key.starts_with(lists::ID_PREFIX) {
                migration
                    .works
                    .push((key.clone(), Work::new(Kind::List, "", "A long list".into(), String::new(), String::new())));
            } else if let Some(id) = key.strip_suffix(":setup") {
                migration.works.extend(compare::work_of_setup(text).map(|work| (id.into(), work)));
            }
        }
        migration
    }

    /// `None` leaves the entry where it is.
    fn add(&mut self, kind: &str, name: &str, text: &str, old: &[(String, String)]) -> Option<()> {
        let entry = |key: String| old.iter().find(|(own, _)| *own == key).map(|(_, text)| text.as_str());
        match kind {
            "draft" => {
                let (env, number) = name.rsplit_once(':')?;
                self.add_draft(env, number.parse().ok()?, text, entry(format!("policy:{env}")) == Some(text));
            }
            // The first release stored only the latest text.
            "policy" => {
                let prefix = format!("draft:{name}:");
                if !old.iter().any(|(key, draft)| key.starts_with(&prefix) && draft == text) {
                    self.add_draft(name, 0, text, true);
                }
            }
            "open-draft" => {
                let held = match text.parse().ok()? {
                    0 => code::FIRST_EXAMPLE.into(),
                    u64::MAX => code::PYTHON_EXAMPLE.into(),
                    // Another tab may have migrated the draft already.
                    number => draft_id(name, number),
                };
                self.slots.push((code::slot_of(name), held));
            }
            "lesson" => self.works.push(lessons::work_of(name, name, text.into())),
            "training" => {
                let (slot, work) = learn::work_of_training(text)?;
                self.add_to_slot(slot, work);
            }
            "server-episode" => {
                self.add_to_slot(episodes::SLOT.into(), episodes::work_of(&Record::from_json(text).ok()?))
            }
            "lists" => {}
            _ => return None,
        }
        Some(())
    }

    /// A new tab starts from the draft with the latest date.
    fn add_draft(&mut self, env: &str, number: u64, text: &str, is_latest: bool) {
        let work = code::work_of_draft(env, "Earlier draft".into(), text.into());
        self.works.push((draft_id(env, number), Work { date: is_latest.into(), ..work }));
    }

    fn add_to_slot(&mut self, slot: String, work: Work) {
        let id = format!("0-{:016x}", hash_of(&work.body));
        self.slots.push((slot, id.clone()));
        self.works.push((id, work));
    }
}

fn draft_id(env: &str, number: u64) -> String {
    format!("0-{number:020}-{:016x}", hash_of(&env))
}
