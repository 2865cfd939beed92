//! The lab's root. Each view keeps its work while another is shown, for as long as the environment is the same.

use gloo::file::callbacks::{FileReader, read_as_bytes};
use yew::prelude::*;

use super::compare::{Compare, CompareMessage};
use super::draft::{Draft, DraftMessage};
use super::edit::{Edit, EditMessage};
use super::learn::{Learn, LearnMessage};
use crate::engine::{Error, excerpt, listed, quoted};
use crate::protocol::fields;
use crate::record::{Link, View};
use crate::ui::bridge::{ToLab, ToPage};

const STYLE: &str = concat!(
    include_str!("../../../static/styles/lab.css"),
    include_str!("../../../static/styles/compare.css"),
    include_str!("../../../static/styles/learn.css"),
    include_str!("../../../static/styles/map.css"),
);

#[derive(Default)]
pub struct App {
    /// Nothing while the page shows Play or the gallery.
    view: Option<View>,
    bench: Option<Bench>,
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
    FileRead { name: String, bytes: Result<Vec<u8>, String> },
    Draft(DraftMessage),
    Compare(CompareMessage),
    Learn(LearnMessage),
    Edit(EditMessage),
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(_context: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match (message, &mut self.bench) {
            (Message::Page(ToLab::Show(hash)), _) => self.show(&hash, context),
            (Message::Page(ToLab::Hide), _) => self.view = None,
            (Message::Page(ToLab::Open(file)), _) => {
                let (name, link) = (excerpt(&file.name()), context.link().clone());
                let read = move |bytes: Result<_, gloo::file::FileReadError>| {
                    link.send_message(Message::FileRead { name, bytes: bytes.map_err(|error| error.to_string()) });
                };
                self.file_reader = Some(read_as_bytes(&file, read));
            }
            (Message::FileRead { name, bytes }, Some(bench)) => {
                let opened = bytes.map_err(Error::new).and_then(|bytes| match (self.view, &mut bench.learn) {
                    (Some(View::Learn), Some(learn)) => learn.open(&bytes),
                    _ => bench.edit.open(&bytes, &mut bench.draft),
                });
                opened.unwrap_or_else(|error| {
                    ToPage::Problem(format!("{name} cannot be opened"), error.to_string()).send()
                });
            }
            (Message::Draft(message), Some(bench)) => bench.draft.update(message),
            (Message::Compare(message), Some(bench)) => bench.compare.update(message, &mut bench.draft),
            (Message::Learn(message), Some(Bench { learn: Some(learn), draft, .. })) => learn.update(message, draft),
            (Message::Edit(message), Some(bench)) => bench.edit.update(message, &mut bench.draft),
            _ => {}
        }
        self.keep_in_step();
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let on_draft = context.link().callback(Message::Draft);
        let main = self.view.zip(self.bench.as_ref()).map(|(view, bench)| match (view, &bench.learn) {
            (View::Learn, Some(learn)) => learn.view(&bench.draft, &on_draft),
            (View::Edit, _) => bench.edit.view(&bench.draft, &on_draft),
            _ => bench.compare.view(&bench.draft, &on_draft),
        });
        let key =
            self.view.zip(self.bench.as_ref()).map(|(view, bench)| format!("{} {view:?}", bench.draft.record.env.id()));
        html! { <><style key="style">{STYLE}</style><div key={key.unwrap_or_default()}>{main}</div></> }
    }
}

impl App {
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

/// `own` are the parameters of the link's view.
pub fn unknown_parameter(name: &str, link: &Link, own: &[&str]) -> Error {
    let options = fields(&link.record.env.schemas().options).map(|field| field.name);
    Error::new(format!(
        "unknown parameter {}; this view takes {}",
        quoted(name),
        listed(own.iter().copied().chain(options))
    ))
}
