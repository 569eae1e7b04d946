//! Moving a handler to the file of disabled hooks and back.
//!
//! It is kept there in a copy of its group, as written, with a note of where it stood.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::entries::{Entry, HooksFile, LAST, Place};
use crate::edit::json::Fragment;
use crate::json::Node;

pub const NOTE_KEY: &str = "hookman";

#[derive(Serialize, Deserialize)]
struct Note {
    /// The place of `hooks` among the settings.
    hooks: usize,
    #[serde(flatten)]
    place: Place,
    /// Other handlers stayed behind in its group.
    shared: bool,
}

pub fn park(
    settings: &mut HooksFile,
    disabled: &mut HooksFile,
    place: Place,
    entry: &Entry,
) -> Result<()> {
    let group = settings.group(place);
    let siblings = group.get("hooks").map_or(0, |handlers| handlers.items().len());
    let note = Note { hooks: settings.hooks_index(), place, shared: siblings > 1 };
    disabled.insert_group(
        &entry.event,
        [LAST; 3],
        Fragment::Verbatim(&settings.text[group.span.clone()]),
    )?;
    settings.remove(place);

    let copy = last_group(disabled, &entry.event);
    for sibling in (0..siblings).rev().filter(|&index| Some(index) != place.handler) {
        disabled.remove(Place { handler: Some(sibling), ..copy });
    }
    if disabled.group(copy).is_object() {
        let note = serde_json::to_string(&note)?;
        disabled.edit(|editor, file| {
            editor.insert_member(file.group(copy), LAST, NOTE_KEY, Fragment::Verbatim(&note))
        });
    }
    Ok(())
}

/// A handler on its way back to the settings.
pub struct Returning {
    entry: Entry,
    note: Option<Note>,
    group: String,
    handler: String,
}

pub fn take(disabled: &mut HooksFile, place: Place, entry: &Entry) -> Returning {
    let note = take_note(disabled, place);
    let written = |node: &Node| disabled.text[node.span.clone()].to_owned();
    let (group, handler) = (written(disabled.group(place)), written(disabled.handler(place)));
    let handlers = disabled.group(place).get("hooks");
    let note = note.filter(|_| handlers.is_none_or(|handlers| handlers.items().len() <= 1));
    disabled.remove(place);
    Returning { entry: entry.clone(), note, group, handler }
}

pub fn restore(settings: &mut HooksFile, mut returning: Vec<Returning>) -> Result<()> {
    // From the top, so that all which stood before a handler is back by its turn.
    returning.sort_by_key(|each| each.note.as_ref().map(|note| note.place));
    for Returning { entry, note, group, handler } in returning {
        let Some(note) = note else {
            settings.add(&entry)?;
            continue;
        };
        let Place { event, group: group_index, handler: index } = note.place;
        match former_group(settings, &note, &entry) {
            Some(home) => settings.edit(|editor, file| {
                let handlers = file.group(home).get("hooks").unwrap_or(&file.root);
                editor.insert_item(handlers, index.unwrap_or(LAST), Fragment::Verbatim(&handler))
            }),
            None => settings.insert_group(
                &entry.event,
                [note.hooks, event, group_index],
                Fragment::Verbatim(&group),
            )?,
        }
    }
    Ok(())
}

fn take_note(disabled: &mut HooksFile, place: Place) -> Option<Note> {
    let members = disabled.group(place).members();
    let index = members.iter().position(|member| member.key == NOTE_KEY)?;
    let note = serde_json::from_value(members[index].value.to_value()).ok();
    disabled.edit(|editor, file| editor.remove(file.group(place), index));
    note
}

/// The group with the same event and fields that stands nearest to where the handler's did.
fn former_group(settings: &HooksFile, note: &Note, entry: &Entry) -> Option<Place> {
    let alike = settings.entries().into_iter().filter(|(place, other)| {
        note.shared
            && place.handler.is_some()
            && other.event == entry.event
            && other.group == entry.group
    });
    alike.map(|(place, _)| place).min_by_key(|place| place.group.abs_diff(note.place.group))
}

fn last_group(file: &HooksFile, event: &str) -> Place {
    let last = file.entries().into_iter().rfind(|(_, entry)| entry.event == event);
    last.expect("a group was just added to this event").0
}
