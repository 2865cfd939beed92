//! The lab's root. Each view keeps its work while another is shown, for as long as the environment is the same.

use gloo::file::File;
use gloo::file::callbacks::{FileReader, read_as_bytes};
use yew::prelude::*;

use super::compare::{Compare, CompareMessage};
use super::draft::{Draft, DraftMessage};
use super::edit::{Edit, EditMessage};
use super::guests::{GuestMessage, Guests};
use super::learn::{Learn, LearnMessage};
use super::lessons::{LessonMessage, Lessons};
use super::model::follow_latest;
use crate::engine::{Error, excerpt, listed, quoted};
use crate::envs;
use crate::envs::list::decode;
use crate::model::MAX_RESULTS_BYTES;
use crate::protocol::{fields, members};
use crate::record::{Link, View, check_size};
use crate::ui::bridge::{ToLab, ToPage};
use crate::ui::browser;
use serde_json::{Value, json};

const STYLE: &str = concat!(
    include_str!("../../../static/styles/lab.css"),
    include_str!("../../../static/styles/compare.css"),
    include_str!("../../../static/styles/learn.css"),
    include_str!("../../../static/styles/map.css"),
    include_str!("../../../static/styles/guest.css"),
    include_str!("../../../static/styles/code.css"),
    include_str!("../../../static/styles/lesson.css"),
);

pub struct App {
    /// Nothing while the page shows Play or the gallery.
    view: Option<View>,
    bench: Option<Bench>,
    guests: Guests,
    lessons: Lessons,
    /// With the number of their scene, as the page last sent them.
    play_facts: (u32, Value),
    /// The link that the page last knew.
    told: Option<Link>,
    /// Dropping it would cancel the read.
    file_reader: Option<FileReader>,
}

/// The work on one environment.
struct Bench {
    draft: Draft,
    compare: Compare,
    learn: Option<Learn>,
    edit: Edit,
}

pub enum Message {
    Page(ToLab),
    FileRead { name: String, is_results: bool, bytes: Result<Vec<u8>, Error> },
    Draft(DraftMessage),
    Compare(CompareMessage),
    Learn(LearnMessage),
    Edit(EditMessage),
    Guest(GuestMessage),
    Lesson(LessonMessage),
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let guests = Guests::new(context.link().callback(Message::Guest));
        let lessons = Lessons::new(context.link().callback(Message::Lesson));
        Self { view: None, bench: None, guests, lessons, play_facts: Default::default(), told: None, file_reader: None }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match (message, &mut self.bench) {
            (Message::Page(ToLab::Show(hash)), _) => self.show(&hash, context),
            (Message::Page(ToLab::Hide), _) => self.view = None,
            (Message::Page(ToLab::Open(file)), _) => self.read(&file, false, context),
            (Message::Page(ToLab::OpenResults(file)), _) => self.read(&file, true, context),
            (Message::Page(ToLab::Seat(seat)), _) => self.guests.update(GuestMessage::Seat(seat)),
            (Message::FileRead { name, is_results, bytes }, _) => {
                if let Err(error) = bytes.and_then(|bytes| self.open(&name, is_results, &bytes)) {
                    ToPage::Problem(format!("{name} cannot be opened"), error.to_string()).send();
                }
            }
            (Message::Page(ToLab::Lesson(name)), _) => self.lessons.update(LessonMessage::Follow(name)),
            (Message::Page(ToLab::Facts(text)), _) => self.play_facts = serde_json::from_str(&text).unwrap_or_default(),
            (Message::Lesson(message), _) => self.lessons.update(message),
            (Message::Guest(message), _) => self.guests.update(message),
            (Message::Draft(message), Some(bench)) => bench.draft.update(message),
            (Message::Compare(message), Some(bench)) => bench.compare.update(message, &mut bench.draft),
            (Message::Learn(message), Some(Bench { learn: Some(learn), draft, .. })) => learn.update(message, draft),
            (Message::Edit(message), Some(bench)) => bench.edit.update(message, &mut bench.draft),
            _ => {}
        }
        self.keep_in_step();
        let (scene, of_play) = &self.play_facts;
        if self.lessons.check(*scene, || facts(self.view, self.bench.as_ref(), of_play)) {
            // So that what the lesson now says stays true of the screen.
            self.bench.iter_mut().flat_map(|bench| &mut bench.learn).for_each(Learn::pause);
        }
        // Requests may cost money, so none is made out of sight of the button that stops them.
        if self.view != Some(View::Compare) || !self.bench.as_ref().is_some_and(|bench| bench.compare.has_model) {
            self.guests.trial.stop();
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let on_draft = context.link().callback(Message::Draft);
        let main = self.view.zip(self.bench.as_ref()).map(|(view, bench)| match (view, &bench.learn) {
            (View::Learn, Some(learn)) => learn.view(&bench.draft, &on_draft),
            (View::Edit, _) => bench.edit.view(&bench.draft, &on_draft),
            _ => bench.compare.view(&bench.draft, &self.guests, &on_draft),
        });
        let key =
            self.view.zip(self.bench.as_ref()).map(|(view, bench)| format!("{} {view:?}", bench.draft.record.env.id()));
        let lesson = browser::element("lesson")
            .filter(|_| self.lessons.is_open())
            .map(|host| create_portal(self.lessons.view(), host.into()));
        html! {
            <>
                <style key="style">{STYLE}</style>
                <div key={key.unwrap_or_default()}>{main.or_else(|| self.guests.view())}</div>
                <div key="lesson">{lesson}</div>
            </>
        }
    }

    fn rendered(&mut self, _context: &Context<Self>, _is_first: bool) {
        follow_latest();
        self.lessons.rendered();
    }
}

impl App {
    fn read(&mut self, file: &File, is_results: bool, context: &Context<Self>) {
        let name = excerpt(&file.name());
        let on_read = context.link().callback(move |bytes| Message::FileRead { name: name.clone(), is_results, bytes });
        match check_size("it", file.size(), MAX_RESULTS_BYTES) {
            Ok(()) => {
                let read = read_as_bytes(file, move |bytes| {
                    on_read.emit(bytes.map_err(|error| Error::new(error.to_string())))
                });
                self.file_reader = Some(read);
            }
            Err(error) => on_read.emit(Err(error)),
        }
    }

    fn open(&mut self, name: &str, is_results: bool, bytes: &[u8]) -> Result<(), Error> {
        match (self.view, &mut self.bench) {
            _ if is_results => self.guests.open_results(name.into(), &decode(bytes)?.0),
            (Some(View::Learn), Some(Bench { learn: Some(learn), .. })) => learn.open(bytes),
            (_, Some(bench)) => bench.edit.open(bytes, &mut bench.draft),
            (_, None) => Ok(()),
        }
    }

    fn show(&mut self, hash: &str, context: &Context<Self>) {
        // The page has read it already, all but the extras.
        let Ok(link) = Link::read(hash, None) else { return };
        let scope = context.link();
        self.bench.take_if(|bench| bench.draft.record.env != link.record.env);
        let bench = self.bench.get_or_insert_with(|| Bench {
            draft: Draft::new(link.record.clone()),
            compare: Compare::new(link.record.env, scope.callback(Message::Compare)),
            learn: None,
            edit: Edit::new(scope.callback(Message::Edit)),
        });
        bench.draft.follow(link.record.clone());
        (self.view, self.told) = (Some(link.view), Some(link.clone()));

        let followed = match link.view {
            View::Learn => {
                bench.learn = bench.learn.take().or_else(|| Learn::new(&link.record, scope.callback(Message::Learn)));
                bench.learn.as_mut().map_or(Ok(()), |learn| learn.follow(&link))
            }
            View::Edit => bench.edit.follow(&link),
            _ => bench.compare.follow(&link, &mut bench.draft),
        };
        followed
            .unwrap_or_else(|error| ToPage::Problem("Part of this link was left out".into(), error.to_string()).send());
    }

    /// Lets the view in sight catch up with the draft, and tells the page its link.
    fn keep_in_step(&mut self) {
        let Some(Bench { draft, compare, learn, edit }) = &mut self.bench else { return };
        learn.iter_mut().filter(|_| self.view != Some(View::Learn)).for_each(Learn::pause);
        let link = match (self.view, learn) {
            (None, _) => return,
            (Some(View::Learn), Some(learn)) => learn.keep_in_step(draft),
            (Some(View::Edit), _) => edit.keep_in_step(draft),
            _ => compare.keep_in_step(draft),
        };
        if self.told.as_ref() != Some(&link) {
            ToPage::LinkChanged(link.write()).send();
            self.told = Some(link);
        }
    }
}

/// What the view in sight shows, with every option filled in.
fn facts(view: Option<View>, bench: Option<&Bench>, of_play: &Value) -> Value {
    let mut facts = match view.zip(bench) {
        None => members(of_play.clone()),
        Some((view, Bench { draft, compare, learn, .. })) => {
            let own = match view {
                View::Compare => compare.facts(),
                View::Learn => learn.as_ref().map(Learn::facts).unwrap_or_default(),
                View::Play | View::Edit => Value::Null,
            };
            let world =
                json!({"env": draft.record.env.id(), "seed": draft.record.seed, "options": draft.record.options});
            [world, own].into_iter().flat_map(members).collect()
        }
    };
    let Some(env) = facts.get("env").and_then(|id| envs::find(id.as_str()?).ok()) else { return Value::Null };
    let defaults =
        fields(&env.schemas().options).filter_map(|field| Some((field.name.to_owned(), field.default()?.clone())));
    facts["options"] = defaults.chain(members(facts["options"].take())).collect();
    facts.insert("view".into(), view.unwrap_or(View::Play).id().into());
    facts.into()
}

/// `own` are the parameters of the link's view.
pub fn unknown_parameter(name: &str, link: &Link, own: &[&str]) -> Error {
    let options = fields(&link.record.env.schemas().options).map(|field| field.name);
    Error::new(format!(
        "unknown parameter {}; this view takes {}",
        quoted(name),
        listed(own.iter().copied().chain(options))
    ))
}
